/** Several servers on one store. The services run on DuckDB, told to behave as a store that processes share. */
import PQueue from 'p-queue';
import { pino } from 'pino';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { storeOwner } from '@/lib/access/viewer';
import { FRESHNESS_TARGET } from '@/lib/model/freshness';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { openStoreEngine } from '@/lib/server/setup/engines';
import { readSettings } from '@/lib/server/setup/settings';
import { keepSyncing } from '@/lib/server/upkeep/keep-syncing';
import { Replays } from '@/lib/server/upkeep/replays';
import { Upkeep } from '@/lib/server/upkeep/upkeep';
import { readEvent } from '@/lib/sources/openlineage/event';
import type { Engine, Statement } from '@/lib/store/engine';
import { currentLags } from '@/lib/store/lag';
import { Lease } from '@/lib/store/lease';
import { statements } from '@/lib/store/statements';
import { onWarehouse, openTestEngine } from '@/test/support/engine';
import { borrowed } from '@/test/support/headwater';
import { march, showEdge } from '@/test/support/notation';
import { runEvent } from '@/test/support/run-events';
import { columns, tables, write } from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { workSince } from '@/test/support/work';
import { SystemCatalog } from '@/test/warehouse/system-catalog';

vi.mock('@/lib/server/setup/engines');
// They are made in a way that only a real warehouse takes.
vi.mock('@/lib/store/views');

const NOW = march(20);
const { setTimeout: realTimeout } = globalThis;
afterEach(() => void vi.useRealTimers());

test.runIf(thorough || !onWarehouse)(
  'a lease has one holder, rests as long as it was asked to, and outlives no dead holder',
  async () => {
    const engine = await openTestEngine();
    onTestFinished(() => engine.close());
    await engine.run(statements('migrations/004-instances')[0]);
    vi.useFakeTimers({ toFake: ['Date'], now: NOW });
    const [first, second, third] = [1, 2, 3].map(() => new Lease(engine, 'sync_lease'));

    expect(await first.take()).toEqual({ state: 'taken' });
    expect(await second.take(true)).toEqual({ state: 'held' });
    await first.release(true, NOW + HOUR);
    expect(await second.take()).toEqual({ state: 'resting', freeAt: NOW + HOUR });
    expect(await second.take(true)).toEqual({ state: 'taken' });

    vi.advanceTimersByTime(5 * MINUTE);
    expect(second.isHeld).toBe(false);
    expect(await third.take()).toEqual({ state: 'taken' });
    await second.release(true);
    expect(await first.take(true)).toEqual({ state: 'held' });
    await third.release(true);
  },
);

async function sharedStore(more: Record<string, string> = { HEADWATER_SYNC_MINUTES: '60' }) {
  const engine = await openTestEngine();
  await engine.run({ name: 'test', text: "ATTACH ':memory:' AS unity" });
  const system = await SystemCatalog.create(engine, 'unity.main');
  await system.add(write(NOW - HOUR, 'raw.a#x -> mart.b#x'));
  vi.useFakeTimers({
    toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    now: NOW,
  });
  const env = {
    HEADWATER_SOURCE_CATALOGS: system.name,
    HEADWATER_LOOKBACK_DAYS: '1',
    ...more,
  };
  const stops: (() => Promise<void>)[] = [];
  onTestFinished(async () => {
    for (const stop of stops) await stop();
    await engine.close();
  });
  // Delta sends a conflicting update again; DuckDB would fail it.
  const updates = new PQueue({ concurrency: 1 });
  const passes: string[] = [];
  const sent: string[] = [];
  let busy = 0;
  let lastUse = NOW;

  async function using<Result>(work: () => Promise<Result>) {
    busy++;
    lastUse = Date.now();
    return work().finally(() => busy--);
  }

  // Chores also work between statements.
  const { run } = Upkeep.prototype;
  const chores = vi.spyOn(Upkeep.prototype, 'run').mockImplementation(function (this: Upkeep, ...call) {
    return using(() => run.apply(this, call));
  });
  onTestFinished(() => chores.mockRestore());

  async function settle() {
    for (let quiet = 0; quiet < 3; quiet = busy > 0 ? 0 : quiet + 1)
      await new Promise((resolve) => realTimeout(resolve, 1));
  }

  async function open(name: string) {
    const faults = { cutOff: false, stall: undefined as Promise<void> | undefined };
    const before = async ({ name: statement }: Statement) => {
      sent.push(statement);
      if (statement === 'sync/source/period-count') await faults.stall;
      if (statement === 'retention/compact') vi.setSystemTime(Date.now() + 10_000);
      if (faults.cutOff) throw new Error('The network is down');
    };
    const client: Engine = {
      ...borrowed(engine),
      name: 'databricks',
      transactional: false,
      run: async (...call) => (await before(call[0]), using(() => updates.add(() => engine.run(...call)))),
      async *rows(...call) {
        await before(call[0]);
        yield* await using(async () => {
          const chunks = [];
          for await (const chunk of engine.rows(...call)) chunks.push(chunk);
          return chunks;
        });
      },
      append: (...call) => (sent.push(call[0]), using(() => engine.append(...call))),
      write: (work) => using(() => engine.write(work)),
    };
    vi.mocked(openStoreEngine).mockResolvedValue(client);
    const service = await Service.open({ ...readSettings(env, undefined), index: false }, () => {});
    await service.graph();
    const sync = service.sync.bind(service);
    service.sync = (options) => (passes.push(name), sync(options));
    let stopSyncing = async () => {};
    const stop = () => stopSyncing();
    stops.push(() => stop().then(() => service.close()));
    return {
      service,
      faults,
      stop,
      start: () => void (stopSyncing = keepSyncing(service, pino({ level: 'silent' }))),
      /** Holds its passes before they read the lineage tables, until the returned function is called. */
      stall() {
        let resume!: () => void;
        faults.stall = new Promise((resolve) => (resume = resolve));
        stops.unshift(async () => resume());
        return resume;
      },
      async edges() {
        const all = [];
        for await (const page of new Desk(service, storeOwner()).edges({})) all.push(...page.map(showEdge));
        return all.sort();
      },
    };
  }

  return {
    system,
    passes,
    sent,
    instances: [await open('first'), await open('second')],
    lastUse: () => lastUse,
    /** Moves the clock, letting what each timer starts finish before the next. */
    async wait(time: number) {
      await settle();
      let over = false;
      setTimeout(() => (over = true), time);
      while (!over) await vi.advanceTimersToNextTimerAsync().then(settle);
    },
  };
}

