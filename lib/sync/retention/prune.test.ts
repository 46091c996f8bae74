import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { MAX_DAYS as CAUSE_DAYS } from '@/lib/answers/shapes/cause';
import { processInput } from '@/lib/answers/shapes/details';
import { DAYS_REMEMBERED } from '@/lib/answers/shapes/quality';
import { LOOK_BACK_DAYS, RUNS_KEPT } from '@/lib/model/retention';
import { DAY, formatTime, HOUR } from '@/lib/model/time';
import { readEvent } from '@/lib/sources/openlineage/event';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Engine } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { sourceStatuses } from '@/lib/store/source-status';
import { Store } from '@/lib/store/store';
import { takeEvents } from '@/lib/sync/events';
import { fold } from '@/lib/sync/fold';
import { readStoredSql } from '@/lib/sync/sql/read-stored';
import { allEdges, borrowed, openHeadwater } from '@/test/support/headwater';
import { gapKinds, march, showEdge } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { update } from '@/test/support/quality-rows';
import { rowCounts } from '@/test/support/row-counts';
import { lifecycle, newRunId, runEvent } from '@/test/support/run-events';
import * as rows from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { GRAIN, prune } from './prune';
import { FACT_RULES, STORE_TABLES } from './rules';

const sql = (text: string) => ({ name: 'prune', text });
const STREAM = newRunId();
const TABLES = ['raw.hives', 'raw.rain', 'clean.harvest', 'clean.copy', 'clean.archive', 'clean.once'];

afterEach(() => void vi.useRealTimers());

async function open() {
  const engine = await openDuckDb(':memory:');
  const headwater = await openHeadwater(engine, true);
  onTestFinished(() => headwater.close().then(() => engine.close()));
  return headwater;
}

/** Something for each table of facts. One job ends the other's edge every day, and a copy holds emails for a while. */
function dayOf(day: number) {
  const [at, id] = [march(day), `run-${day}`];
  const copied = day >= 20 && day < 24 ? 'raw.hives#email' : 'raw.rain#mm';
  return {
    rows: [
      rows.ran(
        at,
        'INSERT INTO farm.clean.harvest (kg) SELECT kg FROM farm.raw.hives',
        'raw.hives#kg -> clean.harvest#kg',
        rows.job('1', id),
      ),
      rows.run('REPLACE', at + HOUR, 'raw.rain#mm -> clean.harvest#mm', rows.job('2', id)),
      rows.run('REPLACE', at, `${copied} -> clean.copy#x`, rows.job('3', id)),
      rows.write(at + HOUR, 'clean.copy#x -> clean.archive#x', rows.pipeline('p', id)),
      update('p', id).progress(at + HOUR, 'farm.clean.archive', { expectations: { has_x: [9, 0] } }),
      day === 140 ? rows.write(at + 2 * HOUR, 'clean.archive#x -> clean.once#x', rows.job('4', id)) : [],
      day % 150 === 1 ? rows.run('REPLACE', at, `raw.rain#c${day} -> clean.season#x`, rows.job('5', id)) : [],
      rows.history(at, id, 'INSERT', { statement_text: `INSERT INTO other.spare.t${day} SELECT 1` }),
      rows.jobRun(at, '1', id, 'SUCCEEDED'),
      rows.read(at, 'raw.hives#email', rows.dashboard('1')),
      rows.tables(TABLES, rows.listedAt(at)),
      rows.tag('raw.hives#email', 'pii', 'email', rows.listedAt(at)),
    ].flat(),
    events: [
      ...runEvent(at, 'raw.rain#mm -> ext.load#mm', { facets: lifecycle('OVERWRITE') }),
      ...runEvent(at, 'raw.rain#mm -> ext.stream#mm', { type: 'RUNNING', job: 'stream', run: STREAM }),
      ...runEvent(at, [], { job: 'probe', inputs: day % 50 === 1 ? [`ext.day${day}`] : [] }),
    ].map(({ event }) => readEvent(event)),
  };
}

