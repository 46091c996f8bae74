/** An inverted index, by which a search reads only those of a million passages that may hold its words. */
import { type Finder, forEachPassage, type Lexicon, type Passages } from './lexicon';

/** Words that begin alike for this long share their postings, so that rare words cost no list each. */
const SHARED_LENGTH = 4;
const LONGEST_GAP_BYTES = 5;

function withRoom<Values extends Uint8Array | Uint32Array>(
  values: Values,
  length: number,
  Room: new (length: number) => Values,
): Values {
  if (length <= values.length) return values;
  const room = new Room(Math.ceil(length * 1.25) + 16);
  room.set(values);
  return room;
}

/** Ascending numbers, kept as the gaps between them in seven bits a byte. */
class Postings {
  length = 0;
  private bytes = new Uint8Array(0);
  private last = -1;

  add(number: number): void {
    let gap = number - this.last;
    if (gap === 0) return;
    this.last = number;
    this.bytes = withRoom(this.bytes, this.length + LONGEST_GAP_BYTES, Uint8Array);
    for (; gap > 127; gap >>>= 7) this.bytes[this.length++] = gap | 128;
    this.bytes[this.length++] = gap;
  }

  mark(marks: Uint8Array, bit: number): void {
    const { bytes, length } = this;
    for (let at = 0, number = -1, shift = 0; at < length; at++) {
      number += (bytes[at] & 127) << shift;
      shift = bytes[at] > 127 ? shift + 7 : 0;
      if (shift === 0) marks[number] |= bit;
    }
  }
}

const lengthOf = (lists: Postings[]): number => lists.reduce((sum, { length }) => sum + length, 0);

/** Texts are only ever added, and their passages numbered as they come. */
export class TextIndex<Text extends { node: number; passages: Passages }> {
  readonly texts: Text[] = [];
  /** In passages. */
  size = 0;
  /** By text, apart from it since most texts are never looked at: its node, and the number after its last passage. */
  private readonly nodes: number[] = [];
  private readonly ends: number[] = [];
  /** By passage. */
  private columns = new Uint32Array(0);
  private positions = new Uint32Array(0);
  private readonly byBeginning = new Map<string, Postings>();
  private readonly byPiece: (Postings | undefined)[] = [];

  constructor(readonly lexicon: Lexicon) {}

  add(text: Text): void {
    forEachPassage(text.passages, (position, column, pieces) => {
      const passage = this.size++;
      (this.columns = withRoom(this.columns, this.size, Uint32Array))[passage] = column;
      (this.positions = withRoom(this.positions, this.size, Uint32Array))[passage] = position;
      for (const piece of pieces) (this.byPiece[piece] ??= this.postingsFor(piece)).add(passage);
    });
    this.texts.push(text);
    this.nodes.push(text.node);
    this.ends.push(this.size);
  }

  private postingsFor(piece: number): Postings {
    const beginning = this.lexicon.keyOf(piece).slice(0, SHARED_LENGTH);
    const postings = this.byBeginning.get(beginning) ?? new Postings();
    this.byBeginning.set(beginning, postings);
    return postings;
  }

  /** For each passage, a bit for each word that it may hold, going by the rarest part of that word. */
  private marksOf({ fitting }: Finder): Uint8Array | undefined {
    let marks: Uint8Array | undefined;
    for (const [word, parts] of fitting.entries()) {
      const [rarest = []] = parts
        .map((pieces) => [...new Set(pieces.flatMap((piece) => this.byPiece[piece] ?? []))])
        .sort((a, b) => lengthOf(a) - lengthOf(b));
      for (const postings of rarest) postings.mark((marks ??= new Uint8Array(this.size)), 1 << word);
    }
    return marks;
  }

  /** Visits each text with the positions of the passages that the finder may find. `namedIn` gives a node's words. */
  forEachCandidate(
    finder: Finder,
    namedIn: (node: number) => number,
    visit: (text: Text, positions: number[]) => void,
  ): void {
    const { texts, nodes, ends, columns, positions } = this;
    const { needed, inColumn } = finder;
    const marks = this.marksOf(finder);
    if (!marks) return;
    for (let text = 0, passage = 0; text < texts.length; text++) {
      const unnamed = needed & ~namedIn(nodes[text]);
      let found: number[] | undefined;
      for (const end = ends[text]; passage < end; passage++) {
        if (marks[passage] !== 0 && (unnamed & ~(marks[passage] | inColumn[columns[passage]])) === 0)
          (found ??= []).push(positions[passage]);
      }
      if (found) visit(texts[text], found);
    }
  }
}
