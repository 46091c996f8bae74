/** The generated SQL of the Workflows job, through the driver. The tests share a store, and run in order. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { readRule } from '@/lib/model/stitch';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Engine } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { sourceStatuses } from '@/lib/store/source-status';
import { afterFailureScript, type JobSettings, syncScript } from '@/lib/sync/native/script';
import { sync, syncSettings } from '@/lib/sync/poll/sync';
import { STITCH_COLUMNS, stitchRow } from '@/lib/sync/stitch-rows';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { HOME, showEdge } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { storedChecks } from '@/test/support/quality-facts';
import { anomalyScan, update } from '@/test/support/quality-rows';
import { storedMarks } from '@/test/support/stored-marks';
import * as rows from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { workSince } from '@/test/support/work';
import { createScratchSchema, type ScratchSchema } from './engine';
import { EVERYONE, SystemCatalog } from './system-catalog';

/** It costs Spark another 40 s of CPU. */
const IN_SLICES = process.env.HEADWATER_TEST_SLICES === '1';
const START = Date.now();
const daysAgo = (days: number) => START - days * DAY;
const sql = (text: string) => ({ name: 'job test', text });
const select = (text: string) => queryAll(engine, sql(text), {}, z.record(z.string(), z.unknown()));

const ingest = update('p', 'u');
const REPLACING = "CREATE OR REPLACE TABLE price AS SELECT eur FROM list_b WHERE buyer = 'someone'";
const SOURCE_ROWS = [
  rows.write(daysAgo(45), 'raw.too_old#x -> mart.price#eur'),
  // `RULE` makes this path raw.list_a.
  rows.write(daysAgo(20), 's3://drop/list_a#eur -> mart.price#eur', rows.job('1', 'r1')),
  rows.jobRun(daysAgo(20), '1', 'r1', 'FAILED'),
  rows.write(daysAgo(19), ['raw.frames#id -> clean.frames#id', 'secret.hr.pay#x -> clean.frames#x']),
  ingest.defines(daysAgo(19), 'frames', '`farm`.`clean`.`frames`'),
  ingest.progress(daysAgo(19), 'frames', { expectations: { has_hive: [9, 1] } }),
  anomalyScan(daysAgo(19), 'mart.price', { freshness: 'Unhealthy' }),
  rows.ran(START - HOUR, REPLACING, 'raw.list_b#eur -> mart.price#eur', rows.job('2')),
  rows.read(START - HOUR, 'mart.price#eur', { ...rows.noEntity, entity_metadata: '{"genie_space_id":"g1"}' }),
  [rows.systemRow('jobs', { workspace_id: HOME, job_id: '1', name: 'Prices', change_time: daysAgo(20) })],
  rows.tables(['clean.frames', 'raw.list_a', 'raw.list_b', 'mart.price'], { table_owner: 'finance' }),
  rows.columns('mart.price', ['EUR']),
  rows.tag('mart.price', 'tier', 'gold'),
  rows.mask('mart.price#EUR', 'round_off'),
];
const LOGGED = ingest.violates(daysAgo(18), 'frames', 'is_sealed');

const RULE = stitchRow({
  ...readRule('s3://drop/*', 'farm.raw.*'),
  renames: [],
  stands: true,
  reason: '',
  actor: null,
  at: 0,
});

async function fillSource(on: Engine, place: string) {
  // As of no batch, so that the job's is the store's first.
  await on.append('stitch', { ...STITCH_COLUMNS, version: 'bigint' }, [{ ...RULE, version: 0 }]);
  const system = await SystemCatalog.create(on, place);
  await system.add(...SOURCE_ROWS);
  await system.set('table_lineage', undefined, ['direct_access']);
  await system.set(
    'event_log',
    LOGGED.map(({ row }) => row),
  );
  await system.set('catalogs', [{ catalog_name: 'farm' }, { catalog_name: "o'clock" }]);
  await system.set('catalog_privileges', [
    { catalog_name: 'farm', grantee: EVERYONE, privilege_type: 'BROWSE' },
  ]);
  await system.set('metastores', [{ metastore_id: rows.HOME_METASTORE }]);
  const settings = syncSettings({
    HEADWATER_SOURCE_CATALOGS: place,
    HEADWATER_EVENT_LOGS: system.nameOf('event_log'),
    HEADWATER_LOOKBACK_DAYS: '30',
    HEADWATER_EXCLUDE_CATALOGS: "secret,it's",
  });
  return { system, settings };
}

