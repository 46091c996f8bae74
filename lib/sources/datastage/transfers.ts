/** The rows that a job takes from its sources, and those that it leaves in its targets. */
import { foldCase } from '@/lib/model/names';
import type { Context } from '@/lib/sources/source';
import {
  deriveQuery,
  readForeignSql,
  type ForeignSql,
  type ForeignStatement,
} from '@/lib/sources/sql/foreign';
import { derivedValue, inputsOf, junction, type Value } from '@/lib/sql-lineage/derive/value';
import { readSql } from '@/lib/sql-lineage/read-sql';
import { partsOf, tableIn, type Database } from './connections';
import type { Link } from './design';
import { TABLE_SETTINGS, type Endpoint } from './endpoint';
import { isOneName } from './expressions';
import type { Parameters } from './parameters';
import { labelOf, LINK_DATASET, Rows, rowsOfSql, type Origins } from './rows';
import { scrubbed } from './secrets';

export interface Transfer {
  endpoint: Endpoint;
  link: Link;
  /** Of the stage. */
  title: string;
  parameters: Parameters;
  origins: Origins;
  context: Context;
}

/** No dataset where it is not known what is written. */
export interface Written {
  dataset?: string;
  rows: Rows;
}

const QUERIES = ['selectstatement', 'soqlstring', 'query', 'sqlprimary', 'sqlref', 'usersql', 'fullsql'];
const STATEMENTS = [
  ...['insertstatement', 'updatestatement', 'deletestatement', 'plsqlstatement', 'customstatements'],
  ...['statements', 'userdefinedsql', 'userdefinedstatements', 'insert', 'update', 'delete'],
  ...['sqlinsert', 'sqlupdate', 'sqldelete', 'usersql'],
];
const SCRIPTS = ['beforesql', 'aftersql', 'beforesqlnode', 'aftersqlnode', 'sqlbefore', 'sqlafter'];
/** `UserDefinedSQL` holds a choice, of statements (0) or a file (1), and the statements are within it. */
const FROM_FILE = [
  ...['select', 'insert', 'update', 'delete'].map((each) => `readfromfile${each}`),
  'userdefinedsql',
];
/** A block of PL/SQL calls a procedure by its name alone. */
const MOVES_DATA = /\b(?:insert|update|merge|select|call|exec|execute|begin)\b/i;
const ONE_PARAMETER = /^#[^#]+#;?$/;
const BIND = /'[^']*'|::|\?|:(\w+)/g;
const SHORT_SQL = 4000;
const [UPDATE, DELETE] = ['1', '2'];

function sqlFor(database: Database, { parameters }: Transfer): ForeignSql {
  return {
    dialect: database.dialect,
    nameOf(parts, link) {
      const filled = parts.flatMap((part) => (part.includes('#') ? partsOf(parameters.fill(part)) : part));
      const { system, dialect } = database;
      return tableIn(link ? { system, dialect, address: parameters.fill(link) } : database, filled);
    },
    values: { qualifier: 'ORCHESTRATE', dataset: LINK_DATASET },
  };
}

/** A trip to the worker or the store costs ten times what a short statement does, and few need a schema. */
async function quickly<Result extends ForeignStatement | ForeignStatement[]>(
  text: string,
  context: Context,
  read: (reader: Pick<Context, 'readSql' | 'schemasOf'>) => Promise<Result>,
): Promise<Result> {
  if (text.length > SHORT_SQL) return read(context);
  const blind = await read({ readSql: async (...given) => readSql(...given), schemasOf: async () => ({}) });
  return [blind].flat().some(({ derivation }) => derivation.gaps.length > 0) ? read(context) : blind;
}

function queryOf(
  transfer: Transfer,
  database: Database,
  query: string,
  wanted?: string[],
): Promise<ForeignStatement> {
  const text = textOf(query, transfer);
  return quickly(text, transfer.context, (reader) =>
    deriveQuery(text, sqlFor(database, transfer), reader, wanted),
  );
}

