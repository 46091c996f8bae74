import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { Sight } from '@/lib/access/sight';
import { type Viewer, viewerOf } from '@/lib/access/viewer';
import { isExport } from '@/lib/answers/audited';
import type { SqlText } from '@/lib/answers/shapes/sql';
import type { ExportFormat } from '@/lib/server/exports/export-format';
import { dashboardFile, declareAlias, type Fact, sqlFile } from '@/test/support/export-files';
import { importedStore } from '@/test/support/imported-store';
import { dataset, definition as dashboard, widget } from '@/test/support/lakeview';
import { atText, fullName, gapKinds, march, showEnd } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { columns, definition, job, ran, write } from '@/test/support/system-rows';
import { anonymous, restrictedTo } from '@/test/support/viewers';

const replace = (table: string, query: string) => `CREATE OR REPLACE TABLE farm.${table} AS ${query}`;
const PAY = (rate: string) =>
  replace(
    'mart.pay',
    `WITH day AS (SELECT s.id, s.hours ${rate} r.rate AS gross, s.tip FROM farm.raw.staff s JOIN farm.raw.rates r ON s.grade = r.grade
       WHERE s.site = 'Leeds'), tips AS (SELECT gross, tip + 1 AS extra, id FROM day)
     SELECT sum(gross + extra) AS total, count(id) AS heads, blur(max(tip2)) AS noise, current_date() AS made
     FROM (SELECT *, extra AS tip2 FROM tips)`,
  );
const PAY_EDGES = ['staff#hours', 'rates#rate', 'staff#tip'].map(
  (source) => `raw.${source} -> mart.pay#total`,
);

const REWORKED = (table: string) =>
  [
    replace(`seq.${table}`, 'SELECT v AS x FROM farm.seq.s'),
    ...['sqrt(x)', 'abs(x)'].map((value) => `UPDATE farm.seq.${table} SET x = ${value}`),
  ].join('; ');

