import type { Adjacency } from '@/lib/graph/adjacency';
import type { Around } from '@/lib/graph/column-graphs';
import type { ColumnTwins } from '@/lib/graph/column-twins';
import type { Columns } from '@/lib/graph/columns';
import type { FirstSeen } from '@/lib/graph/first-seen';
import type { Moment } from '@/lib/graph/moment';
import type { Nodes } from '@/lib/graph/nodes';
import type { Timeline } from '@/lib/graph/timeline';
import type { Graph } from '@/lib/graph/walk';
import type { Direction } from '@/lib/model/kinds';
import type { Instant } from '@/lib/model/time';
import type { Head, Store } from '@/lib/store/store';

/** What an audit reads of the `Lineage` that keeps it. */
export interface LineageGraph {
  readonly store: Store;
  readonly head: Head;
  readonly nodes: Nodes;
  readonly timeline: Timeline;
  readonly columns: Columns;
  readonly twins: ColumnTwins;
  readonly firstSeen: FirstSeen;
  momentAt(at: Instant): Promise<Moment>;
  columnGraph(question: Around): Promise<Graph>;
  columnEdges(question: Omit<Around, 'direction'>): Promise<Record<Direction, Adjacency>>;
}
