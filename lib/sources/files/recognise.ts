import path from 'node:path';
import { DECLARED_ALIASES } from '@/lib/sources/declared/aliases';
import { DECLARED_EDGES } from '@/lib/sources/declared/edges';
import { isDashboard } from '@/lib/sources/lakeview/file';
import { looksLikeEvent } from '@/lib/sources/openlineage/event';
import type { Source, SourceFile } from '@/lib/sources/source';
import { SOURCES } from '@/lib/sources/sources';
import { SYSTEM_TABLE_SIGNATURES } from '@/lib/sources/system-tables/signatures';
import { MAX_HEADER_LINE, possibleLayouts, type CsvLayout } from './csv';
import { jsonRecords } from './json';
import { isJupyter } from './jupyter';
import { matchHeader, type Match } from './signature';
import { isSql } from './sql';
import { isBinary, isProseOrCode, readHead, type Head, type TextFile } from './text';
import type { InputFile } from './walk';
import { zipEntries } from './zip';

/** What a file's first bytes show. The columns of Parquet, and all the keys of JSON, take an engine to find. */
export type Content =
  | { type: 'csv'; file: TextFile; layout: CsvLayout; match: Match }
  | { type: 'json'; file: TextFile }
  | { type: 'dashboard'; file: TextFile }
  | { type: 'parquet' }
  | { type: 'sql'; head: Head }
  | { type: 'events'; file: TextFile }
  | { type: 'source'; source: Source; file: SourceFile }
  | { type: 'other'; reason: string };

const SIGNATURES = [DECLARED_EDGES, ...SYSTEM_TABLE_SIGNATURES, DECLARED_ALIASES];

