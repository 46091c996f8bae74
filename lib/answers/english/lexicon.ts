/** Finds the names that runs of a question's words could be, without looking at each name. */
import { addTo } from '@/lib/model/multimap';
import { COST, type Range, type Span } from './ranges';
import { otherNumbers, slips, wordsOf } from './spelling';
import type { Word } from './words';

const LONGEST_RUN = 7;

/** A way to read a word, or several. */
interface Variant {
  text: string;
  cost: number;
}

/** A way to read a run, and the words that its typos were taken for. */
type Spelling = Variant & { mended?: string[] };

interface Run extends Span {
  pieces: string[];
  /** Plain words, not all of them English: these may be a part of a title. */
  isSpoken: boolean;
}

function runsOf(words: Word[]): Run[] {
  return words.flatMap((first, from) =>
    words.slice(from, from + LONGEST_RUN).flatMap((last, index) => {
      const run = words.slice(from, from + index + 1);
      const isSpoken = run.every(({ isName }) => !isName) && run.some(({ isEnglish }) => !isEnglish);
      const pieces = run.flatMap((word) => word.pieces);
      return first.clause === last.clause ? { from, to: from + run.length, pieces, isSpoken } : [];
    }),
  );
}

/** It may hold names that a viewer cannot see, so look up what it finds among those that they can. */
export class Lexicon {
  private readonly wordsOfNames = new Map<string, string[]>();
  private readonly byJoinedWords = new Map<string, string[]>();
  private readonly byWord = new Map<string, string[]>();

  add(name: string): void {
    if (this.wordsOfNames.has(name)) return;
    const words = wordsOf(name);
    this.wordsOfNames.set(name, words);
    addTo(this.byJoinedWords, words.join(''), name);
    for (const word of new Set(words)) addTo(this.byWord, word, name);
  }

  /** For each piece of a word that is not English, the words of names that it may be a typo of. */
  private typosIn(words: Word[]): Map<string, Variant[]> {
    const pieces = new Set(words.flatMap((word) => (word.isEnglish ? [] : word.pieces)));
    const typos = new Map<string, Variant[]>();
    for (const text of this.byWord.keys()) {
      for (const piece of /^\d/.test(text) ? [] : pieces) {
        const count = slips(piece, text);
        if (count > 0 && count < Infinity) addTo(typos, piece, { text, cost: count * COST.slip });
      }
    }
    return typos;
  }

  /** By name, the runs that are all of it; with `parts`, those too that are some of its words. */
  find(words: Word[], parts: boolean): Map<string, Range[]> {
    const typos = this.typosIn(words);
    const found = new Map<string, Range[]>();
    for (const run of runsOf(words)) {
      const { from, to, pieces } = run;
      for (const spelling of spellingsOf(pieces, typos))
        for (const name of this.spelt(spelling)) addTo(found, name, { from, to, cost: spelling.cost });
      if (!parts || !run.isSpoken) continue;
      for (const [name, cost] of this.holding(pieces, typos))
        addTo(found, name, { from, to, cost: COST.part + cost });
    }
    return found;
  }

  /** A typo counts only for a name that has the mended word, or a match would tell that a hidden name has it. */
  private spelt({ text, mended = [] }: Spelling): string[] {
    const names = this.byJoinedWords.get(text) ?? [];
    return names.filter((name) => mended.every((word) => this.wordsOfNames.get(name)?.includes(word)));
  }

  /** The names with these words and more, as "Recurring revenue" is for "revenue". */
  private holding(pieces: string[], typos: Map<string, Variant[]>): Map<string, number> {
    const choices = pieces.map((text) => [{ text, cost: 0 }, ...numbersOf(text), ...(typos.get(text) ?? [])]);
    const lists = choices.map((variants) => variants.map(({ text }) => this.byWord.get(text) ?? []));
    const sizeOf = (names: string[][]): number => names.reduce((sum, { length }) => sum + length, 0);
    const held = new Map<string, number>();
    for (const name of lists.reduce((a, b) => (sizeOf(a) <= sizeOf(b) ? a : b)).flat()) {
      const words = this.wordsOfNames.get(name) ?? [];
      const costOf = (variants: Variant[]): number =>
        variants.find(({ text }) => words.includes(text))?.cost ?? Infinity;
      const cost = choices.reduce((sum, variants) => sum + costOf(variants), 0);
      if (cost < Infinity && words.length > pieces.length) held.set(name, cost);
    }
    return held;
  }
}

const numbersOf = (word: string): Variant[] =>
  otherNumbers(word).map((text) => ({ text, cost: COST.otherNumber }));

/** The pieces joined: as they are, with typos mended, and in the other number. */
function spellingsOf(pieces: string[], typos: Map<string, Variant[]>): Spelling[] {
  // The pairs of slips in a long run would be too many to try.
  const mostSlips = pieces.length <= 4 ? 2 : 1;
  let spellings: Spelling[] = [{ text: '', cost: 0 }];
  for (const piece of pieces) {
    const variants = [{ text: piece, cost: 0 }, ...(typos.get(piece) ?? [])];
    spellings = spellings
      .flatMap(({ mended = [], ...start }) =>
        variants.map(({ text, cost }) => ({
          text: start.text + text,
          cost: start.cost + cost,
          mended: cost > 0 ? [...mended, text] : mended,
        })),
      )
      .filter(({ cost }) => cost <= mostSlips * COST.slip);
  }
  return [...spellings, ...numbersOf(spellings[0].text)];
}
