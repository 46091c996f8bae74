import { z } from 'zod';
import type { Span } from '@/lib/graph/spans';
import { EDGE_KINDS, ORIGINS } from '@/lib/model/kinds';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Asking } from './asking';

const textOrNull = z.string().transform((text) => text || null);

const sighting = z.object({
  process_id: z.number(),
  kind: z.enum([...EDGE_KINDS, 'write', 'unpaired']),
  origin: z.enum(ORIGINS),
  first_seen: z.number(),
  last_seen: z.number(),
  last_write: z.number(),
  learnt_at: z.number(),
  observations: z.number(),
  run_id: textOrNull,
  statement_id: textOrNull,
  actor: textOrNull,
});

/** When one process stated one kind of edge. */
export type Sighting = z.infer<typeof sighting>;

const distinct = (ids: number[]): string => [...new Set(ids)].join(',');

/** From the log of writes, for the links of some spans. */
export async function writeSightings({ lineage, moment, at }: Asking, spans: Span[]): Promise<Sighting[]> {
  if (spans.length === 0) return [];
  const parameters = {
    // The log has a write under the name that it used; a span is under the canonical one.
    scopes: distinct(spans.flatMap((span) => [span.scope_id, moment.links.target[span.link_id]])),
    links: distinct(spans.map((span) => span.link_id)),
    at,
    version: moment.version,
  };
  return queryAll(lineage.store.engine, statement('queries/sightings'), parameters, sighting);
}

/** From the log of reads, for a dataset as a whole or for the ids of one of its columns. */
export function readSightings(
  question: Asking,
  dataset: number,
  columns: readonly number[] = [-1],
): Promise<Sighting[]> {
  const { lineage, moment, at } = question;
  const parameters = {
    datasets: distinct(lineage.nodes.members(dataset)),
    columns: columns.join(','),
    at,
    version: moment.version,
  };
  return queryAll(lineage.store.engine, statement('queries/read-sightings'), parameters, sighting);
}
