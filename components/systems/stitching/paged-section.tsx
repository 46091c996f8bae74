import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useDeferredValue, useEffect, useState } from 'react';
import { FilterInput } from '@/components/ui/filter-input';
import { Pager } from '@/components/ui/pager';
import { Section } from '@/components/ui/section';

const PAGE_SIZE = 25;
const PARAMETERS = { filter: parseAsString.withDefault(''), page: parseAsInteger.withDefault(1) };

export interface Paging {
  /** For the question. */
  input: { filter: string | null; limit: number; offset: number };
  page: number;
  turn: (page: number | null) => void;
  filterInput: ReactNode;
}

/** A list's filter and page, which are in the URL. */
export function usePaging(): Paging {
  const [state, set] = useQueryStates(PARAMETERS);
  const filter = useDeferredValue(state.filter.trim()) || null;
  const page = Math.max(1, state.page);
  return {
    input: { filter, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE },
    page,
    turn: (to) => void set({ page: to }),
    filterInput: (
      <div className="flex max-w-sm grow basis-48">
        <FilterInput
          label="Filter by name"
          value={state.filter}
          onChange={(text) => set({ filter: text, page: null })}
        />
      </div>
    ),
  };
}

interface Props {
  title: string;
  total: number;
  paging: Paging;
  empty: string;
  /** `onDone` is for a change that takes its row away, and the keyboard's focus with it. */
  children: (onDone: () => void) => ReactNode;
}

export function PagedSection({ title, total, paging: { page, turn }, empty, children }: Props): ReactNode {
  const [box, setBox] = useState<HTMLElement | null>(null);
  const last = Math.max(1, Math.ceil(total / PAGE_SIZE));
  useEffect(() => void (page > last && turn(last)), [page, last, turn]);
  return (
    <div ref={setBox} tabIndex={-1} className="outline-none">
      <Section title={title} count={total}>
        {total === 0 ? (
          <p className="p-3 text-xs text-muted">{empty}</p>
        ) : (
          <ul className="divide-y">{children(() => box?.focus({ preventScroll: true }))}</ul>
        )}
        <Pager page={page} size={PAGE_SIZE} total={total} onChange={turn} />
      </Section>
    </div>
  );
}
