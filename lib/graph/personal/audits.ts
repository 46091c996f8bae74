import { LRUCache } from 'lru-cache';
import type { Moment } from '@/lib/graph/moment';
import type { Instant } from '@/lib/model/time';
import { Audit } from './audit';
import { groundOf, type Ground } from './ground';
import { Holders } from './holders';
import type { LineageGraph } from './lineage-graph';
import { readMarks, type Marks } from './marks';
import { originsOf } from './origins';
import { WriteLog, type Point } from './write-log';

/** The two ends of a comparison. At full size each takes tens of megabytes. */
const OTHERS_KEPT = 2;

export interface Marked {
  holders: Holders;
  marks: Marks;
}

interface Kept {
  version: number;
  audit: Promise<Audit>;
}

/** The latest audits of a store, shared by all who ask. */
export class Audits {
  private present: (Kept & Point & { from: Instant; cut: Instant | null }) | undefined;
  private prepared = 0;
  private readonly others = new LRUCache<string, Kept>({ max: OTHERS_KEPT });

  constructor(
    private readonly lineage: LineageGraph,
    readonly tagKeys: readonly string[] = [],
  ) {}

  /** What an audit starts from, for those who need not wait for the rest. */
  async marks(moment: Moment, at: Instant): Promise<Marked> {
    const { lineage, tagKeys } = this;
    await lineage.columns.loadAll();
    const holders = new Holders(lineage, moment);
    return { holders, marks: await readMarks(lineage, holders, { moment, at, tagKeys }) };
  }

  /** Without a time, of the present. A past one needs `firstSeen` to have caught up. */
  async at(moment: Moment, at: Instant | undefined): Promise<Audit> {
    const { lineage, present } = this;
    const { version, from } = moment;
    for (const [key, each] of [...this.others.entries()]) if (each.version < version) this.others.delete(key);
    if (at !== undefined)
      return this.apart(`${version} ${at}`, moment, at, (id) => lineage.firstSeen.columns.isKnownAt(id, at));
    if (present?.version === version && present.from === from) return present.audit;
    if (!present || present.version <= version) return this.advance(moment);
    // A batch has overtaken the question. An audit that was made before it, and still holds, has none of its ids.
    const audit = await present.audit;
    if (audit.network.basis.moment.version <= version) return audit;
    return this.apart(`${version} now ${from}`, moment, Date.now());
  }

  private apart(key: string, moment: Moment, at: Instant, existed?: Audit['existed']): Promise<Audit> {
    const { lineage, tagKeys, others } = this;
    const known = others.get(key);
    if (known) return known.audit;
    const { version } = moment;
    const log = new WriteLog(lineage.store.engine, { version, at });
    const audit = Audit.of(groundOf(lineage, moment, at), log, { tagKeys, existed });
    others.set(key, { version, audit });
    audit.catch(() => others.delete(key));
    return audit;
  }

  private advance(moment: Moment): Promise<Audit> {
    const point = { version: moment.version, at: Date.now() };
    const { present } = this;
    const { cut } = this.lineage.head;
    // What is kept of the log is not what the store has once that is pruned, or the clock is set back.
    const earlier = present?.cut === cut && present.at <= point.at ? present.audit : undefined;
    const audit = this.following(earlier, groundOf(this.lineage, moment, point.at), point);
    this.present = { ...point, from: moment.from, cut, audit };
    audit.catch(() => {
      if (this.present?.audit === audit) this.present = undefined;
    });
    return audit;
  }

  /** The last audit if it still holds, or else a new one that starts from what that knew of the log. */
  private async following(earlier: Promise<Audit> | undefined, ground: Ground, point: Point): Promise<Audit> {
    const { lineage, tagKeys } = this;
    const last = await earlier?.catch(() => undefined);
    if (!last) return Audit.of(ground, new WriteLog(lineage.store.engine, point), { tagKeys });
    const { log, news } = await last.writes.log.advanced(point);
    return (await last.carryOver(ground, log, news)) ? last : Audit.of(ground, log, { tagKeys });
  }

  /** Makes the audit of the present before anyone asks, if anything is marked. It reads nothing between batches. */
  async prepare(): Promise<void> {
    const moment = await this.lineage.momentAt(Date.now());
    if (this.prepared === moment.version) return;
    const last = await this.present?.audit.catch(() => undefined);
    const seeds = last?.seeds.length || (await this.marks(moment, Date.now())).marks.seeds.length;
    if (seeds > 0) {
      const { holdings } = (await this.at(moment, undefined)).outcome();
      await holdings.prepare(['inherited']);
      await originsOf(holdings);
    }
    this.prepared = moment.version;
  }
}
