import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { DAY, formatTime, HOUR, MINUTE } from '@/lib/model/time';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Engine, Parameters, Statement } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { sourceStatuses } from '@/lib/store/source-status';
import { SyncMemory } from '@/lib/sync/poll/memory';
import type { TableName } from '@/lib/sync/poll/source-tables';
import { sync, type SyncOptions, syncSettings } from '@/lib/sync/poll/sync';
import { onWarehouse, openTestEngine } from '@/test/support/engine';
import { thorough } from '@/test/support/thorough';
import { allEdges, borrowed, openHeadwater } from '@/test/support/headwater';
import { HOME, march, showEdge } from '@/test/support/notation';
import { storedChecks, storedFlows } from '@/test/support/quality-facts';
import { anomalyScan, OFFENDING_VALUE, update } from '@/test/support/quality-rows';
import { storedMarks, storedText } from '@/test/support/stored-marks';
import * as rows from '@/test/support/system-rows';
import { EVERYONE, onWorkspace, SAMPLE_VALUE, SystemCatalog } from '@/test/warehouse/system-catalog';
import { expectFreshnessRecords } from './freshness-records';
import { expectReplayRecords } from './replay-records';

const { columns, history, job, jobRun, read, run, statementId, systemRow, tables, tag, write } = rows;

const NOW = march(20);
const TOO_MUCH =
  'System Table query returned too much data. Please repeat query with more selective predicates.';
const sql = (text: string) => ({ name: 'sync test', text });

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: NOW }));
afterEach(() => void vi.useRealTimers());

/** On Spark the catalog `spark_catalog` can be laid out like `system`; elsewhere one schema holds the views. */
async function placeFor(engine: Engine, wholeCatalog: boolean) {
  if (engine.name === 'duckdb') {
    await engine.run(sql("ATTACH ':memory:' AS unity"));
    return 'unity.main';
  }
  if (wholeCatalog && !onWorkspace) return 'spark_catalog';
  const text = "SELECT current_catalog() || '.' || current_schema() AS name";
  return (await queryAll(engine, sql(text), {}, z.object({ name: z.string() })))[0].name;
}

/** The source is on the engine under test. The store is there too, or else embedded. */
async function setUp({
  together = false,
  wholeCatalog = false,
  env = {},
}: { together?: boolean; wholeCatalog?: boolean; env?: Record<string, string> } = {}) {
  const engine = await openTestEngine();
  const storeEngine = together ? engine : await openDuckDb(':memory:');
  const headwater = await openHeadwater(storeEngine, true);
  onTestFinished(async () => {
    await headwater.close();
    for (const each of new Set([engine, storeEngine])) await each.close();
  });
  const system = await SystemCatalog.create(engine, await placeFor(engine, wholeCatalog));
  const variables: Record<string, string> = {
    HEADWATER_SOURCE_CATALOGS: system.name,
    HEADWATER_LOOKBACK_DAYS: '30',
    ...env,
  };
  const source = together ? headwater.store.engine : borrowed(engine);

  return {
    engine,
    headwater,
    system,
    variables,
    async poll(options: SyncOptions = {}, after = 5 * MINUTE) {
      vi.advanceTimersByTime(after);
      return sync(headwater.store, source, syncSettings(variables), options).finally(() =>
        headwater.refresh(),
      );
    },
    edges: async (at?: number) => (await allEdges(headwater, at)).map(showEdge).sort(),
    status: async (table: TableName) =>
      (await sourceStatuses(storeEngine)).find(({ source }) => source === system.nameOf(table)),
    /** Makes the source fail each statement for which `fault` gives a message. */
    failWith(fault: (statement: Statement, parameters: Parameters) => string | false | undefined) {
      const check = (statement: Statement, parameters: Parameters = {}) => {
        const message = fault(statement, parameters);
        if (message) throw new Error(message);
      };
      source.run = async (...call) => (check(...call), engine.run(...call));
      source.rows = (...call) => ({
        async *[Symbol.asyncIterator]() {
          check(...call);
          yield* engine.rows(...call);
        },
      });
    },
  };
}

const browse = (catalog_name: string) => ({ catalog_name, grantee: EVERYONE, privilege_type: 'BROWSE' });
const catalog = (catalog_name: string, catalog_owner = 'other-team') => ({ catalog_name, catalog_owner });

