import { expect, onTestFinished, test } from 'vitest';
import { borrowed } from '@/test/support/headwater';
import { openDuckDb } from './duckdb/engine';
import type { Engine } from './engine';
import { migrate } from './migrate';

/** An engine whose first migration fails with the message. */
async function failingOnce(message: string): Promise<Engine> {
  const engine = await openDuckDb(':memory:');
  onTestFinished(() => engine.close());
  const failures = [new Error(message)];
  const write: Engine['write'] = (work) =>
    failures.length > 0 ? Promise.reject(failures.pop()) : engine.write(work);
  return { ...borrowed(engine), write };
}

test('a migration that meets a table which another instance is creating is tried again', async () => {
  await expect(
    migrate(await failingOnce('[DELTA_METADATA_MISMATCH] Table schema: root')),
  ).resolves.toBeUndefined();
});

test('one that fails for another cause is not', async () => {
  await expect(migrate(await failingOnce('[PERMISSION_DENIED]'))).rejects.toThrow('PERMISSION_DENIED');
});