let scratch: ScratchSchema;
let engine: Engine;
let embedded: Engine;
let system: SystemCatalog;
let job: JobSettings;
/** The store that the job fills, and one that the app's own sync has filled from the same rows. */
let filled: Headwater;
let expected: Headwater;

beforeAll(async () => {
  scratch = await createScratchSchema();
  engine = await scratch.open();
  filled = await openHeadwater(engine, false);
  const schema = warehouseSettings(scratch.env)!.schema!;
  const source = await fillSource(engine, `${schema.catalog}.${schema.name}`);
  system = source.system;
  // With slices that small, the last hour comes in a second batch, which replaces what the first stored.
  const maxSliceRows = IN_SLICES ? 12 : undefined;
  job = { sync: source.settings, schema, timeout: 60 * MINUTE, wait: 0, maxSliceRows };

  embedded = await openDuckDb(':memory:');
  expected = await openHeadwater(embedded, false);
  await embedded.run(sql("ATTACH ':memory:' AS unity"));
  await sync(expected.store, expected.store.engine, (await fillSource(embedded, 'unity.main')).settings);
  await expected.refresh();
});

afterAll(async () => {
  for (const each of [filled, expected, embedded, engine]) await each?.close();
  await scratch?.drop();
});

/** On a session of its own, as a task is. */
const runTask = (text: string) => engine.write((session) => session.run(sql(text)));
const edgesOf = async (headwater: Headwater, at?: number) =>
  (await allEdges(headwater, at, true)).map(showEdge).sort();
const outcomes = async () => (await workSince(engine, 0)).map(({ kind, outcome }) => `${kind} ${outcome}`);
const statusOf = async (table: Parameters<SystemCatalog['nameOf']>[0]) =>
  (await sourceStatuses(engine)).find(({ source }) => source === system.nameOf(table));

test.runIf(thorough)(
  "it takes back a dead writer's rows, and stores what the app's own sync does, but for the texts",
  async () => {
    await engine.run(sql("INSERT INTO node VALUES (0, '', 'farm.left.behind', 1)"));
    await engine.run(sql("UPDATE writer_lease SET holder = 'dead', expires_at = 1"));
    await runTask(syncScript(job));
    await filled.refresh();

    const fromText = 'raw.list_b#buyer ~> mart.price';
    expect(await edgesOf(filled)).toEqual([
      'mart.price#EUR ..> genie://farm/g1',
      'raw.frames#id -> clean.frames#id',
      'raw.list_b#eur -> mart.price#EUR',
    ]);
    expect(await edgesOf(expected)).toEqual([...(await edgesOf(filled)), fromText].sort());
    expect(await edgesOf(filled, daysAgo(2))).toContain('raw.list_a#eur -> mart.price#EUR');
    expect(await edgesOf(filled, daysAgo(2))).toEqual(await edgesOf(expected, daysAgo(2)));
    // A complete listing lacks raw.frames.
    expect(await allEdges(filled)).toHaveLength(2);
    expect(await storedChecks(engine)).toEqual(await storedChecks(embedded));
    expect(await storedChecks(engine)).toHaveLength(4);
    expect(await storedMarks(engine)).toEqual(['farm.mart.price EUR round_off']);
    const facts =
      'SELECT DISTINCT n.name, a.name AS attribute, value FROM attribute a JOIN node n ON id = node_id ORDER BY 1, 2, 3';
    expect(await select(facts)).toEqual(await queryAll(embedded, sql(facts), {}, z.unknown()));

    expect(await select('SELECT version FROM batch')).toHaveLength(IN_SLICES ? 2 : 1);
    expect(await select("SELECT * FROM node WHERE name = 'farm.left.behind'")).toEqual([]);
    expect(await select('SELECT holder, clean FROM writer_lease')).toEqual([{ holder: '', clean: true }]);
    expect(await outcomes()).toEqual(['sync ok']);
    const states = async (on: Engine) =>
      (await sourceStatuses(on))
        .filter(({ source }) => source.includes('.'))
        .map(({ source, state, read_until }) => [
          source.split('.').at(-1),
          state,
          (read_until ?? 0) >= START,
        ]);
    expect(await states(engine)).toEqual(await states(embedded));
    expect((await statusOf('pipelines'))?.message).toMatch(/GRANT SELECT ON TABLE \S+`pipelines` TO `.+`;/);
  },
);

