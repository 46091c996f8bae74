import { formatMoment } from '@/components/wording/times';
import type { Trace } from '@/lib/answers/shapes/trace';
import { gapsOf } from './use-traces';

/** The page's address with its time set, or with null, following the present. */
export function linkAt(address: string, at: string | null): string {
  const url = new URL(address);
  url.searchParams.delete('at');
  if (at !== null) url.searchParams.set('at', at);
  return url.href;
}

/** Markdown: the answer, its gaps, and a link that will show the same later. */
export function ticketText(traces: Trace[], address: string): string {
  const { at } = traces[0];
  const gaps = gapsOf(traces).map((gap) => `- ${gap.message}`);
  return [
    ...traces.map((trace) => trace.summary),
    ...(gaps.length > 0 ? ['Not covered:', gaps.join('\n')] : []),
    `[Lineage as of ${formatMoment(at)}](<${linkAt(address, at)}>)`,
  ].join('\n\n');
}
