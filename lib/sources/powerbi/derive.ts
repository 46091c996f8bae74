/** From a semantic model to its tables as datasets, and itself as their consumer. */
import { addTo, groupBy } from '@/lib/model/multimap';
import { dashboardName, foldCase, outsideProcessName, outsideTableName } from '@/lib/model/names';
import { Allowance } from '@/lib/sources/bi/allowance';
import { consumerOf, type View } from '@/lib/sources/bi/consumer';
import {
  derived,
  type Dataset,
  type DerivedDataset,
  type Field,
  type Publication,
} from '@/lib/sources/bi/facts';
import {
  joined,
  NOTHING,
  ofColumn,
  ofRows,
  passed,
  stepped,
  unknown,
  type Trail,
} from '@/lib/sources/bi/trail';
import type { Context } from '@/lib/sources/source';
import { Formulas } from './dax/evaluate';
import { scalarOf } from './dax/functions';
import { cellOf, trailOf } from './m/values';
import type { Model, ModelTable } from './model';
import { Partitions } from './partitions';

/** Power BI hides one of these behind each date column. */
export const AUTO_DATES = /^(?:LocalDateTable|DateTableTemplate)_[\da-f-]{36}$/i;

export const modelProcess = (model: string): string => outsideProcessName('powerbi', model);
export const tableDataset = (model: string, table: string): string =>
  outsideTableName('powerbi', model, table);

/** By table, what relationships and row-level security do to its rows. */
function rowRules({ relationships, roles }: Model, formulas: Formulas): Map<string, Trail[]> {
  const rules = new Map<string, Trail[]>();
  for (const { fromTable, fromColumn, toTable, toColumn, crossFilteringBehavior } of relationships) {
    if (AUTO_DATES.test(toTable)) continue;
    const end = (table: string, column: string): Trail =>
      formulas.field(table, column) ??
      unknown(`a relationship uses ${table}[${column}], which is not in the model.`);
    const keys = passed('join', [end(fromTable, fromColumn), end(toTable, toColumn)]);
    // Filters run from the one side to the many.
    addTo(rules, foldCase(fromTable), keys);
    if (crossFilteringBehavior === 'bothdirections') addTo(rules, foldCase(toTable), keys);
  }
  for (const role of roles)
    for (const { name, filterExpression = '' } of role.tablePermissions) {
      const filter = formulas.value(filterExpression, `the filter of the role ${role.name}`, name, true);
      addTo(rules, foldCase(name), passed('filter', [scalarOf(filter)]));
    }
  return rules;
}

interface Origin {
  rows: Trail;
  column(source: string, name: string): Trail;
}

async function originOf(table: ModelTable, partitions: Partitions, formulas: Formulas): Promise<Origin> {
  const calculated = table.partitions.find(({ source }) => source.type === 'calculated')?.source;
  const isLoaded = table.columns.some(({ expression }) => expression === undefined);
  if (table.calculationGroup || (!isLoaded && table.partitions.length === 0))
    return { rows: NOTHING, column: () => NOTHING };
  if (!calculated) {
    const loaded = await partitions.of(table);
    return { rows: loaded.rows, column: (source) => trailOf(cellOf(loaded, source)) };
  }
  const { expression = '' } = calculated;
  const value = formulas.value(expression, 'its formula', table.name, false);
  return {
    rows: value.trail,
    column: (source, name) =>
      stepped(
        { name, within: `table ${table.name}`, expression },
        formulas.columnIn(value, source, `the column ${name}`),
      ),
  };
}

