import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { headwater } from './command';
import { duration, whole } from './report';
import { timed } from './timing';

/** Runs `headwater prune` with a window of some days, and says what it took and how many rows it thinned. */
export async function timedPruning(data: string, days: number): Promise<string> {
  const settings = { HEADWATER_RETENTION_DAYS: String(days) };
  const { value, ms } = await timed(() => headwater(['prune', '--data', data, '--format', 'json'], settings));
  const { tables } = OPERATIONS.prune.output.parse(JSON.parse(value));
  const rows = tables.reduce((sum, table) => sum + table.rows, 0);
  if (rows === 0) throw new Error(`A window of ${days} days pruned nothing.`);
  return `${duration(ms)}; ${whole(rows)} rows`;
}
