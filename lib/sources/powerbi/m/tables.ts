/** What the table functions of M do to columns. */
import { isPath } from '@/lib/model/names';
import {
  joined,
  lost,
  NOTHING,
  passed,
  stepped,
  unknown,
  type Passage,
  type Trail,
} from '@/lib/sources/bi/trail';
import { allowsMissing, withMissing } from './missing-columns';
import { withoutSecretTexts } from './secrets';
import {
  appended,
  BLANK,
  cellOf,
  constant,
  constantOf,
  decidedBy,
  fieldIn,
  fieldOf,
  isAbsent,
  namesOf,
  opaqueTable,
  scalar,
  spelledOut,
  spellingIn,
  tableOf,
  textOf,
  trailOf,
  type Builtin,
  type Site,
  type Table,
  type Value,
} from './values';

type Arguments = (Value | undefined)[];
type Step = (table: Table, args: Arguments, site: Site) => ReturnType<Builtin>;
type Cell = [name: string, value: Value];

/** Their tables show a link to another table as if it were a column. */
const HAS_LINKS = /^(?:mssql|oracle|postgres|mysql|db2):/;
/** What the editor writes for Remove Blank Rows. It names no column. */
const DROPS_BLANK_ROWS =
  /^each not List\.IsEmpty\(List\.RemoveMatchingItems\(Record\.FieldValues\(_\), \{"", null\}\)\)$/;

const trailsOf = (table: Table, names: string[]): Trail[] =>
  names.map((name) => trailOf(cellOf(table, name)));
const oneRow = (table: Table): Value => ({ is: 'row', table });
const rowOf = (table: Table): Value => ({ is: 'row', table, isCurrent: true });
const isListed = ({ rest, otherwise }: Table): boolean => rest.length === 0 && !otherwise;

/** The step fails without these columns, whether or not anything uses them later. */
function needing(table: Table, names: string[]): Table {
  const cells = names.map((name) => cellOf(table, name));
  const bare = cells.flatMap((cell) => (cell.is === 'scalar' && cell.trail.column ? cell.trail : []));
  return decidedBy(table, 'idle', bare);
}

function changed(table: Table, removed: string[], added: Cell[]): Table {
  const columns = new Map(table.columns);
  for (const name of removed) columns.delete(spellingIn(table, name));
  for (const [name, value] of added) columns.set(name, value);
  const rest = table.rest.map((each) => ({ ...each, except: new Set([...each.except, ...removed]) }));
  return { ...needing(table, removed), columns, rest };
}

const only = (table: Table, cells: Cell[]): Table => ({
  ...table,
  columns: new Map(cells),
  rest: [],
  otherwise: undefined,
});

export const selected = (table: Table, names: string[]): Table =>
  only(
    needing(table, names),
    names.map((name) => [name, cellOf(table, name)]),
  );

/** A table, row or file in a cell stays what it is, for the step that opens it. */
function made(name: string, expression: string, value: Value, { step }: Site): Cell {
  if (value.is !== 'scalar' && value.is !== 'list') return [name, value];
  const shown = { name, within: `step ${step}`, expression: withoutSecretTexts(expression) };
  return [name, scalar(stepped(shown, trailOf(value)))];
}

const reworked = (table: Table, names: string[]): Value =>
  scalar(passed('transformed', trailsOf(table, names)));

const eachName = (value: Value): Value[] => (value.is === 'list' ? value.items : [value]);

/** `{name, …}` or a list of those. */
const eachPair = (value: Value): Value[] =>
  value.is === 'list' && textOf(value.items[0]) === undefined ? value.items : [value];

function entriesOf(value?: Value): { name: string; others: Value[]; text: string }[] | undefined {
  if (value?.is !== 'list') return undefined;
  const entries = eachPair(value).map((entry) => {
    if (entry.is !== 'list') return { name: textOf(entry), others: [], text: '' };
    return { name: textOf(entry.items[0]), others: entry.items.slice(1), text: entry.text ?? '' };
  });
  return entries.every(
    (entry): entry is (typeof entries)[number] & { name: string } => entry.name !== undefined,
  )
    ? entries
    : undefined;
}

