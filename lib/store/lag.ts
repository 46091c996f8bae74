/** How late each source's news is, as lib/model/freshness.ts defines it. */
import { z } from 'zod';
import { LAG_SOURCES, type LagPoint, type LagSource, type SourceLag } from '@/lib/model/freshness';
import type { Instant } from '@/lib/model/time';
import type { Session } from './engine';
import { queryAll, type Reader } from './query';
import {
  CHANGED_TABLES,
  EVENT_LOG,
  HISTORY_API,
  NO_LONGER_READ,
  type SourceStatus,
  sourceStatuses,
} from './source-status';
import { statement } from './statements';

const COLUMNS = {
  source: 'string',
  stored_at: 'bigint',
  newest_event: 'bigint',
  source_ms: 'bigint',
  own_ms: 'bigint',
} as const;

const sample = z.object({
  source: z.enum(LAG_SOURCES),
  stored_at: z.number(),
  newest_event: z.number(),
  source_ms: z.number().nullable(),
  own_ms: z.number().nullable(),
});
export type LagSample = z.infer<typeof sample>;

const step = z.object({
  source: z.enum(LAG_SOURCES),
  step_start: z.number(),
  source_ms: z.number(),
  own_ms: z.number(),
  arrivals: z.number(),
});

/** The statuses that tell when each source was read. */
const READ_AS: Record<LagSource, RegExp | undefined> = {
  openlineage: undefined,
  history_api: new RegExp(`^${HISTORY_API}$`),
  listings: new RegExp(`^${CHANGED_TABLES}|\\.tables$`),
  pipeline_events: new RegExp(`^${EVENT_LOG}|\\.pipeline_events$`),
  lineage_tables: /\.(table|column)_lineage$/,
  history_table: /\.history$/,
  run_timelines: /_timeline$/,
};

export interface Arrival {
  happenedAt: Instant;
  /** The last moment when it could not be had. Undefined at a source's first reading. */
  lackedAt: Instant | undefined;
}

/** Call it last in the batch that stores them. It keeps the worst of each lag. */
export async function noteArrivals(session: Session, source: LagSource, arrivals: Arrival[]): Promise<void> {
  if (arrivals.length === 0) return;
  const now = Date.now();
  const row: LagSample = { source, stored_at: now, newest_event: 0, source_ms: null, own_ms: null };
  for (const arrival of arrivals) {
    // Another's clock may be ahead.
    const happenedAt = Math.min(arrival.happenedAt, now);
    row.newest_event = Math.max(row.newest_event, happenedAt);
    if (arrival.lackedAt === undefined) continue;
    const cut = Math.max(arrival.lackedAt, happenedAt);
    row.source_ms = Math.max(row.source_ms ?? 0, cut - happenedAt);
    row.own_ms = Math.max(row.own_ms ?? 0, now - cut);
  }
  await session.append('lag_sample', COLUMNS, [row]);
}

export function latestSamples(reader: Reader): Promise<LagSample[]> {
  return queryAll(reader, statement('queries/lag/latest'), {}, sample);
}

/** One for each source that was ever read. `oldestPush` is null with an empty inbox, and undefined if unknown. */
export function lagsOf(
  samples: LagSample[],
  statuses: Pick<SourceStatus, 'source' | 'state' | 'message' | 'read_until'>[],
  now: Instant,
  oldestPush?: Instant | null,
): SourceLag[] {
  const polled = statuses.filter(({ state, message }) => state !== 'missing' && message !== NO_LONGER_READ);
  return LAG_SOURCES.flatMap((source) => {
    const last = samples.find((each) => each.source === source);
    const looks = polled.flatMap((each) =>
      READ_AS[source]?.test(each.source) ? (each.read_until ?? []) : [],
    );
    const lookedAt = looks.length > 0 ? Math.max(...looks) : null;
    const waitsSince = source === 'openlineage' ? oldestPush : (lookedAt ?? undefined);
    if (!last && !waitsSince) return [];
    return {
      source,
      newestEvent: last?.newest_event ?? null,
      storedAt: last?.stored_at ?? null,
      sourceMs: last?.source_ms ?? null,
      ownMs: last?.own_ms ?? null,
      lookedAt,
      behindMs: waitsSince === undefined ? null : Math.max(now - (waitsSince ?? now), 0),
    };
  });
}

export async function currentLags(reader: Reader, now: Instant): Promise<SourceLag[]> {
  const [samples, statuses, [oldest]] = await Promise.all([
    latestSamples(reader),
    sourceStatuses(reader),
    queryAll(
      reader,
      statement('queries/lag/oldest-push'),
      {},
      z.object({ received_at: z.number().nullable() }),
    ),
  ]);
  return lagsOf(samples, statuses, now, oldest.received_at);
}

/** Oldest first. A step in which a source brought nothing has no point for it. */
export async function lagHistory(
  reader: Reader,
  period: { from: Instant; to: Instant; step: number },
): Promise<LagPoint[]> {
  const parameters = { earliest: period.from, latest: period.to, step: period.step };
  const steps = await queryAll(reader, statement('queries/lag/history'), parameters, step);
  return steps.map(({ source, step_start, source_ms, own_ms, arrivals }) => ({
    source,
    at: step_start,
    sourceMs: source_ms,
    ownMs: own_ms,
    arrivals,
  }));
}
