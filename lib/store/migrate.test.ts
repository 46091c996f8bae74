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

test.each([
  '[DELTA_METADATA_MISMATCH] Table schema: root',
  'migrations/011-replay: [DELTA_TABLE_ALREADY_EXISTS] Table `replay` already exists.',
  '[TABLE_OR_VIEW_ALREADY_EXISTS] Cannot create table or view `replay`',
])(
  'a migration that meets a table which another instance is creating is tried again: %s',
  async (message) => {
    await expect(migrate(await failingOnce(message))).resolves.toBeUndefined();
  },
);

test('one that fails for another cause is not', async () => {
  await expect(migrate(await failingOnce('[PERMISSION_DENIED]'))).rejects.toThrow('PERMISSION_DENIED');
});