/** Lets a step take a `MissingField`. `itemsOf` splits its first argument into one item for each column. */
const lenient =
  (
    step: Step,
    itemsOf: (list: Value) => Value[],
    optionIn = (args: Arguments): Value | undefined => args[1],
  ): Step =>
  async (given, args, site) => {
    const [option, [list = BLANK, ...others]] = [optionIn(args), args];
    if (!allowsMissing(option)) return step(given, args, site);
    const items = itemsOf(list);
    const names = namesOf({ is: 'list', items: items.map((item) => eachName(item)[0]) });
    if (!names) return undefined;
    const { table, ignored } = await withMissing(given, names, option, site);
    const present = items.filter((_, at) => !ignored.has(names[at]));
    const result = await step(table, [{ is: 'list', items: present }, ...others], site);
    // A refresh does not need them.
    return result && { ...tableOf(result), rows: table.rows };
  };

async function applied(name: string, callee: Value | undefined, to: Value, site: Site): Promise<Cell> {
  if (callee?.is === 'function') return made(name, callee.text, await callee.call([to], site), site);
  // What a function such as `Splitter.SplitTextByDelimiter` gives is a function of one value.
  return [name, scalar(passed('transformed', [trailOf(to), trailOf(callee ?? BLANK)]))];
}

/** Any names, conditions and keys among its arguments decide which rows stay, or their order. */
const picksRows =
  (use: Passage): Step =>
  async (table, [criteria], site) => {
    const trails: Trail[] = [];
    for (const each of criteria?.is === 'list' ? criteria.items : [criteria ?? BLANK]) {
      const key = each.is === 'list' ? (each.items[0] ?? BLANK) : each;
      const name = textOf(key);
      if (key.is === 'function') trails.push(trailOf(await key.call([rowOf(table)], site)));
      else trails.push(trailOf(name === undefined ? key : cellOf(table, name)));
    }
    return decidedBy(table, use, trails);
  };

const topRow: Step = async (table, args, site) => {
  const sorted = await picksRows('sort')(table, args, site);
  return sorted && oneRow(tableOf(sorted));
};

const keepsColumns: Step = (table) => table;

const reordered = lenient((table, [columns]) => needing(table, namesOf(columns) ?? []), eachName);

const renamed: Step = (table, [pairs]) => {
  const entries = entriesOf(pairs);
  const names = namesOf({ is: 'list', items: entries?.map(({ others }) => others[0]) ?? [] });
  if (!entries || !names) return undefined;
  const old = entries.map(({ name }) => name);
  return changed(
    table,
    old,
    names.map((name, at) => [name, cellOf(table, old[at])]),
  );
};

/** `work` gives the new cell of each entry's column. */
const eachEntry =
  (
    work: (
      table: Table,
      entry: { name: string; others: Value[]; text: string },
      site: Site,
    ) => Cell | Promise<Cell>,
  ): Step =>
  async (table, [list], site) => {
    const entries = entriesOf(list);
    if (!entries) return undefined;
    const cells: Cell[] = [];
    for (const entry of entries) cells.push(await work(table, entry, site));
    return changed(
      table,
      entries.map(({ name }) => name),
      cells,
    );
  };

const retyped = eachEntry((table, { name, text }, site) => made(name, text, reworked(table, [name]), site));
const transformed = eachEntry((table, { name, others }, site) =>
  applied(name, others[0], cellOf(table, name), site),
);

function inPlace(table: Table, names: string[], what: string, more: Trail[], site: Site): Table {
  const cells = names.map((name) =>
    made(name, what, scalar(passed('transformed', [...trailsOf(table, [name]), ...more])), site),
  );
  return changed(table, names, cells);
}

const filled =
  (what: string): Step =>
  (table, [columns], site) => {
    const names = namesOf(columns);
    return names && inPlace(table, names, what, [], site);
  };

