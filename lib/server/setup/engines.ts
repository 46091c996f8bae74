import { mkdirSync } from 'node:fs';
import { messageOf, Problem } from '@/lib/model/errors';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import type { Engine } from '@/lib/store/engine';
import { storeFile } from './data-folder';
import type { Settings } from './settings';

// Each driver takes a while to load, so only the one in use is.

export async function openWarehouse({ env }: Settings): Promise<Engine> {
  const settings = warehouseSettings(env);
  if (!settings) {
    throw new Problem(
      'bad_input',
      'No warehouse is set. Set DATABRICKS_HOST, DATABRICKS_WAREHOUSE_ID (or DATABRICKS_HTTP_PATH) and DATABRICKS_TOKEN.',
    );
  }
  const { openDatabricks } = await import('@/lib/store/databricks/engine');
  return openDatabricks(settings);
}

export async function openStoreEngine(settings: Settings): Promise<Engine> {
  const { dataFolder } = settings;
  if (dataFolder === undefined) return openWarehouse(settings);
  const { openDuckDb } = await import('@/lib/store/duckdb/engine');
  if (settings.inMemory) return openDuckDb(':memory:');
  try {
    // Table and column names are themselves sensitive.
    mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Problem('bad_input', `${dataFolder} cannot be the data folder: ${messageOf(error)}`);
  }
  return openDuckDb(storeFile(dataFolder));
}
