/** Outside names that are likely to be another dataset. Only names with one stem are ever compared. */
import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { refOf } from '@/lib/answers/describe';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Listing, Match, Matches } from '@/lib/answers/shapes/stitching';
import { groupBy } from '@/lib/model/multimap';
import { isReporting } from '@/lib/model/systems';
import { mapInTurns, pause } from '@/lib/model/turns';
import { counted } from '@/lib/model/wording';
import { copiesOf, liveDatasets } from './border';
import { spellingsOf } from './columns';
import { columnNames, evidenceOf, nameOf, scoreOf, type Name, type Side } from './likeness';
import { keptPerSight, pageOf } from './listing';
import { dismissals } from './log';

const MAX_COMPARED = 100;
const MAX_SUGGESTED = 3;

interface Named {
  id: number;
  name: Name;
  /** In the order in which names are preferred: the catalog's, then those without parameters. */
  rank: number;
}

interface Suggested {
  /** By outside dataset, the best first. */
  byName: Map<number, Match[]>;
  gaps: Gap[];
}

/** For each outside name, those of its stem that it is compared with: of its own schema first. */
async function candidatesOf(
  question: Asking,
): Promise<{ named: Named; others: Named[]; namesakes: number }[]> {
  const { nodes } = question.lineage;
  const { own, outside } = liveDatasets(question);
  // A report's table is always a copy.
  const joinable = outside.filter((id) => !isReporting(nodes.key(id)));
  if (joinable.length === 0) return [];
  const all = await mapInTurns([...own, ...joinable], (id): Named => ({
    id,
    name: nameOf(nodes.key(id)),
    rank: 0,
  }));
  all.sort((a, b) => Number(a.name.hasParameter) - Number(b.name.hasParameter));
  all.forEach((named, rank) => (named.rank = rank));
  const schemaKey = ({ name }: Named): string => `${name.stem} ${name.schema}`;
  const [byStem, bySchema] = [groupBy(all, ({ name }) => name.stem), groupBy(all, schemaKey)];
  return all
    .filter(({ name }) => !name.isOwn && name.stem !== '')
    .map((named) => {
      const [ofSchema = [], ofStem = []] = [bySchema.get(schemaKey(named)), byStem.get(named.name.stem)];
      // Two names on one server are two tables.
      const others = [...new Set([...ofSchema.slice(0, MAX_COMPARED), ...ofStem.slice(0, MAX_COMPARED)])]
        .filter(
          ({ rank, name }) =>
            rank < named.rank && (name.system !== named.name.system || named.name.hasParameter),
        )
        .slice(0, MAX_COMPARED);
      return { named, others, namesakes: ofStem.length - 1 };
    })
    .filter(({ others }) => others.length > 0);
}

export const suggested = keptPerSight(async (question): Promise<Suggested> => {
  const { lineage, moment } = question;
  const { nodes } = lineage;
  const [candidates, isDismissed] = await Promise.all([candidatesOf(question), dismissals(question)]);
  const involved = new Set(candidates.flatMap(({ named, others }) => [named, ...others]));
  await lineage.columns.load([...involved].flatMap(({ id }) => nodes.members(id)));
  const sides = new Map<number, Side>();
  function sideOf({ id, name }: Named): Side {
    const side = sides.get(id) ?? { name, columns: columnNames(spellingsOf(lineage, nodes.members(id))) };
    sides.set(id, side);
    return side;
  }

  const byName = new Map<number, Match[]>();
  for (const { named, others, namesakes } of candidates) {
    await pause();
    const likely = others
      .map((other) => ({ other, score: scoreOf(sideOf(named), sideOf(other), namesakes === 1) }))
      .filter(
        ({ other, score }) =>
          score > 0 && !isDismissed(named.id, other.id) && !isDismissed(other.id, named.id),
      );
    if (likely.length === 0) continue;
    const isCopy = copiesOf(moment, named.id);
    const best = likely
      .filter(({ other }) => !isCopy(other.id))
      .sort((a, b) => b.score - a.score || a.other.rank - b.other.rank)
      .slice(0, MAX_SUGGESTED)
      .map(({ other, score }) => ({
        outside: refOf(nodes, named.id),
        dataset: refOf(nodes, other.id),
        ...evidenceOf(sideOf(named), sideOf(other), score),
      }));
    if (best.length > 0) byName.set(named.id, best);
  }
  const count = candidates.filter(({ namesakes }) => namesakes > MAX_COMPARED).length;
  const message = `Only ${MAX_COMPARED} datasets of one name are compared, which leaves some out for ${counted(count, 'outside name')}.`;
  return { byName, gaps: count === 0 ? [] : [{ kind: 'depth_limit', message, count }] };
});

export async function matches(lineage: VisibleLineage, input: Listing): Promise<Matches> {
  const question = await asking(lineage, undefined);
  const { byName, gaps } = await suggested(question);
  const all = [...byName.values()].flat().sort((a, b) => b.score - a.score);
  const { matched, page } = pageOf(all, input, ({ outside, dataset }) => [outside.name, dataset.name]);
  const summary =
    byName.size === 0
      ? 'No outside name looks like another dataset. One under a different name is not found this way.'
      : `${counted(byName.size, 'outside name')} may be another dataset. Nothing is merged until a steward says so.`;
  return { ...stampOf(question, gaps), summary, matched, matches: page };
}