test('a store takes every table, a late statement, and a lost grant', async () => {
  // Each batch costs Spark most of a minute, and the smoke test syncs into Delta too.
  const setting = await setUp({ together: thorough || !onWarehouse, wholeCatalog: true });
  const { system, poll, edges, headwater, variables } = setting;
  const ingest = update('p', 'u');
  const counted = ingest.progress(march(2), 'frames', { expectations: { has_hive: [9, 1] }, dropped: 1 });
  await system.moveToPreview('pipeline_events');
  variables.HEADWATER_EVENT_LOGS = system.nameOf('event_log');
  const logged = [...counted, ...ingest.violates(march(3), 'frames', 'is_sealed')];
  await system.set(
    'event_log',
    logged.map(({ row }) => row),
  );
  const frames = Array.from({ length: 38 }, (_, n) => `raw.frames#c${n} -> clean.frames#c${n}`);
  const genie = { ...rows.noEntity, entity_metadata: '{"genie_space_id":"g1"}' };
  await system.add(
    write(march(1), frames, job('3')),
    write(march(2), 'raw.list_a#eur -> mart.price#eur', job('1', 'r1')),
    write(NOW - HOUR, 'raw.list_b#eur -> mart.price#eur', { ...job('2'), ...statementId('late') }),
    read(march(3), 'mart.price#eur', genie),
    history(march(3), 'idle', 'SELECT'),
    jobRun(march(2), '1', 'r1', 'FAILED'),
    ingest.defines(march(2), 'frames', '`farm`.`clean`.`frames`'),
    counted,
    anomalyScan(march(2), 'mart.price', { freshness: 'Unhealthy' }),
    rows.pipelineUpdate(march(2), 'p', 'u', { full_refresh_selection: '["farm.mart.other"]' }),
    [1, 2].map((day) =>
      systemRow('jobs', { workspace_id: HOME, job_id: '1', name: `Prices ${day}`, change_time: march(day) }),
    ),
    [systemRow('pipelines', { workspace_id: HOME, pipeline_id: 'p', name: 'Ingest', change_time: march(1) })],
    [systemRow('workspaces', { workspace_id: HOME, workspace_name: 'Apiary' })],
    tables(['raw.frames', 'clean.frames', 'raw.list_a', 'raw.list_b', 'mart.price'], {
      table_owner: 'finance',
    }),
    columns('mart.price', ['EUR']),
    rows.definition('mart.price', null),
    tag('mart.price', 'tier', 'gold'),
    tag('mart.price#EUR', 'unit', 'euro'),
    rows.mask('mart.price#EUR', 'round_off'),
    rows.classified('raw.list_a#eur', 'class.iban_code'),
  );
  await system.set('catalogs', [catalog('farm')]);
  await system.set('catalog_privileges', [browse('farm')]);
  await system.set('metastores', [{ metastore_id: rows.HOME_METASTORE }]);

  expect(await poll()).toMatchObject({ batches: 2, gaps: [] });
  const [listA, listB] = ['a', 'b'].map((list) => `raw.list_${list}#eur -> mart.price#EUR`);
  const genieRead = 'mart.price#EUR ..> genie://farm/g1';
  expect(await edges()).toEqual([...frames, listA, listB, genieRead].sort());
  expect(await headwater.ask('dataset', { node: 'farm.mart.price' })).toMatchObject({
    owner: 'finance',
    tags: [{ name: 'tier', value: 'gold' }],
    columns: [{ column: 'EUR', tags: [{ name: 'unit', value: 'euro' }] }],
  });
  expect(await storedMarks(headwater.store.engine)).toEqual([
    'farm.mart.price EUR round_off',
    'farm.raw.list_a eur class.iban_code HIGH',
  ]);
  expect(await headwater.ask('process', { node: 'job://farm/1' })).toMatchObject({
    process: { label: 'Prices 2' },
    workspace: 'Apiary',
    runs: [{ id: 'r1', state: 'failed' }],
  });
  expect(await storedChecks(headwater.store.engine)).toEqual([
    'farm.clean.frames has_hive 9 1',
    'farm.clean.frames is_sealed failed',
    'farm.mart.price completeness passed',
    'farm.mart.price freshness failed',
  ]);
  expect(await storedFlows(headwater.store.engine)).toEqual([
    'farm.clean.frames completed dropped_rows=1',
    'farm.clean.frames failed EXPECTATION_VIOLATION',
  ]);

  if (onWarehouse && !thorough) return expectLostGrant(setting, [...frames, listA, listB, genieRead].sort());

  const statement_text = `CREATE OR REPLACE TABLE price AS SELECT eur FROM list_b WHERE buyer = '${OFFENDING_VALUE}'`;
  await system.add(
    history(NOW - HOUR, 'late', 'REPLACE', { statement_text }),
    // On either side of a period that is not read again.
    ...[90, 10].map((minutes) => read(NOW - minutes * MINUTE, 'mart.price#eur', genie)),
  );
  expect(await poll()).toMatchObject({ batches: 2, rows: 4, newWrites: 1, newEdges: 2 });
  expect(await queryAll(headwater.store.engine, sql('SELECT body FROM sql_text'), {}, z.unknown())).toEqual([
    { body: 'CREATE OR REPLACE TABLE price AS SELECT eur FROM list_b WHERE buyer = ?' },
  ]);
  const stored = [...frames, listB, 'raw.list_b#buyer ~> mart.price', genieRead].sort();
  expect(await edges()).toEqual(stored);

  await expectFreshnessRecords(headwater.store, statementId('late').statement_id);
  await expectReplayRecords(headwater.store, syncSettings(variables), poll);
  await expectLostGrant(setting, stored);
});

