import { describe, expect, it } from 'vitest';
import { edgesIn, fuzzFiles, plainContext, readWith } from '@/test/support/fuzz-files';
import { importDesk } from '@/test/support/import-desk';
import { nameOfDataset } from './naming';
import { ATLAS } from './source';

const json = (value: unknown) => JSON.stringify(value, null, 1);
const entity = (guid: string, typeName: string, qualifiedName: string, attributes = {}, more = {}) => ({
  guid,
  typeName,
  attributes: { qualifiedName, ...attributes },
  ...more,
});
const table = (name: string, more = {}) => entity(name, 'hive_table', `d.${name}@c`, {}, more);
const byName = (typeName: string, qualifiedName: string) => ({
  typeName,
  uniqueAttributes: { qualifiedName },
});
const tables = (names: string) => [...names].map((name) => byName('hive_table', `d.${name}@c`));
const job = (inputs: string, outputs: string, attributes = {}, more = {}) =>
  entity(
    'p',
    'spark_process',
    'load',
    { inputs: tables(inputs), outputs: tables(outputs), ...attributes },
    more,
  );
const pairs = (...all: string[]) => all.map(([Source, Sink]) => ({ Source, Sink }));
const mapping = (Source: string, Sink: string, ...all: string[]) => ({
  columnMapping: JSON.stringify([{ DatasetMapping: { Source, Sink }, ColumnMapping: pairs(...all) }]),
});
const response = (entities: { guid: string }[], ...relations: string[]) => ({
  baseEntityGuid: entities[0].guid,
  guidEntityMap: Object.fromEntries(entities.map((each) => [each.guid, each])),
  relations: relations.map(([fromEntityId, toEntityId]) => ({ fromEntityId, toEntityId })),
});
const short = (edge: string) => edge.replaceAll('hive://c/d.', '').replace('process://atlas/', '');

async function read(...documents: unknown[]) {
  const facts = await readWith(
    ATLAS,
    Object.fromEntries(documents.map((each, at) => [`${at}.json`, json(each)])),
  );
  return { ...facts, edges: edgesIn(facts).map(short) };
}

it.each([
  ['databricks_table', 'databricks://1f2e/catalogs/main/schemas/sales/tables/orders', 'main.sales.orders'],
  ['databricks_view', 'databricks://1f2e/catalogs/main/schemas/sales/views/v', 'main.sales.v'],
  ['hive_table', 'sales.orders@adb-1.2.azuredatabricks.net', 'hive_metastore.sales.orders'],
  [
    'azure_datalake_gen2_resource_set',
    'https://acme.dfs.core.windows.net/raw/Orders/{SparkPartitions}',
    'abfss://raw@acme.dfs.core.windows.net/Orders',
  ],
  [
    'azure_blob_path',
    'https://acme.blob.core.windows.net/raw/a.csv?sig=secret',
    'abfss://raw@acme.dfs.core.windows.net/a.csv',
  ],
  [
    'adls_gen2_directory',
    'abfs://raw@acme.dfs.core.windows.net/a@cl1',
    'abfss://raw@acme.dfs.core.windows.net/a',
  ],
  [
    'adls_gen2_directory',
    'abfs://raw@acme.dfs.core.windows.net/a',
    'abfss://raw@acme.dfs.core.windows.net/a',
  ],
  ['adls_gen2_container', 'abfs://raw@acme.dfs.core.windows.net', 'abfss://raw@acme.dfs.core.windows.net'],
  ['aws_s3_v2_directory', 's3a://lake/raw/@cl1', 's3://lake/raw'],
  ['rdbms_table', 'jdbc:oracle:thin:bob/secret@h:1521:x.t@c', 'rdbms://c/jdbc:oracle:thin:h:1521:x.t'],
  ['aws_s3_v2_bucket', 's3a://lake@cl1', 's3://lake'],
  [
    'azure_sql_table',
    'mssql://Shop.database.windows.net/db/dbo/T',
    'mssql://shop.database.windows.net:1433/db.dbo.T',
  ],
  ['mssql_table', 'mssql://host/MSSQLSERVER/db/dbo/T', 'mssql://host:1433/db.dbo.T'],
  [
    'snowflake_table',
    'snowflake://org-acme.snowflakecomputing.com/databases/D/schemas/S/tables/T',
    'snowflake://org-acme/D.S.T',
  ],
  ['postgresql_table', 'postgresql://servers/pg:5433/dbs/d/schemas/s/tables/t', 'postgres://pg:5433/d.s.t'],
  ['rdbms_table', 'mysql://me:hunter2@db/shop.t?password=hunter2', 'mysql://db/shop.t'],
  ['kafka_topic', 'clicks@cl1', 'kafka://cl1/clicks'],
  ['job_table', 'a.b.c', 'dataset://job-atlas/a.b.c'],
])('names a %s %s', (typeName, qualifiedName, expected) => {
  expect(nameOfDataset({ typeName, qualifiedName })).toBe(expected);
});

