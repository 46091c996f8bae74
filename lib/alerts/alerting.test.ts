/** The alert on the sync, with instances that share a store. */
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { Gate } from '@/lib/access/gate';
import { Lineage } from '@/lib/graph/lineage';
import { messageOf } from '@/lib/model/errors';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { recordSourceStatus } from '@/lib/store/source-status';
import { Store } from '@/lib/store/store';
import { recordWork, type Work } from '@/lib/store/work-log';
import { fold } from '@/lib/sync/fold';
import { flakyStore } from '@/test/support/flaky-store';
import { march } from '@/test/support/notation';
import { type Receiver, startReceiver } from '@/test/support/receiver';
import { batchOf, HOME_METASTORE, listedAt, tables, tag, write } from '@/test/support/system-rows';
import { Alerting, type Host } from './alerting';

const FIRING = 'Page: Sync stalled or failing';
const RESOLVED = 'Resolved: Sync stalled or failing';

let store: Store;
let lineage: Lineage;
let shared: ReturnType<typeof flakyStore>;
let receiver: Receiver;

async function instance(
  env = { HEADWATER_WEBHOOK: `${receiver.url}/hook` },
  more: Partial<Host> = {},
): Promise<Alerting> {
  const graph = { lineage, gate: new Gate(lineage) };
  const alerting = new Alerting({
    engine: shared.engine,
    env,
    syncBy: 'app',
    syncMinutes: 2,
    graph: async () => graph,
    warn: () => undefined,
    inWords: messageOf,
    ...more,
  });
  await alerting.follow();
  return alerting;
}

async function pass(by: Alerting, outcome: Work['outcome']) {
  const nothing = { message: 'Secret cause', row_count: 0, new_edges: 0, statements: 0, warehouse_ms: 0 };
  const work = { kind: 'sync', started_at: Date.now(), ended_at: Date.now(), outcome, ...nothing };
  by.heartbeat.note(work);
  await recordWork(store.engine, work);
  await by.turn();
}

const later = (time: number) => vi.setSystemTime(Date.now() + time);
const heard = () => receiver.take('/hook').map(({ text }) => text);

beforeAll(async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: march(10) });
  store = await Store.open(await openDuckDb(':memory:'), { homeMetastore: HOME_METASTORE });
  lineage = await Lineage.follow(store, { index: false });
  shared = flakyStore(store.engine);
  receiver = await startReceiver();
});

beforeEach(() => void later(MINUTE));

afterAll(async () => {
  vi.useRealTimers();
  receiver.stop();
  await store.close();
});

test('a first sync may take hours while it gets on', async () => {
  const only = await instance();
  for (let step = 0; step < 6; step++) {
    later(20 * MINUTE);
    const read = { state: 'ok', message: null, checked_at: Date.now(), read_until: step } as const;
    await recordSourceStatus(store.engine, [{ source: 'system.access.table_lineage', ...read }]);
    await only.look();
  }
  await pass(only, 'ok');
  expect(heard()).toEqual([]);
});

test('a pass that hangs pages once, whoever looks or restarts, and the next good one resolves it', async () => {
  const [leader, follower] = [await instance(), await instance()];
  await pass(leader, 'ok');
  await follower.follow();
  later(29 * MINUTE);
  const { statements } = shared;
  await Promise.all([leader.look(), follower.look()]);
  expect([heard(), shared.statements]).toEqual([[], statements]);

  later(2 * MINUTE);
  await leader.look();
  await follower.look();
  const restarted = await instance();
  await restarted.look();
  expect(heard()).toEqual([FIRING]);
  await pass(restarted, 'ok');
  await leader.look();
  expect(heard()).toEqual([RESOLVED]);
});

test('with the store down it goes from memory, under one id, and resolves once the store is back', async () => {
  const instances = [await instance(), await instance()];
  await pass(instances[0], 'ok');
  await instances[1].follow();
  shared.isDown = true;
  later(HOUR);
  for (const each of instances) await expect(each.look()).rejects.toThrow('down');
  for (const each of instances) await each.look();
  const [first, ...copies] = receiver.take('/hook');
  expect([first.text, copies]).toEqual([FIRING, [first]]);

  shared.isDown = false;
  await pass(instances[0], 'ok');
  await instances[1].follow();
  await instances[1].look();
  expect(heard()).toEqual([RESOLVED]);
});

test('a store that never answers holds it up for a while only', async () => {
  const only = await instance();
  await pass(only, 'ok');
  later(HOUR);
  const never = { [Symbol.asyncIterator]: () => ({ next: () => new Promise<never>(() => undefined) }) };
  const asked = vi.spyOn(shared.engine, 'rows').mockReturnValue(never);
  const now = Date.now();
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'], now });
  const looking = expect(only.look()).rejects.toThrow('did not answer');
  await vi.advanceTimersByTimeAsync(2 * MINUTE);
  vi.useFakeTimers({ toFake: ['Date'], now: now + 2 * MINUTE });
  await looking;
  asked.mockRestore();
  await pass(only, 'ok');
  expect(heard()).toEqual([FIRING, RESOLVED]);
});

test('a server that was off is given time to catch up, unless its pass fails', async () => {
  later(2 * DAY);
  const only = await instance();
  await only.look();
  expect(heard()).toEqual([]);
  await pass(only, 'failed');
  expect(JSON.stringify(receiver.posts)).not.toContain('Secret');
  expect(heard()).toEqual([FIRING]);
});

test('what looks late while the sync is down raises nothing until it is back', async () => {
  await pass(await instance(), 'ok');
  expect(heard()).toEqual([RESOLVED]);
  later(HOUR);
  const only = await instance();
  const loads = Array.from({ length: 11 }, (_, day) => write(march(day + 1, 2), 'mart.sales'));
  const listing = listedAt(march(1));
  const facts = [
    ...loads,
    write(march(12), 'raw.other'),
    tables('mart.sales', listing),
    tag('mart.sales', 'critical', '', listing),
  ];
  await store.write((batch) => fold(batch, batchOf(facts.flat())));
  await lineage.refresh();
  await only.turn();
  expect(heard(), 'it has only just started').toEqual([]);
  await pass(only, 'failed');
  expect(heard()).toEqual([FIRING]);
  await (await instance(undefined, { syncBy: undefined })).turn();
  expect(heard(), 'nor for a command that is run without the warehouse').toEqual([]);
  await pass(only, 'ok');
  expect(heard().sort()).toEqual(['Page: Dataset late (1 dataset grouped, 1 affected)', RESOLVED]);
});

test('a message waits only for a webhook that is still set', async () => {
  const only = await instance();
  receiver.answer = () => ({ status: 503 });
  later(HOUR);
  await only.look();
  expect(await only.tally()).toEqual({ page: 2, ticket: 0, waiting: 1 });
  const without = await instance({ HEADWATER_WEBHOOK: '' });
  expect(await without.tally()).toEqual({ page: 2, ticket: 0, waiting: 0 });
});

test('a server that keeps dying in its pass is given that time only once', async () => {
  receiver.answer = () => ({ status: 200 });
  later(HOUR);
  await pass(await instance(), 'ok');
  heard();
  later(DAY);
  const told = [];
  for (let start = 0; start < 4; start++) {
    const only = await instance();
    const followed = vi.spyOn(only, 'follow');
    only.watch('http://127.0.0.1');
    await vi.waitFor(() => expect(followed).toHaveResolved());
    await only.look();
    await only.close();
    told.push(heard());
    later(12 * MINUTE);
  }
  expect(told).toEqual([[], [], [], [FIRING]]);
});
