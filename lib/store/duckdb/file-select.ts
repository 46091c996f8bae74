/** DuckDB queries that give the rows of an exported file the shape of `SYSTEM_TABLES`. */
import { SYSTEM_TABLES, type Columns, type ColumnType, type SystemTable } from '@/lib/model/system-tables';
import { DUCKDB_TYPES } from './dialect';

/** Where a file keeps one of the table's columns. */
export type FileColumn = { heading: string } & ({ field: string; type: string } | { constant: string });

export interface FileTable {
  table: SystemTable;
  /** By Databricks' name for the column. */
  columns: ReadonlyMap<string, FileColumn>;
  /** The columns that every row must have a value in. */
  required: string[];
}

export type FileFormat = 'csv' | 'json' | 'parquet';

/** SQL for each column of the table. */
export type Selection = Record<string, string>;

/** DuckDB's types that need no parsing, and so cannot hold a bad value. */
const NATIVE_TYPES: Record<ColumnType, RegExp> = {
  string: /^(?:VARCHAR|UUID|INTEGER|BIGINT)$/,
  json: /^(?:STRUCT|MAP|JSON$|VARIANT$)|\[\]$/,
  timestamp: /^(?:TIMESTAMP|DATE$)/,
  bigint: /^(?:TINYINT|SMALLINT|INTEGER|BIGINT)$/,
  boolean: /^BOOLEAN$/,
};

const PART_OF_WHOLE_NAME: Record<string, number> = {
  table_catalog: 1,
  catalog_name: 1,
  table_schema: 2,
  schema_name: 2,
  table_name: 3,
};

/** A refusal shows its row without these. */
const MAY_QUOTE_DATA = ['message', 'error', 'statement_text'];