const FACTS: Fact[][] = [
  ran(march(1), PAY('+'), PAY_EDGES),
  ran(march(3), PAY('*'), PAY_EDGES),
  write(march(4), ['mart.pay#total -> top.kpi#cost', 'raw.staff#hours -> top.kpi#cost'], job('2')),
  write(march(4), 'raw.dump => raw.rates', job('3')),
  ran(
    march(4),
    replace('top.rich', 'SELECT id FROM farm.raw.ids JOIN farm.mart.pay ON total > id'),
    'raw.ids => top.rich',
  ),
  columns('raw.ids', ['id']),
  columns('mart.pay', ['total', 'heads', 'noise', 'made']),

  ran(march(1), replace('odd.t', 'SELECT a + b AS x FROM farm.odd.s'), [
    'odd.s#a -> odd.t#x',
    'odd.s#c -> odd.t#x',
  ]),
  ran(march(1), replace('odd.bare', 'SELECT a AS x FROM farm.odd.s'), 'odd.s => odd.bare'),
  ran(march(1), 'INSERT INTO farm.odd.two (x) SELECT a FROM farm.odd.s', 'odd.s#a -> odd.two#x'),
  write(march(2), 'odd.s#b -> odd.two#x'),
  ran(march(1), replace('odd.gap', 'SELECT s.a + secret_name AS x FROM farm.odd.s JOIN farm.odd.u'), [
    'odd.s#a -> odd.gap#x',
    'odd.u#secret_name -> odd.gap#x',
  ]),

  ran(march(1), 'INSERT INTO farm.odd.pair (x) SELECT a FROM farm.odd.s', 'odd.s#a -> odd.pair#x'),
  write(march(2), 'odd.s#a -> odd.pair#x', job('2')),
  ran(
    march(1),
    replace('odd.lake', 'SELECT s.a + f.b AS x FROM farm.odd.s JOIN delta.`s3://farm/f` f'),
    ['odd.s#a -> odd.lake#x', 's3://farm/f => odd.lake'],
    job('lake'),
  ),

  columns('seq.t', ['id', 'x', 'n']),
  ran(
    march(1),
    replace('seq.t', 'SELECT id, v AS x, count(*) AS n FROM farm.seq.s GROUP BY ALL'),
    'seq.s#v -> seq.t#x',
    job('9'),
  ),
  ran(march(2), 'UPDATE farm.seq.t SET x = -x', 'seq.t => seq.t', job('8')),
  ran(
    march(3),
    'DELETE FROM farm.seq.t WHERE id IN (SELECT id FROM farm.raw.ids)',
    'raw.ids => seq.t',
    job('7'),
  ),
  ...['abs(v)', '-v', 'abs(v)'].map((value, day) =>
    ran(
      march(day + 1),
      `INSERT INTO farm.seq.back (x) SELECT ${value} FROM farm.seq.s`,
      'seq.s#v -> seq.back#x',
    ),
  ),
  sqlFile('sequence', REWORKED('file')),
  ran(march(1), `BEGIN ${REWORKED('script')}; END`, 'seq.s#v -> seq.script#x'),

  write(march(1), 'loop.seed#x -> loop.a#x'),
  write(march(1), 'loop.a#x -> loop.b#x'),
  write(march(1), 'loop.b#x -> loop.a#x'),

  ran(
    march(1),
    replace('dbt.m__dbt_tmp', 'SELECT upper(old) AS x FROM farm.dbt.s'),
    'dbt.s#old -> dbt.m__dbt_tmp#x',
  ),
  ran(
    march(1, 13),
    'INSERT INTO farm.dbt.m (x) SELECT x FROM farm.dbt.m__dbt_tmp',
    'dbt.m__dbt_tmp#x -> dbt.m#x',
  ),
  write(march(1), 'dbt.src#a -> dbt.s#new', job('4')),
  declareAlias('dbt.s#old', 'dbt.s#new'),

  ran(march(1), 'CREATE VIEW farm.def.v AS SELECT a * 2 AS x FROM farm.def.s', 'def.s#a -> def.v#x', {
    target_type: 'VIEW',
  }),
  definition('def.v', 'SELECT a * 2 AS x FROM farm.def.s'),

  sqlFile(
    'open',
    replace(
      'open.t',
      'WITH zq_cte AS (SELECT id + zq_pay AS zq_step FROM vault.zq.t) SELECT zq_step AS x FROM zq_cte',
    ),
  ),
  sqlFile(
    'alias',
    `CREATE TABLE vault.zq.old AS WITH zq_cte AS (SELECT a AS x FROM farm.open.s) SELECT x FROM zq_cte`,
  ),
  write(march(1), 'open.s#a -> open.renamed#x', job('5')),
  declareAlias('vault.zq.old', 'open.renamed'),
  write(march(1), 'vault.zq.t#id -> open.abroad#id', { ...job('6'), metastore_id: 'abroad' }),

  dashboardFile(
    'costs',
    dashboard(
      [
        dataset('pay', 'SELECT total / 12 AS monthly FROM farm.mart.pay WHERE heads > 0'),
        dataset('vague', 'SELECT either FROM farm.odd.s JOIN farm.odd.u'),
      ],
      [widget('Pay', 'pay', { monthly: 'SUM(`monthly`)' }), widget('Vague', 'vague', { either: '`either`' })],
    ),
  ),
];

let headwater: Headwater;

beforeAll(async () => {
  const imported = await importedStore(FACTS.flat());
  headwater = imported.headwater;
  return imported.close;
});

const derive = (node: string, more = {}, viewer?: Viewer) =>
  headwater.ask('derivation', { node: fullName(node), ...more }, viewer);
const exported = (node: string, format: ExportFormat) =>
  headwater.export('derivation', { node: fullName(node) }, format);
const made = async (node: string, viewer?: Viewer, at?: number) =>
  (await headwater.ask('expression', { node: fullName(node), at: atText(at) }, viewer)).transformations;
const evidence = async (source: string, target: string, viewer?: Viewer) =>
  (await headwater.ask('evidence', { source: fullName(source), target: fullName(target) }, viewer)).evidence;
const shown = ({ dataset, column }: { dataset: string; column: string | null }) => showEnd(dataset, column);
const stepsIn = (sql: SqlText[]) => sql.flatMap(({ steps }) => steps.map(({ expression }) => expression));

