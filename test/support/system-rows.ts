/** Builds rows of the system tables, in the shape that `SYSTEM_TABLES` gives them. */
import { hash } from 'node:crypto';
import { isPath } from '@/lib/model/names';
import { SYSTEM_TABLES, type SystemTable } from '@/lib/model/system-tables';
import { HOUR, MINUTE } from '@/lib/model/time';
import type { Row } from '@/lib/store/engine';
import type { Batch } from '@/lib/sync/batch';
import { type End, HOME, parseEdge, parseEnd } from './notation';

export const HOME_METASTORE = 'home';

export interface SystemRow {
  table: SystemTable;
  row: Row;
}

export const systemRow = (table: SystemTable, row: Row): SystemRow => ({ table, row });

export function batchOf(rows: SystemRow[]): Batch {
  const systemTables: Batch['systemTables'] = {};
  for (const table of Object.keys(SYSTEM_TABLES) as SystemTable[]) {
    const own = rows.filter((each) => each.table === table).map((each) => each.row);
    if (own.length > 0) systemTables[table] = { rows: [own] };
  }
  const keyed = rows.flatMap(({ table, row }) => {
    const text = row.statement_text as string | undefined;
    return table === 'query_history' ? [{ ...row, text, text_key: text && hash('md5', text) }] : [];
  });
  const texts = [...new Map(keyed.flatMap((row) => (row.text ? [[row.text, row]] : []))).values()];
  if (keyed.length > 0) systemTables.query_history = { rows: [keyed], texts: { since: () => [texts] } };
  return { systemTables };
}

const entity = (type: string) => (id: string, run?: string) => ({
  entity_type: type,
  entity_id: id,
  entity_run_id: run ?? null,
});
export const job = entity('JOB');
export const pipeline = entity('PIPELINE');
export const notebook = entity('NOTEBOOK');
export const dashboard = entity('DASHBOARD_V3');
export const noEntity = { entity_type: null, entity_id: null };

function side(prefix: 'source' | 'target', { dataset, column }: End): Row {
  const path = isPath(dataset);
  return {
    [`${prefix}_${path ? 'path' : 'table_full_name'}`]: dataset,
    [`${prefix}_type`]: path ? 'PATH' : 'TABLE',
    [`${prefix}_column_name`]: column,
  };
}

let events = 0;

/** As Databricks does, this adds a table row for each pair of datasets that the column rows name. */
function lineageRows(at: number, columnRows: Row[], overrides: Row): SystemRow[] {
  const event = { metastore_id: HOME_METASTORE, workspace_id: HOME, event_time: at, direct_access: true };
  const common = { ...event, ...job('1'), event_id: `${HOME}-event-${events++}` };
  const tableRows = columnRows.map((row) => ({ ...row, source_column_name: null, target_column_name: null }));
  const distinct = new Map([...columnRows, ...tableRows].map((row) => [JSON.stringify(row), row]));
  return [...distinct.values()].map((row) => systemRow('lineage', { ...common, ...row, ...overrides }));
}

/** One event's rows. A bare dataset in place of an edge is written from no source. */
export function write(at: number, edges: string | string[], overrides: Row = {}): SystemRow[] {
  const rows = [edges].flat().map((text) => {
    const noColumns = { source_column_name: null, target_column_name: null };
    if (!/ [-=]> /.test(text)) return { ...noColumns, ...side('target', parseEnd(text)) };
    const { source, target } = parseEdge(text);
    return { ...side('source', source), ...side('target', target) };
  });
  return lineageRows(at, rows, overrides);
}

export function read(at: number, sources: string | string[], overrides: Row = {}): SystemRow[] {
  const rows = [sources]
    .flat()
    .map((text) => ({ ...side('source', parseEnd(text)), target_column_name: null }));
  return lineageRows(at, rows, overrides);
}

export const statementId = (name: string) => ({ statement_id: `${HOME}-${name}` });

