import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Engine } from '@/lib/store/engine';

export const onWarehouse = process.env.HEADWATER_TEST_ENGINE === 'warehouse';

/** An engine with nothing in it: DuckDB in memory, or a scratch schema under `npm run test:warehouse`. */
export async function openTestEngine(): Promise<Engine> {
  if (!onWarehouse) return openDuckDb(':memory:');
  const { openWarehouseEngine } = await import('@/test/warehouse/engine');
  return openWarehouseEngine();
}
