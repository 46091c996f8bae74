import { addTo } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import type { Link, Span } from './changes';
import type { Nodes } from './nodes';
import { isEdge, isFlow, type Timeline } from './timeline';

/** How many datasets of unstated kind are taken for nested views. More would search whole pipelines. */
const UNSTATED_NESTING = 4;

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
    const target = canonical[links[span.link_id].target_id];
    const views = [...new Set(readDirectly.get(reader(span)))].map((view) => ({ view, guesses: 0 }));
    for (const { view, guesses } of views) {
      const kind = nodes.attribute(view, 'kind');
      const mayBeView = nodes.kind(view) === 'table' && view !== target && guesses < UNSTATED_NESTING;
      if (kind ? kind !== 'view' && kind !== 'metric_view' : !mayBeView) continue;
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

  // For each process: the pairs of datasets that it joins by columns, and until when each source fed a write.
  const withColumns = new Map<number, Set<number>>();
  const fedUntil = new Map<number, Instant>();
  const pair = (link: Link): number => canonical[link.source_id] * nodes.size + canonical[link.target_id];
  const reading = (link: Link, process: number): number => canonical[link.source_id] * nodes.size + process;
  for (const { link_id, process_id } of holding) {
    const link = links[link_id];
    if (link.has_columns)
      withColumns.set(process_id, (withColumns.get(process_id) ?? new Set<number>()).add(pair(link)));
  }
  for (const { link_id, process_id, valid_to } of begun) {
    const key = reading(links[link_id], process_id);
    if (isFlow(links[link_id])) fedUntil.set(key, Math.max(valid_to, fedUntil.get(key) ?? valid_to));
  }

  return holding.filter(({ link_id, process_id, valid_from }) => {
    const link = links[link_id];
    const isLoop = canonical[link.source_id] === canonical[link.target_id];
    if (link.kind !== 'direct' && isFlow(link) && isLoop) return false;
    if (link.has_columns || !isEdge(link) || nodes.kind(process_id) === 'declaration') return true;
    if (withColumns.get(process_id)?.has(pair(link))) return false;
    return link.kind === 'table' || valid_from >= (fedUntil.get(reading(link, process_id)) ?? -Infinity);
  });
}