const expanded: Step = (table, [column, inner, outer], site) => {
  const name = textOf(column);
  if (name === undefined) return undefined;
  const cell = cellOf(table, name);
  const nested = cell.is === 'row' ? cell.table : cell.is === 'table' ? cell : undefined;
  const names = namesOf(inner);
  const given = isAbsent(outer) ? names : namesOf(outer);
  const wider = nested ? decidedBy(table, 'copied', [nested.rows]) : table;
  if (!names || names.length !== given?.length) {
    // As where the files of a folder are combined: whatever the first has, under the same names.
    if (!nested || !isAbsent(outer) || table.rest.length > 0) return undefined;
    return { ...changed(wider, [name], [...nested.columns]), rest: nested.rest, otherwise: nested.otherwise };
  }
  if (nested) {
    const cells = given.map((each, at): Cell => [each, cellOf(nested, names[at])]);
    return changed(decidedBy(wider, 'copied', [needing(nested, names).rows]), [name], cells);
  }
  const isLink = cell.is === 'scalar' && HAS_LINKS.test(cell.trail.column?.dataset ?? '');
  const link = scalar(
    unknown(`step ${site.step} expands ${name}, a link to a table that the file does not name.`),
  );
  const cells = given.map((each, at): Cell => {
    if (isLink) return [each, link];
    const field = cell.is === 'record' ? cell.fields.get(names[at]) : undefined;
    return made(each, `[${name}][${names[at]}]`, field ?? reworked(table, [name]), site);
  });
  return changed(table, isLink ? [] : [name], cells);
};

async function summaries(table: Table, list: Value | undefined, site: Site): Promise<Cell[] | undefined> {
  const entries = entriesOf(list);
  const cells: Cell[] = [];
  for (const { name, others } of entries ?? []) cells.push(await applied(name, others[0], table, site));
  return entries && cells;
}

function matched(left: Table, [leftKeys, other, rightKeys]: Arguments): [Table, Table] | undefined {
  const [own, others] = [namesOf(leftKeys), namesOf(rightKeys)];
  if (!own || !others || !other) return undefined;
  const right = tableOf(other);
  return [decidedBy(left, 'join', [...trailsOf(left, own), ...trailsOf(right, others), right.rows]), right];
}

const flatJoin: Step = async (table, args, site) => {
  const sides = matched(table, args);
  if (!sides) return undefined;
  const [left, right] = [await spelledOut(sides[0], site), await spelledOut(sides[1], site)];
  const columns = new Map([...right.columns, ...left.columns]);
  if (isListed(left)) return { ...right, columns, rows: left.rows };
  if (isListed(right)) return { ...left, columns };
  const gap = `without their schemas, it is unknown which side of step ${site.step} has which column.`;
  return { ...opaqueTable(joined([left.rows, lost(gap, [left.rows])])), columns };
};

function unpivoted(table: Table, names: string[], [label, value]: Arguments, site: Site): Table | undefined {
  const [labels, values] = [textOf(label), textOf(value)];
  if (labels === undefined || values === undefined) return undefined;
  const cell = made(values, 'Table.Unpivot', scalar(joined(trailsOf(table, names))), site);
  return changed(table, names, [[labels, BLANK], cell]);
}