/** The days land in one batch, on the last of them. */
async function live({ store }: Headwater, first: number, last: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: march(last, 18) });
  const days = Array.from({ length: last - first + 1 }, (_, day) => dayOf(first + day));
  await store.write(async (transaction) => {
    const facts = await takeEvents(
      transaction,
      days.flatMap(({ events }) => events),
    );
    await fold(transaction, { ...rows.batchOf(days.flatMap((day) => day.rows)), facts });
  });
  await readStoredSql(store);
  // A batch that brings nothing.
  await store.write(async () => {});
  for (const into of ['ledger (period)', 'reconciled_day (day)'])
    await store.engine.run(
      sql(`INSERT INTO ${into} SELECT * FROM range(${march(first)}, ${march(last)}, ${DAY})`),
    );
}

async function answers(headwater: Headwater, at: number) {
  await headwater.refresh();
  const ends = { source: 'farm.raw.rain.mm', target: 'farm.clean.harvest.mm', at: formatTime(at) };
  const { findings } = await headwater.ask('pii', { at: ends.at });
  return {
    edges: (await allEdges(headwater, at)).map(showEdge),
    evidence: (await headwater.ask('evidence', ends)).evidence,
    personal: findings.map(({ dataset, status }) => `${dataset} ${status}`),
  };
}

test('every table has one rule', async () => {
  const { engine } = (await open()).store;
  const tables = await queryAll(
    engine,
    sql('SELECT table_name FROM duckdb_tables()'),
    {},
    z.object({ table_name: z.string() }),
  );
  expect(tables.map(({ table_name }) => table_name).sort()).toEqual(STORE_TABLES.toSorted());
});

test('the logs stay whole for as long as any answer looks back', () => {
  expect(LOOK_BACK_DAYS).toBeGreaterThanOrEqual(Math.max(DAYS_REMEMBERED, CAUSE_DAYS) + 5);
  expect(processInput.parse({ node: 'job://farm/1' }).limit).toBeLessThanOrEqual(RUNS_KEPT);
});

const THINNED =
  sql(`SELECT (SELECT count(*) FROM write_log WHERE write_key NOT LIKE 'folded:%') AS whole_writes,
  (SELECT count(*) FROM attribute WHERE name NOT LIKE '%tags') AS unmarked`);

test.runIf(thorough)(
  'but for stubs the logs stop growing, and a follower that slept through it all catches up',
  async () => {
    const headwater = await open();
    const { store } = headwater;
    const pruned = new Set<string>();
    const counts: Record<string, number>[] = [];
    for (const last of [150, 300, 450, 600]) {
      await live(headwater, last - 149, last);
      if (last === 150) await headwater.refresh();
      for (const { table } of (await prune(store, { days: 30 })).tables) pruned.add(table);
      const [some] = await queryAll(store.engine, THINNED, {}, z.record(z.string(), z.number()));
      counts.push({ ...(await rowCounts(store.engine)), ...some });
    }
    const tables = FACT_RULES.map(({ table }) => table).filter(
      (table) => !['replacement', 'text_table'].includes(table),
    );
    expect([...pruned].sort()).toEqual(tables.sort());
    // Unpruned, each would have doubled. Batches are too few here to compare. Spans, stubs and marks all stay.
    for (const table of tables.filter((each) => !['batch', 'span', 'write_log', 'attribute'].includes(each)))
      expect.soft(counts[3][table], table).toBeLessThan(counts[1][table] * 1.3);
    expect(counts[3].whole_writes).toBeLessThan(counts[1].whole_writes * 1.3);
    expect(counts[3].unmarked).toBeLessThan(counts[1].unmarked * 1.3);
    expect((await prune(store, { days: 30 })).tables).toEqual([]);

    const fresh = await openHeadwater(store.engine, false);
    onTestFinished(() => fresh.close());
    const found = await answers(headwater, march(600, 14));
    expect(found).toEqual(await answers(fresh, march(600, 14)));
    expect(found.edges).not.toContain('raw.hives#kg -> clean.harvest#kg');
    expect(found.evidence).toMatchObject([{ first_seen: formatTime(march(1, 13)), observations: 600 }]);
    expect(found.personal).toContain('farm.clean.archive residual');

    const made = await fresh.ask('provenance', { node: 'farm.clean.once' });
    expect(made.datasets.flatMap(({ writes }) => writes.map(({ run }) => run?.id))).toEqual(
      Array(3).fill('run-140'),
    );
    expect(gapKinds(made)).not.toContain('pruned');

    const old = formatTime(march(100));
    await expect(fresh.ask('diff', { node: 'farm.clean.copy', since: old })).rejects.toThrow('pruned');
    await expect(fresh.ask('pii-readers', { to: old })).rejects.toThrow('pruned');
    expect(gapKinds(await fresh.ask('pii-readers', { from: old }))).toContain('pruned');
    expect(gapKinds(await fresh.ask('changes', { brief: true }))).toContain('pruned');
    const job = await fresh.ask('process', { node: 'job://farm/1', limit: 500 });
    expect([gapKinds(job), job.runs.at(-1)?.id]).toEqual([['pruned'], 'run-519']);
  },
);

