'use client';

import { Download } from 'lucide-react';
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { FilterInput } from '@/components/ui/filter-input';
import { PageTitle } from '@/components/ui/page-title';
import { Pager } from '@/components/ui/pager';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { ShareMenu } from '@/components/ui/share-menu';
import { STATUS_LOOKS } from '@/components/ui/status-badge';
import { TimeControl } from '@/components/ui/time-control';
import { TROUBLED, type Failing, type Troubled } from '@/lib/answers/shapes/quality';
import { withQuery } from '@/lib/model/addresses';
import { formatCount } from '@/lib/model/wording';
import { BadgeRow, FailingRow } from './failing-rows';

const PAGE_SIZE = 50;

const PARAMETERS = {
  at: parseAsString,
  status: parseAsStringLiteral(TROUBLED),
  filter: parseAsString.withDefault(''),
  page: parseAsInteger.withDefault(1),
};

interface TallyProps {
  total: Failing['total'];
  chosen: Troubled | null;
  onChoose: (status: Troubled | null) => void;
}

function Tallies({ total, chosen, onChoose }: TallyProps): ReactNode {
  const tally = (status: keyof typeof total): ReactNode => {
    const { Icon, label, text } = STATUS_LOOKS[status];
    return (
      <>
        <Icon className={text} /> {label}{' '}
        <span className="text-muted tabular-nums">{formatCount(total[status])}</span>
      </>
    );
  };
  return (
    <div role="group" aria-label="Datasets by status" className="flex flex-wrap items-center gap-2">
      {TROUBLED.map((status) => (
        <button
          key={status}
          aria-pressed={status === chosen}
          onClick={() => onChoose(status === chosen ? null : status)}
          className="control aria-pressed:border-accent aria-pressed:bg-accent-soft"
        >
          {tally(status)}
        </button>
      ))}
      {(['passed', 'unknown'] as const).map((status) => (
        <span key={status} className="flex items-center gap-1.5 px-1.5 text-xs">
          {tally(status)}
        </span>
      ))}
    </div>
  );
}

export function QualityPage(): ReactNode {
  const [{ at, status, ...asked }, change] = useQueryStates(PARAMETERS, { history: 'push' });
  const [filter] = useDebounce(asked.filter.trim() || null, 150);
  const page = Math.max(1, asked.page);
  const offset = (page - 1) * PAGE_SIZE;
  const answer = useAnswer('failing', { at, status, filter, offset, limit: PAGE_SIZE }, { keepLast: true });
  return (
    <div className="mx-auto w-full max-w-6xl space-y-5 px-4 py-6 md:px-8 md:py-8">
      <PageTitle>Quality</PageTitle>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="grow text-lg font-semibold">Quality</h1>
        <TimeControl at={at} onChange={(time) => change({ at: time, page: null })} />
        <ShareMenu subject="Quality" answer={answer.data} />
      </div>
      <Awaited answer={answer}>
        {({ summary, gaps, total, matched, datasets, processes, total_processes }) => (
          <>
            <section aria-label="Answer" className="space-y-1.5">
              <p role="status" className="text-base font-medium">
                {summary}
              </p>
              <Gaps gaps={gaps} />
            </section>
            <div className="flex flex-wrap items-center justify-between gap-2">
              <Tallies
                total={total}
                chosen={status}
                onChoose={(chosen) => change({ status: chosen, page: null })}
              />
              <div className="flex grow gap-1 sm:max-w-64">
                <FilterInput
                  label="Filter by name or owner"
                  value={asked.filter}
                  onChange={(text) => change({ filter: text, page: null }, { history: 'replace' })}
                />
                <a
                  href={withQuery('/api/v1/failing', { at, status, filter, format: 'csv' })}
                  download
                  className="control-icon"
                  aria-label="Export as CSV"
                  title="Export as CSV"
                >
                  <Download />
                </a>
              </div>
            </div>
            <Section
              title="Datasets in trouble"
              count={matched}
              action={<span className="text-xs text-muted">Most downstream first</span>}
            >
              <Rows
                items={datasets}
                empty={
                  status || filter || page > 1
                    ? 'None matches.'
                    : 'None is known to be. A dataset without checks can be wrong unnoticed.'
                }
              >
                {(dataset) => <FailingRow dataset={dataset} at={at} />}
              </Rows>
              <Pager page={page} size={PAGE_SIZE} total={matched} onChange={(to) => change({ page: to })} />
            </Section>
            {total_processes > 0 && (
              <Section title="Jobs and pipelines whose latest run failed" count={total_processes}>
                <Rows items={processes} first={10} empty="">
                  {(process) => <BadgeRow badge={process} at={at} />}
                </Rows>
                {total_processes > processes.length && (
                  <p className="border-t px-3 py-2 text-xs text-muted">
                    The latest {formatCount(processes.length)} to fail are listed. Filter for the others.
                  </p>
                )}
              </Section>
            )}
          </>
        )}
      </Awaited>
    </div>
  );
}
