/** How one statement, view or dashboard makes its columns. It is stored as JSON, so fields may only be added. */
import { z } from 'zod';
import { USES, VALUE_TRANSFORMS } from './kinds';

const columnName = z.object({ dataset: z.string(), column: z.string() });
const use = columnName.extend({ use: z.enum(USES) });
const stepNumbers = z.array(z.number().int());

const source = columnName.extend({
  transform: z.enum(VALUE_TRANSFORMS),
  /** It passes through a function whose body is unknown, and which may ignore it. */
  opaque: z.literal(true).optional(),
});

/** One expression on the way to a column. Columns share steps, and a recursive CTE makes a cycle of them. */
const step = z.object({
  name: z.string(),
  /** The CTE, subquery, temporary view or function that holds it. */
  within: z.string().optional(),
  expression: z.string(),
  /** The steps and the columns of tables that it reads itself. */
  steps: stepNumbers,
  columns: z.array(columnName),
});

const derivedColumn = z.object({
  name: z.string(),
  /** Only where it is declared or explicitly cast. */
  type: z.string().optional(),
  sources: z.array(source),
  /** What steers this column alone, such as the condition of a `CASE`. */
  uses: z.array(use),
  /** Its last steps: one for each branch of a union, none where `*` copies it. */
  steps: stepNumbers,
  /** Of a metric: its place in `widgets`, and what it is called there. */
  widget: z.number().int().optional(),
  label: z.string().optional(),
  /** Of a metric that shows a measure or calculated field of another dataset: that field's formula. */
  formula: z.string().optional(),
});

/** One query of a dashboard's widget. Each has its own rows, so it has its own `uses`, `reads` and `gaps`. */
const widget = z.object({
  title: z.string(),
  page: z.string(),
  type: z.string(),
  uses: z.array(use),
  /** The columns without which its query fails, even if no metric needs them. */
  named: z.array(columnName),
  reads: z.array(z.string()),
  gaps: z.array(z.string()),
});

export const derivation = z.object({
  columns: z.array(derivedColumn),
  steps: z.array(step),
  /** What decides its rows. */
  uses: z.array(use),
  /** Columns that it names to no effect, as a CTE may. They make no edge, but it fails without them. */
  idle: z.array(columnName).optional(),
  reads: z.array(z.string()),
  /** What could not be resolved. With any, the text may name datasets that `reads` lacks. */
  gaps: z.array(z.string()),
  /** Its place among the statements of one text that write its target, where that matters. */
  place: z.number().int().optional(),
  /** Of a dashboard, whose columns are its metrics. */
  widgets: z.array(widget).optional(),
});

export type Derivation = z.infer<typeof derivation>;
export type DerivedColumn = z.infer<typeof derivedColumn>;
export type DerivationStep = z.infer<typeof step>;
export type DerivedWidget = z.infer<typeof widget>;

/** What decides the rows of one column: its widget if it is a metric, or else the whole statement. */
export function rowsOf(
  whole: Derivation,
  column: DerivedColumn,
): Pick<Derivation, 'uses' | 'reads' | 'gaps'> {
  return whole.widgets?.[column.widget ?? -1] ?? whole;
}