async function expectLostGrant(setting: Awaited<ReturnType<typeof setUp>>, stored: string[]) {
  const { system, poll, edges, status, headwater } = setting;
  const readUntil = Date.now();
  await system.revoke('column_lineage');
  const grant = /GRANT SELECT ON TABLE `\w+`\.`\w+`\.`column_lineage` TO `.+`;/;
  await expect(poll()).rejects.toMatchObject({
    code: 'missing_grant',
    message: expect.stringMatching(grant),
  });
  expect(await status('column_lineage')).toMatchObject({ state: 'failing', read_until: readUntil });
  expect(await edges()).toEqual(stored);
  const leaf = await headwater.ask('trace', { node: 'farm.clean.frames.c0', direction: 'down' });
  expect(leaf.nodes).toEqual([]);
  expect(leaf.gaps.map((gap) => gap.message).join()).toMatch(grant);
}

test('an embedded store takes only the catalogs asked for, from views that lack the newer columns', async () => {
  const { system, poll, edges, headwater, variables } = await setUp({
    env: {
      HEADWATER_INCLUDE_CATALOGS: 'Farm',
      HEADWATER_EXCLUDE_CATALOGS: 'secret, system',
      HEADWATER_SCHEMA: 'farm.headwater',
    },
  });
  const kept = [
    'raw.a#x -> mart.a#x',
    'shop.raw.b#x -> mart.b#x',
    'mart.a#x -> shop.mart.c#x',
    's3://farm/in => s3://farm/out',
    '/Volumes/farm/raw/drop => shop.mart.d',
  ];
  const leftOut = [
    'shop.raw.b#x -> shop.mart.e#x',
    's3://farm/in => shop.mart.f',
    'SECRET.hr.pay#x -> mart.costs#x',
    '/Volumes/secret/hr/files => mart.costs',
    'mart.a#x -> secret.hr.copy#x',
    'system.access.table_lineage#x -> headwater.stage_lineage#x',
    'headwater.stage_lineage#x -> headwater.edge#x',
  ];
  await system.add(
    ...[...kept, ...leftOut].map((edge) => write(march(1), edge)),
    read(march(1), ['secret.hr.pay#x', 'information_schema.tables#x', 'headwater.edge#x']),
    ...['farm.mart.a', 'secret.hr.pay', 'shop.mart.e'].map((table) => [
      ...update('p', 'u').violates(march(1), table, `rule of ${table}`),
      ...anomalyScan(march(1), table),
      ...rows.mask(`${table}#x`, 'redact'),
      ...rows.classified(`${table}#x`, 'class.name'),
    ]),
    tables(['mart.quiet', 'secret.hr.pay', 'shop.raw.quiet', 'headwater.edge']),
    rows.definition('mart.quiet', 'SELECT y FROM farm.raw.a'),
    rows.definition('mart.costs', 'SELECT x FROM `Secret` . hr.pay'),
    rows.definition('shop.raw.quiet', 'SELECT y FROM farm.raw.a'),
  );
  for (const table of ['table_lineage', 'column_lineage'] as const) {
    await system.set(table, undefined, ['event_date', 'direct_access', 'statement_id', 'entity_metadata']);
  }

  const memory = new SyncMemory();
  const { gaps } = await poll({ memory });
  expect(await edges()).toEqual([...kept, 'raw.a#y -> mart.quiet#y'].sort());
  expect(await storedChecks(headwater.store.engine)).toEqual([
    'farm.mart.a completeness passed',
    'farm.mart.a freshness passed',
    'pipeline://farm/p rule of farm.mart.a failed',
  ]);
  expect(await storedMarks(headwater.store.engine)).toEqual([
    'farm.mart.a x class.name HIGH',
    'farm.mart.a x redact',
  ]);
  const find = (node: string) => headwater.ask('dataset', { node }).catch((error) => error.code);
  expect(await find('farm.mart.costs')).toMatchObject({ total_writers: 1 });
  expect(await find('farm.mart.quiet')).toMatchObject({ total_writers: 0 });
  for (const name of ['secret.hr.pay', 'shop.raw.quiet', 'farm.headwater.edge']) {
    expect(await find(name), name).toBe('unknown_name');
  }
  expect(gaps).toContainEqual(
    expect.stringContaining(`${variables.HEADWATER_SOURCE_CATALOGS}.history cannot be read`),
  );

  await system.add(tables(['mart.made', 'shop.raw.made'], { table_owner: 'finance', last_altered: NOW }));
  await poll({ memory });
  expect([await find('farm.mart.made'), await find('shop.raw.made')]).toMatchObject([
    { owner: 'finance' },
    'unknown_name',
  ]);
});

