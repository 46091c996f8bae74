/** A project through imports and checks. Each test has one store, since a batch is slow. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readCheckedFiles } from '@/cli/check/check-files';
import type { Viewer } from '@/lib/access/viewer';
import { checkStore, showChange, showFindings } from '@/test/support/check-store';
import { importDesk } from '@/test/support/import-desk';
import { march } from '@/test/support/notation';
import { dashboard, read, write } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';
import { manifestOf, runResultsOf, type ProjectSketch } from './fixtures';

const marked = (column: string, pii: string) => ({ columns: { [column]: { name: column, meta: { pii } } } });

test('each manifest ends what the last said, and no more, in whatever order they come', async () => {
  const desk = await importDesk();
  const a = { sql: 'select mail from main.raw.t', ...marked('mail', 'email') };
  const b = 'select mail from main.mart.a';
  const save = (name: string, sketch: ProjectSketch) => desk.save({ [name]: manifestOf(sketch) });
  const personal = async () =>
    (await desk.headwater.ask('pii', {})).findings
      .map((each) => `${each.dataset} ${each.status} ${each.classes}`)
      .sort();
  const FIRST = 'direct main.raw.t.mail -> main.mart.a.mail';

  save('target/manifest.json', { at: '2025-06-02', models: { a, b }, exposures: { e: { parents: ['b'] } } });
  desk.save({
    'target/partial_parse.msgpack': '',
    'target/run_results.json': runResultsOf({ 'model.shop.a': 'success' }, {}, 'generate'),
    'target/run/shop/models/old.sql': 'create table main.mart.old as select mail from main.raw.t',
    'tags.csv':
      'catalog_name,schema_name,table_name,column_name,tag_name,tag_value\nmain,mart,a,mail,pii,name\n',
  });
  // Another project's source, which gives it no tags.
  save('other.json', {
    name: 'other',
    at: '2025-06-03',
    sources: { 'mart.a': {} },
    models: { z: 'select * from main.mart.a' },
  });
  await desk.import();
  expect(await personal()).toEqual([
    'main.mart.a tagged email,name',
    'main.mart.b inherited email,name',
    'main.mart.z inherited email,name',
  ]);
  expect(await desk.import('target')).toMatchObject({
    newEdges: 0,
    unread: [],
    reasons: { 'target/run_results.json': expect.stringContaining('only compiled') },
  });

  // As `dbt test` leaves it, and under the same date.
  save('tested.json', { at: '2025-06-02', models: { a: { parents: ['raw.t'] } } });
  save('older.json', { at: '2025-06-01', models: { a, c: b } });
  await desk.import('tested.json');
  expect((await desk.import('older.json')).unread).toMatchObject([
    { message: expect.stringContaining('holds only until 2025-06-02') },
  ]);
  expect(await desk.edges()).toEqual(['direct main.mart.a.mail -> main.mart.z.mail', FIRST]);
  expect(await desk.edges(Date.UTC(2025, 5, 1, 12))).toEqual([
    'direct main.mart.a.mail -> main.mart.c.mail',
    FIRST,
  ]);
  expect(await personal()).toEqual(['main.mart.a tagged name', 'main.mart.z inherited name']);
});

test("another target's manifest is refused, be it older or newer, until the project is said to move", async () => {
  const desk = await importDesk();
  const models = {
    a: 'select id from main.raw.t',
    b: 'select 1 as id',
    fixed: { sql: 'select 1 as id', database: 'main' },
  };
  desk.save({
    'prod.json': manifestOf({ at: '2025-06-02', models }),
    'older.json': manifestOf({ at: '2025-06-01', database: 'dev', models }),
    'newer.json': manifestOf({ at: '2025-06-03', database: 'dev', models }),
  });
  const refusal = /2 of 3 models elsewhere .* dev\.mart\.a\. .*--var dbt_move=shop/;
  const moving = (dbt_move: string) => ({ defaults: { variables: { dbt_move } } });
  await expect(desk.import()).rejects.toThrow('2 of 3 models elsewhere');
  await desk.import('prod.json');
  for (const name of ['older.json', 'newer.json'])
    await expect(desk.import(name, moving('other'))).rejects.toThrow(refusal);
  expect(await desk.edges()).toEqual(['direct main.raw.t.id -> main.mart.a.id']);

  await desk.import('newer.json', moving('shop'));
  await desk.import(['prod.json', 'newer.json']);
  expect(await desk.edges()).toEqual(['direct main.raw.t.id -> dev.mart.a.id']);
});

test('runs and tests give badges, and a table that is built again is no longer vouched for', async () => {
  const desk = await importDesk();
  const tables = ['passed', 'warned', 'failed', 'broken', 'rebuilt'];
  const models = Object.fromEntries(
    tables.flatMap((name) => [
      [name, 'select id from main.raw.t'],
      [`test.shop.${name}`, { parents: [name] }],
    ]),
  );
  const built = Object.fromEntries(tables.map((name) => [`model.shop.${name}`, 'success']));
  const tested = { passed: 'pass', warned: 'warn', failed: 'fail', broken: 'pass', rebuilt: 'pass' };
  const tests = Object.fromEntries(
    Object.entries(tested).map(([name, status]) => [`test.shop.${name}`, status]),
  );
  desk.save({
    'manifest.json': manifestOf({ at: '2025-06-05', models }),
    'build.json': runResultsOf({ ...built, ...tests }, { at: '2025-06-02' }),
    'run.json': runResultsOf(
      { 'model.shop.broken': 'error', 'model.shop.rebuilt': 'success' },
      { at: '2025-06-03' },
      'run',
    ),
  });
  await desk.import();
  const { badges } = await desk.headwater.ask('badges', { node: tables.map((name) => `main.mart.${name}`) });
  expect(badges.map((badge) => badge?.status)).toEqual(['passed', 'warned', 'failed', 'failed', 'unknown']);
  const { runs } = await desk.headwater.ask('process', { node: 'process://dbt/shop/broken' });
  expect(runs.map(({ state }) => state)).toEqual(['failed', 'succeeded']);
});

describe('a check of a manifest', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-test-'));
  const LIVE = {
    stage: 'select id, mail, cents from farm.raw.orders',
    wide: 'select * from farm.mart.stage',
    sums: 'select id, sum(cents) as total from farm.mart.wide group by id',
    odd: { sql: 'select from (', parents: ['sums'] },
    py: { language: 'python', parents: ['sums'] },
    open: { sql: 'select id from farm.mart.stage', database: 'shared' },
  };
  const sketch = (models: ProjectSketch['models'], more = {}) =>
    manifestOf({ database: 'farm', sources: { 'raw.orders': marked('mail', 'email') }, models, ...more });
  let store: Awaited<ReturnType<typeof checkStore>>;

  beforeAll(async () => {
    const outside = manifestOf({
      adapter: 'postgres',
      models: { a: 'select x::text as x, y from main.raw.t', b: 'select y from main.mart.a' },
    });
    store = await checkStore(
      [
        { name: 'manifest.json', text: sketch(LIVE) },
        { name: 'postgres.json', text: outside },
        read(march(1), 'mart.wide#mail', dashboard('mailing')),
        write(march(1), 'shared.mart.open#id -> vault.t#id'),
      ],
      'policies: [{ name: private, forbidden: { places: [shared] } }]',
    );
  });
  afterAll(async () => {
    await store.headwater.close();
    rmSync(folder, { recursive: true });
  });

  async function check(text: string, viewer?: Viewer) {
    writeFileSync(path.join(folder, 'manifest.json'), text);
    return store.headwater.check(JSON.parse(JSON.stringify(await readCheckedFiles([folder]))), viewer);
  }
  const changed = (models: ProjectSketch['models'], more = {}) => check(sketch({ ...LIVE, ...models }, more));

  test('is quiet for an unchanged project, though not all of it can be read or is compiled', async () => {
    for (const answer of [await changed({}), await changed({ wide: { parents: ['stage'] } })])
      expect(answer).toMatchObject({ verdict: 'pass', without_dependants: [], unchecked: [], gaps: [] });
  });

  test('follows a lost column through an unchanged *, to a dashboard and to a model that names it', async () => {
    const answer = await changed({ stage: 'select id from farm.raw.orders' });
    expect(showFindings(answer)).toEqual([
      'drop mart.wide.cents: mart.sums',
      'drop mart.wide.mail: dashboard://farm/mailing',
    ]);
    expect(answer.findings[0]).toMatchObject({
      file: 'models/wide.sql',
      dependants: [{ still_used: { file: 'models/sums.sql' } }],
    });
  });

  test('passes a rename that the project mends', async () => {
    const stage = 'select id, mail, cents as pence from farm.raw.orders';
    const answer = await changed({ stage, sums: LIVE.sums.replace('cents', 'pence') });
    expect([answer.verdict, answer.without_dependants.map(showChange)]).toEqual([
      'pass',
      ['rename mart.stage.cents to pence', 'drop mart.wide.cents'],
    ]);
  });

  test('does not pass a model that names a column which its parent never had, or is losing', async () => {
    const never = await changed({ open: { ...LIVE.open, sql: 'select id, price from farm.mart.stage' } });
    expect(never).toMatchObject({
      verdict: 'incomplete',
      unchecked: [{ file: 'models/open.sql', message: expect.stringContaining('has the column price') }],
    });
    const losing = await changed({
      stage: 'select id, mail from farm.raw.orders',
      fresh: 'select cents from farm.mart.stage',
    });
    expect([showFindings(losing), losing.unchecked]).toEqual([
      ['drop mart.stage.cents: mart.fresh', 'drop mart.wide.cents: mart.sums'],
      [],
    ]);
  });

  test('takes a removed model to be dropped, but tells nothing of one that is hidden', async () => {
    const text = sketch(Object.fromEntries(Object.entries(LIVE).filter(([name]) => name !== 'open')));
    expect(showFindings(await check(text))).toEqual(['drop shared.mart.open: vault.t']);
    expect(JSON.stringify(await check(text, restrictedTo(['farm'])))).not.toContain('shared');
  });

  test('finds a violation that new SQL or a new tag would add', async () => {
    const leaking = await changed({ open: { ...LIVE.open, sql: 'select id, mail from farm.mart.stage' } });
    const tagged = await changed({ stage: { sql: LIVE.stage, ...marked('id', 'customer') } });
    const added = [leaking, tagged].map(({ verdict, policies }) => [
      verdict,
      policies?.added.map((each) => `${each.dataset}.${each.column}`),
    ]);
    expect(added).toEqual([
      ['fail', ['shared.mart.open.mail']],
      ['fail', ['shared.mart.open.id']],
    ]);
  });

  test('does not pass what changed and cannot be read', async () => {
    const checksum = { checksum: 'new' };
    const parsed = sketch({
      ...LIVE,
      ...Object.fromEntries(['stage', 'wide', 'sums', 'odd', 'open'].map((name) => [name, { parents: [] }])),
      open: { database: 'shared' },
    });
    const answers = [
      await changed({ wide: { checksum } }),
      await changed({ wide: 'select (' }),
      await check(parsed),
    ];
    expect(
      answers.map(({ verdict, unchecked }) => [verdict, unchecked.map(({ message }) => message)]),
    ).toEqual([
      ['incomplete', [expect.stringContaining('dbt compile')]],
      ['incomplete', [expect.stringContaining('could not be read')]],
      ['incomplete', [expect.stringContaining('only parsed')]],
    ]);
  });

  test("reads another adapter's SQL", async () => {
    const models = { a: 'select x::text as x from main.raw.t', b: 'select y from main.mart.a' };
    expect(showFindings(await check(manifestOf({ adapter: 'postgres', models })))).toEqual([
      'drop `postgres:///main.mart.a`.y: postgres:///main.mart.b',
    ]);
  });
});
