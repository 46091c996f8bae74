/** Where a policy may be broken unseen. The messages go into pull requests, so they say nothing of any column. */
import type { Asking } from '@/lib/answers/asking';
import { gapOf } from '@/lib/answers/check/blind-spots';
import type { Statement } from '@/lib/answers/check/statement';
import type { Rule } from '@/lib/answers/policies/rule';
import type { Unchecked } from '@/lib/answers/shapes/check';
import type { Gap } from '@/lib/answers/shapes/common';
import { nodeKey } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import { siteAfter } from './added';
import type { Held } from './held';
import { LIMIT, type Onward } from './onward';
import type { Place, Places } from './places';
import type { Write } from './writes';

const OUT_OF_SIGHT =
  'Its data goes where you may not see, or to an incomplete name, so it may break a policy.';
const UNMASKS = 'It drops a mask where you may not see, or of an incomplete name, so it may break a policy.';
const TOO_WIDE = `Its data crosses over ${counted(LIMIT.edges, 'edge')} downstream, and the rest were not judged by the policies.`;

const isIncomplete = ({ gaps }: Statement, name: string): boolean =>
  gaps.some(({ dataset }) => dataset !== undefined && nodeKey(dataset) === nodeKey(name));

/** The datasets whose values a statement takes. */
function sourcesOf({ columns, passesOn, gaps, reads }: Statement): string[] {
  const listed = columns.flatMap(({ sources }) => sources.filter(({ counted }) => !counted));
  return [...new Set(gaps.length > 0 ? reads : [...listed, ...passesOn].map(({ dataset }) => dataset))];
}

export function unjudged(
  question: Asking,
  rules: Rule[],
  places: Places,
  writes: Write[],
  onward: Onward,
): { unchecked: Unchecked[]; gaps: Gap[] } {
  const messages = new Map<Statement, string>();
  const unheardOf = new Set<string>();
  /** For each table that the change fills from a name that cannot be looked up, that name. */
  const blind = new Map<Place, string>();
  for (const { statement, place } of writes) {
    const site = siteAfter(question, place);
    const isBound = place.isJudged && rules.some((rule) => rule.forbids(site) && !rule.isExcepted(site));
    if (!place.isJudged && statement.masks?.some(({ isSet }) => !isSet)) messages.set(statement, UNMASKS);
    for (const name of sourcesOf(statement)) {
      const source = places.named(name);
      const unknown = source.isOutOfSight || isIncomplete(statement, name) ? name : blind.get(source);
      if (unknown !== undefined) blind.set(place, unknown);
      if (unknown !== undefined && isBound)
        messages.set(
          statement,
          `Nothing is known as ${unknown}, or you may not see it, so it may break a policy.`,
        );
      else if (!source.live && !source.draft) unheardOf.add(name);
    }
  }

  const statementsOf = (list: Held[]): Statement[] => [
    ...new Set(
      list.flatMap(({ by, className, isRaw }) =>
        by && rules.some((rule) => rule.concerns(className, isRaw)) ? by : [],
      ),
    ),
  ];
  const written = places.list
    .filter(({ live, isJudged, isDropped }) => !live && !isJudged && !isDropped)
    .flatMap(({ last }) => last.all);
  const certain = (list: Held[]): Held[] => list.filter(({ isCertain }) => isCertain);
  for (const by of statementsOf([...written, ...certain(onward.unseen)])) messages.set(by, OUT_OF_SIGHT);
  for (const by of statementsOf(certain(onward.unfollowed))) messages.set(by, TOO_WIDE);
  const vague = statementsOf([...onward.unseen, ...onward.unfollowed]).filter((by) => !messages.has(by));
  return {
    unchecked: Array.from(messages, ([{ where }, message]) => ({ ...where, message })),
    gaps: [
      ...gapOf(
        'unknown_table',
        [...unheardOf],
        (count) => `Taken to hold no personal data: ${counted(count, 'source')} of which nothing is known.`,
      ),
      ...gapOf(
        'table_only',
        vague.map(({ where }) => `${where.file}:${where.line}`),
        (count) =>
          `Not judged by the policies: all that the data of ${counted(count, 'statement')} may reach.`,
      ),
    ],
  };
}
