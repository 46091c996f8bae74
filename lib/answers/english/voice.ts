/** What a verb means, and the way that it points, depend on the words beside it. */
import type { Sign, Term } from './sentence';
import type { Word } from './words';

type Turns = Partial<Record<Sign, Sign>>;

const VERBS: Sign[] = ['takes', 'reads', 'fed', 'filled', 'computed', 'flows'];
const PLANS: Sign[] = ['drop', 'rename', 'change'];
const LISTED: Sign[] = ['tables', 'columns', 'jobs', 'dashboards', 'models'];
const AUXILIARY = /^(?:has|have|had|been|is|are|was|were)$/;
/** A participle is passive, but for "what has X used?". */
const AFTER_HAS: Turns = { used: 'takes', fed: 'flows', filled: 'fills', written: 'writes' };
/** "Which tables have X upstream?" asks what X feeds. */
const AFTER_THINGS_HAVE: Turns = { upstream: 'flows', downstream: 'takes' };

/** What pulls X takes from it, but what is pulled into X flows to it. */
function byPreposition(sign: Sign, next: string | undefined, isOfSubject: boolean): Sign | undefined {
  if (next === 'into' && (VERBS.includes(sign) || (sign === 'written' && isOfSubject))) return 'flows';
  if (next === 'on' && sign === 'fills') return 'takes';
  if (next === 'from' && (sign === 'writes' || sign === 'written')) return 'takes';
}

export function signInContext(terms: Term[], index: number, words: Word[]): Sign {
  const [asked, before, { sign, from, to }] = [terms[index - 2], terms[index - 1], terms[index]];
  if (sign === 'stop' || sign === 'X') return sign;
  // "What is built off X?" says nothing of X being off.
  if (words[from].key === 'off' && before?.to === from && VERBS.includes(before.sign)) return 'from';
  // "Did we drop X?" plans nothing.
  if (
    PLANS.includes(sign) &&
    terms[index + 1]?.sign === 'X' &&
    words[from - 2]?.key === 'did' &&
    ['me', 'who'].includes(before?.sign)
  )
    return 'changed';
  const isOfSubject = before?.sign === 'X' || before?.sign === 'it';
  const turned = byPreposition(sign, words[to]?.key, isOfSubject);
  if (turned || !isOfSubject) return turned ?? sign;
  const auxiliary = words.slice(asked?.to, from).findLast((word) => AUXILIARY.test(word.key));
  if (!auxiliary?.key.startsWith('h')) return sign;
  return AFTER_HAS[sign] ?? (LISTED.includes(asked?.sign) ? AFTER_THINGS_HAVE[sign] : undefined) ?? sign;
}
