/** The table functions of M, by name. */
import { isPath } from '@/lib/model/names';
import { joined, lost, NOTHING, passed, type Trail } from '@/lib/sources/bi/trail';
import {
  changed,
  eachName,
  eachPair,
  isListed,
  made,
  needing,
  oneRow,
  only,
  reworked,
  rowOf,
  selected,
  trailsOf,
  type Cell,
} from './cells';
import { allowsMissing } from './missing-columns';
import {
  applied,
  expanded,
  filled,
  flatJoin,
  inPlace,
  keepsColumns,
  lenient,
  matched,
  picksRows,
  renamed,
  reordered,
  retyped,
  summaries,
  topRow,
  transformed,
  unpivoted,
  type Step,
} from './steps';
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
} from './values';

/** What the editor writes for Remove Blank Rows. It names no column. */
const DROPS_BLANK_ROWS =
  /^each not List\.IsEmpty\(List\.RemoveMatchingItems\(Record\.FieldValues\(_\), \{"", null\}\)\)$/;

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
