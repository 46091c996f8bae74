'use client';

import { Download, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import type { Input } from '@/components/api/ask';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { Notice } from '@/components/states/notice';
import { PageTitle } from '@/components/ui/page-title';
import { Pager } from '@/components/ui/pager';
import { Prose } from '@/components/ui/prose';
import { Section } from '@/components/ui/section';
import { ShareMenu } from '@/components/ui/share-menu';
import { TimeControl } from '@/components/ui/time-control';
import { formatMoment } from '@/components/wording/times';
import { type Feed, MAX_IMPACTS } from '@/lib/answers/shapes/changes';
import { withQuery } from '@/lib/model/addresses';
import { FeedEntries } from './feed-entries';
import { FeedFilters } from './feed-filters';
import { type FeedView, useFeedView } from './use-feed-view';

const PAGE = 25;

export function ChangesPage(): ReactNode {
  const view = useFeedView();
  const [filter] = useDebounce(view.filter.trim(), 150);
  const { at, node, kind, days, since, page } = view;
  const input = {
    at,
    node,
    kind: kind && [kind],
    since,
    days: (since === null && days) || null,
    filter: filter || null,
    offset: (Math.max(1, page) - 1) * PAGE,
  };
  const feed = useAnswer('changes', { ...input, limit: PAGE, brief: true }, { keepLast: true });
  return (
    <div className="mx-auto w-full max-w-5xl space-y-4 px-4 py-6 md:px-8 md:py-8">
      <PageTitle>Changes</PageTitle>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="grow text-lg leading-6 font-semibold">What changed?</h1>
        <TimeControl at={at} onChange={(time) => view.change({ at: time })} />
        <ShareMenu subject="Changes" answer={feed.data} />
      </div>
      <FeedFilters view={view} feed={feed.data} />
      <Awaited answer={feed}>{(data) => <Found feed={data} view={view} input={input} />}</Awaited>
    </div>
  );
}

interface Props {
  feed: Feed;
  view: FeedView;
  input: Input<'changes'> & { offset: number };
}

function Found({ feed, view, input }: Props): ReactNode {
  const { matched, since } = feed;
  const pinned = { ...input, at: feed.at };
  const brief = matched > MAX_IMPACTS;
  const csv = withQuery('/api/v1/changes', { ...pinned, offset: 0, limit: matched, brief, format: 'csv' });
  const hint = brief
    ? `Export as CSV, without impacts: those come with up to ${MAX_IMPACTS} changes`
    : 'Export as CSV';
  return (
    <>
      <section aria-label="Answer" className="space-y-1">
        <p role="status" className="text-base leading-6.5 font-medium">
          <Prose>{feed.summary}</Prose>
        </p>
        <p className="text-xs text-muted">
          First seen {since ? `between ${formatMoment(since)} and` : 'by'} {formatMoment(feed.at)}.
        </p>
        <Gaps gaps={feed.gaps} />
      </section>
      {matched === 0 ? (
        <Notice icon={<GitCompareArrows />} title="Nothing to list">
          <p className="text-muted">
            A change to a schema shows only once it has been listed twice. Try a longer period, or fewer
            filters.
          </p>
        </Notice>
      ) : (
        <Section
          title="Newest first"
          count={matched}
          action={
            <a href={csv} download className="control-icon" aria-label={hint} title={hint}>
              <Download />
            </a>
          }
        >
          <FeedEntries entries={feed.changes} input={pinned} />
          <Pager page={view.page} size={PAGE} total={matched} onChange={(page) => view.change({ page })} />
        </Section>
      )}
    </>
  );
}
