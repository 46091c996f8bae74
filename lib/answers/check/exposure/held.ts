import type { Statement } from '@/lib/answers/check/statement';

/** The key of a node as a whole: a consumer, or the columns of a table that cannot be told apart. */
export const WHOLE = '';

/** One class in one column. */
export interface Held {
  className: string;
  isRaw: boolean;
  isCertain: boolean;
  /** The statement that brings it, and the column that it comes from. Neither is there for what is live. */
  by?: Statement;
  from?: string;
  /** It came the last of the way along live lineage, from a column that the change fills. */
  isOnward?: boolean;
}

/** Whether `held` would add nothing to the list. */
export function covers(list: Held[], held: Held): boolean {
  return list.some(
    ({ className, isRaw, isCertain }) =>
      className === held.className && isRaw >= held.isRaw && isCertain >= held.isCertain,
  );
}

/** Of each class, the one that gives it its status: raw before protected, and then certain before possible. */
export function strongest(list: Held[]): Held[] {
  const rank = ({ isRaw, isCertain }: Held): number => 2 * Number(isRaw) + Number(isCertain);
  const ascending = list.toReversed().sort((a, b) => rank(a) - rank(b));
  return [...new Map(ascending.map((held) => [held.className, held])).values()];
}

export const asProtected = (held: Held): Held => ({ ...held, isRaw: false });
export const asRaw = (held: Held): Held => ({ ...held, isRaw: true });
export const asPossible = (held: Held): Held => ({ ...held, isCertain: false });