describe('a derivation', () => {
  test('lists the source fields, then each column after all its inputs, and states its gaps', async () => {
    const answer = await derive('top.kpi#cost');
    expect(answer.summary).toBe(
      '`kpi.cost` is made from 3 source fields in 2 datasets, through 1 other column in 2 stages.',
    );
    expect(answer.columns.map((each) => `${each.stage} ${shown(each)}`)).toEqual([
      ...['0 raw.rates#rate', '0 raw.staff#hours', '0 raw.staff#tip', '1 mart.pay#total', '2 top.kpi#cost'],
    ]);
    expect(answer.columns[0].unknown_from).toMatchObject([{ name: 'farm.raw.dump' }]);
    expect(answer.columns[4].transformations).toMatchObject([{ origins: ['unity_catalog'], sql: [] }]);
    expect(answer.gaps).toMatchObject([
      { kind: 'table_only', count: 1 },
      { kind: 'no_sql', count: 2 },
    ]);
  });

  test('has the expression through each CTE, its joins and filters, and since when it has held', async () => {
    const [now] = await made('mart.pay#total');
    expect(now.sql).toMatchObject([{ origin: 'sql', since: atText(march(3)), withheld: null }]);
    const steps = stepsIn(now.sql);
    expect(steps).toEqual(expect.arrayContaining(['s.hours * r.rate', 'tip + ?']));
    expect(steps.indexOf('s.tip')).toBeLessThan(steps.indexOf('tip + ?'));
    expect(steps.at(-1)).toBe('sum(gross + extra)');
    expect(now.uses.map((use) => `${shown(use)} ${use.uses}`)).toEqual([
      ...['raw.rates#grade join', 'raw.staff#grade join', 'raw.staff#site filter'],
    ]);
    const [before] = await made('mart.pay#total', undefined, march(2));
    expect(stepsIn(before.sql)).toContain('s.hours + r.rate');
  });

  test('tells counted, opaque and made from nothing apart', async () => {
    expect(await made('mart.pay#heads')).toMatchObject([
      { inputs: [{ transforms: ['counted'], opaque: false }] },
    ]);
    expect(await made('mart.pay#noise')).toMatchObject([{ inputs: [{ column: 'tip', opaque: true }] }]);
    const constant = await derive('mart.pay#made');
    expect(constant.total).toEqual({ columns: 1, sources: 0, stages: 0 });
    expect(stepsIn(constant.columns[0].transformations[0].sql)).toEqual(['current_date()']);
  });

  test('has statements and jobs in the order in which they run, with those that only delete rows', async () => {
    for (const table of ['seq.file', 'seq.script'])
      expect(stepsIn((await made(`${table}#x`))[0].sql)).toEqual(['v', 'sqrt(x)', 'abs(x)']);
    const jobs = await made('seq.t#x');
    expect(jobs.map(({ sql }) => stepsIn(sql))).toEqual([['v'], ['-x'], []]);
    expect([jobs[2].inputs, jobs[2].uses.map(shown)]).toEqual([[], ['raw.ids#id', 'seq.t#id']]);
    expect(await exported('seq.t#x', 'csv')).toContain('Only deletes rows');
    expect(JSON.stringify(await made('seq.t#x', restrictedTo(['farm.seq'])))).not.toContain('raw');
  });

  test('ends with the statement that a job went back to', async () => {
    const [{ sql }] = await made('seq.back#x');
    expect(stepsIn(sql)).toEqual(['-v', 'abs(v)']);
    expect(sql[1]).toMatchObject({ since: atText(march(1)), last_run: atText(march(3)) });
  });

  test('names the table whose rows are counted', async () => {
    expect((await made('seq.t#n'))[0]).toMatchObject({ inputs: [], rows_of: [{ name: 'farm.seq.s' }] });
  });

  test('does not take the SQL of one job for that of another', async () => {
    expect(gapKinds(await derive('odd.pair#x'))).toEqual(['no_sql']);
  });

  test('puts the columns of a cycle in one stage, with the root last', async () => {
    const answer = await derive('loop.a#x');
    expect(answer.columns.map((each) => [shown(each), each.stage, each.cycle])).toEqual([
      ['loop.seed#x', 0, false],
      ['loop.b#x', 1, true],
      ['loop.a#x', 1, true],
    ]);
    expect(answer.gaps).toContainEqual(expect.objectContaining({ kind: 'cycle', count: 2 }));
  });

  test('finds SQL written under a staging name and an old column name', async () => {
    const [{ inputs, sql }] = await made('dbt.m#x');
    expect([inputs.map(shown), stepsIn(sql)]).toEqual([['dbt.s#new'], ['upper(old)']]);
    const [item] = await evidence('dbt.s#new', 'dbt.m#x');
    expect(item.sql).toMatchObject([{ steps: [{ marked: ['old'] }] }]);
  });

  test('gives a view its definition, and not the statement that made it as well', async () => {
    expect((await made('def.v#x')).map(({ sql }) => stepsIn(sql))).toEqual([['a * 2']]);
  });

  test('comes in pages that join up to the whole, with the same totals and gaps', async () => {
    const whole = await derive('top.kpi#cost');
    const pages = await Promise.all(
      [0, 2, 4, 6].map((offset) => derive('top.kpi#cost', { offset, limit: 2 })),
    );
    expect(pages.flatMap((page) => page.columns)).toEqual(whole.columns);
    for (const page of pages) expect(page).toMatchObject({ total: whole.total, gaps: whole.gaps });
    expect([isExport('derivation', {}, whole), isExport('derivation', { limit: 2 }, pages[0])]).toEqual([
      true,
      false,
    ]);
  });

  test('is exported whole as JSON, and as CSV with its gaps and a row for each step', async () => {
    expect(JSON.parse(await exported('top.kpi#cost', 'json'))).toEqual({
      ...(await derive('top.kpi#cost')),
      at: expect.any(String),
    });
    const rows = parse<Record<string, string>>(await exported('top.kpi#cost', 'csv'), { columns: true });
    expect(rows.slice(0, 2)).toMatchObject([
      { gap: 'table_only', inputs: 'farm.raw.dump -> farm.raw.rates' },
      { gap: 'no_sql' },
    ]);
    expect(rows[2]).toMatchObject({ stage: '0', column: 'rate', unknown_from: 'farm.raw.dump' });
    expect(rows).toContainEqual(
      expect.objectContaining({ within: 'day', step: 'gross', expression: 's.hours * r.rate' }),
    );
    expect(rows.at(-1)).toMatchObject({
      inputs: 'farm.mart.pay.total; farm.raw.staff.hours',
      note: 'No SQL is on record',
    });
  });

  test('of a metric ends at its widget, and has the gaps of that widget alone', async () => {
    const { widgets } = await headwater.ask(
      'process',
      { node: 'dashboard://7/costs' },
      restrictedTo(['farm']),
    );
    expect(widgets.map(({ metrics }) => metrics[0].expression)).toEqual(['SUM(`monthly`)', null]);
    const [pay, vague] = await Promise.all(
      widgets.map(({ metrics }) =>
        headwater.ask('derivation', { node: metrics[0].name }, restrictedTo(['farm'])),
      ),
    );
    const [{ origins, sql, uses }] = pay.columns.at(-1)!.transformations;
    expect([pay.total.sources, origins, uses.map(shown)]).toEqual([3, ['code'], ['mart.pay#heads']]);
    expect(stepsIn(sql)).toEqual(['total / 12', 'SUM(`monthly`)']);
    expect([gapKinds(pay), gapKinds(vague)]).toEqual([['table_only'], ['partial_sql']]);
    expect(vague.columns[0].transformations[0].sql).toMatchObject([{ withheld: 'unresolved' }]);
  });

  test('of a whole table is refused, with its columns to choose from', async () => {
    await expect(derive('top.kpi')).rejects.toMatchObject({
      code: 'bad_input',
      suggestions: ['farm.top.kpi.cost'],
    });
  });
});

