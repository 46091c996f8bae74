import type { Statement } from '@/lib/answers/check/statement';
import { foldCase } from '@/lib/model/names';
import { asRaw, covers, WHOLE, type Held } from './held';
import type { LiveHoldings } from './live-holdings';

/** What a table starts from: its live rows, none of them, or what a statement keeps of earlier contents. */
type Start =
  | { live: LiveHoldings | undefined; keepsRows: boolean }
  | {
      earlier: Contents;
      by: Statement;
      /** By key, the name that a column has and the key that it had; none for one that is added. */
      changed: Map<string, { name: string; was?: string }>;
      dropped: Set<string>;
    };

/** The personal data in one table, from one statement that replaces or alters it to the next. */
export class Contents {
  private readonly gains = new Map<string, { name: string; held: Held[] }>();
  /** By key, the statement that decrypts into a column. */
  private readonly decrypting = new Map<string, Statement>();

  constructor(private readonly start: Start) {}

  /** By key, the names of the columns that may hold something. */
  get columns(): Map<string, string> {
    const { start } = this;
    const columns =
      'earlier' in start
        ? start.earlier.columns
        : new Map(start.live?.columns.map((name) => [foldCase(name), name]));
    if ('earlier' in start) {
      for (const key of start.dropped) columns.delete(key);
      for (const [key, { name }] of start.changed) columns.set(key, name);
    }
    for (const [key, { name }] of this.gains) columns.set(key, name);
    return columns;
  }

  decryptInto(key: string, by: Statement): void {
    this.decrypting.set(key, by);
  }

  private decrypts(key: string): boolean {
    const { start } = this;
    if (this.decrypting.has(key)) return true;
    if (!('earlier' in start)) return start.keepsRows && start.live?.decrypts(key) === true;
    const { was } = start.changed.get(key) ?? { was: key };
    return was !== undefined && start.earlier.decrypts(was);
  }

  /** As in the audit, a column that decrypts holds raw all that gets into it, by the change or by live lineage. */
  asHeldIn(key: string, list: Held[]): Held[] {
    if (list.every(({ isRaw }) => isRaw) || !this.decrypts(key)) return list;
    return list.map((held) => (held.isRaw ? held : asRaw({ by: this.decrypting.get(key), ...held })));
  }

  /** A dropped column still answers, for a statement in another file that ran before it went. */
  heldIn(key: string): Held[] {
    return this.asHeldIn(key, this.broughtTo(key));
  }

  private broughtTo(key: string): Held[] {
    const { start } = this;
    const gained = this.gains.get(key)?.held ?? [];
    if ('earlier' in start) {
      const { was } = start.changed.get(key) ?? { was: key };
      const kept = was === undefined ? [] : start.earlier.heldIn(was);
      return [...gained, ...kept.map((held) => ({ by: start.by, ...held }))];
    }
    return [...gained, ...((start.keepsRows ? start.live?.passedOn(key) : start.live?.marked(key)) ?? [])];
  }

  /** What may be in any column may be in this one. */
  readFrom(key: string): Held[] {
    const vague = key === WHOLE ? [] : this.heldIn(WHOLE).filter(({ by }) => by);
    return [...this.heldIn(key), ...this.asHeldIn(key, vague)];
  }

  get all(): Held[] {
    return [...this.columns.keys()].flatMap((key) => this.heldIn(key));
  }

  /** The live column that this one is, through any renaming. */
  formerly(key: string): { live: LiveHoldings; key: string } | undefined {
    const { start } = this;
    if (!('earlier' in start)) return start.live && { live: start.live, key };
    const { was } = start.changed.get(key) ?? { was: key };
    return was === undefined ? undefined : start.earlier.formerly(was);
  }

  /** Says whether any of it is new. */
  add(name: string, list: Held[]): boolean {
    const key = foldCase(name);
    const gain = this.gains.get(key) ?? { name, held: [] };
    const { length } = gain.held;
    for (const held of list) if (!covers(gain.held, held)) gain.held.push(held);
    if (gain.held.length > 0) this.gains.set(key, gain);
    return gain.held.length > length;
  }
}