/** As on Delta, each statement stands alone. The process dies after each that it has not run before. */
function mortal(engine: Engine): Engine {
  const seen = new Set<string>();
  return {
    ...borrowed(engine),
    write: (work) =>
      engine.write(async (session) => {
        const run = session.run.bind(session);
        await run(sql('COMMIT'));
        session.run = async (step, parameters) => {
          if (/^(BEGIN|COMMIT|ROLLBACK)$/.test(step.text)) return;
          await run(step, parameters);
          if (step.name.startsWith('retention/') && seen.size < seen.add(step.text).size)
            throw new Error('Killed');
        };
        return work(session).finally(() => run(sql('BEGIN')));
      }),
  };
}

test.runIf(thorough)(
  'a pruning that dies after any statement changes no answer, and the next does the rest',
  async () => {
    const headwater = await open();
    await live(headwater, 1, 240);
    const at = march(210, 14);
    const before = await answers(headwater, at);
    const counts = await rowCounts(headwater.store.engine);
    const due = await prune(headwater.store, { days: 30, dryRun: true });
    expect(await rowCounts(headwater.store.engine)).toEqual(counts);

    const store = await Store.open(mortal(headwater.store.engine));
    let deaths = 0;
    const dies = (error: Error) => void expect(error.message).toBe('Killed');
    while (!(await prune(store, { days: 30 }).catch(dies))) {
      expect(await answers(headwater, at), `after statement ${++deaths}`).toEqual(before);
    }
    expect(deaths).toBeGreaterThan(due.tables.length);
    const left = await rowCounts(store.engine);
    // Writes are folded and not deleted, and their stubs share a few new statements.
    for (const { table, rows } of due.tables.filter(({ table }) => !/^(write_log|statement)/.test(table)))
      expect(left[table], table).toBe(counts[table] - rows);
    expect((await prune(store, { days: 30, dryRun: true })).tables).toEqual([]);
    // Their readings went first, yet a later reading must know that it has flows to supersede.
    const stubs = sql(`SELECT DISTINCT startswith(statement_id, 'folded:read') AS has_flows FROM write_log
    WHERE origin = 'sql' AND startswith(write_key, 'folded:')`);
    expect(await queryAll(store.engine, stubs, {}, z.unknown())).toEqual([{ has_flows: true }]);
  },
);

test('a long stretch is pruned in steps, which change no answer and leave nothing due', async () => {
  const headwater = await open();
  const { store } = headwater;
  await live(headwater, 1, 200);
  const at = march(170, 14);
  const [before, counts] = [await answers(headwater, at), await rowCounts(store.engine)];
  const inSteps = { days: 30, grain: { ...GRAIN, step_rows: 800 } };
  const first = await prune(store, { ...inSteps, dryRun: true });
  expect(first.countedUntil).toBeLessThan(first.cut! - 30 * DAY);

  const pruned = await prune(store, inSteps);
  const runsOf = ({ tables }: typeof pruned) => tables.find(({ table }) => table === 'run')!.rows;
  expect(pruned).toEqual({ horizon: first.horizon, cut: first.cut, tables: expect.anything() });
  expect(runsOf(pruned)).toBeGreaterThan(runsOf(first));
  expect(await rowCounts(store.engine)).toMatchObject({ run: counts.run - runsOf(pruned), pruning: 1 });
  expect(await answers(headwater, at)).toEqual(before);
  expect((await prune(store, { days: 30, dryRun: true })).tables).toEqual([]);
});

