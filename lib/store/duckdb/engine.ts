import { tmpdir } from 'node:os';
import path from 'node:path';
import { randomUUID } from 'node:crypto';
import type { DuckDBInstance } from '@duckdb/node-api';
import { messageOf, Problem, stopping } from '@/lib/model/errors';
import type { Columns } from '@/lib/model/system-tables';
import type { Engine, Parameters, Row, Statement, WriteSession } from '@/lib/store/engine';
import { statements } from '@/lib/store/statements';
import { explained, invalidated } from './failures';
import { openInstance } from './instance';
import { DuckDbSession } from './session';

const IDLE_SESSIONS = 8;

/** Readers need little. A batch gets more while it runs, and spills to disk past that. */
const RESTING_MEMORY = '512MB';
const BATCH_MEMORY = '3GB';

class DuckDbEngine implements Engine {
  readonly name = 'duckdb';
  readonly transactional = true;
  private readonly idle: DuckDbSession[] = [];
  private readonly busy = new Set<DuckDbSession>();
  private writing = 0;
  private resting = Promise.resolve();
  private readonly interruption = new AbortController();
  readonly interrupted = this.interruption.signal;

  constructor(private readonly instance: DuckDBInstance) {}

  private async connect(signal?: AbortSignal): Promise<DuckDbSession> {
    const connection = await this.instance.connect();
    const macros = statements('duckdb/macros').map((macro) => macro.text);
    await connection.run(["SET TimeZone = 'UTC'", ...macros].join(';'));
    return new DuckDbSession(connection, signal);
  }

  /** A connection runs one statement at a time, so each caller borrows its own. */
  private async borrow(): Promise<DuckDbSession> {
    const session = this.idle.pop() ?? (await this.connect().catch((error: unknown) => this.fail(error)));
    this.busy.add(session);
    return session;
  }

  private giveBack(session: DuckDbSession, isSound = true): void {
    this.busy.delete(session);
    if (isSound && this.idle.length < IDLE_SESSIONS) this.idle.push(session);
    else session.connection.closeSync();
  }

  /** After some failures, as of a checkpoint, DuckDB refuses everything. It is asked, since errors quote users' text. */
  private async fail(error: unknown): Promise<never> {
    if (error instanceof Problem) throw error;
    if (!this.interrupted.aborted) {
      await this.connect().then(
        ({ connection }) => connection.closeSync(),
        () => this.interruption.abort(invalidated(error)),
      );
    }
    this.interrupted.throwIfAborted();
    throw explained(error);
  }

  private async using(work: (session: DuckDbSession) => Promise<void>): Promise<void> {
    const session = await this.borrow();
    try {
      await work(session);
    } catch (error) {
      // Closing rolls back a transaction that the next borrower would write into.
      this.giveBack(session, false);
      return this.fail(error);
    }
    this.giveBack(session);
  }

  private async *streaming<Chunk>(
    read: (session: DuckDbSession) => AsyncIterable<Chunk>,
  ): AsyncIterable<Chunk> {
    const session = await this.borrow();
    try {
      yield* read(session);
    } catch (error) {
      await this.fail(error);
    } finally {
      this.giveBack(session);
    }
  }

  run(statement: Statement, parameters?: Parameters): Promise<void> {
    return this.using((session) => session.run(statement, parameters));
  }

  append(table: string, columns: Columns, rows: Row[]): Promise<void> {
    return this.using((session) => session.insert(table, columns, rows));
  }

  rows(statement: Statement, parameters?: Parameters): AsyncIterable<Row[]> {
    return this.streaming((session) => session.rows(statement, parameters));
  }

  integers(statement: Statement, parameters?: Parameters): AsyncIterable<Int32Array[]> {
    return this.streaming((session) => session.integers(statement, parameters));
  }

  /** On a new connection: closing it drops the scratch tables, and rolls back unless the commit was reached. */
  async write<Result>(work: (session: WriteSession) => Promise<Result>): Promise<Result> {
    const session = await this.connect(this.interrupted).catch((error: unknown) => this.fail(error));
    this.busy.add(session);
    this.writing++;
    try {
      // The limit is the instance's, so a writer that has just ended could lower it after this one has raised it.
      await this.resting;
      await session.connection.run(`SET memory_limit = '${BATCH_MEMORY}'; BEGIN`);
      const result = await work(session);
      await session.run({ name: 'commit', text: 'COMMIT' });
      return result;
    } catch (error) {
      return await this.fail(error);
    } finally {
      this.busy.delete(session);
      session.connection.closeSync();
      if (--this.writing === 0) await (this.resting = this.rest());
    }
  }

  interrupt(): void {
    this.interruption.abort(stopping());
    for (const { connection } of this.busy) connection.interrupt();
  }

  async rest(): Promise<void> {
    // This fails while a reader holds more than that; the next batch tries again.
    await this.run({ name: 'rest', text: `SET memory_limit = '${RESTING_MEMORY}'` }).catch(() => undefined);
  }

  async close(): Promise<void> {
    for (const session of this.idle.splice(0)) session.connection.closeSync();
    this.instance.closeSync();
  }
}

export async function openDuckDb(file: string): Promise<Engine> {
  const spillFolder = file === ':memory:' ? path.join(tmpdir(), `headwater-${randomUUID()}`) : `${file}.tmp`;
  const instance = await openInstance(file, { temp_directory: spillFolder }).catch((error: unknown) => {
    if (/lock/i.test(messageOf(error))) {
      throw new Problem('store_busy', `Another process has ${file} open. Wait for it to finish, or stop it.`);
    }
    throw new Problem('unavailable', `The store ${file} cannot be opened: ${messageOf(error)}`);
  });
  const engine = new DuckDbEngine(instance);
  await engine.rest();
  return engine;
}
