/** A question's text, understood whole or without its asides. */
import type { VisibleLineage } from '@/lib/access/gate';
import { asking, type Asking } from '@/lib/answers/asking';
import { formatTime, parseTime } from '@/lib/model/time';
import { wereTogether, withoutAsides, type Phrased } from './asides';
import { clausesOf, isInAside, type Clause } from './clauses';
import { Declined } from './declined';
import { ONLY_A_NAME, type Intent } from './intents';
import { mentionsIn } from './mentions';
import { readTimes, timesMeant, type Times } from './times';
import { understand, type Understanding } from './understand';
import { wordsIn } from './words';

export interface Parsed {
  text: string;
  clauses: Clause[];
  times: Times;
  /** As of the time that the text names. */
  question: Asking;
  understood: Understanding;
  /** The asking clauses say it by themselves, with no more than a name from an aside. */
  isAsked: boolean;
}

/** An aside tells what is planned, and the asking clause of "I will drop it. Who reads it?" is only half of that. */
const TOLD_BY_ASIDES: Partial<Record<Intent, Intent[]>> = {
  impact: ['down', 'readers'],
  erasure: ['down', 'impact', 'personal'],
};

async function understandAsked(
  question: Asking,
  clauses: Clause[],
  whole: Phrased,
): Promise<Understanding | undefined> {
  const asked = withoutAsides(clauses, whole);
  const short = asked && (await understand(question, asked));
  // "It has halved, what did that?" is not "what is it?".
  if (!short || short instanceof Declined || short.sentence.says(ONLY_A_NAME)) return undefined;
  return short.subjects.every(({ from, to }) => wereTogether(asked.words.slice(from, to), clauses))
    ? short
    : undefined;
}

function likelier(whole: Understanding | Declined, short: Understanding | undefined): Understanding {
  if (whole instanceof Declined) {
    if (short) return short;
    throw whole;
  }
  return !short || whole.intent === short.intent || TOLD_BY_ASIDES[whole.intent]?.includes(short.intent)
    ? whole
    : short;
}

export async function parse(lineage: VisibleLineage, text: string, at: string | undefined): Promise<Parsed> {
  const now = at === undefined ? Date.now() : parseTime(at);
  const { named, rest } = await readTimes(text, now);
  const words = wordsIn(rest);
  const clauses = clausesOf(words, rest);
  const times = timesMeant(named, text, now, (index) => isInAside(clauses, rest, index));
  if (at !== undefined) times.at ??= now;
  const question = await asking(lineage, times.at === undefined ? undefined : formatTime(times.at));
  const whole = { words, mentions: await mentionsIn(question, text, words) };
  const outcome = await understand(question, whole);
  const hasAsides = clauses.some(({ isAsking }) => !isAsking);
  const short = hasAsides ? await understandAsked(question, clauses, whole) : undefined;
  const isAsked = !hasAsides || short !== undefined;
  return { text, clauses, times, question, understood: likelier(outcome, short), isAsked };
}
