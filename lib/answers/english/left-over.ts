/**
 * A rule fits only a part of a message. Its reading is given if it also accounts for all else that could change the
 * answer: all that the asking clauses say, and whatever corrects, narrows or dates them from an aside.
 */
import { accountsFor, areKin } from './accounted';
import { pronounIn } from './asides';
import { wordsAsked } from './clauses';
import { intentAbout, intentOverall, THINGS, type Intent } from './intents';
import type { Parsed } from './parse';
import { changesIn } from './plans/lineage';
import type { Sentence } from './sentence';
import { textOf, type Word } from './words';

/** An aside may tell the plan or the symptom that these are about. */
const OF_A_STORY: Intent[] = ['impact', 'erasure', 'cause', 'missing'];
const ASKS_OF_A_STORY = 'what|who|why|how|where|if|breaks|happens|tell|cause|fine|problem';
const OF_A_PERIOD: Intent[] = ['changes', 'personalReaders', 'unused'];

const TAKES_BACK =
  /\b(?:no wait|wait no|i meant?|scratch that|make that|or rather|actually no|never ?mind|instead|unlike|other one)\b|^(?:no|wait)$/;
const LEAVES_OUT =
  /\b(?:not (?:just|only|the)|(?<!no )(?:more|less|fewer) than|leav\w+ out|skip\w*|outside|ignor\w+|besides|after \w+ing)\b/;
/** An opinion is asked for. */
const ADVICE = /^should (?:i|we)\b|\b(?:good|bad) idea\b/;
/** Ask does not know what is the asker's. */
const MINE = /\bmy (?:team|tables|jobs|pipelines|dashboards|stuff)\b/;
/** A remark is a sentence, such as "it is for a review". A fragment, such as "in billing", goes on with the question. */
const A_REMARK = /\b(?:i|we|im|ive|it|its|thats|is|are|was)\b/;
const ONLY = /\b(?:only(?! i\b)|just the)\b/;
/** These mean a time, so one must have been read. */
const BACK_THEN =
  /\b(?:(?<!\b(?:whats|is|are|was|were|gets?) (?:X )*)used to|back then|previously|at the time|as of(?! now)|as things stood)\b/;
const A_TIME = /\b(?:since|ago|during|until|while|(?:day|week|weekend|month|quarter|sprint)s?)\b/;
const PAST = /\b(?:was|were|did|had|fed|wrote)\b/;

class Account {
  private readonly intent: Intent;
  private readonly sentence: Sentence;
  private readonly asked: Sentence;
  private readonly askingClauses: Sentence[];

  constructor(private readonly parsed: Parsed) {
    ({ intent: this.intent, sentence: this.sentence } = parsed.understood);
    this.asked = this.sentence.over(wordsAsked(parsed.clauses));
    this.askingClauses = parsed.clauses.flatMap(({ words, isAsking }) =>
      isAsking ? this.sentence.over(words) : [],
    );
  }

  private inAnyClause(clause: Sentence): boolean {
    const { times, clauses } = this.parsed;
    // As typed, since "meant" would be mended to "means".
    const spoken = clause.spokenText('key');
    return (
      TAKES_BACK.test(spoken) ||
      LEAVES_OUT.test(spoken) ||
      (ADVICE.test(spoken) && this.intent !== 'impact') ||
      (ONLY.test(spoken) &&
        clauses.length > 1 &&
        !clause.says('X|C|directly|N hops|hops N|untagged|possible')) ||
      (BACK_THEN.test(spoken) && times.at === undefined) ||
      (A_TIME.test(spoken) && OF_A_PERIOD.includes(this.intent) && times.since === undefined) ||
      clause.says('me not lineage', 'not .. directly')
    );
  }

  /** What a clause asks of the subject, which it may call "it". */
  private intentOf(clause: Sentence): Intent | undefined {
    const pronoun = clause.says('X') ? undefined : pronounIn(clause.words);
    const own = pronoun ? clause.about(pronoun) : clause;
    // What happens in "if X fails" is only the premise of a question.
    return own.says('X & !^if') ? intentAbout(own) : undefined;
  }

