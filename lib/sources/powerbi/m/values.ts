/** What an M expression is worth, as far as lineage goes: no rows, but where each column comes from. */
import { foldCase } from '@/lib/model/names';
import type { Allowance } from '@/lib/sources/bi/allowance';
import type { Connection } from '@/lib/sources/bi/connection';
import { joined, lost, NOTHING, ofColumn, ofRows, passed, unknown, type Trail } from '@/lib/sources/bi/trail';
import type { Context } from '@/lib/sources/source';
import type { Constant } from './parse';

export interface Table {
  is: 'table';
  /** A cell may hold a table, as after a merge. */
  columns: Map<string, Value>;
  /** Datasets whose other columns pass by name. With a `doubt`, one may lack a column that the table has. */
  rest: { dataset: string; except: ReadonlySet<string>; doubt?: string }[];
  /** What any other name stands for, where the names cannot be known. */
  otherwise?: Value;
  rows: Trail;
  /** SQL named its columns, and a database may change their case. */
  isOfSql?: boolean;
  /** It lists the files at this location. */
  folder?: string;
}

/** Somewhere in a database, above its tables. */
export interface Place {
  is: 'place';
  connection: Connection;
  /** What a bare name picks next, before it picks a table. */
  levels: ('database' | 'schema')[];
}

export type Value =
  | Table
  | Place
  /** `sketch` is text with a bind variable in place of each part that is not known. */
  | { is: 'scalar'; trail: Trail; constant?: Constant; sketch?: string }
  | { is: 'list'; items: Value[]; text?: string }
  | { is: 'record'; fields: Map<string, Value> }
  /** `isCurrent`: a step goes through every row, so nothing picked this one. */
  | { is: 'row'; table: Table; isCurrent?: boolean }
  | { is: 'function'; text: string; call(args: Value[], site: Site): Promise<Value> }
  | { is: 'file' | 'workbook'; location: string };

/** Where a function is called. */
export interface Site {
  /** The step of the query. */
  step: string;
  context: Context;
  allowance: Allowance;
}

/** Undefined where its arguments are not of a form that is followed. */
export type Builtin = (
  args: (Value | undefined)[],
  site: Site,
) => Value | undefined | Promise<Value | undefined>;

export const scalar = (trail: Trail): Value => ({ is: 'scalar', trail });
export const constant = (value: Constant | undefined): Value => ({
  is: 'scalar',
  trail: NOTHING,
  constant: value,
});
export const BLANK = scalar(NOTHING);

export const constantOf = (value?: Value): Constant | undefined =>
  value?.is === 'scalar' ? value.constant : undefined;
export const isAbsent = (value?: Value): boolean => value === undefined || constantOf(value) === null;
export const fieldOf = (value: Value | undefined, name: string): Value | undefined =>
  value?.is === 'record' ? value.fields.get(name) : undefined;

export function textOf(value?: Value): string | undefined {
  const text = constantOf(value);
  return typeof text === 'string' ? text : undefined;
}

/** One name, or a list of them. */
export function namesOf(value?: Value): string[] | undefined {
  const names = (value?.is === 'list' ? value.items : [value]).map(textOf);
  return names.every((name) => name !== undefined) ? names : undefined;
}

export function wholeTable(dataset: string): Table {
  return { is: 'table', columns: new Map(), rest: [{ dataset, except: new Set() }], rows: ofRows(dataset) };
}

/** A table of which nothing is known but what lies behind it. */
export function opaqueTable(rows: Trail): Table {
  return { is: 'table', columns: new Map(), rest: [], otherwise: BLANK, rows };
}

export function listing(folder: string): Table {
  const columns = new Map<string, Value>([['Content', { is: 'file', location: folder }]]);
  return { ...opaqueTable(NOTHING), columns, folder };
}

const spellings = new WeakMap<Table['columns'], Map<string, string>>();

/** As the table spells it, if it lists it. */
export function spellingIn({ columns, rest, isOfSql }: Table, name: string): string {
  if (columns.has(name) || (rest.length > 0 && !isOfSql)) return name;
  const known = spellings.get(columns) ?? new Map([...columns.keys()].map((each) => [foldCase(each), each]));
  spellings.set(columns, known);
  return known.get(foldCase(name)) ?? name;
}

/** `isElsewhere`: something other than its `rest` may be what gives the column. */
function cellIfAny(table: Table, name: string, isElsewhere = !!table.otherwise): Value | undefined {
  const listed = table.columns.get(spellingIn(table, name));
  const open = table.rest.filter(({ except }) => !except.has(name));
  if (listed || open.length === 0) return listed ?? table.otherwise;
  const isSole = !isElsewhere && open.every(({ dataset }) => dataset === open[0].dataset);
  const trailIn = ({ dataset, doubt }: Table['rest'][number]): Trail =>
    doubt === undefined || isSole ? ofColumn(dataset, name) : unknown(doubt, [ofRows(dataset)]);
  return scalar(joined(open.map(trailIn)));
}

