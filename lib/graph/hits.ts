import { EDGE_KINDS } from '@/lib/model/kinds';
import type { Links } from './links';
import { resetStates, SEEN, UNSEEN, type Graph } from './walk';

/** In `links`: the hit is part of its parent, as a column is of a dataset that is hit whole, or as a twin is. */
export const COVERED = -1;
/** In `parents`: the hit is a root. */
export const NO_PARENT = -1;

/** What a change reaches, each with the hit that it came from and the link between them. */
export interface Hits {
  /** A column, or `~dataset` for a dataset as a whole. */
  ids: Int32Array;
  parents: Int32Array;
  links: Int32Array;
}

/** The hit that an edge led to: the one at a position, or that which covers it. */
export function entryOf({ links, parents }: Hits, position: number): number {
  let entry = position;
  while (links[entry] === COVERED && parents[entry] !== NO_PARENT) entry = parents[entry];
  return entry;
}

/** The positions from one back to its root. */
export function trailOf(hits: Hits, position: number): number[] {
  const trail: number[] = [];
  for (let at = position; at !== NO_PARENT; at = hits.parents[entryOf(hits, at)]) trail.push(at);
  return trail;
}

/** Orders the hits of one dataset, by position. The dataset as a whole, whose id is negative, comes first. */
export function wholeFirst(
  ids: Int32Array,
  compareColumns: (first: number, second: number) => number,
): (first: number, second: number) => number {
  return (a, b) => (Math.min(ids[a], ids[b]) < 0 ? ids[a] - ids[b] : compareColumns(ids[a], ids[b]));
}

type Admits = (link: number, near: number, far: number) => boolean;

/** Links in the order that they were first crossed, each with the position of the hit that it was crossed from. */
interface Crossings {
  links: number[];
  parents: number[];
}

/**
 * Visits crossings hit by hit, and those from one hit by kind. They came in order of id, which follows names, and
 * an answer tells nothing else of a link.
 */
export function forEachByKind(
  { links, parents }: Crossings,
  all: Links,
  visit: (link: number, parent: number) => void,
): void {
  for (let from = 0, to = 0; from < links.length; from = to) {
    while (to < links.length && parents[to] === parents[from]) to++;
    for (let kind = 0, left = to - from; kind < EDGE_KINDS.length && left > 0; kind++) {
      for (let index = from; index < to; index++) {
        if (all.kind(links[index]) !== EDGE_KINDS[kind]) continue;
        visit(links[index], parents[index]);
        left--;
      }
    }
  }
}

/** A spread never yields, so all share this. */
const scratch = {
  state: new Uint8Array(0),
  uncrossed: new Uint8Array(0),
  ids: new Int32Array(0),
  parents: new Int32Array(0),
  links: new Int32Array(0),
};

/** The hits of a spread in progress. Each column is hit once, so what comes first must be what matters most. */
export class HitList {
  readonly ids: Int32Array;
  count = 0;
  private readonly parents: Int32Array;
  private readonly links: Int32Array;
  private readonly state: Uint8Array;
  /** 1 for each link that holds and has yet to be crossed. */
  private readonly uncrossed: Uint8Array;

  constructor(
    private readonly graph: Graph,
    datasets: number,
  ) {
    const room = graph.size + datasets;
    if (scratch.ids.length < room) {
      const size = Math.ceil(room * 1.1);
      scratch.state = new Uint8Array(size);
      for (const name of ['ids', 'parents', 'links'] as const) scratch[name] = new Int32Array(size);
    }
    if (scratch.uncrossed.length < graph.holds.length)
      scratch.uncrossed = new Uint8Array(Math.ceil(graph.holds.length * 1.1));
    this.state = resetStates(scratch.state, graph.twins);
    scratch.uncrossed.set(graph.holds);
    this.uncrossed = scratch.uncrossed.fill(0, graph.holds.length);
    ({ ids: this.ids, parents: this.parents, links: this.links } = scratch);
  }

  /** Returns its position. */
  add(id: number, parent: number, link: number): number {
    this.ids[this.count] = id;
    this.parents[this.count] = parent;
    this.links[this.count] = link;
    return this.count++;
  }

  hasColumn(column: number): boolean {
    return this.state[column] === SEEN;
  }

  /** Adds a column under its canonical id, with its twins, unless it has been hit. */
  addColumn(column: number, parent: number, link: number): void {
    const { state } = this;
    if (state[column] === UNSEEN) {
      state[column] = SEEN;
      this.add(column, parent, link);
    } else if (state[column] !== SEEN) this.addTwins(column, parent, link);
  }

  private addTwins(column: number, parent: number, link: number): void {
    const position = this.count;
    this.graph.twins.of(column).forEach((twin, index) => {
      this.state[twin] = SEEN;
      if (index === 0) this.add(twin, parent, link);
      else this.add(twin, position, COVERED);
    });
  }

  /** Follows the edges of the columns at some positions, in turn. `admits` is asked of each link until it agrees. */
  follow(positions: Int32Array, admits?: Admits): Crossings {
    const crossings: Crossings = { links: [], parents: [] };
    const { ids, state, uncrossed } = this;
    const { adjacency, holds } = this.graph;
    const { layers } = adjacency;
    for (let index = 0; index < positions.length; index++) {
      const position = positions[index];
      const column = ids[position];
      for (let layer = 0; column >= 0 && layer < layers.length; layer++) {
        const { starts, far, links } = layers[layer];
        if (column >= starts.length - 1) continue;
        for (let edge = starts[column], end = starts[column + 1]; edge < end; edge++) {
          const link = links[edge];
          const next = far[edge];
          // Most edges bring neither a new link nor a new column, and one test lets them go.
          if ((uncrossed[link] | (state[next] ^ SEEN)) === 0 || holds[link] !== 1) continue;
          if (uncrossed[link] === 1) {
            if (admits && !admits(link, column, next)) continue;
            uncrossed[link] = 0;
            crossings.links.push(link);
            crossings.parents.push(position);
          }
          this.addColumn(next, position, link);
        }
      }
    }
    return crossings;
  }

  /**
   * Gives a covered column a path of its own, where the hits at some positions lead to it along admitted links.
   * Their order breaks ties.
   */
  uncover(
    positions: number[],
    admits: (link: number) => boolean,
    positionOf: (column: number) => number,
  ): void {
    const { ids, parents, links } = this;
    const { adjacency, holds } = this.graph;
    const open = positions.filter((position) => ids[position] >= 0 && links[position] !== COVERED);
    const places = new Map(positions.map((position, place) => [position, place]));
    for (const position of open) {
      const column = ids[position];
      const opened: number[] = [];
      for (const layer of adjacency.layers) {
        for (let edge = layer.starts[column]; edge < layer.starts[column + 1]; edge++) {
          const link = layer.links[edge];
          const next = holds[link] === 1 && admits(link) ? positionOf(layer.far[edge]) : -1;
          if (next < 0 || links[next] !== COVERED || !(ids[parents[next]] < 0)) continue;
          [parents[next], links[next]] = [position, link];
          opened.push(next);
        }
      }
      open.push(...opened.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0)));
    }
  }

  /** A copy that outlives the next spread. */
  finish(): Hits {
    const { ids, parents, links, count } = this;
    return { ids: ids.slice(0, count), parents: parents.slice(0, count), links: links.slice(0, count) };
  }
}
