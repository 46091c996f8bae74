/** Lineage, statements, runs and quality: rows with a time, which are read in slices of it. */
import { z } from 'zod';
import { groupBy } from '@/lib/model/multimap';
import { DAY, formatTime, type Instant } from '@/lib/model/time';
import { formatCount } from '@/lib/model/wording';
import type { Engine, Parameters } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Transaction } from '@/lib/store/store';
import { claim, Ledger, PERIOD, periodOf, type Range, rowsIn } from '@/lib/sync/ledger/ledger';
import { countPeriods, type Found, readingsOf, withSiblings } from '@/lib/sync/ledger/survey';
import type { Feed, FeedKind } from './feed';
import { isRanged, type Pass } from './pass';
import { isTooMuchData } from './source';
import type { TableName } from './source-tables';

export const LONGEST_SLICE = 32 * DAY;
const SHORTEST_SLICE = PERIOD;
export const MAX_SLICE_ROWS = 20_000_000;
/** Pushed events and regular passes wait for each batch of a rereading. A warehouse takes long for any batch. */
const MAX_REREAD_ROWS = { duckdb: 100_000, databricks: 5_000_000 };
/** Rows carry no time of arrival, and a few are very late. The first sync of each UTC day looks back this far. */
export const DAILY_OVERLAP = 3 * DAY;

export const LINEAGE_TABLES: TableName[] = ['table_lineage', 'column_lineage'];

const TIMELINE = { sql: 'timeline', time: 'period_end_time' };

export const LINEAGE_FEEDS: FeedKind[] = [
  { stage: 'lineage', tables: LINEAGE_TABLES, sql: 'lineage', time: 'event_time' },
  { stage: 'query_history', tables: ['history'], sql: 'history', time: 'coalesce(end_time, start_time)' },
  { stage: 'job_runs', tables: ['job_run_timeline'], ...TIMELINE },
  { stage: 'pipeline_updates', tables: ['pipeline_update_timeline'], ...TIMELINE },
];

export const ACTIVITY_TABLES: TableName[] = LINEAGE_FEEDS.flatMap((feed) => feed.tables);

/** Each table has its own mark, so one that is granted later is read from the beginning. */
function startOf(pass: Pass, table: TableName, end: Instant): Instant {
  const { lookBack, overlap } = pass.settings;
  const mark = pass.statusOf(table)?.read_until ?? null;
  if (mark === null) return periodOf(end - lookBack);
  const sameDay = Math.floor(mark / DAY) === Math.floor(end / DAY);
  return periodOf(Math.min(mark, end) - (sameDay ? overlap : Math.max(overlap, DAILY_OVERLAP)));
}

const endOf = ({ options }: Pass): Instant => Math.min(options.to ?? Infinity, Date.now());

/** Those whose tables can all be read. */
export function feedsOf(pass: Pass, kinds: FeedKind[], readable: Map<TableName, string>): Feed[] {
  const end = endOf(pass);
  return kinds.flatMap((kind) => {
    const sources = kind.tables.flatMap((table) => readable.get(table) ?? []);
    if (sources.length < kind.tables.length) return [];
    const queries = sources.map((source) => statement(`sync/source/${kind.sql}`, { source }).text);
    const start = isRanged(pass.options)
      ? (pass.options.from ?? end - pass.settings.lookBack)
      : Math.min(...kind.tables.map((table) => startOf(pass, table, end)));
    return { ...kind, pass, queries, start };
  });
}

export async function countRows(engine: Engine, query: string, parameters: Parameters = {}): Promise<number> {
  const count = statement('sync/source/count', { query });
  const [found] = await queryAll(engine, count, parameters, z.object({ row_count: z.number() }));
  return found.row_count;
}

/** One statement if all is well. An optional feed that fails is taken out of `feeds`, and holds up no other. */
async function survey(pass: Pass, feeds: Set<Feed>, range: Range): Promise<Found[]> {
  async function count(together: Feed[]): Promise<Found[]> {
    try {
      return await countPeriods(pass.source.engine, together, range);
    } catch (error) {
      if (pass.options.signal?.aborted || (isTooMuchData(error) && canHalve(range))) throw error;
      if (together.length > 1) return allOf(together.map((feed) => count([feed])));
      const [feed] = together;
      if (feed.stage === 'lineage') throw error;
      feed.pass.fail(feed.tables, error);
      feeds.delete(feed);
      return [];
    }
  }
  const begun = [...feeds].filter((feed) => feed.start < range.to);
  return allOf(Array.from(groupBy(begun, ({ start }) => Math.max(start, range.from)).values(), count));
}

/** Leaves no statement running when one fails. */
async function allOf(counts: Promise<Found[]>[]): Promise<Found[]> {
  await Promise.allSettled(counts);
  return (await Promise.all(counts)).flat();
}

