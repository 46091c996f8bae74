/** The faster signals, against stand-ins for the system tables and the Query History API. */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { checkHistoryApi } from '@/lib/doctor/history-checks';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { currentLags, lagHistory } from '@/lib/store/lag';
import { queryAll } from '@/lib/store/query';
import { HISTORY_API, sourceStatuses } from '@/lib/store/source-status';
import type { Query } from '@/lib/sync/early/history-api';
import { runs, timeout } from '@/test/properties/settings';
import { catalogApi, isCatalogPath } from '@/test/support/catalog-api';
import { makeCertificate } from '@/test/support/certificate';
import { allEdges, borrowed, openHeadwater } from '@/test/support/headwater';
import { historyApi, isHistoryPath } from '@/test/support/history-api';
import { lakeviewApi } from '@/test/support/lakeview';
import { march, showEdge } from '@/test/support/notation';
import { storedChecks } from '@/test/support/quality-facts';
import { update } from '@/test/support/quality-rows';
import { storedText } from '@/test/support/stored-marks';
import * as rows from '@/test/support/system-rows';
import { SystemCatalog } from '@/test/warehouse/system-catalog';
import { SyncMemory } from './memory';
import { sync, syncSettings } from './sync';

const NOW = march(20);
const INTERVAL = 2 * MINUTE;
const SECRET = 'keeper@example.com';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-history-'));
const { key, cert, certFile } = makeCertificate(folder);
afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: NOW }));
afterEach(() => void vi.useRealTimers());

const sql = (text: string) => ({ name: 'freshness test', text });

const query = (name: string, query_text: string, end = Date.now(), more: Partial<Query> = {}): Query => ({
  query_id: `farm-${name}`,
  status: 'FINISHED',
  statement_type: /^CREATE OR/.test(query_text) ? 'REPLACE' : query_text.split(' ')[0],
  query_start_time_ms: end - 20_000,
  query_end_time_ms: end,
  query_text,
  user_name: 'loader',
  query_source: { job_info: { job_id: '1', job_run_id: 'r1' } },
  ...more,
});

