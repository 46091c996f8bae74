import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { PersonalStep } from '@/lib/answers/shapes/personal';
import type { Direction } from '@/lib/model/kinds';
import { DAY, formatTime, HOUR } from '@/lib/model/time';
import { Headwater } from '@/test/support/open-store';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { importPaths } from '@/lib/sync/import';
import type { ImportReport } from '@/lib/sync/import-report';
import { gapKinds, showNodes } from '@/test/support/notation';
import { storedChecks, storedFlows } from '@/test/support/quality-facts';
import { writeSampleLakehouse } from './sample-lakehouse';

/** Just after midnight, when a fixed nightly schedule would lie in the future. */
const NOW = Date.UTC(2026, 2, 5, 0, 10);

let scratch: string;
let headwater: Headwater;
let report: ImportReport;

beforeAll(async () => {
  scratch = await mkdtemp(path.join(tmpdir(), 'headwater-sample-'));
  await writeSampleLakehouse(path.join(scratch, 'first'), NOW);
  headwater = await Headwater.open({ engine: await openDuckDb(':memory:'), index: true });
  report = await importPaths(headwater.store, [path.join(scratch, 'first')], { asOf: NOW });
  await headwater.refresh();
  await headwater.indexReady();
});

afterAll(async () => {
  await headwater.close();
  await rm(scratch, { recursive: true });
});

async function textOf(name: string) {
  const folder = path.join(scratch, name);
  const files = (await readdir(folder)).sort();
  return (await Promise.all(files.map((file) => readFile(path.join(folder, file), 'utf8')))).join('');
}

const trace = (node: string, direction: Direction, more = {}) =>
  headwater.ask('trace', { node, direction, ...more });
const sourcesOf = async (node: string, at = NOW) =>
  showNodes(await trace(node, 'up', { depth: 1, at: formatTime(at) }));

describe('the files', () => {
  it('are all imported', () => {
    expect(report.skipped).toEqual([]);
    expect(report.files.find(({ format }) => format === 'tables')!.records).toBeGreaterThan(140);
  });

  it('depend only on the time, and hold nothing later', async () => {
    await writeSampleLakehouse(path.join(scratch, 'second'), NOW);
    const text = await textOf('first');
    expect(text === (await textOf('second'))).toBe(true);
    const latest = Date.parse(
      text
        .match(/\d{4}-\d\d-\d\dT[\d:.]+Z/g)!
        .sort()
        .at(-1)!,
    );
    expect(latest).toBeLessThanOrEqual(NOW);
    expect(latest).toBeGreaterThan(NOW - 2 * HOUR);
  });
});