describe('evidence', () => {
  test('has only the steps on the way from the source, with its names marked', async () => {
    const [{ sql }] = await evidence('raw.rates#rate', 'mart.pay#total');
    const steps = sql[0].steps.map(({ expression, marked }) => [expression, ...marked]);
    expect(steps).toEqual([
      ['s.hours * r.rate', 'rate'],
      ['gross', 'gross'],
      ['sum(gross + extra)', 'gross'],
    ]);
  });

  test.each([
    ['both have it', 'odd.s#a', 'odd.t#x', null],
    ['the SQL lacks it', 'odd.s#c', 'odd.t#x', { only: 'unity_catalog', uses: [] }],
    ['Unity Catalog lacks it', 'odd.s#b', 'odd.t#x', { only: 'sql', uses: [] }],
    ['Unity Catalog has no columns for the write', 'odd.s#a', 'odd.bare#x', null],
    ['the source is a path, of which it records no columns', 's3://farm/f#b', 'odd.lake#x', null],
    ['the SQL is of another write', 'odd.s#b', 'odd.two#x', null],
    ['the SQL has gaps', 'odd.u#secret_name', 'odd.gap#x', null],
    ['it is a join, which Unity Catalog never records', 'raw.rates#grade', 'mart.pay', null],
  ])('says whether origins disagree where %s', async (_, source, target, disagreement) => {
    expect(await evidence(source, target)).toMatchObject([
      { disagreement, observations: expect.any(Number) },
    ]);
  });

  test('shows what the SQL says instead, and the derivation counts the hop', async () => {
    expect(stepsIn((await evidence('odd.s#c', 'odd.t#x'))[0].sql)).toEqual(['a + b']);
    expect(gapKinds(await derive('odd.t#x'))).toEqual(['disagreement']);
    expect(gapKinds(await derive('odd.two#x'))).toEqual(['no_sql']);
  });
});

