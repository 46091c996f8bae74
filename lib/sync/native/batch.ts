/** The part of the job's script that takes the lease, stages, folds and commits. */
import { groupBy } from '@/lib/model/multimap';
import { quoteIdentifier } from '@/lib/model/names';
import type { SystemTable } from '@/lib/model/system-tables';
import { MINUTE } from '@/lib/model/time';
import { typedColumns } from '@/lib/store/databricks/typed-columns';
import { script, type Splices, statement, statements } from '@/lib/store/statements';
import { type Condition, FLAGS, FOLD_STEPS, type Sign, SURVEYS } from '@/lib/sync/fold-steps';
import { lagStatement } from '@/lib/sync/poll/row-lags';
import { emptyStages, PARSED_EVENTS_TABLE, STAGED_TABLES } from '@/lib/sync/stages';
import { type JobTable, withOptionalColumns } from './job-table';
import { literal } from './variables';

/** How long the lease outlasts the task's timeout. */
const LEASE_MARGIN = 5 * MINUTE;

/** Rows that a batch may stage. */
export interface JobReading {
  stage: SystemTable;
  tables: JobTable[];
  /** In the shape of the stage. */
  query: string;
  /** The variable that says whether this batch has them. */
  has: string;
  /** Sets that variable. */
  survey: string;
}

export const hasAny = (readings: JobReading[]): string => readings.map(({ has }) => has).join(' OR ');

export const onlyIf = (condition: string, body: string): string => `IF ${condition} THEN\n${body}\nEND IF;`;

export const leaseStatements = (): string[] =>
  statements('store/lease', { lease: 'writer_lease' }).map(({ text }) => text);

const allOf = (name: string, splices?: Splices): string =>
  statements(name, splices)
    .map(({ text }) => `${text};`)
    .join('\n');

/** The text of a script is fixed, so it reads a stage through a view, which is empty while the batch lacks it. */
const viewOf = (splice: string): string => `job_${splice}`;
const point = (splice: string, relation: string): string =>
  `CREATE OR REPLACE TEMPORARY VIEW ${viewOf(splice)} AS SELECT * FROM ${relation} staged;`;

function staging(table: string, readings: JobReading[], empty: string): string {
  const fills = readings.map(({ stage, tables, query, has }, at) => {
    const columns = typedColumns(STAGED_TABLES[stage], quoteIdentifier);
    const replace = allOf('databricks/stage', { table, columns, query });
    const add = allOf('databricks/append', { table, query });
    const fill =
      at === 0 ? replace : `IF ${hasAny(readings.slice(0, at))} THEN\n${add}\nELSE\n${replace}\nEND IF;`;
    return onlyIf(has, withOptionalColumns(tables, fill));
  });
  const choose = `IF ${hasAny(readings)} THEN\n${point(table, table)}\nELSE\n${point(table, empty)}\nEND IF;`;
  return [...fills, choose].join('\n');
}

function folding(byStage: Map<string, JobReading[]>): string {
  const empty = emptyStages();
  const viewed = [...byStage.keys(), 'parsed_events'];
  const splices = { ...empty, ...Object.fromEntries(viewed.map((name) => [name, viewOf(name)])) };

  const holds = (sign: Sign): string[] =>
    sign.startsWith('stage_')
      ? (byStage.get(sign) ?? []).map(({ has }) => has)
      : [`CAST(:${sign} AS BOOLEAN)`];
  /** Undefined if no batch of the job can meet it. */
  function sqlOf(condition: Condition): string | undefined {
    const choices = condition.map((signs) => [...new Set(signs)].flatMap(holds).join(' OR '));
    return choices.includes('') ? undefined : choices.map((choice) => `(${choice})`).join(' AND ');
  }

  const steps = FOLD_STEPS.flatMap((step) => {
    const condition = sqlOf(step.when ?? []);
    if ('stage' in step || condition === undefined) return [];
    let body: string;
    if ('survey' in step) {
      const names = Object.keys(SURVEYS[step.survey].shape);
      const { text } = statement(`sync/${step.survey}`, splices);
      body = `SET (${names.map((name) => `:${name}`).join(', ')}) = (SELECT ${names.join(', ')} FROM (${text}) found);`;
    } else {
      body = `${script('native/guard')}\n${allOf(`sync/${step.run}`, splices)}`;
      if (step.run === 'read-pipeline-events') body += `\n${point('parsed_events', PARSED_EVENTS_TABLE)}`;
    }
    return condition ? onlyIf(condition, body) : body;
  });

  // A survey that is skipped must not leave the last batch's figures.
  const figures = Object.values(SURVEYS)
    .flatMap(({ shape }) => Object.keys(shape))
    .filter((name) => name !== 'home_metastore');
  const initial = [
    ...figures.map((name) => [`:${name}`, '0']),
    ...Object.entries(FLAGS).map(([name, condition]) => [`:${name}`, sqlOf(condition) ?? 'false']),
  ];
  const [names, values] = [0, 1].map((part) => initial.map((pair) => pair[part]).join(', '));
  return [`SET (${names}) = (SELECT ${values});`, point('parsed_events', empty.parsed_events), ...steps].join(
    '\n',
  );
}

export function batchScript(readings: JobReading[], wait: number, homeMetastore: string | undefined): string {
  const empty = emptyStages();
  const byStage = groupBy(readings, ({ stage }) => `stage_${stage}`);
  const [take, read_lease, , release] = leaseStatements();
  const staged = Array.from(byStage, ([table, [{ stage }]]) => {
    return statement('sync/ledger/staged', { name: literal(stage), table: viewOf(table) }).text;
  });
  return script('native/batch', {
    take,
    read_lease,
    release,
    wait: String(wait),
    margin: String(LEASE_MARGIN),
    home: homeMetastore === undefined ? 'NULL' : literal(homeMetastore),
    head: statement('store/head').text,
    roll_back: allOf('store/roll-back'),
    stage: Array.from(byStage, ([table, alike]) => staging(table, alike, empty[table])).join('\n'),
    fold: folding(byStage),
    claim: script('native/claim', { staged: staged.join(' UNION ALL ') }),
    note_lags: lagStatement([...new Set(readings.map(({ stage }) => stage))], viewOf)?.text ?? '',
    guard: script('native/guard'),
    commit: statement('store/commit').text,
  });
}
