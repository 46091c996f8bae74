import type { Direction } from '@/lib/model/kinds';
import type { Instant } from '@/lib/model/time';
import { Adjacency, edgeList } from './adjacency';
import { deadEnds } from './dead-ends';
import type { Links } from './links';
import type { ShownSpans } from './shown-spans';
import type { Chains, Spans } from './spans';
import { NO_TWINS, type Graph } from './walk';

interface Makings extends Pick<Moment, 'canonical' | 'gone'> {
  all: ShownSpans;
  /** Every time at which something changes. */
  changes: Float64Array[];
}

/** The dataset-level graph of one version of the store, for a stretch of time in which nothing changes. */
export class Moment {
  readonly links: Links;
  /** 1 for each link with a span that shows. */
  readonly holds: Uint8Array;
  readonly canonical: Int32Array;
  readonly gone: Uint8Array;
  private readonly all: ShownSpans;
  private readonly shown: Uint8Array;
  /** Made when first asked for, since an impact needs none of them. */
  private readonly made: { spans?: Spans; chains?: Chains; withoutColumns?: Spans } = {};
  private readonly bySource = new Map<number, number[]>();
  /** The start of the stretch. */
  from = -Infinity;
  private until = Infinity;
  private readonly graphs: Partial<Record<Direction, Graph>> = {};
  private readonly dead: Partial<Record<Direction, Set<number>>> = {};

  constructor(
    readonly version: number,
    /** Any time in the stretch. */
    readonly at: Instant,
    { all, canonical, gone, changes }: Makings,
  ) {
    this.all = all;
    this.links = all.links;
    ({ shown: this.shown, holds: this.holds } = all.at(at));
    this.canonical = canonical;
    this.gone = gone;
    for (const times of changes) this.narrowTo(times);
  }

  /** The spans that show. */
  get spans(): Spans {
    return (this.made.spans ??= this.all.spans.filter((span) => this.shown[span] === 1));
  }

  /** A link's `spans` as a chain of positions, ended by -1: one for each process that states it. */
  get firstSpan(): Int32Array {
    return this.chains.firstSpan;
  }

  get nextSpan(): Int32Array {
    return this.chains.nextSpan;
  }

  private get chains(): Chains {
    return (this.made.chains ??= this.spans.chains(this.links.size));
  }

  /** The spans that say nothing of columns, and that a walk may therefore have to stop at. */
  get withoutColumns(): Spans {
    const { links, spans } = this;
    return (this.made.withoutColumns ??= spans.filter((span) => !links.hasColumns(spans.link[span])));
  }

  /** Of those that state a link. */
  forEachProcess(link: number, visit: (process: number) => void): void {
    const { spans, chains } = this.all;
    for (let span = chains.firstSpan[link]; span >= 0; span = chains.nextSpan[span])
      if (this.shown[span]) visit(spans.process[span]);
  }

  private narrowTo(changes: Float64Array): void {
    let { from, until } = this;
    for (let index = 0; index < changes.length; index++) {
      if (changes[index] <= this.at) from = Math.max(from, changes[index]);
      else until = Math.min(until, changes[index]);
    }
    [this.from, this.until] = [from, until];
  }

  covers(at: Instant): boolean {
    return this.from <= at && at < this.until;
  }

  /** The canonical dataset that a link comes from. */
  source(link: number): number {
    return this.canonical[this.links.source[link]];
  }

  target(link: number): number {
    return this.canonical[this.links.target[link]];
  }

  /** The end that a walk comes from. */
  near(link: number, direction: Direction): number {
    return direction === 'down' ? this.source(link) : this.target(link);
  }

  far(link: number, direction: Direction): number {
    return direction === 'down' ? this.target(link) : this.source(link);
  }

  /** The links that a process or consumer wrote, or that end at it. */
  linksOf(process: number): number[] {
    return this.spans
      .where((link, writer) => writer === process || this.target(link) === process)
      .map((span) => span.link_id);
  }

  /** The flows and, downstream, the reads that a walk from a dataset would cross first. */
  linksAt(dataset: number, direction: Direction): number[] {
    const found: number[] = [];
    this.datasetGraph(direction).adjacency.forEach(dataset, this.holds, (_, link) => found.push(link));
    return found;
  }

  /** A link comes once for each process that states it. */
  linksWithoutColumnsFrom(dataset: number): readonly number[] {
    let found = this.bySource.get(dataset);
    if (found) return found;
    this.bySource.set(dataset, (found = []));
    const { link } = this.all.spans;
    for (const span of this.all.outOf(dataset))
      if (this.shown[span] && !this.links.hasColumns(link[span])) found.push(link[span]);
    return found;
  }

  /** Datasets joined by their flows. Downstream, a read is a loop, as it is among columns. */
  datasetGraph(direction: Direction): Graph {
    return (this.graphs[direction] ??= this.buildGraph(direction));
  }

  private buildGraph(direction: Direction): Graph {
    const { links, holds } = this;
    const walked = links.where(
      (link) =>
        holds[link] === 1 && (links.isFlow(link) || (links.kind(link) === 'read' && direction === 'down')),
    );
    const edges = edgeList(walked.length);
    walked.forEach((link, edge) => {
      edges.links[edge] = link;
      edges.near[edge] = this.near(link, direction);
      edges.far[edge] = links.isFlow(link) ? this.far(link, direction) : -1;
    });
    const size = this.canonical.length;
    return { size, adjacency: Adjacency.EMPTY.with([edges], size), holds, twins: NO_TWINS };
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