describe('joins and filters', () => {
  const dashed = async (node: string, more = {}) =>
    (await headwater.ask('picture', { node: fullName(node), ...more })).lines
      .filter(({ kind }) => kind === 'indirect')
      .map((line) => `${showEnd(line.source, line.source_column)} ~> ${showEnd(line.target)}`);
  const listed = async (node: string, more = {}) =>
    (await headwater.ask('uses', { node: fullName(node), ...more })).uses.map(
      ({ source, target }) => `${shown(source)} ~> ${showEnd(target.name)}`,
    );

  test('are drawn downstream unless asked otherwise, and are those that the list has', async () => {
    const up = ['raw.rates#grade', 'raw.staff#grade', 'raw.staff#site'].map((each) => `${each} ~> mart.pay`);
    const both = [...up, 'mart.pay#total ~> top.rich'];
    expect(await dashed('mart.pay#total')).toEqual(both.slice(-1));
    expect(await dashed('mart.pay#total', { uses: false })).toEqual([]);
    expect((await dashed('mart.pay#total', { uses: true })).sort()).toEqual(both.toSorted());
    expect(await listed('mart.pay#total')).toEqual(both);
    expect(await listed('top.kpi#cost')).toEqual(up);
    expect(await listed('top.kpi#cost', { depth: 1 })).toEqual([]);
    expect(await listed('top.kpi#cost', { filter: 'STAFF', offset: 1 })).toEqual(up.slice(2));
  });

  test.each([
    ['SQL without a join', 'def.s#a', []],
    ['SQL with a gap', 'odd.u#secret_name', ['farm.odd.gap']],
    ['no SQL', 'mart.pay#total', ['farm.top.kpi']],
  ])('are known or not to an impact, given %s', async (_, node, unknown) => {
    const { gaps } = await headwater.ask('impact', { node: fullName(node) });
    const flows = gaps.flatMap((gap) => (gap.kind === 'join_use_unknown' ? gap.examples! : []));
    expect(flows.map(({ target }) => target)).toEqual(unknown);
  });
});

describe('text', () => {
  const farmer = restrictedTo(['farm']);

  test.each([
    ['reads a hidden table', 'open.t#x', farmer],
    [
      'reads a hidden table whose namesake in another metastore is visible',
      'open.t#x',
      restrictedTo(['farm', 'abroad:vault']),
    ],
    ['wrote the table under a hidden name', 'open.renamed#x', farmer],
  ])('is withheld, names and all, if it %s', async (_, node, viewer) => {
    expect(JSON.stringify(await derive(node))).toContain('zq_cte');
    const answer = await derive(node, {}, viewer);
    expect(answer.columns.at(-1)!.transformations[0].sql).toMatchObject([{ withheld: 'hidden', steps: [] }]);
    expect(JSON.stringify([answer, await made(node, viewer)])).not.toContain('zq');
  });

  test('of an edge between visible tables is withheld if the statement reads a hidden one', async () => {
    const [item] = await evidence('raw.ids#id', 'top.rich#id', restrictedTo(['farm.raw', 'farm.top']));
    expect(item).toMatchObject({ transforms: ['copied'], sql: [{ withheld: 'hidden', steps: [] }] });
  });

  test('with a gap is for admins, and not for auditors', async () => {
    const auditor = viewerOf({ name: 'audit', proof: 'oidc', roles: ['auditor'], sight: new Sight(['*']) });
    const [byAdmin, byAuditor] = [await derive('odd.gap#x'), await derive('odd.gap#x', {}, auditor)];
    expect(byAdmin.columns.at(-1)!.transformations[0].sql[0].gaps.join()).toContain('secret_name');
    expect(byAuditor.columns.at(-1)!.transformations[0].sql).toMatchObject([
      { withheld: 'unresolved', steps: [], gaps: [] },
    ]);
    expect(gapKinds(byAuditor)).toContain('partial_sql');
    expect(stepsIn((await made('open.t#x', auditor))[0].sql)).toContain('id + zq_pay');
  });

  test('of a hidden column in between is not told, nor how it treats its inputs', async () => {
    const answer = anonymous(await derive('top.kpi#cost', {}, restrictedTo(['farm.raw', 'farm.top'])));
    expect(answer.columns[3]).toMatchObject({
      dataset: '?',
      column: '?',
      transformations: [{ sql: [], origins: [] }],
    });
    const [{ inputs, uses }] = answer.columns[3].transformations;
    expect([...inputs.flatMap((input) => input.transforms), ...uses.flatMap((use) => use.uses)]).toEqual([]);
    expect(gapKinds(answer)).toContain('hidden');
  });
});