export function cellOf(table: Table, name: string): Value {
  return cellIfAny(table, name) ?? scalar(lost(`the query gives no column ${name}.`, [table.rows]));
}

/** A column that is taken out of its table, with what decided its rows. */
function columnOf(table: Table, name: string): Value {
  const cell = cellOf(table, name);
  return cell.is === 'scalar' ? scalar(joined([cell.trail, table.rows])) : cell;
}

export function fieldIn(value: Value, name: string): Value {
  if (value.is === 'row') return (value.isCurrent ? cellOf : columnOf)(value.table, name);
  if (value.is === 'record') return value.fields.get(name) ?? scalar(trailOf(value));
  return value.is === 'table' ? columnOf(value, name) : scalar(passed('transformed', [trailOf(value)]));
}

/** Values share their parts, so each is worked out once. */
const trails = new WeakMap<Value, Trail>();

function partsOf(value: Value): Value[] {
  if (value.is === 'list') return value.items;
  if (value.is === 'record') return [...value.fields.values()];
  if (value.is === 'row') return [value.table];
  return value.is === 'table' ? [...value.columns.values(), value.otherwise ?? BLANK] : [];
}

/** All that went into a value. A table that is used as a whole is followed only by table. */
export function trailOf(whole: Value, use = 'a step that uses a whole table or row'): Trail {
  if (whole.is === 'scalar') return whole.trail;
  const inputs: Trail[] = [];
  const open = new Set<Value>([whole]);
  let isWhole = false;
  for (const value of open) {
    const known = value.is === 'scalar' ? value.trail : trails.get(value);
    if (known) inputs.push(known);
    else for (const part of partsOf(value)) open.add(part);
    if (value.is === 'table') inputs.push(value.rows);
    if (value.is === 'file' || value.is === 'workbook') inputs.push(ofRows(value.location));
    if (value.is === 'place')
      inputs.push(unknown('the query does not pick a table of its database by name.'));
    isWhole ||= value.is === 'table' || value.is === 'file' || value.is === 'workbook';
  }
  const trail = isWhole
    ? lost(`${use} is not followed, so its columns are unknown.`, inputs)
    : joined(inputs);
  trails.set(whole, trail);
  return trail;
}

export function tableOf(value: Value): Table {
  if (value.is === 'table') return value;
  if (value.is === 'file') return listing(value.location);
  const gap = 'a table is made from a value in a way that is not followed.';
  const trail = trailOf(value);
  return opaqueTable(trail.gap === undefined ? lost(gap, [trail]) : trail);
}

/** With every column listed, where the schemas of its sources are known. */
export async function spelledOut(table: Table, { context }: Site): Promise<Table> {
  if (table.rest.length === 0) return table;
  const schemas = await Promise.all(
    table.rest.map(async ({ dataset }) => Object.values(await context.schemasOf([dataset])).at(0)),
  );
  if (!schemas.every((schema) => schema !== undefined)) return table;
  const columns = new Map<string, Value>();
  for (const name of [...schemas.flat().map(({ name }) => name), ...table.columns.keys()]) {
    const cell = cellIfAny(table, name);
    if (cell) columns.set(name, cell);
  }
  return { ...table, columns, rest: [] };
}

/** The rows of several tables, matched by the names of their columns. Each has all that are used, as partitions do. */
export async function merged(parts: Table[], site: Site): Promise<Table> {
  const tables: Table[] = [];
  for (const part of parts) tables.push(await spelledOut(part, site));
  const names = new Set(tables.flatMap(({ columns }) => [...columns.keys()]));
  const rest = [...new Set(tables.flatMap((table) => table.rest))];
  site.allowance.spend((names.size + 1) * (tables.length + rest.length));
  const anyOf = (cells: Value[]): Value =>
    cells.length === 1 ? cells[0] : scalar(joined(cells.map((cell) => trailOf(cell))));
  const others = tables.flatMap(({ otherwise }) => otherwise ?? []);
  return {
    is: 'table',
    columns: new Map(
      Array.from(names, (name) => [name, anyOf(tables.flatMap((each) => cellIfAny(each, name, true) ?? []))]),
    ),
    rest,
    otherwise: others.length > 0 ? anyOf(others) : undefined,
    rows: joined(tables.map(({ rows }) => rows)),
  };
}

/** An append fills in nulls where a table lacks a column, so it does not show which have it. */
export function appended(parts: Table[], site: Site): Promise<Table> {
  const doubt = `without their schemas, it is unknown which tables of step ${site.step} have which column.`;
  const doubted = (part: Table): Table => ({
    ...part,
    rest: part.rest.map((each) => ({ ...each, doubt })),
  });
  return merged(parts.length > 1 ? parts.map(doubted) : parts, site);
}

/** The table with some of what decides its rows added. */
export function decidedBy(table: Table, passage: Parameters<typeof passed>[0], trails: Trail[]): Table {
  return { ...table, rows: joined([table.rows, passed(passage, trails)]) };
}
