import { z } from 'zod';

const remark = z.object({ path: z.string(), line: z.number(), column: z.number(), message: z.string() });

export const importReport = z.object({
  files: z.array(
    z.object({
      path: z.string(),
      format: z
        .string()
        .describe('A system table, or a format such as openlineage, sql, dashboard, declared_edges or dbt'),
      records: z.number().describe('Rows, events, statements, metrics, jobs or models'),
    }),
  ),
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
  failures: z.array(remark).describe('Statements that could not be read'),
  gaps: z.array(remark).describe('What is unknown of statements that were read'),
  unread: z
    .array(z.object({ path: z.string(), message: z.string() }))
    .describe('What could not be read in the files of other systems'),
  dashboards: z
    .array(z.object({ path: z.string(), name: z.string(), gaps: z.array(z.string()) }))
    .describe('The name that each has here, and what is unknown of its metrics'),
  kept: z
    .array(z.object({ path: z.string(), dataset: z.string() }))
    .describe('Earlier lineage that stays, since a statement that names its table could not be read'),
  taken_over: z
    .array(z.object({ path: z.string(), from: z.string() }))
    .default([])
    .describe('Declared files that replaced what someone else had imported from the same path'),
  warning: z.string().optional().describe('Of facts that are older than what pruning has left whole'),
  rows: z.number().describe('Rows of lineage read, repeats included'),
  newWrites: z.number(),
  newColumns: z.number(),
  newEdges: z.number(),
});
export type ImportReport = z.input<typeof importReport>;

/** As editors and terminals link it. */
export function placeOf({ path, line, column }: z.infer<typeof remark>): string {
  return `${path}:${line}:${column}`;
}
