import { z } from 'zod';
import type { Instant } from '@/lib/model/time';
import type { Session } from './engine';
import { queryAll } from './query';
import { statement } from './statements';

export const work = z.object({
  kind: z.string(),
  started_at: z.number(),
  ended_at: z.number(),
  outcome: z.enum(['ok', 'failed', 'stopped']),
  /** Free text that may name anything, so it is for admins alone. */
  message: z.string().nullable(),
  row_count: z.number(),
  new_edges: z.number(),
  statements: z.number(),
  warehouse_ms: z.number(),
});

/** A sync pass, a replay or a chore that has ended. */
export type Work = z.infer<typeof work>;

const lastEnded = work.pick({ kind: true, outcome: true, ended_at: true });
export type LastEnded = z.infer<typeof lastEnded>;

const COLUMNS = {
  kind: 'string',
  started_at: 'bigint',
  ended_at: 'bigint',
  outcome: 'string',
  message: 'string',
  row_count: 'bigint',
  new_edges: 'bigint',
  statements: 'bigint',
  warehouse_ms: 'bigint',
} as const;

export function recordWork(session: Session, ...ended: Work[]): Promise<void> {
  return session.append('work_log', COLUMNS, ended);
}

/**
 * Notes that a server starts, and gives the first of the starts that have followed each other within `gap`.
 * That is the row's `started_at`.
 */
export async function recordStart(session: Session, now: Instant, gap: number): Promise<Instant> {
  const shape = z.object({ first_start: z.number().nullable() });
  const [{ first_start }] = await queryAll(
    session,
    statement('queries/work/first-start'),
    { since: now - gap },
    shape,
  );
  const started_at = first_start ?? now;
  const nothing = { message: null, row_count: 0, new_edges: 0, statements: 0, warehouse_ms: 0 };
  await recordWork(session, { kind: 'start', started_at, ended_at: now, outcome: 'ok', ...nothing });
  return started_at;
}

/** When each kind of work last had each outcome. */
export function lastWork(session: Session): Promise<LastEnded[]> {
  return queryAll(session, statement('queries/work/last-ended'), {}, lastEnded);
}
