import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { storeOwner, type Viewer } from '@/lib/access/viewer';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { recordSourceStatus } from '@/lib/store/source-status';
import { fold } from '@/lib/sync/fold';
import { declare, writeExport } from '@/test/support/export-files';
import { fullName, march } from '@/test/support/notation';
import { runEvent } from '@/test/support/run-events';
import { batchOf, columns, ran, read, run, tables, write } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const listed = (table: string, names = ['x', 'y'], more = {}) => [
  ...tables(table, more),
  ...columns(table, names),
];

const PLAIN = [
  'whole',
  'half',
  'udf',
  'redacted',
  'cut',
  'starred',
  'by_path',
  'idle',
  'typed',
  'pushed',
  'stated',
  'one',
];

const LISTING = [
  ...PLAIN.flatMap((name) => listed(`mart.${name}`)),
  ...listed('raw.source'),
  ...listed('raw.landed'),
  ...listed('raw.external', ['x', 'y'], { storage_path: 's3://farm/external' }),
  ...listed('mart.view', ['x'], { table_type: 'VIEW' }),
  ...listed('mart.newborn', ['x'], { created: march(9) }),
  ...listed('mart.recreated', ['x'], { created: march(5) }),
];

const LINEAGE = [
  write(march(2), ['raw.source#x -> mart.whole#x', 'raw.source#y -> mart.whole#y']),
  read(march(6, 6), 'mart.whole#x'),
  write(march(2), 'raw.source#x -> mart.half#x'),
  write(march(2), 'raw.source => mart.udf'),
  write(march(2), 'vault.keys.secrets => mart.udf'),
  run('INSERT', march(2), 'raw.source => mart.redacted'),
  ran(march(2), 'INSERT INTO farm.mart.cut SELECT x, FROM FROM', 'raw.source => mart.cut'),
  ran(
    march(2),
    'INSERT INTO farm.mart.starred SELECT * FROM farm.raw.unlisted',
    'raw.unlisted => mart.starred',
  ),
  write(march(2), 's3://farm/external => mart.by_path'),
  write(march(2), 's3://farm/landing => raw.landed'),
  write(march(2), 'mart.typed'),
  write(march(2), 'raw.source#x -> mart.recreated#x'),
  write(march(2), 'raw.source#x -> mart.crop#kg'),
  write(march(2), 'raw.source#x -> other.loose.table#x'),
  runEvent(march(2), 'raw.source => mart.pushed'),
  runEvent(march(2), [], {
    job: 'mix',
    inputs: ['raw.source', 'raw.landed'],
    outputs: ['mart.one', 'other.loose.two'],
  }),
  declare('edges', ['raw.source => mart.stated']),
].flat();

let service: Service;

beforeAll(async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-missing-'));
  const env = { HEADWATER_EXCLUDE_CATALOGS: 'sandbox', HEADWATER_METASTORE: 'home' };
  service = await Service.open({ ...readSettings(env, folder), inMemory: true }, console.warn);
  const files = path.join(folder, 'export');
  writeExport(files, [...LISTING, ...listed('mart.crop', ['kg']), ...LINEAGE]);
  await service.import([files], { asOf: march(6) });
  writeExport(files, [
    ...LISTING,
    ...listed('mart.harvest', ['kg']),
    ...declare('edges', ['raw.source => mart.stated']),
  ]);
  await service.import([files], { asOf: march(10) });
  return () => service.close().then(() => rmSync(folder, { recursive: true }));
});

const why = (table: string, viewer: Viewer = storeOwner()) =>
  new Desk(service, viewer).ask('missing', { node: fullName(table) });

