import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import { PageSearch } from '@/components/search/search-box';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { NodeRow } from '@/components/ui/node-row';
import { PageTitle } from '@/components/ui/page-title';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { TimeControl } from '@/components/ui/time-control';
import type { Overview } from '@/lib/answers/shapes/overview';
import { lineageHref } from '@/lib/model/addresses';
import { counted, formatCount } from '@/lib/model/wording';
import { EmptyStore } from './empty-store';

interface Props {
  heading: string;
  children: (overview: Overview, at: string | null) => ReactNode;
}

/** A page that begins with a search, or with how to fill the store while there is nothing to find. */
export function StartPage({ heading, children }: Props): ReactNode {
  const [at, setAt] = useQueryState('at', { history: 'push' });
  const [q] = useQueryState('q');
  return (
    <div className="mx-auto w-full max-w-4xl space-y-6 px-4 py-8 md:px-8 md:py-12">
      <PageTitle />
      <Awaited answer={useAnswer('overview', at ? { at } : {}, { keepLast: true })}>
        {(overview) =>
          overview.total.datasets === 0 && !at ? (
            <EmptyStore gaps={overview.gaps} />
          ) : (
            <>
              <div>
                <div className="flex flex-wrap items-center justify-between gap-2">
                  <h1 className="text-2xl font-semibold tracking-tight">{heading}</h1>
                  <TimeControl at={at} onChange={setAt} />
                </div>
                <p className="mt-1 text-muted">
                  {counted(overview.total.datasets, 'dataset')} ·{' '}
                  {counted(overview.total.processes, 'job or query', 'jobs and queries')} ·{' '}
                  {counted(
                    overview.total.consumers,
                    'dashboard or other consumer',
                    'dashboards and other consumers',
                  )}
                </p>
              </div>
              <PageSearch key={q} initialText={q ?? ''} />
              <Gaps gaps={overview.gaps} />
              {children(overview, at)}
            </>
          )
        }
      </Awaited>
    </div>
  );
}

export function Busiest({ busiest }: Pick<Overview, 'busiest'>): ReactNode {
  const at = useTime();
  return (
    <Section title="Busiest datasets">
      <Rows items={busiest} empty="No dataset has lineage yet.">
        {(dataset) => (
          <NodeRow node={dataset} href={lineageHref(dataset, at)}>
            <span
              title={`${counted(dataset.sources, 'source')}, ${counted(dataset.dependants, 'dependant')}`}
            >
              {formatCount(dataset.sources)} in · {formatCount(dataset.dependants)} out
            </span>
          </NodeRow>
        )}
      </Rows>
    </Section>
  );
}
