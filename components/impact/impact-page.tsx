'use client';

import { type ReactNode, useDeferredValue } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { PageSearch } from '@/components/search/search-box';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { NodeRow } from '@/components/ui/node-row';
import { PageTitle } from '@/components/ui/page-title';
import { Prose } from '@/components/ui/prose';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { useWideScreen } from '@/components/ui/use-wide-screen';
import type { Impact } from '@/lib/answers/shapes/impact';
import { impactHref } from '@/lib/model/addresses';
import { counted } from '@/lib/model/wording';
import { ImpactGraph } from './impact-graph';
import { ImpactLists } from './impact-lists';
import { pageOf } from './impact-question';
import { PathPanel } from './path-panel';
import { canChange } from './roots';
import { SeverityFilter } from './severity-filter';
import { Toolbar } from './toolbar';
import { type ImpactView, useImpactView } from './use-impact-view';
import { useSelectedHit } from './use-selected-hit';

export function ImpactPage(): ReactNode {
  const view = useImpactView();
  return view.node.length > 0 ? <Answered view={view} /> : <Start view={view} />;
}

function Start({ view }: { view: ImpactView }): ReactNode {
  const busiest = useAnswer('overview', {}).data?.busiest.filter(({ dependants }) => dependants > 0);
  return (
    <div className="mx-auto w-full max-w-4xl space-y-6 px-4 py-8 md:px-8 md:py-12">
      <PageTitle>Impact</PageTitle>
      <div>
        <h1 className="text-2xl font-semibold tracking-tight">What will this break?</h1>
        <p className="mt-1 text-muted">
          Find the column or table that you mean to change. You can add more after.
        </p>
      </div>
      <PageSearch accepts={canChange} onPick={({ name }) => view.set({ node: [name] })} />
      {busiest && (
        <Section title="Much depends on these">
          <Rows items={busiest} empty="No dataset has lineage yet.">
            {(dataset) => (
              <NodeRow node={dataset} href={impactHref(dataset.name, view.change, view.at)}>
                {counted(dataset.dependants, 'dependant')}
              </NodeRow>
            )}
          </Rows>
        </Section>
      )}
    </div>
  );
}

function Answered({ view }: { view: ImpactView }): ReactNode {
  const answer = useAnswer('impact', pageOf(view.whole, 0));
  return (
    <>
      <PageTitle>{`Impact of ${answer.data?.roots.map(({ label }) => label).join(', ') ?? view.node[0]}`}</PageTitle>
      <Toolbar view={view} impact={answer.data} />
      <Awaited answer={answer}>
        {(impact) => (
          <>
            <section aria-label="Answer" className="shrink-0 space-y-1 border-b px-4 py-2.5">
              <p role="status" className="text-base leading-6.5 font-medium">
                <Prose>{impact.summary}</Prose>
              </p>
              <Gaps gaps={impact.gaps} />
              <SeverityFilter view={view} impact={impact} />
            </section>
            {/* Another question starts with its own camera and scroll position. */}
            <Proof key={JSON.stringify(view.whole)} view={view} impact={impact} />
          </>
        )}
      </Awaited>
    </>
  );
}

function Proof({ view, impact }: { view: ImpactView; impact: Impact }): ReactNode {
  // The answer and the lists show first, and the picture is drawn in a task of its own.
  const hasPicture = useDeferredValue(useWideScreen(), false);
  const hit = useSelectedHit(view, impact);
  return (
    <div className="relative flex min-h-96 flex-1">
      <ImpactLists view={view} />
      {view.selected !== null && <PathPanel view={view} hit={hit} roots={impact.roots} />}
      {hasPicture && <ImpactGraph view={view} impact={impact} hit={hit.data ?? undefined} />}
    </div>
  );
}
