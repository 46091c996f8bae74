/** Texts as numbered words: four bytes a word to keep, and no string to compare when they are searched. */
import { addTo } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import { wordsIn } from './names';
import { afterSignature, beginningsOf, mayHold, signatureOf } from './signature';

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

/** A signature, and then for each passage: its column, how many pieces it has, and those. */
export type Passages = Uint32Array;

export const hasNone = (passages: Passages): boolean => afterSignature(passages) === passages.length;

export const CLOSEST = 2;

/** Told of a passage by its position. Its closeness is 2 for the words in a row, 1 for all of them, or else 0. */
type Visit = (position: number, closeness: number) => void;

/** Visits each passage that holds a word, and all those that are not in `named` or in its column's name. */
export type Finder = (passages: Passages, named: number, visit: Visit) => void;

class Dictionary {
  readonly spellings: string[] = [];
  readonly keys: string[] = [];
  private readonly ids = new Map<string, number>();
  private readonly byInitial = new Map<string, number[]>();

  idOf(text: string): number {
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    // A part of a string would keep all of it in memory.
    const spelling = Buffer.from(text, 'utf16le').toString('utf16le');
    const [id, key] = [this.spellings.push(spelling) - 1, foldCase(spelling)];
    this.keys.push(key === spelling ? spelling : key);
    this.ids.set(spelling, id);
    addTo(this.byInitial, key.charAt(0), id);
    return id;
  }

  beginningWith(prefix: string): number[] {
    return (this.byInitial.get(prefix[0]) ?? []).filter((id) => this.keys[id].startsWith(prefix));
  }
}

export class Lexicon {
  private readonly pieces = new Dictionary();
  private readonly columns = new Dictionary();
  private readonly beginnings: number[][] = [];

  pack(passages: Passage[]): Passages {
    const packed: number[] = [];
    const words: number[][] = [];
    for (const { column, text } of passages) {
      const pieces = piecesOf(text);
      packed.push(this.columns.idOf(column), pieces.length);
      for (const piece of pieces) {
        const id = this.pieces.idOf(piece);
        packed.push(id);
        words.push((this.beginnings[id] ??= beginningsOf(this.pieces.keys[id])));
      }
    }
    return new Uint32Array(signatureOf(words).concat(packed));
  }

  read(passages: Passages, position: number): Passage {
    const pieces = passages.subarray(position + 2, position + 2 + passages[position + 1]);
    return {
      column: this.columns.spellings[passages[position]],
      text: Array.from(pieces, (id) => this.pieces.spellings[id]).join(''),
    };
  }

  /** Whether a column has a passage, and that an empty one. */
  leavesBlank(passages: Passages, column: string): boolean {
    const key = foldCase(column);
    for (let at = afterSignature(passages); at < passages.length; at += 2 + passages[at + 1])
      if (this.columns.keys[passages[at]] === key) return passages[at + 1] === 0;
    return false;
  }

  /** Shift-and over pieces: a bit moves along a word's pieces for as long as those of the text agree. */
  finder(words: string[]): Finder {
    const fits = new Int32Array(this.pieces.keys.length);
    let [bit, firsts] = [1, 0];
    const soughtBy = words.map((word) => soughtIn(word).slice(0, MOST_PIECES / words.length));
    const lasts = soughtBy.map((sought) => {
      if (sought.length === 0) return 0;
      firsts |= bit;
      for (const piece of sought) {
        for (const id of this.pieces.beginningWith(piece)) fits[id] |= bit;
        bit <<= 1;
      }
      return bit >> 1;
    });
    const lastsOf = Int32Array.from({ length: 1 << words.length }, (_, held) =>
      lasts.reduce((bits, last, index) => (held & (1 << index) ? bits | last : bits), 0),
    );
    const [all, lastOfAll] = [lastsOf[lastsOf.length - 1], bit >> 1];
    const { keys } = this.columns;
    const inColumn = Uint8Array.from(keys, (key) => wordsIn(words, key));
    const beginnings = soughtBy.map((sought) => sought.flatMap(beginningsOf));
    const inSomeColumn = inColumn.reduce((held, own) => held | own, 0);

    return (passages, named, visit) => {
      let mayHave = 0;
      for (let word = 0; word < words.length; word++)
        if (mayHold(passages, beginnings[word])) mayHave |= 1 << word;
      if (mayHave === 0 || lastsOf[mayHave | named | inSomeColumn] !== all) return;
      for (let at = afterSignature(passages), end = 0; at < passages.length; at = end) {
        end = at + 2 + passages[at + 1];
        let ofWords = 0;
        let ofPhrase = 0;
        let found = 0;
        let inARow = 0;
        for (let piece = at + 2; piece < end; piece++) {
          const fit = fits[passages[piece]];
          found |= ofWords = ((ofWords << 1) | firsts) & fit;
          inARow |= ofPhrase = ((ofPhrase << 1) | 1) & fit;
        }
        found &= all;
        if (found === 0) continue;
        if ((found | lastsOf[named | inColumn[passages[at]]]) === all)
          visit(at, inARow & lastOfAll ? CLOSEST : Number(found === all));
      }
    };
  }
}
