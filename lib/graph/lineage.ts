import PQueue from 'p-queue';
import type { Direction } from '@/lib/model/kinds';
import { MIN_RETENTION_DAYS } from '@/lib/model/retention';
import { DAY, type Instant } from '@/lib/model/time';
import { sourceStatuses, type SourceStatus } from '@/lib/store/source-status';
import { EMPTY_HEAD, type Head, type Store } from '@/lib/store/store';
import type { Adjacency } from './adjacency';
import { readChanges, type Changes } from './changes';
import type { Around } from './column-graphs';
import { ColumnTwins } from './column-twins';
import { Columns } from './columns';
import { FirstSeen } from './first-seen';
import type { Links } from './links';
import type { Moment } from './moment';
import { Moments } from './moments';
import { Nodes } from './nodes';
import { Audits } from './personal/audits';
import { DEFAULT_LEVELS, RecursiveWalks } from './recursive-walks';
import { ResidentIndex } from './resident-index';
import { Timeline } from './timeline';
import type { Graph } from './walk';

export interface LineageOptions {
  index: boolean;
  /** Past this, the index is dropped and walks use the recursive CTE. */
  indexBudgetMb?: number;
  /** How many levels one recursive statement takes. */
  levels?: number;
  /** Further keys of tags that mark personal data. */
  personalTagKeys?: string[];
  /** Told when the index is given up. */
  warn?: (message: string) => void;
}

export type IndexState = 'loading' | 'ready' | 'off';

const DEFAULT_BUDGET_MB = 1024;

/** Follows a store: its dataset-level graph is held in memory, and its column graph is got in one of two ways. */
export class Lineage {
  readonly nodes = new Nodes();
  readonly timeline = new Timeline();
  readonly columns: Columns;
  readonly twins: ColumnTwins;
  readonly firstSeen: FirstSeen;
  readonly audits: Audits;
  head: Head = EMPTY_HEAD;
  sources: SourceStatus[] = [];
  indexState: IndexState = 'off';
  /** Settles when the index is no longer loading. */
  indexLoaded: Promise<void> = Promise.resolve();
  private index: ResidentIndex | undefined;
  private readonly recursive: RecursiveWalks;
  private readonly updates = new PQueue({ concurrency: 1 });
  private applying: Promise<void> = Promise.resolve();
  private moments: Moments | undefined;

  private constructor(
    readonly store: Store,
    private readonly options: LineageOptions,
  ) {
    this.columns = new Columns(store.engine);
    this.twins = new ColumnTwins(this.nodes, this.columns);
    this.firstSeen = new FirstSeen(store.engine);
    this.audits = new Audits(this, options.personalTagKeys);
    this.recursive = new RecursiveWalks(this.columns, this.twins, options.levels ?? DEFAULT_LEVELS);
  }

  /** Resolves as soon as questions can be answered; the index goes on loading. */
  static async follow(store: Store, options: LineageOptions): Promise<Lineage> {
    const lineage = new Lineage(store, options);
    await lineage.refresh();
    if (options.index) lineage.indexLoaded = lineage.loadIndex();
    return lineage;
  }

  private async loadIndex(): Promise<void> {
    this.indexState = 'loading';
    const budget = (this.options.indexBudgetMb ?? DEFAULT_BUDGET_MB) * 2 ** 20;
    const index = new ResidentIndex(this.store.engine, this.columns, this.twins, this.timeline, budget);
    if (!(await this.extend(index))) return;
    // Batches may have landed meanwhile.
    await this.updates.add(async () => {
      if (!(await this.extend(index))) return;
      this.index = index;
      this.indexState = 'ready';
    });
  }

  private async extend(index: ResidentIndex): Promise<boolean> {
    const { version } = this.head;
    const failure = await (index.version === version ? Promise.resolve(true) : index.catchUp(version)).then(
      (fits) => (fits ? undefined : 'it would pass its memory budget (HEADWATER_INDEX_MB)'),
      (error: Error) => `it could not be read: ${error.message}`,
    );
    if (failure === undefined) return true;
    this.index = undefined;
    this.indexState = 'off';
    this.options.warn?.(`The index is off, and walks use the recursive CTE, because ${failure}`);
    return false;
  }

  /**
   * Takes in the batches committed since the last time. Readers have the old version until `readAhead` has
   * settled, and then wait for whatever is still to be read of the new one.
   */
  refresh(readAhead?: (version: number) => Promise<unknown>): Promise<void> {
    return this.updates.add(async () => {
      const [head, sources] = await Promise.all([this.store.head(), sourceStatuses(this.store.engine)]);
      this.sources = sources;
      if (head.version !== this.head.version) {
        const changes = await readChanges(this.store.engine, {
          since: this.head.version,
          version: head.version,
        });
        const links = this.timeline.links.with(changes.links);
        // What fails here is read again, by someone who can report it.
        await Promise.allSettled([readAhead?.(head.version), this.indexAhead(changes, links, head.version)]);
        if (this.head.version > 0 && this.head.version < head.oldest_version) {
          changes.spans = (await readChanges(this.store.engine, { since: 0, version: head.version })).spans;
          this.timeline.forgetSpans();
        }
        const before = this.nodes.canonical;
        this.nodes.apply(changes, head.home_metastore);
        this.timeline.apply(changes, links);
        this.columns.apply(changes['datasets-with-new-columns'], head.version);
        this.twins.note(changes, before);
        this.moments = undefined;
      }
      // Pruning moves the horizon without a new version.
      this.head = head;
      await this.catchUp();
    });
  }

  private async indexAhead(changes: Changes, links: Links, version: number): Promise<void> {
    const grown = changes['datasets-with-new-columns'];
    const size = grown.reduce((most, { last_id }) => Math.max(most, last_id + 1), this.columns.size);
    await this.index?.readAhead(version, links, size);
  }

  /** Another instance may have pruned since the last refresh, which matters only to a time long past. */
  async heedPruning(at: Instant): Promise<void> {
    if (this.store.engine.transactional || at >= Date.now() - MIN_RETENTION_DAYS * DAY) return;
    const { horizon, cut } = await this.store.head();
    // A new head has every viewer's mask, and all that is kept with it, made again.
    if (horizon !== this.head.horizon || cut !== this.head.cut) this.head = { ...this.head, horizon, cut };
  }

  private catchUp(): Promise<void> {
    return (this.applying = (async () => {
      await this.twins.update();
      if (this.index) await this.extend(this.index);
    })());
  }

  /** Waits out a batch that is being taken in, so that no answer sees half of it. */
  async momentAt(at: Instant): Promise<Moment> {
    for (let awaited; awaited !== this.applying;) await (awaited = this.applying).catch(() => this.refresh());
    return (this.moments ??= new Moments(this.nodes, this.timeline, this.head.version)).at(at);
  }

  columnGraph(question: Around): Promise<Graph> {
    return (this.index ?? this.recursive).around(question);
  }

  /** At least the edges that leave every column `met`, to be followed either way. */
  async columnEdges(question: Omit<Around, 'direction'>): Promise<Record<Direction, Adjacency>> {
    if (this.index) return this.index.adjacency;
    const { adjacency, size } = await this.recursive.around({ ...question, direction: 'down' });
    return { down: adjacency, up: adjacency.reversed(size) };
  }

  async close(): Promise<void> {
    await this.indexLoaded;
    await this.updates.onIdle();
  }
}
