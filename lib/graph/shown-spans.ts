import type { Instant } from '@/lib/model/time';
import type { Links } from './links';
import type { Nodes } from './nodes';
import type { Chains, Spans } from './spans';
import type { Timeline } from './timeline';
import { viewShortcuts } from './view-shortcuts';

const [AHEAD, BEGUN, HOLDING] = [0, 1, 2];

/** What shows at one time: 1 for each span of the version that does, and for each link that has one. */
export interface Showing {
  shown: Uint8Array;
  holds: Uint8Array;
}

/**
 * The spans of one version that hold at a time, less those that better evidence from the same process makes
 * redundant. That is decided source by source, so only the sources that differ from the last time are judged again.
 */
export class ShownSpans {
  readonly links: Links;
  readonly spans: Spans;
  readonly outOf: (source: number) => Int32Array;
  private readonly unexplained: Spans;
  /** By span. */
  private readonly targets: Int32Array;
  private readonly mayShow: Uint8Array;
  private readonly shown: Uint8Array;
  private states: Uint8Array;
  private readonly holds: Uint8Array;
  private readonly hasViews: boolean;
  private chained: Chains | undefined;

  // For one source at a time: until when it fed each process, and its spans to each target as a chain.
  private readonly fedUntil: Float64Array;
  private readonly firstTo: Int32Array;
  private readonly next: Int32Array;
  /** By process, the last chain in which it had a span with columns. */
  private readonly hadColumnsIn: Int32Array;
  private inDoubt = new Set<string>();

  constructor(
    private readonly nodes: Nodes,
    { links, spans, unexplained }: Timeline,
  ) {
    [this.links, this.spans, this.unexplained] = [links, spans, unexplained];
    const { canonical } = nodes;
    this.targets = new Int32Array(spans.length);
    this.mayShow = new Uint8Array(spans.length);
    for (let span = 0; span < spans.length; span++) {
      const link = spans.link[span];
      const kind = links.kind(link);
      this.targets[span] = canonical[links.target[link]];
      const isLoop = this.sourceOf(link) === this.targets[span];
      // Only `direct` edges may join a table to itself, and only between two of its columns.
      this.mayShow[span] = Number(kind !== 'listed' && !(isLoop && kind !== 'direct' && links.isFlow(link)));
    }
    this.shown = new Uint8Array(spans.length);
    this.states = new Uint8Array(spans.length).fill(AHEAD);
    this.holds = new Uint8Array(links.size);
    this.hasViews = spans.link.some((link) => links.isThroughView(link));
    this.outOf = spans.groupedBy(nodes.size, (link) => this.sourceOf(link));
    this.fedUntil = new Float64Array(nodes.size).fill(-Infinity);
    this.firstTo = new Int32Array(nodes.size).fill(-1);
    this.next = new Int32Array(spans.length);
    this.hadColumnsIn = new Int32Array(nodes.size);
  }

  get chains(): Chains {
    return (this.chained ??= this.spans.chains(this.links.size));
  }

  at(at: Instant): Showing {
    const { spans, unexplained, states: before } = this;
    const states = (this.states = this.statesAt(at));
    const isStale = new Uint8Array(this.nodes.size);
    for (let span = 0; span < states.length; span++)
      if (states[span] !== before[span]) isStale[this.sourceOf(spans.link[span])] = 1;

    // The column edges of a statement with gaps are no better evidence: they may not be all.
    this.inDoubt = new Set();
    for (let span = 0; span < unexplained.length; span++) {
      isStale[this.sourceOf(unexplained.link[span])] = 1;
      if (unexplained.from[span] <= at && at < unexplained.to[span])
        this.inDoubt.add(this.flowOf(unexplained.link[span], unexplained.process[span]));
    }

    this.hadColumnsIn.fill(-1);
    for (let source = 0; source < isStale.length; source++)
      if (isStale[source]) this.judge(this.outOf(source));
    return { shown: this.shown.slice(), holds: this.holds.slice() };
  }

  private sourceOf(link: number): number {
    return this.nodes.canonical[this.links.source[link]];
  }

  private flowOf(link: number, process: number): string {
    return `${this.sourceOf(link)} ${this.nodes.canonical[this.links.target[link]]} ${process}`;
  }

  private statesAt(at: Instant): Uint8Array {
    const { nodes, links, spans, mayShow } = this;
    const { from, to } = spans;
    const states = new Uint8Array(spans.length).fill(AHEAD);
    for (let span = 0; span < states.length; span++)
      if (from[span] <= at) states[span] = mayShow[span] && at < to[span] ? HOLDING : BEGUN;
    if (!this.hasViews) return states;
    for (const span of viewShortcuts(nodes, links, spans, at, (each) => states[each] === HOLDING))
      states[span] = BEGUN;
    return states;
  }

  /** Of the spans that leave one source. */
  private judge(leaving: Int32Array): void {
    const { links, spans, states, shown, holds, targets, fedUntil, firstTo, next } = this;
    for (let place = 0; place < leaving.length; place++) {
      const span = leaving[place];
      shown[span] = Number(states[span] === HOLDING);
      holds[spans.link[span]] = 0;
      next[span] = firstTo[targets[span]];
      firstTo[targets[span]] = span;
      if (links.isFlow(spans.link[span]) && states[span] !== AHEAD)
        fedUntil[spans.process[span]] = Math.max(spans.to[span], fedUntil[spans.process[span]]);
    }
    for (let place = 0; place < leaving.length; place++) {
      this.hideRedundant(firstTo[targets[leaving[place]]]);
      firstTo[targets[leaving[place]]] = -1;
    }
    for (let place = 0; place < leaving.length; place++) {
      fedUntil[spans.process[leaving[place]]] = -Infinity;
      holds[spans.link[leaving[place]]] |= shown[leaving[place]];
    }
  }

  private hideRedundant(chain: number): void {
    const { links, spans, shown, next, fedUntil, hadColumnsIn, inDoubt } = this;
    for (let span = chain; span >= 0; span = next[span])
      if (shown[span] && links.hasColumns(spans.link[span])) hadColumnsIn[spans.process[span]] = chain;
    for (let span = chain; span >= 0; span = next[span]) {
      const link = spans.link[span];
      const process = spans.process[span];
      if (links.hasColumns(link) || !links.edgeKind(link)) continue;
      const fedWrite = !links.isFlow(link) && spans.from[span] < fedUntil[process];
      const isExplained =
        hadColumnsIn[process] === chain && !(inDoubt.size > 0 && inDoubt.has(this.flowOf(link, process)));
      if ((fedWrite || isExplained) && this.nodes.kind(process) !== 'declaration') shown[span] = 0;
    }
  }
}
