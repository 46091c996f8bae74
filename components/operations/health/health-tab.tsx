import { keepPreviousData, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { operate } from '@/components/api/operate';
import { useAttended } from '@/components/api/use-attended';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead, TabBody } from '@/components/states/tab-parts';
import { Ago } from '@/components/ui/ago';
import { Choice } from '@/components/ui/choice';
import { RecordTable } from '@/components/ui/record-table';
import { Section } from '@/components/ui/section';
import { DEFAULT_STATUS_DAYS, type Measure, type Status } from '@/lib/answers/shapes/health';
import { withQuery } from '@/lib/model/addresses';
import { MINUTE } from '@/lib/model/time';
import { counted, formatCount } from '@/lib/model/wording';
import { MeasureCard } from './measure-card';

const period = (days: number): string => `Last ${days === 1 ? '24 hours' : counted(days, 'day')}`;
const PERIODS = [1, 7, 30, 90, 400].map((days) => [String(days), period(days)] as const);

function Errors({ errors }: Pick<Status, 'errors'>): ReactNode {
  return (
    <RecordTable label="Errors" columns={{ 'Last failed': 'w-32', Work: 'w-32', Times: 'w-16', Error: '' }}>
      {errors.map(({ kind, at, count, message }) => (
        <tr key={kind + message}>
          <td>
            <Ago time={at} />
          </td>
          <td>{kind}</td>
          <td className="tabular-nums">{formatCount(count)}</td>
          <td>{message}</td>
        </tr>
      ))}
    </RecordTable>
  );
}

function Measures({ status }: { status: Status }): ReactNode {
  const cards = (group: Measure['group'], columns: string): ReactNode => {
    const measures = status.measures.filter((measure) => measure.group === group);
    if (measures.length === 0) return null;
    return (
      <ul className={`grid gap-3 sm:grid-cols-2 ${columns}`}>
        {measures.map((measure) => (
          <MeasureCard key={measure.name} measure={measure} until={Date.parse(status.at)} />
        ))}
      </ul>
    );
  };
  const [sync, server] = [cards('sync', ''), cards('server', 'xl:grid-cols-3')];
  const { newest_event } = status.data;
  const toList = (
    <Link className="text-link text-xs" href={withQuery('/operations', { tab: 'missing' })} prefetch={false}>
      List the columns that lack lineage
    </Link>
  );
  return (
    <>
      <Section bare title="Freshness">
        {cards('freshness', 'xl:grid-cols-3') ?? (
          <p className="rounded-lg border p-3 text-xs text-muted">
            No source has been synced and no event pushed, so there is no lag to measure.
            {newest_event && (
              <>
                {' '}
                The newest lineage is from <Ago time={newest_event} />.
              </>
            )}
          </p>
        )}
      </Section>
      <Section bare title="Coverage" action={toList}>
        {cards('coverage', '')}
      </Section>
      {sync && (
        <Section bare title="Sync">
          {sync}
          {status.errors.length > 0 && <Errors errors={status.errors} />}
        </Section>
      )}
      {server && (
        <Section bare title="Server">
          {server}
        </Section>
      )}
    </>
  );
}

export function HealthTab(): ReactNode {
  const [days, setDays] = useQueryState(
    'days',
    parseAsInteger.withDefault(DEFAULT_STATUS_DAYS).withOptions({ history: 'push' }),
  );
  const answer = useQuery({
    queryKey: ['answer', 'status', days],
    queryFn: ({ signal }) => operate('status', { days }, signal),
    placeholderData: keepPreviousData,
    staleTime: 0,
    // A sync that has stalled moves no version. A page left open stops asking, to let the warehouse sleep.
    refetchInterval: useAttended() && MINUTE,
  });
  return (
    <TabBody>
      <Awaited answer={answer}>
        {(status) => (
          <>
            <div className="flex items-start justify-between gap-x-6 gap-y-3 max-sm:flex-col">
              <AnswerHead answer={status} />
              <Choice
                of="Period"
                value={String(days)}
                other={period(days)}
                choices={PERIODS}
                onChange={(chosen) => void setDays(Number(chosen))}
              />
            </div>
            <Measures status={status} />
          </>
        )}
      </Awaited>
    </TabBody>
  );
}
