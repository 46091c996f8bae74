import { z } from 'zod';
import type { Session } from './engine';
import { queryAll, type Reader } from './query';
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

/** What the name of a pipeline's published event log starts with. */
export const EVENT_LOG = 'The event log ';

export const LAKEVIEW_API = 'The Lakeview API';
export const EXTERNAL_LINEAGE_API = 'The External Lineage API';
export const FEDERATION_API = 'The list of foreign catalogs';
export const HISTORY_API = 'The Query History API';
export const CHANGED_TABLES = 'The search for changed tables';

/** The message of a source that the settings no longer name. Its mark stays, in case it comes back. */
export const NO_LONGER_READ = 'It is no longer read.';

/**
 * Which answers a source is a gap in. Those that no lineage comes from would be noise on a trace. Anomaly results
 * are for account admins alone unless one chooses to share them, so they are missed only once they have been read.
 * So are the definitions of views. The system tables tell what a dashboard reads, so only its own answers miss its
 * definition. Masks and classification results bear on personal data alone. The faster signals bring only sooner
 * what other sources bring anyway.
 */
export function gapIn({
  source,
  state,
  read_until,
}: SourceStatus): 'all' | 'quality' | 'dashboards' | 'personal' | 'none' {
  if (state === 'ok' || source === HISTORY_API || source.startsWith(CHANGED_TABLES)) return 'none';
  if (source === LAKEVIEW_API) return 'dashboards';
  if (source.startsWith(EVENT_LOG) || source.endsWith('.pipeline_events')) return 'quality';
  if (source.endsWith('.column_masks') || source.endsWith('.results')) return 'personal';
  const wasNeverRead = state === 'missing' && read_until === null;
  if (source.endsWith('.table_results')) return wasNeverRead ? 'none' : 'quality';
  return source.endsWith('.views') && wasNeverRead ? 'none' : 'all';
}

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
export function sourceStatuses(reader: Reader): Promise<SourceStatus[]> {
  return queryAll(reader, statement('queries/source-status'), {}, sourceStatus);
}
