import { catalogNodeOf, isCatalogName, isPath } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import type { Nodes } from './nodes';
import type { LifecycleEvent, Timeline } from './timeline';

const NEVER = -Infinity;

/** 1 for each node whose dataset is gone at that time. */
export function goneAt(nodes: Nodes, timeline: Timeline, at: Instant): Uint8Array {
  const gone = new Uint8Array(nodes.size);
  if (timeline.lifecycle.size === 0) return gone;

  const eventsOf = (node: number): LifecycleEvent[] =>
    timeline.lifecycle.get(node)?.filter((each) => each.happened_at <= at) ?? [];
  const latest = (node: number, event: LifecycleEvent['event']): Instant =>
    eventsOf(node).reduce(
      (time, each) => (each.event === event ? Math.max(time, each.happened_at) : time),
      NEVER,
    );

  const lastListing = new Map([...timeline.lifecycle.keys()].map((node) => [node, latest(node, 'listed')]));
  const listed = new Uint8Array(nodes.size);
  const { links, listed: spans } = timeline;
  for (let span = 0; span < spans.length; span++) {
    const time = lastListing.get(spans.scope[span]) ?? NEVER;
    if (spans.from[span] <= time && time < spans.to[span]) listed[links.source[spans.link[span]]] = 1;
  }

  function missedAt(table: number): Instant {
    if (listed[table] || !isCatalogName(nodes.key(table))) return NEVER;
    return lastListing.get(nodes.beside(table, catalogNodeOf(nodes.key(table))) ?? -1) ?? NEVER;
  }

  function isGone(dataset: number): boolean {
    let absence = { node: dataset, since: missedAt(dataset) };
    for (const member of nodes.members(dataset)) {
      if (nodes.part(member) !== 'whole') continue;
      // A table renamed and renamed back is listed under a name that is not the canonical one.
      if (member !== dataset && listed[member]) return false;
      // An old name's drop says nothing of the table; a drop reported by its location does.
      const since = member === dataset || isPath(nodes.key(member)) ? latest(member, 'dropped') : NEVER;
      if (since > absence.since) absence = { node: member, since };
    }
    const { node, since } = absence;
    const revives = (each: LifecycleEvent): boolean =>
      each.event === 'revived' && each.since === since && nodes.canonical[each.used_as ?? node] === dataset;
    return since > NEVER && !eventsOf(node).some(revives);
  }

  // Most datasets are listed, and nothing else has happened to them.
  const isPlainlyThere = (id: number): boolean =>
    listed[id] === 1 && nodes.members(id).every((member) => !timeline.lifecycle.has(member));
  for (let id = 0; id < nodes.size; id++) {
    if (nodes.canonical[id] !== id || nodes.role(id) !== 'dataset') continue;
    if (isPlainlyThere(id) || !isGone(id)) continue;
    for (const member of nodes.members(id)) gone[member] = 1;
  }
  return gone;
}
