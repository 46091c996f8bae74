import { z } from 'zod';
import { atInput, countInput, nodeRef } from './common';

export const treeInput = z.object({
  system: z.string().optional().describe('A catalog or outside system; left out, they are listed'),
  schema: z.string().optional().describe('A schema or folder of it; left out, they are listed'),
  at: atInput,
  limit: countInput.optional().describe('List at most this many; the total stays exact'),
  offset: countInput.default(0).describe('Skip this many'),
});
export type TreeInput = z.infer<typeof treeInput>;

export const treeOutput = z.object({
  /** The length of the one list that a level has, before `offset` and `limit`. */
  matched: z.number(),
  /** Systems, or the schemas of one. A name may be empty. */
  branches: z.array(z.object({ name: z.string(), datasets: z.number(), outside: z.boolean() })),
  /** The datasets of one schema. */
  datasets: z.array(nodeRef.extend({ gone: z.boolean() })),
});
export type Tree = z.infer<typeof treeOutput>;
