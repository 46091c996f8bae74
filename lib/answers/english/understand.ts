/** Decides which words of a question are names, and what it asks about them. */
import type { Asking } from '@/lib/answers/asking';
import { classesSeen } from '@/lib/answers/personal/classes';
import { findingsOf } from '@/lib/answers/personal/findings';
import { ANY_CLASS } from '@/lib/model/tags';
import { Declined } from './declined';
import { intentAbout, intentOverall, refusalOf, type Intent } from './intents';
import { apart, mentionsIn, overlaps, type Mention } from './mentions';
import { COST, Ranges, type Range } from './ranges';
import { Sentence, termsOf, type Term } from './sentence';
import { meaningAt, type Word } from './words';

export interface Understanding {
  intent: Intent;
  sentence: Sentence;
  /** Several only where they are listed, as in "a and b". */
  subjects: Mention[];
  className?: string;
}

type ClassMention = Range & { name: string };

const MOST_UNKNOWN_WORDS = 3;
/** Questions in which "email" is the class of personal data, and not a column of that name. */
const OF_A_CLASS = [
  'personal|policy|untagged|residual|protected|record',
  'C .. holds|holds .. C',
  'where .. C & !(from|upstream|takes|fed|computed|filled)',
  '(tables|columns|dashboards|models) [with|takes|tagged] C & !(find|named)',
  '(who|what) .. reads .. C & !what reads C',
  'C in X',
];

const termOf = (sign: Term['sign'], { from, to, cost }: Range): Term => ({ sign, from, to, cost });
const asUnknown = ({ from, to }: Range): Mention => ({ from, to, cost: 0, strength: 'plain', places: [] });

class Reader {
  private readonly refusals: string[] = [];

  constructor(
    private readonly words: Word[],
    private readonly mentions: Mention[],
    private readonly named?: ClassMention,
  ) {}

  private sentenceWith(subjects: Mention[]): Sentence {
    const classes = this.named ? [termOf('C', this.named)] : [];
    return new Sentence(
      termsOf(this.words, [...classes, ...subjects.map((subject) => termOf('X', subject))]),
    );
  }

  private clauseOf({ from }: Range): number {
    return this.words[from].clause;
  }

  /** Leaves out what only happens to be a name, and the new name or type of a planned change. */
  private subjectsAmong(mentions: Mention[]): Mention[] {
    const sentence = this.sentenceWith(mentions);
    const isNewName = (mention: Mention): boolean =>
      mention !== mentions[0] &&
      meaningAt(this.words, mention.from - 1) === 'to' &&
      sentence.says('rename|renamed');
    const wanted = mentions.filter((mention) => !isNewName(mention));
    const firm = wanted.filter(({ strength }) => strength !== 'plain');
    const isSerious = (mention: Mention): boolean =>
      mention.cost < COST.part && firm.some((other) => this.clauseOf(other) === this.clauseOf(mention));
    const kept = firm.length > 0 ? wanted.filter((each) => firm.includes(each) || isSerious(each)) : wanted;
    const keyOf = ({ places }: Mention): string => JSON.stringify(places);
    return kept.filter(
      (mention, index) => kept.findIndex((other) => keyOf(other) === keyOf(mention)) === index,
    );
  }

  /** An unknown word that is part of the name makes it another name: "the payroll revenue dashboard". */
  private withItsWords(subject: Mention, { terms }: Sentence): Mention {
    const index = terms.findIndex(({ sign, from }) => sign === 'X' && from === subject.from);
    const [twoBefore, before, after, twoAfter] = [-2, -1, 1, 2].map((step) => terms[index + step]);
    const isBounded = (word: Word): boolean => word.isName;
    const joinsBefore =
      before?.sign === 'unknown' && before.to === subject.from && !isBounded(this.words[subject.from]);
    const isHolder =
      twoBefore?.sign === 'unknown' && twoBefore.to === before.from && /^(in|of)$/.test(before.sign);
    if (joinsBefore || isHolder)
      return asUnknown({ ...subject, from: (joinsBefore ? before : twoBefore).from });
    if (after?.from !== subject.to) return subject;
    const isOtherKind =
      /^(dashboard|job|model)$/.test(after.sign) &&
      !subject.places.some(({ column }) => column !== null && this.words[subject.from].isName);
    const joinsAfter =
      after.sign === 'unknown' &&
      (subject.strength === 'plain' || /^(column|metric)$/.test(twoAfter?.sign ?? ''));
    return isOtherKind || joinsAfter ? asUnknown({ ...subject, to: after.to }) : subject;
  }

