import type { Adjacency, Layer } from './adjacency';

/** Ids that are one node. */
export interface Twins {
  flags: Uint8Array;
  of(id: number): readonly number[];
}

export const NO_TWINS: Twins = { flags: new Uint8Array(0), of: (id) => [id] };

/** What a walk runs on: columns or datasets, from the index or from SQL, in one direction at one time. */
export interface Graph {
  size: number;
  adjacency: Adjacency;
  /** 1 for each link that holds. */
  holds: Uint8Array;
  twins: Twins;
}

export interface Walk {
  /** Every id met, twins included. Those `d` hops away run from `levels[d]` up to `levels[d + 1]`. */
  order: Int32Array;
  levels: number[];
  /** 1 for each link with an edge that was followed. */
  crossed: Uint8Array;
  /** An edge led back to the root. */
  cycle: boolean;
  /** The depth limit left something out. */
  cutShort: boolean;
}

// A twin's flag doubles as its state, so that the common case costs one look-up.
const UNSEEN = 0;
const UNSEEN_TWIN = 1;
const SEEN = 2;
const ROOT = 3;

class Search {
  readonly state: Uint8Array;
  readonly order: Int32Array;
  readonly crossed: Uint8Array;
  count = 0;
  cycle = false;

  constructor(private readonly graph: Graph) {
    this.state = new Uint8Array(graph.size);
    this.state.set(graph.twins.flags.subarray(0, graph.size));
    this.order = new Int32Array(graph.size);
    this.crossed = new Uint8Array(graph.holds.length);
  }

  meetWithTwins(id: number): void {
    for (const twin of this.graph.twins.of(id)) {
      this.state[twin] = SEEN;
      this.order[this.count++] = twin;
    }
  }

  expand({ starts, far, links }: Layer, from: number, to: number): void {
    const { state, order, crossed } = this;
    const { holds } = this.graph;
    const covered = starts.length - 1;
    for (let place = from; place < to; place++) {
      const node = order[place];
      if (node >= covered) continue;
      for (let edge = starts[node], end = starts[node + 1]; edge < end; edge++) {
        const link = links[edge];
        if (holds[link] !== 1) continue;
        crossed[link] = 1;
        const next = far[edge];
        const met = state[next];
        if (met === SEEN) continue;
        if (met === UNSEEN) {
          state[next] = SEEN;
          order[this.count++] = next;
        } else if (met === UNSEEN_TWIN) this.meetWithTwins(next);
        else this.cycle = true;
      }
    }
  }

  leadsFurther(from: number): boolean {
    const { adjacency, holds } = this.graph;
    let further = false;
    for (let place = from; place < this.count && !further; place++) {
      adjacency.forEach(this.order[place], holds, (next) => (further ||= this.state[next] < SEEN));
    }
    return further;
  }
}

/** The one traversal: breadth first, so that each node's level is its fewest hops. */
export function walk(graph: Graph, root: number, maxDepth = Infinity): Walk {
  const search = new Search(graph);
  search.meetWithTwins(root);
  const levels = [0];
  let cutShort = false;
  for (let from = 0, to = search.count; from < to; from = to, to = search.count) {
    if (levels.push(to) - 2 === maxDepth) {
      cutShort = search.leadsFurther(from);
      break;
    }
    for (const layer of graph.adjacency.layers) search.expand(layer, from, to);
    // Only now, since the root's edges to itself are no cycle.
    if (from === 0) for (const twin of graph.twins.of(root)) search.state[twin] = ROOT;
  }
  return {
    order: search.order.subarray(0, search.count),
    levels,
    crossed: search.crossed,
    cycle: search.cycle,
    cutShort,
  };
}
