import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { pause } from '@/lib/model/turns';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import type { Mark } from '@/lib/model/personal';
import { edgesReached } from './edges-reached';
import { isSameGround, type Ground } from './ground';
import { Holdings } from './holdings';
import { LinkWrites } from './link-writes';
import { readMarks, type Seed } from './marks';
import { Network, type Edges } from './network';
import { Tally } from './tally';
import { readTreatments, unreadWrites } from './treatments';
import { spreadWords, type Word } from './words';
import type { LogNews, WriteLog } from './write-log';

/** Databricks has about 30. Each 16 take another pass over the edges. */
export const MAX_CLASSES = 256;
const CLASSES_KEPT = 8;

interface Terms {
  /** Further keys of tags that mark personal data. */
  tagKeys: readonly string[];
  /** Whether a column had been heard of by then; left out for the present. */
  existed?: (column: number) => boolean;
}

let audits = 0;

export interface Outcome {
  holdings: Holdings;
  tally: Tally;
}

/** Where the data of some seeds is at one time. It is about ids, and the same for every viewer. */
export class Audit {
  private readonly outcomes = new LRUCache<string, Outcome>({ max: CLASSES_KEPT });

  /** No other audit of this process has the same. */
  readonly serial = audits++;
  private seedsByHolder: Map<number, Seed[]> | undefined;

  private constructor(
    readonly network: Network,
    readonly edges: Edges,
    readonly seeds: Seed[],
    readonly words: Word[],
    private readonly terms: Terms,
    /** As of the last batch for which the audit is known to hold. */
    public writes: LinkWrites,
  ) {}

  get existed(): Terms['existed'] {
    return this.terms.existed;
  }

  get tagKeys(): Terms['tagKeys'] {
    return this.terms.tagKeys;
  }

  static async of(ground: Ground, log: WriteLog, terms: Terms): Promise<Audit> {
    const { lineage, moment, holders, history } = ground;
    await lineage.columns.loadAll();
    const marks = await readMarks(lineage, holders, { moment, at: history.at, tagKeys: terms.tagKeys });
    const writes = new LinkWrites(ground, log);
    const treatments = await readTreatments(ground, writes);
    await pause();
    return Audit.spread(new Network({ ...ground, marks, treatments }), marks.seeds, terms, writes);
  }

  private static async spread(
    network: Network,
    seeds: Seed[],
    terms: Terms,
    writes: LinkWrites,
  ): Promise<Audit> {
    const classes = [...new Set(seeds.map(({ className }) => className))].sort(compareNames);
    if (classes.length > MAX_CLASSES) {
      throw new Problem(
        'too_large',
        `The tags name over ${MAX_CLASSES} classes of personal data. Each value of a tag such as pii is a class, so give those a few set values.`,
      );
    }
    const edges = await edgesReached(network, seeds);
    const words = await spreadWords(network, edges, writes, classes, seeds);
    return new Audit(network, edges, seeds, words, terms, writes);
  }

  /** Takes the later log, if an audit of that and the later ground would come to the same. Says whether it would. */
  async carryOver(later: Ground, log: WriteLog, { touched, hasRetractions }: LogNews): Promise<boolean> {
    const { basis } = this.network;
    if (hasRetractions || !(await isSameGround(basis, later, this.writes.log.point, log.point))) return false;
    const writes = new LinkWrites(basis, log);
    const datasets = new Set(touched.map((scope) => later.moment.canonical[scope]));
    const unreadIn = (some: LinkWrites): Promise<unknown> =>
      unreadWrites(basis, basis.treatments, some, [...datasets]);
    if (!isDeepStrictEqual(await unreadIn(writes), await unreadIn(this.writes))) return false;
    const residues = this.words.flatMap(({ residue }) => residue ?? []);
    for (const residue of residues) if (!(await residue.holdsWith(writes, datasets))) return false;
    for (const user of [this, ...residues]) user.writes = writes;
    return true;
  }

  /** The same with one column as the only seed. */
  from(column: number, className: string): Promise<Audit> {
    const holder = this.network.basis.holders.canonical(column);
    const seed: Seed = { holder, className, mark: 'decision', until: Infinity };
    const { network, terms, writes } = this;
    return Audit.spread(network, [seed], terms, new LinkWrites(network.basis, writes.log));
  }

  marksOf(holder: number): Mark[] {
    this.seedsByHolder ??= groupBy(this.seeds, (seed) => seed.holder);
    return (this.seedsByHolder.get(holder) ?? []).flatMap(({ mark, until }) =>
      until === Infinity ? mark : [],
    );
  }

  /** Of one class, or of all. */
  outcome(className?: string): Outcome {
    const key = className === undefined ? '' : `=${className}`;
    let outcome = this.outcomes.get(key);
    if (!outcome) {
      const holdings = new Holdings(this, className);
      this.outcomes.set(key, (outcome = { holdings, tally: new Tally(holdings) }));
    }
    return outcome;
  }
}
