/** Public Power BI models and Tableau workbooks. The expected mappings are model-labelled, read off the files. */
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { packageRoot } from '@/lib/store/package-root';
import { importPaths } from '@/lib/sync/import';
import type { ImportReport } from '@/lib/sync/import-report';
import { Headwater } from '@/test/support/open-store';

const SAMPLES = ['powerbi', 'tableau'].map((name) => path.resolve(packageRoot, '../shared/samples', name));
const RAW = 'https://raw.githubusercontent.com/pbi-tools/sales-sample/data';

let headwater: Headwater;
let report: ImportReport;

beforeAll(async () => {
  headwater = await Headwater.open({ engine: await openDuckDb(':memory:'), index: false });
  report = await importPaths(headwater.store, SAMPLES);
  await headwater.refresh();
});
afterAll(() => headwater.close());

it('imports every file, and lacks only a published data source and some schemas', () => {
  expect(report.skipped).toEqual([]);
  const others = report.unread.filter(({ message }) => !/The column \w+ may come from/.test(message));
  expect(others.map(({ message }) => message)).toEqual([
    expect.stringContaining('xy (TestV1): it is published'),
  ]);
});

it.each([
  ['powerbi://dre-databricks/dim_filial', 'filial', ['workspace.gold.dim_filial.filial']],
  ['powerbi://olist-databricks/dim_seller', 'city', ['workspace.olist_gold.dim_seller.city']],
  [
    'powerbi://Sales/Sales',
    'Margin %',
    ['Net Price', 'Quantity', 'Unit Cost'].map((name) => `${RAW}/RAW-Sales.csv.${name}`),
  ],
  ['powerbi://Sales/Customer', 'Customer', [`${RAW}/RAW-Customer.csv.Name`]],
  [
    'powerbi://TomWrapperTest/Currency',
    'Currency Code',
    ['mssql://localhost:1433/AdventureWorksDW2017.dbo.DimCurrency.CurrencyAlternateKey'],
  ],
  [
    'powerbi://microsoft__AW_Internet_Sales/FactInternetSales',
    'InternetDistinctCountSalesOrder',
    ['mssql://chwadeaggs.database.windows.net:1433/chwadeAW.dbo.FactInternetSales.SalesOrderNumber'],
  ],
  [
    'dashboard://tableau/tableau__ephemeral_field/Sheet 2',
    'SUM(X) + SUM(Y)',
    ['x', 'y'].map((name) => `postgres://postgres91.test.tsi.lan:5432/TestV1.public.xy.${name}`),
  ],
  [
    'tableau://tableau__TABLEAU_10_TWBX/xy (TestV1)',
    'A',
    ['mssql://mssql2012.test.tsi.lan:1433/TestV1.dbo.xy.a'],
  ],
])('traces %s %s to its sources', async (dataset, column, sources) => {
  const { nodes } = await headwater.ask('trace', { node: `\`${dataset}\`.\`${column}\``, direction: 'up' });
  const outside = nodes.filter((node) => !/^(?:powerbi|tableau):/.test(node.dataset));
  expect(outside.map((node) => `${node.dataset}.${node.column}`).sort()).toEqual(sources);
});
