import type { VisibleLineage } from '@/lib/access/gate';
import { compareNames } from '@/lib/model/names';
import { nodeNames } from './node-names';

/** A shorter word is one slip from too many others, and a digit is no slip: `sales_2025` is not `sales_2026`. */
const CORRECTABLE = /^[\p{L}_]{4,40}$/u;
const LETTER = String.raw`[\p{L}_]`;

/** Finds, where a part of a name begins, the word with a letter left out, swapped, mistaken or added. */
function oneSlipFrom(word: string): RegExp {
  const letters = [...word];
  const spliced = (at: number, count: number, ...put: string[]): string =>
    letters.toSpliced(at, count, ...put).join('');
  const slips = [
    letters.map((_, at) => spliced(at, 0, LETTER)),
    letters.slice(1).map((next, at) => spliced(at, 2, next, letters[at])),
    letters.map((_, at) => spliced(at, 1, LETTER)),
    letters.map((_, at) => spliced(at, 1)),
  ];
  return new RegExp(String.raw`(?<!\p{L})(?!_)(?:${slips.flat().join('|')})`, 'u');
}

/** The commonest near miss among visible names. A word that one of them holds is no typo. */
function meantBy(lineage: VisibleLineage, word: string): string {
  const names = nodeNames(lineage);
  if (!CORRECTABLE.test(word) || names.wordsByNode([word]).includes(1)) return word;
  const slip = oneSlipFrom(word);
  // One slip leaves the beginning or the end as it was, which is far quicker to look for.
  const half = (word.length - 1) >> 1;
  const [start, end] = [word.slice(0, half), word.slice(-half)];
  const tallies = new Map<string, { count: number }>();
  const tallyOf = (name: string): { count: number } | undefined => {
    if (!name.includes(start) && !name.includes(end)) return undefined;
    const near = name.includes(word) ? word : slip.exec(name)?.[0];
    if (near !== undefined && !tallies.has(near)) tallies.set(near, { count: 0 });
    return near === undefined ? undefined : tallies.get(near);
  };
  names.forEachMatch(tallyOf, (tally) => tally.count++);
  lineage.columns.forEachMatch(tallyOf, (_, tally) => tally.count++);
  if (tallies.get(word)?.count) return word;
  // Hidden names have a tally too, which stays at none.
  const met = [...tallies].filter(([, { count }]) => count > 0);
  return (
    met.sort(([a, first], [b, second]) => second.count - first.count || compareNames(a, b))[0]?.[0] ?? word
  );
}

/** The words with their typos mended, if they have any. */
export function withoutTypos(lineage: VisibleLineage, words: string[]): string[] | undefined {
  const meant = words.map((word) => meantBy(lineage, word));
  return meant.some((word, index) => word !== words[index]) ? meant : undefined;
}
