/** The ways to take some of a question's words as what it is about. */
import { apart, overlaps, unknownAt, type Mention } from './mentions';
import { COST, type Span } from './ranges';
import { Sentence, type Term } from './sentence';
import { meaningAt, type Word } from './words';

const KINDS = ['table', 'column', 'metric', 'job', 'dashboard', 'model'];

const isSure = ({ strength }: Mention): boolean => strength === 'firm' || strength === 'plain';

export class Subjects {
  private readonly mentions: Mention[];

  /** The words of `personalClass` are no subject. */
  constructor(
    readonly words: Word[],
    mentions: Mention[],
    private readonly personalClass?: Span,
  ) {
    this.mentions = mentions.filter((mention) => !personalClass || !overlaps(mention, personalClass));
  }

  sentenceWith(subjects: Span[]): Sentence {
    const named = subjects.map((subject): Term => ({ ...subject, sign: 'X' }));
    return new Sentence(
      this.words,
      this.personalClass ? [...named, { ...this.personalClass, sign: 'C' }] : named,
    );
  }

  /** The likeliest first. None means a question of the whole lakehouse. */
  *ways(): Iterable<Mention[]> {
    const sure = apart(this.mentions.filter(isSure));
    const likely = apart(this.mentions.filter(({ strength }) => strength !== 'faint'));
    for (const mentions of [likely, sure]) if (mentions.length > 0) yield this.meantAmong(mentions);
    if (sure.some(({ strength }) => strength === 'firm')) return;

    const unknown = this.sentenceWith([]).terms.filter(({ sign }) => sign === 'unknown');
    const name = unknown.find(({ from, to }) => this.words.slice(from, to).some(({ isName }) => isName));
    if (name) return yield [unknownAt(name)];
    if (sure.length > 0) return yield [];

    // In "which users read it", "users" is what is asked for.
    const faint = this.mentions.filter(
      ({ strength, from, cost }) =>
        strength === 'faint' && cost !== COST.otherNumber && meaningAt(this.words, from - 1) !== 'what',
    );
    const alone = (mentions: Mention[]): Mention[][] => mentions.map((mention) => [mention]).reverse();
    yield* alone(faint.filter(({ places }) => places.some(({ column }) => column === null)));
    yield [];
    yield* alone(unknown.length > 0 ? unknown.map(unknownAt) : faint);
  }

  /** Leaves out a word that only happens to be a name, the new name in a rename, and a name said twice. */
  private meantAmong(mentions: Mention[]): Mention[] {
    const { words } = this;
    const isRename = this.sentenceWith(mentions).says('rename|renamed');
    const named = mentions.filter(
      ({ from }, index) => !(isRename && index > 0 && meaningAt(words, from - 1) === 'to'),
    );
    const strong = named.filter(({ strength }) => strength !== 'plain');
    const isListed = ({ from, to }: Span): boolean =>
      named.some((other) => other.from === to || other.to === from);
    const isMeant = (mention: Mention): boolean =>
      strong.length === 0 ||
      strong.includes(mention) ||
      (mention.cost < COST.part &&
        (isListed(mention) || strong.some(({ from }) => words[from].clause === words[mention.from].clause)));
    const meant = named.filter(isMeant);
    const keys = meant.map(({ places }) => JSON.stringify(places));
    return meant.filter((_, index) => keys.indexOf(keys[index]) === index);
  }

  /** "It" or "this table", where nothing else could be the subject. */
  pronoun(): Span | undefined {
    const { terms } = this.sentenceWith([]);
    const index = terms.findLastIndex(({ sign }) => sign === 'it');
    if (index < 0 || this.mentions.some(isSure) || terms.some(({ sign }) => sign === 'unknown'))
      return undefined;
    const [it, next] = terms.slice(index);
    if (KINDS.includes(next?.sign)) return { ...it, to: next.to };
    if (next?.sign === 'lineage' && next.from === it.to) return undefined;
    // As in "tables that are late".
    return this.words[it.from].key === 'that' && next !== undefined ? undefined : it;
  }

  /** Search needs no known name, so it takes the unknown words beside one too, and no word for its kind. */
  searchedFor(subject: Mention): Mention {
    const { words } = this;
    const { from, to } = this.sentenceWith([subject])
      .terms.filter(({ sign }) => sign === 'X' || sign === 'unknown')
      .filter((term) => words[term.from].clause === words[subject.from].clause)
      .reduceRight((run, term) => (term.to === run.from ? { ...run, from: term.from } : run));
    const isKind = (index: number): boolean =>
      to - from > 1 && words[index].isEnglish && KINDS.includes(meaningAt(words, index) ?? '');
    return unknownAt({ from: from + Number(isKind(from)), to: to - Number(isKind(to - 1) && !isKind(from)) });
  }
}
