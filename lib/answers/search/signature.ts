/** A Bloom filter of the beginnings of words, which spares a search most of the texts that lack one. */

const LENGTHS = [3, 5];
const BITS_PER_WORD = 16;

function hashOf(key: string, length: number): number {
  let hash = length;
  for (let at = 0; at < length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** One for each beginning of a case-folded word that is noted; none for a short word. */
export function beginningsOf(key: string): number[] {
  return LENGTHS.filter((length) => length <= key.length).map((length) => hashOf(key, length));
}

/** Its size in numbers, and then those. */
export function signatureOf(words: number[][]): number[] {
  const size = 1 + ((words.length * BITS_PER_WORD) >>> 5);
  const bits = new Array<number>(size).fill(0);
  for (const beginnings of words) for (const hash of beginnings) bits[(hash >>> 5) % size] |= 1 << hash;
  return [size].concat(bits);
}

/** Of an array that starts with a signature. */
export function mayHold(signed: Uint32Array, beginnings: number[]): boolean {
  for (const hash of beginnings)
    if ((signed[1 + ((hash >>> 5) % signed[0])] & (1 << hash)) === 0) return false;
  return true;
}

export const afterSignature = (signed: Uint32Array): number => 1 + signed[0];
