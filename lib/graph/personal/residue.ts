import { pause } from '@/lib/model/turns';
import { groupBy } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import { CLASSES_PER_WORD, countBits } from './bits';
import type { LinkWrites } from './link-writes';
import { CLOSED, PLAIN } from './network';
import { NEVER, Periods, type Interval, type Period } from './periods';
import { residueScope, type Search, type WordSeed } from './residue-scope';
import { Worklist } from './worklist';

/**
 * When holders had each class in their rows. A stored column has it from a write whose source had it, until the
 * next replacement. Anything else has it while its source does and the link holds.
 */
export class Residue {
  readonly periods = new Periods();
  /** The bits that each holder has had, of those that are needed. */
  readonly had: Int32Array;
  /** A holder has a slot for each needed bit, from its start on. */
  private readonly starts: Int32Array;
  private readonly slots: Int32Array;
  /** By span, what each period that crossed it gave. With `judged`, that is all that was asked of the log. */
  private readonly crossings: (Map<Period, Period> | undefined)[];
  /** The datasets whose last replacement bounds a decision. */
  private readonly judged = new Set<number>();
  /** By span, the last period that crossed it and what that gave. Most that follow are the same. */
  private readonly lastIn: Int32Array;
  private readonly lastOut: Int32Array;
  private seedsByHolder: Map<number, WordSeed[]> | undefined;

  private constructor(
    readonly search: Search,
    private readonly needed: Int32Array,
    public writes: LinkWrites,
  ) {
    const { history } = search.network.basis;
    this.starts = new Int32Array(needed.length + 1);
    for (let holder = 0; holder < needed.length; holder++)
      this.starts[holder + 1] = this.starts[holder] + countBits(needed[holder]);
    this.slots = new Int32Array(this.starts[needed.length]);
    this.had = new Int32Array(needed.length);
    this.crossings = new Array(history.spans.length);
    this.lastIn = new Int32Array(history.spans.length);
    this.lastOut = new Int32Array(history.spans.length);
  }

  /** Undefined if nothing can be left. */
  static async of(search: Search, writes: LinkWrites): Promise<Residue | undefined> {
    const needed = await residueScope(search, writes);
    if (!needed) return undefined;
    const residue = new Residue(search, needed, writes);
    await writes.loadWrites(search.network.storesWith(needed));
    await residue.spread();
    return residue;
  }

  /** Whether a log with more writes and replacements of some datasets gives every answer that this one gave. */
  async holdsWith(later: LinkWrites, datasets: Set<number>): Promise<boolean> {
    const { history, moment } = this.search.network.basis;
    const { replacements } = this.writes.log;
    const isReplaced = (dataset: number): boolean =>
      later.log.replacements.of(dataset) !== replacements.of(dataset);
    if ([...this.judged].some(isReplaced)) return false;
    for (let span = 0; span < this.crossings.length; span++) {
      const crossed = this.crossings[span];
      if (!crossed || !datasets.has(moment.target(history.spans.link[span]))) continue;
      for (const [period, gave] of crossed) if (this.carry(span, period, later) !== gave) return false;
      await pause();
    }
    return true;
  }

  private slotOf(holder: number, bit: number): number {
    return this.starts[holder] + countBits(this.needed[holder] & (bit - 1));
  }

  periodOf(holder: number, bit: number): Period {
    return this.had[holder] & bit ? this.slots[this.slotOf(holder, bit)] : NEVER;
  }

  isSeed(holder: number, bit: number, time: Instant): boolean {
    this.seedsByHolder ??= groupBy(this.search.seeds, (seed) => seed.holder);
    return this.seedsByHolder.get(holder)?.some(({ bits, until }) => bits & bit && time < until) ?? false;
  }

  /**
   * Until when an edge into a column escapes the decision on it. A steward judges the sources that the column has
   * and the rows that are in it, and not what was copied out while it had other sources.
   */
  undecidedUntil(span: number, source: number, target: number): Instant {
    const { network, edges } = this.search;
    const { holders, history } = network.basis;
    let stillFeeds = false;
    for (const twin of holders.twinsOf(target) ?? [target])
      edges.up.forEach(
        twin,
        network.now,
        (other) => (stillFeeds ||= holders.canonical(other) === holders.canonical(source)),
      );
    if (stillFeeds) return -Infinity;
    if (!network.lingers(span)) return history.end(span);
    const link = history.spans.link[span];
    this.judged.add(network.basis.moment.target(link));
    return this.writes.fillingAt(link, Infinity).from;
  }

