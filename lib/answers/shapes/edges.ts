import { z } from 'zod';
import { DIRECTIONS, EDGE_KINDS } from '@/lib/model/kinds';
import { atInput, flagInput, nameInput } from './common';

export const edgesInput = z.object({
  at: atInput,
  gone: flagInput.default(false).describe('Also list the edges that lead only to or from dropped datasets'),
});
export type EdgesInput = z.infer<typeof edgesInput>;

export const openLineageInput = edgesInput.extend({
  node: nameInput.optional().describe('Only the lineage around this dataset, job or dashboard'),
  direction: z
    .enum([...DIRECTIONS, 'both'])
    .default('both')
    .describe('Which way to go from it'),
  depth: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe('How many steps to go from it; without this, all'),
});
export type OpenLineageInput = z.infer<typeof openLineageInput>;

export const edge = z.object({
  source_dataset: z.string(),
  source_column: z.string().nullable(),
  target_dataset: z.string(),
  target_column: z.string().nullable(),
  kind: z.enum(EDGE_KINDS),
});
export type Edge = z.infer<typeof edge>;
