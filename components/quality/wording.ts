import { STATUS_LOOKS } from '@/components/ui/status-badge';
import { isHidden } from '@/components/wording/hidden';
import type { QualityBadge, Troubled, UpstreamMark } from '@/lib/answers/shapes/quality';
import { roleOf } from '@/lib/model/kinds';
import { counted } from '@/lib/model/wording';

const STATES: Record<Troubled, string> = { failed: 'has failed', late: 'is late', warned: 'has warnings' };

/** Only datasets have checks, so of anything else an unknown status is not worth showing. */
export function hasOwnStatus({ kind, status }: QualityBadge): boolean {
  return roleOf(kind) === 'dataset' || status !== 'unknown';
}

/** What follows the name of the cause. */
export function upstreamState({ status, count }: UpstreamMark): string {
  const others = count > 1 ? `, and ${counted(count - 1, 'other is', 'others are')} in trouble` : '';
  return `${status ? STATES[status] : 'is failing'}${others}.`;
}

export function upstreamInWords(mark: UpstreamMark): string {
  const name = isHidden(mark.cause.name) ? 'a hidden dataset' : mark.cause.name;
  return `Upstream, ${name} ${upstreamState(mark)}`;
}

export function statusInWords({ status, reason }: QualityBadge): string {
  return `${STATUS_LOOKS[status].label}: ${reason.replaceAll('`', '')}`;
}

/** Both marks, for a screen reader. */
export function badgeInWords(badge: QualityBadge | undefined): string | undefined {
  if (!badge) return undefined;
  const parts = [
    hasOwnStatus(badge) && statusInWords(badge),
    badge.upstream && upstreamInWords(badge.upstream),
  ];
  return parts.filter(Boolean).join(' ') || undefined;
}
