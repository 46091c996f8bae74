import { hash } from 'node:crypto';
import { promptly } from '@/lib/alerts/ledger';
import type { Verdict } from '@/lib/alerts/life-cycle';
import { formatTime, HOUR, type Instant } from '@/lib/model/time';
import type { Session } from '@/lib/store/engine';
import { sourceStatuses } from '@/lib/store/source-status';
import { lastWork, recordStart, type LastEnded } from '@/lib/store/work-log';

/** A first sync goes on to read SQL, and shows only by its batches. Pushed events make those too, hence a limit. */
const FIRST_SYNC = 6 * HOUR;

/** How the syncs have gone, in memory, so that it can be judged while a pass hangs or the store is down. */
export class Heartbeat {
  /** 0 for never. */
  lastGood: Instant = 0;
  private lastFailure: Instant = 0;
  private startedAt = Date.now();
  private lastProgress = this.startedAt;

  note({ kind, outcome, ended_at }: LastEnded): void {
    if (kind !== 'sync') return;
    if (outcome === 'ok') this.lastGood = Math.max(this.lastGood, ended_at);
    if (outcome === 'failed') this.lastFailure = Math.max(this.lastFailure, ended_at);
  }

  /** A server that dies in every pass leaves no failure, so a start soon after another gives the sync no more time. */
  async begin(store: Session, patience: number): Promise<void> {
    const first = await promptly(recordStart(store, this.startedAt, patience));
    if (this.lastProgress === this.startedAt) this.lastProgress = first;
    this.startedAt = first;
  }

  /** Learns of the passes of other processes, and of how far this one's first has come. */
  async read(store: Session, lastBatch: Instant | null): Promise<void> {
    for (const work of await promptly(lastWork(store))) this.note(work);
    if (this.lastGood >= this.startedAt) return;
    const statuses = await promptly(sourceStatuses(store));
    const good = statuses.filter(({ source, state }) => state === 'ok' && source.endsWith('_lineage'));
    const stored = this.lastGood === 0 ? Math.min(lastBatch ?? 0, this.startedAt + FIRST_SYNC) : 0;
    this.lastProgress = Math.max(this.lastProgress, stored, ...good.map(({ checked_at }) => checked_at));
  }

  /** There is none while a first pass gets on, which may take hours and has not yet shown the sync to be well. */
  verdict(now: Instant, patience: number): Verdict | undefined {
    const { lastGood, startedAt } = this;
    if (now - lastGood <= patience) return { condition: 'sync', findings: [] };
    const isFailing = this.lastFailure > lastGood;
    const isCatchingUp = !isFailing && lastGood < startedAt;
    const silentSince = isCatchingUp ? this.lastProgress : lastGood || startedAt;
    if (now - silentSince <= patience) return undefined;

    const since = lastGood === 0 ? 'yet' : `since ${formatTime(lastGood).slice(0, 16).replace('T', ' ')} UTC`;
    const text = `No sync has succeeded ${since}. ${isFailing ? 'The last one failed.' : 'One hangs, or none is started.'}`;
    const finding = {
      id: hash('sha256', `sync ${lastGood}`).slice(0, 16),
      kind: 'sync' as const,
      severity: 'page' as const,
      began: lastGood || startedAt,
      members: ['sync'],
      causes: ['sync'],
      news: ['sync'],
      notes: [{ member: 'sync', text, tells: [] }],
    };
    return { condition: 'sync', findings: [finding] };
  }
}