  /** When a span's target has what its source had in a period. */
  private carry(span: number, period: Period, writes: LinkWrites): Period {
    const { network } = this.search;
    const { history } = network.basis;
    const link = history.spans.link[span];
    const carried: Interval[] = [];
    for (const { from, to } of this.periods.intervals(period)) {
      const shared = { from: Math.max(from, history.spans.from[span]), to: Math.min(to, history.end(span)) };
      if (!network.lingers(span)) carried.push(shared);
      else {
        const [first, last] = writes.writesIn(span, shared) ?? [];
        if (first === undefined || last === undefined) continue;
        carried.push({ from: first, to: Math.min(history.rowsEnd(span), writes.fillingAt(link, last).to) });
      }
    }
    return this.periods.of(carried);
  }

  private cross(span: number, period: Period): Period {
    if (this.lastIn[span] === period) return this.lastOut[span];
    const known = (this.crossings[span] ??= new Map<Period, Period>());
    let crossed = known.get(period);
    if (crossed === undefined) known.set(period, (crossed = this.carry(span, period, this.writes)));
    this.lastIn[span] = period;
    return (this.lastOut[span] = crossed);
  }

  private add(holder: number, bit: number, period: Period, waiting: Worklist): void {
    const slot = this.slotOf(holder, bit);
    const union = this.periods.union(this.slots[slot], period);
    if (union === this.slots[slot]) return;
    this.slots[slot] = union;
    this.had[holder] |= bit;
    waiting.add(holder);
    const { network } = this.search;
    if (network.isUnusual[holder] === 0) return;
    const raw = (bit << CLASSES_PER_WORD) & this.needed[holder];
    if (raw !== 0 && network.basis.marks.decrypting.has(holder)) this.add(holder, raw, period, waiting);
    for (const twin of network.basis.holders.twinsOf(holder) ?? []) this.add(twin, bit, period, waiting);
  }

  private expand(source: number, waiting: Worklist): void {
    const { needed, slots } = this;
    const { network, edges } = this.search;
    const { holders, history, treatments } = network.basis;
    const { ever, isUnusual } = network;
    for (const { starts, far, links } of edges.down.layers) {
      if (source >= Math.min(starts.length - 1, holders.columnCount)) continue;
      for (let edge = starts[source], end = starts[source + 1]; edge < end; edge++) {
        const link = links[edge];
        const kind = link < ever.length ? ever[link] : CLOSED;
        if (kind === CLOSED) continue;
        const target = kind === PLAIN ? far[edge] : network.endOf(link, far[edge]);
        const wanted = this.had[source] & needed[target];
        if (wanted === 0) continue;
        const barred = isUnusual[target] === 1 ? ~network.admits(target) : 0;
        for (let span = history.firstSpan[link]; span >= 0; span = history.nextSpan[span]) {
          const unread = kind === PLAIN ? undefined : treatments.unreadIn(link, source, target, span);
          let bits = kind === PLAIN ? wanted : wanted & treatments.passedIn(link, source, target, span);
          for (; bits !== 0; bits &= bits - 1) {
            const bit = bits & -bits;
            const had = slots[this.slotOf(source, bit)];
            let period = this.cross(span, unread ? this.periods.within(had, unread) : had);
            if (bit & barred)
              period = this.periods.within(period, [
                { from: -Infinity, to: this.undecidedUntil(span, source, target) },
              ]);
            if (period !== NEVER) this.add(target, bit, period, waiting);
          }
        }
      }
    }
  }

  private async spread(): Promise<void> {
    const { network, seeds } = this.search;
    const waiting = new Worklist(network.basis.holders);
    for (const { holder, bits, until } of seeds) {
      const period = this.periods.of([{ from: -Infinity, to: until }]);
      for (let open = bits & this.needed[holder]; open !== 0; open &= open - 1)
        this.add(holder, open & -open, period, waiting);
    }
    await waiting.drain(network.order, (holder) => this.expand(holder, waiting));
  }

  /** What each holder still has, that no path gives it now. */
  left(live: Int32Array): Int32Array {
    const left = new Int32Array(live.length);
    for (let holder = 0; holder < left.length; holder++) {
      for (let open = this.had[holder] & ~live[holder]; open !== 0; open &= open - 1) {
        const bit = open & -open;
        if (this.periods.lasts(this.periodOf(holder, bit))) left[holder] |= bit | (bit >>> CLASSES_PER_WORD);
      }
    }
    return left;
  }
}
