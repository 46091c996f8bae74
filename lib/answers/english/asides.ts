/** People say why they ask. "I just inherited orders, what is it built on?" is "what is orders built on". */
import type { Asking } from '@/lib/answers/asking';
import { groupBy } from '@/lib/model/multimap';
import { apart, mentionsIn, type Mention } from './mentions';
import { Sentence } from './sentence';
import { wordsIn, type Word } from './words';

const ASKING =
  /^(?:(?:so|ok|and|but|also|please|just) )*(?:is|are|was|were|did|does|do|has|have|can|could|will|would|should|any|anything|got|show|list|give|find|trace|follow|tell|i (?:need|want|d like)|id like)\b/;
/** A clause such as "two hops at most" or "as of Monday" narrows the question. */
const NARROWING = 'if|hops|directly|place|but';
const OF_A_TIME = /^(?:back )?(?:on|in|as of|as at|between|over|during) /;
/** The surest first, since "that" may start a clause. */
const PRONOUNS = [
  /\bit\b(?!['’])/i,
  /\b(?:this|that) (?:one|table|column|job|dashboard|stuff)\b/i,
  /\bthis\b|(?<=\b(?:does|is|did|has) )that\b/i,
];
/** An aside that says one of these is about something, even if that is unknown. */
const OF_SOMETHING = 'wrong|symptom|broken|late|fail|failing|drop|rename|retype|change|personal|erase';

function isAsking(clause: Word[], text: string): boolean {
  const sentence = new Sentence(clause, []);
  const spoken = sentence.spokenText();
  if (text[clause[clause.length - 1].end] === '?' || ASKING.test(spoken) || OF_A_TIME.test(spoken))
    return true;
  return sentence.says('^[of|in|from|to|by|on|and|me] (what|who|why|where|how|when)', NARROWING);
}

/** The question in its asking clauses, with the name that an aside gives; nothing where that is not clear. */
export async function withoutAsides(question: Asking, text: string): Promise<string | undefined> {
  const words = wordsIn(text);
  const clauses = [...groupBy(words, ({ clause }) => clause).values()];
  const asking = clauses.filter((clause) => isAsking(clause, text));
  const asides = clauses.filter((clause) => !asking.includes(clause));
  if (asking.length === 0 || asides.length === 0) return undefined;

  const typed = (some: Word[]): string => text.slice(some[0].start, some[some.length - 1].end);
  const since = asides.flatMap((aside) => /\bsince .+/i.exec(typed(aside)) ?? []);
  const asked = asking.map(typed).join(', ');
  const whole = (main: string): string => [main, ...since].join(' ');

  const mentions = apart(
    (await mentionsIn(question, text, words)).filter(({ strength }) => strength !== 'faint'),
  );
  const spansOf = (test: (mention: Mention) => boolean): Word[][] =>
    mentions.filter(test).map(({ from, to }) => words.slice(from, to));
  const firm = spansOf(({ strength }) => strength === 'firm');
  const unknown = words.filter((word) => word.isName && /^\D/.test(word.key) && !firm.flat().includes(word));
  const names = [...firm, ...groupBy(unknown, ({ start }) => start).values()];
  const plain = spansOf(({ strength, cost }) => strength === 'plain' && cost === 0);
  const isAsked = ([word]: Word[]): boolean => asking.some((clause) => clause.includes(word));
  // A comma may only part a list of names.
  if (names.some(isAsked)) return names.every(isAsked) ? whole(asked) : undefined;
  if (names.length === 0 && plain.some(isAsked)) return whole(asked);

  const pronoun = PRONOUNS.find((each) => each.test(asked));
  const [name, another] = names.length > 0 || !pronoun ? names : plain;
  if (another) return undefined;
  if (name) return whole(pronoun ? asked.replace(pronoun, () => typed(name)) : `${asked} for ${typed(name)}`);
  return asides.some((aside) => new Sentence(aside, []).says(OF_SOMETHING)) ? undefined : whole(asked);
}
