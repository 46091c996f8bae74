/** `npm run test:warehouse [-- [--workspace] FILTER…]`: the contract suite and the warehouse tests, through the driver. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import { type Spark, startSpark } from './spark';

const vitest = path.join(
  path.dirname(createRequire(import.meta.url).resolve('vitest/package.json')),
  'vitest.mjs',
);

function useWorkspace(): Spark {
  const schema = warehouseSettings(process.env)?.schema;
  if (!schema)
    throw new Error(
      '--workspace needs the DATABRICKS_* settings and HEADWATER_SCHEMA: see docs/databricks.md.',
    );
  console.error(
    `Testing in new schemas named ${schema.catalog}.headwater_test_*, which are dropped afterwards.`,
  );
  return { env: { HEADWATER_TEST_WORKSPACE: '1' }, stop: async () => {} };
}

const filters = process.argv.slice(2).filter((argument) => argument !== '--workspace');
const warehouse = process.argv.includes('--workspace') ? useWorkspace() : await startSpark();

// A test mostly waits on one statement, and Spark plans each on one core.
const tests = spawn(process.execPath, [vitest, 'run', '--project=warehouse', '--maxWorkers=3', ...filters], {
  stdio: 'inherit',
  env: { ...process.env, HEADWATER_TEST_WORKSPACE: '', ...warehouse.env, HEADWATER_TEST_ENGINE: 'warehouse' },
});
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => tests.kill(signal));
const [status] = await once(tests, 'exit');
await warehouse.stop();
process.exit(status ?? 1);
