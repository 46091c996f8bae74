/** What the functions of DAX do with their arguments. Any other makes its value from all of them. */
import { joined, NOTHING, passed, type Passage, type Trail } from '@/lib/sources/bi/trail';
import type { Formula } from './parse';

export interface Column {
  /** Where it is still a column of the model. */
  table?: string;
  name: string;
  trail: Trail;
  /** It only came along with its table, and is not used until something names it. */
  isUnnamed?: boolean;
}

/** For a table, the trail is that of its rows. */
export interface Value {
  trail: Trail;
  columns?: Column[];
}

export interface Call {
  args: Formula[];
  /** `row` is what a bare column name means there. */
  value(formula: Formula | undefined, row?: Column[]): Value;
}

type Rule = (call: Call) => Value;

/** What it gives where one value is wanted. */
export function scalarOf({ trail, columns = [] }: Value): Trail {
  return joined([trail, ...columns.flatMap((column) => (column.isUnnamed ? [] : column.trail))]);
}

const columnsOf = (value: Value): Column[] => value.columns ?? [{ name: 'Value', trail: value.trail }];
/** Where its columns are not known, all that went into it decides its rows. */
const rowsOf = ({ trail, columns }: Value): Trail => (columns ? trail : passed('filter', [trail]));

function all(passage: Passage, { value }: Call, args: Formula[], row?: Column[]): Trail {
  return passed(
    passage,
    args.map((arg) => scalarOf(value(arg, row))),
  );
}

export const anyFunction = (call: Call, passage: Passage = 'transformed'): Value => ({
  trail: all(passage, call, call.args),
});

const passing =
  (passage: Passage): Rule =>
  (call) =>
    anyFunction(call, passage);

/** `passageAt` says what the argument at each place is for. */
const byPlace =
  (passageAt: (place: number, count: number) => Passage): Rule =>
  (call) => ({
    trail: joined(call.args.map((arg, place) => all(passageAt(place, call.args.length), call, [arg]))),
  });

/** Its first argument, under what the others do to the rows. */
const narrowed =
  (passage: Passage, isIterated = false): Rule =>
  (call) => {
    const [first, ...others] = call.args;
    const { trail, columns } = call.value(first);
    return { trail: joined([trail, all(passage, call, others, isIterated ? columns : undefined)]), columns };
  };

const iterator =
  (passage: Passage): Rule =>
  (call) => {
    const [first, formula, ...others] = call.args;
    const table = call.value(first);
    const row = columnsOf(table);
    const keys = row.flatMap((column) =>
      column.table === undefined || column.isUnnamed ? [] : column.trail,
    );
    const value = all(passage, call, formula ? [formula] : [], row);
    return { trail: joined([rowsOf(table), passed('group', keys), value, all('sort', call, others, row)]) };
  };

/** `"name", formula` makes a column. What stands alone is a column to keep, or a table that filters. */
function listedColumns(
  call: Call,
  args: Formula[],
  row: Column[] | undefined,
  kept: Passage,
): Required<Value> {
  const [columns, rows]: [Column[], Trail[]] = [[], []];
  for (let place = 0; place < args.length; place++) {
    const arg = args[place];
    if (arg.is === 'constant' && arg.text !== undefined) {
      columns.push({ name: arg.text, trail: scalarOf(call.value(args[++place], row)) });
      continue;
    }
    const value = call.value(arg, row);
    const isKey = arg.is === 'field' || (arg.is === 'call' && arg.name.startsWith('ROLLUP'));
    if (isKey) for (const column of columnsOf(value)) columns.push(column);
    rows.push(passed(isKey ? kept : 'filter', [scalarOf(value)]));
  }
  return { columns, trail: joined(rows) };
}

const reshaped =
  (kept: Passage, keepsAll = false): Rule =>
  (call) => {
    const table = call.value(call.args[0]);
    const row = columnsOf(table);
    const { columns, trail } = listedColumns(call, call.args.slice(1), row, kept);
    return { trail: joined([rowsOf(table), trail]), columns: keepsAll ? [...row, ...columns] : columns };
  };

/** The columns of its arguments side by side, each of which may use those before it. */
const sideBySide: Rule = ({ args, value }) => {
  const columns: Column[] = [];
  const rows = args.map((arg) => {
    const table = value(arg, columns);
    for (const column of columnsOf(table)) columns.push(column);
    return rowsOf(table);
  });
  return { trail: joined(rows), columns };
};

const naturalJoin: Rule = (call) => {
  const { trail, columns = [] } = sideBySide(call);
  const counts = new Map<string, number>();
  for (const { name } of columns) counts.set(name, (counts.get(name) ?? 0) + 1);
  const keys = columns.flatMap((column) => (counts.get(column.name) === 1 ? [] : column.trail));
  return { trail: joined([trail, passed('join', keys)]), columns };
};

