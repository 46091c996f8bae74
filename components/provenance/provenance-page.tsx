'use client';

import { Download, Printer, ScrollText } from 'lucide-react';
import Link from 'next/link';
import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useRef } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { useMe } from '@/components/api/use-me';
import { PageSearch } from '@/components/search/search-box';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { Notice } from '@/components/states/notice';
import { Facts } from '@/components/ui/facts';
import { PageTitle } from '@/components/ui/page-title';
import { Pager } from '@/components/ui/pager';
import { Prose } from '@/components/ui/prose';
import { RootHeading } from '@/components/ui/root-heading';
import { ShareMenu } from '@/components/ui/share-menu';
import { Remark } from '@/components/ui/statement-parts';
import { TimeControl } from '@/components/ui/time-control';
import { linkTo } from '@/components/wording/ticket';
import { formatMoment } from '@/components/wording/times';
import type { DerivationAnswer } from '@/lib/answers/shapes/derivation';
import { causeHref, lineageHref, withQuery } from '@/lib/model/addresses';
import { formatCount } from '@/lib/model/wording';
import { Stages } from './stages';

const PAGE = 500;
const PARAMETERS = { node: parseAsString, at: parseAsString, page: parseAsInteger.withDefault(1) };

export function ProvenancePage(): ReactNode {
  const [{ node }, setView] = useQueryStates(PARAMETERS, { history: 'push' });
  if (node) return <Provenance key={node} node={node} />;
  return (
    <Notice heads="page" icon={<ScrollText />} title="How is this figure made?">
      <PageTitle>Provenance</PageTitle>
      <p className="text-muted">Find a column or a dashboard metric.</p>
      <div className="w-full text-left">
        <PageSearch
          accepts={({ kind }) => kind === 'column'}
          onPick={({ name }) => setView({ node: name })}
        />
      </div>
    </Notice>
  );
}

function Provenance({ node }: { node: string }): ReactNode {
  const [{ at, page }, setView] = useQueryStates(PARAMETERS, { history: 'push' });
  const offset = Math.max(0, page - 1) * PAGE;
  const answer = useAnswer('derivation', { node, at, limit: PAGE, offset }, { keepLast: true });
  const top = useRef<HTMLElement>(null);
  return (
    <>
      <PageTitle>{`Provenance of ${answer.data?.root.label ?? node}`}</PageTitle>
      <Awaited answer={answer}>
        {(found) => (
          <div className="mx-auto w-full max-w-5xl space-y-5 px-4 py-6 md:px-8 md:py-8 print:max-w-none print:space-y-3 print:p-0">
            <Heading answer={found} at={at} onTime={(time) => setView({ at: time, page: null })} />
            <section ref={top} tabIndex={-1} aria-label="Answer" className="space-y-1.5 outline-none">
              <p aria-live="polite" className="text-base leading-6">
                <Prose>{found.summary}</Prose>
              </p>
              <Gaps gaps={found.gaps} />
              <Extent answer={found} offset={offset} />
            </section>
            <Attestation answer={found} />
            <Stages answer={found} at={at} />
            <div className="empty:hidden print:hidden">
              <Pager
                page={page}
                size={PAGE}
                total={found.total.columns}
                onChange={(to) => {
                  void setView({ page: to });
                  top.current?.focus();
                }}
              />
            </div>
          </div>
        )}
      </Awaited>
    </>
  );
}

interface HeadingProps {
  answer: DerivationAnswer;
  at: string | null;
  onTime: (at: string | null) => void;
}

function Heading({ answer, at, onTime }: HeadingProps): ReactNode {
  const { root } = answer;
  const whole = (format: string): string =>
    withQuery('/api/v1/derivation', { node: root.name, at: answer.at, format });
  return (
    <div className="flex flex-wrap items-center gap-2">
      <RootHeading icon={ScrollText} name={root.name} href={lineageHref(root, at)}>
        Provenance of {root.label}
      </RootHeading>
      <div className="flex flex-wrap items-center gap-2 print:hidden">
        <TimeControl at={at} onChange={onTime} />
        <ShareMenu subject="Provenance" answer={answer} />
        <a className="control" href={whole('csv')} aria-label="Export as CSV">
          <Download className="text-muted" /> CSV
        </a>
        <a
          className="control max-sm:hidden"
          href={whole('json')}
          download="derivation.json"
          aria-label="Export as JSON"
        >
          <Download className="text-muted" /> JSON
        </a>
        <button className="control control-primary" onClick={() => print()}>
          <Printer /> Print
        </button>
      </div>
      <p className="w-full text-xs text-muted print:hidden">
        For the jobs and runs that wrote it, see “Produced by” under{' '}
        <Link href={causeHref(root.name, at)} prefetch={false} className="text-link underline">
          root cause
        </Link>
        .
      </p>
    </div>
  );
}

function Extent({
  answer: { columns, total },
  offset,
}: {
  answer: DerivationAnswer;
  offset: number;
}): ReactNode {
  if (columns.length === total.columns) return null;
  const listed =
    columns.length === 0 ? 'none' : `${formatCount(offset + 1)} to ${formatCount(offset + columns.length)}`;
  return (
    <Remark tone="info">
      This page lists {listed} of the {formatCount(total.columns)} columns. The CSV and JSON exports hold them
      all.
    </Remark>
  );
}

/** What paper must say for itself: of when it speaks, how old the data was, and whose rights it was made with. */
function Attestation({ answer }: { answer: DerivationAnswer }): ReactNode {
  const { newest_event, updated, version } = answer.data;
  const me = useMe().data;
  return (
    <section aria-label="Basis" className="border-y py-2 not-print:hidden">
      <Facts
        facts={{
          'As of': formatMoment(answer.at),
          'Newest lineage': newest_event ? formatMoment(newest_event) : 'None observed',
          Store: `Version ${version}${updated ? `, updated ${formatMoment(updated)}` : ''}`,
          'As seen by': me?.name,
          Gaps: answer.gaps.length === 0 ? 'None known' : `${answer.gaps.length}, listed above`,
          'Frozen link': <span className="font-mono text-2xs">{linkTo(location.href, answer)}</span>,
        }}
      />
    </section>
  );
}
