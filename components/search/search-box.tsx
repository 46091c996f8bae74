import { useQueryClient } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { ArrowRight, Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import { lineageHref, withQuery } from '@/lib/model/addresses';
import { answerQuery, useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import { GoneBadge } from '@/components/ui/badge';
import { kindLabel } from '@/components/ui/kind';
import { NodeSummary } from '@/components/ui/node-row';
import type { SearchResult } from '@/lib/answers/shapes/search';

const SEARCH_LABEL = 'Search tables, columns, jobs and dashboards';
const LIMIT = 30;

interface Picking {
  /** In place of opening the result's lineage. */
  onPick?: (result: SearchResult) => void;
  accepts?: (result: SearchResult) => boolean;
  label?: string;
  /** Offers what is typed as it is, where no result has that name. */
  onUnknown?: (text: string) => void;
}

interface Props extends Picking {
  /** Offered after the results, if their names hold what is typed. */
  pages?: readonly (readonly [path: string, label: string])[];
  /** Offered before anything is typed. */
  starters?: SearchResult[];
  listClassName: string;
  onOpen?: () => void;
}

export function SearchBox(props: Props): ReactNode {
  const { starters = [], pages = [], listClassName, onOpen, onPick, onUnknown, accepts = () => true } = props;
  const { label = SEARCH_LABEL } = props;
  const at = useTime();
  const router = useRouter();
  const client = useQueryClient();
  const [text, setText] = useState('');
  const typed = text.trim();
  const [q] = useDebounce(typed, 80);
  const search = useAnswer('search', { q, at, limit: LIMIT }, { enabled: q !== '', keepLast: true });
  const results = (typed ? (search.data?.results ?? []) : starters).filter(accepts);
  const places = pages.filter(([, label]) => label.toLowerCase().includes(typed.toLowerCase()));
  const offersTyped = onUnknown && typed !== '' && !results.some(({ name }) => name === typed);
  const isEmpty = results.length + places.length === 0 && !offersTyped;
  const settled = q === typed && !search.isFetching;

  const open = (result: SearchResult): void => {
    if (onPick) onPick(result);
    else router.push(lineageHref(result, at));
    onOpen?.();
  };
  const goTo = (path: string): void => {
    router.push(withQuery(path, { at }));
    onOpen?.();
  };

  // A page whose whole name is typed comes first.
  const named = places.filter(([, label]) => label.split(':')[0].toLowerCase() === typed.toLowerCase());
  const pageItem = ([path, label]: (typeof pages)[number]): ReactNode => (
    <Command.Item
      key={path}
      value={path}
      onSelect={() => goTo(path)}
      className="menu-item gap-2.5 px-2.5 text-xs"
    >
      <ArrowRight className="text-muted" />
      <span className="grow font-medium">{label}</span> <span className="text-muted">Page</span>
    </Command.Item>
  );

  // The list still shows the text as it was a moment ago.
  const openBestOnEarlyEnter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || settled || !typed || named.length > 0) return;
    event.preventDefault();
    client.fetchQuery(answerQuery('search', { q: typed, at, limit: LIMIT })).then(
      (found) => {
        const best = found.results.find(accepts);
        if (best) open(best);
        else onUnknown?.(typed);
      },
      () => {}, // The list shows the failure.
    );
  };

  let note: string | undefined;
  if (typed && search.error) note = search.error.message;
  else if (typed && isEmpty) note = settled ? `Nothing matches “${typed}”.` : 'Searching…';
  else if (typed && search.data?.more) note = 'There are more. Add a word to narrow them.';

  return (
    <Command label={label} shouldFilter={false} vimBindings={false} loop className="group/search relative">
      <div className="flex items-center gap-2.5 px-3.5">
        <Search className="size-4 text-muted" />
        {/* The list goes to its first item when this value changes, so it changes when results come too. */}
        <Command.Input
          asChild
          value={JSON.stringify([typed, results.map(({ name }) => name)])}
          onValueChange={setText}
        >
          <input
            autoFocus
            value={text}
            onKeyDown={openBestOnEarlyEnter}
            maxLength={200}
            placeholder={label}
            className="h-11 min-w-0 flex-1 text-base outline-none"
          />
        </Command.Input>
      </div>
      {/* Pressing on a result must not take the focus, which closes the list. */}
      <div
        hidden={!note && isEmpty}
        className={listClassName}
        onMouseDown={(event) => event.preventDefault()}
      >
        <Command.List hidden={isEmpty} className="max-h-[min(24rem,55dvh)] scroll-py-1 overflow-y-auto p-1">
          {named.map(pageItem)}
          {results.map((result) => (
            <Command.Item
              key={result.name}
              value={result.name}
              aria-label={`${kindLabel(result.kind)} ${result.label}, ${result.place || result.name}`}
              onSelect={() => open(result)}
              className="menu-item gap-2.5 px-2.5"
            >
              <NodeSummary node={result}>
                {result.gone && <GoneBadge />}
                {kindLabel(result.kind)}
              </NodeSummary>
            </Command.Item>
          ))}
          {offersTyped && (
            <Command.Item
              value="as typed"
              onSelect={() => onUnknown(typed)}
              className="menu-item gap-2.5 px-2.5 text-xs"
            >
              <ArrowRight className="text-muted" /> <span className="truncate">Ask about “{typed}”</span>
            </Command.Item>
          )}
          {places.filter((page) => !named.includes(page)).map(pageItem)}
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
export function PageSearch(props: Picking): ReactNode {
  return (
    <div className="rounded-lg border border-line-strong bg-raised shadow-card focus-within:border-accent focus-within:ring-3 focus-within:ring-accent/15">
      <SearchBox
        {...props}
        listClassName="floating absolute -inset-x-px top-full mt-2 group-not-focus-within/search:hidden"
      />
    </div>
  );
}
