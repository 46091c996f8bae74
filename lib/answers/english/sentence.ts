/** A question as the rules see it: meanings, with a letter in the place of each name. */
import type { Span } from './ranges';
import type { Meaning } from './vocabulary';
import { signInContext } from './voice';
import { phraseAt, type Word } from './words';

/** `X` is what the question is about, `C` a class of personal data, `N` a number and `unknown` any other word. */
export type Sign = Meaning | 'X' | 'C' | 'N' | 'unknown' | 'stop';

export interface Term extends Span {
  sign: Sign;
}

const NUMBERS = 'one two three four five six seven eight nine ten'.split(' ');

function numberOf({ key, isName }: Word): number | undefined {
  if (isName) return undefined;
  return /^\d{1,3}$/.test(key) ? Number(key) : NUMBERS.indexOf(key) + 1 || undefined;
}

/** Fillers are left out. */
function termsOf(words: Word[], given: Term[]): Term[] {
  const terms: Term[] = [];
  for (let from = 0; from < words.length;) {
    if (terms.length > 0 && words[from].clause !== words[from - 1].clause)
      terms.push({ sign: 'stop', from, to: from });
    const end = Math.min(words.length, ...given.filter((term) => term.from > from).map((term) => term.from));
    const phrase = phraseAt(words.slice(from, end));
    const named = given.find((term) => term.from === from);
    const meaning = phrase ? phrase.meaning : 'unknown';
    const sign = named?.sign ?? (numberOf(words[from]) !== undefined && !phrase?.meaning ? 'N' : meaning);
    const to = named?.to ?? from + (phrase?.length ?? 1);
    const last = terms.at(-1);
    if (sign === 'unknown' && last?.sign === sign && last.to === from) last.to = to;
    else if (sign) terms.push({ sign, from, to });
    from = to;
  }
  return terms.map((term, index) => ({ ...term, sign: signInContext(terms, index, words) }));
}

const compiled = new Map<string, RegExp>();

function regExpOf(pattern: string): RegExp {
  const source = pattern
    .replace(/ \.\./g, '(?: (?!stop )\\w+)*')
    .replace(/ \[(.+?)\]/g, '(?: (?:$1))*')
    .replace(/\[(.+?)\] /, '(?:(?:$1) )*')
    .replace(/^\^/, '(?:^|stop )')
    .replace(/\$/g, '(?= stop|$$)');
  const regExp = compiled.get(pattern) ?? new RegExp(`\\b(?:${source})\\b`);
  compiled.set(pattern, regExp);
  return regExp;
}

export class Sentence {
  private readonly text: string;
  readonly terms: Term[];

  constructor(
    readonly words: Word[],
    private readonly names: Term[],
  ) {
    this.terms = termsOf(words, names);
    this.text = this.terms.map(({ sign }) => sign).join(' ');
  }

  /** Other words of the same message, in which the same words are names. */
  over(words: Word[]): Sentence {
    const names = this.names.flatMap(({ sign, from, to }) => {
      const first = words.findIndex(({ start }) => start === this.words[from].start);
      return first < 0 ? [] : { sign, from: first, to: Math.min(words.length, first + to - from) };
    });
    return new Sentence(words, names);
  }

  /** The same, with a pronoun as its subject. */
  about(pronoun: Word[]): Sentence {
    const from = this.words.indexOf(pronoun[0]);
    return new Sentence(this.words, [...this.names, { sign: 'X', from, to: from + pronoun.length }]);
  }

  /** The number just before or after a meaning, as in "two levels". */
  numberBeside(meaning: Meaning): number | undefined {
    const { terms } = this;
    const isBeside = (index: number): boolean =>
      [-1, 1].some((step) => terms[index + step]?.sign === meaning);
    const number = terms.find(({ sign }, index) => sign === 'N' && isBeside(index));
    return number && numberOf(this.words[number.from]);
  }

  /** The first whose pattern fits. */
  choose<Value extends string>(patterns: Record<Value, string | string[]>): Value | undefined {
    return (Object.keys(patterns) as Value[]).find((value) => this.says(...[patterns[value]].flat()));
  }

  /** The words themselves, fillers too, with `X` for each of a name and a comma between clauses. */
  spokenText(form: 'english' | 'key' = 'english'): string {
    const { words, names } = this;
    const spoken = words.map(({ [form]: text, clause }, index) => {
      const word = names.some(({ from, to }) => from <= index && index < to) ? 'X' : text;
      return clause < words[index + 1]?.clause ? `${word},` : word;
    });
    return spoken.join(' ');
  }

  /**
   * Whether any of the patterns fits. In one, a space joins neighbours, `..` skips within a clause, `[a|b]` skips
   * any number of those, and `^` and `$` are a clause's ends. All parts between `&` must fit, but none after `!`.
   */
  says(...patterns: string[]): boolean {
    return patterns.some((pattern) =>
      pattern
        .split(' & ')
        .every((part) => regExpOf(part.replace(/^!/, '')).test(this.text) !== part.startsWith('!')),
    );
  }
}
