import { useQueries } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import { answerQuery, useAnswer } from '@/components/api/use-answer';
import { PAGE_SIZE, tracePage } from '@/components/explorer/use-traces';
import type { View } from '@/components/explorer/use-view';
import { Awaited } from '@/components/states/awaited';
import { Failure } from '@/components/states/failure';
import { described } from '@/components/ui/node-row';
import type { Direction } from '@/lib/model/kinds';
import { VirtualList } from './virtual-list';

interface Props {
  view: View;
  direction: Direction;
  label: string;
}

/** Every node of a trace. The server sorts and filters, and sends only the pages on screen. */
export function NodeList({ view, direction, label }: Props): ReactNode {
  const [filter] = useDebounce(view.filter.trim(), 150);
  const [firstPage, setFirstPage] = useState(0);
  const [lastPage, setLastPage] = useState(0);
  // Dragging the scroll bar passes many pages that nobody reads.
  const [first] = useDebounce(firstPage, 60);
  const [last] = useDebounce(lastPage, 60);

  const head = useAnswer('trace', tracePage(view, direction, 0, view.sort, filter), { keepLast: true });
  const wanted = [...new Set([first, last])].filter((page) => page > 0);
  const pages = useQueries({
    queries: wanted.map((page) => answerQuery('trace', tracePage(view, direction, page, view.sort, filter))),
  });
  const failed = pages.find((page) => page.error);
  if (failed?.error) return <Failure error={failed.error} retry={() => void failed.refetch()} />;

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
            const page = Math.floor(index / PAGE_SIZE);
            const node = (page === 0 ? trace : pages[wanted.indexOf(page)]?.data)?.nodes[index % PAGE_SIZE];
            return node && { ...node, ...described(node) };
          }}
          onRange={(firstRow, lastRow) => {
            setFirstPage(Math.floor(firstRow / PAGE_SIZE));
            setLastPage(Math.floor(lastRow / PAGE_SIZE));
          }}
        />
      )}
    </Awaited>
  );
}
