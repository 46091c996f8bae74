import type { Tables } from '@/lib/server/exports/tabular';

export const HEALTH_TABLES: Tables = {
  coverage: ({ tables }) => ({
    columns: ['dataset', 'column', 'orphan', 'critical'],
    pages: [
      tables.flatMap(({ name, critical, columns }) =>
        columns.map((each) => ({ dataset: name, critical, ...each })),
      ),
    ],
  }),
};
