/** From a dashboard's definition to its metrics. It reads SQL, so it runs in a worker. */
import type { Derivation, DerivedColumn, DerivedWidget } from '@/lib/model/derivation';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { distinctNames, nodeKey, quoteIdentifier, splitParts } from '@/lib/model/names';
import { derivationOf } from '@/lib/sources/sql/derivation';
import { storable } from '@/lib/sources/sql/secrets';
import type { SqlOptions, StatementLineage } from '@/lib/sql-lineage/lineage';
import { readSelections } from '@/lib/sql-lineage/read-selections';
import type { Dataset, Definition } from './format';
import { metricNames, plainText, type Naming } from './metric-names';
import { isFilter, requestsOf, type Request } from './widgets';

/** Sources, uses and steps in all, and the characters of the steps. Each widget repeats those of its dataset. */
const MAX_ENTRIES = 500_000;
const MAX_CHARACTERS = 16_000_000;

const LEFT_OUT = 'Widgets that read a catalog which is not synced are left out.';

/** Elsewhere a parameter is only a value, so one reading of the dataset does for every widget. */
const BUILDS_NAMES = /\b(?:identifier|immediate)\b|\{\{/i;

function sqlOf({ query, queryLines, asset_name: asset }: Dataset): string {
  if (asset === undefined) return queryLines.join('') || (query ?? '');
  return `SELECT * FROM ${(splitParts(asset) ?? [asset]).map(quoteIdentifier).join('.')}`;
}

interface Reading {
  request: Request;
  dataset: string;
  lineage: StatementLineage;
}

function read(dataset: Dataset, requests: Request[], options: SqlOptions): Reading[] {
  const name = plainText(dataset.displayName || dataset.name);
  const defaults = dataset.parameters.flatMap(({ keyword, defaultSelection: value }) =>
    value === undefined ? [] : [[keyword, value]],
  );
  const calculated = dataset.columns.flatMap(({ displayName, expression }) =>
    displayName && expression ? { name: displayName, expression } : [],
  );
  const titled = requests.map((request) => ({ ...request, title: plainText(request.title) || name }));
  const selections = titled.map((request) => ({ ...request, within: `widget ${request.title}` }));
  return readSelections(sqlOf(dataset), calculated, selections, {
    ...options,
    catalog: dataset.catalog ?? options.catalog,
    schema: dataset.schema ?? options.schema,
    variables: { ...Object.fromEntries(defaults), ...requests[0].parameters, ...options.variables },
  }).map((lineage, place) => ({ request: titled[place], dataset: name, lineage }));
}

/** One for each request that has a dataset, in their order. */
function readingsOf(
  requests: Request[],
  datasets: Map<string | undefined, Dataset>,
  options: SqlOptions,
): Reading[] {
  const found = new Map<Request, Reading>();
  let [entries, characters] = [0, 0];
  for (const [name, own] of groupBy(requests, ({ dataset }) => dataset)) {
    const dataset = datasets.get(name);
    if (!dataset) continue;
    const varies = BUILDS_NAMES.test(sqlOf(dataset));
    for (const alike of groupBy(own, ({ parameters }) => varies && JSON.stringify(parameters)).values()) {
      read(dataset, alike, options).forEach((reading, place) => {
        const { columns, steps, uses, named } = reading.lineage;
        entries += uses.length + named.length + steps.length;
        for (const column of columns) entries += 1 + column.sources.length + column.uses.length;
        for (const { expression } of steps) characters += expression.length;
        if (entries > MAX_ENTRIES || characters > MAX_CHARACTERS)
          throw new Problem('too_large', 'its metrics rest on too many columns and expressions to store.');
        found.set(alike[place], reading);
      });
    }
  }
  return requests.flatMap((request) => found.get(request) ?? []);
}

/**
 * One derivation, whose columns are the metrics: the fields of every widget that is no filter. A widget that reads
 * a table of `leftOut` is left out too.
 */
export function deriveDashboard(
  definition: Definition,
  options: SqlOptions = {},
  leftOut: string[] = [],
): Derivation {
  const datasets = new Map<string | undefined, Dataset>(definition.datasets.map((each) => [each.name, each]));
  const requests = requestsOf(definition);
  const widgets: DerivedWidget[] = [];
  const steps: Derivation['steps'] = [];
  const metrics: { column: DerivedColumn; naming: Naming }[] = [];
  const unwanted = new Set(leftOut.map(nodeKey));
  const readings = readingsOf(requests, datasets, options);
  const kept = readings.filter(({ lineage }) => !lineage.reads.some((table) => unwanted.has(nodeKey(table))));
  for (const { request, dataset, lineage } of kept) {
    const { id, title, page, type, labels } = request;
    const own = JSON.parse(storable(derivationOf(lineage))) as Derivation;
    const whole = new Set(own.reads.map(nodeKey));
    const widget = widgets.length;
    widgets.push({
      title,
      page: plainText(page),
      type,
      uses: own.uses,
      named: lineage.named.filter((column) => whole.has(nodeKey(column.dataset))),
      reads: own.reads,
      gaps: own.gaps.map((gap) => `Dataset ${dataset}: ${gap}`),
    });
    if (isFilter(request)) continue;
    const first = steps.length;
    const moved = (places: number[]): number[] => places.map((place) => first + place);
    for (const step of own.steps)
      steps.push({
        ...step,
        within: step.within ?? `dataset ${dataset}`,
        steps: moved(step.steps),
      });
    for (const column of own.columns) {
      const label = plainText(labels.get(column.name) ?? column.name);
      metrics.push({
        column: { ...column, steps: moved(column.steps), widget, label },
        naming: { title, label, widget: id, field: column.name },
      });
    }
  }
  const names = metricNames(metrics.map(({ naming }) => naming));
  const unanswered = requests
    .filter(({ dataset }) => !datasets.has(dataset))
    .map(({ title, id }) => `The widget ${plainText(title || id)} asks for no dataset of this dashboard.`);
  return {
    columns: metrics.map(({ column }, place) => ({ ...column, name: names[place] })),
    steps,
    uses: [],
    reads: distinctNames(widgets.flatMap(({ reads }) => reads)),
    gaps: [
      ...new Set([
        ...widgets.flatMap(({ gaps }) => gaps),
        ...unanswered,
        ...(kept.length < readings.length ? [LEFT_OUT] : []),
      ]),
    ],
    widgets,
  };
}

/** The tables whose schemas `deriveDashboard` can use. */
export function tablesOfDashboard(definition: Definition, options: SqlOptions = {}): string[] {
  return deriveDashboard(definition, options).reads;
}
