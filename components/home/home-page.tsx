'use client';

import type { ReactNode } from 'react';
import { detailsHref, lineageHref } from '@/components/api/addresses';
import { RunStatus } from '@/components/details/runs';
import { Ago } from '@/components/ui/ago';
import { NodeRow } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { counted } from '@/components/wording/counts';
import type { Overview } from '@/lib/answers/shapes/overview';
import { Busiest, StartPage } from './start-page';

export function HomePage(): ReactNode {
  return (
    <StartPage heading="Follow your data, column by column">
      {(overview) => (
        <div className="grid items-start gap-6 lg:grid-cols-2">
          <div className="grid min-w-0 gap-6">
            <Failing failing={overview.failing} />
            <Changed changed={overview.changed} />
          </div>
          <Busiest busiest={overview.busiest} />
        </div>
      )}
    </StartPage>
  );
}

function Failing({ failing }: Pick<Overview, 'failing'>): ReactNode {
  return (
    <Section title="Failing now">
      <Rows items={failing} first={5} empty="No job or pipeline is known to have failed its latest run.">
        {(process) => (
          <NodeRow node={process} href={detailsHref(process)}>
            <RunStatus state="failed" />
            <Ago time={process.at} />
          </NodeRow>
        )}
      </Rows>
    </Section>
  );
}

function Changed({ changed }: Pick<Overview, 'changed'>): ReactNode {
  return (
    <Section title="Changed lately">
      <Rows items={changed} empty="No dataset has gained or lost a source.">
        {({ added, removed, ...dataset }) => (
          <NodeRow node={dataset} href={lineageHref(dataset)}>
            <span className="text-right text-2xs">
              <span className="block text-xs leading-4.5 text-ink">
                {[
                  added > 0 && `+${counted(added, 'source')}`,
                  removed > 0 && `−${counted(removed, 'source')}`,
                ]
                  .filter(Boolean)
                  .join(', ')}
              </span>
              <Ago time={dataset.at} />
            </span>
          </NodeRow>
        )}
      </Rows>
    </Section>
  );
}
