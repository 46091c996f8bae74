/** Checks one file of a system table's export, whatever it is written in. */
import { writeFile } from 'node:fs/promises';
import { stringify } from 'csv-stringify/sync';
import type { SystemTable } from '@/lib/model/system-tables';
import { csvRows, type CsvLayout } from '@/lib/sources/files/csv';
import { requireModestExpansion } from '@/lib/sources/files/expansion';
import { jsonRecords, requireClosedList } from '@/lib/sources/files/json';
import { matchColumns, unknownColumns, type Content } from '@/lib/sources/files/recognise';
import type { Match } from '@/lib/sources/files/signature';
import { requireModestGzip, textOf, type TextFile } from '@/lib/sources/files/text';
import type { InputFile } from '@/lib/sources/files/walk';
import { partitionsOf } from '@/lib/sources/system-tables/folders';
import { isSystemTable, REQUIRED_VALUES } from '@/lib/sources/system-tables/signatures';
import { csvField, MalformedCsv, type CheckedFile, type FileReader } from '@/lib/store/duckdb/file-reader';
import type { FileColumn, FileTable } from '@/lib/store/duckdb/file-select';
import { failedInScratch } from '@/lib/store/scratch-folder';

/** Up to this size, text that DuckDB finds malformed is read again by a slower, more careful parser. */
const MAX_SLOW_BYTES = 64 * 1024 * 1024;

export interface ExportFile extends CheckedFile {
  table: SystemTable;
  input: InputFile;
}

export type ExportOutcome = { file: ExportFile } | { unused: string } | { unknown: string };

interface Opened {
  columns: FileColumn[];
  check(table: FileTable): Promise<CheckedFile>;
}

const textColumn = (heading: string, field: string): FileColumn => ({ heading, field, type: 'VARCHAR' });

/** Cells that are not read are left empty, since they may hold a table's values. */
async function* standardCsv(file: TextFile, layout: CsvLayout, table: FileTable): AsyncGenerator<string> {
  const fields = new Set(
    [...table.columns.values()].flatMap((column) => ('field' in column ? column.field : [])),
  );
  let rows = [layout.header.map((_, place) => csvField(place))];
  const written = (): string => stringify(rows, { quoted_match: /[\r\n]/ });
  for await (const { cells } of csvRows(file, layout)) {
    if (rows.push(cells.map((cell, place) => (fields.has(csvField(place)) ? cell : ''))) < 1000) continue;
    yield written();
    rows = [];
  }
  yield written();
}

function openCsv(reader: FileReader, input: InputFile, file: TextFile, layout: CsvLayout): Opened {
  const width = layout.header.length;
  const check = async (table: FileTable): Promise<CheckedFile> => {
    if (layout.regular) {
      let fault: MalformedCsv | undefined;
      // The first escaped quote may lie beyond the lines that the layout was read from.
      for (const escape of new Set([layout.escape, '"', '\\'])) {
        try {
          return await reader.checkCsv(table, file, { delimiter: layout.delimiter, escape, width });
        } catch (error) {
          if (!(error instanceof MalformedCsv)) throw error;
          fault ??= error;
        }
      }
      if (input.bytes > MAX_SLOW_BYTES) throw fault;
    }
    const standard = { path: reader.scratchFile(), gzip: false };
    await writeFile(standard.path, standardCsv(file, layout, table)).catch(failedInScratch);
    return reader.checkCsv(table, standard, { delimiter: ',', escape: '"', width });
  };
  return { columns: layout.header.map((heading, place) => textColumn(heading, csvField(place))), check };
}

async function openJson(reader: FileReader, input: InputFile, file: TextFile): Promise<Opened> {
  await requireClosedList(textOf(file));
  const keys = await reader.jsonKeys(file).catch(async (error: unknown) => {
    // DuckDB miscounts the lines of malformed JSON.
    if (input.bytes <= MAX_SLOW_BYTES) for await (const record of jsonRecords(textOf(file))) void record;
    throw error;
  });
  return {
    columns: keys.map((key) => textColumn(key, key)),
    check: (table) => reader.checkJson(table, file),
  };
}

async function openParquet(reader: FileReader, { realPath: path, bytes }: InputFile): Promise<Opened> {
  requireModestExpansion(bytes, await reader.parquetBytes(path));
  const types = await reader.parquetColumns(path);
  return {
    columns: Array.from(types, ([field, type]) => ({ heading: field, field, type })),
    check: (table) => reader.checkParquet(table, path),
  };
}

export function requireUsable({ format, fault }: Match): void {
  if (fault) throw new Error(`it looks like ${format.replaceAll('declared_', 'declared ')}, but ${fault}.`);
}

export async function readExport(
  reader: FileReader,
  input: InputFile,
  content: Extract<Content, { type: 'csv' | 'json' | 'parquet' }>,
): Promise<ExportOutcome> {
  if (content.type !== 'parquet') await requireModestGzip(content.file);
  const opened =
    content.type === 'csv'
      ? openCsv(reader, input, content.file, content.layout)
      : await (content.type === 'json' ? openJson(reader, input, content.file) : openParquet(reader, input));

  const own = opened.columns.map(({ heading }) => heading);
  const partitions = Array.from(partitionsOf(input.realPath), ([heading, constant]) => ({
    heading,
    constant,
  }));
  const columns = [...opened.columns, ...partitions.filter(({ heading }) => !own.includes(heading))];
  const match = matchColumns(
    columns.map(({ heading }) => heading),
    content.type === 'json',
  );
  if (!match) return { unknown: unknownColumns(own) };
  requireUsable(match);
  const table = match.format;
  if (table.startsWith('declared_')) throw new Error('declared edges and aliases are read from CSV only.');
  if (!isSystemTable(table)) return { unused: table };

  const checked = await opened.check({
    table,
    columns: new Map(Array.from(match.places, ([name, place]) => [name, columns[place]])),
    required: REQUIRED_VALUES[table],
  });
  const kept = table === 'pipeline_events' ? await reader.withoutMessages(checked) : checked;
  return { file: { ...kept, table, input } };
}