describe.skipIf(onWarehouse)('polling', () => {
  const edge = (name: string) => `raw.${name}#x -> mart.all#x`;

  test('reads back as far as the settings say, and a replay further, without moving the mark', async () => {
    const { system, poll, edges, status } = await setUp({ env: { HEADWATER_LOOKBACK_DAYS: '10' } });
    await system.add(...[1, 2, 3, 15].map((day) => write(march(day), edge(`d${day}`))));
    await poll();
    expect(await edges()).toEqual([edge('d15')]);

    const mark = Date.now();
    await poll({ from: march(2), to: march(3) });
    expect(await edges()).toEqual([edge('d15'), edge('d2')]);
    await poll({ from: march(19) });
    expect(await status('table_lineage')).toMatchObject({ state: 'ok', read_until: mark });
    await expect(poll({ from: march(3), to: march(2) })).rejects.toMatchObject({ code: 'bad_input' });
  });

  test('finds a late row within the overlap at once, and a very late one the next day', async () => {
    const { system, poll, edges } = await setUp();
    await system.add(write(march(1), edge('first')));
    await poll();
    expect(await poll()).toMatchObject({ batches: 0 });

    await system.add(write(NOW - HOUR, edge('late')), write(NOW - 2 * DAY, edge('later')));
    await poll();
    expect(await edges()).toEqual([edge('first'), edge('late')]);
    await poll({}, 12 * HOUR);
    expect(await edges()).toEqual([edge('first'), edge('late'), edge('later')]);
  });

  test('asks an idle source one thing about its rows, and then reads only the periods that differ', async () => {
    const { system, poll, failWith, headwater, edges } = await setUp();
    await system.add(...[100, 70, 40].map((ago) => run('INSERT', NOW - ago * MINUTE, edge('a'))));
    await poll();
    const before = await headwater.store.head();
    const asked: string[] = [];
    failWith(({ name }, { from_time }) => void (from_time && asked.push(name)));
    expect(await poll()).toMatchObject({ batches: 0 });
    expect([asked, await headwater.store.head()]).toEqual([['sync/source/period-count'], before]);

    await system.add(write(NOW - 100 * MINUTE, edge('b')), write(NOW - 40 * MINUTE, edge('c')));
    expect(await poll()).toMatchObject({ batches: 1, rows: 8 });
    expect(await edges()).toEqual(['a', 'b', 'c'].map(edge));
  });

  test('finds a long statement and a run by when they end', async () => {
    const { system, poll, edges, headwater } = await setUp();
    await system.add(
      run('INSERT', march(1), edge('old')),
      write(NOW - 9 * HOUR, edge('new'), { ...statementId('long'), ...job('2', 'r2') }),
      jobRun(NOW - 9 * HOUR, '2', 'r2', null),
    );
    await poll();
    await system.add(
      history(NOW - 9 * HOUR, 'long', 'REPLACE', { end_time: NOW }),
      jobRun(NOW, '2', 'r2', 'SUCCEEDED'),
    );
    await poll();
    expect(await edges()).toEqual([edge('new')]);
    expect((await headwater.ask('process', { node: 'job://farm/2' })).runs).toMatchObject([
      { state: 'succeeded' },
    ]);
  });

  test('states a missing optional grant, and reads that table from the beginning once it is made', async () => {
    const { system, poll, edges, status } = await setUp();
    await system.add(run('REPLACE', march(1), edge('old')), run('REPLACE', march(2), edge('new')));
    await system.revoke('history');
    await poll();
    expect(await edges()).toEqual([edge('new'), edge('old')]);
    expect(await status('history')).toMatchObject({
      state: 'missing',
      message: expect.stringContaining('GRANT SELECT ON TABLE `unity`.`main`.`history` TO `duckdb`;'),
    });

    await system.set('history');
    await poll();
    expect(await edges()).toEqual([edge('new')]);
    expect(await status('history')).toMatchObject({ state: 'ok', message: null });
  });

  test("names every grant that the system catalog's lineage needs", async () => {
    const { poll, failWith, variables, headwater } = await setUp();
    variables.HEADWATER_SOURCE_CATALOGS = '';
    failWith(
      ({ text }) =>
        text.includes('`access`') &&
        "[INSUFFICIENT_PERMISSIONS] User does not have USE SCHEMA on Schema 'system.access'.",
    );
    const { code, message } = await poll().catch((error) => error);
    expect(code).toBe('missing_grant');
    for (const table of ['table_lineage', 'column_lineage']) {
      expect(message).toContain(
        'GRANT USE CATALOG ON CATALOG `system` TO `duckdb`; GRANT USE SCHEMA ON SCHEMA `system`.`access` TO `duckdb`; ' +
          `GRANT SELECT ON TABLE \`system\`.\`access\`.\`${table}\` TO \`duckdb\`;`,
      );
    }
    expect((await headwater.store.head()).version).toBe(0);
  });

  test('names a column that it cannot do without', async () => {
    const { system, poll } = await setUp();
    await system.add(write(march(1), edge('a')));
    await system.set('column_lineage', undefined, ['target_column_name']);
    await expect(poll()).rejects.toThrow('unity.main.column_lineage has no column target_column_name');
  });

  test.each(['count', 'lineage'])('halves a slice until its %s is no longer too much data', async (step) => {
    const { system, poll, edges, failWith } = await setUp();
    const days = [1, 9, 10, 19];
    await system.add(...days.map((day) => write(march(day), edge(`d${day}`))));
    failWith(({ name }, { from_time, to_time }) => {
      return (
        name.endsWith(step) && Date.parse(`${to_time}`) - Date.parse(`${from_time}`) > 4 * DAY && TOO_MUCH
      );
    });
    await poll();
    expect(await edges()).toEqual(days.map((day) => edge(`d${day}`)).sort());
  });

  test('gives up on a slice that is too much however short', async () => {
    const { system, poll, failWith, status } = await setUp();
    await system.add(write(march(1), edge('a')));
    failWith((_, { from_time }) => from_time !== undefined && TOO_MUCH);
    await expect(poll()).rejects.toThrow(TOO_MUCH);
    expect(await status('table_lineage')).toMatchObject({ state: 'failing', read_until: null });
  });

  test('goes on from the last stored slice after a failure', async () => {
    const { system, poll, edges, failWith, status } = await setUp({ env: { HEADWATER_LOOKBACK_DAYS: '64' } });
    await system.add(write(NOW - 50 * DAY, edge('early')), write(NOW - 10 * DAY, edge('recent')));
    failWith(
      ({ name }, { to_time }) =>
        name.endsWith('lineage') && `${to_time}` > formatTime(NOW - 10 * DAY) && 'Connection reset',
    );
    await expect(poll()).rejects.toThrow('Connection reset');
    expect(await edges()).toEqual([edge('early')]);
    expect(await status('column_lineage')).toMatchObject({
      state: 'failing',
      read_until: NOW - 32 * DAY,
    });

    failWith(() => false);
    expect(await poll()).toMatchObject({ batches: 1 });
    expect(await edges()).toEqual([edge('early'), edge('recent')]);
  });

  test.each([
    ['history', 'sync/source/probe'],
    ['history', 'sync/source/period-count'],
    ['tables', 'sync/source/probe'],
    ['tables', 'sync/source: tables'],
  ] as const)('stores lineage though %s fails in %s, and says so', async (table, step) => {
    const { system, poll, edges, failWith, status } = await setUp();
    await system.add(run('INSERT', march(1), edge('a')), tables(['raw.a', 'mart.all']));
    failWith(({ name, text }) => name === step && text.includes(`\`${table}\``) && 'Internal error');
    await expect(poll()).rejects.toThrow('Internal error');
    expect(await edges()).toEqual([edge('a')]);
    expect(await status(table)).toMatchObject({ state: 'failing', read_until: null });

    failWith(() => false);
    await poll();
    expect(await status(table)).toMatchObject({ state: 'ok', read_until: Date.now() });
  });

  test('stops between batches when asked to, and calls that no failure of the source', async () => {
    const { system, poll, status, edges } = await setUp({ env: { HEADWATER_LOOKBACK_DAYS: '64' } });
    await system.add(write(NOW - 50 * DAY, edge('early')), write(NOW - 10 * DAY, edge('recent')));
    const stop = new AbortController();
    let slices = 0;
    const progress = () => void (++slices === 2 && stop.abort());
    await expect(poll({ signal: stop.signal, progress })).rejects.toMatchObject({ name: 'AbortError' });
    expect(await edges()).toEqual([edge('early')]);
    expect(await status('table_lineage')).toMatchObject({ state: 'ok' });
  });
});

