import { z } from 'zod';
import PQueue from 'p-queue';
import type { Engine, WriteSession } from './engine';
import { withLease } from './lease';
import { migrate } from './migrate';
import { queryAll } from './query';
import { statement, statements } from './statements';

const head = z.object({
  version: z.number(),
  committed_at: z.number().nullable(),
  home_metastore: z.string().nullable(),
  newest_event: z.number().nullable(),
  /** The earliest time that is answered, and the time from which the logs are whole. Null until rows are pruned. */
  horizon: z.number().nullable(),
  cut: z.number().nullable(),
  /** A follower of an earlier version cannot catch up on spans, since some that were withdrawn are deleted. */
  oldest_version: z.number(),
});

/** The latest committed batch, and how far the store is pruned. */
export type Head = z.infer<typeof head>;

export const EMPTY_HEAD: Head = {
  version: 0,
  committed_at: null,
  home_metastore: null,
  newest_event: null,
  horizon: null,
  cut: null,
  oldest_version: 0,
};

export interface Transaction extends WriteSession {
  /** To be put on every row written. */
  readonly version: number;
  /** What the commit will record; the batch may fill it in. */
  readonly head: Head;
}

/** Runs a step as the only writer, and tells it the latest batch. */
export type InTurn = (step: (head: Head) => Promise<void>) => Promise<void>;

export interface StoreOptions {
  homeMetastore?: string;
}

/** The versioned tables on one engine: batches land one at a time, whole or not at all. */
export class Store {
  private readonly writers = new PQueue({ concurrency: 1 });
  private readonly longWork = new PQueue({ concurrency: 1 });

  private constructor(
    readonly engine: Engine,
    private readonly options: StoreOptions,
  ) {}

  /** Takes the engine over: it is closed with the store, or at once if the store cannot be opened. */
  static async open(engine: Engine, options: StoreOptions = {}): Promise<Store> {
    try {
      await migrate(engine);
    } catch (error) {
      await engine.close();
      throw error;
    }
    return new Store(engine, options);
  }

  async head(): Promise<Head> {
    const [latest] = await queryAll(this.engine, statement('store/head'), {}, head);
    return latest ?? EMPTY_HEAD;
  }

  /** Null until a setting or a batch has named one. */
  homeOf({ home_metastore }: Head): string | null {
    return home_metastore ?? this.options.homeMetastore ?? null;
  }

  /** Runs `work` as one batch. If it throws, or the process dies, no reader ever sees any of it. */
  write<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    return this.maintain(async (session, last) => {
      const next = { ...last, version: last.version + 1, home_metastore: this.homeOf(last) };
      const result = await work({
        version: next.version,
        head: next,
        run: session.run.bind(session),
        rows: session.rows.bind(session),
        integers: session.integers.bind(session),
        append: session.append.bind(session),
        stage: session.stage.bind(session),
      });
      await session.run(statement('store/commit'), { ...next, committed_at: Date.now() });
      return result;
    });
  }

  /**
   * Runs `work` as the only writer, on committed rows alone, and makes no version. Without transactions nothing
   * undoes its statements, so each must leave the store sound.
   */
  maintain<Result>(work: (session: WriteSession, head: Head) => Promise<Result>): Promise<Result> {
    const { engine } = this;
    const begin = async (session: WriteSession, afterFailure: boolean): Promise<Result> => {
      const last = await this.head();
      if (afterFailure) {
        for (const step of statements('store/roll-back')) await session.run(step, { version: last.version });
      }
      return work(session, last);
    };
    const inTurn = (): Promise<Result> =>
      engine.transactional
        ? engine.write((session) => begin(session, false))
        : withLease(engine, (lease) =>
            engine.write((session) => begin(lease.guard(session), lease.abandoned)),
          );
    return this.writers.add(inTurn, { throwOnTimeout: true });
  }

  /**
   * As `maintain`, for long work. On an embedded store batches go on beside it, and wait only for the steps that it
   * passes to `inTurn`, each a transaction. A warehouse's scratch tables are shared, so there it is one turn.
   */
  maintainInSteps<Result>(
    work: (session: WriteSession, head: Head, inTurn: InTurn) => Promise<Result>,
    { givesWay = true } = {},
  ): Promise<Result> {
    const inOneTurn = (): Promise<Result> =>
      this.maintain((session, last) => work(session, last, (step) => step(last)));
    const beside = (): Promise<Result> =>
      this.engine.write(async (session) => {
        const say = (text: 'BEGIN' | 'COMMIT' | 'ROLLBACK'): Promise<void> =>
          session.run({ name: text.toLowerCase(), text });
        const inTurn: InTurn = (step) =>
          this.writers.add(async () => {
            await say('BEGIN');
            await step(await this.head()).catch(async (error: unknown) => {
              await say('ROLLBACK').catch(() => undefined);
              throw error;
            });
            await say('COMMIT');
          });
        await say('COMMIT');
        const result = await work(session, await this.head(), inTurn);
        await say('BEGIN');
        return result;
      });
    return this.longWork.add(this.engine.transactional && givesWay ? beside : inOneTurn, {
      throwOnTimeout: true,
    });
  }

  async close(): Promise<void> {
    await this.longWork.onIdle();
    await this.writers.onIdle();
    await this.engine.close();
  }
}