/** Awaits `meanwhile` once, before the first statement of a name. */
function pausing(engine: Engine, name: string, meanwhile: () => Promise<unknown>): Engine {
  let isDue = true;
  return {
    ...borrowed(engine),
    write: (work) =>
      engine.write((session) => {
        const rows = session.rows.bind(session);
        session.rows = async function* (step, parameters) {
          if (isDue && step.name === name && !(isDue = false)) await meanwhile();
          yield* rows(step, parameters);
        };
        return work(session);
      }),
  };
}

test('a batch lands while a pruning plans, and loses nothing even if its facts are old', async () => {
  const headwater = await open();
  await live(headwater, 1, 100);
  const late = [
    rows.read(march(2), 'raw.rain#mm', rows.dashboard('late')),
    rows.write(march(100), 'raw.rain#mm -> clean.new#mm'),
  ];
  const store: Store = await Store.open(
    pausing(headwater.store.engine, 'retention/count', () =>
      store.write((transaction) => fold(transaction, rows.batchOf(late.flat()))),
    ),
  );
  expect((await prune(store, { days: 30 })).tables.map(({ table }) => table)).toContain('read_log');
  await headwater.refresh();
  const source = 'farm.raw.rain.mm';
  for (const target of ['dashboard://farm/late', 'farm.clean.new.mm'])
    expect((await headwater.ask('evidence', { source, target })).evidence).toMatchObject([
      { observations: 1 },
    ]);
  expect((await prune(store, { days: 30, dryRun: true })).tables).toEqual([]);
});

test('the window ends at the newest event if the clock is ahead, and the horizon never moves back', async () => {
  const headwater = await open();
  const { store } = headwater;
  await live(headwater, 1, 100);
  const now = march(100) + 3650 * DAY;
  expect(await prune(store, { days: 400, now })).toEqual({ horizon: null, cut: null, tables: [] });
  expect(await prune(store, { days: 30, now: march(60) })).toMatchObject({ horizon: null });
  // Readers are told of it while every fact is still there.
  const counts = await rowCounts(store.engine);
  let told: unknown;
  const onHorizon = async () => void (told = { ...(await store.head()), ...(await rowCounts(store.engine)) });
  expect(await prune(store, { days: 30, now, onHorizon })).toMatchObject({ horizon: march(70, 0) });
  expect(told).toMatchObject({ horizon: march(70, 0), read_log: counts.read_log });
  expect(await prune(store, { days: 400, now })).toMatchObject({ horizon: march(70, 0), tables: [] });
});

test("Headwater's own records go by the clock, but for the latest of each kind", async () => {
  const { store } = await open();
  const { engine } = store;
  const [old, older, recent] = [march(2), march(1), march(99)];
  const inserts = [
    `source_status (source, state, checked_at, read_until) VALUES ('a', 'ok', 1, 1), ('a', 'ok', 2, 2), ('a', 'failing', 3, NULL), ('a', 'missing', 4, NULL)`,
    `work_log (kind, outcome, started_at, ended_at) VALUES ('sync', 'ok', 1, ${old}), ('sync', 'ok', 1, ${recent}), ('backup', 'ok', 1, ${older})`,
    `reading_mark VALUES ('1.0', 1), ('1.0', 2)`,
    `unread_event (id, origin, kept_at) VALUES ('a', 'push', ${old}), ('b', 'fold', ${old}), ('c', 'push', ${recent})`,
    `lag_sample (source, stored_at) VALUES ('listings', ${older}), ('listings', ${old})`,
    `measurement (measured_at) VALUES (${old}), (${recent})`,
    `audit_log (happened_at) VALUES (${old})`,
  ];
  for (const insert of inserts) await engine.run(sql(`INSERT INTO ${insert}`));
  const statuses = await sourceStatuses(engine);
  await prune(store, { days: 30, now: march(100) });
  expect(await sourceStatuses(engine)).toEqual(statuses);
  expect(await rowCounts(engine)).toMatchObject({
    source_status: 2,
    work_log: 2,
    reading_mark: 1,
    unread_event: 2,
    lag_sample: 1,
    measurement: 1,
    audit_log: 1,
  });
});