/** Workspace 7, whose tables all have the columns `x` and `y`. */
async function lakehouse(names: string[], more: Record<string, string> = {}) {
  const engine = await openDuckDb(':memory:');
  await engine.run(sql("ATTACH ':memory:' AS unity"));
  const system = await SystemCatalog.create(engine, 'unity.main');
  const listed = new Map(names.map((name) => [name, { columns: ['x', 'y'], altered: march(1) }]));
  const list = async () => {
    const all = [...listed];
    const tables = all.flatMap(([name, { altered }]) => rows.tables(name, { last_altered: altered }));
    const columns = all.flatMap(([name, { columns }]) => rows.columns(name, columns));
    await system.set(
      'tables',
      tables.map(({ row }) => row),
    );
    await system.set(
      'columns',
      columns.map(({ row }) => row),
    );
  };
  await list();
  for (const table of ['table_lineage', 'column_lineage', 'history'] as const) await system.set(table, []);
  await system.set(
    'catalogs',
    ['farm', 'shop'].map((catalog_name) => ({ catalog_name, catalog_owner: 'duckdb' })),
  );

  const api = { queries: [] as Query[], requests: 0, refusal: 0 };
  const server = https.createServer({ key, cert }, (request, response) => {
    if (isCatalogPath(request.url)) return catalogApi({})(request, response);
    if (!isHistoryPath(request.url)) return lakeviewApi({ dashboards: [] })(request, response);
    api.requests++;
    return api.refusal ? response.writeHead(api.refusal).end() : historyApi(api.queries)(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close().closeAllConnections(), engine.close()));
  const env = {
    DATABRICKS_HOST: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    DATABRICKS_WAREHOUSE_ID: 'w',
    DATABRICKS_TOKEN: 'dapi-sync',
    HEADWATER_CA_FILE: certFile,
    HEADWATER_SOURCE_CATALOGS: system.name,
    HEADWATER_LOOKBACK_DAYS: '2',
    ...more,
  };

  async function follower(own: Record<string, string> = {}) {
    const store = await openDuckDb(':memory:');
    const headwater = await openHeadwater(store, false);
    onTestFinished(() => headwater.close().then(() => store.close()));
    const variables = { ...env, ...own };
    const source = borrowed(engine);
    let memory = new SyncMemory();
    return {
      store,
      source,
      headwater,
      variables,
      restart: () => void (memory = new SyncMemory()),
      async pass(after = INTERVAL) {
        vi.advanceTimersByTime(after);
        const options = { memory, workspace: warehouseSettings(variables) };
        return sync(headwater.store, source, syncSettings(variables), options).finally(() =>
          headwater.refresh(),
        );
      },
      edges: async (at?: number) => (await allEdges(headwater, at)).map(showEdge).sort(),
      lag: async (name: string) =>
        (await currentLags(store, Date.now())).find(({ source }) => source === name),
      status: async (name: string) =>
        (await sourceStatuses(store)).find(({ source }) => source.startsWith(name)),
      /** All that the graph is derived from and made of, by name. */
      dump: () => Promise.all(DUMPS.map((text) => queryAll(store, sql(text), {}, z.unknown()))),
    };
  }

  return {
    system,
    api,
    env,
    follower,
    /** Without columns, the table is dropped. */
    async alter(name: string, columns?: string[]) {
      if (columns) listed.set(name, { columns, altered: Date.now() });
      else listed.delete(name);
      await list();
    },
  };
}

const LINKS = `(SELECT l.id, concat_ws(' ', s.name, t.name, l.kind, l.digest) AS said
  FROM link l JOIN node s ON s.id = l.source_id JOIN node t ON t.id = l.target_id WHERE l.kind <> 'listed')`;
const DUMPS = [
  `SELECT said, p.name, valid_from, valid_to FROM span JOIN ${LINKS} l ON l.id = link_id JOIN node p ON p.id = process_id
    WHERE retired IS NULL ORDER BY ALL`,
  `SELECT n.name, p.name AS process, write_key, origin, first_seen, last_seen, replaces, run_id FROM write_log
    JOIN node n ON n.id = scope_id JOIN node p ON p.id = process_id WHERE origin <> 'listing' ORDER BY ALL`,
  'SELECT name, happened_at FROM replacement JOIN node ON id = scope_id WHERE retired IS NULL ORDER BY ALL',
  'SELECT name, event, happened_at FROM lifecycle JOIN node ON id = node_id ORDER BY ALL',
];

describe('the Query History API', () => {
  test('gives the next pass the statements whose every name is certain, and no others', async () => {
    const refused = {
      short: 'INSERT INTO farm.mart.short SELECT x, y FROM raw.a',
      temporary: 'INSERT INTO farm.mart.temporary SELECT x, y FROM a',
      script: 'BEGIN USE farm.raw; INSERT INTO farm.mart.script SELECT x, y FROM a; END',
      unlisted: 'INSERT INTO farm.mart.unlisted SELECT x, y FROM farm.raw.unheard_of',
      variable: 'INSERT INTO farm.mart.variable SELECT x, session_variable FROM farm.raw.a',
      marker: 'INSERT INTO farm.mart.marker SELECT x, y FROM IDENTIFIER(:name)',
      path: 'INSERT INTO farm.mart.path SELECT x, y FROM delta.`s3://farm/pay`',
      maybe: 'CREATE TABLE IF NOT EXISTS farm.mart.maybe AS SELECT x, y FROM farm.raw.a',
      cut: "INSERT INTO farm.mart.cut SELECT x, y FROM farm.raw.a WHERE x = 'keep",
      long: `INSERT INTO farm.mart.long SELECT x, y FROM farm.raw.a${' '.repeat(70_000)}`,
      excluded: 'INSERT INTO farm.mart.excluded SELECT x, y FROM shop.hr.pay',
      own: 'INSERT INTO farm.headwater.edge SELECT x, y FROM farm.raw.a',
      redacted: '<REDACTED>',
    };
    const names = [...Object.keys(refused), 'b', 'shadowed', 'failed'].map((name) => `mart.${name}`);
    const { api, follower, alter } = await lakehouse([
      ...names,
      'raw.a',
      'raw.c',
      'shop.hr.pay',
      'headwater.edge',
    ]);
    const { pass, edges, store, lag, headwater, variables, restart } = await follower();
    await pass();
    Object.assign(variables, { HEADWATER_EXCLUDE_CATALOGS: 'shop', HEADWATER_SCHEMA: 'farm.headwater' });

    vi.advanceTimersByTime(30_000);
    await alter('mart.made', ['total']);
    api.queries.push(
      ...Object.entries(refused).map(([name, text], at) =>
        query(name, text, Date.now() - at, { statement_type: 'OTHER' }),
      ),
      query(
        'b',
        `INSERT INTO farm.mart.b SELECT x, '${SECRET}' FROM farm.raw.a WHERE y = '${SECRET}' -- ${SECRET}`,
        Date.now() - 100,
      ),
      query(
        'made',
        'CREATE TABLE farm.mart.made AS SELECT sum(x) AS total FROM farm.raw.a',
        Date.now() - 200,
      ),
      query(
        'cte',
        'INSERT INTO farm.mart.shadowed WITH a AS (SELECT * FROM farm.raw.c) SELECT x, 1 FROM a',
        Date.now() - 300,
      ),
      query('failed', 'INSERT INTO farm.mart.failed SELECT * FROM farm.raw.a', Date.now() - 400, {
        status: 'FAILED',
      }),
      { query_id: 'odd' } as Query,
    );
    await pass(90_000);
    const taken = [
      'raw.a#x -> mart.b#x',
      'raw.a#x -> mart.made#total',
      'raw.a#y ~> mart.b',
      'raw.c#x -> mart.shadowed#x',
    ];
    expect(await edges()).toEqual(taken);
    expect(await headwater.ask('process', { node: 'job://7/1' })).toMatchObject({ runs: [{ id: 'r1' }] });
    expect(await storedText(store)).not.toContain(SECRET);
    expect(await lag('history_api')).toMatchObject({ sourceMs: 0, ownMs: 90_300, behindMs: 0 });

    expect(await pass()).toMatchObject({ batches: 0 });
    restart();
    expect(await pass()).toMatchObject({ newWrites: 1, newEdges: 0 });
  });

  test('finds a long statement when it ends, and leaves one that two schemas read differently', async () => {
    const { api, follower, alter } = await lakehouse(['raw.a', 'raw.c', 'mart.b', 'mart.d']);
    const { pass, edges, lag } = await follower();
    const long = query('long', 'INSERT INTO farm.mart.b SELECT x, 1 FROM farm.raw.a', NOW, {
      status: 'RUNNING',
      query_start_time_ms: NOW - 5 * HOUR,
    });
    api.queries.push(long);
    await pass();
    await pass(10 * MINUTE);
    expect(await edges()).toEqual([]);

    Object.assign(long, { status: 'FINISHED', query_end_time_ms: Date.now() - 15_000 });
    vi.advanceTimersByTime(MINUTE);
    await alter('raw.c', ['x', 'y', 'z']);
    api.queries.push(
      query('star', 'CREATE OR REPLACE TABLE farm.mart.d AS SELECT * FROM farm.raw.c'),
      query('named', 'INSERT INTO farm.mart.b SELECT 1, z FROM farm.raw.c'),
    );
    await pass(MINUTE);
    expect(await edges()).toEqual(['raw.a#x -> mart.b#x', 'raw.c#z -> mart.b#y']);
    expect(await lag('history_api')).toMatchObject({ sourceMs: 15_000, ownMs: INTERVAL });
  });

  test('keeps a replacement until the history has it, and lets go of what is never recorded', async () => {
    const { api, system, follower } = await lakehouse(['raw.a', 'raw.c', 'mart.b', 'mart.d']);
    const { pass, edges } = await follower();
    await system.add(rows.write(NOW - HOUR, 'raw.a#x -> mart.b#x'));
    await pass();
    const at = Date.now();
    api.queries.push(
      query('new', 'INSERT OVERWRITE farm.mart.b SELECT x, 1 FROM farm.raw.c', at + 30_000),
      query('undone', 'INSERT INTO farm.mart.d SELECT x, 1 FROM farm.raw.c', at + 30_000),
    );
    const early = ['raw.c#x -> mart.b#x', 'raw.c#x -> mart.d#x'];
    await pass();
    expect(await edges()).toEqual(early);
    const { job, statementId } = rows;
    await system.add(
      rows.write(at + 20_000, early[0], { workspace_id: '7', ...job('1', 'r1'), ...statementId('new') }),
    );
    await pass();
    expect(await edges()).toEqual(early);

    await system.add(rows.history(at + 70_000, 'new', 'REPLACE'));
    await pass(DAY);
    expect(await edges()).toEqual(early);
    await pass();
    expect(await edges()).toEqual([early[0]]);
  });

  const TABLES = ['raw.a', 'mart.b', 'mart.c'];
  const statement = fc.record({
    written: fc.nat(2),
    shift: fc.constantFrom(1, 2),
    column: fc.constantFrom('x', 'y'),
    form: fc.constantFrom('INSERT INTO @', 'INSERT OVERWRITE @', 'CREATE OR REPLACE TABLE @ AS'),
    /** Where Unity Catalog dates it, from its end. */
    offset: fc.constantFrom(-15_000, 0, 4_000),
    /** Whether the lineage rows name it, give it another process, or the history lacks its text. */
    compute: fc.constantFrom('warehouse', 'serverless', 'other process', 'redacted'),
    /** In which pass each of the API, the lineage rows and the history has it. */
    arrives: fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: 0, max: 2 }))),
  });

  test('leaves the store that the system tables alone give, in any order', { timeout }, async () => {
    let earlyWrites = 0;
    const property = fc.asyncProperty(
      fc.array(statement, { minLength: 6, maxLength: 9 }),
      async (statements) => {
        vi.setSystemTime(NOW);
        const { api, system, follower } = await lakehouse(TABLES);
        const [both, alone] = [await follower(), await follower({ HEADWATER_HISTORY_API: 'off' })];
        const pass = async () => (await both.pass(MINUTE), await alone.pass(0));
        await pass();
        vi.advanceTimersByTime(MINUTE);
        for (const round of [0, 1, 2]) {
          for (const [
            at,
            { written, shift, column, form, offset, compute, arrives },
          ] of statements.entries()) {
            const [target, source] = [TABLES[written], TABLES[(written + shift) % TABLES.length]];
            const end = NOW + MINUTE + 7000 * at + 30_000;
            const text = `${form.replace('@', `farm.${target}`)} SELECT ${column} AS x, 1 AS y FROM farm.${source} WHERE y > 1`;
            const ran = query(`s${at}`, text, end);
            const recorded = {
              workspace_id: '7',
              ...(compute === 'other process' ? rows.notebook('9') : rows.job('1', 'r1')),
              ...(compute !== 'serverless' && { statement_id: ran.query_id }),
            };
            const told = {
              start_time: ran.query_start_time_ms,
              statement_text: compute === 'redacted' ? '<REDACTED>' : text,
            };
            if (arrives[0] === round) api.queries.push(ran);
            if (arrives[1] === round)
              await system.add(rows.write(end + offset, `${source}#${column} -> ${target}#x`, recorded));
            if (arrives[2] === round)
              await system.add(rows.history(end, `s${at}`, ran.statement_type!, told));
          }
          await pass();
          earlyWrites += (
            await queryAll(both.store, sql('SELECT 1 FROM write_log WHERE revision < 0'), {}, z.unknown())
          ).length;
        }
        expect(await both.dump()).toEqual(await alone.dump());
        expect(await both.edges()).toEqual(await alone.edges());
      },
    );
    await fc.assert(property, runs(1));
    expect(earlyWrites).toBeGreaterThan(0);
  });

  test('that refuses fails no sync, is asked again hourly, and is named by the doctor', async () => {
    const { api, env, follower } = await lakehouse(['raw.a', 'mart.b']);
    const { pass, status, variables } = await follower();
    const doctor = () => checkHistoryApi(warehouseSettings(env)!, syncSettings(env), '`sync`');
    api.refusal = 403;
    await pass();
    await pass();
    expect(api.requests).toBe(1);
    expect(await status(HISTORY_API)).toMatchObject({
      state: 'missing',
      message: expect.stringContaining('CAN VIEW'),
    });
    expect(await doctor()).toMatchObject({ state: 'warning', detail: 'HTTP 403' });

    api.refusal = 0;
    await pass(HOUR);
    expect(await status(HISTORY_API)).toMatchObject({ state: 'ok' });
    const ago = Date.now() - MINUTE;
    api.queries.push(query('own', 'SELECT 1', ago, { user_name: 'sync' }));
    expect(await doctor()).toMatchObject({ state: 'skipped' });
    api.queries.push(query('hidden', '<REDACTED>', ago));
    expect(await doctor()).toMatchObject({
      state: 'warning',
      fix: expect.stringContaining('databricks_pii_access'),
    });
    api.queries.push(query('whole', 'INSERT INTO farm.mart.b SELECT * FROM farm.raw.a', ago));
    expect((await doctor()).detail).toContain('1 name all their tables in full');

    Object.assign(variables, { HEADWATER_HISTORY_API: 'off' });
    await pass();
    expect(await status(HISTORY_API)).toBeUndefined();
  });
});

