'use client';

import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { GoneBadge } from '@/components/ui/badge';
import { kindLabel } from '@/components/ui/kind';
import { described, whereabouts } from '@/components/ui/node-row';
import { PageTitle } from '@/components/ui/page-title';
import { Section } from '@/components/ui/section';
import { lineageHref } from '@/lib/model/addresses';
import { Columns } from './columns';
import { datasetFacts } from './dataset-facts';
import { DetailsFrame, useSubject } from './details-frame';
import { Users } from './users';

export function DatasetPage(): ReactNode {
  const { node, at } = useSubject();
  const answer = useAnswer('dataset', { node, at });
  return (
    <>
      <PageTitle>{answer.data?.root.label ?? node}</PageTitle>
      <Awaited answer={answer}>
        {(details) => {
          const { root } = details;
          const dataset = described({ ...root, column: null });
          return (
            <DetailsFrame
              key={dataset.name}
              name={dataset.name}
              kind={root.kind}
              title={dataset.label}
              subtitle={
                <>
                  {kindLabel(root.kind)} <code className="font-mono">{whereabouts(dataset)}</code>
                  {root.gone && <GoneBadge />}
                </>
              }
              lineage={lineageHref(dataset, at)}
              details={details}
              facts={datasetFacts(details)}
            >
              <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_22rem]">
                <div className="grid min-w-0 items-start gap-5 lg:max-xl:grid-cols-2 xl:order-2">
                  <Section title="Written by" count={details.total_writers}>
                    <Users uses={details.writers} total={details.total_writers} at={at} />
                  </Section>
                  <Section title="Read by" count={details.total_readers}>
                    <Users uses={details.readers} total={details.total_readers} at={at} />
                  </Section>
                </div>
                <Columns dataset={dataset.name} columns={details.columns} at={at} />
              </div>
            </DetailsFrame>
          );
        }}
      </Awaited>
    </>
  );
}
