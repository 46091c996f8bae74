import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Moment } from '@/lib/graph/moment';
import type { Span } from '@/lib/graph/spans';
import { EDGE_KINDS, ORIGINS } from '@/lib/model/kinds';
import { DAY, type Instant } from '@/lib/model/time';
import type { Parameters } from '@/lib/store/engine';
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
  /** A late fact has made a folded write the last to state it. */
  is_stub: z.boolean(),
});

/** When one process stated one kind of edge. */
export type Sighting = z.infer<typeof sighting>;

const distinct = (ids: number[]): string => [...new Set(ids)].join(',');

const use = sighting.pick({ process_id: true, last_seen: true, actor: true });

/** When a process last wrote or read something, and as whom. */
export type Use = z.infer<typeof use>;

/** Of a hidden process, when it was seen is told, but not in which run or as whom. */
function withoutDetails<Seen extends Use>({ nodes }: VisibleLineage, rows: Seen[]): Seen[] {
  const unknown = { actor: null, run_id: null, statement_id: null };
  return rows.map((row) => (nodes.isShown(row.process_id) ? row : { ...row, ...unknown }));
}

/** The log has a write under the name that it used; a span is under the canonical one. */
export function scopesOf({ links }: Moment, spans: Span[]): number[] {
  return [...new Set(spans.flatMap((span) => [span.scope_id, links.target[span.link_id]]))];
}

async function askLog<Seen extends Use>(
  { lineage, moment, at }: Asking,
  query: string,
  spans: Span[],
  shape: z.ZodType<Seen>,
  range: Parameters = {},
): Promise<Seen[]> {
  if (spans.length === 0) return [];
  const parameters = {
    scopes: scopesOf(moment, spans).join(','),
    links: distinct(spans.map((span) => span.link_id)),
    at,
    version: moment.version,
    ...range,
  };
  return withoutDetails(lineage, await queryAll(lineage.store, statement(query), parameters, shape));
}

/** From the log of writes, for the links of some spans. */
export function writeSightings(question: Asking, spans: Span[]): Promise<Sighting[]> {
  return askLog(question, 'queries/sightings', spans, sighting);
}

/** Most processes have written within the week, and then the rest of the log need not be read. */
export async function latestWrites(question: Asking, spans: Span[]): Promise<Use[]> {
  const within = (some: Span[], earliest: Instant): Promise<Use[]> => {
    const latest = Math.max(0, ...some.map((span) => span.valid_to));
    return askLog(question, 'queries/latest-writes', some, use, { earliest, latest });
  };
  const recent = await within(
    spans,
    Math.min(question.at, question.lineage.head.newest_event ?? 0) - 7 * DAY,
  );
  const found = new Set(recent.map((each) => each.process_id));
  const idle = spans.filter((span) => !found.has(span.process_id));
  return [...recent, ...(await within(idle, Math.min(...idle.map((span) => span.valid_from))))];
}

/** From the log of reads, for a dataset as a whole or for the ids of one of its columns. */
export async function readSightings(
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
  const rows = await queryAll(lineage.store, statement('queries/read-sightings'), parameters, sighting);
  return withoutDetails(lineage, rows);
}