describe.skipIf(onWarehouse)('the default timer', () => {
  test('shows a change within five minutes, though a pass takes two and the change just misses one', async () => {
    const { instances, system, passes, wait } = await sharedStore({});
    const [first, second] = instances;
    const resume = first.stall();
    first.start();
    await wait(1000);
    second.start();
    // The pass under way reads only up to when it began to.
    const ranAt = Date.now();
    await system.add(write(ranAt, 'mart.b#x -> mart.c#x'));
    await wait(109_000);
    resume();
    await wait(0);
    expect(await first.edges()).toEqual(['raw.a#x -> mart.b#x']);

    const resumes = instances.map((each) => each.stall());
    await wait(10_000 + 2 * MINUTE);
    expect(passes).toHaveLength(2);
    for (const each of resumes) each();
    const PAGE_POLL = 15_000;
    await wait(ranAt + FRESHNESS_TARGET - PAGE_POLL - Date.now());
    for (const each of instances) expect(await each.edges()).toContain('mart.b#x -> mart.c#x');
  });

  test('keeps its passes while a compaction takes many minutes', async () => {
    const { instances, wait } = await sharedStore({});
    const [{ service, start }] = instances;
    const { engine } = service.store;
    await engine.run({ name: 'test', text: 'INSERT INTO batch (version, committed_at) VALUES (16, 0)' });
    start();
    await wait(0);
    const logged = await workSince(engine, 0);
    const compaction = logged.find(({ kind }) => kind === 'compact')!;
    expect(compaction.ended_at - compaction.started_at).toBeGreaterThan(7 * MINUTE);
    const starts = logged.filter(({ kind }) => kind === 'sync').map(({ started_at }) => started_at - NOW);
    expect(starts.slice(0, 4)).toEqual([0, 2, 4, 6].map((minutes) => minutes * MINUTE));
  });

  test('sends few statements in an idle turn, and the work log has them all', async () => {
    const { instances, system, sent, wait } = await sharedStore({});
    const [{ service, start }] = instances;
    await system.add(tables('raw.a'), columns('raw.a', ['x']));
    start();
    await wait(5 * MINUTE);
    sent.length = 0;
    const before = service.meter.totals().work.statements;
    await wait(2 * MINUTE);
    expect(sent.toSorted()).toEqual([
      'queries/source-status',
      'queries/source-status',
      'source_status',
      'store/head',
      'store/lease',
      'store/lease',
      'store/lease',
      'sync/events/inbox-waiting',
      'sync/ledger/claims',
      'sync/source/period-count',
      'sync/source/table-digests',
      'work_log',
    ]);
    const { length } = sent;
    expect(service.meter.totals().work.statements - before).toBe(length);
    const logged = await workSince(service.store.engine, 0);
    const lastOf = (kind: string) => logged.findLast((work) => work.kind === kind)!.statements;
    expect(lastOf('sync') + lastOf('other')).toBe(length);
  });
});

