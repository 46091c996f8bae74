import { messageOf, Problem } from '@/lib/model/errors';
import { isCatalogName, isPlaceholder, MAX_NAME_LENGTH, splitParts } from '@/lib/model/names';
import type { CsvRow } from '@/lib/sources/files/csv';
import { requireNoSecret } from '@/lib/sources/sql/secrets';

const MAX_DECLARED_ROWS = 2_000_000;

/** Headings such as `source_col` and `To field`. Were they passed over, column edges would pass for table edges. */
export const NAMES_COLUMNS = /(?:col|column|field)(?:name)?$/;

/** A row's value in a column; empty where the file has no such column. */
export type Cells = (column: string) => string;

/** Our CSV has a `'` before a cell that a spreadsheet would take for a formula. */
const FORMULA_GUARD = /^'(?=[=+\-@\t\r\uFF1D\uFF0B\uFF0D\uFF20])/;

/** Reads each row with `read`, and names the line of the first that it refuses. */
export async function readRows<Item>(
  rows: AsyncIterable<CsvRow>,
  places: ReadonlyMap<string, number>,
  read: (cells: Cells) => Item,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const { line, cells } of rows) {
    if (items.length === MAX_DECLARED_ROWS) {
      throw new Problem('too_large', `a declared file takes ${MAX_DECLARED_ROWS} rows at most. Split it.`);
    }
    const valueOf: Cells = (column) => {
      const value = cells[places.get(column) ?? -1] ?? '';
      if (value.length > MAX_NAME_LENGTH)
        throw new Error(`${column} has over ${MAX_NAME_LENGTH} characters.`);
      return value.replace(FORMULA_GUARD, '');
    };
    try {
      items.push(read(valueOf));
    } catch (error) {
      throw new Problem(
        error instanceof Problem ? error.code : 'bad_input',
        `line ${line}: ${messageOf(error)}`,
      );
    }
  }
  return items;
}

export function orNull(value: string): string | null {
  return /^(?:null)?$/i.test(value) ? null : value;
}

/** The name in a column, refused if it is likely a slip. */
export function nameIn(cells: Cells, column: string): string {
  const name = orNull(cells(column));
  if (name === null) throw new Error(`${column} is empty.`);
  requireNoSecret(name);
  if (isPlaceholder(name))
    throw new Error(`${column} ${name} stands for a name that was hidden from the exporter.`);
  if (!isCatalogName(name)) return name;
  const parts = splitParts(name) ?? [];
  if (
    parts.length === 3 &&
    parts.every((part) => part !== '' && part === part.trim()) &&
    !name.split('.').includes('*')
  )
    return name;
  const hint = parts.length === 4 ? ' A column goes in a cell of its own.' : '';
  throw new Error(`${column} ${JSON.stringify(name)} is not catalog.schema.table, a path or a URI.${hint}`);
}
