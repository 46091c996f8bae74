import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { DAY, HOUR } from '@/lib/model/time';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { queryAll } from '@/lib/store/query';
import { Store } from '@/lib/store/store';
import { march } from '@/test/support/notation';
import { batchOf, run } from '@/test/support/system-rows';
import { fold } from './fold';

test('the store grows by one row a write, never by edges times runs, and not at all by a repeat', async () => {
  const store = await Store.open(await openDuckDb(':memory:'));
  onTestFinished(() => store.close());
  const edges = Array.from({ length: 50 }, (_, column) => `raw.a#c${column} -> mart.t#c${column}`);
  const hourly = Array.from({ length: 200 }, (_, hour) => run('REPLACE', march(1) + hour * HOUR, edges));
  const take = (runs: typeof hourly) => store.write((transaction) => fold(transaction, batchOf(runs.flat())));
  async function size(table: string) {
    const count = { name: 'count', text: `SELECT count(*) AS size FROM ${table}` };
    return (await queryAll(store.engine, count, {}, z.object({ size: z.number() })))[0].size;
  }

  await take(hourly.slice(0, 120));
  expect(await take(hourly.slice(100))).toMatchObject({ newWrites: 80, newEdges: 0 });
  expect(await take(hourly)).toMatchObject({ newWrites: 0, newColumns: 0, newEdges: 0 });
  // One span for the column edges, and one for the table row beside them.
  expect(await Promise.all(['edge', 'span', 'write_log', 'statement'].map(size))).toEqual([50, 2, 200, 200]);
});

test('an event that is dated in the future counts as no newer than its batch', async () => {
  const store = await Store.open(await openDuckDb(':memory:'));
  onTestFinished(() => store.close());
  const before = Date.now();
  await store.write((batch) => fold(batch, batchOf(run('REPLACE', before + 365 * DAY, 'raw.a => mart.t'))));
  const { newest_event, committed_at } = await store.head();
  expect(newest_event).toBeGreaterThanOrEqual(before);
  expect(newest_event).toBeLessThanOrEqual(committed_at!);
});
