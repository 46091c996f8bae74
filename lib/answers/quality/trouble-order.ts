import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { TROUBLED } from '@/lib/answers/shapes/quality';
import { compareNames } from '@/lib/model/names';
import type { Trouble } from './trouble';

type Order = (a: Trouble, b: Trouble) => number;

const worstFirst: Order = (a, b) =>
  TROUBLED.indexOf(a.status) - TROUBLED.indexOf(b.status) || a.began - b.began;

/** Worst first. Troubles are sorted once for all viewers, so there ties follow the names of what is hidden. */
export function troubleOrderOf(nodes: VisibleNodes): Order {
  const { rank } = nodes.inOrder();
  const nameOf = (trouble: Trouble): string =>
    trouble.kind + (('check' in trouble && nodes.isShown(trouble.check.of) && trouble.check.name) || '');
  const placeOf = ({ process }: Trouble): number => (process === null ? -1 : rank[process]);
  return (a, b) =>
    worstFirst(a, b) || compareNames(nameOf(a), nameOf(b)) || placeOf(a) - placeOf(b) || a.ended - b.ended;
}

/** Worst first, for a choice that viewers with any rights will be shown. */
export function impartialOrderOf(nodes: VisibleNodes): Order {
  const reporterOf = ({ process, node }: Trouble): number => process ?? node;
  const subjectOf = (trouble: Trouble): number => ('check' in trouble ? trouble.check.of : trouble.node);
  return (a, b) =>
    worstFirst(a, b) ||
    compareNames(a.kind, b.kind) ||
    nodes.byLot(reporterOf(a), reporterOf(b)) ||
    nodes.byLot(subjectOf(a), subjectOf(b));
}
