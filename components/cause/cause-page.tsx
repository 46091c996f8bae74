'use client';

import { CalendarRange, Download, SearchX, Stethoscope } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { ProducedBy } from '@/components/details/produced-by';
import { PageSearch } from '@/components/search/search-box';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { Notice } from '@/components/states/notice';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { PageTitle } from '@/components/ui/page-title';
import { Pager } from '@/components/ui/pager';
import { Prose } from '@/components/ui/prose';
import { RootHeading } from '@/components/ui/root-heading';
import { Section } from '@/components/ui/section';
import { ShareMenu } from '@/components/ui/share-menu';
import { TimeControl } from '@/components/ui/time-control';
import { MAX_DAYS, type Cause } from '@/lib/answers/shapes/cause';
import { lineageHref, withQuery } from '@/lib/model/addresses';
import { roleOf } from '@/lib/model/kinds';
import { counted } from '@/lib/model/wording';
import { RunAgain } from './run-again';
import { Suspects } from './suspects';
import { type CauseView, type SetCauseView, useCauseView } from './use-cause-view';

const PAGE = 25;
const LOOK_BACKS = [1, 3, 7, 14, MAX_DAYS].map((days) => [`${days}`, counted(days, 'day')] as const);
/** Ranks mean other suspects in another period. */
const UNCHOSEN = { open: null, fix: null, page: null };

export function CausePage(): ReactNode {
  const [view, setView] = useCauseView();
  if (view.node) return <Investigation key={view.node} node={view.node} view={view} setView={setView} />;
  return (
    <Notice heads="page" icon={<Stethoscope />} title="Why is this number wrong?">
      <PageTitle>Root cause</PageTitle>
      <p className="text-muted">Find the column, table or dashboard that looks wrong.</p>
      <div className="w-full text-left">
        <PageSearch
          accepts={({ kind }) => kind === 'column' || roleOf(kind) !== 'process'}
          onPick={({ name }) => setView({ node: name })}
        />
      </div>
    </Notice>
  );
}

interface Props {
  view: CauseView;
  setView: SetCauseView;
}

function Investigation({ node, view, setView }: Props & { node: string }): ReactNode {
  const { at, days, fix, page } = view;
  const input = { node, at, days, fix, limit: PAGE, offset: Math.max(0, page - 1) * PAGE };
  const answer = useAnswer('cause', input, { keepLast: true });
  return (
    <>
      <PageTitle>{`Root cause of ${answer.data?.root.label ?? node}`}</PageTitle>
      <Awaited answer={answer}>
        {(found) => (
          <div className="mx-auto w-full max-w-6xl space-y-5 px-4 py-6 md:px-8 md:py-8">
            <Heading answer={found} view={view} setView={setView} />
            <Findings answer={found} view={view} setView={setView} />
          </div>
        )}
      </Awaited>
    </>
  );
}

function Heading({ answer, view: { at, days }, setView }: Props & { answer: Cause }): ReactNode {
  const { root } = answer;
  return (
    <div className="flex flex-wrap items-center gap-2">
      <RootHeading icon={Stethoscope} name={root.name} href={lineageHref(root, at)}>
        Why is {root.label} wrong?
      </RootHeading>
      <Menu
        trigger={
          <button className="control">
            <CalendarRange className="text-muted" /> Look back {counted(days, 'day')}
          </button>
        }
      >
        <MenuChoices
          value={`${days}`}
          choices={LOOK_BACKS}
          onChange={(chosen) => setView({ ...UNCHOSEN, days: Number(chosen) })}
        />
      </Menu>
      <TimeControl at={at} onChange={(time) => setView({ ...UNCHOSEN, at: time })} />
      <ShareMenu subject="Root cause" answer={answer} />
    </div>
  );
}

function Findings({ answer, view, setView }: Props & { answer: Cause }): ReactNode {
  const { at, days, open, page } = view;
  const { root, total } = answer;
  const runAgain = useRef<HTMLParagraphElement>(null);
  const csv = withQuery('/api/v1/cause', {
    node: root.name,
    at: answer.at,
    days,
    limit: total.suspects,
    format: 'csv',
  });
  const exportLink = (
    <a className="control-icon" href={csv} aria-label="Export as CSV" title="Export as CSV">
      <Download />
    </a>
  );
  return (
    <>
      <section aria-label="Answer" className="space-y-1.5">
        <p aria-live="polite" className="text-base leading-6">
          <Prose>{answer.summary}</Prose>
        </p>
        <Gaps gaps={answer.gaps} />
      </section>
      <Section title="Suspects" count={total.suspects} action={total.suspects > 0 && exportLink}>
        {total.suspects === 0 ? (
          <Notice icon={<SearchX />} title="No suspect is on record">
            <p className="text-muted">
              Wrong values can arrive with no failure and no change of schema. Look further back, or check the
              runs below.
            </p>
          </Notice>
        ) : (
          <Suspects
            answer={answer}
            at={at}
            open={open}
            onOpen={(rank) => setView({ open: rank }, { history: 'replace' })}
            onFix={(fix) => {
              void setView({ fix });
              runAgain.current?.focus();
            }}
          />
        )}
        <Pager page={page} size={PAGE} total={total.suspects} onChange={(to) => setView({ page: to })} />
      </Section>
      <div className="grid items-start gap-5 lg:auto-cols-fr lg:grid-flow-col">
        <RunAgain answer={answer} at={at} intro={runAgain} />
        <ProducedBy node={root.name} at={at} />
      </div>
    </>
  );
}
