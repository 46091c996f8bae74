import { z } from 'zod';
import type { Session } from './engine';
import { queryAll } from './query';
import { statement } from './statements';

const sourceStatus = z.object({
  source: z.string(),
  state: z.enum(['ok', 'missing', 'failing']),
  /** For the user: what is wrong, what it costs, and the fix. */
  message: z.string().nullable(),
  checked_at: z.number(),
  read_until: z.number().nullable(),
});
export type SourceStatus = z.infer<typeof sourceStatus>;

const COLUMNS = {
  source: 'string',
  state: 'string',
  message: 'string',
  checked_at: 'bigint',
  read_until: 'bigint',
} as const;

export function recordSourceStatus(session: Session, statuses: SourceStatus[]): Promise<void> {
  return session.append('source_status', COLUMNS, statuses);
}

/** The latest outcome for each source, with the furthest that it was ever read. */
export function sourceStatuses(session: Session): Promise<SourceStatus[]> {
  return queryAll(session, statement('queries/source-status'), {}, sourceStatus);
}
