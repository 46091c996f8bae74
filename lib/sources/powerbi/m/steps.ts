/** The ways in which a step of M treats its table. Many functions share one. */
import { joined, lost, passed, unknown, type Passage, type Trail } from '@/lib/sources/bi/trail';
import {
  changed,
  eachName,
  entriesOf,
  isListed,
  made,
  needing,
  oneRow,
  reworked,
  rowOf,
  trailsOf,
  type Cell,
} from './cells';
import { allowsMissing, withMissing } from './missing-columns';
import {
  BLANK,
  cellOf,
  decidedBy,
  isAbsent,
  namesOf,
  opaqueTable,
  scalar,
  spelledOut,
  tableOf,
  textOf,
  trailOf,
  type Builtin,
  type Site,
  type Table,
  type Value,
} from './values';

type Arguments = (Value | undefined)[];
export type Step = (table: Table, args: Arguments, site: Site) => ReturnType<Builtin>;

/** Their tables show a link to another table as if it were a column. */
const HAS_LINKS = /^(?:mssql|oracle|postgres|mysql|db2):/;

/** Lets a step take a `MissingField`. `itemsOf` splits its first argument into one item for each column. */
export const lenient =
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

export async function applied(name: string, callee: Value | undefined, to: Value, site: Site): Promise<Cell> {
  if (callee?.is === 'function') return made(name, callee.text, await callee.call([to], site), site);
  // What a function such as `Splitter.SplitTextByDelimiter` gives is a function of one value.
  return [name, scalar(passed('transformed', [trailOf(to), trailOf(callee ?? BLANK)]))];
}

/** Any names, conditions and keys among its arguments decide which rows stay, or their order. */
export const picksRows =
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

export const topRow: Step = async (table, args, site) => {
  const sorted = await picksRows('sort')(table, args, site);
  return sorted && oneRow(tableOf(sorted));
};

export const keepsColumns: Step = (table) => table;

export const reordered = lenient((table, [columns]) => needing(table, namesOf(columns) ?? []), eachName);

export const renamed: Step = (table, [pairs]) => {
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

export const retyped = eachEntry((table, { name, text }, site) =>
  made(name, text, reworked(table, [name]), site),
);
export const transformed = eachEntry((table, { name, others }, site) =>
  applied(name, others[0], cellOf(table, name), site),
);

export function inPlace(table: Table, names: string[], what: string, more: Trail[], site: Site): Table {
  const cells = names.map((name) =>
    made(name, what, scalar(passed('transformed', [...trailsOf(table, [name]), ...more])), site),
  );
  return changed(table, names, cells);
}

export const filled =
  (what: string): Step =>
  (table, [columns], site) => {
    const names = namesOf(columns);
    return names && inPlace(table, names, what, [], site);
  };

export const expanded: Step = (table, [column, inner, outer], site) => {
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

export async function summaries(
  table: Table,
  list: Value | undefined,
  site: Site,
): Promise<Cell[] | undefined> {
  const entries = entriesOf(list);
  const cells: Cell[] = [];
  for (const { name, others } of entries ?? []) cells.push(await applied(name, others[0], table, site));
  return entries && cells;
}

export function matched(left: Table, [leftKeys, other, rightKeys]: Arguments): [Table, Table] | undefined {
  const [own, others] = [namesOf(leftKeys), namesOf(rightKeys)];
  if (!own || !others || !other) return undefined;
  const right = tableOf(other);
  return [decidedBy(left, 'join', [...trailsOf(left, own), ...trailsOf(right, others), right.rows]), right];
}

export const flatJoin: Step = async (table, args, site) => {
  const sides = matched(table, args);
  if (!sides) return undefined;
  const [left, right] = [await spelledOut(sides[0], site), await spelledOut(sides[1], site)];
  const columns = new Map([...right.columns, ...left.columns]);
  if (isListed(left)) return { ...right, columns, rows: left.rows };
  if (isListed(right)) return { ...left, columns };
  const gap = `without their schemas, it is unknown which side of step ${site.step} has which column.`;
  return { ...opaqueTable(joined([left.rows, lost(gap, [left.rows])])), columns };
};

export function unpivoted(
  table: Table,
  names: string[],
  [label, value]: Arguments,
  site: Site,
): Table | undefined {
  const [labels, values] = [textOf(label), textOf(value)];
  if (labels === undefined || values === undefined) return undefined;
  const cell = made(values, 'Table.Unpivot', scalar(joined(trailsOf(table, names))), site);
  return changed(table, names, [[labels, BLANK], cell]);
}
