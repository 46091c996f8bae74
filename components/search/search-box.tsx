import { Command } from 'cmdk';
import { ArrowRight, Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { lineageHref, withQuery } from '@/lib/model/addresses';
import { useTime } from '@/components/api/use-time';
import { Prose } from '@/components/ui/prose';
import { MAX_QUESTION_LENGTH, type Reading } from '@/lib/answers/shapes/english';
import { MAX_SEARCH_LENGTH, type SearchResult } from '@/lib/answers/shapes/search';
import { ChoiceItems, ExampleItems, ReadingItem } from './question-items';
import { ResultItem } from './result-item';
import { LIKE_A_QUESTION, type Offers, useOffers } from './use-offers';

const PICKING_LABEL = 'Search tables, columns, jobs and dashboards';
const ASKING_LABEL = 'Search, or ask a question';
/** What stands for a name in an example, such as TABLE.COLUMN. */
const PLACEHOLDER = /\b(TABLE(\.COLUMN)?|NAME)\b/;

interface Picking {
  /** In place of opening the result's lineage. A box that picks looks at names alone, and takes no questions. */
  onPick?: (result: SearchResult) => void;
  accepts?: (result: SearchResult) => boolean;
  label?: string;
  initialText?: string;
  /** Offers what is typed as it is, where no result has that name. */
  onUnknown?: (text: string) => void;
}

interface Props extends Picking {
  /** Offered after the results, if their names hold what is typed. */
  pages?: readonly (readonly [path: string, label: string])[];
  /** Offered before anything is typed. */
  starters?: SearchResult[];
  examples?: string[];
  listClassName: string;
  onOpen?: () => void;
}

/** What stands above the list. */
function leadOf({ asked, reading, search }: Offers, typed: string): string | undefined {
  if (asked?.status === 'declined')
    return LIKE_A_QUESTION.test(typed) ? asked.summary : `Nothing matches “${typed}”. ${asked.summary}`;
  if (search?.corrected) return `Nothing matches exactly, so these are for “${search.corrected}”.`;
  return asked?.status === 'read' && !reading ? asked.reading?.said : undefined;
}

/** What stands below it. */
function noteOf(
  { asked, search, failure, isSettled }: Offers,
  typed: string,
  isEmpty: boolean,
): string | undefined {
  if (failure) return failure.message;
  if (asked?.more_choices) return 'There are more. Give more of the name.';
  if (typed && isEmpty && asked?.status !== 'declined')
    return isSettled ? `Nothing matches “${typed}”.` : 'Searching…';
  return search?.more ? 'There are more. Add a word to narrow them.' : undefined;
}

export function SearchBox(props: Props): ReactNode {
  const { starters = [], pages = [], listClassName, onOpen, onPick, onUnknown, accepts = () => true } = props;
  const { label = onPick ? PICKING_LABEL : ASKING_LABEL } = props;
  const at = useTime();
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const [text, setText] = useState(props.initialText ?? '');
  const [movedIn, setMovedIn] = useState<string>();
  const typed = text.trim();
  const places = pages.filter(([, label]) => label.toLowerCase().includes(typed.toLowerCase()));
  const offers = useOffers(typed, { namesOnly: onPick !== undefined, namesPage: places.length > 0 });
  const { search, sought, asked, reading, isFound } = offers;

  const results = (typed ? (search?.results ?? []) : starters).filter(accepts);
  const offersTyped = onUnknown && typed !== '' && !results.some(({ name }) => name === typed);
  const examples = (typed ? asked?.examples : props.examples) ?? [];
  const listed = [
    ...(reading ? [reading.link] : []),
    ...(asked?.choices ?? []).map((choice) => choice.q),
    ...examples,
    ...results.map(({ name }) => name),
  ];
  const isEmpty = listed.length + places.length === 0 && !offersTyped;

  const contents = JSON.stringify([typed, listed]);
  // The list scrolls to the item that was selected before its contents changed, so this must come after that.
  useEffect(() => {
    const frame = requestAnimationFrame(() => list.current?.scrollTo(0, 0));
    return () => cancelAnimationFrame(frame);
  }, [contents]);

  const open = (result: SearchResult, time = sought.at): void => {
    if (onPick) onPick(result);
    else router.push(lineageHref(result, time));
    onOpen?.();
  };
  const openReading = ({ link }: Reading): void => {
    router.push(link);
    onOpen?.();
  };
  const goTo = (path: string): void => {
    router.push(withQuery(path, { at }));
    onOpen?.();
  };
  const typeExample = (example: string): void => {
    flushSync(() => setText(example));
    const found = PLACEHOLDER.exec(example);
    if (found) input.current?.setSelectionRange(found.index, found.index + found[0].length);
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

  const openBest = async (): Promise<void> => {
    const best = await offers.best(accepts);
    if (best === undefined || input.current?.value.trim() !== typed) return;
    if (best === null) onUnknown?.(typed);
    else if ('link' in best) openReading(best);
    else open(best, at);
  };

  // The list may still show the text as it was a moment ago, unless someone has chosen among its own results.
  const openBestOnEarlyEnter = (event: KeyboardEvent): void => {
    if (isFound && (event.key === 'ArrowDown' || event.key === 'ArrowUp')) setMovedIn(typed);
    if (event.key !== 'Enter' || event.nativeEvent.isComposing || !typed || named.length > 0) return;
    if (offers.isSettled || (isFound && !asked && movedIn === typed)) return;
    event.preventDefault();
    openBest().catch(() => {}); // The list shows the failure.
  };

  const [lead, note] = [leadOf(offers, typed), noteOf(offers, typed, isEmpty)];
  return (
    <Command label={label} shouldFilter={false} vimBindings={false} loop className="group/search relative">
      <div className="flex items-center gap-2.5 px-3.5">
        <Search className="size-4 text-muted" />
        {/* The list goes to its first item when this value changes, so it changes when results come too. */}
        <Command.Input asChild value={contents} onValueChange={setText}>
          <input
            ref={input}
            autoFocus
            value={text}
            onKeyDown={openBestOnEarlyEnter}
            maxLength={onPick ? MAX_SEARCH_LENGTH : MAX_QUESTION_LENGTH}
            placeholder={label}
            className="h-11 min-w-0 flex-1 text-base outline-none"
          />
        </Command.Input>
      </div>
      {/* Pressing on a result must not take the focus, which closes the list. */}
      <div
        hidden={!lead && !note && isEmpty}
        className={listClassName}
        onMouseDown={(event) => event.preventDefault()}
      >
        {lead && (
          <p role="status" className="px-3.5 py-2.5 text-xs leading-5 wrap-anywhere">
            <Prose>{lead}</Prose>
          </p>
        )}
        <Command.List
          ref={list}
          hidden={isEmpty}
          aria-busy={typed !== '' && !isFound}
          className="max-h-[min(24rem,55dvh)] scroll-py-1 overflow-y-auto p-1"
        >
          {named.map(pageItem)}
          {reading && <ReadingItem reading={reading} question={offers.question} onOpen={openReading} />}
          {asked && <ChoiceItems asked={asked} onOpen={openReading} />}
          <ExampleItems examples={examples} onType={typeExample} />
          {listed.length > results.length && results.length > 0 && (
            <div aria-hidden className="-mx-1 my-1 border-t" />
          )}
          {results.map((result) => (
            <ResultItem
              key={result.name}
              value={result.name}
              result={result}
              typed={search?.corrected ?? sought.q}
              onSelect={() => open(result)}
            />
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
