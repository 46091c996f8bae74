import { useQueryClient } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import { lineageHref } from '@/components/api/addresses';
import { answerQuery, useAnswer } from '@/components/api/use-answer';
import { GoneBadge } from '@/components/ui/badge';
import { kindLabel } from '@/components/ui/kind';
import { NodeSummary } from '@/components/ui/node-row';
import type { SearchResult } from '@/lib/answers/shapes/search';

const SEARCH_LABEL = 'Search tables, columns, jobs and dashboards';
const LIMIT = 30;

interface Props {
  /** Offered before anything is typed. */
  starters?: SearchResult[];
  listClassName: string;
  onOpen?: () => void;
}

export function SearchBox({ starters = [], listClassName, onOpen }: Props): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const [text, setText] = useState('');
  const typed = text.trim();
  const [q] = useDebounce(typed, 80);
  const search = useAnswer('search', { q, limit: LIMIT }, { enabled: q !== '', keepLast: true });
  const results = typed ? (search.data?.results ?? []) : starters;
  const settled = q === typed && !search.isFetching;

  const open = (result: SearchResult): void => {
    router.push(lineageHref(result));
    onOpen?.();
  };

  // The list still shows the text as it was a moment ago.
  const openBestOnEarlyEnter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || settled || !typed) return;
    event.preventDefault();
    client.fetchQuery(answerQuery('search', { q: typed, limit: LIMIT })).then(
      ({ results: [best] }) => best && open(best),
      () => {}, // The list shows the failure.
    );
  };

  let note: string | undefined;
  if (typed && search.error) note = search.error.message;
  else if (typed && results.length === 0) note = settled ? `Nothing matches “${typed}”.` : 'Searching…';
  else if (typed && search.data?.more) note = 'There are more. Add a word to narrow them.';

  return (
    <Command
      label={SEARCH_LABEL}
      shouldFilter={false}
      vimBindings={false}
      loop
      className="group/search relative"
    >
      <div className="flex items-center gap-2.5 px-3.5">
        <Search className="size-4 text-muted" />
        <Command.Input
          autoFocus
          value={text}
          onValueChange={setText}
          onKeyDown={openBestOnEarlyEnter}
          maxLength={200}
          placeholder={SEARCH_LABEL}
          className="h-11 min-w-0 flex-1 text-base outline-none"
        />
      </div>
      {/* Pressing on a result must not take the focus, which closes the list. */}
      <div
        hidden={!note && results.length === 0}
        className={listClassName}
        onMouseDown={(event) => event.preventDefault()}
      >
        <Command.List
          hidden={results.length === 0}
          className="max-h-[min(24rem,55dvh)] scroll-py-1 overflow-y-auto p-1"
        >
          {results.map((result) => (
            <Command.Item
              key={result.name}
              value={result.name}
              aria-label={`${kindLabel(result.kind)} ${result.label}, ${result.place}`}
              onSelect={() => open(result)}
              className="menu-item gap-2.5 px-2.5"
            >
              <NodeSummary node={result}>
                {result.gone && <GoneBadge />}
                {kindLabel(result.kind)}
              </NodeSummary>
            </Command.Item>
          ))}
        </Command.List>
        {note && (
          <p role="status" className="px-3.5 py-2.5 text-xs wrap-anywhere text-muted">
            {note}
          </p>
        )}
      </div>
    </Command>
  );
}

/** The search box as part of a page, with its results over what lies below. */
export function PageSearch(): ReactNode {
  return (
    <div className="rounded-lg border border-line-strong bg-raised shadow-card focus-within:border-accent focus-within:ring-3 focus-within:ring-accent/15">
      <SearchBox listClassName="floating absolute -inset-x-px top-full mt-2 group-not-focus-within/search:hidden" />
    </div>
  );
}
