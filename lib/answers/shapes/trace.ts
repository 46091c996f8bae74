import { z } from 'zod';
import { DIRECTIONS } from '@/lib/model/kinds';
import { atInput, countInput, nameInput, nodeKind, nodeRef, stamp } from './common';

export const walkInput = z.object({
  node: nameInput.describe('catalog.schema.table[.column], or the URI of an outside dataset or a dashboard'),
  at: atInput,
  depth: countInput.min(1).optional().describe('Stop after this many hops'),
});

export const traceInput = walkInput.extend({
  direction: z.enum(DIRECTIONS).default('down').describe('up to the sources, or down to the dependants'),
  limit: countInput.optional().describe('List at most this many nodes; the totals stay exact'),
  offset: countInput.default(0).describe('Skip this many nodes'),
  filter: z.string().max(200).optional().describe('List only nodes whose name holds this text'),
  sort: z.enum(['depth', 'name']).default('depth').describe('The order of the nodes'),
});
export type TraceInput = z.infer<typeof traceInput>;

/** The root under its present name, whichever spelling or alias was asked for. */
export const root = z.object({
  name: z.string(),
  label: z.string(),
  dataset: z.string(),
  column: z.string().nullable(),
  kind: nodeKind,
  gone: z.boolean(),
});
export type Root = z.infer<typeof root>;

export const traceNode = z.object({
  dataset: z.string(),
  column: z.string().nullable(),
  depth: z.number(),
  gone: z.boolean(),
  kind: nodeKind,
});
export type TraceNode = z.infer<typeof traceNode>;

export const traceOutput = stamp.extend({
  root,
  direction: z.enum(DIRECTIONS),
  /** The answer in one line, with names in backticks. */
  summary: z.string(),
  total: z.object({ datasets: z.number(), columns: z.number() }),
  /** Nodes that pass `filter`, before `offset` and `limit`. */
  matched: z.number(),
  nodes: z.array(traceNode),
  /** Whether the walk led back to the root. */
  cycle: z.boolean(),
  /** What wrote the edges walked and, downstream, what reads the root or a node. Each list obeys `limit`. */
  processes: z.array(nodeRef),
  consumers: z.array(nodeRef),
  total_processes: z.number(),
  total_consumers: z.number(),
});
export type Trace = z.infer<typeof traceOutput>;
