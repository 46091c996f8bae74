import Link from 'next/link';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead } from '@/components/states/tab-parts';
import { Facts } from '@/components/ui/facts';
import { Prose } from '@/components/ui/prose';
import { Section } from '@/components/ui/section';
import { detailsHref, lineageHref, withQuery } from '@/lib/model/addresses';
import { ColumnNames } from './column-names';

export function Diagnosis({ node }: { node: string }): ReactNode {
  return (
    <Awaited answer={useAnswer('missing', { node })}>
      {({ dataset, reasons, columns, ...answer }) => (
        <>
          <AnswerHead answer={answer}>
            <div className="flex flex-wrap gap-2 pt-2">
              {dataset && (
                <>
                  <Link className="control" href={lineageHref(dataset)} prefetch={false}>
                    Show lineage
                  </Link>
                  <Link className="control" href={detailsHref(dataset)} prefetch={false}>
                    Details
                  </Link>
                </>
              )}
              <Link className="control" href={withQuery('/operations', { tab: 'missing' })} prefetch={false}>
                All tables that lack lineage
              </Link>
            </div>
          </AnswerHead>
          {reasons.length > 0 && (
            <Section title="Causes, the likeliest first">
              <ol className="divide-y">
                {reasons.map(({ kind, cause, evidence, fix }) => (
                  <li key={kind} className="space-y-2 p-3">
                    <h3 className="font-medium">
                      <Prose>{cause}</Prose>
                    </h3>
                    <Facts facts={{ Evidence: <Prose>{evidence}</Prose>, Fix: <Prose>{fix}</Prose> }} />
                  </li>
                ))}
              </ol>
            </Section>
          )}
          {columns.length > 0 && (
            <Section title="Columns with no known source" count={columns.length}>
              <div className="p-3">
                <ColumnNames names={columns} />
              </div>
            </Section>
          )}
        </>
      )}
    </Awaited>
  );
}
