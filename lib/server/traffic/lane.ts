import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '@/lib/model/errors';

/** Amounts are of weight: a count of requests, unless they are weighed by their size. */
export interface LaneLimits {
  /** What goes through it, in the plural. */
  what: string;
  /** At work for one caller. */
  each: number;
  /** At work for all of them. */
  all: number;
  /** Waiting, for one caller. */
  waiting: number;
  /** The longest wait, in milliseconds. */
  patience: number;
  /** Its work holds the event loop, so one starts in each turn of it. */
  paced?: boolean;
}

/** How many callers' full queues a lane holds. */
const FULL_QUEUES = 3;

export interface Place {
  /** Gives back all but this much. */
  keep(weight: number): void;
}

interface Waiter {
  weight: number;
  start(): void;
}

interface Share {
  atWork: number;
  waiting: number;
  queue: Set<Waiter>;
}

/** Bounds one kind of work. Callers take turns, and each has a share, so that one's flood keeps only itself waiting. */
export class Lane {
  /** Whose turn is next comes first. */
  private readonly shares = new Map<string, Share>();
  private atWork = 0;
  private waiting = 0;
  private isPacing = false;
  private hasArrivals = false;

  constructor(private readonly limits: LaneLimits) {}

  /** Waits for a place, which is given up with `keep(0)`. */
  async enter(caller: string, weight: number, gone: AbortSignal): Promise<Place> {
    gone.throwIfAborted();
    this.hasArrivals = true;
    const share = this.shares.get(caller) ?? { atWork: 0, waiting: 0, queue: new Set() };
    if (share.waiting + weight > this.limits.waiting) throw this.tooMany();
    // A caller with nothing waiting has had no part in the crowd.
    if (share.waiting > 0 && this.waiting + weight > FULL_QUEUES * this.limits.waiting) throw this.tooBusy();
    this.shares.set(caller, share);

    const count = (state: 'atWork' | 'waiting', change: number): void => {
      share[state] += change;
      this[state] += change;
      if (share.atWork + share.waiting === 0) this.shares.delete(caller);
    };
    await new Promise<void>((resolve, reject) => {
      const stopWaiting = (): void => {
        clearTimeout(timer);
        gone.removeEventListener('abort', giveUp);
        share.queue.delete(waiter);
        count('waiting', -weight);
      };
      const giveUp = (): void => {
        const isOwnCrowd = share.atWork + weight > this.limits.each || share.queue.size > 1;
        reject(gone.aborted ? gone.reason : isOwnCrowd ? this.tooMany() : this.tooBusy());
        stopWaiting();
        this.advance();
      };
      const start = (): void => {
        count('atWork', weight);
        stopWaiting();
        resolve();
      };
      const waiter = { weight, start };
      const timer = setTimeout(giveUp, this.limits.patience);
      gone.addEventListener('abort', giveUp);
      share.queue.add(waiter);
      count('waiting', weight);
      this.advance();
    });

    let held = weight;
    return {
      keep: (kept) => {
        if (kept >= held) return;
        count('atWork', kept - held);
        held = kept;
        this.advance();
      },
    };
  }

  private advance(): void {
    if (!this.limits.paced) while (this.startNext());
    else if (!this.isPacing) void this.pace();
  }

  private startNext(): boolean {
    for (const [caller, share] of this.shares) {
      const [next] = share.queue;
      if (!next || share.atWork + next.weight > this.limits.each) continue;
      if (this.atWork + next.weight > this.limits.all) continue;
      this.shares.delete(caller);
      this.shares.set(caller, share);
      next.start();
      return true;
    }
    return false;
  }

  /**
   * Node accepts one connection in a turn. So after work that held the loop, turns are left free while requests keep
   * arriving, or everyone would stand behind a flood in the system's own queue, where nobody can be told apart.
   */
  private async pace(): Promise<void> {
    this.isPacing = true;
    for (let since = performance.now(); this.startNext(); since = performance.now()) {
      await nextTurn();
      const now = performance.now();
      const until = now + (now - since) / 2;
      do {
        this.hasArrivals = false;
        await nextTurn();
        await nextTurn();
      } while (this.hasArrivals && performance.now() < until);
    }
    this.isPacing = false;
  }

  private tooMany(): Problem {
    return new Problem('too_many', `You have sent too many ${this.limits.what} at once. Try again soon.`);
  }

  private tooBusy(): Problem {
    return new Problem('unavailable', `Headwater is busy with other ${this.limits.what}. Try again soon.`);
  }
}
