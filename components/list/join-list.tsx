import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import type { PageInput } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { described, spokenName } from '@/components/ui/node-row';
import { PAGE_SIZE } from '@/components/view/use-traces';
import type { View } from '@/components/view/use-view';
import type { Uses } from '@/lib/answers/shapes/derivation';
import { usePages } from './use-pages';
import { type Row, VirtualList } from './virtual-list';

export function usesPage(view: View, page = 0, filter = ''): PageInput<'uses'> {
  return {
    ...view.walk,
    direction: view.direction,
    filter: filter || null,
    limit: PAGE_SIZE,
    offset: page * PAGE_SIZE,
  };
}

/** Shows the end that the trace lacks, and selects the edge. */
function rowOf({ direction, source, target }: Uses['uses'][number]): Row {
  const column = described(source);
  const isUp = direction === 'up';
  return {
    ...(isUp ? column : target),
    selection: { from: column.name, name: target.name },
    spoken: `${spokenName(column)} decides the rows of ${spokenName(target)}`,
    mark: (
      <span className="max-w-28 text-right text-2xs *:block *:truncate">
        <span>{isUp ? 'decides rows of' : 'rows decided by'}</span>
        <span className="font-mono">
          {isUp ? target.label : spokenName({ ...column, name: source.column })}
        </span>
      </span>
    ),
  };
}

/** The joins and filters along a column's trace. */
export function JoinList({ view, label }: { view: View; label: string }): ReactNode {
  const [filter] = useDebounce(view.filter.trim(), 150);
  const { head, pageWith, onRange } = usePages('uses', (page) => usesPage(view, page, filter));
  return (
    <Awaited answer={head}>
      {({ matched }) => (
        <VirtualList
          key={filter}
          view={view}
          label={label}
          count={matched}
          empty="No join or filter is on record here. They are known only from SQL and OpenLineage."
          rowAt={(index) => {
            const use = pageWith(index)?.uses[index % PAGE_SIZE];
            return use && rowOf(use);
          }}
          onRange={onRange}
        />
      )}
    </Awaited>
  );
}