describe.skipIf(onWarehouse)('quality results', () => {
  const lineage = () => write(march(1), 'raw.a#x -> mart.b#x', rows.pipeline('p', 'u'));
  const violation = update('p', 'u').violates(march(1), 'b', 'has_x');

  test('that are not granted are no gap in a trace, are looked for hourly, and are then read from the beginning', async () => {
    const { system, poll, headwater, failWith } = await setUp();
    await system.add(lineage());
    const { gaps } = await poll();
    expect(gaps.join()).toContain('pipeline_events cannot be read');
    expect(gaps.join()).not.toContain('table_results');
    const trace = await headwater.ask('trace', { node: 'farm.raw.a' });
    expect(JSON.stringify(trace.gaps)).not.toMatch(/pipeline_events|table_results/);

    await system.add(violation);
    failWith(({ text }) => /pipeline_events|table_results/.test(text) && 'Asked too soon');
    await poll();
    failWith(() => false);
    await poll({}, HOUR);
    expect(await storedChecks(headwater.store.engine)).toEqual(['farm.mart.b has_x failed']);
  });

  test('leave the source without the values that an error quotes', async () => {
    const { system, headwater, engine, variables } = await setUp();
    await system.add(lineage(), violation, update('p', 'u').fails(march(2), 'b'));
    const asked = vi.spyOn(engine, 'rows');
    await sync(headwater.store, engine, syncSettings(variables));
    const [query, parameters] = asked.mock.calls.find(([{ name }]) => name.endsWith('pipeline_events'))!;
    const staged = await queryAll(engine, query, parameters!, z.unknown());
    expect(staged).toHaveLength(2);
    expect(JSON.stringify(staged)).not.toContain(OFFENDING_VALUE);
  });

  test('of an event log that cannot be read are a gap until it is taken out of the settings', async () => {
    const { system, poll, variables, edges } = await setUp({
      env: { HEADWATER_EVENT_LOGS: 'unity.main.lost' },
    });
    await system.add(lineage());
    expect((await poll()).gaps.join()).toContain('GRANT SELECT ON TABLE `unity`.`main`.`lost`');
    expect(await edges()).toHaveLength(1);
    variables.HEADWATER_EVENT_LOGS = '';
    expect((await poll()).gaps.join()).not.toContain('lost');
  });
});

