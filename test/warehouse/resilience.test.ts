/** Whole syncs through the real driver, with faults and kills in their way, against one that is undisturbed. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { formatTime } from '@/lib/model/time';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Engine } from '@/lib/store/engine';
import { Lease } from '@/lib/store/lease';
import { queryAll } from '@/lib/store/query';
import { SOURCE_CATALOG, withService } from '@/test/resilience/local-source';
import { daysAgo, graphOf, HISTORY } from '@/test/resilience/world';
import { writeExport } from '@/test/support/export-files';
import { spawnHeadwater } from '@/test/support/product';
import { job, run, type SystemRow } from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { createScratchSchema, type ScratchSchema } from './engine';
import { onWorkspace, SystemCatalog } from './system-catalog';
import { dropAnswer, type Fault, startWorkspace, status, type Workspace } from './workspace';

const sql = (text: string) => ({ name: 'resilience test', text });

describe.runIf(thorough && !onWorkspace)('a sync', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-faults-'));
  const sourceFile = path.join(folder, 'unity.duckdb');
  let system: SystemCatalog;
  let scratch: ScratchSchema;
  let engine: Engine;
  let workspace: Workspace;
  let env: Record<string, string>;
  let undisturbed: object;

  async function fillSource(rows: SystemRow[][]) {
    rmSync(sourceFile, { force: true });
    const source = await openDuckDb(sourceFile);
    await (await SystemCatalog.create(source, SOURCE_CATALOG)).add(...rows);
    await source.close();
  }

  beforeAll(async () => {
    [scratch, workspace] = await Promise.all([createScratchSchema(), startWorkspace()]);
    engine = await scratch.open();
    const schema = scratch.env.HEADWATER_SCHEMA!;
    system = await SystemCatalog.create(engine, schema);
    await system.add(...HISTORY);
    env = {
      ...workspace.env,
      HEADWATER_SCHEMA: schema,
      HEADWATER_SOURCE_CATALOGS: schema,
      // One slice, so one batch.
      HEADWATER_LOOKBACK_DAYS: '31',
      HEADWATER_DASHBOARDS: 'off',
      HEADWATER_EXTERNAL_LINEAGE: 'off',
      HEADWATER_FEDERATION: 'off',
    };

    // Makes the store's tables.
    await (await open()).close();

    await fillSource(HISTORY);
    undisturbed = await withService(path.join(folder, 'undisturbed'), sourceFile, async (service) => {
      await service.sync({});
      return graphOf(service);
    });
  });
  afterEach(() => workspace.mend());
  afterAll(async () => {
    workspace.stop();
    await engine.close();
    await scratch.drop();
    rmSync(folder, { recursive: true });
  });

  const open = (data?: string) => Service.open({ ...readSettings(env, data), index: false }, console.warn);
  const column = (text: string) =>
    queryAll(
      engine,
      sql(text),
      {},
      z.object({ value: z.unknown() }).transform(({ value }) => value),
    );

  /** Resolves once the first statement that matches has met the fault. */
  function at(statement: RegExp, fault: Fault = ({ forward }) => forward()): Promise<void> {
    let isDue = true;
    return new Promise((resolve) => {
      const once: Fault = (exchange) => {
        if (!isDue || !statement.test(exchange.request.statement!)) return exchange.forward();
        isDue = false;
        resolve();
        return fault(exchange);
      };
      workspace.fail('ExecuteStatement', once, Infinity);
    });
  }

  /** Kills a command as its batch adds to a table, and lets its leases run out. */
  async function killAt(table: string, args: string[]) {
    const newest = 'SELECT coalesce(max(version), 0) AS value FROM batch';
    const before = await column(newest);
    const reached = at(new RegExp(`INSERT INTO ${table}\\b`));
    const command = spawnHeadwater(args, { env });
    await Promise.race([reached, command.exited]);
    // The statement goes on without its client.
    expect(await command.stop('SIGKILL'), command.messages()).toBe(null);
    const uncommitted = `SELECT count(*) > 0 AS value FROM ${table} WHERE version > ${Number(before[0])}`;
    await expect.poll(() => column(uncommitted), { interval: 1000 }).toEqual([true]);
    expect(await column(newest)).toEqual(before);
    for (const lease of ['writer_lease', 'replay'])
      await engine.run(sql(`UPDATE ${lease} SET expires_at = 0`));
    workspace.mend();
  }

  /** Does the same to the store on Delta and to the undisturbed one, and gives their graph. */
  async function expectSameAfter(work: (service: Service) => Promise<unknown>) {
    const thenGraph = (service: Service) => work(service).then(() => graphOf(service));
    const service = await open();
    const graph = await thenGraph(service).finally(() => service.close());
    expect(graph).toEqual(await withService(path.join(folder, 'undisturbed'), sourceFile, thenGraph));
    return graph;
  }

  /** Every seventh call meets the next of these. Gives the count of those that did. */
  function every7th(method: string, faults: Fault[]): () => number {
    let calls = 0;
    const sometimes: Fault = (exchange) =>
      ++calls % 7 === 0 ? faults[(calls / 7) % faults.length](exchange) : exchange.forward();
    workspace.fail(method, sometimes, Infinity);
    return () => Math.floor(calls / 7);
  }

  test('into an embedded store outlasts 429, 503 and dropped connections', async () => {
    const service = await open(path.join(folder, 'embedded'));
    try {
      // Longer than any statement is tried again, so this pass fails.
      workspace.fail('FetchResults', dropAnswer, Infinity);
      await expect(service.sync({})).rejects.toThrow('Could not reach the warehouse');
      workspace.mend();
      // A result that is broken off is not asked for again, so this one may fail too.
      const met = [every7th('FetchResults', [dropAnswer, status(429)])];
      await service.sync({}).catch(({ code }) => expect(code).toMatch(/unavailable|warehouse_starting/));
      workspace.mend();
      met.push(
        every7th('ExecuteStatement', [status(429), status(503)]),
        every7th('GetOperationStatus', [dropAnswer, status(503)]),
      );
      await service.sync({});
      expect(await graphOf(service)).toEqual(undisturbed);
      expect(Math.min(...met.map((count) => count()))).toBeGreaterThan(0);
    } finally {
      await service.close();
    }
  });

  test('into Delta is killed twice in its batch, stopped while it undoes that, and then completed', async () => {
    for (const table of ['node', 'write_log']) await killAt(table, ['sync']);

    const hung = at(/DELETE FROM \w+ WHERE version/, () => new Promise(() => {}));
    const server = spawnHeadwater(['serve', '--port', '0'], { env });
    await Promise.race([hung, server.exited]);
    expect(await server.stop(), server.messages()).toBe(0);
    const holders = ['writer_lease', 'sync_lease'].map((lease) => `SELECT holder AS value FROM ${lease}`);
    await expect.poll(() => column(holders.join(' UNION ALL ')), { interval: 1000 }).toEqual(['', '']);
    workspace.mend();

    const met = every7th('ExecuteStatement', [status(429), status(503)]);
    const service = await open();
    try {
      await service.sync({});
      workspace.mend();
      expect(met()).toBeGreaterThan(5);
      expect(await graphOf(service)).toEqual(undisturbed);
    } finally {
      await service.close();
    }
  });

  test('is followed by an import that is killed, and then run again', async () => {
    const files = path.join(folder, 'export');
    writeExport(files, run('REPLACE', daysAgo(12), 'raw.e#x -> mart.m#x', job('4', 'r6')));
    await killAt('edge', ['import', files]);
    const graph = await expectSameAfter((service) => service.import([files], {}));
    expect(graph).toHaveProperty(['10 days ago: raw.e#x -> mart.m#x']);
  });

  test('is followed by a replay that is killed, and then resumed', async () => {
    const late = run('REPLACE', daysAgo(11), 'raw.f#x -> mart.m#x', job('5', 'r7'));
    await Promise.all([system.add(late), fillSource([...HISTORY, late])]);
    const range = { from: daysAgo(13), to: daysAgo(9) };
    await killAt('write_log', ['sync', '--from', formatTime(range.from), '--to', formatTime(range.to)]);
    const graph = await expectSameAfter((service) => service.sync(range));
    expect(graph).toHaveProperty(['10 days ago: raw.f#x -> mart.m#x']);
    expect(graph).not.toHaveProperty(['10 days ago: raw.e#x -> mart.m#x']);
  });

  test('does not keep a lease whose claim it never heard the answer to', async () => {
    const client = await open();
    const lost = at(/UPDATE sync_lease SET holder = :holder/, async (exchange) => {
      await exchange.forward();
      await expect.poll(() => column("SELECT holder <> '' AS value FROM sync_lease")).toEqual([true]);
      return status(502)(exchange);
    });
    await expect(new Lease(client.store.engine, 'sync_lease').take(true)).rejects.toThrow('Could not reach');
    await Promise.all([lost, client.close()]);
    expect(await column('SELECT holder AS value FROM sync_lease')).toEqual(['']);
  });
});
