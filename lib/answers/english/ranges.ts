/** Which runs of a question's words a name could be. */
import { addTo } from '@/lib/model/multimap';
import { otherNumbers, slipsInName, squash, wordsOf } from './spelling';
import type { Word } from './words';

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
const MOST_WORDS = 7;
const NONE: Range[] = [];

interface Run extends Range {
  key: string;
  pieces: string[];
}

export class Ranges {
  private readonly byKey = new Map<string, Range[]>();
  private readonly mistyped: Run[] = [];
  private readonly spoken: Run[] = [];

  /** Typos are looked for only in the words of `doubted`, since that takes longer. */
  constructor(words: Word[], doubted: Set<Word>) {
    for (let from = 0; from < words.length; from++) {
      for (let to = from + 1; to <= Math.min(words.length, from + MOST_WORDS); to++) {
        const run = words.slice(from, to);
        if (run[0].clause !== words[to - 1].clause) break;
        const pieces = run.flatMap((word) => word.pieces);
        const [key, range] = [pieces.join(''), { from, to, cost: 0 }];
        addTo(this.byKey, key, range);
        for (const form of otherNumbers(key)) addTo(this.byKey, form, { ...range, cost: COST.otherNumber });
        if (run.some((word) => doubted.has(word))) this.mistyped.push({ ...range, key, pieces });
        if (run.every(({ isName }) => !isName) && run.some(({ isEnglish }) => !isEnglish))
          this.spoken.push({ ...range, key, pieces });
      }
    }
  }

  /** Those that are all of a name, given case-folded and as it is spelt. */
  whole(folded: string, spelling = folded): Range[] {
    const key = squash(folded);
    let found = this.byKey.get(key) ?? NONE;
    for (const run of this.mistyped) {
      if (Math.abs(run.key.length - key.length) > 2 || !sharesAnEnd(run.key, key)) continue;
      const slips = slipsInName(run.pieces, wordsOf(spelling));
      if (slips > 0 && slips < Infinity) found = [...found, { ...run, cost: slips * COST.slip }];
    }
    return found;
  }

  /** Also those that are some of its words, as "revenue" is of "Recurring revenue". */
  wholeOrPart(folded: string, spelling: string): Range[] {
    const found = this.whole(folded, spelling);
    const mayHold = (run: Run): boolean =>
      run.pieces.every((piece) => folded.includes(piece.slice(0, 3)) || folded.includes(piece.slice(-3)));
    const runs = this.spoken.filter(mayHold);
    const words = runs.length > 0 ? wordsOf(spelling) : [];
    const parts = runs
      .filter(({ pieces }) => pieces.length < words.length)
      .map((run) => ({ ...run, cost: COST.part + this.costOfPart(run, words) }))
      .filter(({ cost }) => cost < Infinity);
    return parts.length > 0 ? [...found, ...parts] : found;
  }

  private costOfPart(run: Run, words: string[]): number {
    const mayBeMistyped = this.mistyped.some(({ from, to }) => from === run.from && to === run.to);
    const costOf = (piece: string): number => {
      if (words.includes(piece)) return 0;
      if (otherNumbers(piece).some((form) => words.includes(form))) return COST.otherNumber;
      return mayBeMistyped
        ? COST.slip * Math.min(...words.map((word) => slipsInName([piece], [word])))
        : Infinity;
    };
    return run.pieces.reduce((sum, piece) => sum + costOf(piece), 0);
  }
}

/** A quick test that all but a few typos pass. */
function sharesAnEnd(typed: string, name: string): boolean {
  return typed[0] === name[0] || typed.at(-1) === name.at(-1);
}