  private asksAnother(clause: Sentence): boolean {
    const { intent } = this;
    const own = this.intentOf(clause);
    if (own) return !areKin(intent, own);
    if (clause.says('X') || (intent === 'impact' && clause.says('^[what] breaks$'))) return false;
    // Beside a whole question, one of the lakehouse or of another name is a second.
    if (this.askingClauses.some((each) => each.says('X & !if') && intentAbout(each))) {
      const other = clause.terms.findLast(({ sign }) => sign === 'unknown');
      return Boolean(
        intentOverall(clause) ??
        (other && intentAbout(clause.about(clause.words.slice(other.from, other.to)))),
      );
    }
    return !this.sentence.says('X') && (intentOverall(clause) ?? intent) !== intent;
  }

  private inAsking(clause: Sentence): boolean {
    const isOfMine = !this.sentence.says('X') && (clause.says('owner') || MINE.test(clause.spokenText()));
    return (
      isOfMine ||
      !accountsFor(this.intent, clause) ||
      (this.parsed.clauses.length > 1 && this.asksAnother(clause))
    );
  }

  /** In "I was looking at X. Is anything failing?", the question is whole without the name. */
  private isBackground(aside: Sentence): boolean {
    const { asked } = this;
    if (!aside.says('X') || asked.says('X') || pronounIn(asked.words)) return false;
    if (this.intent === 'changes' && aside.says('X .. (wrong|symptom|broken)')) return false;
    const isOfAnother = /\bthe \w+$/.test(asked.spokenText()) && asked.says('(unknown|reads|owner|flows)$');
    return isOfAnother || (intentOverall(asked) !== undefined && !/\bin there\b/.test(asked.spokenText()));
  }

  private inAside(aside: Sentence, isAfterthought: boolean): boolean {
    if (isAfterthought && /^also\b/.test(aside.spokenText())) return true;
    if (OF_A_STORY.includes(this.intent)) return false;
    // A trace that is asked for with no direction goes upstream.
    if (this.intent === 'lineage' && aside.says('flows|downstream|takes|used|reads')) return true;
    const isFragment = aside.terms.some(({ sign }) => sign !== 'X') && !A_REMARK.test(aside.spokenText());
    const isKindOfChange =
      this.intent === 'changes' && aside.says('^(table|column) (dropped|renamed|added|retype)$');
    return (
      this.isBackground(aside) ||
      (isAfterthought && !isKindOfChange && (aside.says(`upstream|downstream|N|${THINGS}`) || isFragment))
    );
  }

  /** A change is one of those that impact knows. Where none is named, nothing else may be said of the subject. */
  private isOtherChange(clause: Sentence): boolean {
    const { sentence } = this;
    const changes = changesIn(sentence).filter((change) => change !== 'values');
    // In "what fails if I drop it", the failure is what follows.
    if (
      changes.filter((change) => change !== 'failure').length > 1 ||
      clause.says('not (drop|rename|retype|change)')
    )
      return true;
    const isNamed = changes.length > 0 || sentence.says('values|formula|computed|wrong|symptom');
    return !isNamed && clause.says('X & unknown|added', 'X .. not');
  }

  /** The first clause that says more than the reading does. */
  clause(): Word[] | undefined {
    const { clauses, isAsked } = this.parsed;
    const first = clauses.findIndex(({ isAsking }) => isAsking);
    const left = clauses.find(({ words, isAsking }, index) => {
      const clause = this.sentence.over(words);
      if (this.inAnyClause(clause) || (this.intent === 'impact' && this.isOtherChange(clause))) return true;
      return isAsking ? this.inAsking(clause) : this.inAside(clause, index > first);
    });
    const isOfAsides = !isAsked && !(OF_A_STORY.includes(this.intent) && this.asked.says(ASKS_OF_A_STORY));
    return (left ?? (isOfAsides ? clauses[first] : undefined))?.words;
  }

  /** "I left on Monday" does not date "who owns X?", but it may date "what changed?". */
  time(): string | undefined {
    const mayDate = [...OF_A_PERIOD, 'cause'].includes(this.intent) || PAST.test(this.asked.spokenText());
    return mayDate && this.intent !== 'impact' ? this.parsed.times.aside : undefined;
  }
}

/** Words, as they were typed, that the reading does not account for. */
export function leftOver(parsed: Parsed): string | undefined {
  const account = new Account(parsed);
  const words = account.clause();
  return words ? textOf(parsed.text, words) : account.time();
}
