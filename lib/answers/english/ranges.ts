/** Words `from` up to, but without, `to`. */
export interface Span {
  from: number;
  to: number;
}

export interface Range extends Span {
  /** 0 for the very name, and more the further it is from that. */
  cost: number;
}

export const lengthOf = ({ from, to }: Span): number => to - from;

/** The one that accounts for more words first, and then the nearer. */
export const byFit = (a: Range, b: Range): number => lengthOf(b) - lengthOf(a) || a.cost - b.cost;

export const COST = { otherNumber: 1, part: 3, otherKind: 3.5, slip: 10 };
