import { type ReactNode, useDeferredValue } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { StatusMark } from '@/components/marks/personal-marks';
import { CoverageNote } from '@/components/personal/coverage';
import { FlowsPane } from '@/components/personal/flows/flows-pane';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead } from '@/components/states/tab-parts';
import { ExportMenu } from '@/components/ui/export-menu';
import { SinceControl } from '@/components/ui/time-control';
import { useWideScreen } from '@/components/ui/use-wide-screen';
import type { Pii } from '@/lib/answers/shapes/personal';
import { STATUSES } from '@/lib/model/personal';
import { formatCount } from '@/lib/model/wording';
import { FindingLists } from './finding-lists';
import { FindingPanel } from './finding-panel';
import { pageOf, questionOf } from './findings-question';
import { type FindingsView, useFindingsView } from './use-findings-view';

function Filters({ view, answer }: { view: FindingsView; answer: Pii | undefined }): ReactNode {
  // The lists follow the filter a moment late; a file must not.
  const input = questionOf(view);
  const isNarrowed = Object.entries(input).some(([key, value]) => key !== 'at' && value);
  return (
    <div className="flex flex-wrap gap-2">
      <div role="group" aria-label="Status" className="flex grow flex-wrap gap-2">
        {answer &&
          STATUSES.map((status) => (
            <button
              key={status}
              aria-pressed={status === view.status}
              className="control pl-1 tabular-nums aria-pressed:border-accent aria-pressed:bg-accent-soft"
              onClick={() => view.set({ status: status === view.status ? null : status, list: null })}
            >
              <StatusMark status={status} /> {formatCount(answer.by_status[status])}
              {status === 'inherited' && <span className="font-normal text-muted">to review</span>}
            </button>
          ))}
      </div>
      <SinceControl at={view.scope.at} since={view.since} onChange={(since) => view.set({ since })} />
      {answer && (
        <ExportMenu
          question="pii"
          input={input}
          scope={isNarrowed ? 'All that passes the filters' : 'Every finding'}
        />
      )}
    </div>
  );
}

export function FindingsTab(): ReactNode {
  const view = useFindingsView();
  const answer = useAnswer('pii', pageOf(view.narrowed, 0), { keepLast: true });
  const { data } = answer;
  const wide = useWideScreen();
  // Asked for now, and drawn after the answer and the list, in a task of its own.
  const flows = useAnswer('pii-flows', view.scope, { enabled: wide || view.group !== null, keepLast: true });
  const hasPicture = useDeferredValue(wide && data !== undefined, false);
  return (
    <>
      {/* The filters outlast a failure, which one of them may have caused. */}
      <div className="shrink-0 space-y-2 border-b px-4 py-2.5">
        {data && (
          <AnswerHead
            answer={
              (view.group ?? view.narrowed.filter)
                ? { ...data, summary: `${data.summary} That is within the list’s filters.` }
                : data
            }
          >
            <CoverageNote coverage={data.coverage} />
          </AnswerHead>
        )}
        <Filters view={view} answer={data} />
      </div>
      <Awaited answer={answer}>
        {(first) => (
          <div className="relative flex min-h-96 flex-1">
            <FindingLists view={view} first={first} groups={flows.data?.groups} />
            {view.selected !== null && <FindingPanel view={view} name={view.selected} />}
            {hasPicture && <FlowsPane view={view} answer={flows} />}
          </div>
        )}
      </Awaited>
    </>
  );
}
