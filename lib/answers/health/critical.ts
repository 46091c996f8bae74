import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Asking } from '@/lib/answers/asking';
import { marksCritical } from '@/lib/model/tags';
import type { Instant } from '@/lib/model/time';
import { unpack } from '@/lib/store/packed';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';

const tagsRow = z.object({ node_id: z.number(), name: z.string(), as_of: z.number(), value: z.string() });

interface Marking {
  node: number;
  author: string;
  at: Instant;
  isCritical: boolean;
}

/** Oldest first. */
function markings({ shared }: VisibleLineage, version: number, words: string[]): Promise<Marking[]> {
  return shared(`critical ${version} ${words.join()}`, async (store) => {
    const rows = await queryAll(store, statement('queries/health/table-tags'), { version }, tagsRow);
    return rows.map(({ node_id, name: author, as_of, value: tags }) => ({
      node: node_id,
      author,
      at: as_of,
      isCritical: unpack(tags).some(([, name, value]) => marksCritical({ name, value }, words)),
    }));
  });
}

/** The live datasets that were tagged critical at the time asked about, hidden ones included. */
export async function criticalDatasets(
  { lineage, moment, at }: Asking,
  words = lineage.health.criticalTags,
): Promise<Set<number>> {
  const critical = new Map<string, number>();
  for (const { node, author, at: since, isCritical } of await markings(lineage, moment.version, words)) {
    if (since > at) break;
    if (!isCritical) critical.delete(`${node} ${author}`);
    else if (moment.canonical[node] === node && !moment.gone[node]) critical.set(`${node} ${author}`, node);
  }
  return new Set(critical.values());
}
