import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import { asCode } from '@/lib/answers/describe';
import { OUTCOMES, type PreviewRow, type RulePreview } from '@/lib/answers/shapes/stitching';
import { compareNames, foldCase } from '@/lib/model/names';
import { renameText, stitchKey, type Choice } from '@/lib/model/stitch';
import { counted, inWords, formatCount } from '@/lib/model/wording';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { copiesOf } from './border';
import { spellingsOf } from './columns';

const LISTED = 500;

const matchRow = z.object({
  node_id: z.number(),
  rest: z.string(),
  wanted: z.string(),
  same_as: z.number().nullable(),
  hindrance: z.enum(['in_catalog', 'kept_apart']).nullable(),
  wins: z.boolean(),
});
type Matched = z.infer<typeof matchRow>;

const NOTES: Record<PreviewRow['outcome'], string> = {
  joins: '',
  waits: 'Joined once that dataset is stored.',
  outranked: 'A merge or a longer prefix decides.',
  has_evidence: 'Already another name of a dataset, on other evidence.',
  in_catalog: 'A table of Unity Catalog, which only a declared alias gives another name.',
  kept_apart: 'Declared to be itself.',
};

/** What a rule would do to the names stored so far, by the statement that batches use. For those who see everything. */
export async function previewOf(
  { lineage, moment }: Asking,
  rule: Choice,
): Promise<Omit<RulePreview, 'hides'>> {
  const { nodes, columns, store, head } = lineage;
  const parameters = {
    name: rule.name,
    name_key: stitchKey('rule', rule.name),
    same_as_key: stitchKey('rule', rule.sameAs),
    metastore: rule.metastore,
    home_metastore: head.home_metastore ?? '',
    version: moment.version,
  };
  function outcomeOf({ node_id: id, same_as, hindrance, wins }: Matched): PreviewRow['outcome'] {
    if (hindrance) return hindrance;
    if (!wins) return 'outranked';
    if (nodes.canonical[id] !== id && nodes.seam(id)?.via !== id) return 'has_evidence';
    return same_as === null ? 'waits' : 'joins';
  }
  const found = (await queryAll(store, statement('queries/stitching/preview'), parameters, matchRow))
    .map((row) => ({ ...row, name: nodes.name(row.node_id), outcome: outcomeOf(row) }))
    .sort(
      (a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) || compareNames(a.name, b.name),
    );
  const joined = found.filter(({ outcome }) => outcome === 'joins');
  await columns.load(
    joined.flatMap(({ node_id, same_as }) => [
      node_id,
      ...nodes.members(nodes.canonical[same_as ?? node_id]),
    ]),
  );

  const keysOf = (ids: number[]): Set<string> => new Set(spellingsOf(lineage, ids).map(foldCase));
  const used = new Set<Choice['renames'][number]>();
  function compare({ node_id: id, same_as, rest }: Matched): { isCopy: boolean; note: string } {
    const target = nodes.canonical[same_as ?? id];
    const [own, theirs] = [keysOf([id]), keysOf(nodes.members(target).filter((member) => member !== id))];
    const renames = rule.renames
      .filter(({ table, from }) => own.has(foldCase(from)) && ['', foldCase(rest)].includes(foldCase(table)))
      .sort((a, b) => a.table.length - b.table.length);
    for (const rename of renames) if (theirs.has(foldCase(rename.to))) used.add(rename);
    const renamed = new Map(renames.map(({ from, to }) => [foldCase(from), foldCase(to)]));
    const met = [...own].filter((key) => theirs.has(renamed.get(key) ?? key)).length;
    const isCopy = nodes.canonical[id] === id && copiesOf(moment, id)(target);
    const note =
      own.size === 0 ? 'No columns are known.' : `${met} of ${counted(own.size, 'column')} would meet.`;
    return { isCopy, note: isCopy ? `${note} Data flows between the two.` : note };
  }
  const listed = found.slice(0, LISTED).map((row) => ({
    ...row,
    ...(row.outcome === 'joins' ? compare(row) : { isCopy: false, note: NOTES[row.outcome] }),
  }));

  const total = Object.fromEntries(
    OUTCOMES.map((outcome) => [outcome, found.filter((row) => row.outcome === outcome).length]),
  ) as RulePreview['total'];
  const copies = listed.filter(({ isCopy }) => isCopy).length;
  const idle = joined.length > LISTED ? [] : rule.renames.filter((rename) => !used.has(rename));
  return {
    summary:
      found.length === 0
        ? `No stored name starts with ${asCode(rule.name)}. The rule would apply to those that arrive later.`
        : `${asCode(rule.name)} matches ${counted(found.length, 'stored name')}, and would join ${formatCount(total.joins)}.`,
    warnings: [
      copies > 0 &&
        `Data flows between ${counted(copies, 'pair')}. Joining a table to its copy hides that step.`,
      idle.length > 0 &&
        `No joined table has both columns of the rename of ${inWords.format(idle.map((each) => asCode(renameText(each).from)))}.`,
    ].filter((warning) => warning !== false),
    total,
    names: listed.map(({ name, same_as, wanted, outcome, note }) => ({
      name,
      dataset: same_as === null ? wanted : nodes.name(same_as),
      outcome,
      note,
    })),
  };
}
