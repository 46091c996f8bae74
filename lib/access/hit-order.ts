import type { HitOrder } from '@/lib/graph/filed-hits';
import { compareNames } from '@/lib/model/names';
import type { VisibleColumns } from './visible-columns';
import type { VisibleNodes } from './visible-nodes';

/** It reads no column's name, since without the index a walk has not loaded them. */
export function hitOrderOf(nodes: VisibleNodes, columns: VisibleColumns): HitOrder {
  return {
    rank: nodes.inOrder().rank,
    // The ids of a hidden alias's columns come before or after the table's own, as its name does.
    sortsColumnsOf: (dataset) => !nodes.members(dataset).every(nodes.isShown),
    compareColumns(first, second) {
      if (!columns.isShown(first) || !columns.isShown(second)) return columns.compare(first, second);
      const { datasetOf } = columns;
      if (datasetOf[first] === datasetOf[second]) return first - second;
      return compareNames(nodes.key(datasetOf[first]), nodes.key(datasetOf[second])) || first - second;
    },
  };
}