/** Each takes a table first. */
const STEPS: Record<string, Step> = {
  Buffer: keepsColumns,
  StopFolding: keepsColumns,
  AddKey: keepsColumns,
  ReverseRows: keepsColumns,
  Range: keepsColumns,
  RemoveRows: keepsColumns,
  AlternateRows: keepsColumns,
  Repeat: keepsColumns,
  SelectRows: (table, args, site) =>
    args[0]?.is === 'function' && DROPS_BLANK_ROWS.test(args[0].text)
      ? table
      : picksRows('filter')(table, args, site),
  FirstN: picksRows('filter'),
  LastN: picksRows('filter'),
  Skip: picksRows('filter'),
  RemoveFirstN: picksRows('filter'),
  RemoveLastN: picksRows('filter'),
  RemoveRowsWithErrors: picksRows('filter'),
  SelectRowsWithErrors: picksRows('filter'),
  Sort: picksRows('sort'),
  MaxN: picksRows('sort'),
  MinN: picksRows('sort'),
  Max: topRow,
  Min: topRow,
  First: oneRow,
  Last: oneRow,
  RowCount: (table) => scalar(table.rows),
  IsEmpty: (table) => scalar(table.rows),
  RenameColumns: lenient(renamed, eachPair),
  TransformColumnTypes: lenient(retyped, eachPair, (args) => fieldOf(args[1], 'MissingField')),
  ExpandTableColumn: expanded,
  ExpandRecordColumn: expanded,
  Join: flatJoin,
  FillDown: filled('Table.FillDown'),
  FillUp: filled('Table.FillUp'),
  ReplaceErrorValues: retyped,
  TransformColumns: lenient(
    (table, args, site) => (isAbsent(args[1]) ? transformed(table, args, site) : undefined),
    eachPair,
    (args) => args[2],
  ),
  Column: (table, [name]) => namesOf(name)?.map((each) => fieldIn(table, each))[0],
  ColumnNames: (table) =>
    isListed(table) ? { is: 'list', items: [...table.columns.keys()].map(constant) } : BLANK,
  ReorderColumns: (table, args, site) => (namesOf(args[0]) ? reordered(table, args, site) : table),
  ExpandListColumn: (table, [column]) => needing(table, namesOf(column) ?? []),

  // A file's columns go by their headings already. A table's first row could say anything.
  PromoteHeaders(table) {
    const { columns, rest, otherwise } = table;
    if (otherwise && rest.length === 0 && columns.size === 0) return table;
    const isFile = rest.length === 1 && (isPath(rest[0].dataset) || rest[0].dataset.startsWith('http'));
    if (!isFile || ![...columns.keys()].every((name) => /^Column\d+$/.test(name))) return undefined;
    return { ...table, columns: new Map(), rest: [{ dataset: rest[0].dataset, except: new Set<string>() }] };
  },

  async Distinct(table, args, site) {
    if (!isAbsent(args[0])) return picksRows('group')(table, args, site);
    const { columns } = await spelledOut(table, site);
    return decidedBy(table, 'group', trailsOf(table, [...columns.keys()]));
  },

  SelectColumns: lenient((table, [columns]) => {
    const names = namesOf(columns);
    return names && selected(table, names);
  }, eachName),

  RemoveColumns(table, [columns, ifMissing]) {
    const names = namesOf(columns);
    return names && { ...changed(table, names, []), ...(allowsMissing(ifMissing) && { rows: table.rows }) };
  },

  async AddColumn(table, [column, formula], site) {
    const name = textOf(column);
    return name === undefined ? name : changed(table, [], [await applied(name, formula, rowOf(table), site)]);
  },

  AddIndexColumn(table, [column], site) {
    const name = textOf(column);
    return name === undefined ? name : changed(table, [], [made(name, 'Table.AddIndexColumn', BLANK, site)]);
  },

  DuplicateColumn(table, [column, copy]) {
    const [from, to] = [textOf(column), textOf(copy)];
    if (from === undefined || to === undefined) return undefined;
    return changed(needing(table, [from]), [], [[to, cellOf(table, from)]]);
  },

  async ReplaceValue(table, [old, next, , columns], site) {
    const names = namesOf(columns);
    const forRow = async (value = BLANK): Promise<Trail> =>
      trailOf(value.is === 'function' ? await value.call([rowOf(table)], site) : value);
    const more = [passed('condition', [await forRow(old)]), await forRow(next)];
    return names && inPlace(table, names, 'Table.ReplaceValue', more, site);
  },

  SplitColumn(table, [column, , parts], site) {
    const [name, count] = [textOf(column), constantOf(parts)];
    const numbered = (length: number): string[] => Array.from({ length }, (_, at) => `${name}.${at + 1}`);
    const names = typeof count === 'number' ? numbered(Math.min(count, 1000)) : namesOf(parts);
    if (name === undefined || !names) return undefined;
    const part = (each: string): Cell =>
      made(each, `Table.SplitColumn of [${name}]`, reworked(table, [name]), site);
    return changed(table, [name], names.map(part));
  },

  CombineColumns(table, [columns, , column], site) {
    const [names, name] = [namesOf(columns), textOf(column)];
    if (!names || name === undefined) return undefined;
    const what = `Table.CombineColumns of [${names.join('], [')}]`;
    return changed(table, names, [made(name, what, reworked(table, names), site)]);
  },

  async Group(table, [columns, aggregates], site) {
    const [keys, cells] = [namesOf(columns), await summaries(table, aggregates, site)];
    if (!keys || !cells) return undefined;
    return changed(decidedBy(selected(table, keys), 'group', trailsOf(table, keys)), [], cells);
  },

  NestedJoin(table, args) {
    const [sides, name] = [matched(table, args), textOf(args[3])];
    return sides && name !== undefined ? changed(sides[0], [], [[name, sides[1]]]) : undefined;
  },

  Unpivot(table, [columns, ...others], site) {
    const names = namesOf(columns);
    return names && unpivoted(table, names, others, site);
  },

  async UnpivotOtherColumns(given, [columns, ...others], site) {
    const [table, kept] = [await spelledOut(given, site), namesOf(columns)];
    if (!kept) return undefined;
    const own = new Set(kept.map((name) => spellingIn(table, name)));
    const result = unpivoted(
      table,
      [...table.columns.keys()].filter((name) => !own.has(name)),
      others,
      site,
    );
    if (!result || isListed(table)) return result;
    const gap = `without its source’s schema, it is unknown which columns step ${site.step} unpivots.`;
    const names = [...kept, ...others.flatMap((each) => textOf(each) ?? [])];
    return decidedBy(selected(result, names), 'copied', [lost(gap, [table.rows])]);
  },

  async Pivot(given, [headings, label, value], site) {
    const table = await spelledOut(given, site);
    const [labels, values, names] = [textOf(label), textOf(value), namesOf(headings)];
    if (labels === undefined || values === undefined || !(names ?? isListed(table))) return undefined;
    const trail = joined([
      passed('aggregated', trailsOf(table, [values])),
      passed('condition', trailsOf(table, [labels])),
    ]);
    const cell = (name: string): Cell =>
      made(name, `Table.Pivot of [${values}] by [${labels}]`, scalar(trail), site);
    const result = changed(table, [labels, values], names?.map(cell) ?? []);
    return names ? result : { ...result, otherwise: cell(values)[1] };
  },

  async TransformColumnNames(given, [rename], site) {
    const table = await spelledOut(given, site);
    if (!isListed(table) || rename?.is !== 'function') return undefined;
    const cells: Cell[] = [];
    for (const [old, cell] of table.columns) {
      const name = textOf(await rename.call([constant(old)], site));
      if (name === undefined) return undefined;
      cells.push([name, cell]);
    }
    return only(table, cells);
  },
};

export const TABLE_FUNCTIONS = new Map<string, Builtin>([
  ...Object.entries(STEPS).map(([name, step]): [string, Builtin] => [
    `Table.${name}`,
    ([first = BLANK, ...args], site) => {
      const table = tableOf(first);
      site.allowance.spend(table.rest.reduce((sum, { except }) => sum + 1 + except.size, table.columns.size));
      return step(table, args, site);
    },
  ]),
  [
    'Table.Combine',
    ([tables, columns], site) =>
      tables?.is === 'list' && isAbsent(columns) ? appended(tables.items.map(tableOf), site) : undefined,
  ],
  // However the items are split, every column is made from them.
  [
    'Table.FromList',
    ([list = BLANK]) => ({
      ...opaqueTable(NOTHING),
      otherwise: scalar(passed('transformed', [trailOf(list)])),
    }),
  ],
]);
