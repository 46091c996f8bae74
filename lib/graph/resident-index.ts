import { z } from 'zod';
import type { Direction } from '@/lib/model/kinds';
import { pause } from '@/lib/model/turns';
import type { Session } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { Adjacency, edgeList, type EdgeList } from './adjacency';
import type { VersionRange } from './changes';
import type { Around, ColumnGraphs } from './column-graphs';
import type { ColumnTwins } from './column-twins';
import type { Columns } from './columns';
import type { Links } from './links';
import type { Timeline } from './timeline';
import type { Graph } from './walk';

/** A far end and a link in each direction, and three more integers while loading. */
const PEAK_BYTES_PER_EDGE = 28;

type Extension = Pick<ResidentIndex, 'version' | 'adjacency'> & { edges: number };

/** Every edge of every time, as integer arrays. A cache: the store has all that it has. */
export class ResidentIndex implements ColumnGraphs {
  /** The last batch whose edges it has. */
  version = 0;
  adjacency: Record<Direction, Adjacency> = { up: Adjacency.EMPTY, down: Adjacency.EMPTY };
  private edges = 0;
  private next: Extension | undefined;

  constructor(
    private readonly session: Session,
    private readonly columns: Columns,
    private readonly twins: ColumnTwins,
    private readonly timeline: Timeline,
    private readonly budgetBytes: number,
  ) {}

  /** Reads the batches up to `version`, after which there are these links and so many columns. Nothing shows yet. */
  async readAhead(version: number, links: Links, size: number): Promise<void> {
    const range = { since: this.version, version };
    const counted = z.object({ edges: z.number() });
    const [{ edges }] = await queryAll(this.session, statement('queries/graph/count-edges'), range, counted);
    if ((this.edges + edges) * PEAK_BYTES_PER_EDGE > this.budgetBytes) return;
    const adjacency = { ...this.adjacency };
    if (edges > 0) {
      const down = await this.readEdges(range, edges);
      adjacency.up = adjacency.up.with([{ links: down.links, near: down.far, far: down.near }], size);
      await pause();
      links.loopReads(down);
      adjacency.down = adjacency.down.with([down], size);
    }
    this.next = { version, adjacency, edges: this.edges + edges };
  }

  private async readEdges(range: VersionRange, count: number): Promise<EdgeList> {
    const edges = edgeList(count);
    let filled = 0;
    for await (const [links, sources, targets] of this.session.integers(
      statement('queries/graph/edges'),
      range,
    )) {
      edges.links.set(links, filled);
      edges.near.set(sources, filled);
      edges.far.set(targets, filled);
      filled += links.length;
    }
    return edges;
  }

  /** Adds the edges of the batches up to `version`. False, with nothing added, if they would pass the budget. */
  async catchUp(version: number): Promise<boolean> {
    if (this.next?.version !== version) await this.readAhead(version, this.timeline.links, this.columns.size);
    if (this.next?.version !== version) return false;
    await this.columns.loadAll();
    ({ version: this.version, adjacency: this.adjacency, edges: this.edges } = this.next);
    return true;
  }

  async around({ direction, moment }: Around): Promise<Graph> {
    return {
      size: this.columns.size,
      adjacency: this.adjacency[direction],
      holds: moment.holds,
      twins: this.twins,
    };
  }
}
