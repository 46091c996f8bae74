/** Decides which words of a question are names, and what it asks about them. */
import type { Asking } from '@/lib/answers/asking';
import type { Phrased } from './asides';
import { Declined } from './declined';
import { intentAbout, intentOverall, ONLY_A_NAME, type Intent } from './intents';
import { unknownAt, type Mention } from './mentions';
import { classIn, OF_A_CLASS } from './personal-class';
import { lengthOf, type Span } from './ranges';
import { refusalOf } from './refusals';
import type { Sentence } from './sentence';
import { Subjects } from './subjects';
import { leavesMeaningOpen, widerName } from './unknown-words';

export interface Understanding {
  intent: Intent;
  sentence: Sentence;
  /** Several only where they are listed, as in "a and b". */
  subjects: Mention[];
  /** The words that stand for the subject, as "it" does. */
  pronoun?: Span;
  className?: string;
}

/** A text says why it is declined; nothing, that other subjects may do better. */
type Outcome = Understanding | string | undefined;

const AS_A_LIST = 'X [stop|and|or|X] X & !X [stop|and|or] (?!and |or |stop |X)\\w+ .. X';

/** "What is `orders`?", but not "what is our revenue?" or "what is the status of orders?". */
function isOnlyAName({ words }: Sentence, subject: Mention): boolean {
  return subject.strength === 'firm' && words.length - lengthOf(subject) <= 4;
}

/** In "what needs X?" and "how do you get X?", the verb is a filler, and yet it is what asks. */
function hasLostItsVerb(sentence: Sentence): boolean {
  const isOfBeing = /\b(?:whats|hows|wheres|is|are|was|about)\b|\bdo$|^\w+ (?:in )?X\b/.test(
    sentence.spokenText(),
  );
  return !isOfBeing && sentence.says('^(what|how|where) [in] X$ & !stop');
}

function outcomeOf(source: Subjects, subjects: Mention[]): Outcome {
  const sentence = source.sentenceWith(subjects);
  const refusal = refusalOf(sentence);
  const intent = subjects.length > 0 ? intentAbout(sentence) : intentOverall(sentence);
  if (refusal || !intent) return refusal;
  if (hasLostItsVerb(sentence)) return undefined;
  if (intent === 'search') return { intent, sentence, subjects: [source.searchedFor(subjects[0])] };
  if (sentence.says(ONLY_A_NAME) && !isOnlyAName(sentence, subjects[0])) return undefined;
  const [wider] = subjects.flatMap(
    (subject) => (subject.places.length > 0 && widerName(subject, sentence)) || [],
  );
  if (wider) return { intent, sentence, subjects: [wider] };
  if (subjects.length > 1 && !(intent === 'impact' && sentence.says(AS_A_LIST)))
    return 'That names several things. Ask about one at a time.';
  return leavesMeaningOpen(sentence, subjects) ? undefined : { intent, sentence, subjects };
}

function firstOutcome(source: Subjects, fits: (sentence: Sentence) => boolean = () => true): Outcome {
  for (const subjects of source.ways()) {
    const outcome = fits(source.sentenceWith(subjects)) ? outcomeOf(source, subjects) : undefined;
    if (outcome) return outcome;
  }
}

function aboutIt(source: Subjects): Outcome {
  const pronoun = source.pronoun();
  // In "personal data where it should not be", it is the data.
  if (!pronoun || intentOverall(source.sentenceWith([])) === 'violations') return undefined;
  const outcome = outcomeOf(source, [{ ...unknownAt(pronoun), strength: 'firm' }]);
  return typeof outcome === 'object' ? { ...outcome, pronoun } : outcome;
}

/** In "search for overdue", the word is only text, whatever else it may mean. */
function searchOfAWord(source: Subjects): Understanding | undefined {
  const { words } = source;
  if (!/^(?:search|grep)(?: for)? (?!for$)\S+$/.test(words.map(({ key }) => key).join(' '))) return undefined;
  const subjects = [unknownAt({ from: words.length - 1, to: words.length })];
  return { intent: 'search', sentence: source.sentenceWith(subjects), subjects };
}

export async function understand(
  question: Asking,
  { words, mentions }: Phrased,
): Promise<Understanding | Declined> {
  const named = await classIn(question, words, mentions);
  const ofClass =
    named && firstOutcome(new Subjects(words, mentions, named), (sentence) => sentence.says(...OF_A_CLASS));
  if (typeof ofClass === 'object') return { ...ofClass, className: named?.name };

  const source = new Subjects(words, mentions);
  const outcome = aboutIt(source) ?? searchOfAWord(source) ?? firstOutcome(source);
  if (typeof outcome === 'object') return outcome;
  return new Declined(outcome ?? 'Headwater cannot tell which of its answers that asks for.');
}
