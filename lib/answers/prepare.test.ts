import { expect, onTestFinished, test } from 'vitest';
import { formatTime, HOUR } from '@/lib/model/time';
import { readEvent } from '@/lib/sources/openlineage/event';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { takeEvents } from '@/lib/sync/events';
import { fold } from '@/lib/sync/fold';
import { borrowed } from '@/test/support/headwater';
import { Headwater } from '@/test/support/open-store';
import { runEvent } from '@/test/support/run-events';
import { readAhead } from './prepare';

async function answersOf(headwater: Headwater) {
  const { nodes, data } = await headwater.ask('trace', { node: 'farm.ops.a.kg', direction: 'down' });
  const { badges } = await headwater.ask('badges', { node: 'farm.ops.b' });
  return { version: data.version, reached: nodes.map(({ dataset }) => dataset), status: badges[0].status };
}

test('a version that is read ahead shows only afterwards, and then with its quality already read', async () => {
  const engine = await openDuckDb(':memory:');
  onTestFinished(() => engine.close());
  const asked: string[] = [];
  const rows: typeof engine.rows = (statement, parameters) => {
    asked.push(statement.name);
    return engine.rows(statement, parameters);
  };
  const headwater = await Headwater.open({ engine: { ...borrowed(engine), rows }, index: true });
  await headwater.indexReady();
  const store = (...events: ReturnType<typeof runEvent>) =>
    headwater.store.write(async (transaction) => {
      const read = events.map(({ event }) => readEvent(event));
      await fold(transaction, { facts: await takeEvents(transaction, read) });
    });
  const [earlier, later] = [Date.now() - 2 * HOUR, Date.now() - HOUR];
  const load = 'farm.ops.a#kg -> farm.ops.b#kg';
  await store(...runEvent(earlier, load, { job: 'load', run: formatTime(earlier) }));
  await headwater.refresh();
  await store(
    ...runEvent(later, load, { job: 'load', run: formatTime(later), type: 'FAIL' }),
    ...runEvent(later, 'farm.ops.b#kg -> farm.ops.c#kg', { job: 'copy' }),
  );

  let meanwhile;
  await headwater.lineage.refresh(async (version) => {
    await readAhead(headwater.visible(), version);
    meanwhile = await answersOf(headwater);
  });
  expect(meanwhile).toEqual({ version: 1, reached: ['farm.ops.b'], status: 'unknown' });

  expect(asked.splice(0)).toContain('queries/quality/processes');
  expect(await answersOf(headwater)).toEqual({
    version: 2,
    reached: ['farm.ops.b', 'farm.ops.c'],
    status: 'failed',
  });
  expect(asked.filter((name) => name.startsWith('queries/quality/'))).toEqual([]);
});
