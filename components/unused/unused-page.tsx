'use client';

import { Download } from 'lucide-react';
import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { Choice } from '@/components/ui/choice';
import { FilterInput } from '@/components/ui/filter-input';
import { PageTitle } from '@/components/ui/page-title';
import { ShareMenu } from '@/components/ui/share-menu';
import { TimeControl } from '@/components/ui/time-control';
import { DEFAULT_DAYS, LEVELS } from '@/lib/answers/shapes/unused';
import { withQuery } from '@/lib/model/addresses';
import { counted } from '@/lib/model/wording';
import { PAGE_SIZE, UnusedTable } from './unused-table';

const PARAMETERS = {
  level: parseAsStringLiteral(LEVELS).withDefault('tables'),
  days: parseAsInteger.withDefault(DEFAULT_DAYS),
  at: parseAsString,
  catalog: parseAsString,
  written: parseAsBoolean.withDefault(false),
  page: parseAsInteger.withDefault(1),
  // Typing adds no steps to go back through.
  filter: parseAsString.withDefault('').withOptions({ history: 'replace' }),
};

const LEVEL_CHOICES = [
  ['tables', 'Tables and views'],
  ['columns', 'Columns'],
] as const;

const period = (days: number): string => `Unused for ${counted(days, 'day')}`;
const PERIODS = [7, 30, 90, 180, 365].map((days) => [String(days), period(days)] as const);

export function UnusedPage(): ReactNode {
  const [{ page, ...view }, set] = useQueryStates(PARAMETERS, { history: 'push' });
  const [filter] = useDebounce(view.filter.trim(), 150);
  const question = { ...view, filter: filter || null };
  const answer = useAnswer(
    'unused',
    { ...question, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE },
    { keepLast: true },
  );
  const ask = (changed: Partial<typeof view>): void => void set({ ...changed, page: null });
  const catalogs = (answer.data?.catalogs ?? []).map((name) => [name, name] as const);
  return (
    <div className="mx-auto w-full max-w-6xl space-y-4 px-4 py-6 md:px-8">
      <PageTitle>Unused</PageTitle>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-auto text-xl font-semibold tracking-tight">What can go?</h1>
        <TimeControl at={view.at} onChange={(at) => ask({ at })} />
        <ShareMenu subject="Unused" answer={answer.isPlaceholderData ? undefined : answer.data} />
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <Choice of="List" value={view.level} choices={LEVEL_CHOICES} onChange={(level) => ask({ level })} />
        <Choice
          of="Period"
          value={String(view.days)}
          other={period(view.days)}
          choices={PERIODS}
          onChange={(days) => ask({ days: Number(days) })}
        />
        <Choice
          of="In"
          value={view.catalog ?? ''}
          other={view.catalog ?? ''}
          choices={[['', 'All catalogs'], ...catalogs]}
          onChange={(catalog) => ask({ catalog: catalog || null })}
        />
        <label className="control cursor-pointer">
          <input
            type="checkbox"
            className="accent-accent"
            checked={view.written}
            onChange={({ target }) => ask({ written: target.checked })}
          />
          Still written
        </label>
        <div className="flex min-w-48 flex-1">
          <FilterInput
            label="Filter by name or owner"
            value={view.filter}
            onChange={(text) => set({ filter: text, page: null }, { history: 'replace' })}
          />
        </div>
        <a className="control" href={withQuery('/api/v1/unused', { ...question, format: 'csv' })} download>
          <Download className="text-muted" /> Export as CSV
        </a>
      </div>
      <Awaited answer={answer}>
        {(unused) => (
          <div
            aria-busy={answer.isPlaceholderData}
            className="space-y-4 transition-opacity aria-busy:opacity-50 aria-busy:delay-200"
          >
            <section aria-label="Answer" className="space-y-1">
              <p role="status" className="text-base leading-6.5 font-medium">
                {unused.summary}
              </p>
              <Gaps gaps={unused.gaps} />
            </section>
            <UnusedTable answer={unused} at={view.at} page={page} onPage={(next) => set({ page: next })} />
          </div>
        )}
      </Awaited>
    </div>
  );
}
