import type { Direction } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import { Adjacency, edgeList } from './adjacency';
import type { Link, Span } from './changes';
import { deadEnds } from './dead-ends';
import { goneAt } from './gone';
import type { Nodes } from './nodes';
import { shownSpans } from './shown-spans';
import { isFlow, type Timeline } from './timeline';
import { NO_TWINS, type Graph } from './walk';

/** The dataset-level graph of one version of the store, for a stretch of time in which nothing changes. */
export class Moment {
  /** The spans that show, and 1 for each link that has one. */
  readonly spans: Span[];
  readonly holds: Uint8Array;
  readonly links: readonly Link[];
  readonly canonical: Int32Array;
  readonly gone: Uint8Array;
  readonly anyGone: boolean;
  private readonly spanLinks: Int32Array;
  private from = -Infinity;
  private until = Infinity;
  private readonly graphs: Partial<Record<Direction, Graph>> = {};
  private readonly dead: Partial<Record<Direction, Set<number>>> = {};
  private readonly byKind = new Map<Link['kind'], Span[]>();

  constructor(
    nodes: Nodes,
    timeline: Timeline,
    readonly version: number,
    /** Any time in the stretch. */
    readonly at: Instant,
  ) {
    this.links = timeline.links;
    this.canonical = nodes.canonical;
    this.spans = shownSpans(nodes, timeline, at);
    this.holds = new Uint8Array(timeline.links.length);
    this.spanLinks = Int32Array.from(this.spans, (span) => span.link_id);
    for (const link of this.spanLinks) this.holds[link] = 1;
    this.gone = goneAt(nodes, timeline, at);
    this.anyGone = this.gone.includes(1);
    for (const span of timeline.spans) {
      this.narrowTo(span.valid_from);
      this.narrowTo(span.valid_to);
    }
    for (const events of timeline.lifecycle.values())
      for (const event of events) this.narrowTo(event.happened_at);
  }

  private narrowTo(change: Instant): void {
    if (change <= this.at) this.from = Math.max(this.from, change);
    else this.until = Math.min(this.until, change);
  }

  covers(at: Instant): boolean {
    return this.from <= at && at < this.until;
  }

  spansOf(kind: Link['kind']): Span[] {
    if (this.byKind.size === 0) {
      for (const group of groupBy(this.spans, (span) => this.links[span.link_id].kind))
        this.byKind.set(...group);
    }
    return this.byKind.get(kind) ?? [];
  }

  /** The spans of the links that a walk crossed. */
  spansCrossing(crossed: Uint8Array): Span[] {
    const found: Span[] = [];
    for (let index = 0; index < this.spanLinks.length; index++) {
      if (crossed[this.spanLinks[index]] === 1) found.push(this.spans[index]);
    }
    return found;
  }

  /** The canonical end of a link that a walk comes from. */
  near(link: Link, direction: Direction): number {
    return this.canonical[direction === 'down' ? link.source_id : link.target_id];
  }

  far(link: Link, direction: Direction): number {
    return this.canonical[direction === 'down' ? link.target_id : link.source_id];
  }

  /** Datasets joined by their flows. Downstream, a read is a loop, as it is among columns. */
  datasetGraph(direction: Direction): Graph {
    return (this.graphs[direction] ??= this.buildGraph(direction));
  }

  private buildGraph(direction: Direction): Graph {
    const links = this.links.filter(
      (link) => this.holds[link.id] && (isFlow(link) || (link.kind === 'read' && direction === 'down')),
    );
    const edges = edgeList(links.length);
    links.forEach((link, edge) => {
      edges.links[edge] = link.id;
      edges.near[edge] = this.near(link, direction);
      edges.far[edge] = isFlow(link) ? this.far(link, direction) : -1;
    });
    const size = this.canonical.length;
    return { size, adjacency: Adjacency.EMPTY.with([edges], size), holds: this.holds, twins: NO_TWINS };
  }

  /** Whether a dataset is gone, with nothing live beyond it. */
  isDeadEnd(dataset: number, direction: Direction): boolean {
    if (!this.gone[dataset]) return false;
    const isGone = (node: number): boolean => this.gone[node] === 1;
    this.dead[direction] ??= deadEnds(
      this.datasetGraph(direction),
      [...this.gone.keys()].filter(isGone),
      isGone,
    );
    return this.dead[direction].has(dataset);
  }
}
