/** Delta has no transaction over several tables, so these hold by versions and the writer's lease. */
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { HOUR } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { Store, type Transaction } from '@/lib/store/store';
import { thorough } from '@/test/support/thorough';
import { createScratchSchema, type ScratchSchema } from './engine';

const sql = (text: string) => ({ name: 'writers test', text });

let scratch: ScratchSchema;
let first: Store;
let second: Store;

beforeAll(async () => {
  scratch = await createScratchSchema();
  // Together, as instances start: both try to make the tables.
  [first, second] = await Promise.all([0, 1].map(async () => Store.open(await scratch.open())));
});
afterAll(async () => {
  vi.useRealTimers();
  await Promise.all([first.close(), second.close()]);
  await scratch.drop();
});

const addNode = (transaction: Transaction, name: string) =>
  transaction.run(sql("INSERT INTO node SELECT 0, '', :name, :version"), {
    name,
    version: transaction.version,
  });

const nodes = () =>
  queryAll(
    first.engine,
    sql('SELECT name, version FROM node ORDER BY version, name'),
    {},
    z
      .object({ name: z.string(), version: z.number() })
      .transform(({ name, version }) => `${version} ${name}`),
  );

test('two processes that write at once take turns', async () => {
  const steps: string[] = [];
  await Promise.all(
    [first, second].map((store) =>
      store.write(async (transaction) => {
        steps.push(`start ${transaction.version}`);
        await addNode(transaction, 'kept');
        steps.push(`end ${transaction.version}`);
      }),
    ),
  );
  expect(steps).toEqual(['start 1', 'end 1', 'start 2', 'end 2']);
  expect(await nodes()).toEqual(['1 kept', '2 kept']);
});

test.runIf(thorough)(
  'a writer that stalls past its lease is unseen, is undone by the next, and can write no more',
  async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const stalled = first.write(async (transaction) => {
      await addNode(transaction, 'lost');
      await transaction.run(sql('INSERT INTO span SELECT 0, 0, 0, 0, 1, 1, :retired'), {
        retired: transaction.version,
      });
      expect(await second.head()).toMatchObject({ version: 2 });

      vi.advanceTimersByTime(HOUR);
      await second.write((next) => addNode(next, 'next'));
      await addNode(transaction, 'too late');
    });
    await expect(stalled).rejects.toMatchObject({ code: 'store_busy' });

    expect(await first.head()).toMatchObject({ version: 3 });
    expect(await nodes()).toEqual(['1 kept', '2 kept', '3 next']);
    expect(await queryAll(first.engine, sql('SELECT retired FROM span'), {}, z.unknown())).toEqual([
      { retired: null },
    ]);
  },
);
