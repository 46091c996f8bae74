'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ScrollText, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { operate } from '@/components/api/operate';
import { Awaited } from '@/components/states/awaited';
import { Notice } from '@/components/states/notice';
import { counted } from '@/lib/model/wording';
import { AdminFrame } from './admin-frame';
import { AuditFilters, useAuditSearch } from './audit-filters';
import { AuditRows } from './audit-rows';

/** Each search is a statement on the warehouse. */
const TYPING_PAUSE_MS = 250;

function NoEntries(): ReactNode {
  const [search, change] = useAuditSearch();
  if (!Object.values(search).some(Boolean)) {
    return (
      <Notice role="status" icon={<ScrollText />} title="Nothing has been recorded yet">
        <p className="text-muted">
          Views of personal data, exports, changes and refusals will be listed here.
        </p>
      </Notice>
    );
  }
  return (
    <Notice role="status" icon={<SearchX />} title="No entry matches">
      <button className="control" onClick={() => change(null)}>
        Clear the filters
      </button>
    </Notice>
  );
}

function Pager({ count, next }: { count: number; next: string | null }): ReactNode {
  const [{ before }, change] = useAuditSearch();
  const turns = [
    { label: 'Newest', to: null, possible: before !== null },
    { label: 'Older', to: next, possible: next !== null },
  ];
  return (
    <div className="flex items-center gap-2">
      <p role="status" className="grow text-xs text-muted">
        {counted(count, 'entry')}
        {(before ?? next) && ' on this page'}, newest first
      </p>
      {(before ?? next) &&
        turns.map(({ label, to, possible }) => (
          // Not `disabled`, which would lose the keyboard's place on the last page.
          <button
            key={label}
            aria-disabled={!possible}
            className="control aria-disabled:cursor-default aria-disabled:opacity-50"
            onClick={() => possible && change({ before: to })}
          >
            {label}
          </button>
        ))}
    </div>
  );
}

export function AuditPage(): ReactNode {
  const [search] = useAuditSearch();
  const [asked] = useDebounce(search, TYPING_PAUSE_MS);
  const answer = useQuery({
    queryKey: ['audit', asked],
    queryFn: ({ signal }) => operate('audit', asked, signal),
    staleTime: 0,
    placeholderData: keepPreviousData,
  });
  return (
    <AdminFrame page="audit" controls={<AuditFilters />}>
      <Awaited answer={answer}>
        {({ entries, next }) =>
          entries.length === 0 ? (
            <NoEntries />
          ) : (
            <>
              <Pager count={entries.length} next={next} />
              <AuditRows entries={entries} busy={answer.isPlaceholderData} />
            </>
          )
        }
      </Awaited>
    </AdminFrame>
  );
}
