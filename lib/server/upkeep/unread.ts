import PQueue from 'p-queue';
import type { UnreadKind } from '@/lib/answers/shapes/replay';
import { messageOf, Problem } from '@/lib/model/errors';
import { DAY, HOUR, type Instant } from '@/lib/model/time';
import { readStoredSql } from '@/lib/sync/sql/read-stored';
import {
  fitting,
  forgetEvents,
  keepRefused,
  refusedEvent,
  RELEASE,
  type Unread,
  type UnreadEntry,
  unreadEvents,
} from '@/lib/sync/unread/events';
import { type Retried, retryEvents } from '@/lib/sync/unread/retry';
import { countUnreadTexts, dismissTexts, retryTexts, unreadTexts } from '@/lib/sync/unread/statements';
import type { Host } from './host';

const RETRY_EVERY = HOUR;
/** An accepted event may have failed for a passing cause, so it is tried for this long without a new release. */
const RETRY_FOR = DAY;
const MAX_DISMISSED_AT_ONCE = 100_000;

function chosen<Entry extends { id: string }>(entries: Entry[], ids: string[] | undefined): Entry[] {
  if (!ids) return entries;
  const byId = new Map(entries.map((each) => [each.id, each]));
  return Array.from(new Set(ids), (id) => {
    const found = byId.get(id);
    if (!found) throw new Problem('unknown_name', `Nothing unread has the id ${id}.`);
    return found;
  });
}

/** Keeps, retries and discards what could not be read, one change at a time. */
export class UnreadThings {
  private readonly changes = new PQueue({ concurrency: 1 });
  /** Refused events that wait for their turn to be stored. */
  private waiting: Unread[] = [];
  private triedAt: Instant | undefined;

  constructor(
    private readonly service: Host,
    private readonly closing: AbortSignal,
    private readonly warn: (message: string) => void,
  ) {}

  /** Holds up no refusal. Those that come while others are being stored share the next turn. */
  keepPushed(values: unknown[], sender: string): void {
    if (this.closing.aborted) return;
    const isFirst = this.waiting.length === 0;
    this.waiting = fitting([...values.map((value) => refusedEvent(value, 'push', sender)), ...this.waiting]);
    if (!isFirst) return;
    this.inTurn(() => keepRefused(this.service.store.engine, this.waiting.splice(0))).catch(
      (error: unknown) => this.warn(`Refused events could not be kept: ${messageOf(error)}`),
    );
  }

  retry(what: UnreadKind, ids?: string[]): Promise<Retried> {
    const { store } = this.service;
    return this.inTurn(async () => {
      if (what === 'events') return this.retryEvents(chosen(await unreadEvents(store.engine), ids));
      if (ids) throw new Problem('bad_input', 'Statements are retried all together. Leave out the ids.');
      const before = await countUnreadTexts(store.engine);
      await retryTexts(store, this.closing).finally(() => this.service.refresh());
      const unread = await countUnreadTexts(store.engine);
      return { read: Math.max(before - unread, 0), unread };
    });
  }

  /** Resolves to how many. Without ids, all. */
  discard(what: UnreadKind, ids?: string[]): Promise<number> {
    const { engine } = this.service.store;
    return this.inTurn(async () => {
      const all = await (what === 'events'
        ? unreadEvents(engine)
        : unreadTexts(engine, MAX_DISMISSED_AT_ONCE));
      const going = chosen<{ id: string }>(all, ids).map(({ id }) => id);
      await (what === 'events' ? forgetEvents : dismissTexts)(engine, going);
      return going.length;
    });
  }

  /** What an earlier release could not read, and lately accepted events. Between hours it sends no statement. */
  async retryDue(signal: AbortSignal): Promise<void> {
    const { service, triedAt } = this;
    const now = Date.now();
    if (triedAt !== undefined && now - triedAt < RETRY_EVERY) return;
    this.triedAt = now;
    await this.inTurn(async () => {
      const due = (await unreadEvents(service.store.engine)).filter(
        ({ origin, tried_by, kept_at }) =>
          tried_by !== RELEASE || (origin === 'fold' && now - kept_at < RETRY_FOR),
      );
      if (due.length === 0) return;
      const retry = async (): Promise<{ message: string }> => {
        const { read, unread } = await this.retryEvents(due, signal);
        return { message: `Events read: ${read}. Still unread: ${unread}.` };
      };
      await service.logged('retry', retry, signal);
    });
    // Where nothing syncs or imports, nothing else would have a new release read the stored SQL.
    if ((await readStoredSql(service.store, { signal })).length > 0) await service.refresh();
  }

  idle(): Promise<void> {
    return this.changes.onIdle();
  }

  private retryEvents(entries: UnreadEntry[], signal = this.closing): Promise<Retried> {
    const { service } = this;
    return retryEvents(service.store, entries, { signal, inWords: service.inWords }).finally(() =>
      service.refresh(),
    );
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.changes.add(work, { throwOnTimeout: true });
  }
}
