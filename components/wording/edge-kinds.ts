import type { EdgeKind } from '@/lib/model/kinds';

export const EDGE_LABELS: Record<EdgeKind, string> = {
  direct: 'Value flows',
  indirect: 'Join or filter',
  table: 'Columns unknown',
  read: 'Read',
};
