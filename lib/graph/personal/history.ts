import type { Moment } from '@/lib/graph/moment';
import type { Spans } from '@/lib/graph/spans';
import { viewShortcuts } from '@/lib/graph/view-shortcuts';
import { addTo } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import type { LineageGraph } from './lineage-graph';

/** When each link that carries values of columns has held, up to a time. */
export class History {
  readonly spans: Spans;
  /** A link's spans as a chain of positions, ended by -1. */
  readonly firstSpan: Int32Array;
  readonly nextSpan: Int32Array;
  /** By dataset, when its writes have taken values from its own rows, in order. */
  private readonly selfFed = new Map<number, { from: Instant; to: Instant }[]>();

  constructor(
    private readonly lineage: Pick<LineageGraph, 'nodes' | 'timeline'>,
    private readonly moment: Moment,
    readonly at: Instant,
  ) {
    const { nodes, timeline } = lineage;
    const { links, holds } = moment;
    const { link, from, to } = timeline.spans;
    const began = (span: number): boolean => from[span] <= at && link[span] < links.size;
    const carries = (each: number): boolean =>
      links.kind(each) === 'direct' ||
      (links.kind(each) === 'read' &&
        links.hasColumns(each) &&
        nodes.role(links.target[each]) === 'consumer');
    const shortcuts = viewShortcuts(nodes, timeline.links, timeline.spans, at, began);
    this.spans = timeline.spans.filter(
      (span) =>
        began(span) &&
        carries(link[span]) &&
        (at < to[span] ? holds[link[span]] === 1 : !shortcuts.has(span)),
    );
    ({ firstSpan: this.firstSpan, nextSpan: this.nextSpan } = this.spans.chains(links.size));
    link.forEach((each, span) => {
      if (began(span) && links.source[each] === links.target[each] && links.kind(each) === 'direct')
        addTo(this.selfFed, moment.target(each), {
          from: from[span],
          to: to[span] > at ? Infinity : to[span],
        });
    });
    for (const intervals of this.selfFed.values()) intervals.sort((a, b) => a.from - b.from);
  }

  /** Equal for two histories that tell the same. */
  get outline(): object {
    const { spans, selfFed, at } = this;
    return { spans, selfFed, ended: spans.to.reduce((count, to) => count + Number(to <= at), 0) };
  }

  spansOf(link: number): number[] {
    const found: number[] = [];
    for (let span = this.firstSpan[link] ?? -1; span >= 0; span = this.nextSpan[span]) found.push(span);
    return found;
  }

  /** Infinity if it still holds. */
  end(span: number): Instant {
    return this.spans.to[span] > this.at ? Infinity : this.spans.to[span];
  }

  feedsItself(dataset: number): boolean {
    return this.selfFed.has(dataset);
  }

  /** When the rows that a dataset was to lose at a time went. A replacement that copies from them keeps them. */
  emptiedAt(dataset: number, time: Instant): Instant {
    const intervals = this.selfFed.get(dataset) ?? [];
    return intervals.reduce((end, { from, to }) => (from <= end && end < to ? to : end), time);
  }

  /** When the rows that a span wrote went at the latest. */
  rowsEnd(span: number): Instant {
    return this.emptiedAt(this.moment.target(this.spans.link[span]), this.end(span));
  }

  /** Whether writes were seen, as against a read, a definition or a file that says how things are meant to be. */
  isWritten(span: number): boolean {
    const scope = this.spans.scope[span];
    return (
      scope === this.moment.target(this.spans.link[span]) && this.lineage.nodes.role(scope) === 'dataset'
    );
  }
}
