import { CircleCheck, CirclePause, CircleX } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Awaited } from '@/components/states/awaited';
import { Choice } from '@/components/ui/choice';
import { Section } from '@/components/ui/section';
import { formatDuration, formatMoment } from '@/components/wording/times';
import { HISTORY_VIEWS, type PastWork } from '@/lib/answers/shapes/replay';
import { formatCount } from '@/lib/model/wording';
import { type Look, Note, PagedTable, Status } from './parts';
import { usePaging, useSyncAnswer } from './use-sync';

const COLUMNS = {
  Work: '',
  Outcome: 'w-24',
  Started: 'w-44',
  Rows: 'w-24 text-right',
  'New edges': 'w-24 text-right',
  Took: 'w-24 text-right',
  Warehouse: 'w-24 text-right',
};

const OUTCOMES: Record<PastWork['outcome'], Look> = {
  ok: ['Done', CircleCheck, 'text-good'],
  failed: ['Failed', CircleX, 'text-bad'],
  stopped: ['Stopped', CirclePause, 'text-muted'],
};

const VIEWS = [
  ['all', 'Everything'],
  ['busy', 'Without idle passes'],
  ['failed', 'Failed or stopped'],
] as const;

function WorkRow({ work }: { work: PastWork }): ReactNode {
  const { started_at, kind, message, outcome, rows, new_edges, duration_ms, statements, warehouse_ms } = work;
  return (
    <tr className="tabular-nums">
      <td>
        <span className="block font-medium first-letter:uppercase">{kind.replaceAll('_', ' ')}</span>
        {message && <span className="whitespace-pre-line text-muted">{message}</span>}
      </td>
      <td>
        <Status look={OUTCOMES[outcome]} />
      </td>
      <td>
        <time dateTime={started_at}>{formatMoment(started_at)}</time>
      </td>
      <td className="text-right">{formatCount(rows)}</td>
      <td className="text-right">{formatCount(new_edges)}</td>
      <td className="text-right">{formatDuration(duration_ms)}</td>
      <td className="text-right" title={`Statements: ${formatCount(statements)}`}>
        {warehouse_ms > 0 ? formatDuration(warehouse_ms) : <span className="text-muted">–</span>}
      </td>
    </tr>
  );
}

export function HistorySection(): ReactNode {
  const [show, setShow] = useQueryState('show', parseAsStringLiteral(HISTORY_VIEWS).withDefault('all'));
  const paging = usePaging('history');
  const answer = useSyncAnswer('sync-history', { show, ...paging.range });
  const choose = (view: typeof show): void => {
    void setShow(view);
    paging.onChange(1);
  };
  return (
    <Section title="History" action={<Choice of="Show" choices={VIEWS} value={show} onChange={choose} />}>
      <Awaited answer={answer}>
        {({ work, total }) =>
          total === 0 && paging.page === 1 ? (
            <Note>
              {show === 'failed' ? 'No recorded work has failed.' : 'No such work is recorded yet.'}
            </Note>
          ) : (
            <PagedTable
              label="Passes, replays and chores"
              columns={COLUMNS}
              busy={answer.isPlaceholderData}
              paging={paging}
              total={total}
            >
              {work.map((each, at) => (
                <WorkRow key={at} work={each} />
              ))}
            </PagedTable>
          )
        }
      </Awaited>
    </Section>
  );
}
