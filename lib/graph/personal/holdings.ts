import { isDeepStrictEqual } from 'node:util';
import { pause } from '@/lib/model/turns';
import { addTo } from '@/lib/model/multimap';
import { STATUSES, type Status } from '@/lib/model/personal';
import type { Audit } from './audit';
import { anyOf, asRaw, CLASSES_PER_WORD, rawOf } from './bits';
import { Distances, type Route } from './distances';
import type { LinkWrites } from './link-writes';
import { protects } from './marks';
import { lengthOf, Paths, type HolderOrder, type Step } from './paths';
import { pathOfResidue } from './residue-paths';
import type { Word } from './words';

/** A way to hold a class. */
interface Tier {
  status: Status;
  /** Where nothing is stored, nothing is left over. */
  inView: Status;
  by: 'own' | 'live' | 'left' | 'possible';
  isRaw: boolean;
}

/** Of each class, the first that applies counts. One raw path outweighs any number of protected ones. */
const TIERS: Tier[] = [
  { by: 'own', isRaw: false, status: 'tagged', inView: 'tagged' },
  { by: 'live', isRaw: true, status: 'inherited', inView: 'inherited' },
  { by: 'left', isRaw: true, status: 'residual', inView: 'inherited' },
  { by: 'possible', isRaw: true, status: 'possible', inView: 'possible' },
  { by: 'live', isRaw: false, status: 'protected', inView: 'protected' },
  { by: 'left', isRaw: false, status: 'residual', inView: 'protected' },
  { by: 'possible', isRaw: false, status: 'possible', inView: 'possible' },
];

/** A word, and the classes of it that are asked about. */
interface Part {
  word: Word;
  wanted: number;
}

interface Held {
  className: string;
  tier: Tier;
  status: Status;
}

/** What every holder has of one class, or of all. */
export class Holdings {
  private readonly parts: Part[];
  private readonly distances = new Map<string, { distances: Distances; from: object; writes: LinkWrites }>();
  private readonly narrowed = new Map<string, Holdings>();
  private readonly names = new Map<string, string[]>();
  private flows: { link: number; classes: string[]; raw: string[] }[] | undefined;

  constructor(
    readonly audit: Audit,
    private readonly className?: string,
  ) {
    this.parts = audit.words.flatMap((word) => {
      const place = className === undefined ? undefined : word.classes.indexOf(className);
      return place === -1 ? [] : { word, wanted: place === undefined ? anyOf(-1) : 1 << place };
    });
  }

  get words(): number {
    return this.parts.length;
  }

  /** What a holder has in any way, and what a copy of it would get. */
  bits(holder: number, place: number): number {
    const { word, wanted } = this.parts[place];
    return (word.possible[holder] | word.left[holder]) & asRaw(wanted);
  }

  /** Whether a holder has a class, or without one any. */
  has(holder: number, className?: string): boolean {
    return this.parts.some(({ word }, place) => {
      const held = anyOf(this.bits(holder, place));
      if (held === 0 || className === undefined) return held !== 0;
      const bit = word.classes.indexOf(className);
      return bit >= 0 && (held & (1 << bit)) !== 0;
    });
  }

  /** The names of some classes, given for each word. */
  named(classesIn: (place: number) => number): string[] {
    // Each word's 16 bits are one character.
    let key = '';
    for (let place = 0; place < this.parts.length; place++) key += String.fromCharCode(classesIn(place));
    let names = this.names.get(key);
    if (!names) {
      names = this.parts.flatMap(({ word }, place) =>
        word.classes.filter((_, bit) => key.charCodeAt(place) & (1 << bit)),
      );
      this.names.set(key, names);
    }
    return names;
  }

  isShielded(holder: number): boolean {
    const { masked, decisions } = this.audit.network.basis.marks;
    return masked.has(holder) || protects(decisions.get(holder));
  }

