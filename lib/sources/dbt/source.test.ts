import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Facts } from '@/lib/model/facts';
import { runs } from '@/test/properties/settings';
import { fuzzFiles, plainContext, readWith } from '@/test/support/fuzz-files';
import { catalogOf, manifestOf, runResultsOf, type ProjectSketch } from './fixtures';
import { dbt } from './source';

const ARROWS: Record<string, string> = { direct: '->', indirect: '~>', table: '=>', read: '..>' };
const EPHEMERAL = { materialized: 'ephemeral' };

const read = (sketch: ProjectSketch, more = {}, context = plainContext) =>
  readWith(dbt, { 'manifest.json': manifestOf(sketch), ...more }, context);

function edgesIn({ writes }: Facts) {
  const end = (dataset: string | null, column: string | null) =>
    `${dataset?.replace(/^main\./, '')}${column ? `#${column}` : ''}`;
  return writes
    .flatMap(({ flows }) => flows.filter(({ kind }) => kind in ARROWS))
    .map((flow) =>
      [end(flow.source, flow.sourceColumn), ARROWS[flow.kind], end(flow.target, flow.targetColumn)].join(' '),
    )
    .sort();
}

const tagsIn = ({ taggings }: Facts) =>
  taggings.flatMap(({ dataset, tags }) =>
    tags.map(({ column, name, value }) => `${dataset.slice(5)}#${column ?? ''} ${name}=${value ?? ''}`),
  );

describe('lineage', () => {
  test('a * expands through models in any order, without a catalog', async () => {
    const chain = Object.entries({
      a: 'select id, cents / 100 as amount from main.raw.orders',
      b: 'select * from main.mart.a',
      c: 'select * except (id) from main.mart.b',
      d: 'select * from main.mart.c',
    });
    const inAnyOrder = fc.asyncProperty(fc.shuffledSubarray(chain, { minLength: 4 }), async (models) => {
      const facts = await read({ models: Object.fromEntries(models) });
      expect(edgesIn(facts).filter((edge) => edge.includes('mart.d'))).toEqual([
        'mart.c#amount -> mart.d#amount',
      ]);
      expect(facts.unread).toEqual([]);
    });
    await fc.assert(inAnyOrder, runs(8));
  });

  test("a * over a source takes the catalog's columns, and without them gives a table edge and says why", async () => {
    const sketch = { sources: { 'raw.orders': {} }, models: { a: 'select * from main.raw.orders' } };
    const alone = await read(sketch);
    expect([edgesIn(alone), alone.unread]).toEqual([
      ['raw.orders => mart.a'],
      [expect.stringMatching(/^a: .*raw.orders/)],
    ]);
    for (const id of ['source.shop.raw.orders', 'model.shop.a'])
      expect(edgesIn(await read(sketch, { 'catalog.json': catalogOf({ [id]: 'id int' }) }))).toEqual([
        'raw.orders#id -> mart.a#id',
      ]);
  });

  test('a manifest that was only parsed gives table edges, unless run results have the SQL', async () => {
    const models = { inner: { parents: ['raw.orders'], config: EPHEMERAL }, a: { parents: ['inner'] } };
    const sketch = { sources: { 'raw.orders': {} }, models };
    const parsed = await read(sketch);
    expect([edgesIn(parsed), parsed.unread]).toEqual([
      ['raw.orders => mart.a'],
      [expect.stringContaining('dbt compile')],
    ]);
    const result = { status: 'success', compiled_code: 'select id from main.raw.orders' };
    const run = await read(sketch, { 'run.json': runResultsOf({ 'model.shop.a': result }) });
    expect([edgesIn(run), run.unread]).toEqual([['raw.orders#id -> mart.a#id'], []]);
  });

  test('snapshots, seeds, Python and incremental models, and SQL that cannot be read', async () => {
    const facts = await read({
      models: {
        'seed.shop.rates': {},
        a: 'select id, changed from main.raw.orders where changed > (select max(changed) from main.mart.a)',
        py: { language: 'python', sql: 'def model(dbt, session): ...', parents: ['seed.shop.rates'] },
        broken: { sql: 'select from where (', parents: ['a'] },
        'snapshot.shop.s': {
          sql: 'select * from main.mart.a -- all',
          config: {
            unique_key: 'id',
            updated_at: 'changed',
            snapshot_meta_column_names: { dbt_valid_to: 'until' },
          },
        },
      },
    });
    expect(edgesIn(facts)).toEqual(
      expect.arrayContaining([
        'mart.rates => mart.py',
        'mart.a => mart.broken',
        'raw.orders#changed ~> mart.a',
        'mart.a#id -> mart.s#dbt_scd_id',
        'mart.a#changed -> mart.s#dbt_valid_from',
        'mart.a#changed -> mart.s#until',
      ]),
    );
    expect(facts.unread).toEqual([
      expect.stringMatching(/^py: .*Python/),
      expect.stringMatching(/^broken: .*not be read/),
    ]);
  });

  test('an exposure reads the relations under its models and metrics', async () => {
    const facts = await read({
      models: { a: 'select 1 as id', b: 'select 1 as id', inner: { parents: ['b'], config: EPHEMERAL } },
      exposures: { churn: { type: 'ml', owner: { name: 'Data' }, parents: ['inner', 'metric.shop.m'] } },
      more: { metrics: { 'metric.shop.m': { depends_on: { nodes: ['model.shop.a'] } } } },
    });
    expect(edgesIn(facts)).toEqual([
      'mart.a ..> dashboard://dbt/shop/churn',
      'mart.b ..> dashboard://dbt/shop/churn',
    ]);
    const said = facts.attributes.filter(({ node }) => node.endsWith('churn')).map(({ value }) => value);
    expect(said).toEqual(['churn', 'model', 'Data']);
  });

  test.each([
    [
      'snowflake',
      'select "ID" from main.raw.t',
      { variables: { dbt_address: 'acme' } },
      'snowflake://acme/main.raw.t',
    ],
    ['bigquery', 'select id from `main.raw.t`', {}, 'bigquery:///main.raw.t'],
    ['sqlserver', 'select top 5 [id] from [raw].[t]', {}, 'mssql:///main.raw.t'],
    ['spark', 'select id from main.raw.t', { catalog: 'other' }, 'main.raw.t'],
  ])('%s has its own SQL and names', async (adapter, sql, defaults, source) => {
    const { writes } = await read({ adapter, models: { a: sql } }, {}, { ...plainContext, defaults });
    expect(writes[0].flows[0]).toMatchObject({
      kind: 'direct',
      source,
      target: source.replace('raw.t', 'mart.a'),
    });
  });

  test("a project is read after the one that builds its sources, and does not define the other's models", async () => {
    const stub = { original_file_path: '', name: 'a' };
    const facts = await readWith(dbt, {
      'a/manifest.json': manifestOf({
        name: 'finance',
        models: { 'model.shop.a': stub, b: { sql: 'select * from main.mart.a', parents: ['model.shop.a'] } },
      }),
      'b/manifest.json': manifestOf({ models: { a: 'select 1 as id' } }),
    });
    expect(facts.writes.map(({ process }) => process)).toEqual([
      'process://dbt/shop/a',
      'process://dbt/finance/b',
    ]);
  });
});

