import { addTo } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import type { Link, Span } from './changes';
import type { Nodes } from './nodes';
import { isFlow, type Timeline } from './timeline';

/** How many datasets of unstated kind are taken for nested views. More would search whole pipelines. */
const UNSTATED_NESTING = 4;

/** Pairs of ids, keyed without building strings. */
class PairSet {
  private readonly sets = new Map<number, Set<number>>();

  add(first: number, second: number): void {
    this.sets.set(first, (this.sets.get(first) ?? new Set<number>()).add(second));
  }

  has(first: number, second: number): boolean {
    return this.sets.get(first)?.has(second) ?? false;
  }
}

/** Takes out what was seen only through a view that the same process read, and that is known to lie over it. */
function withoutShortcuts(nodes: Nodes, links: Link[], spans: Span[]): Span[] {
  if (!spans.some((span) => links[span.link_id].through_view)) return spans;
  const { canonical } = nodes;
  const sourcesOf = new Map<number, number[]>();
  const readDirectly = new Map<number, number[]>();
  const reader = (span: Span): number =>
    canonical[links[span.link_id].target_id] * nodes.size + span.process_id;
  for (const span of spans) {
    const link = links[span.link_id];
    if (isFlow(link)) addTo(sourcesOf, canonical[link.target_id], canonical[link.source_id]);
    if (!link.through_view && link.kind !== 'write')
      addTo(readDirectly, reader(span), canonical[link.source_id]);
  }

  const found = new Map<number, Set<number>>();
  function underViewsOf(span: Span): Set<number> {
    let under = found.get(reader(span));
    if (under) return under;
    found.set(reader(span), (under = new Set()));
    const views = [...new Set(readDirectly.get(reader(span)))].map((view) => ({ view, guesses: 0 }));
    for (const { view, guesses } of views) {
      const kind = nodes.attribute(view, 'kind');
      if (kind ? kind !== 'view' && kind !== 'metric_view' : guesses === UNSTATED_NESTING) continue;
      for (const source of sourcesOf.get(view) ?? []) {
        if (source === view || under.has(source)) continue;
        under.add(source);
        views.push({ view: source, guesses: guesses + Number(!kind) });
      }
    }
    return under;
  }

  return spans.filter((span) => {
    const link = links[span.link_id];
    return !link.through_view || !underViewsOf(span).has(canonical[link.source_id]);
  });
}

/** The spans that hold at a time, less those that better evidence from the same process makes redundant. */
export function shownSpans(nodes: Nodes, { links, spans }: Timeline, at: Instant): Span[] {
  const { canonical } = nodes;
  const begun = spans.filter((span) => span.valid_from <= at && links[span.link_id].kind !== 'listed');
  const holding = withoutShortcuts(
    nodes,
    links,
    begun.filter((span) => at < span.valid_to),
  );

  const pair = (link: Link): number => canonical[link.source_id] * nodes.size + canonical[link.target_id];
  const withColumns = new PairSet();
  for (const { link_id, process_id } of holding) {
    if (links[link_id].has_columns) withColumns.add(process_id, pair(links[link_id]));
  }
  const fedWrite = new PairSet();
  for (const { link_id, process_id } of begun) {
    if (isFlow(links[link_id])) fedWrite.add(process_id, canonical[links[link_id].source_id]);
  }

  return holding.filter(({ link_id, process_id }) => {
    const link = links[link_id];
    const [source, target] = [canonical[link.source_id], canonical[link.target_id]];
    if (link.kind === 'indirect') return source !== target;
    if (link.kind === 'table') return source !== target && !withColumns.has(process_id, pair(link));
    if (link.kind !== 'read' || link.has_columns) return true;
    return !withColumns.has(process_id, pair(link)) && !fedWrite.has(process_id, source);
  });
}
