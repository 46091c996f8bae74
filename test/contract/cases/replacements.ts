import { expect } from 'vitest';
import type { Fact } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { lifecycle, newRunId, runEvent } from '@/test/support/run-events';
import { history, job, pipeline, pipelineUpdate, run, statementId, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const OLD = 'raw.list_a#eur -> mart.price#eur';
const NEW = 'raw.list_b#eur -> mart.price#eur';
const FIFTH = march(5);

/** `OLD` is written on 1 March; the facts write `NEW` on the 5th. */
const replaces = (what: string, ...facts: Fact[][]): Case => ({
  title: `${what} replaces`,
  first: [write(march(1), OLD, job('old'))],
  third: facts,
  edges: [NEW],
  edgesOn: { 2: [OLD] },
});

const appends = (what: string, ...facts: Fact[][]): Case => ({
  ...replaces(what, ...facts),
  title: `${what} ends nothing`,
  edges: [OLD, NEW],
});

const statement = (type: string, execution_status: string) => [
  ...write(FIFTH, NEW, statementId('s')),
  ...history(FIFTH, 's', type, { execution_status }),
];

const update = (outcome: Record<string, unknown>, target_type = 'STREAMING_TABLE') => [
  ...write(FIFTH, NEW, { ...pipeline('p1', 'u1'), target_type }),
  ...pipelineUpdate(FIFTH, 'p1', 'u1', outcome),
];

function outsideRun(change: string, lastEvent: string) {
  const run = newRunId();
  return [
    ...runEvent(FIFTH, NEW, { run, type: 'START', facets: lifecycle(change) }),
    ...runEvent(march(5, 13), [], { run, type: lastEvent }),
  ];
}

export const replacements: Case[] = [
  replaces('REPLACE', run('REPLACE', FIFTH, NEW)),
  replaces('CREATE with sources', run('CREATE', FIFTH, NEW)),
  replaces('a view’s definition', write(FIFTH, NEW, { target_type: 'VIEW' })),
  replaces('a metric view’s definition', write(FIFTH, NEW, { target_type: 'METRIC_VIEW' })),
  replaces('a materialized view’s refresh', update({}, 'MATERIALIZED_VIEW')),
  replaces('a pipeline’s full refresh', update({ update_type: 'FULL_REFRESH' })),
  replaces(
    'a full refresh that selects the table',
    update({ full_refresh_selection: '["farm.mart.price"]' }),
  ),
  replaces(
    'a full refresh that selects it by its short name',
    update({ full_refresh_selection: '["price"]' }),
  ),
  replaces('OpenLineage OVERWRITE', outsideRun('OVERWRITE', 'COMPLETE')),
  replaces('OpenLineage CREATE', outsideRun('CREATE', 'COMPLETE')),

  appends('INSERT', run('INSERT', FIFTH, NEW)),
  appends('MERGE', run('MERGE', FIFTH, NEW)),
  appends('a statement of unknown type', write(FIFTH, NEW, statementId('s'))),
  appends('CREATE without sources', run('CREATE', march(4), 'mart.price'), write(FIFTH, NEW)),
  appends(
    'a REPLACE from the table itself',
    run('REPLACE', march(4), 'mart.price#eur -> mart.price#eur'),
    write(FIFTH, NEW),
  ),
  appends('a failed REPLACE', statement('REPLACE', 'FAILED')),
  appends('a cancelled REPLACE', statement('REPLACE', 'CANCELED')),
  appends('a streaming table’s refresh', update({})),
  appends('a failed full refresh', update({ update_type: 'FULL_REFRESH', result_state: 'FAILED' })),
  appends('an unfinished full refresh', update({ update_type: 'FULL_REFRESH', result_state: null })),
  appends('a full refresh of another table', update({ full_refresh_selection: '["farm.mart.price_list"]' })),
  appends('a materialized view’s failed refresh', update({ result_state: 'FAILED' }, 'MATERIALIZED_VIEW')),
  appends('an OpenLineage run without a lifecycle change', runEvent(FIFTH, NEW)),
  appends('an unfinished OpenLineage OVERWRITE', outsideRun('OVERWRITE', 'RUNNING')),
  appends('a failed OpenLineage OVERWRITE', outsideRun('OVERWRITE', 'FAIL')),

  {
    title: 'one job that appends from a different source each run keeps them all',
    first: [run('INSERT', march(1, 9), 'raw.north#kg -> clean.all#kg', job('loader', 'r1'))],
    second: [run('INSERT', march(1, 10), 'raw.south#kg -> clean.all#kg', job('loader', 'r2'))],
    up: { 'clean.all#kg': ['1 raw.north#kg', '1 raw.south#kg'] },
  },
  {
    title: 'an edge that has ended may hold again',
    first: [run('REPLACE', march(1), OLD), run('REPLACE', FIFTH, OLD)],
    second: [run('REPLACE', march(3), NEW)],
    edges: [OLD],
    edgesOn: { 2: [OLD], 4: [NEW] },
  },
  {
    title: 'an edge starts and ends on the millisecond',
    first: [run('REPLACE', march(1), OLD), run('REPLACE', FIFTH, NEW)],
    async check({ trace }) {
      const sources = async (at: number) =>
        (await trace('up', 'mart.price#eur', { at })).nodes.map((node) => node.dataset);
      expect(await sources(march(1) - 1)).toEqual([]);
      expect(await sources(march(1))).toEqual(['farm.raw.list_a']);
      expect(await sources(FIFTH - 1)).toEqual(['farm.raw.list_a']);
      expect(await sources(FIFTH)).toEqual(['farm.raw.list_b']);
    },
    recursive: true,
  },
  {
    title: 'two replacements at the same millisecond both count',
    first: [write(march(1), 'raw.older#eur -> mart.price#eur'), run('REPLACE', FIFTH, OLD)],
    second: [run('REPLACE', FIFTH, NEW)],
    edges: [OLD, NEW],
  },
  {
    title: 'the flows of one full refresh do not end each other',
    first: [
      write(march(1), 'raw.older#eur -> mart.price#eur'),
      write(march(5, 12, 0), OLD, { ...pipeline('p1', 'u1'), ...statementId('flow-a') }),
      write(march(5, 12, 1), NEW, { ...pipeline('p1', 'u1'), ...statementId('flow-b') }),
      pipelineUpdate(FIFTH, 'p1', 'u1', { update_type: 'FULL_REFRESH' }),
    ],
    edges: [OLD, NEW],
  },
];
