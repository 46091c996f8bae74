import { randomBytes } from 'node:crypto';
import { quoteIdentifier } from '@/lib/model/names';
import { openDatabricks } from '@/lib/store/databricks/engine';
import { type Environment, warehouseSettings } from '@/lib/store/databricks/settings';
import type { Engine } from '@/lib/store/engine';

export interface ScratchSchema {
  /** The settings under which this schema is the store. */
  env: Environment;
  /** Another client of the schema, as a second process would be. */
  open(): Promise<Engine>;
  drop(): Promise<void>;
}

/** A new schema in the catalog of `HEADWATER_SCHEMA`. The schema named there is not touched. */
export async function createScratchSchema(base: Environment = process.env): Promise<ScratchSchema> {
  const settings = warehouseSettings(base);
  if (!settings?.schema)
    throw new Error('No warehouse is set. Run these tests with `npm run test:warehouse`.');
  const schema = [settings.schema.catalog, `headwater_test_${randomBytes(6).toString('hex')}`]
    .map(quoteIdentifier)
    .join('.');
  const runAlone = async (text: string) => {
    const engine = await openDatabricks({ ...settings, schema: undefined });
    await engine.run({ name: 'scratch schema', text }).finally(() => engine.close());
  };
  await runAlone(`CREATE SCHEMA ${schema}`);
  const env = { ...base, HEADWATER_SCHEMA: schema };
  return {
    env,
    open: () => openDatabricks(warehouseSettings(env)!),
    drop: () => runAlone(`DROP SCHEMA IF EXISTS ${schema} CASCADE`),
  };
}

/** An engine on a scratch schema, which is dropped when the engine is closed. */
export async function openWarehouseEngine(base: Environment = process.env): Promise<Engine> {
  const scratch = await createScratchSchema(base);
  const engine = await scratch.open();
  const close = engine.close.bind(engine);
  engine.close = () => close().finally(scratch.drop);
  return engine;
}
