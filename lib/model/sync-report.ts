import { z } from 'zod';

export const syncReport = z.object({
  batches: z.number(),
  rows: z.number(),
  newWrites: z.number(),
  newColumns: z.number(),
  newEdges: z.number(),
  /** What could not be read, what that costs, and the fix. */
  gaps: z.array(z.string()),
});