test.runIf(thorough)(
  'the app goes on from it: it adds the texts, and the graphs are then equal',
  async () => {
    const mark = await statusOf('history');
    await sync(filled.store, filled.store.engine, job.sync, { besideJob: true });
    await filled.refresh();
    expect(await edgesOf(filled)).toEqual(await edgesOf(expected));
    expect(await statusOf('history')).toEqual(mark);
    // The job's marks and ledger are the app's own.
    expect(await sync(filled.store, filled.store.engine, job.sync)).toMatchObject({ batches: 0 });
  },
);

test.runIf(thorough)('a source or table that fails holds up no other, and gives no heartbeat', async () => {
  const mark = await statusOf('table_lineage');
  const broken = `SELECT job_id, job_id AS run_id, period_start_time, period_end_time FROM (
    SELECT CAST(raise_error('Out of order') AS STRING) AS job_id, current_timestamp() AS period_start_time,
      current_timestamp() - INTERVAL 1 MINUTE AS period_end_time)`;
  await engine.run(sql(`CREATE OR REPLACE VIEW ${system.nameOf('job_run_timeline')} AS ${broken}`));
  const sources = [{ catalog: job.schema.catalog, schema: 'not_granted' }, ...job.sync.sources];
  await expect(runTask(syncScript({ ...job, sync: { ...job.sync, sources } }))).rejects.toThrow(
    /not_granted.table_lineage cannot be read.*GRANT SELECT.*could not read \S+job_run_timeline/s,
  );
  expect(await statusOf('job_run_timeline')).toMatchObject({ state: 'failing' });
  expect((await statusOf('table_lineage'))?.read_until).toBeGreaterThan(mark!.read_until!);
  expect(await outcomes()).toEqual(['sync ok']);
  await system.set('job_run_timeline');
});

test.runIf(thorough)(
  "it leaves another writer's lease alone, and a failure gives back only its own",
  async () => {
    const lease = () => select('SELECT holder, clean FROM writer_lease');
    const holdFor = (holder: string) =>
      engine.run(sql(`UPDATE writer_lease SET holder = '${holder}', expires_at = ${START + DAY}`));
    const mark = await statusOf('table_lineage');
    await system.add(rows.write(START - MINUTE, 'raw.late => mart.late'));
    await holdFor('an app');
    await expect(runTask(syncScript(job))).rejects.toThrow('Another Headwater process is writing');
    expect(await statusOf('table_lineage')).toEqual(mark);
    await expect(runTask(afterFailureScript(job.schema))).rejects.toThrow('The task sync failed');
    expect(await lease()).toEqual([{ holder: 'an app', clean: true }]);

    await holdFor('job 1');
    await expect(runTask(afterFailureScript(job.schema))).rejects.toThrow('The task sync failed');
    expect(await lease()).toEqual([{ holder: '', clean: false }]);
    expect(await outcomes()).toEqual(['sync ok', 'sync failed', 'sync failed']);
  },
);
