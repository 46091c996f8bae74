import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { DAY, formatTime, HOUR, MINUTE, startOfDay } from '@/lib/model/time';
import { Desk } from '@/lib/server/desk';
import { event, table } from '@/lib/sources/openlineage/fixtures';
import { march } from '@/test/support/notation';
import { syncedService } from '@/test/support/synced-service';
import { ran, write } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';
import { Replays } from './replays';

const NOW = march(20);
const edge = (name: string) => `raw.${name}#x -> mart.all#x`;
const isRead = (name: string) => name === 'sync/source: lineage';

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: NOW }));
afterEach(() => void vi.useRealTimers());

describe('reconciliation', () => {
  async function setUp(env = {}) {
    const context = await syncedService({ HEADWATER_LOOKBACK_DAYS: '12', ...env });
    const dayAgo = async (ago: number) =>
      (await context.desk.operate('reconciliation', { days: 60 })).days.find(
        ({ day }) => Date.parse(day) === startOfDay(NOW - ago * DAY),
      );
    return { ...context, dayAgo };
  }

  test('goes through the look-back a few days at a time, repairs a hole, and lets the source expire rows', async () => {
    const { system, pass, reconcile, edges, dayAgo, service, beforeQuery } = await setUp();
    await system.add(write(NOW - 10 * DAY, edge('a')), write(NOW - 5 * DAY, edge('b')));
    await pass();
    expect(await dayAgo(10)).toMatchObject({ state: 'unchecked', source_rows: null, taken_rows: 2 });
    await system.add(write(NOW - 10 * DAY, edge('late')));

    const { version } = await service.store.head();
    expect((await reconcile()).message).toBe('Checked 8 days, and read 0 missing rows.');
    expect((await service.store.head()).version).toBe(version);
    expect(await dayAgo(5)).toMatchObject({ state: 'complete', source_rows: 2, taken_rows: 2 });
    expect((await reconcile()).message).toBe('Checked 3 days, and read 2 missing rows.');
    expect(await edges()).toEqual(['a', 'b', 'late'].map(edge));
    expect(await dayAgo(10)).toMatchObject({
      state: 'repaired',
      source_rows: 4,
      taken_rows: 4,
      late_rows: 2,
    });
    beforeQuery(() => expect.unreachable());
    expect((await reconcile()).message).toBe('No day was due.');

    beforeQuery(() => {});
    for (const name of ['table_lineage', 'column_lineage'] as const) await system.set(name, []);
    vi.advanceTimersByTime(3 * DAY);
    expect(await reconcile()).toMatchObject({ batches: 0 });
    expect(await dayAgo(5)).toMatchObject({ state: 'expired', source_rows: 0, taken_rows: 2 });
    expect(await edges()).toHaveLength(3);
  });

  test('claims no row that came after the count, or that was away while the batch read', async () => {
    const { system, pass, edges, beforeQuery } = await setUp();
    const away = write(NOW - 2 * HOUR, edge('away'));
    await system.add(away);
    beforeQuery(async ({ name }) => {
      if (isRead(name))
        for (const each of ['table_lineage', 'column_lineage'] as const) await system.set(each, []);
    });
    await pass();
    expect(await edges()).toEqual([]);

    await system.add(away);
    let isLate = true;
    beforeQuery(async ({ name }) => {
      if (!isRead(name) || !isLate) return;
      isLate = false;
      await system.add(write(NOW - 2 * HOUR, edge('between')));
    });
    await pass();
    expect(await pass()).toMatchObject({ batches: 1, newEdges: 0 });
    expect(await pass()).toMatchObject({ batches: 0 });
    expect(await edges()).toEqual(['away', 'between'].map(edge));
  });

  test('reads the past again once catalogs are let in, and a store from before the ledger once', async () => {
    const { system, pass, reconcile, edges, env, dayAgo, service } = await setUp({
      HEADWATER_LOOKBACK_DAYS: '8',
      HEADWATER_EXCLUDE_CATALOGS: 'shop',
    });
    const text = 'INSERT INTO farm.mart.all SELECT x FROM shop.raw.b WHERE y > 1';
    await system.add(write(NOW - 6 * DAY, edge('a')), ran(NOW - 5 * DAY, text, 'shop.raw.b#x -> mart.all#x'));
    await pass();
    await reconcile();
    expect(await edges()).toEqual([edge('a')]);

    env.HEADWATER_EXCLUDE_CATALOGS = 'system';
    expect(await dayAgo(5)).toMatchObject({ state: 'unchecked' });
    expect(await reconcile()).toMatchObject({ rows: 2 });
    const all = [edge('a'), 'shop.raw.b#x -> mart.all#x', 'shop.raw.b#y ~> mart.all'];
    expect(await edges()).toEqual(all);

    for (const name of ['ledger', 'reconciled_day'])
      await service.store.engine.run({ name: 'test', text: `DELETE FROM ${name}` });
    expect(await reconcile()).toMatchObject({ rows: 4, newWrites: 0, newEdges: 0 });
    expect([await edges(), await dayAgo(6)]).toMatchObject([all, { source_rows: 2, taken_rows: 2 }]);
  });

  test('marks a day incomplete while a table fails, and reads nothing before the horizon', async () => {
    const { system, reconcile, edges, dayAgo, service, beforeQuery, desk } = await setUp();
    const horizon = startOfDay(NOW) - 4 * DAY;
    const head = service.store.head.bind(service.store);
    vi.spyOn(service.store, 'head').mockImplementation(async () => ({ ...(await head()), horizon }));
    await system.add(write(NOW - 5 * DAY, edge('pruned')), write(NOW - 2 * DAY, edge('a')));
    beforeQuery(({ name, text }) => {
      if (name.endsWith('period-count') && text.includes('`history`')) throw new Error('Internal error');
    });
    await expect(reconcile()).rejects.toThrow('Internal error');
    expect(await dayAgo(2)).toMatchObject({ state: 'incomplete' });
    expect((await desk.operate('reconciliation', {})).summary).toContain(
      '4 of the 4 days checked could not be read whole',
    );

    beforeQuery(() => {});
    vi.advanceTimersByTime(MINUTE);
    await desk.operate('start-replay', { from: formatTime(NOW - 9 * DAY), only_missing: true });
    await service.replays.idle();
    expect([await dayAgo(2), await dayAgo(0)]).toMatchObject([{ state: 'repaired' }, { state: 'complete' }]);
    expect(await edges()).toEqual([edge('a')]);
    await expect(desk.sync({ to: horizon })).rejects.toThrow('keeps no history before');
  });
});

