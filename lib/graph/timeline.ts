import { EDGE_KINDS, type EdgeKind } from '@/lib/model/kinds';
import { addTo } from '@/lib/model/multimap';
import type { Changes, Link, Span } from './changes';

export type LifecycleEvent = Changes['lifecycle'][number];

const spanKey = (span: Span): string =>
  [span.scope_id, span.link_id, span.process_id, span.valid_from, span.valid_to].join();

/** Every link, when it holds, and when datasets came and went. It has no columns, so it is small. */
export class Timeline {
  readonly links: Link[] = [];
  spans: Span[] = [];
  readonly lifecycle = new Map<number, LifecycleEvent[]>();

  apply(changes: Changes): void {
    for (const link of changes.links.toSorted((a, b) => a.id - b.id)) this.links[link.id] = link;
    for (const event of changes.lifecycle) addTo(this.lifecycle, event.node_id, event);
    const withdrawn = changes.spans.filter((span) => span.withdrawn);
    const [links, keys] = [new Set(withdrawn.map((span) => span.link_id)), new Set(withdrawn.map(spanKey))];
    this.spans = this.spans
      .filter((span) => !links.has(span.link_id) || !keys.has(spanKey(span)))
      .concat(changes.spans.filter((span) => !span.withdrawn));
  }
}

/** Whether the link carries data from one dataset to another. */
export function isFlow({ kind }: Link): boolean {
  return kind === 'direct' || kind === 'indirect' || kind === 'table';
}

export type EdgeLink = Link & { kind: EdgeKind };

/** Whether users see the link as edges; the others only record a write, a listing or an unpaired read. */
export function isEdge(link: Link): link is EdgeLink {
  return (EDGE_KINDS as readonly string[]).includes(link.kind);
}