  /** Names that are not subjects, and more unknown words than can be passed over, leave the meaning open. */
  private hasLooseEnds(sentence: Sentence, subjects: Mention[]): boolean {
    const { terms } = sentence;
    const mayNameMore = sentence.says('(rename|renamed|retype|type|values|formula|change) .. (to|from)');
    const asked = new Set(
      terms
        .filter(({ sign }) => !/^(unknown|stop|N|me|it|and)$/.test(sign))
        .map((term) => this.clauseOf(term)),
    );
    const unknown = terms
      .filter((term) => term.sign === 'unknown')
      .flatMap(({ from, to }) => this.words.slice(from, to));
    const isLast = (word: Word): boolean => subjects.every(({ to }) => this.words.indexOf(word) >= to);
    if (unknown.some((word) => word.isName && !/^\d/.test(word.key) && !(mayNameMore && isLast(word))))
      return true;
    const clauses = subjects.length > 0 ? new Set(subjects.map((subject) => this.clauseOf(subject))) : asked;
    const near = unknown.filter(({ clause }) => clauses.has(clause));
    return (
      near.length > (subjects.length > 0 ? MOST_UNKNOWN_WORDS : 0) || sentence.says('X (and|or) unknown$')
    );
  }

  /** Search needs no known name, so it takes the unknown words beside one too. */
  private searchedFor({ terms }: Sentence, subject: Mention): Mention {
    const words = terms.filter(
      (term) =>
        (term.sign === 'X' || term.sign === 'unknown') && this.clauseOf(term) === this.clauseOf(subject),
    );
    const { from, to } = words.reduceRight((run, term) =>
      term.to === run.from ? { ...run, from: term.from } : run,
    );
    const spoken = this.words.slice(from, to);
    const isKind = (word: Word): boolean =>
      word.isEnglish && /^(table|column|dashboard|job|model|metric)$/.test(meaningAt([word], 0) ?? '');
    return asUnknown({
      from: from + Number(isKind(spoken[0])),
      to: to - Number(spoken.length > 1 && isKind(spoken[spoken.length - 1])),
      cost: 0,
    });
  }

  private read(subjects: Mention[], isIt = false): Understanding | undefined {
    const sentence = this.sentenceWith(subjects);
    if (this.named && !sentence.says(...OF_A_CLASS)) return undefined;
    const refusal = refusalOf(sentence);
    if (refusal) return void this.refusals.push(refusal);
    const intent = subjects.length > 0 ? intentAbout(sentence) : intentOverall(sentence);
    if (!intent) return undefined;
    const found = { intent, sentence, className: this.named?.name };
    if (intent === 'search') return { ...found, subjects: [this.searchedFor(sentence, subjects[0])] };
    // "What is the status of orders?" and "what was the total revenue?" ask for more than what a thing is.
    const isBare = ({ strength, from, to }: Mention): boolean =>
      strength !== 'doubtful' && this.words.length - (to - from) <= 3;
    if (intent === 'identity' && !(isBare(subjects[0]) && subjects[0].cost < COST.part)) return undefined;
    const whole = subjects.map((subject) =>
      subject.places.length > 0 ? this.withItsWords(subject, sentence) : subject,
    );
    const unknown = whole.find(({ places }) => places.length === 0);
    if (unknown && !subjects.includes(unknown)) return { ...found, subjects: [unknown] };
    if (
      subjects.length > 1 &&
      !(
        intent === 'impact' &&
        sentence.says('X [stop|and|or|X] X') &&
        !sentence.says('X [stop|and|or] (?!and |or |stop |X)\\w+ .. X')
      )
    )
      return void this.refusals.push('That names several things. Ask about one at a time.');
    return !isIt && this.hasLooseEnds(sentence, subjects) ? undefined : { ...found, subjects };
  }

