import { z } from 'zod';
import { LOOK_BACK_DAYS, RUNS_KEPT, WRITE_SLICES } from '@/lib/model/retention';
import { DAY, startOfDay, type Instant } from '@/lib/model/time';
import type { Parameters, Session, Statement } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement, statements, type Splices } from '@/lib/store/statements';
import type { Head, InTurn, Store } from '@/lib/store/store';
import { FACT_RULES, RECORD_RULES, type Rule } from './rules';

/** How much of the time before the cut stays whole, and how the rest is folded. */
export interface Grain {
  /** How many of a dataset's first writes stay whole. */
  writes_kept: number;
  /** How many of a catalog's latest old listings stay. */
  listings_kept: number;
  /** About how many rows one statement folds. */
  piece_rows: number;
  /** About how many writes and events one plan takes in. A plan of 25 million does not fit in DuckDB's memory. */
  step_rows: number;
}

export const GRAIN: Grain = {
  writes_kept: WRITE_SLICES + 1,
  listings_kept: 16,
  piece_rows: 1_000_000,
  step_rows: 3_000_000,
};

/** Provenance is kept for this many levels above a write that no other followed for this long. */
const LEVELS_TRACED = 20;
const LONG_PAUSE = 7 * DAY;

export interface PruneOptions {
  days: number;
  /** Count, and change nothing. */
  dryRun?: boolean;
  signal?: AbortSignal;
  /** Awaited once the horizon is written and before any fact goes, so that readers can stop answering before it. */
  onHorizon?: () => Promise<void>;
  now?: Instant;
  grain?: Grain;
}

export interface Pruned extends Pick<Head, 'horizon' | 'cut'> {
  /** Only the tables that lose rows, or have them folded. */
  tables: { table: string; rows: number }[];
  /** Each step is planned on what the last has left, so a dry run may count only the facts before this. */
  countedUntil?: Instant;
}

const instant = z.number().nullable();
const surveyRow = z.object({ oldest_fact: instant, oldest_record: instant });
const countRow = z.object({ name: z.string(), row_count: z.number() });

const foundRow = z.object({ found: z.number() });
const stepRow = z.object({ cut: z.number() });
const pieceRow = z.object({ first_day: z.number(), last_day: z.number() });

/** Throws if a change must not be made, given the latest batch. */
type Check = (latest: Head) => Promise<void>;

/** A batch has brought facts from before the cut since the plan was made. */
class Overtaken extends Error {}

function splicesOf({ table, query = table, keys, time, series = '' }: Rule): Splices {
  const matches = keys.map((key) => `t.${key} IS NOT DISTINCT FROM d.${key}`);
  return {
    table,
    name: `'${table}'`,
    keys: keys.join(', '),
    rule: statement(`retention/rules/${query}`, { table, time: keys[0], series }).text,
    is_match: [...matches, ...(time ? [`t.${time} < :cut`] : [])].join(' AND '),
  };
}

/** In the order of the rules, and without the tables that have none. */
function totalsOf(rules: Rule[], counts: Pruned['tables']): Pruned['tables'] {
  return rules.flatMap(({ table }) => {
    const rows = counts.reduce((sum, each) => sum + (each.table === table ? each.rows : 0), 0);
    return rows > 0 ? { table, rows } : [];
  });
}

/** It plans and counts as a reader, and is the store's writer for one table at a time. */
class Pruning {
  constructor(
    private readonly session: Session,
    private readonly head: Head,
    private readonly inTurn: InTurn,
    private readonly options: PruneOptions,
    private readonly now: Instant,
  ) {}

  async run(): Promise<Pruned> {
    const { session, head, now } = this;
    const [survey] = await queryAll(session, statement('retention/survey'), {}, surveyRow);
    const facts = await this.thinFacts(survey.oldest_fact ?? Infinity);
    const hasRecords = (survey.oldest_record ?? Infinity) < now - DAY;
    const parameters = { expired: now - this.options.days * DAY };
    const records = hasRecords ? await this.count(RECORD_RULES, parameters) : [];
    await this.remove(RECORD_RULES, records, parameters);
    const { horizon, cut } = facts ?? head;
    return { ...facts, horizon, cut, tables: [...(facts?.tables ?? []), ...records] };
  }

  /** Neither ever moves back. Undefined if there is nothing before the cut. */
  private async bounds(oldestFact: Instant): Promise<{ horizon: Instant; cut: Instant } | undefined> {
    const { session, head, now } = this;
    // So that neither a clock that runs ahead nor an old export empties the store.
    const wanted = startOfDay(Math.min(now, head.newest_event ?? 0) - this.options.days * DAY);
    const horizon = Math.max(wanted, head.horizon ?? 0);
    if (oldestFact >= horizon - LOOK_BACK_DAYS * DAY) return undefined;
    // Quality is judged on the weeks up to the newest fact, which may be long before the time asked about.
    const [{ newest_fact }] = await queryAll(
      session,
      statement('queries/quality/newest'),
      { version: head.version, earliest: 1, until: horizon },
      z.object({ newest_fact: instant }),
    );
    return {
      horizon,
      cut: Math.max(startOfDay(newest_fact ?? horizon) - LOOK_BACK_DAYS * DAY, head.cut ?? 0),
    };
  }

