/** Artifacts of real projects. The expected mappings are model-labelled, from their SQL. */
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readCheckedFiles } from '@/cli/check/check-files';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { packageRoot } from '@/lib/store/package-root';
import { importPaths } from '@/lib/sync/import';
import type { ImportReport } from '@/lib/sync/import-report';
import { allEdges } from '@/test/support/headwater';
import { showEdge } from '@/test/support/notation';
import { Headwater } from '@/test/support/open-store';

const SAMPLES = path.resolve(packageRoot, '../shared/samples/dbt');

let headwater: Headwater;
let report: ImportReport;
let edges: string[];

beforeAll(async () => {
  headwater = await Headwater.open({ engine: await openDuckDb(':memory:'), index: false });
  report = await importPaths(headwater.store, [SAMPLES]);
  await headwater.refresh();
  edges = (await allEdges(headwater)).map((edge) => showEdge(edge).toLowerCase());
});
afterAll(() => headwater.close());

test('every file is read, but for a slip in SQL and a model that was skipped', () => {
  expect(report.files.map(({ format }) => format)).toEqual(Array(9).fill('dbt'));
  expect(
    report.unread.map(({ message }) => message).filter((message) => !message.startsWith('dim_dates')),
  ).toEqual([
    expect.stringMatching(/^test_second_parallel_dbt_model: .*"bork"/),
    expect.stringMatching(/only table lineage, for test_third_dbt_model/),
  ]);
});

test.each([
  ['workspace.', 'raw.raw_products#sku -> dbt.stg_products#product_id'],
  ['workspace.', 'dbt.orders#order_total -> dbt.orders_snapshot#order_total'],
  ['duckdb:///finance_core.main.', 'stg_invoices#due_at -> int_invoice_aging#days_overdue'],
  ['spark:///default.', 'stg_payments#amount -> orders#credit_card_amount'],
  ['spark:///default.', 'stg_payments#payment_method ~> orders'],
  ['bigquery:///random-gcp-project.dbt_test1.', 'test_first_dbt_model#id -> test_second_dbt_model#id'],
])('%s has %s', (prefix, edge) => {
  expect(edges).toContain(prefix + edge.replace(/> /, `> ${prefix}`));
});

test('an ephemeral model is no dataset', () => {
  expect(edges.filter((edge) => /__dbt__cte__|int_customer_spine|int_daily_revenue/.test(edge))).toEqual([]);
});

test('tests and runs give badges', async () => {
  const statusAt = async (node: string, at: string) =>
    (await headwater.ask('badges', { node: [node], at })).badges[0]?.status;
  const broken = 'bigquery:///random-gcp-project.dbt_test1.test_second_parallel_dbt_model';
  expect(await statusAt('spark:///default.orders', '2021-12-23')).toBe('passed');
  expect(await statusAt(broken, '2021-07-29')).toBe('failed');
});

test('a check of the same manifests is quiet', async () => {
  const answer = await headwater.check(await readCheckedFiles([SAMPLES]));
  expect(answer).toMatchObject({ verdict: 'pass', files: 4, without_dependants: [], gaps: [] });
});
