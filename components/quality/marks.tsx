import clsx from 'clsx';
import { CornerLeftUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { PILL, STATUS_LOOKS, StatusBadge } from '@/components/ui/status-badge';
import type { QualityBadge, UpstreamMark } from '@/lib/answers/shapes/quality';
import { formatCount } from '@/lib/model/wording';
import { hasOwnStatus, statusInWords, upstreamInWords } from './wording';

/** Outlined, since the trouble is another's. `brief` leaves only the count. */
export function UpstreamBadge({ mark, brief }: { mark: UpstreamMark; brief?: boolean }): ReactNode {
  return (
    <span
      title={upstreamInWords(mark)}
      className={clsx(
        PILL,
        STATUS_LOOKS[mark.status ?? 'failed'].text,
        'ring-1 ring-current/35 ring-inset',
        brief && 'gap-0.5! px-1!',
      )}
    >
      <CornerLeftUp className="size-3" />
      {formatCount(mark.count)}
      {!brief && ' upstream'}
    </span>
  );
}

/** Both marks in little room: a status that is no trouble is only its shape. */
export function Marks({ badge }: { badge: QualityBadge | undefined }): ReactNode {
  if (!badge) return null;
  const { Icon, text } = STATUS_LOOKS[badge.status];
  const isCalm = badge.status === 'passed' || badge.status === 'unknown';
  return (
    <span data-status={badge.status} className="flex shrink-0 items-center gap-1">
      {badge.upstream && <UpstreamBadge mark={badge.upstream} brief />}
      {!isCalm && <StatusBadge status={badge.status} title={statusInWords(badge)} />}
      {isCalm && hasOwnStatus(badge) && (
        <span title={statusInWords(badge)} className={clsx(text, badge.status === 'unknown' && 'opacity-70')}>
          <Icon />
        </span>
      )}
    </span>
  );
}
