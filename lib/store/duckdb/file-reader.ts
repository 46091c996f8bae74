import path from 'node:path';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { z } from 'zod';
import { messageOf } from '@/lib/model/errors';
import type { Parameters, WriteSession } from '@/lib/store/engine';
import { withScratchFolder } from '@/lib/store/scratch-folder';
import { statement, statements } from '@/lib/store/statements';
import { translate } from './dialect';
import {
  copiedSelection,
  literal,
  nativeSelection,
  parsingQuery,
  pathLiteral,
  readParquet,
  unionQuery,
  type FileFormat,
  type FileTable,
  type SelectedFile,
} from './file-select';
import { openInstance } from './instance';
import { DuckDbSession } from './session';

/** A file whose every value has been checked, ready to be staged. */
export interface CheckedFile extends SelectedFile {
  rows: number;
  metastores: string[];
}

/** UTF-8 text. */
export interface TextSource {
  path: string;
  gzip: boolean;
}

export interface CsvDialect {
  delimiter: string;
  escape: string;
  width: number;
}

/** The text does not split into rows and cells, as opposed to holding a bad value. */
export class MalformedCsv extends Error {}

/** The field that holds a CSV file's column, by its place. */
export const csvField = (place: number): string => `c${place}`;

/** DuckDB's own default is most of the machine. */
const READING_MEMORY = '2GB';

const count = z.coerce.number();
const described = z.object({ column_name: z.string(), column_type: z.string() });
const summary = z.object({
  rows: count,
  doubtful: count,
  metastores: z.array(z.string().nullable()).nullable(),
});

