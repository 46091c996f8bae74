import { edge } from '@/lib/answers/shapes/edges';
import type { Tables } from '@/lib/server/exports/tabular';

export const CHANGES_TABLES: Tables = {
  changes: ({ changes }) => ({
    columns: [
      'at',
      'after',
      'kind',
      'dataset',
      'column',
      'from',
      'to',
      'evidence',
      'summary',
      'impact',
      'impact_at',
      'process',
    ],
    pages: [
      changes.map(({ dataset, impact, expression, ...change }) => ({
        ...change,
        dataset: dataset.name,
        impact: impact?.summary ?? null,
        impact_at: impact?.at ?? null,
        process: expression?.process.name ?? null,
      })),
    ],
  }),
  diff: ({ edges }) => ({ columns: ['change', ...Object.keys(edge.shape)], pages: [edges] }),
};
