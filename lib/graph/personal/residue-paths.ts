/** Searches back in time from what is left in a holder, breadth first, to the seed that it came from. */
import type { Instant } from '@/lib/model/time';
import { anyOf, rawOf } from './bits';
import { viaOf, type HolderOrder, type Step } from './paths';
import type { Residue } from './residue';

/** A holder had a class at a time. `after` leads on to the holder that was asked about. */
interface Clue {
  holder: number;
  bit: number;
  time: Instant;
  until: Instant;
  after?: { clue: Clue; via: Step['via'] };
}

/** The edges into a holder. None leads up from a consumer, so those are found from the datasets that it read. */
function edgesInto(
  { search: { network, edges } }: Residue,
  holder: number,
): [link: number, source: number, target: number][] {
  const { holders, moment } = network.basis;
  const found: [number, number, number][] = [];
  if (holders.isWhole(holder)) {
    const reads = moment.linksOf(holders.nodeOf[holder]);
    for (const dataset of new Set(reads.map((link) => moment.source(link)))) {
      for (const source of holders.columnsIn(dataset))
        edges.down.forEach(
          source,
          network.now,
          (_, link) => reads.includes(link) && found.push([link, source, holder]),
        );
    }
  } else if (holder < holders.columnCount) {
    for (const target of holders.twinsOf(holder) ?? [holder])
      edges.up.forEach(
        target,
        network.ever,
        (source, link) => moment.links.isFlow(link) && found.push([link, source, target]),
      );
  }
  return found;
}

function cluesBefore(residue: Residue, clue: Clue): Clue[] {
  const { network } = residue.search;
  const { holders, history, treatments } = network.basis;
  const { time } = clue;
  const bit = network.basis.marks.decrypting.has(clue.holder) ? anyOf(clue.bit) | rawOf(clue.bit) : clue.bit;
  const isBarred = (network.admits(clue.holder) & bit) === 0;
  const found: Clue[] = [];
  for (const [link, source, target] of edgesInto(residue, clue.holder)) {
    for (const { from, to } of residue.periods.intervals(residue.periodOf(source, bit))) {
      for (const span of history.spansOf(link)) {
        const unread = treatments.unreadIn(link, source, target, span);
        const passes = treatments.passedIn(link, source, target, span);
        const start = Math.max(from, history.spans.from[span]);
        const end = network.lingers(span) ? history.rowsEnd(span) : history.end(span);
        if ((passes & bit) === 0 || time < start || time >= end) continue;
        if (isBarred && time >= residue.undecidedUntil(span, source, target)) continue;
        const filled = {
          from: Math.max(start, residue.writes.fillingAt(link, time).from),
          to: Math.min(to, time + 1, history.end(span)),
        };
        const writes = (unread ?? [filled]).flatMap(
          (each) =>
            residue.writes.writesIn(span, {
              from: Math.max(each.from, filled.from),
              to: Math.min(each.to, filled.to),
            }) ?? [],
        );
        const times = network.lingers(span) ? writes : time < to ? [time] : [];
        const after = { clue, via: viaOf(network, link, target, passes) };
        for (const each of new Set(times))
          found.push({ holder: holders.canonical(source), bit, time: each, until: to, after });
      }
    }
  }
  return found;
}

function stepsFrom(seed: Clue): Step {
  let step: Step = { holder: seed.holder, via: null, until: seed.until };
  for (let { after } = seed; after; after = after.clue.after)
    step = { holder: after.clue.holder, via: after.via, until: after.clue.until, before: step };
  return step;
}

/** The last step of a shortest path for any of some bits, through the first or last write that carried it. */
export function pathOfResidue(
  residue: Residue,
  holder: number,
  bits: number,
  order: HolderOrder,
): Step | undefined {
  const time = residue.writes.log.point.at;
  let level: Clue[] = [];
  for (let open = bits; open !== 0; open &= open - 1)
    level.push({ holder, bit: open & -open, time, until: Infinity });
  const seen = new Set<string>();
  const isNew = (clue: Clue): boolean => seen.size < seen.add(`${clue.holder} ${clue.bit} ${clue.time}`).size;
  while (level.length > 0) {
    const seed = level.find((clue) => residue.isSeed(clue.holder, clue.bit, clue.time));
    if (seed) return stepsFrom(seed);
    level = level
      .flatMap((clue) => cluesBefore(residue, clue).sort((a, b) => order(a.holder, b.holder)))
      .filter(isNew);
  }
  return undefined;
}
