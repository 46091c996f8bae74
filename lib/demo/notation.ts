/**
 * How the sample lakehouse is described. A table is referred to by the last part of its name, and its columns
 * are text, one entry to a line or between semicolons:
 *
 *     users(user_id country)                  copies of those columns; `users(*)` copies all
 *     seats: int                              no known source; a type that is left out follows from the name
 *     owner_id = users.user_id                a copy under another name
 *     total_usd = lines.cents rates.rate      computed; say `calc` first where there is one source
 *     users = count events.user_id            aggregated: also `sum`, `avg`, `min` and `max`
 *     email_hash = hash users.email           masked
 *     email #email_address -- Sign-in name.   with a classification tag, and a comment
 *
 * Their SQL is generated from this, with what `domains/expressions.ts` adds.
 */

/** Days are counted back from today, which is 0. */
export const HISTORY_DAYS = 30;

/** The days that end with a listing of the catalogs. A change to a schema on another day is seen late. */
export const LISTING_DAYS = [HISTORY_DAYS, 20, 13, 10, 6, 4, 1, 0];

export interface Expectation {
  /** What becomes of a row that breaks it. `fail` stops the update, on the days that the pipeline failed. */
  action: 'warn' | 'drop' | 'fail';
  /** The share of rows that usually break it. */
  usually?: number;
  /** The share on particular days. */
  on?: Record<number, number>;
}

/** A test that an outside job reports through OpenLineage. */
export interface Test {
  assertion: string;
  column: string;
  severity?: 'warn';
  failed?: number[];
}

export interface TableOptions {
  /** A topic, path or outside table that has the columns which name no source, except those starting with `_`. */
  from?: string;
  /** The statement that a job writes it with. `REPLACE` by default. */
  statement?: 'REPLACE' | 'MERGE' | 'INSERT';
  /** The first and last day that it is written like this. Describe it again, further on, to redefine it. */
  since?: number;
  until?: number;
  /** The first day on which the catalog does not list it. */
  dropped?: number;
  /** The new name of each column that was renamed, by its old one. */
  renamed?: Record<string, string>;
  /** Makes it an external table. */
  location?: string;
  /** Its name until that day. Only its location shows that it was renamed. */
  formerly?: { name: string; until: number };
  /** Tables that it reads without column lineage. */
  alsoReads?: string[];
  /** Tables that it reads by their location, not their name. */
  readsByPath?: string[];
  /** Built as dbt builds an incremental model, through a staging table. */
  staged?: boolean;
  /** Columns that decide its rows, as `table.column table.column`. Only OpenLineage reports these. */
  rowsBy?: Partial<Record<'JOIN' | 'FILTER' | 'GROUP_BY', string>>;
  tags?: Record<string, string>;
  /** The function that masks a column, by the column. */
  masks?: Record<string, string>;
  /** The class that Databricks' classification found in a column, by the column. */
  detected?: Record<string, string>;
  /** By name, for a table of a pipeline. */
  expects?: Record<string, Expectation>;
  tests?: Test[];
  /** Anomaly detection scans it after each write, and found too few rows on these days. */
  incomplete?: number[];
  /** For a table of a continuous pipeline: it has been falling behind for so many hours. */
  behindFor?: number;
}

export interface TableSpec extends TableOptions {
  type: 'TABLE' | 'VIEW' | 'MATERIALIZED_VIEW' | 'STREAMING_TABLE';
  name: string;
  comment: string;
  columns: string;
}

export interface ProcessOptions {
  /** Runs today, and every so many days before. 1 by default. */
  every?: number;
  /** The first day on which it ran. */
  since?: number;
  /** The days on which it failed and wrote nothing. */
  failed?: number[];
  /** A pipeline with one update that never ends. */
  continuous?: boolean;
  /** An outside job that sends no events. Its own system's files tell its lineage. */
  unreported?: boolean;
  /** Columns that it reads and writes nowhere, as `table(column column)`. */
  reads?: string;
}

export interface ProcessSpec extends ProcessOptions {
  /** `editor` is a person at the SQL editor, who defines each view once. `outside` reports through OpenLineage. */
  kind: 'job' | 'pipeline' | 'notebook' | 'editor' | 'outside' | 'dashboard' | 'alert' | 'genie' | 'model';
  /** For an outside job, `namespace/name`. */
  name: string;
  team: string;
  tables: TableSpec[];
}

const tableOf =
  (type: TableSpec['type']) =>
  (name: string, comment: string, columns: string, options: TableOptions = {}): TableSpec => ({
    type,
    name,
    comment,
    columns,
    ...options,
  });

export const table = tableOf('TABLE');
export const view = tableOf('VIEW');
export const materializedView = tableOf('MATERIALIZED_VIEW');
export const streamingTable = tableOf('STREAMING_TABLE');

const writerOf =
  (kind: ProcessSpec['kind']) =>
  (name: string, team: string, tables: TableSpec[], options: ProcessOptions = {}): ProcessSpec => ({
    kind,
    name,
    team,
    tables,
    ...options,
  });

export const job = writerOf('job');
export const pipeline = writerOf('pipeline');
export const notebook = writerOf('notebook');
export const outsideJob = writerOf('outside');
export const views = (team: string, tables: TableSpec[]): ProcessSpec =>
  writerOf('editor')('views', team, tables);

const readerOf =
  (kind: ProcessSpec['kind']) =>
  (name: string, team: string, reads: string, options: ProcessOptions = {}): ProcessSpec =>
    writerOf(kind)(name, team, [], { ...options, reads });

export const dashboard = readerOf('dashboard');
export const alert = readerOf('alert');
export const genieSpace = readerOf('genie');
export const model = readerOf('model');
