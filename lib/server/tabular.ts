import { stringify } from 'csv-stringify/sync';
import { edge, type Edge } from '@/lib/answers/shapes/edges';
import type { OutputOf, QuestionName } from '@/lib/answers/shapes/questions';
import { QUALITY_TABLES } from './tables/quality';
import { CHANGES_TABLES } from './tables/changes';
import { CAUSE_TABLES } from './tables/cause';
import { DECLARED_TABLES } from './tables/declared';
import { HEALTH_TABLES } from './tables/health';
import { STEWARD_TABLES } from './tables/stewards';
import { STITCHING_TABLES } from './tables/stitching';
import { UNUSED_TABLES } from './tables/unused';

export type Cells = Record<string, string | number | boolean | null>;

/** An answer as rows, for CSV and for the terminal. */
export interface Table {
  columns: string[];
  pages: Iterable<Cells[]> | AsyncIterable<Cells[]>;
}

const ROWS_PER_PAGE = 10_000;

function* paged(rows: Cells[]): Iterable<Cells[]> {
  for (let start = 0; start < rows.length; start += ROWS_PER_PAGE)
    yield rows.slice(start, start + ROWS_PER_PAGE);
}

export type Tables = { [Name in QuestionName]?: (answer: OutputOf<Name>) => Table };

/** The answers that can be had as rows. */
export const TABLES: Tables = {
  trace: ({ nodes }) => ({ columns: ['dataset', 'column', 'depth', 'gone'], pages: paged(nodes) }),
  ...QUALITY_TABLES,
  ...CHANGES_TABLES,
  ...CAUSE_TABLES,
  ...UNUSED_TABLES,
  ...STEWARD_TABLES,
  ...HEALTH_TABLES,
  ...DECLARED_TABLES,
  ...STITCHING_TABLES,
  search: ({ results }) => ({
    columns: ['name', 'kind', 'label', 'gone', 'matched', 'excerpt'],
    pages: paged(
      results.map(({ match, ...result }) => ({
        ...result,
        matched: match?.in ?? 'name',
        excerpt: match?.excerpt ?? null,
      })),
    ),
  }),
};

export function tableOf<Name extends QuestionName>(name: Name, answer: OutputOf<Name>): Table {
  const rowsOf = TABLES[name];
  if (!rowsOf) throw new Error(`${name} has no rows.`);
  return rowsOf(answer);
}

export function edgesTable(pages: AsyncIterable<Edge[]>): Table {
  return { columns: Object.keys(edge.shape), pages };
}

/** A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export async function* asCsv({ columns, pages }: Table): AsyncIterable<string> {
  const options = { columns, escape_formulas: true, cast: { boolean: String } };
  let header = true;
  for await (const rows of pages) {
    yield stringify(rows, { ...options, header });
    header = false;
  }
  if (header) yield stringify([], { ...options, header });
}

/** A JSON array with one row a line, so that it can be read as a stream too. */
export async function* asJsonArray({
  pages,
}: {
  pages: Iterable<object[]> | AsyncIterable<object[]>;
}): AsyncIterable<string> {
  let before = '[\n';
  for await (const rows of pages) {
    if (rows.length === 0) continue;
    yield before + rows.map((row) => JSON.stringify(row)).join(',\n');
    before = ',\n';
  }
  yield before === '[\n' ? '[]\n' : '\n]\n';
}

/** An answer as JSON, with its long list last. */
export async function* asJsonWith(
  head: object,
  key: string,
  pages: Iterable<object[]> | AsyncIterable<object[]>,
): AsyncIterable<string> {
  yield `${JSON.stringify(head).slice(0, -1)},"${key}":`;
  yield* asJsonArray({ pages });
  yield '}\n';
}