/** DuckDB's message without its class, its echo of the query or record, or its advice on options that users cannot set. */
function faultOf(error: unknown): Error {
  const [message] = messageOf(error)
    .replace(/^[\w ]+ Error: /, '')
    .replace(/Object \{.* has duplicate key/s, 'a record has the duplicate key')
    .replace(/(Expected OBJECT, but got \w+):.*/s, '$1.')
    .split(/\n+(?:Possible |LINE \d|Try |This can happen|\s+file = )|\s+Try auto-detecting/);
  const [, line, rest] =
    /^CSV Error on Line: (\d+)\n(?:Original Line: .*\n)?(.*)/s.exec(message.trim()) ?? [];
  if (line) return new MalformedCsv(`line ${line}: ${rest.trim().split('\n').at(-1)}`);
  if (message.includes('CSV Parser'))
    return new MalformedCsv('its line endings are mixed, or it has a stray quote.');
  return new Error(message.replace(/ in file ".*?",/, '').trim(), { cause: error });
}

function damagedParquet(error: unknown): never {
  throw new Error(`it is damaged Parquet, or cut short (${messageOf(error)}).`, { cause: error });
}

/**
 * Checks exported files on a DuckDB of its own, before the store is held. Text is parsed once, into Parquet in
 * a scratch folder, because the store scans each table several times.
 */
export class FileReader {
  private scratchFiles = 0;
  private signal: AbortSignal | undefined;
  private readonly interrupt = (): void => this.connection.interrupt();

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    private readonly folder: string,
    private readonly maxRecord: number,
  ) {}

  /** Scratch files last until `work` ends. */
  static use<Result>(maxRecord: number, work: (reader: FileReader) => Promise<Result>): Promise<Result> {
    return withScratchFolder('headwater-import-', async (folder) => {
      let reader: FileReader | undefined;
      try {
        const instance = await openInstance(':memory:', {
          preserve_insertion_order: 'false',
          memory_limit: READING_MEMORY,
          temp_directory: path.join(folder, 'spill'),
        });
        reader = new FileReader(instance, await instance.connect(), folder, maxRecord);
        const macros = [...statements('duckdb/macros'), ...statements('sync/import/text-macros')];
        for (const macro of macros) await reader.connection.run(macro.text);
        return await work(reader);
      } catch (error) {
        // No fault of the file's.
        reader?.signal?.throwIfAborted();
        throw error;
      } finally {
        reader?.signal?.removeEventListener('abort', reader.interrupt);
        reader?.connection.closeSync();
        reader?.instance.closeSync();
      }
    });
  }

  /** A process cannot exit while DuckDB is at work for it. */
  stopAt(signal: AbortSignal | undefined): void {
    this.signal = signal;
    signal?.addEventListener('abort', this.interrupt);
  }

  /** For scratch tables, which spill to the scratch folder. */
  session(): WriteSession {
    return new DuckDbSession(this.connection, this.signal);
  }

  scratchFile(): string {
    return path.join(this.folder, String(this.scratchFiles++));
  }

  /** Each column's type, by its name. */
  async parquetColumns(file: string): Promise<Map<string, string>> {
    const columns = await this.query(`DESCRIBE FROM ${readParquet([file])}`, described).catch(damagedParquet);
    return new Map(columns.map((column) => [column.column_name, column.column_type]));
  }

  /** Its size unpacked, by its own account. A value counts as a byte at least, however often it is repeated. */
  async parquetBytes(file: string): Promise<number> {
    const sql = `SELECT coalesce(sum(greatest(total_uncompressed_size, num_values)), 0) AS bytes
      FROM parquet_metadata(${pathLiteral(file)})`;
    const [{ bytes }] = await this.query(sql, z.object({ bytes: count })).catch(damagedParquet);
    return bytes;
  }

  /** The keys of all records, since writers leave out a key whose value is null. */
  async jsonKeys(source: TextSource): Promise<string[]> {
    const sql = `SELECT DISTINCT unnest(json_keys(json)) AS key FROM read_json_objects(${this.jsonOptions(source)})`;
    const keys = await this.query(`${sql} ORDER BY key`, z.object({ key: z.string() }));
    return keys.map(({ key }) => key);
  }

  async checkParquet(table: FileTable, file: string): Promise<CheckedFile> {
    const selection = nativeSelection(table);
    const inPlace =
      selection && (await this.summarise(table, { path: file, selection }).catch(damagedParquet));
    return inPlace?.doubtful === 0 ? inPlace : this.copy(table, readParquet([file]), 'parquet');
  }

  checkJson(table: FileTable, source: TextSource): Promise<CheckedFile> {
    const fields = [...table.columns.values()].flatMap((column) => ('field' in column ? [column.field] : []));
    return this.copy(
      table,
      `read_json(${this.jsonOptions(source)}, records = true, ${asText(fields)})`,
      'json',
    );
  }

  checkCsv(
    table: FileTable,
    source: TextSource,
    { delimiter, escape, width }: CsvDialect,
  ): Promise<CheckedFile> {
    const from = `read_csv(${sourceOptions(source)}, auto_detect = false, header = true, quote = '"',
      delim = ${literal(delimiter)}, escape = ${literal(escape)}, max_line_size = ${this.maxRecord},
      buffer_size = ${this.maxRecord}, ${asText(Array.from({ length: width }, (_, place) => csvField(place)))})`;
    return this.copy(table, from, 'csv');
  }

  /** A copy of checked pipeline events without the messages, which may quote a table's rows. */
  async withoutMessages(file: CheckedFile): Promise<CheckedFile> {
    const copy = this.scratchFile();
    const { text } = translate(statement('sync/import/pipeline-events', { source: 'FROM events' }).text, {});
    const sql = `COPY (WITH events AS (${unionQuery([file])}) ${text}) TO ${literal(copy)} (FORMAT parquet)`;
    await this.query(sql, z.unknown());
    return { ...file, path: copy, selection: copiedSelection('pipeline_events') };
  }

  /** Runs a statement that reads the files' rows as `@source`. */
  select<Shape extends z.ZodType>(
    files: SelectedFile[],
    name: string,
    parameters: Parameters,
    shape: Shape,
  ): Promise<z.infer<Shape>[]> {
    const { text, values } = translate(statement(name, { source: 'FROM file_rows' }).text, parameters);
    return this.query(`WITH file_rows AS (${unionQuery(files)}) ${text}`, shape, values);
  }

  /** Decodes every value that the store would. `checkParquet` reads only a few columns, to be quick. */
  async scan(file: SelectedFile): Promise<void> {
    const sql = `SELECT max(hash(COLUMNS(*))) FROM (${unionQuery([file])})`;
    await this.query(sql, z.unknown()).catch(damagedParquet);
  }

  private jsonOptions(source: TextSource): string {
    return `${sourceOptions(source)}, format = 'auto', maximum_object_size = ${this.maxRecord}`;
  }

  private async copy(table: FileTable, from: string, format: FileFormat): Promise<CheckedFile> {
    const copy = this.scratchFile();
    const sql = `COPY (${parsingQuery(table, from, format)}) TO ${literal(copy)} (FORMAT parquet)`;
    // The optimizer spends a third of a second a file on these expressions, and makes them no faster.
    await this.connection.run('PRAGMA disable_optimizer');
    await this.query(sql, z.unknown()).finally(() => this.connection.run('PRAGMA enable_optimizer'));
    return this.summarise(table, { path: copy, selection: copiedSelection(table.table) });
  }

  private async summarise(table: FileTable, file: SelectedFile): Promise<CheckedFile & { doubtful: number }> {
    const missing = table.required.map((name) => `${name} IS NULL`).join(' OR ');
    const metastores = 'metastore_id' in file.selection ? 'list(DISTINCT metastore_id)' : 'NULL';
    const [found] = await this.query(
      `SELECT count(*) AS rows, count(*) FILTER (${missing}) AS doubtful, ${metastores} AS metastores
       FROM (${unionQuery([file])})`,
      summary,
    );
    return { ...file, ...found, metastores: found.metastores?.filter((id) => id !== null) ?? [] };
  }

  private async query<Shape extends z.ZodType>(
    sql: string,
    shape: Shape,
    values?: Parameters,
  ): Promise<z.infer<Shape>[]> {
    this.signal?.throwIfAborted();
    const result = await this.connection.runAndReadAll(sql, values).catch((error: unknown) => {
      throw faultOf(error);
    });
    return result.getRowObjectsJson().map((row) => shape.parse(row));
  }
}

function sourceOptions({ path: file, gzip }: TextSource): string {
  return `${pathLiteral(file)}, hive_partitioning = false, compression = '${gzip ? 'gzip' : 'uncompressed'}'`;
}

function asText(fields: string[]): string {
  return `columns = {${fields.map((field) => `${literal(field)}: 'VARCHAR'`).join(', ')}}`;
}
