import { CONNECTIONS, STANDINGS, type Connection, type Standing } from '@/lib/answers/shapes/cause';
import { groupBy } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import type { Flows } from './flows';

/** All that the ranking knows of a suspect, and so nothing that a mask would hide. */
export interface Rankable {
  node: number;
  isChange: boolean;
  isLate: boolean;
  /** It may have harmed what lies below from `earliest`, and was first seen at `began`. */
  earliest: Instant;
  began: Instant;
  /** Its place in the order of events. */
  turn: Instant;
  standing: Standing;
  connection: Connection;
}

export interface Ranked<Suspect> {
  suspect: Suspect;
  /** From 1. */
  rank: number;
  cause: Ranked<Suspect> | null;
  symptoms: number;
  /** It is fresh, or explains what is. */
  isCurrent: boolean;
}

/** A set of suspects, by position. A plain array is several times quicker to make than a typed one. */
type Bits = number[] | undefined;

function addAll(bits: Bits, more: number[]): number[] {
  if (!bits) return more.slice();
  for (let word = 0; word < bits.length; word++) bits[word] |= more[word];
  return bits;
}

function findLast(bits: Bits, test: (position: number) => boolean): number {
  for (let word = (bits?.length ?? 0) - 1; bits && word >= 0; word--) {
    for (let rest = bits[word]; rest !== 0;) {
      const bit = 31 - Math.clz32(rest);
      if (test(word * 32 + bit)) return word * 32 + bit;
      rest ^= 1 << bit;
    }
  }
  return -1;
}

function mayExplain(cause: Rankable, effect: Rankable, period: number): boolean {
  if ((cause.standing === 'healed') !== (effect.standing === 'healed')) return false;
  // No failure changes a schema or a query, and none comes of its own dataset being overdue.
  if (effect.isChange && !cause.isChange) return false;
  if (cause.isLate && !effect.isLate && cause.node === effect.node) return false;
  // Old trouble goes on explaining what it explained while it was fresh, and nothing newer.
  return effect.standing !== 'fresh' || effect.began - cause.began < period;
}

/** Within one dataset or cycle only this order tells a cause from its symptom. */
function inTurn(a: Rankable, b: Rankable): number {
  return a.turn - b.turn || Number(b.isChange) - Number(a.isChange) || Number(a.isLate) - Number(b.isLate);
}

const tierOf = ({ isCurrent, suspect }: Ranked<Rankable>): number =>
  isCurrent ? 0 : STANDINGS.indexOf(suspect.standing);

/** Goes from the sources down, carrying the causes met so far. `all` is in order of time. */
function findCauses<Suspect extends Rankable>(all: Ranked<Suspect>[], flows: Flows, period: number): void {
  const { inOrder, placeOf, following } = flows.below(all.map(({ suspect }) => suspect.node));
  const byPlace = groupBy([...all.keys()], (position) => placeOf(all[position].suspect.node));
  const none = Array.from({ length: Math.ceil(all.length / 32) }, () => 0);
  const above: Bits[] = inOrder.map(() => undefined);
  inOrder.forEach((_, place) => {
    const own: number[] = [];
    for (const position of byPlace.get(place) ?? []) {
      const effect = all[position].suspect;
      const upstream = findLast(above[place], (each) => {
        const { suspect } = all[each];
        return suspect.earliest <= Math.max(effect.began, effect.turn) && mayExplain(suspect, effect, period);
      });
      const beside = own.findLast(
        (each) => mayExplain(all[each].suspect, effect, period) && inTurn(all[each].suspect, effect) < 0,
      );
      const cause = all[Math.max(upstream, beside ?? -1)];
      if (!cause) own.push(position);
      else {
        all[position].cause = cause;
        cause.symptoms++;
        cause.isCurrent ||= effect.standing === 'fresh';
      }
    }
    const causes = own.length > 0 ? (above[place] ?? none.slice()) : above[place];
    if (!causes) return;
    above[place] = undefined;
    for (const position of own) causes[position >> 5] |= 1 << position;
    following(place, (next) => (above[next] = addAll(above[next], causes)));
  });
}

/**
 * Marks each symptom with the latest cause that explains it, and puts the likeliest first. Suspects that nothing
 * tells apart keep their order. `period` is how far the question looks back. docs/root-cause.md outlines the rule.
 */
export function ranked<Suspect extends Rankable>(
  suspects: Suspect[],
  flows: Flows,
  period: number,
): Ranked<Suspect>[] {
  const all = suspects.toSorted(inTurn).map((suspect): Ranked<Suspect> => ({
    suspect,
    rank: 0,
    cause: null,
    symptoms: 0,
    isCurrent: suspect.standing === 'fresh',
  }));
  findCauses(all, flows, period);
  all.sort(
    (a, b) =>
      tierOf(a) - tierOf(b) ||
      Number(a.cause !== null) - Number(b.cause !== null) ||
      b.symptoms - a.symptoms ||
      CONNECTIONS.indexOf(a.suspect.connection) - CONNECTIONS.indexOf(b.suspect.connection),
  );
  all.forEach((each, index) => (each.rank = index + 1));
  return all;
}
