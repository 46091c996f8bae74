/** Visible tables with secrets upstream, downstream and in between. */
import path from 'node:path';
import { unrestricted } from '@/lib/access/viewer';
import { DAY } from '@/lib/model/time';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { recordSourceStatus } from '@/lib/store/source-status';
import { fold } from '@/lib/sync/fold';
import {
  dashboardFile,
  declare,
  declareAlias,
  declareRule,
  type Fact,
  sqlFile,
  writeExport,
} from '@/test/support/export-files';
import { dataset, definition, widget } from '@/test/support/lakeview';
import { anomalyScan, assertions, update } from '@/test/support/quality-rows';
import { renamedFrom, runEvent } from '@/test/support/run-events';
import * as rows from '@/test/support/system-rows';
import { marker as m } from './markers';

export const GRANTED = ['farm.raw', 'farm.mart', 'oracle://open'];
/** Visible outside tables, for a steward to change. The first is merged already. */
export const OPEN_OUTSIDE = ['a', 'b', 'c'].map((table) => `oracle://open/hr.${table}`);
export const VISIBLE_TABLE = 'farm.raw.staff';

const TODAY = Math.floor(Date.now() / DAY);
/** Day 10 was yesterday, so that a question's own period, such as the last week, holds the secrets. */
export const day = (number: number) => (TODAY - 10.5 + number) * DAY;

const vault = (table: string) => `farm_${m('catalog')}.${m('schema')}.${table}`;
const TABLE = vault(m('table'));
const COLUMN = `${TABLE}#${m('column')}`;
const [VIEW, GONE, OLD_NAME] = [vault(m('view')), vault(m('gone')), vault(m('oldname'))];
const SIBLING = `farm.${m('sibling')}.notes`;

const workspace = { workspace_id: 'hr' };
const jobVersion = (job_id: string, more: object) => [
  rows.systemRow('jobs', { ...workspace, job_id, change_time: day(1), ...more }),
];
const secretJob = { ...rows.job(m('jobid'), m('runid')), ...workspace, created_by: m('actor') };
const secretPipeline = { ...rows.pipeline(m('pipelineid'), m('updateid')), ...workspace };

const visible = [
  rows.tables([
    'raw.staff',
    'raw.rates',
    'mart.costs',
    'mart.plan',
    'mart.wages',
    'mart.bonus',
    'mart.band',
    'mart.odd',
  ]),
  rows.tables('mart.totals', { storage_path: `s3://${m('ownstorage')}/totals` }),
  rows.columns('mart.costs', ['id']),
  rows.tag('mart.costs#id', 'pii', 'name'),
  // So that what fails above them raises alerts.
  ['mart.costs', 'mart.totals', 'mart.wages'].flatMap((table) => rows.tag(table, 'tier', 'critical')),
  rows.run('REPLACE', day(1), 'raw.staff#id -> mart.totals#id', rows.job('open', '1')),
  rows.run('REPLACE', day(2), 'mart.costs#id -> mart.totals#id', rows.job('open', '2')),
  rows.read(day(3), 'mart.totals#id', rows.dashboard('open')),
];

const catalog = [
  rows.tables(TABLE, {
    table_owner: m('owner'),
    comment: m('comment'),
    storage_path: `s3://${m('storage')}/t`,
  }),
  rows.tables(VIEW, { table_type: 'VIEW' }),
  rows.tables(SIBLING),
  rows.columns(TABLE, [m('column'), m('addedcolumn'), m('idlecolumn')], {
    full_data_type: `struct<${m('columntype')}:int>`,
    comment: m('columncomment'),
  }),
  rows.tag(TABLE, m('tag'), m('tagvalue')),
  rows.tag(COLUMN, m('columntag'), m('columntagvalue')),
  rows.write(day(1), [`raw.staff#id -> ${COLUMN}`, `raw.staff#id -> ${GONE}#id`], secretJob),
  rows.write(day(1), [`${COLUMN} -> mart.costs#id`, `${COLUMN} -> ${VIEW}#id`], secretPipeline),
  rows.write(day(1), `mart.costs => ${SIBLING}`, rows.notebook(m('notebookid'))),
];

const otherNames = [
  rows.tables(OLD_NAME, { table_owner: m('oldowner') }),
  rows.tag(OLD_NAME, m('oldtag'), 'yes'),
  rows.write(day(3), `raw.rates#id -> ${OLD_NAME}#id`, rows.job('open', '3')),
  rows.write(day(3), `raw.rates#id -> ${OLD_NAME}#${m('oldcolumn')}`, rows.job('open', '3')),
  declareAlias(OLD_NAME, 'mart.pay'),
  rows.write(day(3), `raw.rates#id -> ${vault(m('staging'))}__dbt_tmp#id`, secretPipeline),
  rows.tables(vault(m('staging'))),
  declareAlias(vault(m('staging')), 'mart.totals'),
  rows.write(day(3), `raw.staff#code -> raw.rates#code`, rows.job('open', '3')),
  declareAlias('raw.rates#code', `${TABLE}#${m('renamedcolumn')}`),
  rows.write(day(1), `raw.staff#${m('namesakecolumn')} -> mart.costs#id`, {
    ...rows.job(m('metastore')),
    metastore_id: m('metastore'),
  }),
];

