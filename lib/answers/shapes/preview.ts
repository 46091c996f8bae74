import { z } from 'zod';
import { importReport } from '@/lib/model/import-report';
import { nodeRef } from './common';
import { edge } from './edges';

/** Each list has the first few of what `total` counts. */
export const importPreview = importReport
  .pick({ files: true, skipped: true, failures: true, gaps: true, unread: true, dashboards: true })
  .extend({
    summary: z.string(),
    total: z.object({
      datasets: z.number(),
      known: z.number(),
      edges: z.number(),
      replaced: z.number(),
      ending: z.number(),
      gone: z.number(),
    }),
    systems: z.array(
      z.object({ system: z.string(), datasets: z.number(), jobs: z.number(), consumers: z.number() }),
    ),
    datasets: z.array(
      nodeRef.extend({
        meets: z.string().nullable().describe('The known dataset that it is, or lies under'),
        aliases: z.array(z.string()).describe('The other names that the files give it'),
      }),
    ),
    edges: z.array(edge),
    replaces: z
      .array(
        nodeRef.extend({
          by: z.string().nullable().describe('Who imported it last, if it is a declared file'),
          edges: z.number().describe('What it states now'),
          ending: z.number().describe('Those of them that the files no longer state'),
        }),
      )
      .describe('Earlier versions of the same files, jobs and reports'),
    gone: z.array(z.string()).describe('Known tables that the files drop, or leave out of a listing'),
    has_runs: z.boolean().describe('Whether the files have writes, which may end earlier edges too'),
  });
export type ImportPreview = z.infer<typeof importPreview>;