describe.skipIf(onWarehouse)('two instances', () => {
  test('one pass runs in each interval, both show it, and neither touches the store between passes', async () => {
    const { instances, system, passes, wait, lastUse } = await sharedStore();
    for (const instance of instances) instance.start();
    await wait(16_000);
    expect(passes).toHaveLength(1);
    for (const each of instances) expect(await each.edges()).toEqual(['raw.a#x -> mart.b#x']);

    await system.add(write(NOW, 'mart.b#x -> mart.c#x'));
    const idleSince = lastUse();
    await wait(59 * MINUTE);
    expect(lastUse()).toBe(idleSince);

    await wait(MINUTE);
    expect(passes).toHaveLength(2);
    for (const each of instances) expect(await each.edges()).toContain('mart.b#x -> mart.c#x');
  });

  test('a long pass keeps its lease, and one that is stopped hands it on within seconds', async () => {
    const { instances, passes, wait } = await sharedStore();
    const [first, second] = instances;
    first.stall();
    first.start();
    await wait(1000);
    second.start();
    await wait(12 * MINUTE);
    expect(passes).toEqual(['first']);

    await first.stop();
    await wait(16_000);
    expect(passes).toEqual(['first', 'second']);
    expect(await second.edges()).toEqual(['raw.a#x -> mart.b#x']);
  });

  test('another takes over from one that dies in a pass, and reads the events that it acknowledged', async () => {
    const { instances, passes, wait } = await sharedStore();
    const [first, second] = instances;
    first.stall();
    first.start();
    await wait(1000);
    second.start();
    await first.service.inbox.accept([readEvent(runEvent(NOW, 'raw.d#x -> mart.e#x')[0].event)]);
    first.faults.cutOff = true;
    await wait(4 * MINUTE);
    expect(passes).toEqual(['first']);

    await wait(MINUTE + 16_000);
    expect(passes).toEqual(['first', 'second']);
    expect(await second.edges()).toEqual(['raw.a#x -> mart.b#x', 'raw.d#x -> mart.e#x']);
    const [pushes] = await currentLags(second.service.store.engine, Date.now());
    expect(pushes).toMatchObject({
      source: 'openlineage',
      sourceMs: 1000,
      ownMs: pushes.storedAt! - NOW - 1000,
      behindMs: 0,
    });
    expect(pushes.ownMs).toBeGreaterThan(4 * MINUTE);
  });

  test('another takes over a replay once the lease of one that was cut off has ended, and both show that', async () => {
    const { instances, system, wait } = await sharedStore();
    const [first, second] = instances;
    await system.add(write(NOW - 5 * DAY, 'raw.old#x -> mart.b#x'));
    const goOn = first.stall();
    await first.service.replays.start({ from: NOW - 50 * DAY, to: NOW - DAY });
    await wait(6 * MINUTE);
    first.faults.cutOff = true;
    goOn();
    await first.service.replays.idle();
    first.faults.cutOff = false;
    await wait(4 * MINUTE);
    expect(await first.service.replays.latest()).toMatchObject({ state: 'failed' });
    const stop = new AbortController();
    const tooSoon = new Replays(second.service, stop.signal);
    await tooSoon.resumeIfDue();
    await wait(0);
    stop.abort();
    await tooSoon.idle();
    expect(await second.edges()).toEqual([]);

    await wait(MINUTE + 1000);
    await second.service.replays.resumeIfDue();
    await second.service.replays.idle();
    expect(await second.edges()).toEqual(['raw.old#x -> mart.b#x']);
    expect(await first.service.replays.latest()).toMatchObject({ state: 'done' });

    second.stall();
    await second.service.replays.start({ from: NOW - DAY });
    expect(await first.service.replays.latest()).toMatchObject({ state: 'running', error: null });
  });

  test('events pushed to both at once go into one batch, which both show', async () => {
    const { instances } = await sharedStore();
    const edges = ['raw.d#x -> mart.e#x', 'raw.f#x -> mart.g#x'];
    for (const [at, { service }] of instances.entries())
      await service.inbox.accept([readEvent(runEvent(NOW, edges[at])[0].event)]);
    await Promise.all(instances.map(({ service }) => service.inbox.drain()));

    expect(await instances[0].service.store.head()).toMatchObject({ version: 1 });
    for (const each of instances) expect(await each.edges()).toEqual(edges);
  });
});
