import { z } from 'zod';
import { UNITS } from '@/lib/model/units';
import { countInput, flagInput, nameInput, nodeRef, stamp } from './common';

export const COVERAGE_LISTS = ['uncovered', 'orphans'] as const;

const coverageInput = z.object({
  list: z
    .enum(COVERAGE_LISTS)
    .default('uncovered')
    .describe('uncovered, the columns with no known source; or orphans, those with no lineage at all'),
  critical: flagInput.default(false).describe('List only critical datasets'),
  filter: z.string().max(200).optional().describe('List only tables whose name holds this text'),
  limit: countInput.max(1000).default(50).describe('List at most this many tables; the totals stay exact'),
  offset: countInput.default(0).describe('Skip this many'),
});
export type CoverageInput = z.infer<typeof coverageInput>;

/** `listed` is all columns, and `columns` those that should have a source. */
const sums = z.object({
  tables: z.number(),
  listed: z.number(),
  columns: z.number(),
  covered: z.number(),
  orphans: z.number(),
});

const coverageOutput = stamp.extend({
  summary: z.string(),
  /** On a large store the counts may be some minutes old. The names of columns never are. */
  counted_at: z.string(),
  total: sums,
  critical: sums,
  /** The tables that pass the filters, before `offset` and `limit`. */
  matched: z.number(),
  /** Critical ones first, then those that lack most. */
  tables: z.array(
    nodeRef.extend({
      critical: z.boolean(),
      listed: z.number(),
      columns: z.array(z.object({ column: z.string(), orphan: z.boolean() })),
    }),
  ),
});
export type CoverageAnswer = z.infer<typeof coverageOutput>;

const missingInput = z.object({ node: nameInput.describe('A table or view, which need not be known') });
export type MissingInput = z.infer<typeof missingInput>;

const reason = z.object({
  kind: z.enum([
    'hive_metastore',
    'left_out',
    'unknown',
    'gone',
    'source_failing',
    'source_lagging',
    'renamed',
    'never_written',
    'no_definition',
    'not_rewritten',
    'dated_ahead',
    'unpaired_run',
    'no_source',
    'loaded_from_outside',
    'by_path',
    'code',
    'no_column_facet',
    'declared_by_table',
    'no_sql',
    'sql_unread',
    'no_schema',
    'no_source_column',
    'never_read',
  ]),
  /** One sentence. */
  cause: z.string(),
  /** What the store holds that points to it. */
  evidence: z.string(),
  fix: z.string(),
});
export type Reason = z.infer<typeof reason>;

const missingOutput = stamp.extend({
  summary: z.string(),
  /** Null where the name is not known, or not visible. */
  dataset: nodeRef.nullable(),
  /** Of what lies upstream. `entry` is a table at which data enters the catalog. */
  state: z.enum(['complete', 'partial', 'missing', 'entry', 'unknown']),
  /** The columns of its schema with no known source. */
  columns: z.array(z.string()),
  /** The likeliest first. */
  reasons: z.array(reason),
});
export type Missing = z.infer<typeof missingOutput>;

export const HEALTH_QUESTIONS = {
  coverage: {
    about: 'How many columns have lineage, and which have none',
    input: coverageInput,
    output: coverageOutput,
  },
  missing: {
    about: 'Why a table lacks lineage, and the fix',
    input: missingInput,
    output: missingOutput,
  },
};

const measure = z.object({
  name: z.string(),
  group: z.enum(['freshness', 'sync', 'coverage', 'server']),
  label: z.string(),
  unit: z.enum(UNITS),
  /** Null where nothing has been measured lately. */
  value: z.number().nullable(),
  target: z.number(),
  bound: z.enum(['at_least', 'at_most']),
  met: z.boolean().nullable(),
  detail: z.string(),
  /** Of freshness: the source's lag, where `value` is Headwater's, and how long it has gone unread. */
  source_lag: z.number().nullable().optional(),
  behind: z.number().nullable().optional(),
  /** Oldest first. */
  points: z.array(z.object({ at: z.string(), value: z.number(), source_lag: z.number().optional() })),
});
export type Measure = z.infer<typeof measure>;

export const DEFAULT_STATUS_DAYS = 30;

const statusInput = z.object({
  days: countInput.min(1).max(400).default(DEFAULT_STATUS_DAYS).describe('How far back the history goes'),
});

const statusOutput = stamp.extend({
  summary: z.string(),
  /** `unknown` where no target is missed, but nothing says that the lineage is current. */
  state: z.enum(['ok', 'attention', 'unknown']),
  from: z.string(),
  /** Those of the groups `sync` and `server`, the share of SQL read and the errors are for admins alone. */
  measures: z.array(measure),
  /** The latest distinct failures of the period. */
  errors: z.array(z.object({ kind: z.string(), at: z.string(), count: z.number(), message: z.string() })),
});
export type Status = z.infer<typeof statusOutput>;

export const HEALTH_OPERATIONS = {
  status: {
    about: 'Whether the lineage is current and whole: each measure against its target',
    method: 'GET',
    needs: 'read',
    input: statusInput,
    output: statusOutput,
  },
} as const;
