import { z } from 'zod';
import { EDGE_KINDS, ORIGINS, TRANSFORMS } from '@/lib/model/kinds';
import { atInput, countInput, nameInput, nodeRef, runState, stamp } from './common';
import { note } from './declared';
import { disagreement, sqlText } from './sql';
import { widget } from './metrics';
import { root } from './trace';

const tag = z.object({ name: z.string(), value: z.string().nullable() });
/** An https link into the right Databricks workspace, where that is known. */
const link = z.string().nullable();

export const datasetInput = z.object({
  node: nameInput.describe('A table, view or other dataset'),
  at: atInput,
});
export type DatasetInput = z.infer<typeof datasetInput>;

const use = z.object({ process: nodeRef, last_seen: z.string(), by: z.string().nullable() });

const otherName = z.object({
  name: z.string(),
  evidence: z.enum(['location', 'symlink', 'rename', 'staging', 'declared', 'rule', 'merge']),
  /** The prefix of a rule. */
  rule: z.string().nullable(),
  /** Of a merge; of a rule too for those who see everything. */
  by: z.string().nullable(),
  since: z.string().nullable(),
});
export type OtherName = z.infer<typeof otherName>;

export const datasetOutput = stamp.extend({
  root,
  owner: z.string().nullable(),
  comment: z.string().nullable(),
  storage: z.string().nullable(),
  url: link,
  tags: z.array(tag),
  /** Other names and paths that evidence has joined to it. */
  aliases: z.array(z.string()),
  /** The same, each with its evidence. */
  other_names: z.array(otherName),
  columns: z.array(
    z.object({
      column: z.string(),
      type: z.string().nullable(),
      comment: z.string().nullable(),
      tags: z.array(tag),
      /** Lineage names it, but the schema of that time does not. */
      unlisted: z.boolean(),
    }),
  ),
  /** Newest first, at most 200 each. `current` is false once none of that process's edges into it holds. */
  writers: z.array(use.extend({ current: z.boolean() })),
  readers: z.array(use),
  total_writers: z.number(),
  total_readers: z.number(),
});
export type DatasetDetails = z.infer<typeof datasetOutput>;

export const processInput = z.object({
  node: nameInput.describe('A job, pipeline, notebook or dashboard, such as job://<workspace id>/<job id>'),
  at: atInput,
  limit: countInput.min(1).max(500).default(50).describe('List at most this many runs'),
});
export type ProcessInput = z.infer<typeof processInput>;

export const processOutput = stamp.extend({
  process: nodeRef,
  workspace: z.string().nullable(),
  owner: z.string().nullable(),
  comment: z.string().nullable(),
  deleted: z.boolean(),
  url: link,
  /** By the edges that hold at `at`. */
  reads: z.array(nodeRef),
  writes: z.array(nodeRef),
  /** Newest first. */
  runs: z.array(
    z.object({
      id: z.string(),
      state: runState.nullable(),
      started: z.string(),
      ended: z.string().nullable(),
      url: link,
      reads: z.array(nodeRef),
      writes: z.array(nodeRef),
    }),
  ),
  more_runs: z.boolean(),
  /** Of a dashboard whose definition is known. */
  widgets: z.array(widget),
});
export type ProcessDetails = z.infer<typeof processOutput>;

export const evidenceInput = z.object({
  source: nameInput.describe('A column, or a dataset for all its edges to the target'),
  target: nameInput.describe('A column, dataset, process or consumer'),
  at: atInput,
  limit: countInput.optional().describe('List at most this many; the total stays exact'),
  offset: countInput.default(0).describe('Skip this many'),
});
export type EvidenceInput = z.infer<typeof evidenceInput>;

/** What one process says of one kind of edge between the two. */
export const evidenceItem = z.object({
  kind: z.enum(EDGE_KINDS),
  transforms: z.array(z.enum(TRANSFORMS)),
  /** Unity Catalog where it is one of `origins`, which has all that state the edge. */
  origin: z.enum(ORIGINS),
  origins: z.array(z.enum(ORIGINS)),
  disagreement: disagreement.nullable(),
  /** The steps from the source to the target column; where the SQL lacks the edge, all those of the column. */
  sql: z.array(sqlText),
  /** The source passes through a function whose body is unknown. */
  opaque: z.boolean(),
  process: nodeRef.extend({ url: link }),
  /** The names that the source used, where they are a staging table, a path or an old name. */
  via: z.array(z.string()),
  /** Seen only as a table under a view whose own lineage is unknown. */
  through_view: z.boolean(),
  first_seen: z.string(),
  last_seen: z.string(),
  learnt: z.string(),
  /** Writes that stated it, or for a read, days on which it was read. */
  observations: z.number(),
  /** The process has since written the target without this edge. */
  not_repeated: z.boolean(),
  run: z.object({ id: z.string(), url: link }).nullable(),
  statement: z
    .object({
      id: z.string(),
      type: z.string().nullable(),
      duration_ms: z.number().nullable(),
      url: link,
    })
    .nullable(),
  by: z.string().nullable(),
  /** Of a declaration: who says so and why, and who imported it if it is a file. */
  declared: z.object({ imported_by: z.string().nullable(), notes: z.array(note) }).nullable(),
});
export type EvidenceItem = z.infer<typeof evidenceItem>;

export const evidenceOutput = stamp.extend({
  source: root,
  target: root,
  total: z.number(),
  evidence: z.array(evidenceItem),
});
export type Evidence = z.infer<typeof evidenceOutput>;
