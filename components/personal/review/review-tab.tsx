import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useDeferredValue, useEffect, useState } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead, TabBody } from '@/components/states/tab-parts';
import { FilterInput } from '@/components/ui/filter-input';
import { Pager } from '@/components/ui/pager';
import { Section } from '@/components/ui/section';
import { DecisionRows } from './decision-rows';
import { SuggestionRows } from './suggestion-rows';

const PAGE_SIZES = { due: 10, suggested: 25, history: 25 };
type List = keyof typeof PAGE_SIZES;

const pageNumber = parseAsInteger.withDefault(1);
const PARAMETERS = {
  filter: parseAsString.withDefault(''),
  due: pageNumber,
  suggested: pageNumber,
  history: pageNumber,
};

const WORDING: Record<List, { title: string; empty: string }> = {
  due: {
    title: 'Due for review',
    empty: 'None. A decision comes here when the sources or SQL of its column change.',
  },
  suggested: {
    title: 'Suggested by name',
    empty: 'None. Personal data under a name that gives no hint is not found this way.',
  },
  history: {
    title: 'History',
    empty: 'None. Stewards decide from a finding, or from the suggestions above.',
  },
};

interface SectionProps {
  list: List;
  total: number;
  page: number;
  onTurn: (page: number) => void;
  rows: (onDone: () => void) => ReactNode;
}

function ReviewSection({ list, total, page, onTurn, rows }: SectionProps): ReactNode {
  // A decision takes its row away, and the keyboard's focus would go with it.
  const [box, setBox] = useState<HTMLElement | null>(null);
  // It may take away the last page too.
  const last = Math.max(1, Math.ceil(total / PAGE_SIZES[list]));
  useEffect(() => void (page > last && onTurn(last)), [page, last, onTurn]);
  return (
    <div ref={setBox} tabIndex={-1} className="outline-none">
      <Section title={WORDING[list].title} count={total}>
        {total === 0 ? (
          <p className="p-3 text-xs text-muted">{WORDING[list].empty}</p>
        ) : (
          rows(() => box?.focus({ preventScroll: true }))
        )}
        <Pager page={page} size={PAGE_SIZES[list]} total={total} onChange={onTurn} />
      </Section>
    </div>
  );
}

export function ReviewTab(): ReactNode {
  const { at, scope } = usePersonalView();
  const [state, set] = useQueryStates(PARAMETERS);
  const filter = useDeferredValue(state.filter.trim()) || null;
  const pageOf = (list: List): number => Math.max(1, state[list]);
  const inputOf = (list: List): object => ({
    at,
    filter,
    limit: PAGE_SIZES[list],
    offset: (pageOf(list) - 1) * PAGE_SIZES[list],
  });
  const due = useAnswer('pii-decisions', { ...inputOf('due'), due: true }, { keepLast: true });
  const suggested = useAnswer('pii-suggestions', { ...inputOf('suggested'), ...scope }, { keepLast: true });
  const history = useAnswer('pii-decisions', inputOf('history'), { keepLast: true });

  const section = (list: List, total: number, rows: SectionProps['rows']): ReactNode => (
    <ReviewSection
      list={list}
      total={total}
      page={pageOf(list)}
      onTurn={(page) => set({ [list]: page })}
      rows={rows}
    />
  );
  return (
    <TabBody>
      {due.data && suggested.data && (
        <AnswerHead
          answer={{ gaps: due.data.gaps, summary: `${due.data.summary} ${suggested.data.summary}` }}
        />
      )}
      <div className="flex max-w-sm">
        <FilterInput
          label="Filter by name"
          value={state.filter}
          onChange={(text) => set({ filter: text, due: null, suggested: null, history: null })}
        />
      </div>
      <Awaited answer={due}>
        {({ matched, decisions }) => (
          <>
            {section('due', matched, (onDone) => (
              <DecisionRows rows={decisions} showsChanges onDone={onDone} />
            ))}
            <Awaited answer={suggested}>
              {(found) =>
                section('suggested', found.matched, (onDone) => (
                  <SuggestionRows rows={found.suggestions} onDone={onDone} />
                ))
              }
            </Awaited>
            <Awaited answer={history}>
              {(found) =>
                section('history', found.matched, (onDone) => (
                  <DecisionRows rows={found.decisions} onDone={onDone} />
                ))
              }
            </Awaited>
          </>
        )}
      </Awaited>
    </TabBody>
  );
}