/** The query history's row for a statement whose lineage is stamped `at`. */
export function history(at: number, name: string, type: string, overrides: Row = {}): SystemRow[] {
  const row = { statement_type: type, execution_status: 'FINISHED', start_time: at - MINUTE };
  return [systemRow('query_history', { ...statementId(name), ...row, ...overrides })];
}

/** A write together with its row of the query history. */
export function run(type: string, at: number, edges: string | string[], overrides: Row = {}): SystemRow[] {
  const name = `statement-${events}`;
  return [...write(at, edges, { ...statementId(name), ...overrides }), ...history(at, name, type)];
}

function nameParts(text: string): Row {
  const [table_catalog, table_schema, table_name] = parseEnd(text).dataset.split('.');
  return { metastore_id: HOME_METASTORE, table_catalog, table_schema, table_name };
}

/** Rows of `information_schema.tables`. In a file they are a complete listing, dated by the import. */
export function tables(names: string | string[], overrides: Row = {}): SystemRow[] {
  return [names]
    .flat()
    .map((name) => systemRow('tables', { ...nameParts(name), table_type: 'MANAGED', ...overrides }));
}

export const listedAt = (at: number, complete = true) => ({ listed_at: at, complete });

export function columns(table: string, names: string[], overrides: Row = {}): SystemRow[] {
  return names.map((column_name, ordinal_position) =>
    systemRow('columns', {
      ...nameParts(table),
      column_name,
      ordinal_position,
      full_data_type: 'string',
      ...overrides,
    }),
  );
}

function markedParts(text: string): Row {
  const { dataset, column } = parseEnd(text);
  const [catalog_name, schema_name, table_name] = dataset.split('.');
  const table = { metastore_id: HOME_METASTORE, catalog_name, schema_name, table_name };
  return column ? { ...table, column_name: column } : table;
}

export function tag(text: string, tag_name: string, tag_value: string, overrides: Row = {}): SystemRow[] {
  const row: Row = { ...markedParts(text), tag_name, tag_value, ...overrides };
  return [systemRow(row.column_name ? 'column_tags' : 'table_tags', row)];
}

/** A row of `information_schema.column_masks`. */
export function mask(column: string, mask_name: string, overrides: Row = {}): SystemRow[] {
  return [systemRow('column_masks', { ...markedParts(column), mask_name, ...overrides })];
}

/** A row of `data_classification.results`. */
export function classified(column: string, class_tag: string, overrides: Row = {}): SystemRow[] {
  return [
    systemRow('data_classification', { ...markedParts(column), class_tag, confidence: 'HIGH', ...overrides }),
  ];
}

const period = (at: number) => ({
  workspace_id: HOME,
  period_start_time: at - MINUTE,
  period_end_time: at + MINUTE,
});

export function jobRun(at: number, job_id: string, run_id: string, result_state: string | null): SystemRow[] {
  const slice = result_state === null ? { period_end_time: at - MINUTE + HOUR } : {};
  return [systemRow('job_runs', { ...period(at), ...slice, job_id, run_id, result_state })];
}

export function pipelineUpdate(
  at: number,
  pipeline_id: string,
  update_id: string,
  overrides: Row,
): SystemRow[] {
  const row = { ...period(at), pipeline_id, update_id, update_type: 'REFRESH', result_state: 'COMPLETED' };
  return [systemRow('pipeline_updates', { ...row, ...overrides })];
}

/** A statement with its text, and one event's rows for the edges that Unity Catalog recorded. */
export function ran(at: number, text: string, edges: string | string[], overrides: Row = {}): SystemRow[] {
  const name = `statement-${events}`;
  const type = /^CREATE OR REPLACE/.test(text) ? 'REPLACE' : text.split(' ')[0];
  return [
    ...write(at, edges, { ...statementId(name), ...overrides }),
    ...history(at, name, type, { statement_text: text }),
  ];
}

/** A row of `information_schema.views`. */
export function definition(view: string, view_definition: string | null, overrides: Row = {}): SystemRow[] {
  return [systemRow('views', { ...nameParts(view), view_definition, ...overrides })];
}
