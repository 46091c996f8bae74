import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { Problem } from '@/lib/model/errors';
import { DAY, formatTime, MINUTE, type Instant, startOfDay } from '@/lib/model/time';
import { Lease } from '@/lib/store/lease';
import { totalOf } from '@/lib/sync/batch';
import { DayRecorder, nextMidnight } from '@/lib/sync/ledger/days';
import type { Rereading, Stretch } from '@/lib/sync/poll/rereading';
import { placeName } from '@/lib/sync/poll/source';
import { checkRange, type SyncOptions, type SyncReport, syncSettings } from '@/lib/sync/poll/sync';
import { changeReplay, readReplay, type ReplayRecord } from '@/lib/sync/replay/record';
import type { Host } from './host';

/** A replay that has failed this often without getting further waits to be asked again. */
export const MAX_FAILURES = 5;
/** By any system table. */
const LONGEST_KEPT = 3650 * DAY;
const WAIT_FOR_LEASE = 15_000;
/** About as long as the lease of a process that died outlasts it. */
const LOOK_EVERY = 5 * MINUTE;

export interface Asked {
  from?: Instant;
  to?: Instant;
  onlyMissing?: boolean;
}

type Watching = Pick<SyncOptions, 'progress' | 'signal'>;

const isUnfinished = ({ state }: ReplayRecord): boolean => state === 'running' || state === 'failed';

const resumed = (record: ReplayRecord): ReplayRecord => ({
  ...record,
  state: 'running',
  failures: 0,
  error: null,
});
const cancelled = (): Error => new Error('The replay was cancelled.');

function unfinished(record: ReplayRecord | undefined): ReplayRecord {
  if (!record || !isUnfinished(record)) throw new Problem('bad_input', 'No replay is under way.');
  return record;
}

/** A reconciliation records whole days, so it goes on only from a midnight. */
function advanced(record: ReplayRecord, { place, to, isWhole, batches }: Stretch): Partial<ReplayRecord> {
  const { report, reached, onlyMissing } = record;
  const further = {
    reached: { ...reached, [place]: onlyMissing && to < record.to ? startOfDay(to) : to },
    failures: 0,
  };
  return {
    ...(isWhole && further),
    report: { ...report, ...totalOf([report, ...batches]), batches: report.batches + batches.length },
  };
}

/** Runs the store's one replay in the background, beside the regular passes, in whichever process has its lease. */
export class Replays {
  private readonly runs = new PQueue({ concurrency: 1 });
  private readonly changes = new PQueue({ concurrency: 1 });
  private cancelling = new AbortController();
  private lookedAt: Instant = -Infinity;
  /** What ended the last run in this process. The store may have been unable to record it. */
  private fault: { error: unknown; at: Instant; isRecorded: boolean } | undefined;

  constructor(
    private readonly service: Host,
    private readonly closing: AbortSignal,
  ) {}

  async latest(): Promise<ReplayRecord | undefined> {
    const record = await readReplay(this.service.store.engine);
    const { fault } = this;
    if (record?.state !== 'running' || !fault || fault.isRecorded) return record;
    // Another process has taken it over, or started the next.
    if (record.updatedAt > fault.at) return record;
    return { ...record, state: 'failed', error: this.service.inWords(fault.error) };
  }

  /** Resolves once the replay is recorded. One of the same range that has not finished goes on where it was. */
  async start(asked: Asked, watching: Watching = {}): Promise<ReplayRecord> {
    const fresh = await this.planned(asked);
    const record = await this.change((current) => {
      if (current?.asked === fresh.asked && isUnfinished(current)) return resumed(current);
      if (current?.state !== 'running') return fresh;
      throw new Problem(
        'store_busy',
        `The replay from ${formatTime(current.from)} to ${formatTime(current.to)} has not finished. ` +
          'Finish it with `headwater replay resume`, or end it with `headwater replay cancel`.',
      );
    });
    this.work(watching);
    return record;
  }

  /** Starts it, and waits for its end. */
  async run({ from, to, ...watching }: SyncOptions): Promise<SyncReport> {
    const { id } = await this.start({ from, to }, watching);
    await this.runs.onIdle();
    if (this.fault) throw this.fault.error;
    const record = await this.latest();
    if (record?.id === id && record.state === 'done') return record.report;
    const cause = record?.state === 'running' ? 'interrupted. Run the same command to go on' : 'cancelled';
    throw new Problem('unavailable', record?.error ?? `The replay was ${cause}.`);
  }

  /** Goes on with the replay that was interrupted, or that failed. */
  async resume(): Promise<ReplayRecord> {
    await this.service.openSource();
    const record = await this.change((current) => resumed(unfinished(current)));
    this.work();
    return record;
  }

  /** As `resume`, unasked. It looks at the store only now and then. */
  async resumeIfDue(): Promise<void> {
    if (this.runs.pending > 0 || Date.now() - this.lookedAt < LOOK_EVERY) return;
    this.lookedAt = Date.now();
    const record = await this.change((current) =>
      current?.state === 'failed' && current.failures < MAX_FAILURES
        ? { ...resumed(current), failures: current.failures }
        : current,
    );
    if (record?.state === 'running') this.work();
  }

