import type { HitOrder } from '@/lib/graph/filed-hits';
import { compareNames } from '@/lib/model/names';
import type { VisibleColumns } from './visible-columns';
import type { VisibleNodes } from './visible-nodes';

/** By the order of a mask, which is made anew with it. */
const withHiddenNames = new WeakMap<object, Uint8Array>();

/** 1 for each dataset that is hidden or has a hidden alias, whose columns' ids lie where its name sorts. */
function hiddenNamesIn(nodes: VisibleNodes): Uint8Array {
  const known = withHiddenNames.get(nodes.inOrder());
  if (known) return known;
  const flags = new Uint8Array(nodes.size);
  nodes.canonical.forEach((dataset, id) => (flags[dataset] |= Number(!nodes.isShown(id))));
  withHiddenNames.set(nodes.inOrder(), flags);
  return flags;
}

/** It reads no column's name, since without the index a walk has not loaded them. */
export function hitOrderOf(nodes: VisibleNodes, columns: VisibleColumns): HitOrder {
  const hasHiddenName = hiddenNamesIn(nodes);
  return {
    rank: nodes.inOrder().rank,
    sortsColumnsOf: (dataset) => hasHiddenName[dataset] === 1,
    compareColumns(first, second) {
      if (!columns.isShown(first) || !columns.isShown(second)) return columns.compare(first, second);
      const { datasetOf } = columns;
      if (datasetOf[first] === datasetOf[second]) return first - second;
      return compareNames(nodes.key(datasetOf[first]), nodes.key(datasetOf[second])) || first - second;
    },
  };
}
