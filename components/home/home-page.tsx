'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { detailsHref, withQuery } from '@/lib/model/addresses';
import { useAnswer } from '@/components/api/use-answer';
import { BadgeRow } from '@/components/quality/failing-rows';
import { Awaited } from '@/components/states/awaited';
import { Ago } from '@/components/ui/ago';
import { Prose } from '@/components/ui/prose';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { Busiest, StartPage } from './start-page';

const DATASETS_LISTED = 5;
const PROCESSES_LISTED = 3;
const CHANGES_LISTED = 6;

interface Props {
  at: string | null;
}

export function HomePage(): ReactNode {
  return (
    <StartPage heading="Follow your data, column by column">
      {(overview, at) => (
        <div className="grid items-start gap-6 lg:grid-cols-2">
          <Failing at={at} />
          <Changed at={at} />
          <div className="min-w-0 lg:col-span-2">
            <Busiest busiest={overview.busiest} />
          </div>
        </div>
      )}
    </StartPage>
  );
}

function More({ page, at, children }: Props & { page: string; children: string }): ReactNode {
  return (
    <Link href={withQuery(page, { at })} prefetch={false} className="text-link text-xs">
      {children}
    </Link>
  );
}

function Failing({ at }: Props): ReactNode {
  return (
    <Section
      title={at ? 'Failing then' : 'Failing now'}
      action={
        <More page="/quality" at={at}>
          All in trouble
        </More>
      }
    >
      <Awaited answer={useAnswer('failing', { at, limit: DATASETS_LISTED })}>
        {({ summary, datasets, processes }) => (
          <Rows items={[...datasets, ...processes.slice(0, PROCESSES_LISTED)]} empty={summary}>
            {(badge) => <BadgeRow badge={badge} at={at} />}
          </Rows>
        )}
      </Awaited>
    </Section>
  );
}

function Changed({ at }: Props): ReactNode {
  return (
    <Section
      title="Changed lately"
      action={
        <More page="/changes" at={at}>
          All changes
        </More>
      }
    >
      <Awaited answer={useAnswer('changes', { at, limit: CHANGES_LISTED, brief: true })}>
        {({ changes }) => (
          <Rows items={changes} empty="No change to a schema or to lineage is on record.">
            {({ dataset, summary, at: seen }) => (
              <Link
                href={detailsHref(dataset, at)}
                title={dataset.name}
                prefetch={false}
                className="flex items-baseline justify-between gap-3 px-3 py-2 text-xs leading-5 hover:bg-hover"
              >
                <span className="min-w-0 wrap-anywhere">
                  <Prose>{summary}</Prose>
                </span>
                <span className="text-muted">
                  <Ago time={seen} />
                </span>
              </Link>
            )}
          </Rows>
        )}
      </Awaited>
    </Section>
  );
}