describe.skipIf(onWarehouse)('listing', () => {
  const CATALOGS = ['browsed', 'owned', 'partial', 'shared'];
  const edgeIn = (name: string) => `${name}.raw.a#x -> ${name}.mart.dropped#x`;

  async function setUpCatalogs() {
    const context = await setUp();
    const { system } = context;
    await system.add(
      ...CATALOGS.map((name) => [...write(march(1), edgeIn(name)), ...tables(`${name}.raw.a`)]),
    );
    await system.set('catalogs', [
      catalog('browsed'),
      catalog('owned', 'duckdb'),
      catalog('partial'),
      catalog('shared', EVERYONE),
    ]);
    await system.set('catalog_privileges', [
      browse('browsed'),
      { ...browse('partial'), grantee: 'other-team' },
      { ...browse('partial'), privilege_type: 'USE_CATALOG' },
    ]);
    return context;
  }

  test('proves a table gone only in a catalog that the sync owns or may browse', async () => {
    const { poll, edges, status, system } = await setUpCatalogs();
    await poll();
    expect(await edges()).toEqual([edgeIn('partial')]);
    expect((await status('catalogs'))?.message).toMatch(
      /of partial, .*: GRANT BROWSE ON CATALOG `partial` TO `duckdb`;$/,
    );

    await system.set('catalog_privileges', [browse('browsed'), browse('partial')]);
    await poll({ relist: true });
    expect(await edges()).toEqual([]);
    expect(await status('catalogs')).toMatchObject({ state: 'ok' });
  });

  test('takes fewer catalogs at a time when all are too much data', async () => {
    const { poll, edges, failWith } = await setUpCatalogs();
    failWith(
      (_, { catalog_1 }) => catalog_1 !== undefined && 'Information schema query returned too much data.',
    );
    expect(await poll()).toMatchObject({ batches: CATALOGS.length + 1 });
    expect(await edges()).toEqual([edgeIn('partial')]);
  });

  test('is hourly, and sees a tag taken off', async () => {
    const { system, poll, headwater } = await setUp();
    await system.add(write(march(1), 'raw.a#x -> mart.b#x'), tables('mart.b'), tag('mart.b', 'tier', 'gold'));
    const tags = async () => (await headwater.ask('dataset', { node: 'farm.mart.b' })).tags;
    await poll();
    await system.set('table_tags', []);
    await poll();
    expect(await tags()).toEqual([{ name: 'tier', value: 'gold' }]);
    await poll({}, HOUR);
    expect(await tags()).toEqual([]);
  });

  test('says so when it shows no catalog', async () => {
    const { system, poll, status } = await setUp();
    await system.add(write(march(1), 'raw.a#x -> mart.b#x'), tables('samples.tpch.orders'));
    await poll();
    expect(await status('tables')).toMatchObject({
      state: 'missing',
      message: expect.stringContaining('GRANT BROWSE'),
    });
  });
});