function textOf(sql: string, { parameters, origins }: Transfer): string {
  origins.budget.spend(sql.length);
  return parameters.fillSql(sql, (characters) => origins.budget.spend(characters));
}

/** A connector keeps its last statement when it is told to generate one. */
function statementsOf({ written }: Endpoint, keys: string[]): string[] {
  if (written('generatesql') === '1') return [];
  return keys.flatMap((key) => written(key) ?? []).filter((sql) => sql !== '0');
}

function isInFile({ written }: Endpoint): boolean {
  return written('generatesql') !== '1' && FROM_FILE.some((key) => written(key) === '1');
}

const isConnector = ({ written }: Endpoint): boolean => written('xmlproperties') !== undefined;

/** `input` is the stream of a sparse lookup. Connectors match columns by name, and older stages by position. */
async function queried(transfer: Transfer, database: Database, query: string, input?: Rows): Promise<Rows> {
  const { endpoint, link, title, origins } = transfer;
  const wanted = link.columns.map(({ name }) => name);
  const { derivation, allColumns } = await queryOf(transfer, database, query, wanted);
  const result = rowsOfSql(
    origins,
    derivation,
    title,
    derivation.reads.includes(LINK_DATASET) ? input : undefined,
  );
  const ordered = [...result.columns.values()];
  const byPosition =
    !isConnector(endpoint) &&
    !link.from.type.startsWith('Px') &&
    allColumns &&
    ordered.length === wanted.length;
  const rows = new Rows(origins, [result]);
  wanted.forEach((name, place) => {
    const value = byPosition ? ordered[place].value : result.get(name);
    const gap = result.gaps.at(0) ?? `The query of stage ${title} gives no column ${name}.`;
    rows.set(name, value ?? origins.unknown(gap));
  });
  if (link.propagates) rows.propagated = result;
  return rows;
}

/** The clause that a stage adds to the query that it generates. */
async function restricted(transfer: Transfer, database: Database, where: string): Promise<Rows> {
  const { endpoint, title, origins } = transfer;
  const text = `SELECT 1 FROM ${endpoint.written(...TABLE_SETTINGS)} WHERE ${where.replace(/^\s*where\b/i, '')}`;
  const { derivation } = await queryOf(transfer, database, text);
  return rowsOfSql(origins, derivation, title);
}

export async function readRows(transfer: Transfer, input?: Rows): Promise<Rows> {
  const { endpoint, link, title, origins } = transfer;
  const { database, written } = endpoint;
  const [query] = database ? statementsOf(endpoint, QUERIES) : [];
  if (database && query && !isInFile(endpoint)) return queried(transfer, database, query, input);

  const datasets = isInFile(endpoint) ? [] : endpoint.datasets;
  const where = database && datasets.length > 0 && written('whereclause', 'where');
  const rows = new Rows(origins, where ? [await restricted(transfer, database, where)] : []);
  for (const dataset of datasets) rows.reads.push(dataset);
  if (datasets.length === 0)
    rows.gaps.push(
      isInFile(endpoint)
        ? `Stage ${title} reads its SQL from a file.`
        : `Stage ${title} does not name what it reads.`,
    );
  // What a file's stage rejects is a record that it could not cut into columns.
  const known = link.role === 'reject' ? [] : datasets;
  for (const { name, expression } of link.columns) {
    // A server stage may name the table's column in a derivation.
    const isRenamed = database && !isConnector(endpoint) && expression !== undefined;
    if (isRenamed && !isOneName(expression))
      rows.gaps.push(`Stage ${title} computes ${name} in the database.`);
    const column = isRenamed ? (isOneName(expression) ? expression.split('.').at(-1) : undefined) : name;
    const values: Value[] = column ? known.map((dataset) => origins.of(dataset, column)) : [];
    const label = labelOf(name, title, name);
    rows.set(name, values.length > 0 ? junction(label, values) : derivedValue(label, []));
    for (const value of values) rows.named.push(value);
  }
  return rows;
}

