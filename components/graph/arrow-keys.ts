import type { Spot } from './drawing';

const WAYS: Record<string, (from: Spot, to: Spot) => boolean> = {
  ArrowLeft: (from, to) => to.x < from.x,
  ArrowRight: (from, to) => to.x > from.x,
  ArrowUp: (from, to) => to.x === from.x && to.y < from.y,
  ArrowDown: (from, to) => to.x === from.x && to.y > from.y,
};

/** The spot in the nearest column that is nearest in height. */
export function nearestSpot(spots: Spot[], { x, y }: Spot): Spot | undefined {
  return spots.toSorted(
    (a, b) => Math.abs(a.x - x) - Math.abs(b.x - x) || Math.abs(a.y - y) - Math.abs(b.y - y),
  )[0];
}

/** Where an arrow key leads; nowhere for another key, or at the edge of the graph. */
export function spotTowards(spots: Spot[], from: Spot, key: string): Spot | undefined {
  return nearestSpot(
    spots.filter((to) => WAYS[key]?.(from, to)),
    from,
  );
}
