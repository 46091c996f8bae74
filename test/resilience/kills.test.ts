/** SIGKILL at seeded points of real processes. `HEADWATER_PROPERTY_RUNS=100` tries that many of each kind. */
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { storeOwner } from '@/lib/access/viewer';
import { formatTime } from '@/lib/model/time';
import type { Service } from '@/lib/server/service';
import { readEvent } from '@/lib/sources/openlineage/event';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { packageRoot } from '@/lib/store/package-root';
import { runs, timeout } from '@/test/properties/settings';
import { declare, writeExport } from '@/test/support/export-files';
import { headwater, type Launch, startHeadwater } from '@/test/support/product';
import { runEvent } from '@/test/support/run-events';
import type { SystemRow } from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { SystemCatalog } from '@/test/warehouse/system-catalog';
import type { Counts, KillPoint } from './killer';
import { SOURCE_CATALOG, withService } from './local-source';
import { call, times } from './raw-http';
import { daysAgo, graphOf, HISTORY, STATEMENT } from './world';

/** So that some stores are killed again while they recover. */
const KILLS_IN_A_ROW = 5;

// In the checkout, where the children find its packages.
mkdirSync(path.join(packageRoot, '.cache'), { recursive: true });
const folder = mkdtempSync(path.join(packageRoot, '.cache', 'kills-'));
const inFolder = (...names: string[]) => path.join(folder, ...names);
const EMPTY = inFolder('empty');

beforeAll(async () => {
  await build({
    entryPoints: ['killer.ts', 'sync-child.ts'].map((name) => path.join(import.meta.dirname, name)),
    outdir: folder,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    // As in the built product: one file loads far quicker than its hundreds.
    alias: { zod: path.join(packageRoot, 'node_modules/zod') },
  });
  await withService(EMPTY, undefined, async () => {});
});
afterAll(() => rmSync(folder, { recursive: true }));

function copyOf(store: string): string {
  const copy = mkdtempSync(inFolder('store-'));
  cpSync(store, copy, { recursive: true });
  return copy;
}

async function sourceOf(name: string, rows: SystemRow[][]): Promise<string> {
  mkdirSync(inFolder(name));
  const file = inFolder(name, 'unity.duckdb');
  const engine = await openDuckDb(file);
  await (await SystemCatalog.create(engine, SOURCE_CATALOG)).add(...rows);
  await engine.close();
  return file;
}

const killedAt = (point?: KillPoint): Launch['env'] => ({
  NODE_OPTIONS: `--import=${pathToFileURL(inFolder('killer.js'))}`,
  KILL_AT: JSON.stringify(point ?? null),
});

/** Half are in writes that last, though those are few: a transaction that is cut off leaves the same wherever. */
function pointsAmong(counts: Counts, numRuns: number): KillPoint[] {
  const ofKind = (kind: keyof Counts) =>
    fc.record({ kind: fc.constant(kind), nth: fc.integer({ min: 1, max: counts[kind] }), delay: fc.nat(8) });
  return fc.sample(fc.oneof(ofKind('pending'), ofKind('lasting')), { ...runs(1), numRuns });
}

interface Work {
  kills: number;
  /** The store that it starts from. */
  before: string;
  run(data: string, env: Launch['env']): ReturnType<typeof headwater>;
  /** What a process that starts afterwards does, and is left to finish. */
  again(data: string): Promise<object>;
}

/** Gives the graph of the undisturbed run. */
async function survivesKills({ kills, before, run, again }: Work): Promise<object> {
  const undisturbed = copyOf(before);
  const { status, err } = await run(undisturbed, killedAt());
  expect(status, err).toBe(0);
  const expected = await withService(undisturbed, undefined, graphOf);

  let left = runs(kills).numRuns;
  const points = pointsAmong(JSON.parse(/Counted: (.*)/.exec(err)![1]), 10 * left);
  while (left > 0) {
    const data = copyOf(before);
    const landed: string[] = [];
    let hasFinished = false;
    while (!hasFinished && left > 0 && landed.length < KILLS_IN_A_ROW) {
      const point = points.pop()!;
      // A run that recovers has less to do, so its point comes sooner. If it ends first, that is no kill.
      const nth = landed.length === 0 ? point.nth : Math.ceil(point.nth / 4);
      const { status, signal, err } = await run(data, killedAt({ ...point, nth }));
      hasFinished = status === 0 && signal === undefined && landed.length > 0;
      if (hasFinished) continue;
      expect([signal, err]).toEqual(['SIGKILL', expect.stringContaining('Killed in: ')]);
      landed.push(/Killed in: .*/.exec(err)![0]);
      left--;
    }
    const graph = await (hasFinished ? withService(data, undefined, graphOf) : again(data));
    expect(graph, landed.join('\n')).toEqual(expected);
    rmSync(data, { recursive: true });
  }
  return expected;
}

