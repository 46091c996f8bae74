import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import { HOUR, OPEN_END, type Instant } from '@/lib/model/time';
import type { Listings } from './listings';
import type { RecordedChange } from './recorded';

/** A table that is back this soon after its drop was being rebuilt. */
const REBUILD = HOUR;

export const renameRow = z.object({
  node_id: z.number(),
  same_as: z.number(),
  evidence: z.string(),
  column_name: z.string().nullable(),
  same_as_column: z.string().nullable(),
  seen_at: z.number(),
});
export type Rename = z.infer<typeof renameRow>;

/** Staging tables are renamed into place by every build, which changes nothing. */
export function tableRenames(
  { nodes }: VisibleLineage,
  listings: Listings,
  renames: Rename[],
): RecordedChange[] {
  return renames.flatMap(
    ({ node_id: old, same_as: name, evidence, column_name, seen_at: at }): RecordedChange[] => {
      if (column_name !== null || old === name || nodes.part(old) !== 'whole' || nodes.part(name) !== 'whole')
        return [];
      const isStated = evidence === 'rename';
      return [
        {
          kind: 'table_renamed',
          node: nodes.canonical[name],
          at,
          after: isStated ? null : listings.lastBefore(old, at),
          evidence: isStated ? 'stated' : 'location',
          names: [old, name],
        },
      ];
    },
  );
}

/** Stated drops, and tables that a complete listing lacks after one that had them. An old name's end is neither. */
export function tableDrops({ nodes, timeline }: VisibleLineage, listings: Listings): RecordedChange[] {
  const found: RecordedChange[] = [];
  const drops = new Map<number, Instant[]>();
  for (const [id, events] of timeline.lifecycle) {
    const node = nodes.canonical[id];
    if (node !== id && (nodes.part(id) !== 'whole' || nodes.kind(id) !== 'path')) continue;
    const times = events.flatMap(({ event, happened_at }) => (event === 'dropped' ? happened_at : []));
    drops.set(node, [...(drops.get(node) ?? []), ...times]);
    let back = -Infinity;
    for (const at of times.sort((a, b) => a - b)) {
      const wasThere = back <= at;
      const revivals = events.filter(({ event, since }) => event === 'revived' && since === at);
      back = Math.min(OPEN_END, ...revivals.map(({ happened_at }) => happened_at));
      const undone = back - at <= REBUILD ? back : undefined;
      if (wasThere) found.push({ kind: 'table_dropped', node, at, after: null, evidence: 'stated', undone });
    }
  }
  for (const [node, spans] of listings.spans) {
    if (nodes.canonical[node] !== node || spans.every((span) => span.valid_to === OPEN_END)) continue;
    for (const at of new Set(spans.map((span) => span.valid_to))) {
      if (at === OPEN_END || nodes.members(node).some((name) => listings.has(name, at))) continue;
      const after = listings.lastBefore(node, at);
      if (drops.get(node)?.some((time) => time >= (after ?? at) && time <= at)) continue;
      found.push({ kind: 'table_dropped', node, at, after, evidence: 'catalog' });
    }
  }
  return found;
}