export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** DuckDB takes every path for a pattern. */
export const pathLiteral = (path: string): string => literal(path.replace(/[*?[]/g, '[$&]'));

export function readParquet(paths: string[]): string {
  return `read_parquet([${paths.map(pathLiteral).join(', ')}], hive_partitioning = false, union_by_name = true)`;
}

function selectList(selection: Selection): string {
  return Object.entries(selection)
    .map(([name, sql]) => `${sql} AS ${identifier(name)}`)
    .join(', ');
}

const columnsOf = (table: SystemTable): Columns => SYSTEM_TABLES[table];
const typeOf = (table: SystemTable, name: string): ColumnType => columnsOf(table)[name] ?? 'string';
const sqlOf = (column: FileColumn): string =>
  'field' in column ? identifier(column.field) : literal(column.constant);

function isNative(column: FileColumn, type: ColumnType): boolean {
  // A column of nothing but nulls has no type of its own.
  return 'field' in column
    ? column.type === '"NULL"' || NATIVE_TYPES[type].test(column.type)
    : type === 'string';
}

function nativeValue(column: FileColumn, type: ColumnType): string {
  const value = sqlOf(column);
  if (type === 'json') return `to_json(${value})::VARCHAR`;
  if (type === 'string') return `CASE WHEN ${value}::VARCHAR NOT IN ('', 'null') THEN ${value}::VARCHAR END`;
  // A cast would give the clock time of the session's zone.
  const zoned = 'type' in column && column.type === 'TIMESTAMP WITH TIME ZONE';
  return zoned ? `make_timestamp(epoch_us(${value}))` : `${value}::${DUCKDB_TYPES[type]}`;
}

function parsedValue(value: string, heading: string, name: string, type: ColumnType): string {
  if (type !== 'string') return `text_to_${type}(${literal(heading)}, ${value})`;
  return name.endsWith('_id') ? `text_to_id(${literal(heading)}, ${value})` : value;
}

function joinedParts(name: string, values: ReadonlyMap<string, string>): string | undefined {
  const parts = ['catalog', 'schema', 'name'].map((part) => values.get(name.replace(/full_name$/, part)));
  if (!parts.every(Boolean)) return undefined;
  return `CASE WHEN ${parts[2]} IS NOT NULL THEN concat_ws('.', ${parts.join()}) END`;
}

/** Joins or splits names as the table needs them, and fills in the columns that the file lacks. */
function shaped(table: SystemTable, values: ReadonlyMap<string, string>): Selection {
  const fromOthers = (name: string): string | undefined => {
    const whole = values.get('table_full_name');
    if (whole && name in PART_OF_WHOLE_NAME) {
      const parts = `string_split(${whole}, '.')`;
      return `CASE WHEN len(${parts}) = 3 THEN ${parts}[${PART_OF_WHOLE_NAME[name]}] END`;
    }
    return name.endsWith('_full_name') ? joinedParts(name, values) : undefined;
  };
  const selection: Selection = {};
  for (const [name, type] of Object.entries(columnsOf(table))) {
    selection[name] = values.get(name) ?? fromOthers(name) ?? `NULL::${DUCKDB_TYPES[type]}`;
  }
  if (values.has('origin')) {
    selection.pipeline_id = `coalesce(${selection.pipeline_id}, (${selection.origin}) ->> 'pipeline_id')`;
  }
  if (values.has('entity_metadata')) {
    const noTarget = `coalesce(${selection.target_table_full_name}, ${selection.target_path}) IS NULL`;
    selection.entity_metadata = `CASE WHEN ${selection.entity_id} IS NULL OR ${noTarget} THEN ${selection.entity_metadata} END`;
  }
  return selection;
}

/** Reads a Parquet file where it lies. Undefined if some column needs parsing. */
export function nativeSelection({ table, columns }: FileTable): Selection | undefined {
  const values = new Map<string, string>();
  for (const [name, column] of columns) {
    if (!isNative(column, typeOf(table, name))) return undefined;
    values.set(name, nativeValue(column, typeOf(table, name)));
  }
  return shaped(table, values);
}

/** Reads a file that `parsingQuery` wrote. */
export function copiedSelection(table: SystemTable): Selection {
  return Object.fromEntries(Object.keys(columnsOf(table)).map((name) => [name, identifier(name)]));
}

/** Parses and checks every value, with the macros of `sql/sync/import/text-macros.sql`. Leaves out empty rows. */
export function parsingQuery(
  { table, columns, required }: FileTable,
  from: string,
  format: FileFormat,
): string {
  // A macro repeats its argument, so each step is a subquery: nested, they take far longer to plan.
  const [read, present]: Selection[] = [{}, {}];
  const values = new Map<string, string>();
  const cells: string[] = [];
  const repeatsHeader: string[] = [];
  for (const [name, column] of columns) {
    const type = typeOf(table, name);
    const value = `step.${identifier(name)}`;
    const text = `${sqlOf(column)}::VARCHAR`;
    const typed = type !== 'string' && isNative(column, type);
    read[name] = typed ? nativeValue(column, type) : format === 'parquet' ? text : `trimmed(${text})`;
    present[name] = typed ? value : `present(${value})`;
    values.set(name, typed ? value : parsedValue(value, column.heading, name, type));
    if (!('field' in column)) continue;
    if (!MAY_QUOTE_DATA.includes(name)) cells.push(`${value}::VARCHAR`);
    if (!typed) repeatsHeader.push(`${value} IS NOT DISTINCT FROM ${literal(column.heading.trim())}`);
  }

  const selection = shaped(table, values);
  for (const name of Object.keys(selection).filter((name) => name.endsWith('_full_name'))) {
    const names = [values.get(name) ?? 'NULL', joinedParts(name, values) ?? 'NULL'];
    selection[name] =
      `text_to_table(${literal(columns.get(name)?.heading ?? name)}, coalesce(${names.join()}))`;
  }
  const rowText = `coalesce(nullif(left(concat_ws(', ', ${cells.join()}), 300), ''), '(no known column is set)')`;
  for (const name of required) {
    const fault = literal(`${columns.get(name)?.heading ?? name} has no value in the row: `);
    selection[name] = `coalesce(${selection[name]}, error(${fault} || ${rowText}))`;
  }
  // The first heading of a repeated header may carry a byte-order mark.
  const isHeader = repeatsHeader.length > 1 ? repeatsHeader.slice(-2).join(' AND ') : 'false';
  // A JSON record with none of these keys is not empty, but of some other table.
  const isEmpty = format === 'json' ? 'false' : `coalesce(${cells.join()}) IS NULL`;
  return `SELECT ${selectList(selection)}
    FROM (SELECT ${selectList(present)} FROM (SELECT ${selectList(read)} FROM ${from}) step) step
    WHERE NOT (${isEmpty} OR ${isHeader})`;
}

export interface SelectedFile {
  /** A Parquet file. */
  path: string;
  selection: Selection;
}

/** One scan for all the files that are read alike. */
export function unionQuery(files: SelectedFile[]): string {
  const groups = new Map<string, string[]>();
  for (const { path, selection } of files) {
    const list = selectList(selection);
    const paths = groups.get(list) ?? [];
    groups.set(list, paths);
    paths.push(path);
  }
  return Array.from(groups, ([list, paths]) => `SELECT ${list} FROM ${readParquet(paths)}`).join(
    ' UNION ALL ',
  );
}

/** Sets what a file does not say of itself, where its table has such columns. */
export function withContext(
  file: SelectedFile,
  context: { metastore: string | undefined; listedAt: number | undefined },
): SelectedFile {
  const selection = { ...file.selection };
  if (context.metastore !== undefined) selection.metastore_id = literal(context.metastore);
  if (context.listedAt !== undefined)
    selection.listed_at = `coalesce(${selection.listed_at}, epoch_ms(${context.listedAt}))`;
  if ('complete' in selection) selection.complete = 'true';
  return { ...file, selection };
}
