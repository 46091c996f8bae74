import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import { BOX_WIDTH, type Plan } from './plan';

export const COLUMN_GAP = 80;
const BOX_GAP = 16;
const LANE_GAP = 8;

/** The top left corner of a box, or with no height, of a lane: where a long line passes between boxes. */
export interface Slot {
  x: number;
  y: number;
  height: number;
}

/** By box id or `laneId`. The root is at 0, 0. */
export type Layout = Map<string, Slot>;

export function laneId(source: string, target: string, index: number): string {
  return JSON.stringify([source, target, index]);
}

export function layOut({ root, boxes, links, packed }: Plan): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', ranksep: COLUMN_GAP, nodesep: BOX_GAP, edgesep: LANE_GAP });
  // Dagre keys plain objects by id, where a name such as `constructor` is not safe.
  const key = (id: string): string => `box ${id}`;
  for (const { id, height } of boxes) graph.setNode(key(id), { width: BOX_WIDTH, height });
  for (const { source, target, columns } of links)
    graph.setEdge(key(source), key(target), { minlen: columns });
  layout(graph, { useDynamic: false });

  const origin = graph.node(key(root));
  const slot = ({ x = 0, y = 0 }: { x?: number; y?: number }, height: number): Slot => ({
    x: Math.round(x - (origin.x ?? 0)),
    y: Math.round(y - height / 2 - (origin.y ?? 0) + origin.height / 2),
    height,
  });
  const slots: Layout = new Map(boxes.map(({ id, height }) => [id, slot(graph.node(key(id)), height)]));
  for (const { source, target } of links) {
    // Between its ends, a line has a point in each gap and in each column that it crosses, by turns.
    const between = graph.edge(key(source), key(target)).points?.slice(1, -1) ?? [];
    between
      .filter((_, index) => index % 2 === 1)
      .forEach((point, index) => slots.set(laneId(source, target, index), slot(point, 0)));
  }
  return packed ? pack(slots, root) : slots;
}

/** Places slots in the order given, each at its own height or else just below the last one in its column. */
function stack(slots: [string, Slot][]): Layout {
  const lowest = new Map<number, Slot>();
  return new Map(
    slots.map(([id, slot]) => {
      const above = lowest.get(slot.x);
      const free = above && above.y + above.height + (above.height && slot.height ? BOX_GAP : LANE_GAP);
      const placed = { ...slot, y: Math.max(slot.y, free ?? slot.y) };
      lowest.set(slot.x, placed);
      return [id, placed];
    }),
  );
}

/** Keeps each column's order, closes its gaps, and centres it on the root. */
function pack(slots: Layout, root: string): Layout {
  const stacked = [
    ...stack([...slots].sort(([, a], [, b]) => a.y - b.y).map(([id, slot]) => [id, { ...slot, y: 0 }])),
  ];
  const bottoms = new Map(stacked.map(([, { x, y, height }]) => [x, y + height]));
  const centred = ({ x, y }: Slot): number => y - Math.round((bottoms.get(x) ?? 0) / 2);
  const top = centred(new Map(stacked).get(root) as Slot);
  return new Map(stacked.map(([id, slot]) => [id, { ...slot, y: centred(slot) - top }]));
}

/**
 * Moves a new layout towards the one on screen, after the group `opened` has opened. What is new takes the
 * group's place, and the rest stays where it was unless it has to move down to make room.
 */
export function settle(next: Layout, previous: Layout, opened: string): Layout {
  const gap = previous.get(opened);
  if (!gap) return next;
  const oldColumns = new Set([...previous.values()].map(({ x }) => x));
  const heightFor = (id: string, { x, y }: Slot): number =>
    previous.get(id)?.y ?? (oldColumns.has(x) ? gap.y : gap.y + y);
  const wanted = [...next]
    .map(([id, slot]) => ({ id, slot, y: heightFor(id, slot), last: id === opened ? 1 : 0 }))
    .sort((a, b) => a.y - b.y || a.last - b.last || a.slot.y - b.slot.y);
  return stack(wanted.map(({ id, slot, y }) => [id, { ...slot, y }]));
}
