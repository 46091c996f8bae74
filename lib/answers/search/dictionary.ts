import { addTo } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';

/** A bit for each word that the text holds. */
export function wordsIn(words: string[], text: string): number {
  let held = 0;
  for (let index = 0; index < words.length; index++) if (text.includes(words[index])) held |= 1 << index;
  return held;
}

/** Numbers the short strings that recur, so that each is kept and searched once. */
export class Dictionary {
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

  /** For each id, a bit for each word that it holds. */
  wordsByKey(words: string[]): Uint8Array {
    return new Uint8Array(this.keys.map((key) => wordsIn(words, key)));
  }
}
