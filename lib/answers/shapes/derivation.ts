import { z } from 'zod';
import { DIRECTIONS, ORIGINS, USES, VALUE_TRANSFORMS } from '@/lib/model/kinds';
import { atInput, countInput, nameInput, nodeKind, nodeRef, stamp } from './common';
import { disagreement, sqlText } from './sql';
import { root, traceInput, walkInput } from './trace';

const columnRef = z.object({ dataset: z.string(), column: z.string(), kind: nodeKind });
export type ColumnRef = z.infer<typeof columnRef>;

/** Of an edge with a hidden end, only the ends are told. */
const input = columnRef.extend({
  origins: z.array(z.enum(ORIGINS)),
  transforms: z.array(z.enum(VALUE_TRANSFORMS)),
  /** It passes through a function whose body is unknown. */
  opaque: z.boolean(),
  disagreement: disagreement.nullable(),
});
export type TransformationInput = z.infer<typeof input>;

const usedColumn = columnRef.extend({ uses: z.array(z.enum(USES)) });
export type UsedColumn = z.infer<typeof usedColumn>;

/** What one process does to make a column. */
export const transformation = z.object({
  process: nodeRef,
  origins: z.array(z.enum(ORIGINS)),
  /** When the newest of its statements and edges was first seen. */
  since: z.string(),
  inputs: z.array(input),
  /** With no inputs, as for a count of rows: the other datasets that its SQL reads. */
  rows_of: z.array(nodeRef),
  /**
   * Several where statements add to one another, in the order in which they last ran. None where no SQL is on
   * record, or, if there are no inputs either, where the process only deletes rows.
   */
  sql: z.array(sqlText),
  /** The columns that decide its rows, or steer its value. */
  uses: z.array(usedColumn),
});
export type Transformation = z.infer<typeof transformation>;

export const derivedField = columnRef.extend({
  /** 0 for a source field; otherwise one more than the latest of its inputs. Columns on a cycle share a stage. */
  stage: z.number(),
  cycle: z.boolean(),
  gone: z.boolean(),
  transformations: z.array(transformation),
  /** Datasets that flow into its dataset by columns unknown, and so may feed it too. */
  unknown_from: z.array(nodeRef),
});
export type DerivedField = z.infer<typeof derivedField>;

export const expressionInput = z.object({
  node: nameInput.describe('A column, or a metric of a dashboard'),
  at: atInput,
});
export type ExpressionInput = z.infer<typeof expressionInput>;

export const expressionOutput = stamp.extend({ root, transformations: z.array(transformation) });
export type ExpressionAnswer = z.infer<typeof expressionOutput>;

export const derivationInput = expressionInput.extend({
  limit: countInput.optional().describe('List at most this many columns; the totals stay exact'),
  offset: countInput.default(0).describe('Skip this many columns'),
});
export type DerivationInput = z.infer<typeof derivationInput>;

export const derivationOutput = stamp.extend({
  root,
  summary: z.string(),
  /** `columns` counts the source fields and the root too. */
  total: z.object({ columns: z.number(), sources: z.number(), stages: z.number() }),
  /** By stage, so the source fields come first and the root last. */
  columns: z.array(derivedField),
});
export type DerivationAnswer = z.infer<typeof derivationOutput>;

export const usesInput = walkInput.extend({
  direction: z
    .enum([...DIRECTIONS, 'both'])
    .default('both')
    .describe('up, down or both'),
  limit: countInput.optional().describe('List at most this many uses; the total stays exact'),
  offset: countInput.default(0).describe('Skip this many uses'),
  filter: traceInput.shape.filter,
});
export type UsesInput = z.infer<typeof usesInput>;

export const usesOutput = stamp.extend({
  root,
  total: z.number(),
  /** Those that pass `filter`. */
  matched: z.number(),
  uses: z.array(z.object({ direction: z.enum(DIRECTIONS), source: columnRef, target: nodeRef })),
});
export type Uses = z.infer<typeof usesOutput>;

export const DERIVATION_QUESTIONS = {
  derivation: {
    about: 'Every source field and transformation behind a column, in order; `provenance` has the runs',
    input: derivationInput,
    output: derivationOutput,
  },
  expression: {
    about: 'How one column is made from its inputs',
    input: expressionInput,
    output: expressionOutput,
  },
  uses: {
    about: "The joins and filters along a column's trace: which column decides the rows of which dataset",
    input: usesInput,
    output: usesOutput,
  },
};
