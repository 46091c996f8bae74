/** "Email" is a class of personal data in "where does email end up?", and a column in "what feeds email?". */
import type { Asking } from '@/lib/answers/asking';
import { classesSeen } from '@/lib/answers/personal/classes';
import { findingsOf } from '@/lib/answers/personal/findings';
import { ANY_CLASS } from '@/lib/model/tags';
import { Lexicon } from './lexicon';
import { overlaps, type Mention } from './mentions';
import { byFit, lengthOf, type Range, type Span } from './ranges';
import { Sentence } from './sentence';
import type { Word } from './words';

export type ClassMention = Range & { name: string };

/** "Customer emails" are all emails, since a class does not say whose they are. */
const PEOPLE = /^(?:customer|client|user|people|employee|member)s?$/;
const OF_PERSONAL_DATA = 'personal|policy|untagged|residual|protected|record';

/** The sentences in which the words of a class mean that class. */
export const OF_A_CLASS = [
  OF_PERSONAL_DATA,
  'C .. holds|holds .. C',
  'where .. C & !(from|upstream|takes|fed|computed|filled)',
  '(tables|columns|dashboards|models) [with|takes|tagged|flows|of] C & !(find|named)',
  'who .. (reads|takes|used) .. C',
  'C .. flows & !(from|to C)',
  'C in X',
  'what (holds|takes|tagged) C',
];
/** One of these is in each of those. The audit takes seconds at first, and other questions need not wait for it. */
const CUES = `${OF_PERSONAL_DATA}|holds|where|who|tables|columns|dashboards|models|in|takes|flows`;

/** A table, or a column with its table. */
function isParticular(words: Word[], mention: Mention): boolean {
  const { strength, from, places, cost } = mention;
  if (strength !== 'firm' || (!words[from].isName && (places.length > 1 || cost > 0))) return false;
  return lengthOf(mention) > 1 || places.some(({ column }) => column === null);
}

/** A class that the viewer can see, if some words are its name or the telling part of it. */
export async function classIn(
  question: Asking,
  words: Word[],
  mentions: Mention[],
): Promise<ClassMention | undefined> {
  const names = mentions.filter((mention) => isParticular(words, mention));
  const isFree = (span: Span): boolean =>
    !names.some((name) => overlaps(name, span) && lengthOf(name) >= lengthOf(span));
  const mayBeClass = ({ isEnglish, key }: Word, from: number): boolean =>
    (!isEnglish || /^names?$/.test(key)) && isFree({ from, to: from + 1 });
  if (!words.some(mayBeClass) || !new Sentence(words, []).says(CUES)) return undefined;

  const lexicon = new Lexicon();
  const classes = new Map<string, string>();
  for (const { name } of classesSeen(await findingsOf(question))) {
    // With its plural, so that a typo in that is forgiven too.
    for (const form of name === ANY_CLASS ? [] : [name, name + (name.endsWith('s') ? 'es' : 's')]) {
      lexicon.add(form);
      classes.set(form, name);
    }
  }
  const [best, ...others] = [...lexicon.find(words, true)]
    .flatMap(([form, ranges]) => ranges.map((range) => ({ ...range, name: classes.get(form) ?? form })))
    .filter(isFree)
    // The policy `raw-email` is not the class.
    .filter(({ from }) => words[from].isName || words[from - 1]?.start !== words[from].start)
    .sort(byFit);
  if (!best || others.some((other) => other.name !== best.name && byFit(best, other) === 0)) return undefined;
  const whose = words[best.from - 1]?.key === 's' ? best.from - 2 : best.from - 1;
  return PEOPLE.test(words[whose]?.english ?? '') ? { ...best, from: whose } : best;
}
