import Link from 'next/link';
import type { ReactNode } from 'react';
import { ExplainsHidden } from '@/components/ui/hidden';
import { Prose } from '@/components/ui/prose';
import { StatusBadge } from '@/components/ui/status-badge';
import { isHidden } from '@/components/wording/hidden';
import { formatMoment } from '@/components/wording/times';
import type { QualityBadge, UpstreamMark } from '@/lib/answers/shapes/quality';
import { detailsHref } from '@/lib/model/addresses';
import { UpstreamBadge } from './marks';
import { hasOwnStatus, upstreamState } from './wording';

function Cause({ mark: { cause }, at }: { mark: UpstreamMark; at: string | null }): ReactNode {
  return isHidden(cause.name) ? (
    <ExplainsHidden>
      <button className="text-link underline">A hidden dataset</button>
    </ExplainsHidden>
  ) : (
    <Link href={detailsHref(cause, at)} prefetch={false} className="text-link font-mono underline">
      {cause.name}
    </Link>
  );
}

/** Both marks, each with its reason. */
export function Verdict({ badge, at }: { badge: QualityBadge; at: string | null }): ReactNode {
  const { status, reason, since, upstream } = badge;
  return (
    <div className="space-y-1.5 text-xs leading-5 wrap-anywhere">
      {hasOwnStatus(badge) && (
        <p>
          <StatusBadge status={status} /> <Prose>{reason}</Prose>{' '}
          {since && (
            <span className="text-muted">
              {status === 'passed' ? 'Checked' : 'Since'} {formatMoment(since)}.
            </span>
          )}
        </p>
      )}
      {upstream ? (
        <p>
          <UpstreamBadge mark={upstream} /> <Cause mark={upstream} at={at} /> {upstreamState(upstream)}
        </p>
      ) : (
        <p className="text-muted">Nothing upstream is known to be in trouble.</p>
      )}
    </div>
  );
}
