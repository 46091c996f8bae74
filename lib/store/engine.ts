import type { Columns } from '@/lib/model/system-tables';

/** Databricks SQL with `:name` markers. Each engine makes up the difference to its own dialect. */
export interface Statement {
  /** Its path under `sql/`, for logs and errors. */
  name: string;
  text: string;
  /**
   * Aborted once nobody waits for the result, so that a warehouse can stop working on it. A statement that has one
   * is someone's question: its deadline is short, and it does not wait for a warehouse to start.
   */
  signal?: AbortSignal;
}

/** Parameters that a statement does not mention are ignored. Whole numbers are bound as BIGINT. */
export type Parameters = Readonly<Record<string, string | number | boolean | null>>;

/** Values are strings, numbers, booleans or null; a timestamp is an `Instant`. */
export type Row = Record<string, unknown>;

export interface Session {
  run(statement: Statement, parameters?: Parameters): Promise<void>;
  /** The result, a chunk at a time. */
  rows(statement: Statement, parameters?: Parameters): AsyncIterable<Row[]>;
  /** A result of INT columns without nulls, a chunk at a time, as one array a column. */
  integers(statement: Statement, parameters?: Parameters): AsyncIterable<Int32Array[]>;
  /** Adds rows to a table whose columns are `columns`, in that order. Missing values are null. */
  append(table: string, columns: Columns, rows: Row[]): Promise<void>;
}

export type StageSource =
  /** Rows that pass through Node, a chunk at a time. */
  | { rows: Iterable<Row[]> | AsyncIterable<Row[]> }
  /** A DuckDB query over local files. */
  | { fileQuery: string }
  /** A query on this same engine. It is read once, since system tables change between statements. */
  | { statement: Statement; parameters: Parameters };

export interface WriteSession extends Session {
  /** Makes `table` hold exactly the source's rows until the session ends. */
  stage(table: string, columns: Columns, source: StageSource): Promise<void>;
}

export interface Engine extends Session {
  readonly name: 'duckdb' | 'databricks';
  /** Whether `write` is one transaction. If not, other processes may share the store, and writers take a lease. */
  readonly transactional: boolean;
  /** Runs `work` on a session of its own. The caller lets one at a time change the store. */
  write<Result>(work: (session: WriteSession) => Promise<Result>): Promise<Result>;
  /** Fails the statements in hand, and every `write` from now on. Other statements still run, to tidy up. */
  interrupt?(): void;
  /** Aborted by `interrupt`, or by a failure after which the engine has to be opened again. */
  readonly interrupted?: AbortSignal;
  close(): Promise<void>;
}