  private held(holder: number): Held[] {
    const { network } = this.audit;
    const stores = network.stores[network.basis.holders.nodeOf[holder]] === 1;
    const isShielded = this.isShielded(holder);
    const found: Held[] = [];
    for (const { word, wanted } of this.parts) {
      const bits = {
        own: word.own.get(holder) ?? 0,
        live: word.live[holder],
        left: word.left[holder],
        possible: word.possible[holder],
      };
      let open = wanted;
      for (const tier of TIERS) {
        const classes = open & (tier.isRaw ? rawOf : anyOf)(bits[tier.by]);
        if (classes === 0) continue;
        open &= ~classes;
        const status = isShielded && tier.by !== 'own' ? 'protected' : stores ? tier.status : tier.inView;
        word.classes.forEach(
          (className, bit) => classes & (1 << bit) && found.push({ className, tier, status }),
        );
      }
    }
    return found;
  }

  private foremost(holder: number): Held | undefined {
    const rank = ({ status, tier }: Held): number =>
      STATUSES.indexOf(status) * TIERS.length + TIERS.indexOf(tier);
    return this.held(holder).reduce<Held | undefined>(
      (first, each) => (first && rank(first) <= rank(each) ? first : each),
      undefined,
    );
  }

  status(holder: number): Status | undefined {
    return this.foremost(holder)?.status;
  }

  /** For each holder, 0 or one more than its status's place in `STATUSES`. */
  statuses(): Uint8Array {
    const { holders, marks } = this.audit.network.basis;
    const codeOf = (status: Status | undefined): number => (status ? STATUSES.indexOf(status) + 1 : 0);
    const [inherited, possible, protectedCode] = (['inherited', 'possible', 'protected'] as const).map(
      codeOf,
    );
    const codes = new Uint8Array(holders.size);
    // Most holders have only paths that hold, for which the tiers come to this.
    for (const { word, wanted } of this.parts) {
      for (let holder = 0; holder < codes.length; holder++) {
        const [live, maybe] = [word.live[holder], word.possible[holder]];
        if ((maybe & wanted) === 0) continue;
        const isPossible = (rawOf(maybe) | (maybe & ~live)) & wanted;
        const code = rawOf(live) & wanted ? inherited : isPossible ? possible : protectedCode;
        if (codes[holder] === 0 || code < codes[holder]) codes[holder] = code;
      }
    }
    for (const { word, wanted } of this.parts) {
      for (let holder = 0; holder < codes.length; holder++)
        if (word.left[holder] & wanted && codes[holder] !== inherited)
          codes[holder] = codeOf(this.status(holder));
    }
    const marked = [marks.masked, marks.decisions.keys(), ...this.parts.map(({ word }) => word.own.keys())];
    for (const holders of marked) for (const holder of holders) codes[holder] = codeOf(this.status(holder));
    return codes;
  }

  byClass(holder: number): Record<string, Status> {
    const held = this.held(holder).sort((a, b) => (a.className < b.className ? -1 : 1));
    return Object.fromEntries(held.map(({ className, status }) => [className, status]));
  }

  /** The links that something crosses now. */
  carried(): { link: number; classes: string[]; raw: string[] }[] {
    if (this.flows) return this.flows;
    const { parts } = this;
    const flows = [];
    for (let link = 0; link < this.audit.network.now.length; link++) {
      const bits = (place: number): number => parts[place].word.carried[link] & asRaw(parts[place].wanted);
      const classes = this.named((place) => anyOf(bits(place)));
      if (classes.length > 0) flows.push({ link, classes, raw: this.named((place) => rawOf(bits(place))) });
    }
    return (this.flows = flows);
  }

  /** A shortest path by which a holder has something left. */
  private endedPathTo(holder: number, isRaw: boolean, order: HolderOrder): Step | undefined {
    const paths = this.parts.flatMap(({ word, wanted }) => {
      const bits = word.left[holder] & ~word.live[holder] & (isRaw ? wanted << CLASSES_PER_WORD : wanted);
      return (bits !== 0 && word.residue && pathOfResidue(word.residue, holder, bits, order)) || [];
    });
    return paths.sort((a, b) => lengthOf(a) - lengthOf(b)).at(0);
  }

  /** By the steps of a path that has ended, the nodes that pass what it left across a table-level hop. */
  private leftBeforeHops(isRaw: boolean): Map<number, number[]> {
    const { network } = this.audit;
    const { holders } = network.basis;
    const leftIn = new Map<number, number[]>();
    for (const { word } of this.parts)
      if (word.residue) {
        for (let holder = 0; holder < word.left.length; holder++) {
          const node = holders.nodeOf[holder];
          if (word.left[holder] === 0 || holders.isWhole(holder) || network.hopsFrom(node).length === 0)
            continue;
          const length = lengthOf(this.endedPathTo(holder, isRaw, (a, b) => a - b));
          if (length > 0 && leftIn.get(length)?.at(-1) !== node) addTo(leftIn, length, node);
        }
      }
    return leftIn;
  }

