import { ArrowLeft, CalendarRange, ChevronDown, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { SearchBox } from '@/components/search/search-box';
import { FilterInput } from '@/components/ui/filter-input';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { Name } from '@/components/ui/name';
import { Popover } from '@/components/ui/popover';
import { formatMoment } from '@/components/wording/times';
import { CHANGE_KINDS, type Feed } from '@/lib/answers/shapes/changes';
import { counted, formatCount } from '@/lib/model/wording';
import { KINDS_SHOWN } from './change-kinds';
import type { FeedView } from './use-feed-view';

const periodOf = (days: number): string => (days === 0 ? 'All time' : `Last ${counted(days, 'day')}`);
const PERIODS = [1, 7, 30, 90, 365, 0].map((days) => [String(days), periodOf(days)] as const);

export function FeedFilters({ view, feed }: { view: FeedView; feed: Feed | undefined }): ReactNode {
  const kinds = CHANGE_KINDS.map(
    (kind) =>
      [kind, KINDS_SHOWN[kind].label + (feed ? ` (${formatCount(feed.by_kind[kind])})` : '')] as const,
  );
  return (
    <div className="flex flex-wrap items-center gap-2">
      <div className="flex grow basis-56">
        <FilterInput
          label="Filter by name"
          value={view.filter}
          onChange={(filter) => view.change({ filter })}
        />
      </div>
      <Menu
        trigger={
          <button className="control">
            <CalendarRange className="text-muted" />{' '}
            {view.since === null
              ? periodOf(view.days)
              : `Since ${formatMoment(view.since).replace(', 00:00 UTC', '')}`}
          </button>
        }
      >
        <MenuChoices
          value={view.since === null ? String(view.days) : ''}
          choices={PERIODS}
          onChange={(days) => view.change({ days: Number(days), since: null })}
        />
      </Menu>
      <Menu
        trigger={
          <button className="control pr-1.5">
            {view.kind ? KINDS_SHOWN[view.kind].label : 'All kinds'} <ChevronDown className="text-muted" />
          </button>
        }
      >
        <MenuChoices
          value={view.kind ?? ''}
          choices={[['', 'All kinds'], ...kinds]}
          onChange={(kind) => view.change({ kind: kind || null })}
        />
      </Menu>
      <UpstreamOf view={view} label={feed?.root?.label} />
    </div>
  );
}

function UpstreamOf({ view, label }: { view: FeedView; label: string | undefined }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <div className="flex max-w-full min-w-0">
      <Popover
        open={open}
        onOpenChange={setOpen}
        label="Upstream of"
        align="end"
        className="w-md max-w-[95vw]"
        trigger={
          <button className="control min-w-0 shrink" title={view.node ?? undefined}>
            <ArrowLeft className="text-muted" />
            Upstream of{view.node ? <Name className="text-accent">{label ?? view.node}</Name> : '…'}
          </button>
        }
      >
        <SearchBox
          listClassName="border-t"
          onPick={({ name }) => view.change({ node: name })}
          onOpen={() => setOpen(false)}
        />
      </Popover>
      {view.node && (
        <button
          className="control-icon"
          aria-label="Show changes everywhere"
          onClick={() => view.change({ node: null })}
        >
          <X />
        </button>
      )}
    </div>
  );
}
