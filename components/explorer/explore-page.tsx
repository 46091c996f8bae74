'use client';

import { ArrowLeft, ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { DiffList, diffPage } from '@/components/changes/diff-list';
import { usePanelView } from '@/components/changes/use-panel-view';
import { Graph } from '@/components/graph/graph';
import { pictureOf } from '@/components/graph/use-picture';
import { Busiest, StartPage } from '@/components/home/start-page';
import { AnswerList } from '@/components/list/answer-list';
import { SidePanel } from '@/components/panel/side-panel';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { Badge } from '@/components/ui/badge';
import { PageTitle } from '@/components/ui/page-title';
import { Prose } from '@/components/ui/prose';
import { useWideScreen } from '@/components/ui/use-wide-screen';
import { useTraces } from '@/components/view/use-traces';
import { useView, type View } from '@/components/view/use-view';
import { formatMoment } from '@/components/wording/times';
import type { Diff } from '@/lib/answers/shapes/changes';
import type { Trace } from '@/lib/answers/shapes/trace';
import { ticketOf } from './ticket';
import { Toolbar } from './toolbar';
import { gapsOf } from './trace-gaps';

export function ExplorePage(): ReactNode {
  const view = useView();
  if (view.node) return <Explorer view={view} />;
  return (
    <StartPage heading="What do you want to trace?">
      {({ busiest }) => <Busiest busiest={busiest} />}
    </StartPage>
  );
}

function Explorer({ view }: { view: View }): ReactNode {
  // Asked for now, so that the graph does not wait for the answer and then for itself.
  useAnswer('picture', pictureOf(view), { enabled: useWideScreen() });
  const traces = useTraces(view);
  const diff = useAnswer('diff', diffPage(view), { enabled: view.since !== null, keepLast: true });
  const root = traces.data?.[0].root;
  return (
    <>
      <PageTitle>{root?.label ?? view.node}</PageTitle>
      <Toolbar
        view={view}
        root={root}
        answer={view.since === null ? traces.data && ticketOf(traces.data) : diff.data}
      />
      {view.since === null ? (
        <Awaited answer={traces}>
          {(answers) => (
            <>
              <Answer traces={answers} />
              <Proof view={view}>
                <AnswerList view={view} traces={answers} />
              </Proof>
            </>
          )}
        </Awaited>
      ) : (
        <Awaited answer={diff}>
          {(answer) => (
            <>
              <DiffAnswer diff={answer} />
              <Proof view={view}>
                <DiffList view={view} diff={answer} />
              </Proof>
            </>
          )}
        </Awaited>
      )}
    </>
  );
}

/** A list, with the side panel and the graph. */
function Proof({ view, children }: { view: View; children: ReactNode }): ReactNode {
  const wide = useWideScreen();
  const panelView = usePanelView(view);
  return (
    // Another walk starts with its own camera and scroll position.
    <div
      key={JSON.stringify([view.walk, view.direction, view.since])}
      className="relative flex min-h-80 flex-1"
    >
      {children}
      {view.selection && <SidePanel view={panelView} selection={view.selection} />}
      {wide && <Graph view={view} />}
    </div>
  );
}

function DiffAnswer({ diff }: { diff: Diff }): ReactNode {
  return (
    <section aria-label="Answer" className="shrink-0 space-y-1 border-b px-4 py-2.5">
      <p role="status" className="text-base leading-6.5 font-medium">
        <Prose>{diff.summary}</Prose>
      </p>
      <p className="text-xs text-muted">
        From {formatMoment(diff.since)} to {formatMoment(diff.at)}.
      </p>
      <Gaps gaps={diff.gaps} />
    </section>
  );
}

function Answer({ traces }: { traces: Trace[] }): ReactNode {
  return (
    <section aria-label="Answer" className="shrink-0 space-y-1 border-b px-4 py-2.5">
      <div role="status">
        {traces.map(({ direction, summary, cycle }) => {
          const Arrow = direction === 'up' ? ArrowLeft : ArrowRight;
          return (
            <p key={direction} className="flex gap-2 text-base leading-6.5 font-medium">
              <Arrow className="mt-1.5 text-muted" />
              <span className="min-w-0">
                <Prose>{summary}</Prose>
                {cycle && (
                  <span className="ml-2 inline-flex align-middle">
                    <Badge>Leads back to itself</Badge>
                  </span>
                )}
              </span>
            </p>
          );
        })}
      </div>
      <Gaps gaps={gapsOf(traces)} />
    </section>
  );
}