test.each([
  ['mart.half', 'partial', 'no_source_column', '1 column'],
  ['mart.udf', 'missing', 'code', '`farm.raw.source` and `vault.keys.secrets`, by `Job 1`'],
  ['mart.cut', 'missing', 'sql_unread', '`syntax`'],
  ['mart.starred', 'missing', 'no_schema', '`unknown_schema`'],
  ['mart.by_path', 'missing', 'by_path', 'farm.raw.external'],
  ['raw.landed', 'entry', 'loaded_from_outside', 's3://farm/landing'],
  ['mart.typed', 'missing', 'no_source', '2026-03-02 12:00 UTC'],
  ['mart.idle', 'missing', 'never_written', 'goes back to 2026-03-02'],
  ['mart.view', 'missing', 'no_definition', 'No source'],
  ['mart.newborn', 'missing', 'source_lagging', 'created at 2026-03-09'],
  ['mart.recreated', 'missing', 'not_rewritten', 'farm.raw.source'],
  ['mart.harvest', 'missing', 'renamed', 'farm.mart.crop'],
  ['mart.crop', 'missing', 'gone', 'listing'],
  ['mart.pushed', 'missing', 'no_column_facet', 'farm.raw.source'],
  ['mart.one', 'missing', 'unpaired_run', 'farm.raw.landed'],
  ['mart.stated', 'missing', 'declared_by_table', 'farm.raw.source'],
  ['other.loose.table', 'partial', 'no_schema', 'never been listed'],
  ['hive_metastore.old.sales', 'unknown', 'hive_metastore', 'catalog'],
  ['Sandbox.play.ground', 'unknown', 'left_out', 'excluded'],
  ['mart.halv', 'unknown', 'unknown', 'farm.mart.half'],
])('%s is %s, first of all for the reason %s', async (table, state, kind, evidence) => {
  const answer = await why(table);
  expect([answer.state, answer.reasons[0].kind]).toEqual([state, kind]);
  expect(answer.reasons[0].evidence).toContain(evidence);
  expect(answer.summary).toContain(answer.reasons[0].cause);
});

test('the text of a statement is asked for only where there is one to be had', async () => {
  const kinds = async (table: string) => (await why(table)).reasons.map(({ kind }) => kind);
  expect(await kinds('mart.redacted')).toEqual(['code', 'no_sql', 'never_read']);
  expect(await kinds('mart.udf')).toEqual(['code', 'never_read']);
});

test('a table that lacks nothing is given no cause, and a column stands for its table', async () => {
  expect(await why('mart.whole#x')).toMatchObject({ state: 'complete', columns: [], reasons: [] });
  expect((await why('mart.half')).columns).toEqual(['y']);
});

test.each(['job://farm/1', 's3://farm/landing', 'two.parts.', 'farm.mart.whole.z'])('%s is refused', (node) =>
  expect(new Desk(service, storeOwner()).ask('missing', { node })).rejects.toThrow(/Ask about a table|known/),
);

test('a hidden table, an excluded one and none at all get one answer, and a hidden source is not named', async () => {
  const viewer = restrictedTo(['farm']);
  const replies = await Promise.all(
    ['vault.keys.secrets', 'sandbox.play.ground', 'no.such.thing'].map((name) => why(name, viewer)),
  );
  for (const { reasons } of replies) expect(reasons).toEqual(replies[2].reasons);
  expect(JSON.stringify(await why('mart.udf', viewer))).not.toMatch(/vault|secrets/);
});

test('a failing source comes first where nothing is recorded, with its error for admins alone', async () => {
  const failing = { source: 'system.access.column_lineage', message: 'No grant on vault.', read_until: null };
  await recordSourceStatus(service.store.engine, [{ ...failing, state: 'failing', checked_at: Date.now() }]);
  await service.refresh();
  expect((await why('mart.idle')).reasons[0]).toMatchObject({
    kind: 'source_failing',
    evidence: failing.message,
  });
  expect((await why('mart.udf')).reasons[0].kind).toBe('code');
  expect(JSON.stringify(await why('mart.idle', restrictedTo(['farm'])))).not.toContain('vault');
});

test('a write from a clock that runs ahead is the reason, and not what it will say', async () => {
  const rows = write(Date.UTC(2999, 0), 'raw.source#x -> mart.typed#x');
  await service.store.write((batch) => fold(batch, batchOf(rows)));
  await service.refresh();
  const { reasons } = await why('mart.typed');
  expect(reasons).toContainEqual(
    expect.objectContaining({ kind: 'dated_ahead', evidence: expect.stringContaining('2999-01-01') }),
  );
  expect(reasons.map(({ kind }) => kind)).not.toContain('not_rewritten');
});