const processes = [
  rows.write(day(4), 'raw.rates#id -> mart.costs#id', { ...secretJob, statement_id: m('statementid') }),
  rows.history(day(4), '', 'INSERT', { statement_id: m('statementid'), executed_by: m('actor') }),
  jobVersion(m('jobid'), {
    name: m('jobname'),
    description: m('jobcomment'),
    run_as_user_name: m('jobowner'),
  }),
  jobVersion(m('idlejob'), { name: m('idlejob') }),
  rows
    .jobRun(day(4), m('jobid'), m('runid'), 'FAILED')
    .map(({ table, row }) => ({ table, row: { ...row, ...workspace } })),
  [
    rows.systemRow('pipelines', { ...workspace, pipeline_id: m('pipelineid'), name: m('pipelinename') }),
    rows.systemRow('workspaces', {
      ...workspace,
      workspace_name: m('workspace'),
      workspace_url: `https://${m('workspaceurl')}.example.com`,
    }),
  ],
  rows.read(day(5), [COLUMN, 'mart.costs#id'], {
    ...rows.dashboard(m('dashboardid')),
    created_by: m('reader'),
  }),
];

const outside = [
  dashboardFile(
    m('dashboardid'),
    definition(
      [dataset('d', `SELECT c.id FROM farm.mart.totals c JOIN ${TABLE} t ON t.${m('column')} = c.id`)],
      [widget(m('metricname'), 'd', { total: `max(id || '${m('metricname')}')` })],
      { display_name: m('dashboardtitle') },
    ),
  ),
  rows.write(day(1), `s3://${m('bucket')}/in#id -> raw.staff#id`, secretJob),
  runEvent(day(1), [`postgres://${m('host')}/hr.public.people#id ~> raw.staff`], {
    job: `${m('namespace')}/${m('outsidejob')}`,
  }),
  runEvent(day(1), [], {
    job: m('unpairedjob'),
    inputs: ['raw.staff', TABLE],
    outputs: ['mart.costs', VIEW],
  }),
  declare(m('declaredfile'), [
    `mart.totals#id -> kafka://broker/${m('topic')}#id`,
    'raw.rates#id -> mart.totals#id',
  ]),
  [
    {
      file: 'credited',
      row: {
        source_dataset: VISIBLE_TABLE,
        target_dataset: TABLE,
        author: m('rowauthor'),
        reason: m('rowreason'),
      },
    },
    { file: 'features', row: { source_dataset: TABLE, target_dataset: `model://hr/${m('model')}` } },
    { file: 'features', row: { source_dataset: VISIBLE_TABLE, target_dataset: `model://hr/${m('model')}` } },
  ],
];

const [ANOMALOUS, LOST] = [vault(m('anomalous')), vault(m('lostsource'))];
const [checked, failed, writer] = (['checkedupdate', 'failedupdate', 'writerupdate'] as const).map((kind) =>
  update(m('pipelineid'), m(kind)),
);
const failingCheck = (name: string, column: string) => [{ assertion: name, column, success: false }];

/** Hidden tables that fail above a visible one, and a hidden pipeline that fails while writing it. */
const quality = [
  rows.tables([ANOMALOUS, LOST]),
  rows.write(
    day(5),
    [`${ANOMALOUS}#id -> ${COLUMN}`, `${COLUMN} -> mart.costs#id`, `raw.staff#id -> ${ANOMALOUS}#id`],
    rows.pipeline(m('pipelineid'), m('checkedupdate')),
  ),
  checked.defines(day(5), m('flow'), TABLE),
  checked.progress(day(5), m('flow'), {
    expectations: { [m('expectation')]: [1, 9] },
    dataset: TABLE,
    dropped: 9,
  }),
  failed.violates(day(8), m('flow'), m('violation')),
  failed.fails(day(8), ANOMALOUS, m('errorclass')),
  writer.fails(day(9), 'farm.mart.costs', m('writererror')),
  assertions(day(9), TABLE, failingCheck(m('assertion'), m('assertedcolumn')), { job: m('testjob') }),
  assertions(day(9), OLD_NAME, failingCheck(m('aliasassertion'), m('oldcolumn')), { job: m('testjob') }),
];

