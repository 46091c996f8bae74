/** People say why they ask. "I just inherited orders, what is it built on?" is "what is orders built on". */
import { groupBy } from '@/lib/model/multimap';
import { wordsAsked, type Clause } from './clauses';
import { apart, type Mention } from './mentions';
import { Sentence } from './sentence';
import { wordsIn, type Word } from './words';

/** Some words, and the names that were found among them. */
export interface Phrased {
  words: Word[];
  mentions: Mention[];
}

const THIS_THING = / (?:this|that) (?:one|table|column|job|dashboard|stuff|thing)$/;
/** Each is tried on a word between its neighbours. The surest first, since "that" may start a clause. */
const PRONOUNS = [/ it /, THIS_THING, / this |^(?:does|is|did|has) that /, / its /];
/** What joins a name to a question that has no pronoun. It was not typed. */
const FOR: Word = { ...wordsIn('for')[0], start: -1 };
/** An aside that says one of these is about something, even if that is unknown. */
const OF_SOMETHING = 'wrong|symptom|broken|late|fail|failing|drop|rename|retype|change|personal|erase';

export function pronounIn(words: Word[]): Word[] | undefined {
  const keyAt = (index: number): string => words[index]?.key ?? '';
  for (const pronoun of PRONOUNS) {
    const at = words.findIndex(({ key }, index) =>
      pronoun.test(`${keyAt(index - 1)} ${key} ${keyAt(index + 1)}`),
    );
    if (at >= 0) return words.slice(at, at + (pronoun === THIS_THING ? 2 : 1));
  }
}

/** The words that are asked, with the name that an aside gives; nothing where that is not clear. */
function wordsMeant(clauses: Clause[], { words, mentions }: Phrased): Word[] | undefined {
  const asked = wordsAsked(clauses);
  const spoken = apart(mentions.filter(({ strength }) => strength !== 'faint'));
  const spansOf = (test: (mention: Mention) => boolean): Word[][] =>
    spoken.filter(test).map(({ from, to }) => words.slice(from, to));
  const firm = spansOf(({ strength }) => strength === 'firm');
  const unknown = words.filter((word) => word.isName && /^\D/.test(word.key) && !firm.flat().includes(word));
  const names = [...firm, ...groupBy(unknown, ({ start }) => start).values()];
  const plain = spansOf(({ strength, cost }) => strength === 'plain' && cost === 0);
  const isAsked = ([word]: Word[]): boolean => asked.includes(word);
  // A comma may only part a list of names.
  if (names.some(isAsked)) return names.every(isAsked) ? asked : undefined;
  if (names.length === 0 && plain.some(isAsked)) return asked;

  const pronoun = pronounIn(asked);
  const [name, another] = names.length > 0 || !pronoun ? names : plain;
  if (another) return undefined;
  const asides = words.filter((word) => !asked.includes(word));
  if (!name) return new Sentence(asides, []).says(OF_SOMETHING) ? undefined : asked;
  const { clause } = pronoun?.[0] ?? asked[asked.length - 1];
  const put = (pronoun ? name : [FOR, ...name]).map((word) => ({ ...word, clause }));
  return pronoun ? asked.toSpliced(asked.indexOf(pronoun[0]), pronoun.length, ...put) : [...asked, ...put];
}

/** Whether they were typed in one clause. A name that has moved forms no name with its new neighbours. */
export function wereTogether(words: Word[], clauses: Clause[]): boolean {
  return clauses.some((clause) =>
    words.every(({ start }) => clause.words.some((word) => word.start === start)),
  );
}

/** The asking clauses alone. Names are not looked up again, but move with their words. */
export function withoutAsides(clauses: Clause[], whole: Phrased): Phrased | undefined {
  const words = wordsMeant(clauses, whole);
  if (!words) return undefined;
  const mentions = whole.mentions.flatMap((mention) => {
    const own = whole.words.slice(mention.from, mention.to);
    const from = words.findIndex((_, at) =>
      own.every(
        ({ start, key }, index) => words[at + index]?.start === start && words[at + index].key === key,
      ),
    );
    return from < 0 ? [] : { ...mention, from, to: from + own.length };
  });
  return { words, mentions };
}