  /** By their steps: the seeds, and for a raw route the columns that decrypt what any route brings. */
  private startsOf(route: Route): Map<number, number[]> {
    const { network, seeds } = this.audit;
    const { holders, marks } = network.basis;
    const marked = seeds
      .filter(({ className, until }) => until === Infinity && className === (this.className ?? className))
      .map(({ holder }) => holder)
      .filter((holder) => route.hops || !holders.isWhole(holder))
      .filter((holder) => !route.isRaw || !protects(marks.decisions.get(holder)));
    const starts = new Map([[1, marked]]);
    for (const holder of route.isRaw ? marks.decrypting : []) {
      const steps = this.distancesBy({ ...route, isRaw: false }).steps[holder];
      if (steps > 0) addTo(starts, steps, holder);
    }
    return starts;
  }

  /** A later write may make a path that has ended shorter, though it changes no finding. */
  private searchBy(route: Route): Distances {
    const key = `${route.isRaw} ${route.hops}`;
    const { network, edges, writes } = this.audit;
    const known = this.distances.get(key);
    if (known && (known.writes === writes || !route.hops)) return known.distances;
    const starts = this.startsOf(route);
    const leftIn = route.hops ? this.leftBeforeHops(route.isRaw) : new Map<number, number[]>();
    const isSame = known && isDeepStrictEqual(known.from, { starts, leftIn });
    const distances = isSame ? known.distances : new Distances(network, edges, route, starts, leftIn);
    this.distances.set(key, { distances, from: { starts, leftIn }, writes });
    return distances;
  }

  private distancesBy(route: Route): Distances {
    const distances = this.searchBy(route);
    while (distances.advance());
    return distances;
  }

  /** Measures in turns what paths of these statuses would otherwise measure at once. */
  async prepare(statuses: Status[]): Promise<void> {
    const { decrypting } = this.audit.network.basis.marks;
    const routes: (Route | false)[] = [
      (statuses.includes('protected') || decrypting.size > 0) && { isRaw: false, hops: false },
      statuses.includes('inherited') && { isRaw: true, hops: false },
      statuses.includes('possible') && { isRaw: true, hops: true },
    ];
    for (const route of routes.filter((each) => each !== false))
      for (const distances = this.searchBy(route); distances.advance();) await pause();
  }

  private ofClass(className: string): Holdings {
    const holdings = this.narrowed.get(className) ?? new Holdings(this.audit, className);
    this.narrowed.set(className, holdings);
    return holdings;
  }

  /** The last step of a shortest path that gives a holder its status. */
  pathTo(holder: number, order: HolderOrder): Step | undefined {
    const held = this.foremost(holder);
    if (!held) return undefined;
    const { by, isRaw } = held.tier;
    if (by === 'own') return { holder, via: null, until: Infinity };
    const { network, edges } = this.audit;
    const all = by !== 'live' && !isRaw ? this.held(holder) : [];
    // The nearest path may be of another class, which has another status.
    if (all.some(({ tier }) => tier !== held.tier)) {
      const own = all.filter(({ tier }) => tier === held.tier);
      const paths = own.map(({ className }) => this.ofClass(className).pathTo(holder, order));
      return paths.sort((a, b) => lengthOf(a) - lengthOf(b))[0];
    }
    if (by === 'left') return this.endedPathTo(holder, isRaw, order);
    const along = (route: Route, end: number): Step =>
      new Paths(
        network,
        edges,
        this.distancesBy(route),
        (each) => this.endedPathTo(each, route.isRaw, order),
        order,
      ).to(end);
    const last = along({ isRaw, hops: by === 'possible' }, holder);
    let first = last;
    while (first.before) first = first.before;
    // A raw path may start where a value is decrypted, and the way there is a protected one.
    if (isRaw && first.until === Infinity && network.basis.marks.decrypting.has(first.holder))
      Object.assign(first, along({ isRaw: false, hops: by === 'possible' }, first.holder));
    return last;
  }
}
