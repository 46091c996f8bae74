import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { TROUBLED } from '@/lib/answers/shapes/quality';
import { compareNames } from '@/lib/model/names';
import type { Trouble } from './trouble';

/** Worst first. Troubles are sorted once for all viewers, so there ties follow the names of what is hidden. */
export function troubleOrderOf(nodes: VisibleNodes): (a: Trouble, b: Trouble) => number {
  const { rank } = nodes.inOrder();
  const nameOf = (trouble: Trouble): string =>
    trouble.kind + (('check' in trouble && nodes.isShown(trouble.check.of) && trouble.check.name) || '');
  const placeOf = ({ process }: Trouble): number => (process === null ? -1 : rank[process]);
  return (a, b) =>
    TROUBLED.indexOf(a.status) - TROUBLED.indexOf(b.status) ||
    a.began - b.began ||
    compareNames(nameOf(a), nameOf(b)) ||
    placeOf(a) - placeOf(b) ||
    a.ended - b.ended;
}
