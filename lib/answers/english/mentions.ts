/** The runs of a question's words that name something, each with all that it could mean. */
import type { Asking } from '@/lib/answers/asking';
import { locate } from '@/lib/answers/locate';
import type { Place } from '@/lib/graph/reach';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { readingsOf } from '@/lib/model/names';
import { isKindWord, matchesIn, type Match } from './matches';
import { byFit, COST, type Range, type Span } from './ranges';
import { meaningAt, textOf, type Word } from './words';

/**
 * How sure it is that words are meant as a name.
 * - `firm`: spelt as a name, or with its kind or table.
 * - `plain`: one word that Ask has no other use for.
 * - `doubtful`: several English words, as in "the owner of accounts" where that has a column `owner`.
 * - `faint`: one English word, as in "what feeds users".
 */
type Strength = 'firm' | 'plain' | 'doubtful' | 'faint';

export interface Mention extends Range {
  strength: Strength;
  /** Empty for an unknown name. */
  places: Place[];
}

export const overlaps = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to;

export const unknownAt = ({ from, to }: Span): Mention => ({
  from,
  to,
  cost: 0,
  strength: 'plain',
  places: [],
});

function strengthOf(words: Word[], { from, to, own }: Match): Strength {
  const spoken = words.slice(own.from, own.to);
  // In "if orders is deleted", the column `is_deleted` is not meant.
  const followsName = from === own.from && words[from - 1]?.isEnglish === false;
  if (followsName && to === own.to && !spoken[0].isName && /^(?:is|has|was)$/.test(spoken[0].key))
    return 'faint';
  if (spoken.every(({ isEnglish }) => isEnglish)) return to - from > 1 ? 'doubtful' : 'faint';
  if (to - from > 1 || spoken[0].isName) return 'firm';
  // A typo of a name that is as near to an English word is taken for that.
  return own.cost >= COST.slip && meaningAt(words, from) !== undefined ? 'faint' : 'plain';
}

/** Whether it holds each dotted name whole: `crm.orders` does not mean `sales.orders`. */
function cutsNoName(words: Word[], { from, to }: Range): boolean {
  const isInside = (index: number): boolean =>
    words[index]?.isName && words[index].start === words[index - 1]?.start;
  return !isInside(from) && !isInside(to);
}

/** The best matches of each run of words. */
function mentionsOf(words: Word[], matches: Match[]): Mention[] {
  const runs = groupBy(
    matches.filter((match) => cutsNoName(words, match)),
    (match) => `${match.from} ${match.to}`,
  );
  return [...runs.values()].map((all): Mention => {
    const cost = all.reduce((least, match) => Math.min(least, match.cost), Infinity);
    const best = all.filter((match) => match.cost === cost);
    const places = new Map(best.map(({ node, column }) => [`${node} ${column}`, { node, column }]));
    const [{ from, to }] = best;
    return { from, to, cost, strength: strengthOf(words, best[0]), places: [...places.values()] };
  });
}

/** Names in full, which mean what they mean in every other question, whatever else resembles them. */
async function fullNames({ lineage }: Asking, text: string, words: Word[]): Promise<Mention[]> {
  const found: Mention[] = [];
  for (const parts of groupBy(words, ({ start }) => start).values()) {
    if (parts.length < 3 || !parts[0].isName) continue;
    const name = textOf(text, parts);
    // For an unknown name, `locate` would take long over its suggestions.
    if (readingsOf(name).every(({ dataset }) => lineage.nodes.find(dataset).length === 0)) continue;
    const place = await locate(lineage, name).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
    });
    if (!place) continue;
    const from = words.indexOf(parts[0]);
    const to = from + parts.length + Number(isKindWord(meaningAt(words, from + parts.length)));
    found.push({ from, to, cost: 0, strength: 'firm', places: [{ node: place.node, column: place.column }] });
  }
  return found;
}

/** The best fit first. They may overlap. */
export async function mentionsIn(question: Asking, text: string, words: Word[]): Promise<Mention[]> {
  const full = await fullNames(question, text, words);
  const others = mentionsOf(words, await matchesIn(question, words));
  return [...full, ...others.filter((other) => !full.some((name) => holds(name, other)))].sort(byFit);
}

const holds = (outer: Span, inner: Span): boolean => outer.from <= inner.from && inner.to <= outer.to;

/** As many as do not overlap, taken in the order given, and then put in the order of the question. */
export function apart(mentions: Mention[]): Mention[] {
  const kept: Mention[] = [];
  for (const mention of mentions) if (!kept.some((other) => overlaps(mention, other))) kept.push(mention);
  return kept.sort((a, b) => a.from - b.from);
}