const canHalve = ({ from, to }: Range): boolean => to - from > SHORTEST_SLICE;

/** Cuts a range between periods, into parts that hold at most `maxRows` of the rows that are due, or one period. */
function partsOf(range: Range, due: Found[], maxRows: number): Range[] {
  const starts = [range.from];
  let rows = 0;
  for (const [period, tallies] of [...groupBy(due, (each) => each.period)].sort(([a], [b]) => a - b)) {
    if (rows > 0 && rows + rowsIn(tallies) > maxRows) {
      starts.push(period);
      rows = 0;
    }
    rows += rowsIn(tallies);
  }
  return starts.map((from, at) => ({ from, to: starts[at + 1] ?? range.to }));
}

const within = (found: Found[], { from, to }: Range): Found[] =>
  found.filter(({ period }) => period >= periodOf(from) && period < to);

/** Reads one source catalog's feeds: only the periods that differ from the ledger, a batch at a time. */
class ActivityReader {
  private readonly feeds: Set<Feed>;
  private length = LONGEST_SLICE;
  private isStopped = false;

  constructor(
    private readonly pass: Pass,
    wanted: Feed[],
  ) {
    this.feeds = new Set(wanted);
  }

  async read({ from, to: end }: Range): Promise<void> {
    while (from < end && !this.isStopped) {
      this.pass.options.signal?.throwIfAborted();
      let tried = { from, to: Math.min(periodOf(from + this.length), end) };
      try {
        const { found, ledger, due } = await this.compare(tried);
        const { options, store } = this.pass;
        const maxRows = options.rereading ? MAX_REREAD_ROWS[store.engine.name] : MAX_SLICE_ROWS;
        for (tried of partsOf(tried, due, maxRows)) {
          await this.readPart(tried, within(due, tried), within(found, tried), ledger, tried.to === end);
          from = tried.to;
          if (this.isStopped) break;
        }
      } catch (error) {
        if (!isTooMuchData(error) || !canHalve(tried)) throw error;
        this.length = Math.ceil((tried.to - tried.from) / 2 / PERIOD) * PERIOD;
      }
    }
  }

  private async compare(range: Range): Promise<{ found: Found[]; ledger: Ledger; due: Found[] }> {
    const { pass } = this;
    const { rereading } = pass.options;
    const found = await survey(pass, this.feeds, range);
    const isLedgerOfUse = rereading || (found.length > 0 && !isRanged(pass.options));
    const ledger = isLedgerOfUse
      ? await Ledger.read(pass.store.engine, range, rereading?.trustedAfter ?? 0)
      : new Ledger();
    return { found, ledger, due: withSiblings(found, (tally) => !ledger.has(tally)) };
  }

  /** A mark moves only once its rows are stored, so a sync can stop anywhere. */
  private async readPart(
    part: Range,
    due: Found[],
    found: Found[],
    ledger: Ledger,
    isLast: boolean,
  ): Promise<void> {
    const { pass, feeds } = this;
    const { progress, rereading } = pass.options;
    const earlierBatches = pass.batches.length;
    let claimed: Found[] = [];
    if (due.length > 0) {
      progress?.(
        `Reading ${formatCount(rowsIn(due))} rows from ${formatTime(part.from)} to ${formatTime(part.to)}`,
      );
      const record = async (transaction: Transaction): Promise<void> => {
        claimed = await claim(transaction, due);
      };
      // So that pushed events do not wait while the warehouse answers.
      const ahead = rereading !== undefined && rowsIn(due) <= MAX_REREAD_ROWS.duckdb;
      await pass.fold(readingsOf(due, found, part), record, { ahead });
    }
    // That the past could be read says nothing of the present.
    if (!isRanged(pass.options))
      for (const feed of feeds) if (feed.start < part.to) feed.pass.noteRead(feed.tables, part.to);
    if (due.length > 0) await pass.saveNotes();
    if (due.length > 0 || isLast) await pass.readStoredSql();
    if (!rereading) return;

    const sources = [...feeds].flatMap((feed) => feed.tables.map((table) => feed.pass.source.nameOf(table)));
    this.isStopped = !(await rereading.finished({
      ...part,
      place: pass.source.name,
      sources,
      isWhole: pass.failures.length === 0,
      balances: ledger.balances(part, found, claimed).filter(({ source }) => sources.includes(source)),
      batches: pass.batches.slice(earlierBatches),
    }));
  }
}

/** Oldest first. A pass goes on from its marks even before the horizon, since an edge from then may still hold. */
export async function readActivity(pass: Pass, wanted: Feed[]): Promise<void> {
  const whole = { from: Math.min(...wanted.map((feed) => feed.start)), to: endOf(pass) };
  const ranges = pass.options.rereading?.rangesOf(pass.source.name) ?? [whole];
  const reader = new ActivityReader(pass, wanted);
  for (const range of ranges) await reader.read(range);
}
