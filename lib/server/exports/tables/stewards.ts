import { decisionRow, suggestion } from '@/lib/answers/shapes/stewards';
import type { Tables } from '@/lib/server/exports/tabular';

export const STEWARD_TABLES: Tables = {
  'pii-decisions': ({ decisions }) => ({
    columns: Object.keys(decisionRow.shape),
    pages: [
      decisions.map((row) => ({ ...row, classes: row.classes.join(' '), changes: row.changes.join(' ') })),
    ],
  }),
  'pii-suggestions': ({ suggestions }) => ({ columns: Object.keys(suggestion.shape), pages: [suggestions] }),
  'pii-uses': ({ uses }) => ({
    columns: ['dataset', 'column', 'status', 'classes', 'target', 'uses'],
    pages: [
      uses.map((row) => ({
        ...row,
        classes: row.classes.join(' '),
        target: row.target.name,
        uses: row.uses.join(' '),
      })),
    ],
  }),
};
