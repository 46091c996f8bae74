import * as Tabs from '@radix-ui/react-tabs';
import { useQueries } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import { answerQuery, useAnswer } from '@/components/api/use-answer';
import { type Row, VirtualList } from '@/components/list/virtual-list';
import { Awaited } from '@/components/states/awaited';
import { Failure } from '@/components/states/failure';
import { FilterInput } from '@/components/ui/filter-input';
import { spokenName } from '@/components/ui/node-row';
import type { Impact } from '@/lib/answers/shapes/impact';
import { formatCount } from '@/lib/model/wording';
import { describedHit, type Hit } from './hits';
import { type List, LISTS, PAGE_SIZE, pageOf } from './impact-question';
import { SeverityLabel } from './severity';
import type { ImpactView } from './use-impact-view';
import { WhomToTell } from './whom-to-tell';

const LABELS: Record<List, string> = {
  affected: 'Data',
  processes: 'Jobs',
  consumers: 'Consumers',
  owners: 'Whom to tell',
};

/** Everything affected, of which the picture draws a part. */
export function ImpactLists({ view }: { view: ImpactView }): ReactNode {
  const first = useAnswer('impact', pageOf(view.narrowed, 0), { keepLast: true });
  const matched = first.data?.matched;
  const tab = view.list ?? LISTS.find((list) => matched?.[list]) ?? 'affected';
  return (
    <Tabs.Root
      value={tab}
      onValueChange={(list) => list !== tab && view.set({ list: list as List })}
      className="flex w-full shrink-0 flex-col md:w-80 md:border-r xl:w-96"
    >
      <Tabs.List aria-label="What is affected" className="flex border-b px-2">
        {LISTS.map((list) => (
          <Tabs.Trigger
            key={list}
            value={list}
            className="grid p-2 text-left text-muted hover:text-ink aria-selected:text-ink aria-selected:shadow-[0_-2px_inset_var(--accent)]"
          >
            <span className="text-2xs">{LABELS[list]}</span>{' '}
            <span className="font-semibold tabular-nums">{matched ? formatCount(matched[list]) : '…'}</span>
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <Tabs.Content value={tab} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
        <div className="flex px-3 py-2">
          <FilterInput
            label="Filter by name or owner"
            value={view.filter}
            onChange={(filter) => view.set({ filter })}
          />
        </div>
        <Awaited answer={first}>
          {(impact) =>
            tab === 'owners' ? (
              <WhomToTell view={view} first={impact} />
            ) : (
              <HitList key={JSON.stringify([tab, view.narrowed])} view={view} list={tab} first={impact} />
            )
          }
        </Awaited>
      </Tabs.Content>
    </Tabs.Root>
  );
}

function rowOf(hit: Hit): Row {
  const node = describedHit(hit);
  const gone = 'gone' in hit && hit.gone;
  return {
    ...node,
    gone,
    mark: <SeverityLabel severity={hit.severity} />,
    spoken: `${'name' in hit ? hit.label : spokenName(node)}, ${hit.severity}${gone ? ', gone' : ''}`,
  };
}

interface HitListProps {
  view: ImpactView;
  list: Exclude<List, 'owners'>;
  first: Impact;
}

/** The server ranks and filters, and sends only the pages on screen. */
function HitList({ view, list, first }: HitListProps): ReactNode {
  const [range, setRange] = useState('0');
  // Dragging the scroll bar passes many pages that nobody reads.
  const [settled] = useDebounce(range, 60);
  const wanted = [...new Set(settled.split(' ').map(Number))].filter((page) => page > 0);
  const pages = useQueries({
    queries: wanted.map((page) => answerQuery('impact', pageOf(view.narrowed, page))),
  });
  const failed = pages.find(({ error }) => error);
  if (failed?.error) return <Failure error={failed.error} retry={() => void failed.refetch()} />;

  const pageAt = (index: number): number => Math.floor(index / PAGE_SIZE);
  return (
    <VirtualList
      view={{ ...view, traceFrom: (name) => view.select({ name }) }}
      label={LABELS[list]}
      count={first.matched[list]}
      empty={view.severity ? 'None of this severity.' : 'None in the recorded lineage.'}
      rowAt={(index) => {
        const page = index < PAGE_SIZE ? first : pages[wanted.indexOf(pageAt(index))]?.data;
        const hit = page?.[list][index % PAGE_SIZE];
        return hit && rowOf(hit);
      }}
      onRange={(from, to) => setRange(`${pageAt(from)} ${pageAt(to)}`)}
    />
  );
}
