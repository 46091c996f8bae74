/** Edges as three parallel arrays, from `near` to `far` in the direction of a walk. */
export interface EdgeList {
  links: Int32Array;
  near: Int32Array;
  far: Int32Array;
}

/** Compressed sparse rows: node `n` has the edges from `starts[n]` up to `starts[n + 1]`. */
export interface Layer {
  starts: Int32Array;
  far: Int32Array;
  links: Int32Array;
}

const NO_EDGES: Layer = { starts: new Int32Array(1), far: new Int32Array(0), links: new Int32Array(0) };

/** Once the recent layer is this share of the settled one, they become one. */
const MERGE_AT = 1 / 8;

export function edgeList(count: number): EdgeList {
  return { links: new Int32Array(count), near: new Int32Array(count), far: new Int32Array(count) };
}

/** An edge with no near end is left out. One with no far end becomes a loop: a walk meets it and gets no further. */
export function buildLayer(lists: EdgeList[], size: number): Layer {
  const starts = new Int32Array(size + 1);
  for (const { near } of lists) {
    for (let edge = 0; edge < near.length; edge++) if (near[edge] >= 0) starts[near[edge] + 1]++;
  }
  for (let node = 0; node < size; node++) starts[node + 1] += starts[node];
  const layer = { starts, far: new Int32Array(starts[size]), links: new Int32Array(starts[size]) };
  const free = starts.slice();
  for (const { near, far, links } of lists) {
    for (let edge = 0; edge < near.length; edge++) {
      if (near[edge] < 0) continue;
      const slot = free[near[edge]]++;
      layer.far[slot] = far[edge] < 0 ? near[edge] : far[edge];
      layer.links[slot] = links[edge];
    }
  }
  return layer;
}

/** `newer` covers at least the nodes of `older`. Each node's older edges come first. */
function mergeLayers(older: Layer, newer: Layer): Layer {
  if (older.far.length === 0) return newer;
  const starts = new Int32Array(newer.starts.length);
  const [far, links] = [0, 0].map(() => new Int32Array(older.far.length + newer.far.length));
  const olderNodes = older.starts.length - 1;
  let [fromOlder, fromNewer, slot] = [0, 0, 0];
  for (let node = 1; node < starts.length; node++) {
    for (const end = node <= olderNodes ? older.starts[node] : 0; fromOlder < end; fromOlder++) {
      far[slot] = older.far[fromOlder];
      links[slot++] = older.links[fromOlder];
    }
    for (const end = newer.starts[node]; fromNewer < end; fromNewer++) {
      far[slot] = newer.far[fromNewer];
      links[slot++] = newer.links[fromNewer];
    }
    starts[node] = slot;
  }
  return { starts, far, links };
}

/** The edges in one direction. Immutable; adding a few to many does not copy the many. */
export class Adjacency {
  static readonly EMPTY = new Adjacency(NO_EDGES, NO_EDGES);
  readonly layers: Layer[];

  private constructor(
    private readonly settled: Layer,
    private readonly recent: Layer,
  ) {
    this.layers = [settled, recent].filter((layer) => layer.far.length > 0);
  }

  /** `size` is the number of nodes, which never shrinks. */
  with(lists: EdgeList[], size: number): Adjacency {
    const recent = mergeLayers(this.recent, buildLayer(lists, size));
    return recent.far.length < this.settled.far.length * MERGE_AT
      ? new Adjacency(this.settled, recent)
      : new Adjacency(mergeLayers(this.settled, recent), NO_EDGES);
  }

  reversed(size: number): Adjacency {
    const lists = this.layers.map(({ starts, far, links }) => {
      const from = new Int32Array(far.length);
      for (let node = 0; node < starts.length - 1; node++) from.fill(node, starts[node], starts[node + 1]);
      return { links, near: far, far: from };
    });
    return Adjacency.EMPTY.with(lists, size);
  }

  /** Visits the edges of a node whose link is marked in `holds`. */
  forEach(node: number, holds: Uint8Array, visit: (far: number, link: number) => void): void {
    for (const { starts, far, links } of this.layers) {
      if (node >= starts.length - 1) continue;
      for (let edge = starts[node]; edge < starts[node + 1]; edge++) {
        if (holds[links[edge]]) visit(far[edge], links[edge]);
      }
    }
  }
}