describe("Purview's columnMapping", () => {
  it('maps columns, and pairs only the datasets that it names', async () => {
    expect((await read({ entity: job('ab', 'xy', mapping('D.A@c', 'd.x@c', 'kk', 'vw')) })).edges).toEqual([
      'direct a.k -> x.k',
      'direct a.v -> x.w',
      'table a -> x',
      'unpaired a -> load',
      'unpaired b -> load',
    ]);
  });

  it('gives `*` to an only input, and among several only to those known to have the column', async () => {
    const both = { ...job('ab', 'x', mapping('*', 'd.x@c', 'kk')), typeName: 'adf_copy_operation' };
    const direct = (edges: string[]) => edges.filter((edge) => edge.startsWith('direct'));
    expect(direct((await read(job('a', 'x', mapping('*', 'd.x@c', 'kk')))).edges)).toEqual([
      'direct a.k -> x.k',
    ]);
    expect(await read(both)).toMatchObject({
      edges: ['table a -> x', 'table b -> x'],
      unread: [expect.stringContaining('which input has which column')],
    });
    const schemasOf = async () => ({ 'hive://c/d.a': [{ name: 'K' }], 'hive://c/d.b': [{ name: 'z' }] });
    const known = await readWith(ATLAS, { 'a.json': json(both) }, { ...plainContext, schemasOf });
    expect([direct(edgesIn(known).map(short)), known.unread]).toEqual([['direct a.k -> x.k'], []]);
  });

  it('is read between two datasets, and reported where it is damaged', async () => {
    const columnMapping = JSON.stringify(pairs('kj'));
    const relations = [{ fromEntityId: 'a', toEntityId: 'x', columnMapping }];
    const [end1, end2] = tables('by');
    const created = { typeName: 'direct_lineage_dataset_dataset', end1, end2 };
    expect((await read({ ...response([table('a'), table('x')]), relations }, created)).edges).toEqual([
      'direct a.k -> x.j',
      'table a -> x',
      'table b -> y',
    ]);
    expect(await read(job('a', 'x', { columnMapping: '[{"Data' }))).toMatchObject({
      edges: ['table a -> x'],
      unread: [expect.stringContaining('columnMapping is no JSON')],
      writes: [{ replaces: false }],
    });
  });
});

const HIVE = [
  {
    entity: entity('p', 'hive_process', 'd.x@c:1', {
      name: "insert into x select * from a where n = 'Ann'",
      operationType: 'QUERY',
      inputs: [{ guid: 'a' }],
      outputs: [{ guid: 'x' }],
      columnLineages: [{ guid: 'l' }],
    }),
  },
  {
    entities: [entity('a', 'hive_table', 'd.a@c', { owner: 'etl', columns: [{ guid: 'k' }] }), table('x')],
    referredEntities: {
      k: entity('k', 'hive_column', 'd.a.k@c', { name: 'k', type: 'int', table: { guid: 'a' } }),
    },
  },
  entity('l', 'hive_column_lineage', 'd.x@c:1:j', {
    inputs: [{ guid: 'k' }],
    outputs: [byName('hive_column', 'd.x.j@c')],
    query: { guid: 'p' },
    depenendencyType: 'EXPRESSION',
    expression: "concat(a.k, 'Ann')",
  }),
];

it('follows references across files in any order, and keeps no literal of a statement', async () => {
  const facts = await read(...HIVE);
  expect(facts).toMatchObject({
    edges: ['direct a.k -> x.j', 'table a -> x'],
    unread: [],
    writes: [{ replaces: true }],
    columns: [{ column: 'k', type: 'int' }],
  });
  expect(facts.attributes.map(({ value }) => value)).toEqual(['etl', 'QUERY']);
  expect(JSON.stringify(facts)).toContain('concat(a.k, ?)');
  expect(JSON.stringify(facts)).not.toContain('Ann');
  expect((await read(...HIVE.toReversed())).writes).toEqual(facts.writes);
});

it('says what a file refers to and the import lacks', async () => {
  const { unread, edges } = await read(HIVE[0], response([table('b')], 'bq'));
  expect([edges, unread.length]).toEqual([[], 4]);
  await expect(read({ entity: job('a', 'x', { inputs: 'a' }) })).rejects.toThrow(
    /0.json: record 1 .*attributes.inputs/,
  );
});