  private async thinFacts(oldestFact: Instant): Promise<Pruned | undefined> {
    const { session, head, now } = this;
    const bounds = await this.bounds(oldestFact);
    if (!bounds) return undefined;
    const [, versionAtCut] = statements('retention/survey');
    const [oldest] = await queryAll(session, versionAtCut, bounds, z.object({ oldest_version: z.number() }));
    const parameters = {
      ...bounds,
      ...oldest,
      ...(this.options.grain ?? GRAIN),
      now,
      version: head.version,
      expired: bounds.cut,
      runs_kept: RUNS_KEPT,
      long_pause: LONG_PAUSE,
    };
    await this.traceBack(parameters);
    const moves = bounds.cut !== head.cut;
    const check = (latest: Head): Promise<void> => this.requireCurrent(latest, parameters);
    const counts: Pruned['tables'] = [];
    const outcome = (): Pruned => ({
      horizon: moves ? bounds.horizon : head.horizon,
      cut: bounds.cut,
      tables: totalsOf(FACT_RULES, counts),
    });
    // A plan for an earlier cut keeps all that a later one would, and more.
    const steps = await queryAll(session, statement('retention/steps'), parameters, stepRow);
    for (const { cut } of [...steps.slice(0, -1), bounds]) {
      const step = { ...parameters, cut, ranked_until: cut + bounds.horizon - bounds.cut };
      await this.runAll(statements('retention/plan'), step);
      const due = await this.count(FACT_RULES, step);
      // While nothing goes, every time can still be answered.
      if (due.length === 0) continue;
      if (moves && counts.length === 0) {
        await this.change(statements('retention/move-horizon'), parameters, check);
        await this.options.onHorizon?.();
      }
      counts.push(...due);
      if (this.options.dryRun && cut < bounds.cut) return { ...outcome(), countedUntil: cut };
      await this.remove(FACT_RULES, due, step, check);
    }
    return counts.length > 0 ? outcome() : undefined;
  }

  private async runAll(steps: Statement[], parameters: Parameters): Promise<void> {
    for (const step of steps) {
      this.options.signal?.throwIfAborted();
      await this.session.run(step, parameters);
    }
  }

  private async finds(query: Statement, parameters: Parameters): Promise<boolean> {
    return (await queryAll(this.session, query, parameters, foundRow))[0].found > 0;
  }

  private async traceBack(parameters: Parameters): Promise<void> {
    const [feeds, pauses, climb, news] = statements('retention/trace-back');
    await this.runAll([feeds, pauses], parameters);
    for (let depth = 0; depth < LEVELS_TRACED && (await this.finds(news, { depth })); depth++)
      await this.runAll([climb], { ...parameters, depth });
  }

  private async requireCurrent({ version }: Head, parameters: Parameters): Promise<void> {
    if (version > this.head.version && (await this.finds(statement('retention/late-facts'), parameters)))
      throw new Overtaken();
  }

  private async change(steps: Statement[], parameters: Parameters, check?: Check): Promise<void> {
    if (this.options.dryRun) return;
    await this.inTurn(async (latest) => {
      await check?.(latest);
      await this.runAll(steps, parameters);
    });
  }

  private async count(rules: Rule[], parameters: Parameters): Promise<Pruned['tables']> {
    const text = rules
      .map((rule) => statement('retention/count', splicesOf(rule)).text)
      .join('\nUNION ALL\n');
    const counts = await queryAll(this.session, { name: 'retention/count', text }, parameters, countRow);
    return totalsOf(
      rules,
      counts.map(({ name, row_count }) => ({ table: name, rows: row_count })),
    );
  }

  private async remove(
    rules: Rule[],
    due: Pruned['tables'],
    parameters: Parameters,
    check?: Check,
  ): Promise<void> {
    for (const rule of rules.filter((each) => due.some(({ table }) => table === each.table))) {
      const file = (name: string): Statement[] => statements(`retention/${name}`, splicesOf(rule));
      if (rule.before) await this.change(file(rule.before), parameters, check);
      if (rule.table !== 'write_log') await this.change(file('delete'), parameters, check);
      else
        for (const piece of await queryAll(this.session, file('fold-pieces')[0], parameters, pieceRow))
          await this.change(file('fold-writes'), { ...parameters, ...piece }, check);
    }
  }
}

/** Thins what is older than the window. It may stop at any statement, and the next pruning does the rest. */
export function prune(store: Store, options: PruneOptions): Promise<Pruned> {
  const now = options.now ?? Date.now();
  const attempt = (session: Session, head: Head, inTurn: InTurn): Promise<Pruned> =>
    new Pruning(session, head, inTurn, options, now).run();
  return store.maintainInSteps(attempt).catch((error: unknown) => {
    if (!(error instanceof Overtaken)) throw error;
    // An import of old files would overtake every plan, so this time it waits.
    return store.maintainInSteps(attempt, { givesWay: false });
  });
}
