import type { Logger } from 'pino';
import { messageOf } from '@/lib/model/errors';
import { HOUR, type Instant } from '@/lib/model/time';
import type { Service } from '@/lib/server/service';
import { lastWork, type LastEnded } from '@/lib/store/work-log';
import type { WorkDone } from './logged-work';

const RETRY_AFTER = HOUR;

/** Work that one instance does now and then, after a sync pass, while the warehouse is awake anyway. */
export interface Chore {
  /** Its name in the work log. */
  kind: string;
  /** In milliseconds. With 0 it runs each turn, and is left out of the work log. */
  every: number;
  /** Whether this service has any use for it. */
  appliesTo?(service: Service): boolean;
  /** A long one awaits `giveWay` between its steps, outside the writer's turn, and a pass that is due then runs. */
  run(
    service: Service,
    signal: AbortSignal,
    giveWay?: () => Promise<void>,
  ): Promise<WorkDone> | Promise<void>;
}

function dueAt({ kind, every }: Chore, history: LastEnded[]): Instant {
  const waits = { ok: every, failed: Math.min(every, RETRY_AFTER), stopped: 0 };
  const own = history.filter((last) => last.kind === kind);
  return Math.max(0, ...own.map(({ outcome, ended_at }) => ended_at + waits[outcome]));
}

/** Runs the chores that are due. One that fails holds up no other. */
export class Upkeep {
  /** As last read. Other instances can only make a chore due later, so it is read again only once one seems due. */
  private history: LastEnded[] = [];

  constructor(
    private readonly service: Service,
    private readonly chores: Chore[],
    private readonly log: Logger,
  ) {}

  /** `passIfDue` resolves to whether it made a pass. The chores of each turn follow that one too. */
  run(signal: AbortSignal, passIfDue?: () => Promise<boolean>): Promise<void> {
    const ofEachTurn = this.chores.filter(({ every }) => every === 0);
    return this.runAll(this.chores, signal, async () => {
      if (await passIfDue?.()) await this.runAll(ofEachTurn, signal);
    });
  }

  private async runAll(chores: Chore[], signal: AbortSignal, giveWay?: () => Promise<void>): Promise<void> {
    for (const chore of chores) {
      if (signal.aborted) return;
      await this.runIfDue(chore, signal, giveWay).catch((error: unknown) => {
        if (!signal.aborted) this.log.error(`The chore "${chore.kind}" failed: ${messageOf(error)}`);
      });
    }
  }

  private async runIfDue(chore: Chore, signal: AbortSignal, giveWay?: () => Promise<void>): Promise<void> {
    const { service } = this;
    if (chore.appliesTo?.(service) === false) return;
    if (chore.every === 0) return void (await chore.run(service, signal));
    if (Date.now() < dueAt(chore, this.history)) return;
    this.history = await lastWork(service.store.engine);
    if (Date.now() < dueAt(chore, this.history)) return;
    await giveWay?.();
    signal.throwIfAborted();
    await service.logged(chore.kind, async () => (await chore.run(service, signal, giveWay)) ?? {}, signal);
  }
}