function fieldsOf(table: ModelTable, origin: Origin, formulas: Formulas): Field[] {
  const calculated = (
    noun: string,
    { name, expression = '', description }: ModelTable['columns'][number],
  ): Field => {
    const value = formulas.value(expression, `the ${noun} ${name}`, table.name, noun === 'column');
    return {
      name,
      type: noun,
      comment: description,
      formula: expression,
      trail: stepped({ name, expression }, scalarOf(value)),
    };
  };
  const columns = table.columns.map((column): Field => {
    const { name, dataType: type, description: comment, sourceColumn = name } = column;
    if (column.expression !== undefined) return { ...calculated('column', column), type };
    return { name, type, comment, trail: origin.column(sourceColumn, name) };
  });
  const items = (table.calculationGroup?.calculationItems ?? []).map((item) => {
    const isTaken = formulas.field(table.name, item.name) !== undefined;
    return calculated('calculation item', isTaken ? { ...item, name: `${item.name} (item)` } : item);
  });
  return [...columns, ...table.measures.map((measure) => calculated('measure', measure)), ...items];
}

/** A dual or hybrid table keeps rows too, and erasing personal data must find them. */
function keepsNoRows(table: ModelTable, { rows }: Origin, { defaultMode }: Model): boolean {
  const { partitions, columns, measures, calculationGroup } = table;
  // A table that only gathers measures has one blank column at most.
  if (calculationGroup || (measures.length > 0 && columns.length <= 1 && !rows.hasData)) return true;
  const modes = partitions.map(({ mode = 'default' }) => (mode === 'default' ? defaultMode : mode));
  return modes.length > 0 && modes.every((mode) => mode === 'directquery' || mode === 'directlake');
}

function requireDistinct(names: string[], what: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(foldCase(name))) throw new Error(`it has two ${what} named ${name}.`);
    seen.add(foldCase(name));
  }
}

/** Any report on the model may use any of its columns. Its metrics are its measures. */
function viewOf({ name: dataset, fields }: Dataset, title: string): View {
  const shown = fields.map((field) => ({ ...field, trail: ofColumn(dataset, field.name) }));
  return {
    id: title,
    title,
    page: '',
    type: 'measures',
    metrics: shown.filter(({ type }) => type === 'measure'),
    rows: joined([
      ofRows(dataset),
      passed(
        'idle',
        shown.flatMap(({ type, trail }) => (type === 'measure' ? [] : trail)),
      ),
    ]),
  };
}

export async function deriveModel(name: string, whole: Model, context: Context): Promise<Publication> {
  const model = { ...whole, tables: whole.tables.filter((table) => !AUTO_DATES.test(table.name)) };
  requireDistinct(
    model.tables.map((table) => table.name),
    'tables',
  );
  const allowance = new Allowance();
  const formulas = new Formulas(model, (table) => tableDataset(name, table), allowance);
  const partitions = new Partitions(model, context, allowance);
  const rules = rowRules(model, formulas);
  const keys = groupBy(
    model.relationships
      .flatMap((each) => [
        formulas.field(each.fromTable, each.fromColumn),
        formulas.field(each.toTable, each.toColumn),
      ])
      .flatMap((trail) => trail?.column ?? []),
    ({ dataset }) => dataset,
  );
  const datasets: DerivedDataset[] = [];
  for (const table of model.tables) {
    const origin = await originOf(table, partitions, formulas);
    const fields = fieldsOf(table, origin, formulas);
    requireDistinct(
      fields.map((field) => field.name),
      `columns or measures of ${table.name}`,
    );
    const dataset: Dataset = {
      name: tableDataset(name, table.name),
      title: `Table ${table.name}`,
      comment: table.description,
      isLive: keepsNoRows(table, origin, model),
      fields,
      rows: joined([origin.rows, ...(rules.get(foldCase(table.name)) ?? [])]),
    };
    datasets.push(derived(dataset, allowance, (other) => keys.get(other) ?? []));
  }
  const views = datasets.map((dataset, place) => viewOf(dataset, model.tables[place].name));
  const consumer = { name: dashboardName('powerbi', name), label: `${name} (model)` };
  return {
    process: { name: modelProcess(name), label: `${name} (queries)` },
    datasets,
    consumers: [consumerOf(consumer, views, false, allowance)],
  };
}
