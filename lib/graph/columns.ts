import { z } from 'zod';
import { addTo } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import type { Session } from '@/lib/store/engine';
import { idLists } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { VersionRange } from './changes';

const columnRow = z.object({
  id: z.number(),
  dataset_id: z.number(),
  spelling: z.string(),
  listed: z.boolean(),
});

function grown<Values extends Int32Array | Uint8Array>(values: Values, room: Values): Values {
  room.set(values);
  return room;
}

/** Columns by id. Names are read a dataset at a time as answers need them, or all at once for the index. */
export class Columns {
  /** One more than the highest id. */
  size = 0;
  /** Not the canonical dataset. Set for columns that are loaded, or that a walk has met. */
  datasetOf = new Int32Array(0);
  /** An index into `spellings` and `keys`; 0 until the column is loaded. */
  nameOf = new Int32Array(0);
  /** Most names recur in many tables, so each is kept once. */
  readonly spellings: string[] = [''];
  readonly keys: string[] = [''];
  private listed = new Uint8Array(0);
  private readonly names = new Map<string, number>();
  private readonly byDataset = new Map<number, number[]>();
  /** For each dataset with columns: the version that last added to it, and the one it is loaded up to. */
  private readonly freshness = new Map<number, { changed: number; loaded: number }>();
  /** Those that are not loaded up to their last change. */
  private readonly stale = new Set<number>();
  private version = 0;
  private loadingAll: Promise<unknown> | undefined;

  constructor(private readonly session: Session) {}

  /** Notes which datasets have gained columns, to be read when they are next needed. */
  apply(changed: { dataset_id: number; last_id: number }[], version: number): void {
    this.version = version;
    for (const { dataset_id, last_id } of changed) {
      this.size = Math.max(this.size, last_id + 1);
      this.stale.add(dataset_id);
      this.freshness.set(dataset_id, {
        changed: version,
        loaded: this.freshness.get(dataset_id)?.loaded ?? 0,
      });
    }
    if (this.size <= this.datasetOf.length) return;
    const room = Math.ceil(this.size * 1.1);
    this.datasetOf = grown(this.datasetOf, new Int32Array(room));
    this.nameOf = grown(this.nameOf, new Int32Array(room));
    this.listed = grown(this.listed, new Uint8Array(room));
  }

  hasAny(dataset: number): boolean {
    return this.freshness.has(dataset);
  }

  /** Resolves to whether there was anything to read. */
  async load(datasets: Iterable<number>): Promise<boolean> {
    const range = { since: this.version, version: this.version };
    const stale: number[] = [];
    for (const dataset of new Set(datasets)) {
      const state = this.freshness.get(dataset);
      if (!state || state.loaded >= state.changed) continue;
      range.since = Math.min(range.since, state.loaded);
      stale.push(dataset);
    }
    if (stale.length > this.freshness.size / 2) {
      await this.read('columns', range);
    } else {
      for (const list of idLists(stale)) {
        await this.read('columns-of-datasets', { ...range, datasets: list });
      }
    }
    for (const dataset of stale) {
      const state = this.freshness.get(dataset);
      if (!state) continue;
      state.loaded = Math.max(state.loaded, range.version);
      if (state.loaded >= state.changed) this.stale.delete(dataset);
    }
    return stale.length > 0;
  }

  /** Callers that come while it runs share the one read. */
  async loadAll(): Promise<void> {
    await this.loadingAll;
    await (this.loadingAll ??= this.load(this.stale).finally(() => (this.loadingAll = undefined)));
  }

  private async read(query: string, parameters: VersionRange & { datasets?: string }): Promise<void> {
    for await (const rows of this.session.rows(statement(`queries/graph/${query}`), parameters)) {
      for (const row of rows) this.add(columnRow.parse(row));
    }
  }

  private add({ id, dataset_id, spelling, listed }: z.infer<typeof columnRow>): void {
    if (this.nameOf[id] === 0) {
      this.datasetOf[id] = dataset_id;
      addTo(this.byDataset, dataset_id, id);
    } else if (listed === this.isListed(id) ? spelling >= this.spelling(id) : !listed) {
      // The catalog's spelling wins, and among equals the first in sort order, whichever came first.
      return;
    }
    let name = this.names.get(spelling);
    if (name === undefined) {
      name = this.spellings.push(spelling) - 1;
      this.keys.push(foldCase(spelling));
      this.names.set(spelling, name);
    }
    this.nameOf[id] = name;
    this.listed[id] = Number(listed);
  }

  /** The loaded columns of one node, leaving its aliases aside. */
  of(dataset: number): readonly number[] {
    return this.byDataset.get(dataset) ?? [];
  }

  spelling(id: number): string {
    return this.spellings[this.nameOf[id]];
  }

  key(id: number): string {
    return this.keys[this.nameOf[id]];
  }

  isListed(id: number): boolean {
    return this.listed[id] === 1;
  }
}
