/** What answers do about the times that have been pruned. */
import type { VisibleLineage } from '@/lib/access/gate';
import { Problem } from '@/lib/model/errors';
import { formatTime, type Instant } from '@/lib/model/time';
import type { Gap } from './shapes/common';
import { dateOf, dayOf } from './unused/days';

export function requireKept(name: string, time: Instant, earliest: Instant | null): void {
  if (earliest === null || time >= earliest) return;
  throw new Problem(
    'bad_input',
    `${name} (${formatTime(time)}) is in history that has been pruned. The earliest is ${dateOf(dayOf(earliest))}.`,
  );
}

/** For an answer that names some writes, of which pruning may have kept only stubs. */
export function stubGap(lineage: VisibleLineage, writes: { is_stub: boolean }[]): Gap[] {
  const lacksAny = writes.some(({ is_stub }) => is_stub);
  return lacksAny ? prunedGap(lineage, -Infinity, 'The statements and run details of some writes') : [];
}

/** For an answer on a period that starts at `since`, and that has left out the `things` of its pruned part. */
export function prunedGap({ head: { cut } }: VisibleLineage, since: Instant, things: string): Gap[] {
  if (cut === null || since >= cut) return [];
  return [
    {
      kind: 'pruned',
      message: `${things} before ${dateOf(dayOf(cut))} have been pruned, and are not listed.`,
    },
  ];
}
