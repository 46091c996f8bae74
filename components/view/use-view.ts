import {
  type inferParserType,
  parseAsBoolean,
  parseAsInteger,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
  type SetValues,
  useQueryStates,
} from 'nuqs';
import { useCallback, useMemo } from 'react';
import { isHidden } from '@/components/wording/hidden';
import { DIRECTIONS, type Direction, roleOf } from '@/lib/model/kinds';
import { impliedKind, isMetricName } from '@/lib/model/names';

const PARAMETERS = {
  node: parseAsString.withDefault(''),
  direction: parseAsStringLiteral([...DIRECTIONS, 'both']).withDefault('both'),
  depth: parseAsInteger,
  at: parseAsString,
  /** The earlier time of a comparison, and the page of its list. */
  since: parseAsString,
  page: parseAsInteger.withDefault(1),
  /** Whether a column's trace shows its joins and filters. By default it draws those downstream. */
  uses: parseAsBoolean,
  open: parseAsNativeArrayOf(parseAsString),
  selected: parseAsString,
  from: parseAsString,
  list: parseAsStringLiteral([...DIRECTIONS, 'processes', 'consumers', 'uses']),
  sort: parseAsStringLiteral(['depth', 'name']).withDefault('depth'),
  // Typing adds no steps to go back through.
  filter: parseAsString.withDefault('').withOptions({ history: 'replace' }),
};

/** A node, or with `from`, the edge from that node to this one. */
export interface Selection {
  name: string;
  from?: string | null;
}

/** All that the explorer shows is in the URL; this reads and changes it. */
export interface View extends inferParserType<typeof PARAMETERS> {
  /** What every question about this view shares. */
  walk: { node: string; depth: number | null; at: string | null };
  directions: readonly Direction[];
  selection: Selection | null;
  change: SetValues<typeof PARAMETERS>;
  select: (selection: Selection | null) => void;
  /** Nothing can be traced from a placeholder, so that is selected instead. */
  traceFrom: (node: string) => void;
}

export function useView(): View {
  const [state, change] = useQueryStates(PARAMETERS, { history: 'push' });
  const { node, depth, at, selected, from } = state;
  // Nothing lies below a dashboard or its metrics.
  const direction = isMetricName(node) || roleOf(impliedKind(node)) === 'consumer' ? 'up' : state.direction;
  return {
    ...state,
    direction,
    walk: { node, depth, at },
    directions: direction === 'both' ? DIRECTIONS : [direction],
    selection: useMemo(() => (selected ? { name: selected, from } : null), [selected, from]),
    change,
    select: useCallback(
      (selection) => void change({ selected: selection?.name ?? null, from: selection?.from ?? null }),
      [change],
    ),
    traceFrom: (root) =>
      void change(
        isHidden(root)
          ? { selected: root, from: null }
          : { node: root, open: null, selected: null, from: null, list: null, filter: null, page: null },
      ),
  };
}
