import * as Tabs from '@radix-ui/react-tabs';
import { X } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { overlayHref } from '@/lib/model/addresses';

import { usePages } from '@/components/list/use-pages';
import { type Row, VirtualList } from '@/components/list/virtual-list';
import { ClassLine, StatusMark } from '@/components/marks/personal-marks';
import { Awaited } from '@/components/states/awaited';
import { FilterInput } from '@/components/ui/filter-input';
import { formatCount } from '@/lib/model/wording';
import type { Pii } from '@/lib/answers/shapes/personal';
import type { FlowGroup } from '@/lib/answers/shapes/personal-views';
import { impliedKind } from '@/lib/model/names';
import { type List, LISTS, PAGE_SIZE, pageOf } from './findings-question';
import { describedHeld, type Held } from './held';
import { TickBar, type Ticks, useTicks } from './ticks';
import type { FindingsView } from './use-findings-view';

const LABELS: Record<List, string> = { findings: 'Columns', consumers: 'Consumers' };

function rowOf(held: Held): Row {
  const node = describedHeld(held);
  return {
    ...node,
    mark: (
      <>
        <StatusMark status={held.status} />
        <ClassLine classes={held.classes} className="max-w-36" />
      </>
    ),
    spoken: `${'name' in held ? node.label : node.name}, ${held.status}: ${held.classes.join(', ')}`,
  };
}

interface ListProps {
  view: FindingsView;
  list: List;
  ticks: Ticks | undefined;
}

function HeldList({ view, list, ticks }: ListProps): ReactNode {
  const router = useRouter();
  const { head, pageWith, onRange } = usePages('pii', (page) => pageOf(view.narrowed, page), PAGE_SIZE);
  const rowAt = (index: number): Row | undefined => {
    const held = pageWith(index)?.[list][index % PAGE_SIZE];
    const row = held && rowOf(held);
    return row?.kind === 'column' ? { ...row, ticked: ticks?.names.includes(row.name) } : row;
  };
  const columnsIn = (first: number, last: number): string[] =>
    Array.from({ length: last - first + 1 }, (_, offset) => rowAt(first + offset)).flatMap((row) =>
      row?.kind === 'column' ? row.name : [],
    );
  const tick = (index: number, from: number): void =>
    ticks?.put(columnsIn(Math.min(index, from), Math.max(index, from)), !rowAt(index)?.ticked);
  return (
    <Awaited answer={head}>
      {({ matched, classes, gaps }) => (
        <>
          <VirtualList
            view={{
              ...view,
              select: (selection) => void view.set({ selected: selection?.name ?? null }),
              traceFrom: (name) => router.push(overlayHref({ name, kind: impliedKind(name) }, view.scope.at)),
            }}
            label={LABELS[list]}
            count={matched[list]}
            empty={
              classes.length > 0 || !gaps.some(({ kind }) => kind === 'no_tags')
                ? 'None is on record. That holds only as far as the evidence goes.'
                : 'Nothing is marked as personal data yet, so nothing can be followed. Tag columns in Unity Catalog, or confirm suggestions under Review.'
            }
            rowAt={rowAt}
            onRange={onRange}
            onTick={ticks && tick}
          />
          {ticks && (
            <TickBar
              ticks={ticks}
              offered={columnsIn(0, PAGE_SIZE - 1)}
              hasMore={matched[list] > PAGE_SIZE}
            />
          )}
        </>
      )}
    </Awaited>
  );
}

interface Props {
  view: FindingsView;
  first: Pii;
  groups: FlowGroup[] | undefined;
}

export function FindingLists({ view, first: { matched }, groups }: Props): ReactNode {
  const ticks = useTicks();
  const tab = view.list ?? LISTS.find((list) => matched[list]) ?? 'findings';
  const group = groups?.find(({ id }) => id === view.group)?.label ?? view.group;
  return (
    <Tabs.Root
      value={tab}
      onValueChange={(list) => list !== tab && view.set({ list: list as List })}
      className="flex w-full shrink-0 flex-col md:w-96 md:border-r xl:w-108"
    >
      <Tabs.List aria-label="What holds personal data" className="flex h-10 shrink-0 border-b px-2">
        {LISTS.map((list) => (
          <Tabs.Trigger
            key={list}
            value={list}
            className="px-2 text-xs text-muted hover:text-ink aria-selected:text-ink aria-selected:shadow-[0_-2px_inset_var(--accent)]"
          >
            {LABELS[list]} <span className="font-semibold tabular-nums">{formatCount(matched[list])}</span>
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <Tabs.Content value={tab} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
        <div className="flex gap-2 px-3 py-2">
          <FilterInput
            label="Filter by name or owner"
            value={view.filter}
            onChange={(filter) => view.set({ filter })}
          />
          {group !== null && (
            <button
              className="control border-accent/40 bg-accent-soft pr-1.5 text-accent"
              aria-label={`Stop listing only ${group}`}
              onClick={() => view.set({ group: null })}
            >
              <span className="max-w-36 truncate">{group}</span> <X />
            </button>
          )}
        </div>
        <HeldList
          key={JSON.stringify([tab, view.narrowed])}
          view={view}
          list={tab}
          ticks={tab === 'findings' ? ticks : undefined}
        />
      </Tabs.Content>
    </Tabs.Root>
  );
}