  /** A process elsewhere stops after its batch in hand. */
  async cancel(): Promise<ReplayRecord> {
    const record = await this.change((current): ReplayRecord => ({
      ...unfinished(current),
      state: 'cancelled',
      error: null,
      updatedAt: Date.now(),
    }));
    this.cancelling.abort(cancelled());
    return record;
  }

  /** Resolves once this process has no replay in hand. */
  idle(): Promise<void> {
    return this.runs.onIdle();
  }

  private async planned({ from, to, onlyMissing = false }: Asked): Promise<ReplayRecord> {
    const { store, settings } = this.service;
    const { lookBack, sources } = syncSettings(settings.env);
    checkRange({ from, to });
    await this.service.openSource();
    const { version, horizon } = await store.head();
    const now = Date.now();
    const [down, up] = onlyMissing ? [startOfDay, nextMidnight] : [Math.floor, Math.ceil];
    const end = Math.min(up(to ?? now), now);
    const earliest = up(horizon ?? now - LONGEST_KEPT);
    const start = Math.max(
      from === undefined ? Math.min(up(end - lookBack), startOfDay(end - 1)) : down(from),
      earliest,
    );
    if (start >= end) {
      throw new Problem(
        'bad_input',
        `The store keeps no history before ${formatTime(earliest)}, so a replay must end after that.`,
      );
    }
    return {
      id: randomUUID(),
      asked: JSON.stringify([from, to, onlyMissing]),
      onlyMissing,
      from: start,
      to: end,
      trustedAfter: onlyMissing ? 0 : version,
      reached: Object.fromEntries(sources.map((place) => [placeName(place), start])),
      state: 'running',
      startedAt: now,
      updatedAt: now,
      failures: 0,
      error: null,
      report: { batches: 0, ...totalOf([]), gaps: [] },
    };
  }

  /** One at a time, since DuckDB refuses two updates of a row at once. */
  private change<Next extends ReplayRecord | undefined>(
    change: (current: ReplayRecord | undefined) => Next,
  ): Promise<Next> {
    return this.changes.add(() => changeReplay(this.service.store.engine, change), { throwOnTimeout: true });
  }

  /** Resolves to whether that replay was still running. */
  private async update(
    id: string,
    change: (record: ReplayRecord) => Partial<ReplayRecord>,
  ): Promise<boolean> {
    let isRunning = false;
    await this.change((current) => {
      isRunning = current?.id === id && current.state === 'running';
      return current && isRunning ? { ...current, ...change(current), updatedAt: Date.now() } : current;
    });
    return isRunning;
  }

  private work(watching: Watching = {}): void {
    this.fault = undefined;
    if (this.runs.size > 0) return;
    const signal = AbortSignal.any([this.closing, watching.signal ?? []].flat());
    void this.runs
      .add(() => this.runWhenFree({ ...watching, signal }))
      .catch((error: unknown) => {
        if (!signal.aborted) this.fault ??= { error, at: Date.now(), isRecorded: false };
      });
  }

  private async runWhenFree(watching: Watching): Promise<void> {
    const { engine } = this.service.store;
    const { signal } = watching;
    while (!signal?.aborted && (await readReplay(engine))?.state === 'running') {
      if (engine.transactional) return this.attempt(watching);
      const lease = new Lease(engine, 'replay');
      if ((await lease.take()).state === 'taken')
        return this.attempt(watching).finally(() => lease.release(true));
      await sleep(WAIT_FOR_LEASE, null, { signal });
    }
  }

  private async attempt({ progress, signal: stopping }: Watching): Promise<void> {
    const { service } = this;
    const cancelling = (this.cancelling = new AbortController());
    const record = await readReplay(service.store.engine);
    if (record?.state !== 'running') return;
    const { id, from, to, onlyMissing, trustedAfter, reached } = record;
    const signal = AbortSignal.any([cancelling.signal, stopping ?? []].flat());
    const days = onlyMissing && new DayRecorder(service.store.engine, syncSettings(service.settings.env), to);
    const rereading: Rereading = {
      trustedAfter,
      rangesOf: (place) => [{ from: reached[place] ?? from, to }],
      finished: async (stretch) => {
        if (days) await days.add(stretch);
        if (!(await this.update(id, (current) => advanced(current, stretch)))) cancelling.abort(cancelled());
        if (stretch.batches.length > 0) await service.refresh();
        return true;
      },
    };
    const options = { from, to, rereading, relist: !onlyMissing, progress, signal };
    const message = `From ${formatTime(from)} to ${formatTime(to)}.`;
    try {
      const kind = onlyMissing ? 'reconcile' : 'replay';
      const { gaps } = await service.logged(
        kind,
        async () => ({ ...(await service.poll(options)), message }),
        signal,
      );
      await this.update(id, ({ report }) => ({ state: 'done', report: { ...report, gaps } }));
    } catch (error) {
      if (signal.aborted) return;
      const fault = { error, at: Date.now(), isRecorded: false };
      this.fault = fault;
      await this.update(id, ({ failures }) => ({
        state: 'failed',
        failures: failures + 1,
        error: this.service.inWords(error),
      }));
      fault.isRecorded = true;
    }
  }
}