describe('the stories', () => {
  it("rank the incident's type change, then the expectation, then the anomaly", async () => {
    const { suspects } = await headwater.ask('cause', {
      node: 'dashboard://2002/month-end-close',
      at: formatTime(NOW),
    });
    expect(suspects.slice(0, 3).map(({ change, trouble }) => (change ?? trouble)?.kind)).toEqual([
      'column_retyped',
      'failed_check',
      'anomaly',
    ]);
  });

  it("lead a board's figure back to topics, files and outside systems, with one table-only gap", async () => {
    const answer = await trace('analytics.exports.board_pack.revenue_at_risk_usd', 'up');
    const schemes = new Set(answer.nodes.map(({ dataset }) => dataset.split(':')[0]));
    expect([...schemes]).toEqual(expect.arrayContaining(['kafka', 'stripe', 's3']));
    expect(gapKinds(answer)).toEqual(['table_only']);
  });

  it('lead the calendar to dozens of tables, dashboards and a model', async () => {
    const answer = await trace('shared.reference.calendar', 'down');
    expect(answer.nodes.filter(({ depth }) => depth === 1).length).toBeGreaterThan(30);
    expect(new Set(answer.consumers.map(({ kind }) => kind))).toEqual(
      new Set(['dashboard', 'alert', 'genie_space', 'model']),
    );
  });

  it("trace a dashboard's metric to its source fields and jobs", async () => {
    const node = '`dashboard://2002/month-end-close`.`Revenue by month: Usage`';
    const { nodes, gaps } = await trace(node, 'up', { depth: 2 });
    expect(nodes.map(({ column }) => column)).toEqual(['usage_usd', 'charge_usd']);
    expect(gaps.map(({ kind }) => kind)).toEqual(['depth_limit']);
    const { datasets } = await headwater.ask('provenance', { node });
    expect(datasets[0]).toMatchObject({ dataset: { name: 'billing.gold.revenue_daily' }, writes: [{}] });
    expect(datasets.map(({ dataset }) => dataset.label)).not.toContain('tax_liability');
    expect(report.dashboards.flatMap((each) => each.gaps)).toEqual([]);
  });

  it('redefine a view', async () => {
    expect(await sourcesOf('billing.gold.arr.arr_usd')).toEqual(['1 billing.gold.mrr_by_customer#mrr_usd']);
    expect(await sourcesOf('billing.gold.arr.arr_usd', NOW - 10 * DAY)).toEqual([
      '1 billing.silver.subscriptions#list_mrr_usd',
    ]);
  });

  it('keep a dropped intermediate, and leave out a dropped dead end', async () => {
    const { nodes } = await trace('billing.bronze.legacy_contracts.annual_amount', 'down');
    expect(nodes.filter(({ gone }) => gone).map(({ dataset }) => dataset)).toEqual([
      'billing.silver.contracts_cleanup',
    ]);
    const answer = await trace('billing.gold.mrr_by_customer.mrr_usd', 'down');
    expect(gapKinds(answer)).toContain('gone');
  });

  it('rename a table', async () => {
    expect((await trace('telemetry.silver.visits', 'down')).root).toMatchObject({
      name: 'telemetry.silver.sessions',
      gone: false,
    });
  });

  it("fold dbt's staging table and a path into their tables", async () => {
    expect(await sourcesOf('billing.gold.revenue_daily.usage_usd')).toEqual([
      '1 billing.silver.usage_charges#charge_usd',
    ]);
    expect(await sourcesOf('telemetry.silver.bandwidth.egress_bytes')).toEqual([
      '1 telemetry.bronze.cdn_logs#sent_bytes',
    ]);
  });

  it('mask one column and filter by another', async () => {
    const use = async (source: string, target: string) =>
      (await headwater.ask('evidence', { source, target })).evidence;
    const audience = 'analytics.exports.ad_audience';
    expect(await use('crm.silver.contacts.email', `${audience}.email_sha256`)).toMatchObject([
      { transforms: ['masked'] },
    ]);
    expect(await use('crm.silver.contacts.has_opted_out', audience)).toMatchObject([
      { kind: 'indirect', transforms: ['filter'] },
    ]);
  });

  it('hold a cycle', async () => {
    expect((await trace('billing.silver.credit_balances.balance_usd', 'down')).cycle).toBe(true);
  });

  it('have a job that failed today', async () => {
    const { results } = await headwater.ask('search', { q: 'Reconcile payments' });
    const { runs } = await headwater.ask('process', { node: results[0].name });
    expect(runs.slice(0, 2).map(({ state }) => state)).toEqual(['failed', 'succeeded']);
  });

  it('hold an incident: a type changes, an expectation stops an update, and revenue is incomplete', async () => {
    const typeAt = async (at: number) => {
      const node = 'billing.bronze.stripe_invoice_lines';
      const { columns } = await headwater.ask('dataset', { node, at: formatTime(at) });
      return columns.find(({ column }) => column === 'amount_cents')!.type;
    };
    expect([await typeAt(NOW - 6 * HOUR), await typeAt(NOW - 3 * HOUR)]).toEqual(['bigint', 'string']);
    const checks = await storedChecks(headwater.store.engine);
    expect(checks.filter((check) => check.endsWith(' failed'))).toEqual([
      'billing.gold.revenue_daily completeness failed',
      'billing.silver.invoice_lines amount_is_whole_cents failed',
      'crm.bronze.sf_contacts unique Id failed',
    ]);
  });

  it('tie every flow to a table, and let one stream fall behind', async () => {
    const flows = await storedFlows(headwater.store.engine);
    const placesOf = (lines: string[]) => [...new Set(lines.map((line) => line.split(' ')[0]))];
    expect(placesOf(flows).filter((place) => place.startsWith('pipeline:'))).toEqual([]);
    expect(placesOf(flows.filter((flow) => /backlog_seconds=[1-9]/.test(flow)))).toEqual([
      'telemetry.bronze.crash_reports',
    ]);
  });

  it('give tables their owners and tags', async () => {
    const { owner, columns } = await headwater.ask('dataset', { node: 'crm.bronze.sf_contacts' });
    expect(owner).toBe('crm-eng');
    expect(columns.find(({ column }) => column === 'Email')!.tags).toMatchObject([
      { name: 'class.email_address' },
    ]);
  });
});

