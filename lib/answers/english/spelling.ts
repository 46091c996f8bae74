import { distance } from 'fastest-levenshtein';
import { foldCase } from '@/lib/model/names';

/** The words of a name, in any of the ways to join them: `net_cents`, `NetCents` or `net-cents`. */
export function wordsOf(name: string): string[] {
  return foldCase(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The plurals of a singular, or the singulars of a plural. Some are no words, and so match nothing. */
export function otherNumbers(word: string): string[] {
  if (word.length < 3) return [];
  const singulars = [word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')];
  const plurals = [`${word}s`, `${word}es`, word.replace(/y$/, 'ies')];
  return [...new Set([...singulars, ...plurals])].filter((form) => form !== word);
}

const sorted = (text: string): string => [...text].sort().join('');
const digitsOf = (text: string): string => text.replace(/\D/g, '');

/**
 * How many slips of the fingers lead from a word to what was typed; Infinity if it is more likely another word.
 * Short words and numbers tell real names apart, as in `sales_eu` and `sales_us`, so they must be right.
 */
export function slips(typed: string, word: string): number {
  if (typed === word) return 0;
  if (Math.abs(typed.length - word.length) > 2) return Infinity;
  const edits = distance(typed, word);
  if (edits > 2 || digitsOf(typed) !== digitsOf(word)) return Infinity;
  const shorter = Math.min(typed.length, word.length);
  if (edits === 2 && shorter >= 3 && sorted(typed) === sorted(word)) return 1;
  // Another start makes an opposite: `internal` and `external`, `approved` and `unapproved`.
  if (edits === 2) return shorter >= 8 && typed[0] === word[0] ? 2 : Infinity;
  return shorter >= (typed.length === word.length ? 5 : 3) ? 1 : Infinity;
}
