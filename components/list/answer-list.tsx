import * as Tabs from '@radix-ui/react-tabs';
import clsx from 'clsx';
import { ArrowUpDown, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { traceCsvHref } from '@/components/api/ask';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { FilterInput } from '@/components/ui/filter-input';
import { Menu, MenuChoices } from '@/components/ui/menu';
import type { View } from '@/components/view/use-view';
import type { NodeRef } from '@/lib/answers/shapes/common';
import type { Trace } from '@/lib/answers/shapes/trace';
import type { Direction } from '@/lib/model/kinds';
import { foldCase } from '@/lib/model/names';
import { formatCount } from '@/lib/model/wording';
import { JoinList, usesPage } from './join-list';
import { NodeList } from './node-list';
import { useActors } from './use-actors';
import { VirtualList } from './virtual-list';

const LABELS = {
  up: 'Upstream',
  down: 'Downstream',
  processes: 'Jobs',
  consumers: 'Consumers',
  uses: 'Joins',
};
type Tab = keyof typeof LABELS;

const SORTS = [
  ['depth', 'Nearest first'],
  ['name', 'By name'],
] as const;

/** The whole answer, of which the graph draws a part. */
export function AnswerList({ view, traces }: { view: View; traces: Trace[] }): ReactNode {
  const actors = useActors(view, traces);
  const withUses = view.uses === true && traces[0].root.column !== null;
  const uses = useAnswer('uses', usesPage(view), { enabled: withUses });
  const tabs: [Tab, count: number | undefined][] = traces.map((trace) => [trace.direction, trace.matched]);
  tabs.push(['processes', actors.data?.processes.length]);
  if (view.direction !== 'up') tabs.push(['consumers', actors.data?.consumers.length]);
  if (withUses) tabs.push(['uses', uses.data?.total]);
  const [tab] = tabs.find(([name]) => name === view.list) ?? tabs.find(([, count]) => count) ?? tabs[0];
  const ofNodes = tab === 'up' || tab === 'down';

  return (
    <Tabs.Root
      value={tab}
      onValueChange={(list) => list !== tab && view.change({ list: list as Tab })}
      className="flex w-full shrink-0 flex-col md:w-74 md:border-r xl:w-80"
    >
      <Tabs.List
        aria-label="Lists"
        className={clsx('flex border-b px-2', tabs.length > 4 && 'justify-between *:px-0.5')}
      >
        {tabs.map(([name, count]) => (
          <Tabs.Trigger
            key={name}
            value={name}
            className="p-2 text-left text-muted hover:text-ink aria-selected:shadow-[0_-2px_inset_var(--accent)] aria-selected:text-ink"
          >
            <span className="block text-2xs">{LABELS[name]}</span>{' '}
            <span className="block font-semibold tabular-nums">
              {count === undefined ? '…' : formatCount(count)}
            </span>
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <Tabs.Content value={tab} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
        <div className="flex gap-1 py-2 pr-2 pl-3">
          <FilterInput
            label="Filter by name"
            value={view.filter}
            onChange={(filter) => view.change({ filter })}
          />
          {ofNodes && <NodeTools view={view} direction={tab} />}
        </div>
        {ofNodes ? (
          <NodeList key={tab} view={view} direction={tab} label={LABELS[tab]} />
        ) : tab === 'uses' ? (
          <JoinList view={view} label="Joins and filters" />
        ) : (
          <Awaited answer={actors}>
            {(all) => <ActorList key={tab} view={view} label={LABELS[tab]} actors={all[tab]} />}
          </Awaited>
        )}
      </Tabs.Content>
    </Tabs.Root>
  );
}

function ActorList({ view, label, actors }: { view: View; label: string; actors: NodeRef[] }): ReactNode {
  const matching = actors.filter((actor) => foldCase(actor.label).includes(foldCase(view.filter.trim())));
  return (
    <VirtualList
      view={view}
      label={label}
      count={matching.length}
      empty="None on record."
      rowAt={(index) => matching[index]}
    />
  );
}

function NodeTools({ view, direction }: { view: View; direction: Direction }): ReactNode {
  const href = traceCsvHref({ ...view.walk, direction, sort: view.sort, filter: view.filter.trim() || null });
  return (
    <>
      <Menu
        trigger={
          <button className="control-icon" aria-label="Sort" title="Sort">
            <ArrowUpDown />
          </button>
        }
      >
        <MenuChoices value={view.sort} choices={SORTS} onChange={(sort) => view.change({ sort })} />
      </Menu>
      <a href={href} download className="control-icon" aria-label="Export as CSV" title="Export as CSV">
        <Download />
      </a>
    </>
  );
}