/** Older stages bind the link's columns by name or number, or in an `INSERT` by their order. */
function bound(sql: string, { columns }: Link): { text: string; isWhole: boolean } {
  const names = new Map(columns.map(({ name }) => [foldCase(name), name]));
  const marks = sql.match(BIND)?.filter((mark) => mark === '?').length;
  const inOrder = marks === columns.length && /^\s*insert\b/i.test(sql);
  let [next, isWhole] = [0, true];
  const text = sql.replace(BIND, (whole, key?: string) => {
    if (whole !== '?' && !key) return whole;
    const name = key
      ? (names.get(foldCase(key)) ?? columns[Number(key) - 1]?.name)
      : inOrder && columns[next++].name;
    isWhole &&= !!name;
    return name ? `ORCHESTRATE.${name}` : whole;
  });
  return { text, isWhole };
}

async function executed(
  transfer: Transfer,
  database: Database,
  sql: string,
  input?: Rows,
): Promise<Written[]> {
  const { link, title, origins, context } = transfer;
  const filled = textOf(sql, transfer);
  const { text, isWhole } = input ? bound(filled, link) : { text: filled, isWhole: true };
  const statements = await quickly(text, context, (reader) =>
    readForeignSql(text, sqlFor(database, transfer), reader),
  );
  return statements.flatMap(({ kind, target, derivation }) => {
    if (!input && derivation.reads.length === 0 && derivation.gaps.length === 0) return [];
    if (kind === 'query') return [];
    const rows = rowsOfSql(origins, derivation, title, input);
    if (!isWhole) rows.gaps.push(`The SQL of stage ${title} does not say which columns its parameters are.`);
    return { dataset: target, rows };
  });
}

/** What a stage runs before or after its rows. */
export async function scriptedRows(transfer: Transfer): Promise<Written[]> {
  const { database, written } = transfer.endpoint;
  const all: Written[] = [];
  if (!database || written('beforeafter') === '0') return all;
  for (const key of SCRIPTS) {
    const sql = written(key) ?? '';
    if (sql !== '' && written(`readfromfile${key}`) === '1')
      all.push(unknownTarget(new Rows(transfer.origins), `Stage ${transfer.title} runs SQL from a file.`));
    else if (MOVES_DATA.test(sql) || ONE_PARAMETER.test(sql))
      for (const each of await executed(transfer, database, sql)) all.push(each);
  }
  return all;
}

export function unknownTarget(input: Rows, gap: string): Written {
  const rows = new Rows(input.origins, [input]);
  rows.gaps.push(scrubbed(gap));
  return { rows };
}

export async function writtenRows(transfer: Transfer, input: Rows): Promise<Written[]> {
  const { endpoint, link, title, origins } = transfer;
  const { database, datasets, written } = endpoint;
  if (isInFile(endpoint)) return [unknownTarget(input, `Stage ${title} reads its SQL from a file.`)];
  const all: Written[] = [];
  if (database)
    for (const sql of statementsOf(endpoint, STATEMENTS))
      for (const each of await executed(transfer, database, sql, input)) all.push(each);
  if (all.length > 0) return all;
  if (datasets.length === 0) return [unknownTarget(input, `Stage ${title} does not name what it writes.`)];

  // A generated UPDATE or DELETE finds its rows by the link's keys, and does not write them.
  const mode = database && !/^Salesforce/i.test(link.to.type) ? written('writemode') : undefined;
  const keys = new Set(
    mode === UPDATE || mode === DELETE ? link.columns.flatMap(({ name, isKey }) => (isKey ? name : [])) : [],
  );
  const rows = new Rows(origins, [input]);
  for (const { name, value } of input.columns.values()) {
    if (keys.has(name)) rows.uses.push({ use: 'filter', inputs: inputsOf([value]) });
    else if (mode !== DELETE) rows.set(name, value);
  }
  return datasets.filter((dataset) => dataset !== 'file:///dev/null').map((dataset) => ({ dataset, rows }));
}
