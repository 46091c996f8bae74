import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { storeOwner, type Viewer } from '@/lib/access/viewer';
import { marksCritical } from '@/lib/model/tags';
import { DAY, formatTime, HOUR, MINUTE } from '@/lib/model/time';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { noteArrivals } from '@/lib/store/lag';
import { measurementsSince } from '@/lib/store/measurements';
import { recordSourceStatus } from '@/lib/store/source-status';
import { recordWork } from '@/lib/store/work-log';
import { writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { columns, ran, run, tag } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';
import { measure } from './measuring';

const NOW = march(10, 18);
const folder = mkdtempSync(path.join(tmpdir(), 'headwater-measuring-'));
let service: Service;

beforeAll(async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: NOW });
  const env = {
    HEADWATER_METASTORE: 'home',
    HEADWATER_TARGET_COVERAGE: '50',
    HEADWATER_CRITICAL_TAGS: 'tier=1',
  };
  service = await Service.open(readSettings(env, path.join(folder, 'data')), console.warn);
  const files = path.join(folder, 'export');
  writeExport(files, [
    ...columns('raw.a', ['x', 'y']),
    ...columns('mart.b', ['x', 'y']),
    ...columns('vault.keys.c', ['x', 'y']),
    ...tag('mart.b', 'Tier', '1'),
    ...run('REPLACE', march(6), ['raw.a#x -> mart.b#x', 'raw.a#y -> mart.b#y']),
    ...ran(
      march(10),
      'CREATE OR REPLACE TABLE farm.mart.b AS SELECT x, 1 AS y FROM farm.raw.a',
      'raw.a#x -> mart.b#x',
    ),
    ...run('INSERT', march(10), ['raw.a#x -> vault.keys.c#x', 'raw.a#x -> vault.keys.c#y']),
    ...run('OPTIMIZE', march(10), 'mart.b'),
  ]);
  await service.import([files], { asOf: march(5) });
});
afterAll(async () => {
  vi.useRealTimers();
  await service.close();
  rmSync(folder, { recursive: true });
});

const takeMeasurements = () => measure(service, new AbortController().signal);

async function status(viewer: Viewer = storeOwner()) {
  const answer = await new Desk(service, viewer).operate('status', {});
  return { ...answer, ...{ of: Object.fromEntries(answer.measures.map((each) => [each.name, each])) } };
}

async function stored(name: string) {
  const all = await measurementsSince(service.store.engine, 0);
  return all
    .filter((each) => each.name === name)
    .map(({ measured_at, value, total }) => [measured_at, value, total]);
}

