/** Texts as numbered words: four bytes a word to keep, and no string to compare when they are searched. */
import { foldCase } from '@/lib/model/names';
import { Dictionary } from './dictionary';

const LETTER = String.raw`\p{L}\p{N}\p{M}`;
/** These scripts have no spaces, so each character counts as a word. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
/** A word with whatever follows it up to the next, so that the pieces of a text join to that text. */
const PIECE = new RegExp(`(?:${UNSPACED}|(?:(?!${UNSPACED})[${LETTER}])+)[^${LETTER}]*|[^${LETTER}]+`, 'gu');
const BEGINS_A_WORD = new RegExp(`^[${LETTER}]`, 'u');
/** Each piece of a query takes one bit. */
const MOST_PIECES = 30;

const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];

/** The pieces that a typed word asks for, one after another: `net_am` for `net_` and then `am`. */
const soughtIn = (word: string): string[] => piecesOf(word).filter((each) => BEGINS_A_WORD.test(each));

/** Where the first of the words begins in a case-folded text. */
export function offsetOf(text: string, words: string[]): number {
  const sought = words.map((word) => soughtIn(word).join('')).filter(Boolean);
  for (const { index } of text.matchAll(PIECE))
    if (sought.some((word) => text.startsWith(word, index))) return index;
  return 0;
}

/** A text about one column, or about a node as a whole if `column` is empty. */
export interface Passage {
  column: string;
  text: string;
}

/** For each passage: its column, how many pieces it has, and those. */
export type Passages = Uint32Array;

const piecesAt = (passages: Passages, position: number): Uint32Array =>
  passages.subarray(position + 2, position + 2 + passages[position + 1]);

export function forEachPassage(
  passages: Passages,
  visit: (position: number, column: number, pieces: Uint32Array) => void,
): void {
  for (let at = 0; at < passages.length; at += 2 + passages[at + 1])
    visit(at, passages[at], piecesAt(passages, at));
}

export const CLOSEST = 2;

/** The words of a query, made ready to be looked for. A set of them is a bit for each. */
export interface Finder {
  /** The words that have a letter or digit. */
  needed: number;
  /** For each part of each word, the pieces that begin with it. */
  fitting: number[][][];
  /** By column, the words that its name holds. */
  inColumn: Uint8Array;
  /**
   * Of a passage that holds a word, and all those that are not in `named` or in its column's name: 2 for the words
   * in a row, 1 for all of them, or else 0.
   */
  closenessOf(passages: Passages, position: number, named: number): number | undefined;
}

export class Lexicon {
  private readonly pieces = new Dictionary();
  private readonly columns = new Dictionary();

  pack(passages: Passage[]): Passages {
    const packed: number[] = [];
    for (const { column, text } of passages) {
      const pieces = piecesOf(text);
      packed.push(this.columns.idOf(column), pieces.length);
      for (const piece of pieces) packed.push(this.pieces.idOf(piece));
    }
    return new Uint32Array(packed);
  }

  read(passages: Passages, position: number): Passage {
    return {
      column: this.columns.spellings[passages[position]],
      text: Array.from(piecesAt(passages, position), (id) => this.pieces.spellings[id]).join(''),
    };
  }

  keyOf(piece: number): string {
    return this.pieces.keys[piece];
  }

  /** Whether a column has a passage, and that an empty one. */
  leavesBlank(passages: Passages, column: string): boolean {
    const key = foldCase(column);
    for (let at = 0; at < passages.length; at += 2 + passages[at + 1])
      if (this.columns.keys[passages[at]] === key) return passages[at + 1] === 0;
    return false;
  }

  /** Shift-and over pieces: a bit moves along a word's pieces for as long as those of the text agree. */
  finder(words: string[]): Finder {
    const fitting = words.map((word) =>
      soughtIn(word)
        .slice(0, MOST_PIECES / words.length)
        .map((part) => this.pieces.beginningWith(part)),
    );
    const fits = new Int32Array(this.pieces.keys.length);
    let [bit, firsts, needed] = [1, 0, 0];
    const lasts = fitting.map((parts, word) => {
      if (parts.length === 0) return 0;
      needed |= 1 << word;
      firsts |= bit;
      for (const pieces of parts) {
        for (const id of pieces) fits[id] |= bit;
        bit <<= 1;
      }
      return bit >> 1;
    });
    const lastsOf = Int32Array.from({ length: 1 << words.length }, (_, held) =>
      lasts.reduce((bits, last, index) => (held & (1 << index) ? bits | last : bits), 0),
    );
    const [all, lastOfAll] = [lastsOf[needed], bit >> 1];
    const inColumn = this.columns.wordsByKey(words);

    const closenessOf: Finder['closenessOf'] = (passages, position, named) => {
      let ofWords = 0;
      let ofPhrase = 0;
      let found = 0;
      let inARow = 0;
      for (let piece = position + 2, end = piece + passages[position + 1]; piece < end; piece++) {
        const fit = fits[passages[piece]];
        found |= ofWords = ((ofWords << 1) | firsts) & fit;
        inARow |= ofPhrase = ((ofPhrase << 1) | 1) & fit;
      }
      found &= all;
      if (found === 0 || (found | lastsOf[named | inColumn[passages[position]]]) !== all) return undefined;
      return inARow & lastOfAll ? CLOSEST : Number(found === all);
    };
    return { needed, fitting, inColumn, closenessOf };
  }
}
