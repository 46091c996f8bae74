'use client';

import { useQuery } from '@tanstack/react-query';
import { ArrowLeft, Printer } from 'lucide-react';
import Link from 'next/link';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { answerHref, answerOf } from '@/components/api/ask';
import { useMe } from '@/components/api/use-me';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { Awaited } from '@/components/states/awaited';
import { Facts } from '@/components/ui/facts';
import { PageTitle } from '@/components/ui/page-title';
import { Pager } from '@/components/ui/pager';
import { Remark } from '@/components/ui/statement-parts';
import { EVIDENCE_QUESTIONS } from '@/lib/answers/shapes/personal-evidence';
import { withQuery } from '@/lib/model/addresses';
import { formatCount } from '@/lib/model/wording';
import { EvidenceAnswer, FileLink, Method, PAGE_PARAMETER } from './piece';
import { RecordEntry } from './record-entry';

const PAGE = 500;

/** The record for paper. It is drawn from a JSON export, so that the hash that it prints is of what it shows. */
export function RecordPage(): ReactNode {
  const { scope, set } = usePersonalView();
  const [page, setPage] = useQueryState('page', PAGE_PARAMETER);
  const me = useMe().data;
  const part = { ...scope, limit: PAGE, offset: Math.max(0, page - 1) * PAGE, format: 'json' };
  // Not under the key of answers: each refresh would be one more export in the audit log.
  const answer = useQuery({
    queryKey: ['export', 'record', part],
    queryFn: ({ signal }) =>
      answerOf(answerHref('pii-record', part), EVIDENCE_QUESTIONS['pii-record'].output, { signal }),
    gcTime: 0,
  });
  return (
    <>
      <PageTitle>Record of processing</PageTitle>
      <Awaited answer={answer}>
        {(found) => (
          <div className="mx-auto w-full max-w-5xl space-y-4 px-4 py-6 md:px-8 md:py-8 print:max-w-none print:space-y-3 print:p-0">
            <div className="flex flex-wrap items-center gap-2">
              <h1 className="grow text-lg leading-6 font-semibold">{found.title}</h1>
              <div className="flex flex-wrap gap-2 print:hidden">
                <Link
                  href={withQuery('/personal', { tab: 'evidence', ...scope })}
                  prefetch={false}
                  className="control"
                >
                  <ArrowLeft className="text-muted" /> Evidence
                </Link>
                <FileLink name="pii-record" input={{ ...scope, at: found.at }} format="csv" />
                <FileLink name="pii-record" input={{ ...part, at: found.at }} format="json" />
                <button className="control control-primary" onClick={() => print()}>
                  <Printer /> Print
                </button>
              </div>
            </div>
            <EvidenceAnswer answer={found} />
            <section aria-label="Basis" className="border-y py-2">
              <Facts
                facts={{
                  'As of': found.at,
                  'As seen by': me?.name,
                  'SHA-256': (
                    <>
                      <span className="font-mono">{found.sha256}</span>{' '}
                      <span className="text-muted">of these rows as JSON</span>
                    </>
                  ),
                }}
              />
            </section>
            <Method answer={found} />
            {found.total > PAGE && (
              <Remark tone="warn">
                This is part {formatCount(page)} of {formatCount(Math.ceil(found.total / PAGE))}, of up to{' '}
                {PAGE} datasets each. The CSV holds them all.
              </Remark>
            )}
            {found.rows.map((row) => (
              <RecordEntry key={row.dataset} row={row} />
            ))}
            <div className="empty:hidden print:hidden">
              <Pager
                page={page}
                size={PAGE}
                total={found.total}
                onChange={(to) => {
                  // All parts must speak of one time.
                  void set({ at: found.at });
                  void setPage(to);
                }}
              />
            </div>
          </div>
        )}
      </Awaited>
    </>
  );
}
