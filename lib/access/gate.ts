import { LRUCache } from 'lru-cache';
import type { HitOrder } from '@/lib/graph/filed-hits';
import type { Lineage } from '@/lib/graph/lineage';
import type { Moment } from '@/lib/graph/moment';
import { reviewAt, type Review } from '@/lib/graph/personal/decisions';
import type { Audit } from '@/lib/graph/personal/audit';
import type { Marked } from '@/lib/graph/personal/audits';
import { reach, type Place, type Reach } from '@/lib/graph/reach';
import type { Timeline } from '@/lib/graph/timeline';
import { spread, type Spread } from '@/lib/graph/spread';
import { upstream, type Upstream, type UpstreamQuestion } from '@/lib/graph/upstream';
import { DEFAULT_HEALTH, type HealthSettings } from '@/lib/model/health';
import type { Change, Direction } from '@/lib/model/kinds';
import { may } from '@/lib/model/rights';
import type { Instant } from '@/lib/model/time';
import type { Policy } from '@/lib/model/policy';
import type { Engine } from '@/lib/store/engine';
import { readerOf, type Reader } from '@/lib/store/query';
import { gapIn, type SourceStatus } from '@/lib/store/source-status';
import type { Head } from '@/lib/store/store';
import { hitOrderOf } from './hit-order';
import { Pseudonyms } from './pseudonyms';
import type { Sight } from './sight';
import type { Viewer } from './viewer';
import { VisibleColumns } from './visible-columns';
import { VisibleNodes } from './visible-nodes';
import { VisibleTwins } from './visible-twins';

const READINGS_KEPT = 32;

/** All that an answer is given. The shape of the graph is whole, in ids; every name has passed the mask. */
export interface VisibleLineage {
  readonly viewer: Viewer;
  readonly nodes: VisibleNodes;
  readonly columns: VisibleColumns;
  readonly twins: VisibleTwins;
  readonly timeline: Timeline;
  readonly head: Head;
  /** Errors are free text that may name anything, so only admins get a `message`. */
  readonly sources: (Pick<SourceStatus, 'state' | 'message'> & { gapIn: ReturnType<typeof gapIn> })[];
  readonly engineName: Engine['name'];
  /** Not masked: read text with it only about a node that `isShown`. */
  readonly store: Reader;
  /** Not masked: their places and exceptions may name what is hidden. */
  readonly policies: Policy[];
  readonly health: HealthSettings;
  momentAt(at: Instant): Promise<Moment>;
  /** The same with the kinds, labels, nodes and columns that were known at a time. */
  asOf(at: Instant): Promise<VisibleLineage>;
  reach(root: Place, direction: Direction, moment: Moment, maxDepth?: number): Promise<Reach>;
  spread(roots: Place[], change: Change, moment: Moment): Promise<Spread>;
  upstream(
    question: Pick<UpstreamQuestion, 'root' | 'moment' | 'former' | 'uses' | 'metricRows'>,
  ): Promise<Upstream>;
  /** Where personal data is at a time, or now. Not masked: read it through `Findings`. */
  audit(moment: Moment, at: Instant | undefined): Promise<Audit>;
  marks(moment: Moment, at: Instant): Promise<Marked>;
  /** What stewards had said by a time. Not masked: show an entry only where its dataset is shown. */
  review(moment: Moment, at: Instant): Promise<Review>;
  /**
   * Reads something once for all viewers, so it must be about ids, and be masked where it is used. The key holds
   * all that it depends on, the store's version included.
   */
  shared<Found>(key: string, read: (store: Reader) => Promise<Found>): Promise<Found>;
}

/** The one way from the graph to an answer. */
export class Gate {
  private readonly nodesBySight = new WeakMap<Sight, VisibleNodes>();
  private readonly readings = new LRUCache<string, Promise<unknown>>({ max: READINGS_KEPT });
  private readonly nodeTokens: Pseudonyms;
  private readonly columnTokens: Pseudonyms;

  constructor(
    private readonly lineage: Lineage,
    secret?: string,
    /** The configured workspace, which is of the home metastore. */
    private readonly homeHost?: string,
    private readonly policies: Policy[] = [],
    private readonly health: HealthSettings = DEFAULT_HEALTH,
  ) {
    this.nodeTokens = new Pseudonyms('node', secret);
    this.columnTokens = new Pseudonyms('column', secret);
  }

  /** `signal` cancels the statements that are run for this viewer alone. */
  open(viewer: Viewer, signal?: AbortSignal, at?: Instant): VisibleLineage {
    const { lineage } = this;
    const { engine } = lineage.store;
    const present = this.nodesOf(viewer.sight);
    const nodes = at === undefined ? present : present.asOf(at);
    const existed = (column: number): boolean =>
      at === undefined || lineage.firstSeen.columns.isKnownAt(column, at);
    const columns = new VisibleColumns(lineage.columns, nodes, this.columnTokens, existed);
    const twins = new VisibleTwins(lineage.twins, columns);
    const store = readerOf(engine, signal);
    const order = (): HitOrder => hitOrderOf(nodes, columns);
    return {
      viewer,
      nodes,
      columns,
      twins,
      timeline: lineage.timeline,
      get head() {
        return lineage.head;
      },
      sources: lineage.sources.map((status) => ({
        state: status.state,
        gapIn: gapIn(status),
        message: may(viewer, 'administer') ? (status.message ?? `${status.source} could not be read.`) : null,
      })),
      engineName: engine.name,
      store,
      policies: this.policies,
      health: this.health,
      momentAt: (time) => lineage.momentAt(time),
      asOf: async (time) => {
        await Promise.all([lineage.firstSeen.catchUp(lineage.head.version), lineage.heedPruning(time)]);
        return this.open(viewer, signal, time);
      },
      reach: (root, direction, moment, maxDepth) =>
        reach(lineage, { root, direction, moment, maxDepth, store, twins }),
      spread: (roots, change, moment) =>
        spread(lineage, { roots, change, moment, store, twins, order: order() }),
      upstream: (question) => upstream(lineage, { ...question, store, twins, order: order() }),
      review: (moment, time) => reviewAt(lineage, moment, time, store),
      audit: (moment, time) => lineage.audits.at(moment, time),
      marks: (moment, time) => lineage.audits.marks(moment, time),
      shared: (key, read) => this.shared(key, () => read(engine)),
    };
  }

  private shared<Found>(key: string, read: () => Promise<Found>): Promise<Found> {
    const known = this.readings.get(key);
    if (known) return known as Promise<Found>;
    const reading = read();
    this.readings.set(key, reading);
    reading.catch(() => this.readings.delete(key));
    return reading;
  }

  private nodesOf(sight: Sight): VisibleNodes {
    const nodes =
      this.nodesBySight.get(sight) ?? new VisibleNodes(this.lineage, sight, this.nodeTokens, this.homeHost);
    this.nodesBySight.set(sight, nodes);
    return nodes;
  }
}
