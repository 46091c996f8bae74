import { z } from 'zod';
import { EDGE_KINDS } from '@/lib/model/kinds';
import { atInput, flagInput } from './common';

export const edgesInput = z.object({
  at: atInput,
  gone: flagInput.default(false).describe('Also list the edges that lead only to or from dropped datasets'),
});
export type EdgesInput = z.infer<typeof edgesInput>;

export const edge = z.object({
  source_dataset: z.string(),
  source_column: z.string().nullable(),
  target_dataset: z.string(),
  target_column: z.string().nullable(),
  kind: z.enum(EDGE_KINDS),
});
export type Edge = z.infer<typeof edge>;
