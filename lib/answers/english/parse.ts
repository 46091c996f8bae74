/** A question's text, understood whole or without its asides. */
import type { VisibleLineage } from '@/lib/access/gate';
import { asking, type Asking } from '@/lib/answers/asking';
import { formatTime, parseTime } from '@/lib/model/time';
import { withoutAsides } from './asides';
import { Declined } from './declined';
import { ONLY_A_NAME, type Intent } from './intents';
import { readTimes, type Times } from './times';
import { understand, type Understanding } from './understand';
import { wordsIn } from './words';

export interface Parsed {
  text: string;
  times: Times;
  /** As of the time that the text names. */
  question: Asking;
  understood: Understanding;
}

/** An aside tells what is planned, and the asking clause of "I will drop it. Who cares?" is only half of that. */
const TOLD_BY_ASIDES: Intent[] = ['impact', 'erasure'];

/** The more a sentence says, the likelier that a rule fits it by chance. Unknown words count threefold. */
const MOST_TERMS = 11;

async function parseText(
  lineage: VisibleLineage,
  text: string,
  at: string | undefined,
): Promise<Parsed | Declined> {
  const now = at === undefined ? Date.now() : parseTime(at);
  try {
    const { times, rest } = await readTimes(text, now);
    if (at !== undefined) times.at ??= now;
    const question = await asking(lineage, times.at === undefined ? undefined : formatTime(times.at));
    return { text, times, question, understood: await understand(question, text, wordsIn(rest)) };
  } catch (error) {
    if (error instanceof Declined) return error;
    throw error;
  }
}

function plainly(parsed: Parsed): Parsed {
  const { terms } = parsed.understood.sentence;
  const unknown = terms.filter(({ sign }) => sign === 'unknown').length;
  if (terms.length + 2 * unknown <= MOST_TERMS) return parsed;
  throw new Declined('That says more than Ask can follow. Ask it in one short sentence.');
}

export async function parse(lineage: VisibleLineage, text: string, at: string | undefined): Promise<Parsed> {
  const whole = await parseText(lineage, text, at);
  const shorter = await withoutAsides(await asking(lineage, at), text);
  const tried = shorter === undefined ? undefined : await parseText(lineage, shorter, at);
  // "It has halved, what did that?" is not "what is it?".
  const short = tried instanceof Declined || tried?.understood.sentence.says(ONLY_A_NAME) ? undefined : tried;
  if (whole instanceof Declined) {
    if (!short) throw whole;
    return plainly(short);
  }
  if (!short) return plainly(whole);
  const { intent } = whole.understood;
  if (intent === short.understood.intent) return whole;
  return plainly(TOLD_BY_ASIDES.includes(intent) ? whole : short);
}
