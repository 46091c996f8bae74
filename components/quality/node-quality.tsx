import type { UseQueryResult } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { Prose } from '@/components/ui/prose';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { StatusBadge } from '@/components/ui/status-badge';
import { WorkspaceLink } from '@/components/ui/workspace-link';
import { isHidden } from '@/components/wording/hidden';
import { formatMoment } from '@/components/wording/times';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Quality, TroubleTold } from '@/lib/answers/shapes/quality';
import { detailsHref } from '@/lib/model/addresses';
import { formatCount } from '@/lib/model/wording';
import { Plots } from './plots';
import { Verdict } from './verdict';

const LISTED = 200;

interface Props {
  node: string;
  at: string | null;
}

export function useQuality({ node, at }: Props): UseQueryResult<Quality> {
  return useAnswer('quality', { node, at, limit: LISTED });
}

/** Those that the page around it does not already show. */
const ownGaps = ({ gaps }: Quality, shown: Gap[]): Gap[] =>
  gaps.filter(({ kind, message }) => kind !== 'hidden' && !shown.some((gap) => gap.message === message));

/** For the side panel. */
export function BriefQuality({ shownGaps, ...props }: Props & { shownGaps: Gap[] }): ReactNode {
  return (
    <Awaited answer={useQuality(props)}>
      {(quality) => (
        <div className="space-y-3 px-3 py-1">
          <Verdict badge={quality.badge} at={props.at} />
          <Gaps gaps={ownGaps(quality, shownGaps)} />
          <Plots quality={quality} className="space-y-2" />
        </div>
      )}
    </Awaited>
  );
}

function Spell({ trouble, node, at }: Props & { trouble: TroubleTold }): ReactNode {
  const { status, reason, began, ended, process, run } = trouble;
  return (
    <div className="flex items-start gap-3 px-3 py-2 text-xs leading-5">
      <span className="flex h-5 w-18 shrink-0 items-center">
        <StatusBadge status={status} />
      </span>
      <div className="min-w-0 wrap-anywhere">
        <p>
          <Prose>{reason}</Prose>
        </p>
        <p className="flex flex-wrap gap-x-3 text-muted">
          <span>
            {ended ? `${formatMoment(began)} to ${formatMoment(ended)}` : `Since ${formatMoment(began)}`}
          </span>
          {process && process.name !== node && !isHidden(process.name) && (
            <Link href={detailsHref(process, at)} prefetch={false} className="text-link">
              {process.label}
            </Link>
          )}
          {run && (
            <span>
              <WorkspaceLink url={run.url}>Run {run.id}</WorkspaceLink>
            </span>
          )}
        </p>
      </div>
    </div>
  );
}

/** For the page of a dataset, process or consumer. */
export function QualitySection({ shownGaps, ...props }: Props & { shownGaps: Gap[] }): ReactNode {
  return (
    <Section title="Quality">
      <Awaited answer={useQuality(props)}>
        {(quality) => {
          const { badge, troubles, total, last_written, rhythm } = quality;
          return (
            <>
              <div className="space-y-1.5 p-3">
                <Verdict badge={badge} at={props.at} />
                {last_written && (
                  <p className="text-xs leading-5 text-muted">
                    Last written {formatMoment(last_written)}.{' '}
                    {rhythm && `Its rhythm puts the next write at ${formatMoment(rhythm.expected)}.`}
                  </p>
                )}
                <Gaps gaps={ownGaps(quality, shownGaps)} />
              </div>
              <Plots
                quality={quality}
                className="grid gap-x-8 gap-y-3 border-t p-3 empty:hidden md:auto-cols-fr md:grid-flow-col"
              />
              {troubles.length > 0 && (
                <details className="border-t">
                  <summary className="px-3 py-2 text-xs font-medium hover:bg-hover">
                    Troubles and their evidence{' '}
                    <span className="ml-1 font-normal text-muted">
                      {troubles.length < total.troubles && `${formatCount(troubles.length)} of `}
                      {formatCount(total.troubles)}
                    </span>
                  </summary>
                  <Rows items={troubles} first={10} empty="" className="divide-y border-t">
                    {(trouble) => <Spell trouble={trouble} {...props} />}
                  </Rows>
                </details>
              )}
            </>
          );
        }}
      </Awaited>
    </Section>
  );
}
