import { expect } from 'vitest';
import { march } from '@/test/support/notation';
import { pipeline, pipelineUpdate, run, tables, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const PIPELINE = '0a1b2c3d-0000-4000-8000-00000000abcd';
const BACKING = `clean.__materialization_mat_${PIPELINE.replaceAll('-', '_')}_daily_totals_1`;

/** What dbt does for one model: builds the staging table, then moves its rows into the model. */
const model = (day: number, source: string, secondStatement: string) => [
  ...run('REPLACE', march(day), `${source}#eur -> mart.takings__dbt_tmp#eur`),
  ...run(secondStatement, march(day, 12, 5), 'mart.takings__dbt_tmp#eur -> mart.takings#eur'),
];

const INTERNAL = '__databricks_internal.__dlt_materialization_schema_p.__materialization_mat_raw_orders_1';

export const staging: Case[] = [
  {
    title: 'dbt’s vanished staging table folds into its model, and stays as evidence',
    first: [model(1, 'raw.sales', 'MERGE'), tables(['raw.sales', 'mart.takings'])],
    edges: ['raw.sales#eur -> mart.takings#eur'],
    down: { 'raw.sales#eur': ['1 mart.takings#eur'] },
    async check({ evidence }) {
      expect(await evidence('raw.sales#eur', 'mart.takings#eur')).toMatchObject([
        { via: ['farm.mart.takings__dbt_tmp'] },
      ]);
    },
  },
  {
    title: 'so do its other suffixes, but not a name that only resembles them',
    first: [
      write(march(1), ['raw.a#x -> mart.t__dbt_stg#x', 'raw.b#x -> mart.t__dbt_backup#x']),
      write(march(1), ['mart.t__dbt_stg#x -> mart.t#x', 'raw.c#x -> mart.t_xdbt_tmp#x']),
    ],
    edges: ['raw.a#x -> mart.t#x', 'raw.b#x -> mart.t#x', 'raw.c#x -> mart.t_xdbt_tmp#x'],
  },
  {
    title: 'a pipeline’s backing table folds into the table that it serves',
    first: [
      write(march(1), `raw.sales#eur -> ${BACKING}#eur`, pipeline(PIPELINE, 'u1')),
      write(march(2), 'clean.daily_totals#eur -> mart.report#eur'),
    ],
    down: { 'raw.sales#eur': ['1 clean.daily_totals#eur', '2 mart.report#eur'] },
  },
  {
    title: 'a full refresh of the backing table replaces the table that it serves',
    first: [
      write(march(1), `raw.old#eur -> ${BACKING}#eur`, pipeline(PIPELINE, 'u1')),
      tables(['raw.old', 'raw.new', 'clean.daily_totals']),
    ],
    second: [
      write(march(3), `raw.new#eur -> ${BACKING}#eur`, pipeline(PIPELINE, 'u2')),
      pipelineUpdate(march(3), PIPELINE, 'u2', { update_type: 'FULL_REFRESH' }),
    ],
    edges: ['raw.new#eur -> clean.daily_totals#eur'],
  },
  {
    title: 'a model that is rebuilt from its staging table loses its old sources',
    first: [model(3, 'raw.new', 'REPLACE')],
    second: [model(1, 'raw.old', 'REPLACE')],
    edges: ['raw.new#eur -> mart.takings#eur'],
    edgesOn: { 2: ['raw.old#eur -> mart.takings#eur'] },
  },
  {
    title: 'a model that is merged from its staging table keeps them',
    first: [model(1, 'raw.old', 'MERGE'), model(3, 'raw.new', 'MERGE')],
    edges: ['raw.new#eur -> mart.takings#eur', 'raw.old#eur -> mart.takings#eur'],
  },
  {
    title: 'the two halves of a rebuild may come in different batches',
    first: [
      model(1, 'raw.old', 'REPLACE'),
      run('REPLACE', march(3), 'raw.new#eur -> mart.takings__dbt_tmp#eur'),
    ],
    second: [run('REPLACE', march(3, 12, 5), 'mart.takings__dbt_tmp#eur -> mart.takings#eur')],
    edges: ['raw.new#eur -> mart.takings#eur'],
  },
  {
    title: 'an older pipeline’s backing table folds into the table with the longest name that it ends in',
    first: [
      write(march(1), `raw.a#x -> ${INTERNAL}#x`),
      write(march(1), [`${INTERNAL}#x -> mart.raw_orders#x`, `${INTERNAL}#x -> mart.orders#y`]),
    ],
    down: { 'raw.a#x': ['1 mart.raw_orders#x', '2 mart.orders#y'] },
  },
];
