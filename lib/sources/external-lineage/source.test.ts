import { expect, it } from 'vitest';
import { edgesIn, fuzzFiles, readWith } from '@/test/support/fuzz-files';
import { federationOf } from './federation';
import { EXTERNAL_LINEAGE } from './source';

const object = (name: string) => ({ external_metadata: { name } });
const orders = { table: { name: 'main.raw.orders' } };
const columns = [{ source: 'a', target: 'b' }];
const listed = (...all: object[]) => ({
  external_lineage_relationships: all.map((external_lineage_info) => ({ external_lineage_info })),
});
const filesOf = (files: Record<string, unknown>) =>
  Object.fromEntries(
    Object.entries(files).map(([name, value]) => [`${name}.json`, JSON.stringify(value, null, 1)]),
  );

const SAVED = {
  objects: {
    external_metadata: [
      {
        name: 'crm',
        system_type: 'MICROSOFT_SQL_SERVER',
        entity_type: 'table',
        columns: ['a'],
        properties: { password: 'hunter2' },
      },
      { name: 'Sales', system_type: 'POWER_BI', entity_type: 'Report', owner: 'bi' },
    ],
  },
  lineage: listed(
    { source: object('CRM'), target: orders, columns },
    { source: orders, target: object('Sales'), columns },
    { source: { path: { url: 's3a://lake/in/?token=hunter2' } }, target: object('crm') },
    { source: object('crm'), target: { volume: { name: 'main.raw.files' } } },
    { source: object('crm'), target: { model_version: { name: 'main.ml.churn', version: '3' } } },
  ),
  // As the CLI prints them.
  catalogs: [
    { name: 'shop', catalog_type: 'FOREIGN_CATALOG', connection_name: 'pg', options: { database: 'db' } },
  ],
  connections: [
    {
      name: 'pg',
      connection_id: '1',
      connection_type: 'POSTGRESQL',
      options: { host: 'pg', password: 'hunter2' },
    },
  ],
  tables: { tables: [{ full_name: 'shop.public.t', table_type: 'FOREIGN' }] },
};

it('reads saved responses together, keeps no secret, and ends nothing', async () => {
  const facts = await readWith(EXTERNAL_LINEAGE, filesOf(SAVED));
  expect(edgesIn(facts)).toEqual([
    'direct mssql://external/crm.a -> main.raw.orders.b',
    'read main.raw.orders.a -> dashboard://powerbi/external/Sales',
    'read mssql://external/crm -> model://catalog/main.ml.churn/3',
    'table mssql://external/crm -> /Volumes/main/raw/files',
    'table s3://lake/in -> mssql://external/crm',
  ]);
  expect(facts).toMatchObject({
    unread: [],
    columns: [{ column: 'a' }],
    aliases: [{ name: 'postgres://pg:5432/db.public.t', sameAs: 'shop.public.t' }],
  });
  expect(facts.writes.some(({ replaces }) => replaces)).toBe(false);
  expect(JSON.stringify(facts)).not.toContain('hunter2');
});

it('says which response is missing, and what has no place', async () => {
  const lineage = listed(
    { source: object('Sales'), target: orders },
    { source: object('new'), target: orders },
  );
  const facts = await readWith(
    EXTERNAL_LINEAGE,
    filesOf({ objects: SAVED.objects, lineage, catalogs: SAVED.catalogs }),
  );
  expect(edgesIn(facts)).toEqual(['table external://external/new -> main.raw.orders']);
  expect(facts.unread.join()).toMatch(
    /of Sales starts at a report.*system of new is not known.*address of the foreign catalog shop/,
  );
});

it.each([
  ['ORACLE', { host: 'Ora', port: '1521' }, { service_name: 'ORCL' }, 'oracle://ora:1521/ORCL.'],
  ['MYSQL', { host: 'db' }, {}, 'mysql://db:3306/'],
  [
    'SNOWFLAKE',
    { host: 'org-eu.snowflakecomputing.com', port: '443' },
    { database: 'D' },
    'snowflake://org-eu/D.',
  ],
  ['BIGQUERY', { projectId: 'billed' }, { dataProjectId: 'farm' }, 'bigquery:///farm.'],
  ['SQLSERVER', { host: 'me:hunter2@db' }, { database: 'D' }, 'c'],
  ['POSTGRESQL', { host: 'db' }, {}, 'c'],
  ['HIVE_METASTORE', {}, {}, undefined],
])('names the tables behind a connection to %s', (connection_type, options, own, expected) => {
  const { prefixes, unknown } = federationOf(
    [{ name: 'c', connection_name: 'k', options: own }],
    [{ name: 'K', connection_type, options }],
  );
  expect(prefixes.get('c') ?? unknown[0]).toBe(expected);
});

it('survives damaged files', () => fuzzFiles(EXTERNAL_LINEAGE, filesOf(SAVED)));