describe('personal data', () => {
  const pii = (more: object) => headwater.ask('pii', { at: formatTime(NOW), ...more });
  const findingAt = async (node: string) => (await pii({ node })).findings.at(0);
  const stepsOf = ({ path }: { path: PersonalStep[] }) =>
    path.map(({ dataset, column }) => [dataset, column ?? []].flat().join('#'));

  it('leaks under other names to a dashboard and an outside path, since last week', async () => {
    const { findings, consumers } = await pii({ since: formatTime(NOW - 7 * DAY), class: 'email_address' });
    const leak = [
      'crm.silver.contacts#email',
      'crm.silver.webinar_invites#invitee_key',
      'crm.gold.webinar_audience#attendee_ref',
    ];
    expect(findings.map(stepsOf)).toContainEqual([...leak, 's3://example-partner-share/webinar_leads#ref']);
    // What a model reads is declared, and so dates from the import.
    const dashboards = consumers.filter(({ kind }) => kind !== 'model');
    expect(dashboards.map(stepsOf)).toEqual([[...leak, 'dashboard://2002/webinar-follow-up']]);
  });

  it.each([
    ['crm.gold.suppression_list.email_sha256', { email_address: 'protected' }, []],
    ['crm.silver.callback_log.reach_via', { phone_number: 'residual' }, []],
    ['billing.silver.customers.billing_email', { email_address: 'protected' }, ['mask']],
    ['billing.gold.dunning_queue.billing_email', { email_address: 'inherited' }, []],
    ['crm.bronze.zd_tickets.description', { phone_number: 'tagged' }, ['classification']],
    ['crm.bronze.speaker_forms.biography', { pii: 'possible' }, ['table_tag']],
    ['crm.silver.ticket_topics.topic', { email_address: 'possible', phone_number: 'possible' }, []],
  ])('is in %s as %o', async (node, byClass, marks) => {
    const finding = await findingAt(node);
    expect([finding?.by_class, finding?.marks]).toEqual([byClass, marks]);
  });

  it.each([
    'crm.gold.account_reach.reachable_count',
    'crm.staging.callback_batch.reach_via',
    'crm.bronze.badge_scans.mobile_number',
  ])('is not found in %s', async (node) => expect(await findingAt(node)).toBeUndefined());

  it('is read by a model', async () => {
    const { consumers } = await pii({ node: 'model://2002/lead-scorer' });
    expect(consumers).toMatchObject([{ by_class: { email_address: 'inherited' } }]);
  });

  it('was in the batch of callbacks three weeks ago', async () => {
    const { findings } = await pii({ node: 'crm.staging.callback_batch', at: formatTime(NOW - 21 * DAY) });
    expect(findings).toMatchObject([{ column: 'reach_via', status: 'inherited' }]);
  });
});

describe('the systems around Databricks', () => {
  const at = formatTime(NOW);

  it('are read without a remainder', () => {
    expect(report.unread).toEqual([]);
  });

  it('lead an Oracle column through DataStage, Databricks and dbt to Power BI measures', async () => {
    const { nodes, processes, gaps } = await trace('ERP.CHANNEL.ORDERS.AMOUNT', 'down', { at });
    expect(nodes.map(({ dataset, column }) => `${dataset} ${column}`)).toEqual([
      'billing.bronze.reseller_orders net_cents',
      'billing.silver.channel_orders net_usd',
      'billing.gold.reseller_revenue revenue_usd',
      'powerbi://Channel/Sales Revenue',
      'powerbi://Channel/Sales Net Revenue',
      'powerbi://Channel/Sales Average Order',
    ]);
    expect(processes.map(({ label }) => label).sort()).toEqual([
      'Channel (queries)',
      'Clean reseller orders',
      'Load_Reseller_Orders',
      'reseller_revenue',
    ]);
    expect(gaps).toEqual([]);
  });

  it('name the measures that a change in Oracle would reach', async () => {
    const hit = async (node: string, change: string) => {
      const { consumers } = await headwater.ask('impact', { node: `ERP.CHANNEL.${node}`, change, at });
      return consumers.map(({ name, severity, metrics }) => [name, severity, metrics]);
    };
    expect(await hit('ORDERS.DISCOUNT_PCT', 'values')).toEqual([
      ['dashboard://powerbi/Channel', 'changes', ['Net Revenue', 'Average Order']],
    ]);
    expect(await hit('ORDERS.STATUS', 'drop')).toEqual([
      ['dashboard://powerbi/Channel', 'stale', ['Net Revenue', 'Average Order', 'Person to Call']],
    ]);
  });

  it('carry a name that Purview found in Oracle to a measure, and to no other', async () => {
    const { findings } = await headwater.ask('pii', { at, limit: 1000 });
    const inModel = findings.filter(({ dataset }) => dataset.startsWith('powerbi:'));
    expect(inModel.map(({ column, status, classes }) => [column, status, classes])).toEqual([
      ['Buyer', 'inherited', ['name']],
      ['Person to Call', 'inherited', ['name']],
    ]);
    expect(inModel[1].path[0]).toMatchObject({
      dataset: 'oracle://ERP/CHANNEL.ORDERS',
      column: 'BUYER_NAME',
    });
  });

  it("give dbt's tests as a badge", async () => {
    const { badges } = await headwater.ask('badges', { node: 'billing.gold.reseller_revenue', at });
    expect(badges.map(({ status }) => status)).toEqual(['passed']);
  });
});