describe.skipIf(onWarehouse)('masks and classification results', () => {
  const [MASKED, CLASSED] = ['farm.mart.b x redact', 'farm.mart.b x class.name HIGH'];

  async function setUpMarks() {
    const context = await setUp();
    await context.system.add(
      write(march(1), 'raw.a#x -> mart.b#x'),
      tables('mart.b', { table_owner: 'finance' }),
      rows.mask('mart.b#x', 'redact'),
      rows.classified('mart.b#x', 'class.name'),
    );
    return { ...context, marks: (at?: number) => storedMarks(context.headwater.store.engine, at) };
  }

  test('count from their listing, outlast a lost grant, and end with a listing that has none', async () => {
    const { system, poll, marks, headwater } = await setUpMarks();
    system.asDocumented = true;
    await system.set('column_masks');
    await poll();
    const listedAt = Date.now();
    expect([await marks(listedAt - 1), await marks()]).toEqual([[], [CLASSED, MASKED]]);

    for (const table of ['column_masks', 'results'] as const) await system.revoke(table);
    await poll({}, HOUR);
    expect(await marks()).toEqual([CLASSED, MASKED]);
    const refused = /(column_masks|results) cannot be read/g;
    const gapsOf = async (answer: Promise<{ gaps: object[] }>) =>
      JSON.stringify((await answer).gaps).match(refused);
    expect(await gapsOf(headwater.ask('trace', { node: 'farm.raw.a' }))).toBeNull();
    expect(await gapsOf(headwater.ask('pii', {}))).toHaveLength(2);

    for (const table of ['column_masks', 'results'] as const) await system.set(table, []);
    await poll({}, HOUR);
    expect([await marks(listedAt), await marks()]).toEqual([[CLASSED, MASKED], []]);
  });

  test('leave their samples in the source', async () => {
    const { poll, failWith, headwater } = await setUpMarks();
    let texts = '';
    failWith(({ text }) => void (texts += text));
    await poll();
    expect(texts).toContain('`results`');
    expect(texts).not.toContain('samples');
    const stored = await storedText(headwater.store.engine);
    expect(stored).toContain('class.name');
    expect(stored).not.toContain(SAMPLE_VALUE);
  });

  test.each(['probe', 'rows'])(
    'that fail in their %s hold up nothing, and are tried hourly',
    async (step) => {
      const { poll, failWith, marks, status, headwater } = await setUpMarks();
      failWith(
        ({ name, text }) =>
          text.includes('`results`') && (step === 'probe' || !name.endsWith('probe')) && 'Needs serverless',
      );
      expect((await poll()).gaps).toContainEqual(
        expect.stringMatching(/results cannot be read.*Needs serverless/),
      );
      expect(await headwater.ask('dataset', { node: 'farm.mart.b' })).toMatchObject({ owner: 'finance' });
      expect(await status('results')).toMatchObject({ state: 'failing', read_until: null });

      failWith(() => false);
      await poll();
      expect(await marks()).toEqual([MASKED]);
      await poll({}, HOUR);
      expect(await marks()).toEqual([CLASSED, MASKED]);
    },
  );
});