const changes = [
  ...[1, 6, 8].map((number) =>
    rows.run(
      'REPLACE',
      day(number),
      ['raw.rates#id -> mart.plan#id', ...(number === 6 ? [`${LOST}#id -> mart.plan#id`] : [])],
      rows.job('open', `plan${number}`),
    ),
  ),
  rows.write(
    day(1),
    ['mart.plan#id -> mart.costs#id', 'mart.pay#id -> mart.costs#id'],
    rows.job('open', '4'),
  ),
  runEvent(day(7), [], { outputs: ['mart.wages'], facets: renamedFrom(vault(m('formername'))) }),
];

const unused = [
  rows.tables(vault(m('idletable')), { table_owner: m('idleowner'), created: day(-200) }),
  rows.write(day(-200), 'raw.staff#id -> raw.rates#id', rows.job('open', '0')),
];

const bonusBy = (call: string) => `CREATE OR REPLACE TABLE farm.mart.bonus AS
  WITH ${m('cte')} AS (
    SELECT ${call}(s.id, '${m('ranliteral')}') AS ${m('step')}
    FROM farm.raw.staff s JOIN ${ANOMALOUS} h ON h.${m('joincolumn')} = s.id)
  SELECT ${m('step')} AS id FROM ${m('cte')}`;
const BONUS = ['raw.staff#id -> mart.bonus#id', `${ANOMALOUS} => mart.bonus`];

/** SQL of a hidden table; SQL between visible columns that joins a hidden one, and changes; and SQL with a gap. */
const sql = [
  rows.ran(
    day(5),
    `INSERT INTO ${ANOMALOUS} (id) SELECT ${m('hiddenstep')} FROM (SELECT id + 1 AS ${m('hiddenstep')} FROM farm.raw.staff)`,
    `raw.staff#id -> ${ANOMALOUS}#id`,
    secretJob,
  ),
  rows.ran(day(5), bonusBy(m('oldfunction')), BONUS, rows.job('bonus', '1')),
  rows.ran(day(8), bonusBy(m('newfunction')), BONUS, rows.job('bonus', '2')),
  sqlFile(
    'band',
    `CREATE TABLE farm.mart.band AS SELECT concat(id, '${m('fileliteral')}') AS id FROM ${ANOMALOUS}`,
  ),
  sqlFile(
    'odd',
    `CREATE TABLE farm.mart.odd AS SELECT r.id + ${m('unresolved')} AS id FROM farm.raw.rates r JOIN farm.raw.staff`,
  ),
];

const [PEOPLE, BATCH] = [vault(m('piitable')), vault(m('residue'))];
const [EMAIL, PHONE, MASKED, LONE] = (
  ['piicolumn', 'classifiedcolumn', 'maskedcolumn', 'lonecolumn'] as const
).map((kind) => `${PEOPLE}#${m(kind)}`);

/**
 * Hidden personal data that reaches visible columns, of which only its class may be told: by a tag, from under a
 * mask, and as a residue. A class that reaches nothing visible is itself a secret.
 */
const personal = [
  rows.tables(['mart.mailing', 'mart.calls', 'mart.tally', BATCH]),
  rows.write(day(6), `${COLUMN} -> mart.tally#id`, secretJob),
  rows.tables(PEOPLE, { table_owner: m('piiowner') }),
  rows.columns(PEOPLE, [
    ...[m('piicolumn'), m('classifiedcolumn'), m('maskedcolumn'), m('lonecolumn')],
    `${m('suggestedcolumn')}_email`,
  ]),
  rows.tag(PEOPLE, 'purpose', m('purpose')),
  rows.tag(PEOPLE, 'legal_basis', m('legalbasis')),
  rows.tag(EMAIL, 'class.email_address', m('piitagvalue')),
  rows.tag(EMAIL, m('piitag'), 'restricted'),
  rows.tag(EMAIL, m('piikey'), 'pii'),
  rows.tag(LONE, `class.${m('loneclass')}`, ''),
  rows.classified(PHONE, 'class.phone_number'),
  rows.mask(MASKED, m('mask')),
  rows.write(day(5), `mart.costs#id -> ${MASKED}`, secretJob),
  rows.write(day(6), [`${EMAIL} -> mart.mailing#recipient`, `${MASKED} -> mart.mailing#greeting`], secretJob),
  rows.write(day(7), `mart.mailing#recipient -> s3://${m('export')}/out#id`, secretJob),
  rows.tables([vault(m('piicopy')), vault(m('joiner'))]),
  rows.write(day(7), `${EMAIL} -> ${vault(m('piicopy'))}#id`, secretJob),
  runEvent(day(7), [`mart.mailing#recipient ~> ${vault(m('joiner'))}`], { job: m('joiner') }),
  rows.run('REPLACE', day(5), `${PHONE} -> ${BATCH}#id`, secretJob),
  rows.run('INSERT', day(6), `${BATCH}#id -> mart.calls#reach`, rows.job('open', '5')),
  rows.run('REPLACE', day(7), `raw.rates#id -> ${BATCH}#id`, secretJob),
  rows.read(day(8), [EMAIL, LONE, 'mart.mailing#recipient'], {
    ...rows.dashboard(m('dashboardid')),
    created_by: m('reader'),
  }),
];

