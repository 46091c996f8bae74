/** Which answers go to the audit log. */
import { z } from 'zod';
import { marksPersonalData } from '@/lib/model/tags';
import { QUESTIONS, type OutputOf, type QuestionName } from './shapes/questions';

/** No page lists more at once. */
const ROWS_OF_A_PAGE = 1000;

type Reading<Found> = { [Name in QuestionName]?: (answer: OutputOf<Name>, tagKeys: string[]) => Found };

const PERSONAL_DATA: Reading<string | string[] | undefined> = {
  ask: ({ reading, answer }, keys) =>
    reading && answer
      ? personalDataIn(reading.question as QuestionName, answer as OutputOf<QuestionName>, keys)
      : undefined,
  'pii-violations': ({ policies }) => (policies.length > 0 ? 'violations' : undefined),
  dataset: ({ root, tags, columns }, keys) =>
    [...tags, ...columns.flatMap((column) => column.tags)].some((tag) => marksPersonalData(tag, keys))
      ? root.dataset
      : undefined,
  search: ({ results }, keys) =>
    results
      .filter(({ match }) => match?.tag && marksPersonalData(match.tag, keys))
      .map(({ kind, name, place }) => (kind === 'column' ? place : name)),
  'pii-record': ({ title }) => title,
  'pii-erasure': ({ title }) => title,
  'pii-readers': ({ title }) => title,
  'pii-tags': ({ title }) => title,
  pii: () => 'findings',
  'pii-flows': () => 'flows',
  'pii-marks': () => 'marks in the explorer',
  'pii-decisions': ({ node }) => node ?? 'decisions',
  'pii-suggestions': ({ node }) => node ?? 'suggestions',
  'pii-uses': ({ node }) => node ?? 'uses of personal data',
};

/** For the questions that have no cap. */
const ROWS: Reading<number> = {
  trace: ({ nodes }) => nodes.length,
  impact: ({ affected }) => affected.length,
  changes: ({ changes }) => changes.length,
  declaration: ({ edges }) => edges.length,
  diff: ({ edges }) => edges.length,
  failing: ({ datasets }) => datasets.length,
  cause: ({ suspects }) => suspects.length,
  derivation: ({ columns }) => columns.length,
  uses: ({ uses }) => uses.length,
  'loose-ends': ({ ends }) => ends.length,
  matches: ({ matches }) => matches.length,
  stitches: ({ entries }) => entries.length,
  unused: ({ unused }) => unused.length,
  'pii-violations': ({ violations }) => violations.length,
  'pii-record': ({ listed }) => listed,
  'pii-erasure': ({ listed }) => listed,
  'pii-readers': ({ listed }) => listed,
  'pii-tags': ({ listed }) => listed,
  pii: ({ findings }) => findings.length,
  'pii-decisions': ({ decisions }) => decisions.length,
  'pii-suggestions': ({ suggestions }) => suggestions.length,
  'pii-uses': ({ uses }) => uses.length,
};

/** The names of what an answer shows to hold personal data. */
export function personalDataIn<Name extends QuestionName>(
  name: Name,
  answer: OutputOf<Name>,
  tagKeys: string[],
): string[] {
  return [PERSONAL_DATA[name]?.(answer, tagKeys) ?? []].flat();
}

/** Whether all of an answer was asked for, or more of it was given than a page takes. */
export function isExport<Name extends QuestionName>(
  name: Name,
  { limit }: { limit?: unknown },
  answer: OutputOf<Name>,
): boolean {
  const rows = ROWS[name]?.(answer, []);
  if (rows === undefined) return false;
  const shape: z.ZodObject = QUESTIONS[name].input;
  return rows > ROWS_OF_A_PAGE || z.parse(shape.shape.limit, limit) === undefined;
}
