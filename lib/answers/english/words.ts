/** Cuts a question into words. A dotted name is a word for each of its parts. */
import { Declined } from './declined';
import { wordsOf } from './spelling';
import { LONGEST_PHRASE, meaningOf, respelt, type Meaning } from './vocabulary';

export interface Word {
  /** Where it is in the question; for a part of a dotted name, where all of that is. */
  start: number;
  end: number;
  /** Case-folded, and without what joins its own words. */
  key: string;
  pieces: string[];
  /** It is quoted, or spelt as only a name is. */
  isName: boolean;
  /** Ask knows it, as it was typed. */
  isEnglish: boolean;
  /** The known word that it is, or that it is a typo of. */
  english: string;
  /** Counts the commas and full stops before it. */
  clause: number;
}

const MOST_WORDS = 60;
const WH = String.raw`(?:wh(?:at|ich|o|ere|y)|how)`;
/** Without punctuation too, a clause starts in "… and who owns it" and in "I have no idea what feeds it". */
const STOPS = [
  String.raw`[,;:?!.()—–]|\s-+\s|\bso (?=i\b|wh|how\b)|\bbecause\b`,
  String.raw`\b(?:and|but) (?=(?:now )?(?:${WH}|(?:i|when|show|list|find|help)\b|(?:is|are|do|does|did|has) (?:it|any|we|the)))`,
  String.raw`(?<=\b(?:know|ask(?:s|ed|ing)?|idea|clue|remember|(?:find|work|figure) out)(?: me| us)?)\s+(?=${WH})`,
];
const QUOTED = String.raw`["“](?<double>[^"”]+)["”]|(?<![\p{L}\p{N}])['‘](?<single>[^'’]+)['’](?!\p{L})`;
const BARE = /(?:`[^`]+`|[\p{L}\p{N}_/$#]|[.:@=*+-]+(?=[\p{L}\p{N}_/`])|['’](?=(?:t|ve|ll|re|m|d)\b))+/u;
const TOKEN = new RegExp(`(?<stop>${STOPS.join('|')})|${QUOTED}|(?<bare>${BARE.source})`, 'giu');

export function wordsIn(question: string): Word[] {
  const words: Word[] = [];
  let clause = 0;
  // "What's" is a word, while in "orders's" the name must stand alone. "I'd" is not `id`, nor "we're" `were`.
  const text = question
    .replace(/\b(what|who|where|how|why|that|there|it|let)['’]s\b/gi, '$1s ')
    .replace(/(?<=\bI)['’]d\b|(?<=\bwe)['’]re\b/gi, ({ length }) => ' '.repeat(length));
  for (const { 0: whole, index: start, groups = {} } of text.matchAll(TOKEN)) {
    if (groups.stop) {
      clause++;
      continue;
    }
    const place = { start, end: start + whole.length, clause };
    const token = groups.bare?.replace(/['’]/g, '') ?? groups.double ?? groups.single;
    const isName = !groups.bare || /[_./:`=@]/.test(token) || /\p{L}\d|\d\p{L}/u.test(token);
    for (const part of token.split(isName ? /[./:]+/ : '-')) {
      const pieces = wordsOf(part);
      const key = pieces.join('');
      if (key === '') continue;
      const english = isName ? key : respelt(key);
      const isEnglish = !isName && meaningOf([key]) !== undefined;
      words.push({ ...place, key, pieces, isName, isEnglish, english });
    }
  }
  if (words.length > MOST_WORDS)
    throw new Declined(`A question may have at most ${MOST_WORDS} words, with the parts of its names.`);
  words.forEach((_, index) => {
    const { length = 0 } = phraseAt(words.slice(index)) ?? {};
    if (length < 2) return;
    for (const word of words.slice(index, index + length)) word.isEnglish ||= word.english === word.key;
  });
  return words;
}

/** Some words as they were typed, without quotes around them. */
export function textOf(question: string, words: Word[]): string {
  return question.slice(words[0].start, words[words.length - 1].end).replace(/^["“'‘](.*)["”'’]$/s, '$1');
}

/** The meaning of the longest known phrase that the words start with; undefined where there is none. */
export function phraseAt(words: Word[]): { meaning: Meaning | null; length: number } | undefined {
  for (let length = Math.min(LONGEST_PHRASE, words.length); length > 0; length--) {
    const phrase = words.slice(0, length);
    const meaning = phrase.some(({ isName, clause }) => isName || clause !== words[0].clause)
      ? undefined
      : meaningOf(phrase.map(({ english }) => english));
    if (meaning !== undefined) return { meaning, length };
  }
}

export function meaningAt(words: Word[], index: number): Meaning | null | undefined {
  return phraseAt(index < 0 ? [] : words.slice(index, index + 1))?.meaning;
}
