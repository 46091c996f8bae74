import { z } from 'zod';
import { atInput, countInput, flagInput, nodeKind, stamp } from './common';

export const LEVELS = ['tables', 'columns'] as const;

export const DEFAULT_DAYS = 90;
const MAX_DAYS = 3650;

export const unusedInput = z.object({
  level: z.enum(LEVELS).default('tables').describe('tables, or the columns of tables that are in use'),
  days: countInput.min(1).max(MAX_DAYS).default(DEFAULT_DAYS).describe('The length of the period'),
  at: atInput,
  catalog: z.string().trim().min(1).max(255).optional().describe('Judge only this catalog'),
  filter: z.string().max(200).optional().describe('List only those whose name or owner holds this text'),
  written: flagInput.default(false).describe('List only those that were written in the period'),
  limit: countInput.optional().describe('List at most this many; the totals stay exact'),
  offset: countInput.default(0).describe('Skip this many'),
});
export type UnusedInput = z.infer<typeof unusedInput>;

/** Days are UTC dates, and null where there is none on record. */
export const unusedItem = z.object({
  dataset: z.string(),
  column: z.string().nullable(),
  kind: nodeKind,
  owner: z.string().nullable(),
  last_use: z.string().nullable(),
  /** Of the table, also for a column. A view has none. */
  last_write: z.string().nullable(),
  still_written: z.boolean(),
  /** Of a table: the live datasets that were derived from it before the period, and whose edges still hold. */
  dependants: z.number().nullable(),
});
export type UnusedItem = z.infer<typeof unusedItem>;

export const unusedOutput = stamp.extend({
  level: z.enum(LEVELS),
  /** The period starts with this UTC day. */
  since: z.string(),
  /** The first and last day of the period that observed lineage reaches; null if it reaches none. */
  covered: z.object({ from: z.string(), to: z.string() }).nullable(),
  summary: z.string(),
  /** Tables or columns, in `catalog` if one is given. */
  total: z.object({ judged: z.number(), unused: z.number(), still_written: z.number() }),
  /** Every catalog with a table that the viewer may see. */
  catalogs: z.array(z.string()),
  /** Those that pass `filter` and `written`, before `offset` and `limit`. */
  matched: z.number(),
  /** Those still written first, then by name. */
  unused: z.array(unusedItem),
});
export type Unused = z.infer<typeof unusedOutput>;

export const UNUSED_QUESTIONS = {
  unused: {
    about: 'Tables or columns that nothing has read or derived from in a period',
    input: unusedInput,
    output: unusedOutput,
  },
};
