import type { Logger } from 'pino';
import { messageOf } from '@/lib/model/errors';
import { type Instant, MINUTE } from '@/lib/model/time';
import type { Service } from '@/lib/server/service';
import { Lease } from '@/lib/store/lease';
import { recordWork } from '@/lib/store/work-log';
import { CHORES } from './chores';
import { Upkeep } from './upkeep';

/** How often the store is looked at while some instance syncs. The warehouse is awake then anyway. */
const FOLLOW_EVERY = 15_000;
/** After a pass that took longer than the interval, so that the other instances can see it end. */
const LEAST_REST = 5_000;
/** Chores get this long before they give way to the next pass, so that they end however long passes take. */
const LEAST_FOR_CHORES = MINUTE;

/**
 * Syncs now, and again at an interval that runs from the start of each pass. Instances that share a store all wake
 * when a pass is due: one takes the lease and syncs, and the others follow it. Between passes none of them touches
 * the warehouse.
 */
class PeriodicSync {
  private readonly interval: number;
  private readonly upkeep: Upkeep;
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  /** The statement in hand that takes or releases the lease. */
  private leasing: Promise<unknown> = Promise.resolve();
  private held: Lease | undefined;

  constructor(
    private readonly service: Service,
    private readonly log: Logger,
    /** Without a warehouse, a turn is only the chores. */
    private readonly polls: boolean,
  ) {
    this.upkeep = new Upkeep(service, CHORES, log);
    this.interval = service.settings.syncMinutes * MINUTE;
  }

  async wake(isFirst = false): Promise<void> {
    // No other process can have an embedded store open.
    const turn = this.service.store.engine.transactional
      ? this.sync(this.stopping.signal).then((dueAt) => dueAt - Date.now())
      : this.syncOrFollow(isFirst);
    const wait = await turn.catch((error: unknown) => {
      this.report(error);
      return this.interval;
    });
    if (!this.stopping.signal.aborted) this.timer = setTimeout(() => void this.wake(), wait);
  }

  /** Does not wait for the pass, whose last batch the writer's lease keeps apart from the next holder's. */
  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.timer);
    await this.leasing.catch(() => undefined);
    await this.release(0);
  }

  /** Resolves to the time to wait. A new instance may have new settings, so it does not wait for a pass to be due. */
  private async syncOrFollow(isFirst: boolean): Promise<number> {
    const lease = (this.held = new Lease(this.service.store.engine, 'sync_lease'));
    const taking = lease.take(isFirst);
    this.leasing = taking;
    const attempt = await taking;
    if (this.stopping.signal.aborted) return 0;
    if (attempt.state === 'taken') {
      const dueAt = await this.lead(lease);
      await (this.leasing = this.release(dueAt));
      return dueAt - Date.now();
    }
    this.held = undefined;
    await this.service.refresh();
    await this.service.alerts.follow();
    if (attempt.state !== 'resting') return FOLLOW_EVERY;
    const { meter, metrics, store } = this.service;
    await metrics?.afterPass();
    if (meter.hasUnloggedQuestions) await recordWork(store.engine, ...meter.takeUnlogged());
    return Math.min(attempt.freeAt - Date.now(), this.interval);
  }

  private async lead(lease: Lease): Promise<Instant> {
    const lost = new AbortController();
    const watch = setInterval(() => {
      if (!lease.isHeld) lost.abort(new Error('its lease could not be renewed'));
    }, FOLLOW_EVERY);
    const dueAt = await this.sync(AbortSignal.any([lost.signal, this.stopping.signal]));
    clearInterval(watch);
    // An instance may have acknowledged events and died before it had read them.
    void this.service.inbox.drain();
    return dueAt;
  }

  private async release(dueAt: number): Promise<void> {
    const { held } = this;
    this.held = undefined;
    await held?.release(true, dueAt);
  }

  /** Resolves to when the next is due. */
  private async sync(signal: AbortSignal): Promise<Instant> {
    // The first batches of a pass show while it goes on.
    const follow = setInterval(() => {
      this.service.refresh().catch((error: unknown) => this.report(error));
    }, FOLLOW_EVERY);
    let last = await this.pass(signal);
    await this.upkeep.run(signal, async () => {
      const dueAt = Math.max(last.startedAt + this.interval, last.endedAt + LEAST_FOR_CHORES);
      if (signal.aborted || Date.now() < dueAt) return false;
      last = await this.pass(signal);
      return true;
    });
    clearInterval(follow);
    return Math.max(last.startedAt + this.interval, Date.now() + LEAST_REST);
  }

  private async pass(signal: AbortSignal): Promise<{ startedAt: Instant; endedAt: Instant }> {
    const startedAt = Date.now();
    if (this.polls) {
      const besideJob = this.service.settings.syncBy === 'job';
      await this.service.sync({ relist: false, besideJob, signal }).then(
        (report) => this.log.info(report, 'Synced'),
        (error: unknown) => this.report(error),
      );
    }
    return { startedAt, endedAt: Date.now() };
  }

  private report(error: unknown): void {
    if (!this.stopping.signal.aborted) this.log.error(`The sync failed: ${messageOf(error)}`);
  }
}

/** Returns what stops it and hands its lease on. */
export function keepSyncing(service: Service, log: Logger, polls = true): () => Promise<void> {
  const periodic = new PeriodicSync(service, log, polls);
  void periodic.wake(true);
  return () => periodic.stop();
}
