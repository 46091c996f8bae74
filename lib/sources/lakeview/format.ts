/** The parts of a Lakeview dashboard that lineage needs. Databricks publishes no schema, so the rest is ignored. */
import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { checkedAs, parseBoundedJson } from '@/lib/model/json';

const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

/** Text that only labels something, so that a new shape of it costs no lineage. */
const caption = z.string().trim().catch('');
const given = z
  .string()
  .nullish()
  .transform((text) => text || undefined);

/** Only a single value can name a table, so a range or a list counts as none. */
const oneValue = z
  .object({ values: z.object({ values: z.tuple([z.object({ value: z.string() })]) }) })
  .transform(({ values }) => values.values[0].value)
  .optional()
  .catch(undefined);

const dataset = z.object({
  name: z.string(),
  displayName: caption,
  query: given,
  queryLines: list(z.string()),
  asset_name: given,
  catalog: given,
  schema: given,
  parameters: list(z.object({ keyword: z.string(), defaultSelection: oneValue })),
  columns: list(z.object({ displayName: given, expression: given })),
});

const expressions = list(z.object({ expression: z.string() }).transform(({ expression }) => expression));

const query = z.object({
  datasetName: given,
  disaggregated: z.boolean().nullish(),
  fields: list(z.object({ name: z.string(), expression: z.string() })),
  filters: expressions,
  orders: expressions,
  parameters: list(z.object({ keyword: z.string() })),
  parameterValues: list(z.object({ keyword: z.string(), selection: oneValue })),
});

const spec = z.object({
  widgetType: caption,
  frame: z.object({ title: caption }).optional().catch(undefined),
  encodings: z.record(z.string(), z.unknown()).catch({}),
  selection: z.object({ defaultSelection: oneValue }).optional().catch(undefined),
  /** Of a widget converted from a legacy dashboard. */
  viz_spec: z.object({ display_name: caption, viz_type: caption }).optional().catch(undefined),
});

const widget = z.object({ name: caption, queries: list(z.object({ query })), spec: spec.nullish() });

const definition = z.object({
  datasets: list(dataset),
  pages: list(
    z.object({
      displayName: caption,
      pageType: caption,
      layout: list(z.object({ widget: widget.nullish() })),
    }),
  ),
});

export type Definition = z.infer<typeof definition>;
export type Dataset = z.infer<typeof dataset>;
export type Widget = z.infer<typeof widget>;
export type WidgetQuery = z.infer<typeof query>;

/** An id goes into a name and an address as it is. */
export const workspaceOrDashboardId = z
  .union([z.string(), z.int().transform(String)], 'must be text')
  .pipe(z.string().regex(/^[\w-]{1,100}$/, 'must be letters, digits and hyphens'));

/** What the API says of a dashboard. A file may have any of it, and the id of the workspace. */
export const envelope = z.object({
  workspace_id: workspaceOrDashboardId.optional(),
  dashboard_id: workspaceOrDashboardId.optional(),
  display_name: caption,
  update_time: given,
  serialized_dashboard: z.string().optional(),
});

export function checked<Shape extends z.ZodType>(shape: Shape, value: unknown): z.output<Shape> {
  return checkedAs(shape, value, 'it is no valid dashboard');
}

export function parseJson(text: string): unknown {
  try {
    return parseBoundedJson(text, 'the dashboard');
  } catch (error) {
    if (error instanceof Problem) throw error;
    // The engine's message quotes the text.
    throw new Problem('bad_input', 'the dashboard is not valid JSON.');
  }
}

export function definitionOf(value: unknown): Definition {
  // Or any JSON would pass for a dashboard with nothing in it, and end what the last version said.
  const keys = value instanceof Object ? Object.keys(value) : [];
  if (keys.length > 0 && !keys.includes('datasets') && !keys.includes('pages'))
    throw new Problem('bad_input', 'it is no valid dashboard: it has neither datasets nor pages.');
  return checked(definition, value);
}

export function parseDefinition(text: string): Definition {
  return definitionOf(parseJson(text));
}
