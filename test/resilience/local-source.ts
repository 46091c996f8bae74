import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { openDuckDb } from '@/lib/store/duckdb/engine';

export const SOURCE_CATALOG = 'unity.main';
export const LOOKBACK_DAYS = '40';

/** The product's service on an embedded store, with a DuckDB file named `unity` in place of the warehouse. */
export async function withService<Result>(
  data: string,
  sourceFile: string | undefined,
  work: (service: Service) => Promise<Result>,
): Promise<Result> {
  const env = { HEADWATER_SOURCE_CATALOGS: SOURCE_CATALOG, HEADWATER_LOOKBACK_DAYS: LOOKBACK_DAYS };
  const service = await Service.open({ ...readSettings(env, data), index: false }, console.warn);
  const source = sourceFile === undefined ? undefined : await openDuckDb(sourceFile);
  if (source) service.openSource = async () => source;
  try {
    return await work(service);
  } finally {
    await service.close();
    await source?.close();
  }
}
