'use client';

import { type ReactNode, useState } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { Badge } from '@/components/ui/badge';
import { kindLabel } from '@/components/ui/kind';
import { PageTitle } from '@/components/ui/page-title';
import { Section } from '@/components/ui/section';
import { lineageHref } from '@/lib/model/addresses';
import { roleOf } from '@/lib/model/kinds';
import { DetailsFrame, useSubject } from './details-frame';
import { Metrics } from './metrics';
import { processFacts } from './process-facts';
import { DatasetRows, Runs } from './runs';

const FIRST_RUNS = 25;
/** The most that the answer gives. */
const MAX_RUNS = 500;

export function ProcessPage(): ReactNode {
  const { node, at } = useSubject();
  return <Process key={node} node={node} at={at} />;
}

function Process({ node, at }: ReturnType<typeof useSubject>): ReactNode {
  const [limit, setLimit] = useState(FIRST_RUNS);
  const answer = useAnswer('process', { node, at, limit }, { keepLast: true });
  return (
    <>
      <PageTitle>{answer.data?.process.label ?? node}</PageTitle>
      <Awaited answer={answer}>
        {(details) => {
          const { process, reads, writes, runs } = details;
          const isConsumer = roleOf(process.kind) === 'consumer';
          return (
            <DetailsFrame
              name={process.name}
              kind={process.kind}
              title={process.label}
              subtitle={
                <>
                  {kindLabel(process.kind)} {details.deleted && <Badge tone="warn">Deleted</Badge>}
                </>
              }
              lineage={isConsumer ? lineageHref(process, at) : undefined}
              details={details}
              facts={processFacts(details)}
            >
              {details.widgets.length > 0 && (
                <Metrics dashboard={process.name} widgets={details.widgets} at={at} />
              )}
              <div className="grid items-start gap-5 lg:grid-cols-2">
                <Section title="Reads" count={reads.length}>
                  <DatasetRows datasets={reads} at={at} />
                </Section>
                {!isConsumer && (
                  <Section title="Writes" count={writes.length}>
                    <DatasetRows datasets={writes} at={at} />
                  </Section>
                )}
              </div>
              {(!isConsumer || runs.length > 0) && (
                <Section title="Runs">
                  <Runs runs={runs} at={at} />
                  {details.more_runs && (
                    <div className="border-t px-3 py-2 text-xs text-muted">
                      {limit < MAX_RUNS ? (
                        <button className="text-link" onClick={() => setLimit(MAX_RUNS)}>
                          Show earlier runs
                        </button>
                      ) : (
                        'Set an earlier time to see the runs before these.'
                      )}
                    </div>
                  )}
                </Section>
              )}
            </DetailsFrame>
          );
        }}
      </Awaited>
    </>
  );
}
