import type { Sight } from '@/lib/access/sight';
import type { Asking } from '@/lib/answers/asking';
import type { Listing } from '@/lib/answers/shapes/stitching';
import type { Moment } from '@/lib/graph/moment';
import { foldCase } from '@/lib/model/names';

/** The page that was asked for, of the items one of whose names holds the filter. */
export function pageOf<Item>(
  items: Item[],
  { filter = '', offset, limit = Infinity }: Listing,
  namesOf: (item: Item) => (string | null)[],
): { matched: number; page: Item[] } {
  const wanted = foldCase(filter);
  const found = items.filter((item) => namesOf(item).some((name) => foldCase(name ?? '').includes(wanted)));
  return { matched: found.length, page: found.slice(offset, offset + limit) };
}

/** Makes something once for each sight of each version of the graph. */
export function keptPerSight<Made>(
  make: (question: Asking) => Promise<Made>,
): (question: Asking) => Promise<Made> {
  const kept = new WeakMap<Moment, WeakMap<Sight, Promise<Made>>>();
  return (question) => {
    const { sight } = question.lineage.viewer;
    const bySight = kept.get(question.moment) ?? new WeakMap<Sight, Promise<Made>>();
    const made = bySight.get(sight) ?? make(question);
    kept.set(question.moment, bySight.set(sight, made));
    made.catch(() => bySight.delete(sight));
    return made;
  };
}
