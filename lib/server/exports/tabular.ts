import { stringify } from 'csv-stringify/sync';
import type { OutputOf, QuestionName } from '@/lib/answers/shapes/questions';

export type Cells = Record<string, string | number | boolean | null>;

/** An answer as rows, for CSV and for the terminal. */
export interface Table {
  columns: string[];
  pages: Iterable<Cells[]> | AsyncIterable<Cells[]>;
}

export type Tables = { [Name in QuestionName]?: (answer: OutputOf<Name>) => Table };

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