test('a first sync that a pruning interrupts still takes the edges from before the horizon', async () => {
  const { service, system, pass, edges, beforeQuery } = await syncedService({
    HEADWATER_LOOKBACK_DAYS: '200',
  });
  await system.add(write(NOW - 190 * DAY, edge('first')), write(NOW - 100 * DAY, edge('yearly')));
  beforeQuery(({ name }, { from_time }) => {
    if (isRead(name) && Date.parse(`${from_time}`) > NOW - 150 * DAY) throw new Error('Connection reset');
  });
  await expect(pass()).rejects.toThrow('Connection reset');
  const horizon = startOfDay(NOW) - 30 * DAY;
  await service.store.engine.run({ name: 'test', text: `INSERT INTO pruning VALUES (${horizon}, 1, 0, 1)` });

  beforeQuery(() => {});
  await pass();
  expect(await edges()).toEqual(['first', 'yearly'].map(edge));
});

describe('a replay', () => {
  const RANGE = { from: NOW - 90 * DAY, to: NOW - 10 * DAY };
  const ASKED = { from: formatTime(RANGE.from), to: formatTime(RANGE.to) };

  /** One write in each of the range's three slices. */
  async function setUp() {
    const context = await syncedService({ HEADWATER_LOOKBACK_DAYS: '1' });
    await context.system.add(...[80, 50, 20].map((ago) => write(NOW - ago * DAY, edge(`d${ago}`))));
    const reads: number[] = [];
    return {
      ...context,
      reads,
      replay: async () => (await context.desk.operate('replay', {})).replay,
      /** `act` runs before the replay takes the rows of so many days ago. */
      beforeReading(days: number, act: () => unknown) {
        context.beforeQuery(async ({ name }, { from_time }) => {
          if (!isRead(name)) return;
          const ago = Math.round((NOW - Date.parse(`${from_time}`)) / DAY);
          if (ago === days) await act();
          reads.push(ago);
        });
      },
    };
  }

  test('that failed goes on where it was when asked again, and reads everything once more when it is done', async () => {
    const { desk, edges, beforeReading, replay, reads } = await setUp();
    beforeReading(50, () => Promise.reject(new Error('Connection reset with dapi-of-the-sync')));
    await expect(desk.sync(RANGE)).rejects.toThrow('Connection reset');
    expect(await replay()).toMatchObject({
      state: 'failed',
      progress: 0.4,
      error: expect.not.stringContaining('dapi'),
    });

    beforeReading(0, () => {});
    expect(await desk.sync(RANGE)).toMatchObject({ batches: 3, rows: 6, newEdges: 3 });
    expect([reads, await edges()]).toEqual([[80, 50, 20], ['d20', 'd50', 'd80'].map(edge)]);
    expect(await desk.sync(RANGE)).toMatchObject({ rows: 6, newEdges: 0 });
    const { work } = await desk.operate('sync-history', {});
    expect(work.map(({ kind, outcome }) => `${kind} ${outcome}`).sort()).toEqual([
      'replay failed',
      'replay ok',
      'replay ok',
    ]);
    const { entries } = await desk.operate('audit', { action: 'sync' });
    expect(entries.map(({ subject }) => subject)).toEqual(Array(3).fill(`${ASKED.from} to ${ASKED.to}`));
  });

  test('that was interrupted is taken up unasked, and keeps another from starting', async () => {
    const { service, desk, beforeReading, replay, reads } = await setUp();
    const stop = new AbortController();
    const earlier = new Replays(service, stop.signal);
    beforeReading(50, () => stop.abort());
    await expect(earlier.run(RANGE)).rejects.toThrow('interrupted');
    expect(await replay()).toMatchObject({ state: 'running', progress: 0.8 });
    await expect(desk.sync({ from: NOW - DAY })).rejects.toThrow('headwater replay cancel');

    await service.replays.resumeIfDue();
    await service.replays.idle();
    expect([reads, await replay()]).toMatchObject([[80, 50, 20], { state: 'done', report: { rows: 6 } }]);
  });

  test('that keeps failing is given up', async () => {
    const { service, desk, beforeReading, replay } = await setUp();
    const fail = vi.fn(() => Promise.reject(new Error('Internal error')));
    beforeReading(80, fail);
    await desk.operate('start-replay', ASKED);
    for (let turn = 0; turn < 7; turn++) {
      await service.replays.idle();
      vi.advanceTimersByTime(5 * MINUTE);
      await service.replays.resumeIfDue();
    }
    expect(fail).toHaveBeenCalledTimes(5);
    expect((await replay())?.summary).not.toContain('try again');
  });

  test('lets a pushed event in while it fetches, and a pass between its batches, and can be cancelled', async () => {
    const { service, desk, system, pass, edges, beforeQuery, replay } = await setUp();
    await system.add(write(NOW - HOUR, edge('today')));
    let meanwhile: string[] = [];
    beforeQuery(async ({ name }, { from_time }) => {
      if (isRead(name) && (await edges()).length === 0) {
        await desk.receive([event('COMPLETE', 0, { inputs: [table('a')], outputs: [table('b')] })]);
        await service.inbox.drain();
      }
      if (!name.endsWith('period-count') || from_time !== formatTime(RANGE.from + 32 * DAY)) return;
      await pass();
      meanwhile = await edges();
      await desk.operate('cancel-replay', {});
    });
    await expect(desk.sync(RANGE)).rejects.toThrow('cancelled');
    expect(meanwhile).toEqual(['main.a => main.b', edge('d80'), edge('today')]);
    await service.replays.resumeIfDue();
    expect([await edges(), await replay()]).toMatchObject([meanwhile, { state: 'cancelled' }]);
    await expect(desk.operate('cancel-replay', {})).rejects.toThrow('No replay is under way');
    await expect(new Desk(service, restrictedTo(['farm'])).operate('replay', {})).rejects.toMatchObject({
      code: 'forbidden',
    });
  });
});
