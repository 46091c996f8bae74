/** What is kept of an event, under our names. The store holds these as JSON, so old ones must stay readable. */
import { z } from 'zod';
import { TRANSFORMS } from '@/lib/model/kinds';
import { RUN_EVENT_TYPES } from './wire-format';

const column = z.object({
  name: z.string(),
  type: z.string().optional(),
  comment: z.string().optional(),
  /** Whether it has fields of its own. */
  nested: z.literal(true).optional(),
});

/** A source column, the column that it feeds (null if it decides which rows), and how. */
const columnUse = z.tuple([z.string(), z.string().nullable(), z.enum(TRANSFORMS).nullable()]);

const dataset = z.object({ name: z.string(), symlinks: z.array(z.string()), columns: z.array(column) });

const output = dataset.extend({
  change: z.enum(['replace', 'drop', 'rename']).nullable(),
  renamedFrom: z.string().nullable(),
  lineage: z.array(z.object({ source: z.string(), uses: z.array(columnUse) })),
  /** Where the event says which datasets feed it, its inputs are not paired with it. */
  sources: z.array(z.string()).optional(),
});

/** Holds nothing that varies from run to run, so that the runs of a job share their bodies. */
export const eventBody = z.object({
  /** The job's name for people; null for a dataset event. */
  job: z.string().nullable(),
  inputs: z.array(dataset),
  outputs: z.array(output),
  /** What the job itself is said to take in. */
  reads: z.array(z.object({ source: z.string(), column: z.string().nullable() })).optional(),
  /** Set on an event of an export. `tables` feed its output beyond what their column lineage says. */
  restates: z.object({ reader: z.string(), defines: z.boolean(), tables: z.array(z.string()) }).optional(),
});

/** A job event or dataset event belongs to no run. It stands as a finished run of its own, with a made-up id. */
export const eventType = z.enum([...RUN_EVENT_TYPES, 'STATIC']);

const assertion = z.object({
  dataset: z.string(),
  name: z.string(),
  column: z.string().nullable(),
  outcome: z.enum(['passed', 'warned', 'failed']),
});

export const lineageEvent = z.object({
  runId: z.string(),
  process: z.string(),
  type: eventType,
  time: z.number(),
  body: eventBody,
  /** Outside the body, since they vary from run to run. Absent where there are none. */
  assertions: z.array(assertion).optional(),
});

export type LineageEvent = z.infer<typeof lineageEvent>;
export type EventBody = z.infer<typeof eventBody>;
export type EventDataset = z.infer<typeof dataset>;
export type EventOutput = z.infer<typeof output>;
export type EventAssertion = z.infer<typeof assertion>;
export type EventColumn = z.infer<typeof column>;
export type ColumnUse = z.infer<typeof columnUse>;