describe.skipIf(onWarehouse)('several metastores', () => {
  async function setUpTwo() {
    const context = await setUp();
    await context.engine.run(sql('CREATE SCHEMA unity.europe'));
    const europe = await SystemCatalog.create(context.engine, 'unity.europe');
    context.variables.HEADWATER_SOURCE_CATALOGS += `, ${europe.name}`;
    await context.system.add(write(march(1), 'raw.a#x -> mart.b#x'));
    await europe.add(
      write(march(1), 'raw.c#x -> mart.b#x', { metastore_id: 'eu' }),
      tables('mart.b', { table_owner: 'eu-team' }),
      anomalyScan(march(1), 'raw.c'),
    );
    return { ...context, europe };
  }

  test('give one graph, in which a listing goes to its own metastore or to none', async () => {
    const { poll, europe, headwater } = await setUpTwo();
    const owner = async (metastore: string) =>
      (await headwater.ask('dataset', { node: `${metastore}:farm.mart.b` })).owner;
    expect((await poll()).gaps).toContainEqual(
      expect.stringContaining('unity.europe.metastores must hold one row'),
    );
    const trace = await headwater.ask('trace', { node: 'eu:farm.mart.b.x', direction: 'up' });
    expect(trace.nodes).toMatchObject([{ dataset: 'farm.raw.c', column: 'x' }]);
    expect([await owner('home'), await owner('eu')]).toEqual([null, null]);

    await europe.set('metastores', [{ metastore_id: 'eu' }]);
    await poll({ relist: true });
    expect([await owner('home'), await owner('eu')]).toEqual([null, 'eu-team']);
    // Had the scan gone to the home metastore, there would be two tables of this name.
    expect(await storedChecks(headwater.store.engine)).toHaveLength(2);
    await expect(headwater.ask('dataset', { node: 'home:farm.raw.c' })).rejects.toThrow();
  });

  test('fail apart, and one that is taken out of the settings is no longer a gap', async () => {
    const { poll, system, europe, variables, edges } = await setUpTwo();
    await system.revoke('table_lineage');
    await expect(poll()).rejects.toMatchObject({ code: 'missing_grant' });
    expect(await edges()).toEqual(['raw.c#x -> mart.b#x']);

    variables.HEADWATER_SOURCE_CATALOGS = europe.name;
    expect((await poll()).gaps.join()).not.toContain(system.name);
  });
});
