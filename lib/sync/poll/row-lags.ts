/** The lags of the system tables, from the rows that a batch has staged. */
import type { LagSource } from '@/lib/model/freshness';
import type { SystemTable } from '@/lib/model/system-tables';
import type { Statement } from '@/lib/store/engine';
import type { SourceStatus } from '@/lib/store/source-status';
import { statement } from '@/lib/store/statements';
import type { Transaction } from '@/lib/store/store';

const TIMES: Partial<Record<SystemTable, [LagSource, time: string]>> = {
  lineage: ['lineage_tables', 'unix_millis(event_time)'],
  query_history: ['history_table', 'unix_millis(start_time) + coalesce(total_duration_ms, 0)'],
  job_runs: ['run_timelines', 'unix_millis(period_end_time)'],
  pipeline_updates: ['run_timelines', 'unix_millis(period_end_time)'],
  pipeline_events: ['pipeline_events', 'unix_millis(event_time)'],
};

/** Undefined if none of the stages has a lag. */
export function lagStatement(
  stages: SystemTable[],
  tableOf = (table: string): string => table,
): Statement | undefined {
  const times = stages.flatMap((stage) => {
    const [source, time] = TIMES[stage] ?? [];
    if (!time) return [];
    const columns = `'${source}' AS source, ${time} AS happened_at`;
    return statement('sync/source/select', { columns, relation: tableOf(`stage_${stage}`) }).text;
  });
  if (times.length === 0) return undefined;
  return statement('sync/source/note-lags', { event_times: times.join(' UNION ALL ') });
}

/** `last` is how far the pass before had read. */
export async function noteRowLags(
  transaction: Transaction,
  stages: SystemTable[],
  last: SourceStatus | undefined,
): Promise<void> {
  const lags = lagStatement(stages);
  if (!lags) return;
  await transaction.run(lags, {
    now: Date.now(),
    looked_at: last?.read_until ?? 0,
    last_pass: last?.checked_at ?? 0,
  });
}