/** By place, under the names of the first. */
export function stacked(tables: Value[]): Value {
  const lists = tables.map(columnsOf);
  const columns = (lists[0] ?? []).map((column, place) => ({
    ...column,
    trail: joined(lists.flatMap((list) => list[place]?.trail ?? [])),
  }));
  return { trail: joined(tables.map(rowsOf)), columns };
}

/** Some rows of the first table among its arguments. */
const windowed: Rule = ({ args, value }) => {
  const given = args.map((arg) => ({ arg, ...value(arg) }));
  const table = given.find(({ arg, columns }) => columns && arg.is !== 'field');
  const trail = joined(given.map((each) => (each === table ? each.trail : passed('sort', [scalarOf(each)]))));
  return { trail, columns: table?.columns };
};

const series =
  (name: string): Rule =>
  (call) => ({ trail: NOTHING, columns: [{ name, trail: anyFunction(call).trail }] });

const wholeRows: Rule = (call) => {
  const table = call.value(call.args[0]);
  return { trail: passed('transformed', [rowsOf(table), ...columnsOf(table).map(({ trail }) => trail)]) };
};

const isLast = (place: number, count: number): boolean => place === count - 1;

const RULES: [names: string, rule: Rule][] = [
  [
    'SUM AVERAGE AVERAGEA MIN MINA MAX MAXA MEDIAN PRODUCT GEOMEAN STDEV.S STDEV.P VAR.S VAR.P PERCENTILE.INC PERCENTILE.EXC',
    passing('aggregated'),
  ],
  [
    'COUNT COUNTA COUNTBLANK COUNTROWS DISTINCTCOUNT DISTINCTCOUNTNOBLANK APPROXIMATEDISTINCTCOUNT ISEMPTY',
    passing('counted'),
  ],
  ['ISFILTERED ISCROSSFILTERED ISINSCOPE HASONEVALUE HASONEFILTER ISSELECTEDMEASURE', passing('condition')],
  ['USERELATIONSHIP CROSSFILTER', passing('join')],
  ['RELATED EARLIER EARLIEST', passing('copied')],
  [
    'SUMX AVERAGEX MINX MAXX MEDIANX PRODUCTX GEOMEANX CONCATENATEX STDEVX.S STDEVX.P VARX.S VARX.P PERCENTILEX.INC PERCENTILEX.EXC',
    iterator('aggregated'),
  ],
  ['COUNTX COUNTAX', iterator('counted')],
  ['RANKX', iterator('window')],
  [
    'CALCULATE CALCULATETABLE TOTALYTD TOTALQTD TOTALMTD EXCEPT INTERSECT ALLEXCEPT FIRSTNONBLANK LASTNONBLANK OPENINGBALANCEMONTH OPENINGBALANCEQUARTER OPENINGBALANCEYEAR CLOSINGBALANCEMONTH CLOSINGBALANCEQUARTER CLOSINGBALANCEYEAR',
    narrowed('filter'),
  ],
  [
    'DATEADD DATESBETWEEN DATESINPERIOD DATESYTD DATESQTD DATESMTD SAMEPERIODLASTYEAR PARALLELPERIOD',
    narrowed('filter'),
  ],
  ['INDEX OFFSET WINDOW', windowed],
  ['TREATAS', narrowed('join')],
  ['FILTER', narrowed('filter', true)],
  [
    'TOPN SAMPLE',
    (call) => narrowed('sort', true)({ ...call, args: [...call.args.slice(1), ...call.args.slice(0, 1)] }),
  ],
  [
    'VALUES DISTINCT ALL ALLSELECTED ALLNOBLANKROW RELATEDTABLE KEEPFILTERS CROSSJOIN GENERATE GENERATEALL ROLLUP ROLLUPGROUP',
    sideBySide,
  ],
  ['NATURALINNERJOIN NATURALLEFTOUTERJOIN', naturalJoin],
  ['UNION', ({ args, value }) => stacked(args.map((arg) => value(arg)))],
  ['ADDCOLUMNS', reshaped('idle', true)],
  ['SELECTCOLUMNS', reshaped('idle')],
  ['SUMMARIZE GROUPBY', reshaped('group')],
  ['SUMMARIZECOLUMNS ROW', (call) => listedColumns(call, call.args, undefined, 'group')],
  ['CURRENTGROUP', () => ({ trail: NOTHING, columns: [] })],
  ['CALENDAR CALENDARAUTO', series('Date')],
  ['GENERATESERIES', series('Value')],
  ['TOCSV TOJSON', wholeRows],
  ['IF IF.EAGER', byPlace((place) => (place === 0 ? 'condition' : 'transformed'))],
  [
    'SWITCH',
    byPlace((place, count) =>
      place === 0 || (place % 2 === 1 && !isLast(place, count)) ? 'condition' : 'transformed',
    ),
  ],
  [
    'LOOKUPVALUE',
    byPlace((place, count) => (place === 0 || (place % 2 === 1 && isLast(place, count)) ? 'copied' : 'join')),
  ],
];

export const FUNCTIONS = new Map(
  RULES.flatMap(([names, rule]) => names.split(' ').map((name) => [name, rule])),
);