describe('tags', () => {
  test('come from every place that dbt has for them, and hold no secret', async () => {
    const column = (name: string, fields: object) => [name, { name, ...fields }];
    const columns = Object.fromEntries([
      column('a', { meta: { pii: true, api_token: 'hunter2' } }),
      column('b', { tags: ['pii:email'], config: { tags: ['pii:email'] } }),
      column('c', { config: { meta: { privacy: { pii_type: ['name', 'phone'], note: 'x' } } } }),
      column('`d e`', { databricks_tags: { 'class.ssn': '' } }),
      column('f', { meta: { pii: { category: 'health' }, personal_data: { enabled: false } } }),
    ]);
    const config = { tags: 'nightly', databricks_tags: { tier: 'critical' } };
    expect(tagsIn(await read({ models: { t: { sql: 'select 1 as a', columns, config } } }))).toEqual([
      'mart.t# nightly=',
      'mart.t# tier=critical',
      'mart.t#a pii=true',
      'mart.t#b pii=email',
      'mart.t#c pii_type=name,phone',
      'mart.t#d e class.ssn=',
      'mart.t#f pii=',
    ]);
  });

  test("an ephemeral model's marks go to where the value comes from, or else to what holds it", async () => {
    const columns = { mail: { name: 'mail', tags: ['pii'] }, lost: { name: 'lost', tags: ['pii:name'] } };
    const inner = { sql: 'select lower(email) as mail from main.raw.t', config: EPHEMERAL, columns };
    const facts = await read({ models: { inner, a: { sql: 'select 1 as id', parents: ['inner'] } } });
    expect(tagsIn(facts)).toEqual(['raw.t#email pii=', 'mart.a# pii=name']);
  });
});