describe('the next pass', () => {
  const OFF = { HEADWATER_HISTORY_API: 'off' };

  test('lists the tables that changed, and a whole catalog only to show a drop', async () => {
    const { system, follower, alter } = await lakehouse(['raw.a', 'mart.b', 'mart.v', 'shop.raw.s'], OFF);
    const { pass, headwater, edges, lag } = await follower();
    const dataset = (node: string) => headwater.ask('dataset', { node });
    await system.add(
      rows.definition('mart.v', 'SELECT x, 1 AS y FROM farm.raw.a'),
      rows.tag('mart.b', 'tier', 'gold'),
    );
    await pass();

    vi.advanceTimersByTime(30_000);
    await alter('raw.a', ['x', 'z']);
    await alter('mart.new', ['n']);
    // Neither changes a definition, so they show whether these tables were listed.
    await system.add(rows.tag('mart.v', 'tier', 'silver'), rows.tag('shop.raw.s', 'tier', 'bronze'));
    expect(await pass(90_000)).toMatchObject({ newColumns: 2 });
    const listedColumns = async (node: string) =>
      (await dataset(node)).columns.flatMap(({ column, unlisted }) => (unlisted ? [] : column));
    expect(await listedColumns('farm.raw.a')).toEqual(['x', 'z']);
    expect(await dataset('farm.mart.new')).toMatchObject({ root: { gone: false } });
    expect(await dataset('farm.mart.b')).toMatchObject({ root: { gone: false }, tags: [{ value: 'gold' }] });
    expect(await dataset('farm.mart.v')).toMatchObject({ tags: [] });
    expect(await edges()).toEqual(['raw.a#x -> mart.v#x']);
    expect(await lag('listings')).toMatchObject({ sourceMs: 0, ownMs: 90_000, behindMs: 0 });

    await alter('mart.b');
    await alter('shop.raw.t', ['t']);
    await pass();
    expect(await dataset('farm.mart.b')).toMatchObject({ root: { gone: true } });
    expect(await dataset('farm.mart.v')).toMatchObject({
      root: { gone: false },
      tags: [{ value: 'silver' }],
    });
    expect(await dataset('shop.raw.s')).toMatchObject({ root: { gone: false }, tags: [] });
    expect(await listedColumns('shop.raw.t')).toEqual(['t']);
    expect(await pass()).toMatchObject({ batches: 0 });

    await system.set(
      'catalogs',
      ['farm', 'shop'].map((catalog_name) => ({ catalog_name, catalog_owner: 'other' })),
    );
    await alter('shop.raw.s');
    await pass();
    expect(await dataset('shop.raw.s')).toMatchObject({ root: { gone: false } });
  });

  test("stores nothing for Headwater's own writes, but does for others by the same identity", async () => {
    const { system, follower } = await lakehouse(['raw.a'], { ...OFF, HEADWATER_SCHEMA: 'farm.headwater' });
    const { pass } = await follower();
    await pass();
    const ran = (name: string, client: object) =>
      rows.history(Date.now(), name, 'INSERT', { executed_by: 'duckdb', ...client });
    await system.add(ran('own', { client_application: 'Headwater' }));
    expect(await pass()).toMatchObject({ batches: 0 });
    await system.add(ran('typed', { client_application: 'Databricks SQL Editor' }));
    expect(await pass()).toMatchObject({ batches: 1 });
  });

  test('goes on without the search for changes, and catches up once that works', async () => {
    const { follower, alter } = await lakehouse(['raw.a'], OFF);
    const { pass, source, status, headwater } = await follower();
    const { rows: read } = source;
    source.rows = (...call) => {
      if (call[0].name.endsWith('table-digests')) throw new Error('The query returned too much data');
      return read(...call);
    };
    await pass();
    await alter('raw.b', ['x']);
    expect(await pass()).toMatchObject({ batches: 0 });
    expect(await status('The search for changed')).toMatchObject({ state: 'failing' });
    source.rows = read;
    await pass();
    expect(await headwater.ask('dataset', { node: 'farm.raw.b' })).toMatchObject({ root: { gone: false } });
  });

  test("has new rows of the system tables, with the source's lag apart, and names a lost grant", async () => {
    const { system, follower } = await lakehouse(['raw.a', 'mart.b'], OFF);
    const { pass, lag, store, edges } = await follower();
    const events = update('p', 'u');
    await system.add(
      rows.write(NOW - DAY, 'raw.a#x -> mart.b#x'),
      events.violates(NOW - DAY, 'farm.mart.b', 'old'),
    );
    await pass();
    expect(await lag('lineage_tables')).toMatchObject({
      newestEvent: NOW - DAY,
      sourceMs: null,
      ownMs: null,
    });

    const looked = Date.now();
    await system.add(
      rows.write(looked - 17 * MINUTE, 'raw.a#y -> mart.b#y'),
      update('p', 'next').violates(looked + 30_000, 'farm.mart.b', 'has_x'),
    );
    await pass();
    expect(await edges()).toHaveLength(2);
    expect(await storedChecks(store)).toContainEqual(expect.stringContaining('has_x failed'));
    const at = NOW;
    expect(await lagHistory(store, { from: NOW, to: Date.now(), step: HOUR })).toEqual([
      { source: 'lineage_tables', at, sourceMs: 17 * MINUTE, ownMs: INTERVAL, arrivals: 1 },
      { source: 'pipeline_events', at, sourceMs: 0, ownMs: 90_000, arrivals: 1 },
    ]);

    await system.revoke('column_lineage');
    await expect(pass()).rejects.toMatchObject({ code: 'missing_grant' });
    expect(await lag('lineage_tables')).toMatchObject({ behindMs: INTERVAL });
  });
});
