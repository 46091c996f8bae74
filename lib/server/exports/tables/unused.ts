import { unusedItem } from '@/lib/answers/shapes/unused';
import type { Tables } from '@/lib/server/exports/tabular';

export const UNUSED_TABLES: Tables = {
  unused: ({ unused }) => ({ columns: Object.keys(unusedItem.shape), pages: [unused] }),
};
