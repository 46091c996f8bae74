/** Words that Ask does not know are passed over only where they are unlikely to change the question. */
import { unknownAt, type Mention } from './mentions';
import type { Sentence, Sign, Term } from './sentence';

const MOST_PASSED_OVER = 3;
const EMPTY_SIGNS: Sign[] = ['unknown', 'stop', 'N', 'me', 'it', 'and'];
/** Where an unknown word can only be another name: in a list, or as in "does X feed payroll?". */
const A_SECOND_NAME = [
  'X (and|or) unknown$',
  '(drop|rename|retype) X and (?!X)\\w+$',
  '(drop|rename|retype|X) [stop|and|or|unknown] unknown (stop|and|or) [and|or] X',
  '(drop|rename|retype) (?:(?!X)\\w+ )?and X',
  '^what flows X changed$',
  '^X (flows|used|takes|fed) [to|by|in|on|from] unknown$',
];
/** A name of which some words are English, and so were passed over: "the audit table", "the orders summary table". */
const A_SPOKEN_NAME = /\bthe (?:X )*(?:(?!the )\w{3,} ){1,2}(?:table|dashboard)\b(?! X)/;
/** Fillers that are part of a name where they stand next to one: "raw orders", "name in orders". */
const BEFORE_A_NAME = /^(?:raw|user|audit|legal|system|warehouse)$/;
const A_COLUMN = /^(?:name|status|state|category|class|summary)$/;

const is = (term: Term | undefined, ...signs: Sign[]): boolean =>
  term !== undefined && signs.includes(term.sign);

/** The unknown name of which a known one is only a part: "the payroll revenue dashboard", "orders in staging". */
export function widerName(subject: Mention, { terms, words }: Sentence): Mention | undefined {
  const index = terms.findIndex(({ sign, from }) => sign === 'X' && from === subject.from);
  const [before, after] = [terms[index - 1], terms[index + 1]];
  if (is(before, 'unknown') && before.to === subject.from && !words[subject.from].isName)
    return unknownAt({ from: before.from, to: subject.to });

  const keyAt = (at: number): string => (words[at]?.isEnglish ? words[at].key : '');
  if (BEFORE_A_NAME.test(keyAt(subject.from - 1))) return unknownAt({ ...subject, from: subject.from - 1 });
  if (keyAt(subject.from - 1) === 'in' && A_COLUMN.test(keyAt(subject.from - 2)))
    return unknownAt({ ...subject, from: subject.from - 2 });

  const kind = Number(is(terms[index - 2], 'column', 'metric'));
  const held = terms[index - 2 - kind];
  if (is(before, 'in', 'of') && is(held, 'unknown') && held.to + kind === before.from)
    return unknownAt({ from: held.from, to: subject.to });

  if (after?.from !== subject.to) return undefined;
  const isOfOtherKind = is(after, 'dashboard', 'job', 'model');
  const next = terms[index + 2];
  if (is(after, 'in') && is(next, 'unknown')) return unknownAt({ from: subject.from, to: next.to });
  const isOpen = subject.strength === 'plain' || words[subject.to - 1].key === 's';
  const goesOn =
    (is(after, 'unknown') && (isOpen || is(next, 'column', 'metric'))) ||
    (is(after, 'N') && !is(next, 'hops') && !is(before, 'hops'));
  return isOfOtherKind || goesOn ? unknownAt({ from: subject.from, to: after.to }) : undefined;
}

/** Whether they are too many, or one is spelt as a name. Those in an aside, which asks nothing, do not count. */
export function leavesMeaningOpen(sentence: Sentence, subjects: Mention[]): boolean {
  const { terms, words } = sentence;
  const unknown = terms
    .filter((term) => is(term, 'unknown'))
    .flatMap(({ from, to }) => words.slice(from, to));
  const newNamesFrom = sentence.says('(rename|renamed|retype|type|values|formula|change) .. (to|from)')
    ? Math.max(...subjects.map(({ to }) => words[to - 1].end))
    : Infinity;
  if (unknown.some(({ isName, key, start }) => isName && !/^\d/.test(key) && start < newNamesFrom))
    return true;
  if (sentence.says(...A_SECOND_NAME) || A_SPOKEN_NAME.test(sentence.spokenText())) return true;

  const asking = subjects.length > 0 ? subjects : terms.filter((term) => !is(term, ...EMPTY_SIGNS));
  const near = unknown.filter(({ clause }) => asking.some(({ from }) => words[from].clause === clause));
  // Without a known subject, any of them could be the subject.
  return near.length > (subjects.length > 0 ? MOST_PASSED_OVER : 0);
}
