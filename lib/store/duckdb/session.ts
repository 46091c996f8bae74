import {
  BIGINT,
  BOOLEAN,
  DuckDBTimestampValue,
  LIST,
  listValue,
  TIMESTAMP,
  VARCHAR,
  type DuckDBAppender,
  type DuckDBConnection,
  type DuckDBDataChunk,
  type DuckDBResult,
  type DuckDBType,
  type DuckDBValue,
} from '@duckdb/node-api';
import type { Columns, ColumnType } from '@/lib/model/system-tables';
import { pause } from '@/lib/model/turns';
import type { Parameters, Row, StageSource, Statement, WriteSession } from '@/lib/store/engine';
import { DUCKDB_TYPES, translate } from './dialect';

/** A pause after each row would cost more than the row. */
const ROWS_BETWEEN_PAUSES = 256;

const VALUE_TYPES: Record<ColumnType, DuckDBType> = {
  string: VARCHAR,
  json: VARCHAR,
  timestamp: TIMESTAMP,
  bigint: BIGINT,
  boolean: BOOLEAN,
};

function plainValue(value: DuckDBValue): unknown {
  if (typeof value === 'bigint') return Number(value);
  return value instanceof DuckDBTimestampValue ? Number(value.micros / 1000n) : value;
}

function storedValue(type: ColumnType, value: unknown): DuckDBValue {
  if (value === null || value === undefined) return null;
  if (type === 'timestamp') return new DuckDBTimestampValue(BigInt(value as number) * 1000n);
  return type === 'bigint' ? BigInt(value as number) : (value as string | boolean);
}

function appendValue(appender: DuckDBAppender, type: ColumnType, value: unknown): void {
  if (value === null || value === undefined) appender.appendNull();
  else if (type === 'bigint') appender.appendBigInt(BigInt(value as number));
  else if (type === 'boolean') appender.appendBoolean(value as boolean);
  else if (type === 'timestamp') appender.appendTimestamp(storedValue(type, value) as DuckDBTimestampValue);
  else appender.appendVarchar(value as string);
}

/** One connection, which runs one statement at a time. */
export class DuckDbSession implements WriteSession {
  constructor(
    readonly connection: DuckDBConnection,
    /** Once it is aborted, nothing more is written. */
    private readonly signal?: AbortSignal,
  ) {}

  async run(statement: Statement, parameters: Parameters = {}): Promise<void> {
    this.signal?.throwIfAborted();
    const { text, values } = translate(statement.text, parameters);
    await this.connection.run(text, values);
  }

  private async *chunks(
    statement: Statement,
    parameters: Parameters,
  ): AsyncIterable<[DuckDBDataChunk, DuckDBResult]> {
    const { text, values } = translate(statement.text, parameters);
    const result = await this.connection.stream(text, values);
    try {
      for await (const chunk of result) yield [chunk, result];
    } finally {
      result.closeSync();
    }
  }

  async *rows(statement: Statement, parameters: Parameters = {}): AsyncIterable<Row[]> {
    for await (const [chunk, result] of this.chunks(statement, parameters)) {
      const rows = Array.from({ length: chunk.rowCount }, (): Row => ({}));
      result.columnNames().forEach((name, column) => {
        const vector = chunk.getColumnVector(column);
        for (let row = 0; row < rows.length; row++) rows[row][name] = plainValue(vector.getItem(row));
      });
      yield rows;
    }
  }

  async *integers(statement: Statement, parameters: Parameters = {}): AsyncIterable<Int32Array[]> {
    for await (const [chunk] of this.chunks(statement, parameters)) {
      yield Array.from({ length: chunk.columnCount }, (_, column) => {
        const vector = chunk.getColumnVector(column);
        const values = new Int32Array(chunk.rowCount);
        for (let row = 0; row < values.length; row++) values[row] = vector.getItem(row) as number;
        return values;
      });
    }
  }

  /** In one statement. An appender is quicker for many rows, but waits out a checkpoint on the main thread. */
  async insert(table: string, columns: Columns, rows: Row[]): Promise<void> {
    this.signal?.throwIfAborted();
    const fields = Object.entries(columns);
    await this.connection.run(
      `INSERT INTO ${table} SELECT ${fields.map((_, at) => `unnest($${at + 1})`).join()}`,
      fields.map(([name, type]) => listValue(rows.map((row) => storedValue(type, row[name])))),
      fields.map(([, type]) => LIST(VALUE_TYPES[type])),
    );
  }

  async append(table: string, columns: Columns, rows: Row[]): Promise<void> {
    this.signal?.throwIfAborted();
    const appender = await this.connection.createAppender(table);
    const fields = Object.entries(columns);
    try {
      let appended = 0;
      for (const row of rows) {
        for (const [name, type] of fields) appendValue(appender, type, row[name]);
        appender.endRow();
        if (++appended % ROWS_BETWEEN_PAUSES === 0) await pause();
      }
    } catch (error) {
      appender.clear();
      throw error;
    } finally {
      appender.closeSync();
    }
  }

  async stage(table: string, columns: Columns, source: StageSource): Promise<void> {
    if ('fileQuery' in source) {
      await this.connection.run(`CREATE OR REPLACE TEMP VIEW ${table} AS ${source.fileQuery}`);
      return;
    }
    const definition = Object.entries(columns).map(([name, type]) => `"${name}" ${DUCKDB_TYPES[type]}`);
    await this.connection.run(`CREATE OR REPLACE TEMP TABLE ${table} (${definition.join(', ')})`);
    if ('rows' in source) {
      for await (const rows of source.rows) await this.append(table, columns, rows);
    } else {
      const { name, text } = source.statement;
      await this.run({ name, text: `INSERT INTO ${table} ${text}` }, source.parameters);
    }
  }
}