const TEXT_FORMAT = /\.(?:[ct]sv|(?:nd)?jsonl?)(?:\.(?:gz|zst|bz2|snappy|lz4|deflate|xz))?$/i;
/** JSON, or a first line without spaces. */
const DATA_START = /^\s*[[{]|^[^ \r\n]+(?:[\r\n]|$)/;
const JSON_KEY = /"([\w -]+)"\s*:/g;
const EVENT_KEYS = [['eventTime'], ['eventType'], ['run', 'runId'], ['job', 'inputs'], ['job', 'outputs']];
const SHOWN_COLUMNS = 8;

export function matchColumns(columns: string[], sparse = false): Match | undefined {
  return matchHeader(SIGNATURES, columns, sparse);
}

/** Why a table with these columns is of no use, and what would be. */
export function unknownColumns(columns: string[]): string {
  const shown = columns.slice(0, SHOWN_COLUMNS).map((column) => JSON.stringify(column.slice(0, 40)));
  return (
    `no known format has the columns ${shown.join(', ')}${columns.length > SHOWN_COLUMNS ? ', …' : ''}. ` +
    'Lineage needs source_table_full_name, target_table_full_name and event_time; ' +
    'declared edges need source_dataset and target_dataset; aliases need alias and dataset'
  );
}

async function wholeRecords(start: string): Promise<unknown[]> {
  const values: unknown[] = [];
  try {
    for await (const { value } of jsonRecords([start])) values.push(value);
  } catch {
    // A head is usually cut short. Real damage is reported when the file is read.
  }
  return values;
}

async function recogniseJson(file: TextFile, start: string): Promise<Content | undefined> {
  const records = await wholeRecords(start);
  if (records.some(looksLikeEvent)) return { type: 'events', file };
  const keys = records.flatMap((record) => (record instanceof Object ? Object.keys(record) : []));
  if (records.length === 0) keys.push(...Array.from(start.matchAll(JSON_KEY), ([, key]) => key));
  const columns = [...new Set(keys)];
  const match = matchColumns(columns, true);

  // An export with camel-case keys has an `eventTime` too.
  if (match && records.length > 0) return { type: 'json', file };
  if (EVENT_KEYS.some((keys) => keys.every((key) => columns.includes(key)))) return { type: 'events', file };
  if (match) return { type: 'json', file };
  if (columns.length > 0) {
    const what = records.length > 0 ? 'it holds no OpenLineage event' : 'it holds no whole JSON record';
    return { type: 'other', reason: `${what}, and ${unknownColumns(columns)}` };
  }
  return /^\s*\[\s*\]\s*$/.test(start) ? { type: 'other', reason: 'it is an empty list' } : undefined;
}

/** In prose or code, only a whole header on the first line counts. */
function recogniseCsv(file: TextFile, start: string, name: string): Content {
  const isProse = isProseOrCode(name);
  let first: string[] | undefined;
  let faulty: Content | undefined;
  for (const layout of possibleLayouts(start)) {
    if (isProse && layout.headerLine > 1) break;
    first ??= layout.header;
    const match = matchColumns(layout.header);
    if (match && !match.fault && (!faulty || match.places.size > 0))
      return { type: 'csv', file, layout, match };
    // A title may name a column too, so a whole header of a table that is read comes before it.
    if (match && !isProse) faulty ??= { type: 'csv', file, layout, match };
  }
  if (faulty) return faulty;
  if (isProse || !first)
    return { type: 'other', reason: 'it is text, but neither JSON nor CSV with a header, nor SQL' };
  if (name.startsWith('part-') && first.some((cell) => /^\d{4}-\d\d-\d\d|^\w+\.\w+\.\w+$/.test(cell))) {
    throw new Error('it has no header row. Export it with the option header=true.');
  }
  return { type: 'other', reason: unknownColumns(first) };
}

async function namesInZip(path: string): Promise<string[]> {
  const names: string[] = [];
  for await (const { name } of zipEntries(path)) names.push(name);
  return names;
}

export async function recognise(input: InputFile): Promise<Content> {
  const name = path.basename(input.path);
  const { file, start } = await readHead(input.realPath);
  if (start.startsWith('PAR1')) {
    if (file.gzip) throw new Error('it is Parquet inside gzip. Unpack it first.');
    return { type: 'parquet' };
  }
  const isZip = start.startsWith('PK\x03\x04');
  const entries = isZip && !file.gzip ? await namesInZip(file.path).catch(() => []) : undefined;
  const offered: SourceFile = { input, file, start, entries };
  const source = SOURCES.find((each) => each.recognises(offered));
  if (source) return { type: 'source', source, file: offered };
  if (isZip)
    return { type: 'other', reason: 'it is a workbook or a zip archive. Save it as CSV, or unpack it' };
  if (isDashboard(name, start)) return { type: 'dashboard', file };
  const sql = isSql(name, start);
  // A statement may list the columns of a format, and a notebook's outputs may quote any.
  const mayBeData = !sql || (DATA_START.test(start) && !isJupyter(start));
  const isUtf8 = file.encoding === 'utf-8' && !isBinary(start);
  const content = mayBeData && isUtf8 ? await recogniseText(offered, name) : undefined;
  if (content && content.type !== 'other') return content;
  if (sql && isBinary(start)) throw new Error('it is named as SQL, but is not text. Save it as UTF-8.');
  if (sql) return { type: 'sql', head: { file, start } };
  if (/\.parquet$/i.test(name)) throw new Error('it is named as Parquet, but is empty or damaged.');
  if (content) return content;
  const reason = 'it is neither Parquet nor UTF-8 text. If it is text, save it as UTF-8, plain or in gzip.';
  if (TEXT_FORMAT.test(name)) throw new Error(reason);
  return { type: 'other', reason };
}

async function recogniseText(offered: SourceFile, name: string): Promise<Content> {
  const { file, start } = offered;
  if (start.trim() === '') return { type: 'other', reason: 'it is empty, without even a header' };
  const json = /^\s*[[{]/.test(start) ? await recogniseJson(file, start) : undefined;
  const content = json ?? recogniseCsv(file, start, name);
  if (content.type === 'other' && !json && !isProseOrCode(name)) await refuseLateJson(offered);
  return content;
}

/** Records under a comment, in a code fence, or under a first line that was cut, must not pass for unrelated text. */
async function refuseLateJson(offered: SourceFile): Promise<void> {
  const lines = offered.start.split('\n');
  const first = lines.slice(0, MAX_HEADER_LINE).findIndex((line) => /^\s*[[{]/.test(line));
  if (first <= 0) return;
  const start = lines.slice(first).join('\n');
  const content = await recogniseJson(offered.file, start);
  if (
    (content && content.type !== 'other') ||
    SOURCES.some((each) => each.recognises({ ...offered, start }))
  ) {
    throw new Error(
      `its records start on line ${first + 1}, and what comes before is not JSON. Remove any comment or code fence.`,
    );
  }
}
