import { notedEdge } from '@/lib/answers/shapes/declared';
import type { Tables } from '@/lib/server/exports/tabular';

export const DECLARED_TABLES: Tables = {
  declarations: ({ declarations }) => ({
    columns: ['name', 'revision', 'state', 'label', 'source', 'target', 'authors', 'changed_by', 'reason'],
    pages: [
      declarations.map((row) => ({
        ...row,
        source: row.source?.name ?? null,
        target: row.target?.name ?? null,
        authors: row.authors.join('; '),
      })),
    ],
  }),
  declaration: ({ edges }) => ({ columns: Object.keys(notedEdge.shape), pages: [edges] }),
};
