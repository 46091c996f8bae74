import { Problem } from '@/lib/model/errors';
import type { Instant } from '@/lib/model/time';
import { mapInTurns } from '@/lib/model/turns';
import type { LineageEvent } from '@/lib/sources/openlineage/kept-event';
import { noteArrivals } from '@/lib/store/lag';
import type { Store } from '@/lib/store/store';
import { takeEvents } from './events';
import { fold } from './fold';

export interface Folding<Item> {
  /** May throw, which is a fault of that item. */
  eventOf(item: Item): LineageEvent;
  /** Given for events that have just been pushed, whose lag is then kept. */
  receivedAt?(item: Item): Instant;
  folded(items: Item[]): Promise<void>;
  failed(item: Item, cause: unknown): Promise<void>;
  isStopped(): boolean;
}

const isStoresFault = (error: unknown): boolean =>
  error instanceof Problem && ['unavailable', 'store_busy', 'warehouse_starting'].includes(error.code);

/** Halves a batch that fails until the events at fault stand alone. Rejects if the store is at fault. */
export async function foldOrSplit<Item>(store: Store, items: Item[], folding: Folding<Item>): Promise<void> {
  const commit = (events: LineageEvent[]): Promise<void> =>
    store.write(async (transaction) => {
      await fold(transaction, { facts: await takeEvents(transaction, events) });
      const { receivedAt } = folding;
      if (!receivedAt) return;
      const arrivals = events.map(({ time }, at) => ({ happenedAt: time, lackedAt: receivedAt(items[at]) }));
      await noteArrivals(transaction, 'openlineage', arrivals);
    });
  if (folding.isStopped()) return;
  try {
    await commit(await mapInTurns(items, folding.eventOf));
  } catch (error) {
    if (isStoresFault(error)) throw error;
    // If an empty batch fails too, no event is at fault.
    await commit([]);
    if (items.length === 1) return folding.failed(items[0], error);
    const half = Math.ceil(items.length / 2);
    await foldOrSplit(store, items.slice(0, half), folding);
    return foldOrSplit(store, items.slice(half), folding);
  }
  await folding.folded(items);
}