it('keeps the negative guids of two requests apart', async () => {
  const request = (from: string, to: string) => ({
    entities: [
      { ...table(from), guid: '-1' },
      { ...table(to), guid: -2 },
      entity('-3', 'Process', to, { inputs: [{ guid: '-1' }], outputs: [{ guid: -2 }] }),
    ],
  });
  expect((await read(request('a', 'x'), request('b', 'y'))).edges).toEqual(['table a -> x', 'table b -> y']);
});

it('leaves out what was deleted, unless another entity has its name', async () => {
  const deleted = { status: 'DELETED' };
  const header = entity('p', 'spark_process', 'load');
  const partial = await read(
    response([table('a', deleted), table('b'), header, table('x')], 'ap', 'bp', 'px'),
  );
  expect([partial.edges, partial.drops]).toEqual([['table b -> x'], []]);
  const removed = {
    relationshipAttributes: { inputs: [{ guid: 'a', relationshipStatus: 'DELETED' }, { guid: 'b' }] },
  };
  const whole = await read([
    table('a'),
    table('b'),
    { ...table('b', deleted), guid: 'old' },
    table('z', deleted),
    job('', 'x', {}, removed),
  ]);
  expect([whole.edges, whole.drops]).toMatchObject([['table b -> x'], [{ dataset: 'hive://c/d.z' }]]);
});

it('ends edges for a whole or deleted process, and never for a lineage response', async () => {
  const desk = await importDesk();
  let asOf = Date.UTC(2026, 0, 1);
  async function edgesAfter(...documents: unknown[]) {
    desk.save({ 'a.json': json(documents) });
    await desk.import('.', { asOf: (asOf += 1000) });
    return (await desk.edges()).map(short);
  }
  const header = entity('p', 'spark_process', 'load');
  const other = entity('q', 'spark_process', 'mix', { inputs: tables('mn'), outputs: tables('yz') });
  expect(await edgesAfter(job('a', 'x', mapping('*', '*', 'kk')), other)).toEqual(['direct a.k -> x.k']);
  const { gaps } = await desk.headwater.ask('trace', { node: 'hive://c/d.y', direction: 'up' });
  expect(gaps.map(({ kind }) => kind)).toContain('unpaired_run');
  expect(await edgesAfter(response([table('b'), header, table('x')], 'bp', 'px'))).toEqual([
    'direct a.k -> x.k',
    'table b -> x',
  ]);
  expect(await edgesAfter(job('c', 'x', {}, { status: 'DELETED' }))).toEqual([]);
});

it('starts personal data at classified columns, each of which keeps its own tags', async () => {
  const desk = await importDesk();
  const classified = (name: string, ...classifications: object[]) =>
    entity(name, 'oracle_table_column', `oracle://orcl/S/T#${name}`, {}, { classifications });
  async function personalAfter(asOf: number, ...entities: object[]) {
    desk.save({ 'a.json': json({ entities }) });
    await desk.import('.', { asOf });
    return JSON.stringify(await desk.headwater.ask('pii', {}));
  }
  const mail = classified('MAIL', { typeName: 'MICROSOFT.PERSONAL.EMAIL', entityGuid: 'MAIL' });
  const propagated = classified('COPY', { typeName: 'PII', entityGuid: 'other' });
  await personalAfter(1e12, mail, propagated, classified('OLD', { typeName: 'PII' }));
  const found = await personalAfter(1e12 + 1, classified('NOTE', { typeName: 'PII' }), classified('OLD'));
  expect(['MAIL', 'email_address', 'NOTE', 'COPY', 'OLD'].filter((word) => found.includes(word))).toEqual([
    'MAIL',
    'email_address',
    'NOTE',
  ]);
});

it('takes no tag off for the empty list of a header', async () => {
  const bare = table('a', { classifications: [] });
  const [header, whole] = [await read(response([bare])), await read(bare)];
  expect([header.taggings.length, whole.taggings.length]).toEqual([0, 1]);
});

it('takes no other JSON, and no prose', async () => {
  const event = { eventTime: '2026-01-01T00:00:00Z', job: { facets: HIVE[0] } };
  expect((await readWith(ATLAS, { 'a.json': json(event), 'README.md': json(HIVE) })).records).toBe(0);
});

it('survives damaged files', () =>
  fuzzFiles(ATLAS, {
    'hive.json': json(HIVE),
    'purview.json': json(
      response(
        [table('b'), entity('q', 'adf_copy_operation', 'q', mapping('*', 'd.y@c', 'kk')), table('y')],
        'bq',
        'qy',
      ),
    ),
  }));
