/** The rows of an export of `ACCESS_HISTORY`, as Snowsight, SnowSQL and `COPY INTO` write them. */
import path from 'node:path';
import { csvRows, possibleLayouts, type CsvLayout } from '@/lib/sources/files/csv';
import { jsonRecords } from '@/lib/sources/files/json';
import { headingKey } from '@/lib/sources/files/signature';
import { isProseOrCode, textOf } from '@/lib/sources/files/text';
import type { SourceFile } from '@/lib/sources/source';

export interface Row {
  line: number;
  /** By `headingKey`, without the empty ones. */
  cells: Map<string, unknown>;
}

const OBJECT_LISTS = ['directobjectsaccessed', 'baseobjectsaccessed', 'objectsmodified'];
const JSON_KEY = /"(?:(?:direct|base)[_ ]?objects[_ ]?accessed|objects[_ ]?modified)"\s*:/i;
const HEADING = /objects[_ -]?(?:accessed|modified)/i;
/** What `COPY INTO` writes by default. */
const HEADLESS = /^"?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"?[,|\t]"?\d{4}-.{0,2000}objectDomain/i;
const DRAWN_TABLE = /^\+-[-+]+\+\r?\n\| /m;
const SNOWSQL_FOOTER = /^(?:\d+ Row\(s\) produced\.|Goodbye!)/;
const MISSING = /^(?:|null|none|\\{1,2}N)$/i;

const isJson = (start: string): boolean => /^\s*[[{]/.test(start);

function layoutOf(start: string): CsvLayout | undefined {
  for (const layout of possibleLayouts(start)) {
    const keys = layout.header.map(headingKey);
    if (keys.some((key) => OBJECT_LISTS.includes(key))) return layout;
  }
  return undefined;
}

export function isAccessHistory({ input, start }: SourceFile): boolean {
  if (isProseOrCode(path.basename(input.path))) return false;
  if (isJson(start)) return JSON_KEY.test(start) && !/"(?:dbt_schema_version|eventTime)"\s*:/.test(start);
  if (HEADLESS.test(start)) return true;
  // A query of the view lists its columns too, but has no rows.
  const isQuery = /^\s*(?:select|with|copy|create|--|\/\*)/i.test(start) && !/objectDomain/.test(start);
  return !isQuery && HEADING.test(start) && layoutOf(start) !== undefined;
}

/** Unless told to enclose fields, `COPY INTO` quotes nothing, and puts a backslash before each separator. */
function unescaped(record: string[], delimiter: string): string[] {
  const cells = [''];
  for (const [piece, escaped] of record.join(delimiter).matchAll(/\\(.)|[^\\,;|\t]+|./gs))
    if (piece === delimiter) cells.push('');
    else cells[cells.length - 1] += escaped === 'N' ? piece : (escaped ?? piece);
  return cells;
}

function rowOf(line: number, entries: [string, unknown][]): Row {
  const filled = entries.filter(
    ([, value]) => value !== null && !(typeof value === 'string' && MISSING.test(value)),
  );
  return { line, cells: new Map(filled.map(([key, value]) => [headingKey(key), value])) };
}

export async function* rowsOf({ file, start }: SourceFile): AsyncGenerator<Row> {
  if (isJson(start)) {
    for await (const { line, value } of jsonRecords(textOf(file)))
      yield rowOf(line, Object.entries(value ?? {}));
    return;
  }
  const layout = HEADLESS.test(start) ? undefined : layoutOf(start);
  if (!layout) throw new Error('it has no header row. Unload it with HEADER = TRUE.');
  if (DRAWN_TABLE.test(start)) throw new Error('it is a drawn table. Run SnowSQL with -o output_format=csv.');
  const { header, delimiter } = layout;
  // Inside an enclosed field, a key's quote is doubled.
  const isUnquoted = /\{"\w/.test(start);
  const mend = (record: string[]): string[] =>
    SNOWSQL_FOOTER.test(record[0]) ? [] : isUnquoted ? unescaped(record, delimiter) : record;
  for await (const { line, cells } of csvRows(file, layout, { quote: !isUnquoted, mend }))
    yield rowOf(
      line,
      header.map((heading, place) => [heading, cells[place]]),
    );
}