const thenGraph = (work: (service: Service) => Promise<unknown>) => (service: Service) =>
  work(service).then(() => graphOf(service));

function syncOf(source: string, options: object): Work['run'] {
  return (data, env) =>
    headwater([data, source, JSON.stringify(options)], { cli: inFolder('sync-child.js'), env });
}

test(
  'an import that is killed and run again gives the graph of an undisturbed one',
  { timeout },
  async () => {
    const files = inFolder('export');
    const events = runEvent(daysAgo(12), 'raw.e#x -> mart.e#x');
    writeExport(files, [...HISTORY.flat(), ...events, ...declare('edges', ['mart.m#x -> mart.d#x'])]);
    const asOf = daysAgo(15);
    const graph = await survivesKills({
      kills: thorough ? 22 : 2,
      before: EMPTY,
      run: (data, env) => headwater(['import', files, '--as-of', formatTime(asOf), '--data', data], { env }),
      again: (data) =>
        withService(
          data,
          undefined,
          thenGraph((service) => service.import([files], { asOf, by: storeOwner().name })),
        ),
    });
    expect(Object.keys(graph)).toEqual(
      expect.arrayContaining([
        '25 days ago: raw.a#y -> mart.m#y',
        '10 days ago: raw.b#x -> mart.m#x',
        '0 days ago: raw.e#x -> mart.e#x',
        '0 days ago: mart.m#x -> mart.d#x',
      ]),
    );
  },
);

test('so does a sync', { timeout }, async () => {
  const source = await sourceOf('synced', [...HISTORY, STATEMENT]);
  const graph = await survivesKills({
    kills: thorough ? 14 : 2,
    before: EMPTY,
    run: syncOf(source, {}),
    again: (data) =>
      withService(
        data,
        source,
        thenGraph((service) => service.sync({})),
      ),
  });
  expect(graph).toMatchObject({ '0 days ago: gold.g#y ~> gold.h': [expect.anything()] });
  expect(graph).not.toHaveProperty(['0 days ago: raw.b#x -> mart.m#x']);
});

test('so does a replay of rows that came late', { timeout }, async () => {
  const before = copyOf(EMPTY);
  await withService(before, await sourceOf('early', HISTORY.slice(0, 2)), (service) => service.sync({}));
  const range = { from: daysAgo(39), to: daysAgo(1) };
  const source = await sourceOf('late', HISTORY);
  // A replay that got as far as being recorded goes on unasked, as it does in a server.
  const resume = async ({ replays }: Service) =>
    (await replays.latest()) ? replays.resumeIfDue().then(() => replays.idle()) : replays.run(range);
  const graph = await survivesKills({
    kills: thorough ? 14 : 2,
    before,
    run: syncOf(source, range),
    again: (data) => withService(data, source, thenGraph(resume)),
  });
  expect(graph).toHaveProperty(['10 days ago: raw.b#x -> mart.m#x']);
  expect(graph).not.toHaveProperty(['10 days ago: raw.a#y -> mart.m#y']);
});

test(
  'a server that is killed while events are pushed loses none that it acknowledged',
  { timeout },
  async () => {
    const data = copyOf(EMPTY);
    const sent: object[] = [];
    const unanswered: object[] = [];
    // From the end of the first batch. Each has dozens of pending writes, and each push two that last.
    for (const point of pointsAmong({ pending: 40, lasting: 12 }, runs(thorough ? 4 : 2).numRuns)) {
      const env = killedAt({ ...point, after: 'DELETE FROM inbox' });
      const server = await startHeadwater(['serve', '--data', data], { env });
      async function produce() {
        for (;;) {
          const [{ event }] = runEvent(daysAgo(1) + sent.length, `raw.p#c${sent.length} -> mart.p#x`);
          sent.push(event);
          const reply = await call(`${server.url}/api/v1/lineage`, { body: JSON.stringify(event) }).catch(
            () => {},
          );
          if (!reply) return unanswered.push(event);
          expect(reply.status).toBe(200);
          await sleep(400);
        }
      }
      await Promise.all(times(3, produce));
      expect([await server.stop(), server.messages()]).toEqual([
        null,
        expect.stringContaining('Killed in: '),
      ]);
    }
    expect(sent.length).toBeGreaterThan(unanswered.length);

    const taking = (events: object[]) =>
      thenGraph(({ inbox }) => inbox.accept(events.map(readEvent)).then(() => inbox.drain()));
    const graph = await withService(data, undefined, taking(unanswered));
    expect(Object.keys(graph)).toHaveLength(sent.length);
    expect(graph).toEqual(await withService(copyOf(EMPTY), undefined, taking(sent)));
  },
);
