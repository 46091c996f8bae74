/** The clauses of a message: those that ask, and the asides that say why. */
import { groupBy } from '@/lib/model/multimap';
import { Sentence } from './sentence';
import type { Word } from './words';

export interface Clause {
  words: Word[];
  /** It asks, or narrows what is asked. Where no clause does, all count as asking. */
  isAsking: boolean;
}

const ASKING =
  /^(?:(?:so|ok|and|but|also|please|just|now|like) )*(?:is|are|was|were|did|does|do|has|have|can|could|will|would|should|any|anything|got any|show|list|give|find|trace|follow|tell|i (?:just )?(?:need|want|like)|id like)\b/;
const A_QUESTION = '^[of|in|from|to|by|on|and|me] (what|who|why|where|how|when)';
/** Such as "two hops at most". */
const NARROWING = 'if|hops|directly|place|but';

function asks(words: Word[], text: string): boolean {
  const sentence = new Sentence(words, []);
  if (/^\s*\?/.test(text.slice(words[words.length - 1].end))) return true;
  return ASKING.test(sentence.spokenText()) || sentence.says(A_QUESTION);
}

export function clausesOf(words: Word[], text: string): Clause[] {
  const all = [...groupBy(words, ({ clause }) => clause).values()];
  const asking = all.filter((clause) => asks(clause, text));
  return all.map((clause) => ({
    words: clause,
    isAsking: asking.length === 0 || asking.includes(clause) || new Sentence(clause, []).says(NARROWING),
  }));
}

export const wordsAsked = (clauses: Clause[]): Word[] =>
  clauses.flatMap(({ words, isAsking }) => (isAsking ? words : []));

/** Whether a blank in the text, where a time stood, is part of an aside. */
export function isInAside(clauses: Clause[], text: string, index: number): boolean {
  const isBlank = (from: number, to: number): boolean => from <= to && text.slice(from, to).trim() === '';
  const clause = clauses.find(({ words }) =>
    words.some(({ start, end }) => isBlank(end, index) || isBlank(index, start)),
  );
  return clause?.isAsking === false;
}
