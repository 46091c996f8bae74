import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { Awaited } from '@/components/states/awaited';
import { described } from '@/components/ui/node-row';
import { PAGE_SIZE, tracePage } from '@/components/view/use-traces';
import type { View } from '@/components/view/use-view';
import type { Direction } from '@/lib/model/kinds';
import { usePages } from './use-pages';
import { VirtualList } from './virtual-list';

interface Props {
  view: View;
  direction: Direction;
  label: string;
}

/** Every node of a trace. The server sorts and filters, and sends only the pages on screen. */
export function NodeList({ view, direction, label }: Props): ReactNode {
  const [filter] = useDebounce(view.filter.trim(), 150);
  const { head, pageWith, onRange } = usePages('trace', (page) =>
    tracePage(view, direction, page, view.sort, filter),
  );
  return (
    <Awaited answer={head}>
      {(trace) => (
        <VirtualList
          key={`${view.sort} ${filter}`}
          view={view}
          label={label}
          count={trace.matched}
          empty={`No lineage on record leads ${direction === 'up' ? 'to' : 'from'} here.`}
          rowAt={(index) => {
            const node = pageWith(index)?.nodes[index % PAGE_SIZE];
            return node && { ...node, ...described(node) };
          }}
          onRange={onRange}
        />
      )}
    </Awaited>
  );
}