  /** The ways to pick the subjects, the likeliest first. */
  private *ways(): Iterable<Mention[]> {
    const free = this.mentions.filter((mention) => !this.named || !overlaps(mention, this.named));
    const sure = apart(free.filter(({ strength }) => strength === 'firm' || strength === 'plain'));
    const likely = apart(free.filter(({ strength }) => strength !== 'faint'));
    for (const mentions of [likely, sure]) if (mentions.length > 0) yield this.subjectsAmong(mentions);
    if (sure.some(({ strength }) => strength === 'firm')) return;
    const { terms } = this.sentenceWith([]);
    const unknown = terms.filter(({ sign }) => sign === 'unknown');
    const isName = (term: Range): boolean => this.words.slice(term.from, term.to).some((word) => word.isName);
    if (unknown.some(isName)) return yield [asUnknown(unknown.filter(isName)[0])];
    const faint = free.filter(
      ({ strength, from }) =>
        strength === 'faint' && !/^(what|how)$/.test(meaningAt(this.words, from - 1) ?? ''),
    );
    const isNode = ({ places, cost }: Mention): boolean =>
      cost !== COST.otherNumber && places.some(({ column }) => column === null);
    if (sure.length === 0) yield* faint.filter(isNode).map((mention) => [mention]);
    yield [];
    if (sure.length > 0) return;
    yield* unknown.map((term) => [asUnknown(term)]).reverse();
    if (unknown.length === 0)
      yield* faint
        .filter(({ cost }) => cost !== COST.otherNumber)
        .map((mention) => [mention])
        .reverse();
  }

  understand(): Understanding | undefined {
    for (const subjects of this.ways()) {
      const found = this.read(subjects);
      if (found || this.refusals.length > 0) return found;
    }
  }

  /** With "it" or "this table" as the subject. */
  aboutIt(): Understanding | undefined {
    const { terms } = this.sentenceWith([]);
    const it = terms.findLast(({ sign }) => sign === 'it');
    if (!it || this.mentions.some(({ strength }) => strength === 'firm' || strength === 'plain'))
      return undefined;
    if (terms.some(({ sign }) => sign === 'unknown')) return undefined;
    const next = terms[terms.indexOf(it) + 1];
    const to = /^(table|column|metric|job|dashboard|model)$/.test(next?.sign ?? '') ? next.to : it.to;
    const isRelative = this.words[it.from].key === 'that' && to === it.to && next !== undefined;
    const isOverall =
      this.words[it.from].key === 'it' && intentOverall(this.sentenceWith([])) === 'violations';
    return isRelative || isOverall
      ? undefined
      : this.read([{ ...asUnknown({ ...it, to }), strength: 'faint' }], true);
  }

  get refusal(): string | undefined {
    return this.refusals[0];
  }
}

/** A class that the viewer can see, if some plain words are its name or the telling part of it. */
async function classIn(
  question: Asking,
  words: Word[],
  mentions: Mention[],
  doubted: Set<Word>,
): Promise<ClassMention | undefined> {
  const plain = new Sentence(termsOf(words, []));
  // The audit takes seconds the first time, which other questions need not wait for.
  if (
    !plain.says(
      'personal|policy|untagged|residual|protected|record|holds|where|who|tables|columns|dashboards|models|in',
    )
  )
    return undefined;
  const qualified = mentions.filter(
    ({ strength, from, to, places }) =>
      strength === 'firm' &&
      (words[from].isName || places.length === 1) &&
      (to - from > 1 || places.some(({ column }) => column === null)),
  );
  const isFree = (range: Range): boolean =>
    !qualified.some((name) => overlaps(name, range) && name.to - name.from >= range.to - range.from);
  if (
    words.every(
      (word, from) =>
        (word.isEnglish && !/^names?$/.test(word.key)) || !isFree({ from, to: from + 1, cost: 0 }),
    )
  )
    return undefined;
  const ranges = new Ranges(words, doubted);
  const [best, second] = classesSeen(await findingsOf(question))
    .filter(({ name }) => name !== ANY_CLASS)
    .flatMap(({ name }) =>
      [
        ...ranges.wholeOrPart(name, name),
        ...ranges.whole(name.replace(/s?$/, (end) => (end ? 'ses' : 's'))),
      ].map((range) => ({ ...range, name })),
    )
    .filter(isFree)
    .sort((a, b) => b.to - b.from - (a.to - a.from) || a.cost - b.cost);
  const isTied =
    second &&
    second.name !== best.name &&
    second.cost === best.cost &&
    second.to - second.from === best.to - best.from;
  return isTied ? undefined : best;
}

/** A subject that is "it" has no places, and is `faint`. */
export async function understand(question: Asking, text: string, words: Word[]): Promise<Understanding> {
  const { all, doubted } = await mentionsIn(question, text, words);
  const named = await classIn(question, words, all, doubted);
  const reader = new Reader(words, all);
  const found =
    (named && new Reader(words, all, named).understand()) ?? reader.aboutIt() ?? reader.understand();
  if (found) return found;
  throw new Declined(reader.refusal ?? 'Headwater cannot tell which of its answers that asks for.');
}