/** A scan, and a listing against which the import's shows a retyped, an added and a dropped column, and a dropped table. */
const synced = [
  rows.write(day(4), 'raw.rates#id -> mart.tally#id'),
  anomalyScan(day(9), ANOMALOUS, { completeness: 'Unhealthy' }),
  rows.tables([TABLE, vault(m('droppedtable'))], rows.listedAt(day(4))),
  rows.tables([VIEW, ANOMALOUS, LOST, OLD_NAME, vault(m('idletable'))], rows.listedAt(day(4))),
  rows.columns(TABLE, [m('column'), m('droppedcolumn'), m('idlecolumn')], {
    ...rows.listedAt(day(4)),
    full_data_type: `struct<${m('oldtype')}:int>`,
  }),
];

/** Outside names that are joined to visible tables, and one that is only like one. */
const MERGED = `oracle://${m('mergedhost')}/hr.people`;
const stitched = [
  declare('stitched', [
    ...OPEN_OUTSIDE.map((name) => `${name} => mart.plan`),
    `${MERGED}#${m('mergedcolumn')} -> mart.plan#id`,
    `s3://${m('ruledbucket')}/staff#${m('ruledcolumn')} -> mart.plan#id`,
    `odbc://${m('matchedhost')}/mart.costs#id -> powerbi://${m('matchedhost')}/Costs#id`,
  ]),
  declareRule(`s3://${m('ruledbucket')}/*`, 'farm.raw.*'),
];

/** Gives the data folder. */
export async function plant(folder: string): Promise<string> {
  const [files, data] = [path.join(folder, 'export'), path.join(folder, 'data')];
  const facts: Fact[][][] = [
    visible,
    catalog,
    otherNames,
    processes,
    outside,
    quality,
    changes,
    unused,
    sql,
    personal,
    stitched,
  ];
  writeExport(files, facts.flat(2));
  const service = await Service.open(
    readSettings({ HEADWATER_METASTORE: rows.HOME_METASTORE }, data),
    console.warn,
  );
  const status = { checked_at: day(9), read_until: null };
  await recordSourceStatus(service.store.engine, [
    { ...status, source: 'lineage', state: 'failing', message: `Cannot read ${m('failingsource')}.` },
    { ...status, source: m('missingsource'), state: 'missing', message: null },
  ]);
  await service.store.write((transaction) => fold(transaction, rows.batchOf(synced.flat())));
  // The import gives this column a hidden source, and so makes the decision due.
  const { stewardship } = service.records;
  const tally = {
    verdict: 'anonymised' as const,
    columns: ['farm.mart.tally.id'],
    classes: [],
    reason: 'Counts',
  };
  await stewardship.decide(unrestricted('steward', 'owner'), tally);
  await service.import([files], { asOf: day(10) });
  const steward = unrestricted(m('steward'), 'owner');
  await stewardship.decide(steward, {
    ...tally,
    columns: [`${TABLE}.${m('idlecolumn')}`],
    reason: m('reason'),
  });
  await stewardship.statePurpose(steward, { dataset: TABLE, purpose: m('statedpurpose') });
  const desk = new Desk(service, unrestricted('admin', 'owner'));
  for (const name of [vault(m('silenced')), 'farm.mart.plan'])
    await desk.operate('silence', { name, reason: m('silencereason'), hours: 24 });
  await desk.operate('merge', {
    name: MERGED,
    dataset: `${rows.HOME_METASTORE}:${VISIBLE_TABLE}`,
    reason: m('mergereason'),
  });
  await desk.operate('merge', { name: OPEN_OUTSIDE[0], dataset: 'farm.raw.rates', reason: 'One table' });
  await new Desk(service, unrestricted(m('declarer'), 'owner')).operate('declare', {
    source: TABLE,
    target: 'farm.mart.plan',
    columns: [{ source: m('declaredcolumn'), target: 'id' }],
    title: m('declaredtitle'),
    reason: m('declaredreason'),
  });
  await desk.operate('declare', {
    source: VISIBLE_TABLE,
    target: 'farm.mart.plan',
    reason: 'For a steward to edit',
  });
  await service.close();
  return data;
}
