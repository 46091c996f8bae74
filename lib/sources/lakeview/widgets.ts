/** What each widget of a dashboard asks of its dataset. */
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { addTo } from '@/lib/model/multimap';
import { formatCount } from '@/lib/model/wording';
import type { NamedExpression } from '@/lib/sql-lineage/read-selections';
import type { Definition, Widget, WidgetQuery } from './format';

/** Lakeview's own field for linking filters, which is no column. */
const LINKING = /\bassociative_filter_predicate_group\b/;
const ALL_PAGES = 'PAGE_TYPE_GLOBAL_FILTERS';
const MAX_ENCODING_DEPTH = 4;
const MAX_QUERIES = 5000;
/** A filter widget's field counts once for each widget that it acts on. */
const MAX_EXPRESSIONS = 50_000;

export interface Request {
  /** The widget's own name, which is unique and does not change. */
  id: string;
  title: string;
  page: string;
  type: string;
  dataset: string | undefined;
  fields: NamedExpression[];
  /** What the widget calls its fields, by their names. */
  labels: Map<string, string>;
  grouped: boolean;
  filters: string[];
  sorts: string[];
  /** The values that it or a filter widget gives to parameters of the dataset. */
  parameters: Record<string, string>;
}

const labelled = z.object({ fieldName: z.string(), displayName: z.string().trim().min(1) });

/** Each type of widget nests its encodings in its own way. */
function labelsIn(encoding: unknown, depth = 0): [string, string][] {
  if (!(encoding instanceof Object) || depth > MAX_ENCODING_DEPTH) return [];
  const own = 'displayName' in encoding ? labelled.safeParse(encoding).data : undefined;
  if (own) return [[own.fieldName, own.displayName]];
  return Object.values(encoding).flatMap((inner) => labelsIn(inner, depth + 1));
}

function requestOf({ name, spec }: Widget, query: WidgetQuery, page: string): Request {
  const values = [
    ...query.parameters.map(({ keyword }) => [keyword, spec?.selection?.defaultSelection]),
    ...query.parameterValues.map(({ keyword, selection }) => [keyword, selection]),
  ];
  return {
    id: name,
    title: spec?.frame?.title || (spec?.viz_spec?.display_name ?? ''),
    page,
    type: spec?.widgetType || (spec?.viz_spec?.viz_type.toLowerCase() ?? ''),
    dataset: query.datasetName,
    fields: query.fields
      .filter(({ expression }) => !LINKING.test(expression))
      .map((field) => ({ name: field.name, expression: field.expression.replaceAll('`*`', '*') })),
    labels: new Map(labelsIn(spec?.encodings).reverse()),
    grouped: !query.disaggregated,
    filters: query.filters,
    sorts: query.orders,
    parameters: Object.fromEntries(values.filter(([, value]) => value !== undefined)),
  };
}

export function isFilter({ type }: Pick<Request, 'type'>): boolean {
  return type.startsWith('filter-') || type === 'range-slider';
}

function requireAtMost(limit: number, count: number, what: string): void {
  if (count > limit) throw new Problem('too_large', `its widgets have over ${formatCount(limit)} ${what}.`);
}

/** In the order of the file. A filter widget acts on those of its dataset, on its page or on all. */
export function requestsOf({ pages }: Definition): Request[] {
  requireAtMost(
    MAX_QUERIES,
    pages.flatMap(({ layout }) => layout.flatMap(({ widget }) => widget?.queries ?? [])).length,
    'queries',
  );
  const filters = new Map<string, Request[]>();
  const placed = pages.flatMap(({ displayName, pageType, layout }, page) =>
    layout
      .flatMap(({ widget }) => widget ?? [])
      .flatMap((widget) =>
        widget.queries.flatMap(({ query }) => {
          const request = requestOf(widget, query, displayName);
          if (isFilter(request))
            addTo(filters, `${pageType === ALL_PAGES ? 'all' : page} ${request.dataset}`, request);
          // One that only sets a parameter reads nothing.
          return request.fields.length === 0 && isFilter(request) ? [] : { request, page };
        }),
      ),
  );
  let expressions = 0;
  return placed.map(({ request, page }) => {
    expressions += request.fields.length + request.filters.length + request.sorts.length;
    requireAtMost(MAX_EXPRESSIONS, expressions, 'fields and filters');
    if (isFilter(request))
      return { ...request, grouped: false, filters: request.fields.map(({ expression }) => expression) };
    const acting = ['all', page].flatMap((where) => filters.get(`${where} ${request.dataset}`) ?? []);
    const filtered = acting.flatMap(({ fields }) => fields.map(({ expression }) => expression));
    expressions += Math.max(acting.length, filtered.length);
    return {
      ...request,
      filters: [...new Set([...request.filters, ...filtered])],
      parameters: Object.assign({}, ...acting.map(({ parameters }) => parameters), request.parameters),
    };
  });
}