// Each goes on from the store and the time that the one before left.
describe('a store that is measured', () => {
  test('has its past filled in once, from the first schema on, and no latency that was not timed', async () => {
    await takeMeasurements();
    expect(await stored('critical_coverage')).toEqual(
      [0, 2, 2, 2, 2, 1].map((covered, day) => [march(5 + day, 18), covered, 2]),
    );
    expect((await stored('coverage')).at(-1)).toEqual([NOW, 3, 4]);
    expect(await stored('sql_read')).toEqual([
      [march(6, 18), 0, 1],
      [NOW, 1, 2],
    ]);
    expect(await stored('latency_p95')).toEqual([]);

    vi.setSystemTime(NOW + HOUR);
    await takeMeasurements();
    expect((await stored('coverage')).slice(5)).toEqual([
      [NOW, 3, 4],
      [NOW + HOUR, 3, 4],
    ]);
  });

  test('is judged against its own targets, and is not called current without a sync', async () => {
    const { of, summary, state } = await status();
    expect(of.coverage).toMatchObject({ value: 0.75, target: 0.5, met: true });
    expect(of.critical_coverage.points.map(({ value }) => value)).toEqual([0, 1, 1, 1, 1, 0.5]);
    expect(of.passes).toMatchObject({ value: null, met: null, points: [] });
    expect(of.storage_bytes.value).toBeGreaterThan(0);
    expect([state, summary]).toEqual([
      'attention',
      'Lineage is as old as its last import. 3 targets missed: coverage of critical datasets (50%), orphan columns (33.3%) and SQL read (50%).',
    ]);
  });

  test('is not called current for a push that is days old', async () => {
    const now = Date.now();
    vi.setSystemTime(now - 3 * DAY);
    await noteArrivals(service.store.engine, 'openlineage', [
      { happenedAt: Date.now(), lackedAt: Date.now() },
    ]);
    vi.setSystemTime(now);
    const { of, summary } = await status();
    expect(of.lag_openlineage).toMatchObject({ value: null, met: null });
    expect(summary).toMatch(/^No source has brought news for a day\./);
  });

  test('times the questions that it answered, and nothing else', async () => {
    for (let ms = 1; ms <= 100; ms++) service.latency.note({ route: 'trace', status: 200, ms });
    for (const [route, status] of [
      ['overview', 200],
      ['import', 200],
      ['trace', 404],
    ] as const)
      for (let times = 0; times < 50; times++) service.latency.note({ route, status, ms: 9000 });
    await takeMeasurements();
    const { of } = await status();
    expect([of.latency_p50.value, of.latency_p95.value].map((ms) => Math.round(ms!))).toEqual([50, 95]);
    expect(service.latency.measurements(NOW)).toEqual([]);
  });

  test("shows a source's lag apart from its own, and falls behind when the sync stalls", async () => {
    const { engine } = service.store;
    const now = Date.now();
    const read = { source: 'system.access.column_lineage', state: 'ok', message: null } as const;
    await recordSourceStatus(engine, [{ ...read, checked_at: now, read_until: now }]);
    await noteArrivals(engine, 'lineage_tables', [
      { happenedAt: now - 22 * MINUTE, lackedAt: now - 2 * MINUTE },
    ]);
    const current = await status();
    expect(current.of.lag_lineage_tables).toMatchObject({
      value: 2 * MINUTE,
      source_lag: 20 * MINUTE,
      met: true,
    });
    expect(current.summary).toMatch(/^Lineage is current\./);

    vi.setSystemTime(now + 6 * MINUTE);
    const stalled = await status();
    expect(stalled.of.lag_lineage_tables).toMatchObject({ behind: 6 * MINUTE, met: false });
    expect(stalled.summary).toMatch(/^Lineage is behind\. 4 targets missed: freshness of Lineage tables/);
  });

  test('counts passes and warehouse time by day, and lists each error once', async () => {
    const pass = (ago: number, outcome: 'ok' | 'failed' | 'stopped') => ({
      ...{ kind: 'sync', started_at: 0, ended_at: Date.now() - ago, outcome, row_count: 0, new_edges: 0 },
      ...{ message: outcome === 'failed' ? 'No grant on vault.' : null, statements: 2, warehouse_ms: 1000 },
    });
    const passes = [pass(DAY + 1, 'failed'), pass(3, 'ok'), pass(2, 'stopped'), pass(1, 'failed')];
    await recordWork(service.store.engine, ...passes);
    const { of, errors } = await status();
    expect(of.passes.points.map(({ value }) => value)).toEqual([0, 0.5]);
    expect(of.warehouse_time).toMatchObject({ value: 3000, met: true });
    expect(errors).toEqual([
      { kind: 'sync', at: formatTime(Date.now() - 1), count: 2, message: 'No grant on vault.' },
    ]);
  });

  test('gives a restricted viewer freshness and their own present coverage alone', async () => {
    const answer = await status(restrictedTo(['farm']));
    expect(Object.keys(answer.of)).toEqual([
      'lag_openlineage',
      'lag_lineage_tables',
      'coverage',
      'critical_coverage',
      'orphan_columns',
    ]);
    expect(answer.of.coverage).toMatchObject({ value: 0.5, points: [{ value: 0.5 }] });
    expect(JSON.stringify(answer)).not.toContain('vault');
  });
});

test.each([
  ['critical', null, 'critical', true],
  ['Critical', 'no', 'critical', false],
  ['tier', 'CRITICAL', 'critical', true],
  ['tier', 'non-critical', 'critical', false],
  ['Service level', 'gold', ' service_level = Gold', true],
  ['layer', 'gold', 'service_level=gold', false],
])('the tag %s=%s, under the setting "%s", is critical: %s', (name, value, wanted, expected) =>
  expect(marksCritical({ name, value }, [wanted])).toBe(expected),
);

test.each([
  ['HEADWATER_TARGET_COVERAGE', '80%'],
  ['HEADWATER_TARGET_ORPHANS', '101'],
  ['HEADWATER_TARGET_P95_MS', '0'],
  ['HEADWATER_CRITICAL_TAGS', '=gold'],
])('%s=%s is refused by name', (variable, value) =>
  expect(() => readSettings({ [variable]: value }, undefined)).toThrow(`${variable} must be`),
);