describe('run results', () => {
  const check = (fields: object = {}) => ({ parents: ['a'], column_name: 'id', ...fields });
  const models = {
    a: 'select 1 as id',
    b: 'select 1 as id',
    ...Object.fromEntries(
      ['pass', 'warn', 'fail', 'error', 'skipped'].map((name) => [`test.shop.${name}`, check()]),
    ),
    'test.shop.soft': check({ config: { severity: 'WARN' } }),
    'test.shop.refers': check({
      parents: ['a', 'b'],
      test_metadata: { kwargs: { model: "{{ get_where_subquery(ref('b')) }}" } },
    }),
  };
  const results = {
    'model.shop.a': 'success',
    'model.shop.b': { status: 'error', message: 'Bad value: hunter2' },
    ...Object.fromEntries(
      ['pass', 'warn', 'fail', 'error', 'skipped'].map((name) => [`test.shop.${name}`, name]),
    ),
    'test.shop.soft': 'error',
    'test.shop.refers': 'pass',
    'model.shop.gone': 'success',
  };

  test('give runs and assertions, and keep no message', async () => {
    const facts = await read({ models }, { 'run.json': runResultsOf(results) });
    expect(facts.runs.map(({ process, state }) => `${process} ${state}`)).toEqual([
      'process://dbt/shop/a succeeded',
      'process://dbt/shop/b failed',
    ]);
    expect(
      facts.assertions.map(({ dataset, name, outcome }) => `${dataset.at(-1)} ${name} ${outcome}`),
    ).toEqual([
      'a pass passed',
      'a warn warned',
      'a fail failed',
      'a error failed',
      'a soft warned',
      'b refers passed',
    ]);
    expect(facts.unread).toEqual([expect.stringContaining('model.shop.gone is not in the manifest')]);
    expect(JSON.stringify(facts)).not.toContain('hunter2');
  });

  test('of a command that only compiles pass no test', async () => {
    const facts = await read(
      { models },
      { 'run.json': runResultsOf({ 'test.shop.fail': 'success' }, {}, 'generate') },
    );
    expect([facts.assertions, facts.unread]).toEqual([[], []]);
  });

  test('say that they need their manifest, as a catalog does', async () => {
    const files = {
      'a/run.json': runResultsOf(results),
      'b/catalog.json': catalogOf({ 'model.shop.a': 'id int' }),
    };
    const other = {
      'manifest.json': manifestOf({ name: 'other', at: '2025-07-01', models: { a: 'select 1 as id' } }),
    };
    for (const given of [files, { ...files, ...other }])
      expect((await readWith(dbt, given)).unread).toEqual(
        Array(2).fill(expect.stringContaining('manifest.json')),
      );
  });
});

describe('files', () => {
  const whole = manifestOf({ models: { a: 'select id from main.raw.t' } });

  test.each([
    [whole.slice(0, -20), 'cut short'],
    [`${whole}]`, 'not valid JSON'],
    [whole.replace('"schema":"mart"', '"schema":7'), 'model.shop.a is not as dbt writes it: schema'],
    [whole.replace('"exposures":{', `"exposures":{"a":${'['.repeat(5000)}`), 'nested over 100'],
  ])('a damaged one is refused with its cause: %#', async (text, cause) => {
    await expect(readWith(dbt, { 'manifest.json': text })).rejects.toThrow(cause);
  });

  test('sorted keys, a byte-order mark and cycles do no harm, and a quotation is no manifest', async () => {
    const models = { a: 'select * from main.mart.b', b: 'select * from main.mart.a' };
    const { metadata, ...rest } = JSON.parse(manifestOf({ models }));
    const sorted = JSON.stringify(
      { child_map: {}, macros: { m: 'x'.repeat(300_000) }, metadata, ...rest },
      null,
      2,
    );
    const quoting = { 'README.md': `An example:\n${whole}`, 'e.json': JSON.stringify({ metadata: whole }) };
    const facts = await readWith(dbt, { 'm.json': `\uFEFF${sorted}`, ...quoting });
    expect(edgesIn(facts)).toEqual(['mart.a => mart.b', 'mart.b => mart.a']);
  });

  test('no damage crashes the reader', () =>
    fuzzFiles(dbt, {
      'manifest.json': manifestOf({
        sources: { 'raw.t': { meta: { owner: ['a'], privacy: { pii: true } } } },
        models: {
          inner: { sql: 'select id from main.raw.t', config: EPHEMERAL, tags: ['pii'] },
          'snapshot.shop.a': {
            sql: 'select * from main.raw.t',
            config: { unique_key: ['id'] },
            parents: ['inner'],
          },
          'test.shop.t': { parents: ['inner'], test_metadata: { kwargs: { model: "ref('inner')" } } },
        },
        exposures: { e: { parents: ['inner'], owner: { email: 'a' } } },
      }),
      'catalog.json': catalogOf({ 'source.shop.raw.t': 'id int' }),
      'run_results.json': runResultsOf({ 'snapshot.shop.a': 'success', 'test.shop.t': 'fail' }),
    }));
});
