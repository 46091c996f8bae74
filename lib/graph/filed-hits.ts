import { wholeFirst } from './hits';
import { sortIds } from './sort-ids';

export interface HitsByNode {
  /** Every node with a hit, the root included, in order of its first. */
  touched: number[];
  /** The position of a node's first hit, or -1. */
  firstHit(node: number): number;
  /** The positions of all its hits, in order. */
  hitsIn(node: number): number[];
  /** For counting without going through the hits: each level's, node by node. */
  runs: readonly Run[];
}

/** Which of two equally short paths explains a hit. Ids follow names, so of what is hidden they must not decide. */
export interface HitOrder {
  /** Of datasets. */
  rank: Int32Array;
  /** Whether a dataset's columns go by `compareColumns`, and not by id. */
  sortsColumnsOf(dataset: number): boolean;
  compareColumns(first: number, second: number): number;
}

/** A walk never yields, so all share this. None is cleared: an entry is written before it is trusted. */
const scratch = {
  filed: new Int32Array(0),
  sorted: new Int32Array(0),
  positions: new Int32Array(0),
  byRank: new Int32Array(0),
};

/** The hits of one node in one level: a stretch of the filed positions, which lies within the level's own. */
interface Run {
  node: number;
  from: number;
  to: number;
  next: Run | undefined;
}

/** Where each group of neighbours with one dataset ends, among the first `count` of some columns. */
function groupEnds(columns: Int32Array, count: number, datasetOf: Int32Array): number[] {
  const ends: number[] = [];
  for (let end = 0; end < count; ends.push(end)) {
    const dataset = datasetOf[columns[end++]];
    while (end < count && datasetOf[columns[end]] === dataset) end++;
  }
  return ends;
}

/** Files the hits of a walk in progress by their node, a level at a time. */
export class FiledHits {
  readonly touched: number[] = [];
  /** By node, one more than its place in `touched`, which is also its place in the two lists of runs. */
  private readonly places: Int32Array;
  private readonly firstRuns: Run[] = [];
  private readonly lastRuns: Run[] = [];
  private readonly runs: Run[] = [];
  /** By node, while a level is filed: how many hits it has there, and then where its next one goes. */
  private readonly free: Int32Array;
  /** How many hits have been filed. */
  count = 0;

  constructor(
    private readonly ids: Int32Array,
    columns: number,
    private readonly order: HitOrder,
  ) {
    const nodes = order.rank.length;
    const room = { filed: ids.length, sorted: ids.length, positions: columns, byRank: nodes };
    for (const name of ['filed', 'sorted', 'positions', 'byRank'] as const)
      if (scratch[name].length < room[name]) scratch[name] = new Int32Array(Math.ceil(room[name] * 1.1));
    this.places = new Int32Array(nodes);
    this.free = new Int32Array(nodes);
  }

  firstHit(node: number, filed = scratch.filed): number {
    return this.places[node] === 0 ? -1 : filed[this.firstRuns[this.places[node] - 1].from];
  }

  /** Of a column that has been filed, or -1. */
  positionOf(column: number): number {
    const position = scratch.positions[column];
    return position < this.count && this.ids[position] === column ? position : -1;
  }

  /** Files the hits up to a position. Gives their nodes and their positions, in order. */
  level(to: number, canonical: Int32Array, datasetOf: Int32Array): { nodes: Int32Array; hits: Int32Array } {
    const { ids, free, order, count: from } = this;
    const { filed, sorted, positions } = scratch;
    const met: number[] = [];
    const wholes: number[] = [];
    let columns = 0;
    for (let position = from; position < to; position++) {
      const id = ids[position];
      if (id < 0) wholes.push(position);
      else positions[(sorted[columns++] = id)] = position;
    }
    // In order of id, so that edges are read in order of address.
    sortIds(sorted, 0, columns);
    for (const position of wholes) if (free[~ids[position]]++ === 0) met.push(~ids[position]);
    // A table's columns mostly have neighbouring ids, so they are counted and filed a group at a time.
    const groups = groupEnds(sorted, columns, datasetOf);
    for (let group = 0, start = 0; group < groups.length; start = groups[group++]) {
      const node = canonical[datasetOf[sorted[start]]];
      if (free[node] === 0) met.push(node);
      free[node] += groups[group] - start;
    }

    const nodes = this.inOrder(met);
    this.count = this.addRuns(nodes);
    for (const position of wholes) filed[free[~ids[position]]++] = position;
    for (let group = 0, index = 0; group < groups.length; group++) {
      const node = canonical[datasetOf[sorted[index]]];
      let place = free[node];
      for (const end = groups[group]; index < end; index++) filed[place++] = positions[sorted[index]];
      free[node] = place;
    }
    for (let index = 0, start = from; index < nodes.length; index++) {
      const end = free[nodes[index]];
      if (order.sortsColumnsOf(nodes[index]))
        filed.subarray(start, end).sort(wholeFirst(ids, order.compareColumns));
      free[nodes[index]] = 0;
      start = end;
    }
    return { nodes, hits: filed.subarray(from, to) };
  }

  private inOrder(nodes: number[]): Int32Array {
    const { rank } = this.order;
    const { byRank } = scratch;
    const ordered = new Int32Array(nodes.length);
    nodes.forEach((node, index) => (byRank[(ordered[index] = rank[node])] = node));
    sortIds(ordered, 0, ordered.length);
    for (let index = 0; index < ordered.length; index++) ordered[index] = byRank[ordered[index]];
    return ordered;
  }

  /** Gives each node the room that its hits need, and returns where the last one's ends. */
  private addRuns(nodes: Int32Array): number {
    const { free, places, lastRuns } = this;
    let end = this.count;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      const run: Run = { node, from: end, to: (end += free[node]), next: undefined };
      this.runs.push(run);
      free[node] = run.from;
      if (places[node] > 0) lastRuns[places[node] - 1].next = run;
      else {
        places[node] = this.touched.push(node);
        this.firstRuns.push(run);
      }
      lastRuns[places[node] - 1] = run;
    }
    return end;
  }

  /** A copy that outlives the next walk. */
  finish(): HitsByNode {
    const filed = scratch.filed.slice(0, this.count);
    const hitsIn = (node: number): number[] => {
      const positions: number[] = [];
      for (let run: Run | undefined = this.firstRuns[this.places[node] - 1]; run; run = run.next)
        for (let place = run.from; place < run.to; place++) positions.push(filed[place]);
      return positions;
    };
    return { touched: this.touched, firstHit: (node) => this.firstHit(node, filed), hitsIn, runs: this.runs };
  }
}
