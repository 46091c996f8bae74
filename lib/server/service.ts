import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { AuditLog } from '@/lib/access/audit-log';
import { Gate } from '@/lib/access/gate';
import { Tokens } from '@/lib/access/tokens';
import { storeOwner } from '@/lib/access/viewer';
import { Alerting } from '@/lib/alerts/alerting';
import { prepare, readAhead } from '@/lib/answers/prepare';
import type { Health } from '@/lib/answers/shapes/overview';
import { Lineage } from '@/lib/graph/lineage';
import { messageOf, stopping } from '@/lib/model/errors';
import type { Policy } from '@/lib/model/policy';
import type { LineageEvent } from '@/lib/sources/openlineage/event';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import type { Engine } from '@/lib/store/engine';
import { Meter } from '@/lib/store/meter';
import { Store } from '@/lib/store/store';
import { importPaths, type ImportOptions } from '@/lib/sync/import';
import type { ImportReport } from '@/lib/sync/import-report';
import { Inbox } from '@/lib/sync/inbox';
import { SyncMemory } from '@/lib/sync/poll/memory';
import { isRanged } from '@/lib/sync/poll/pass';
import { sync, syncSettings, type SyncOptions, type SyncReport } from '@/lib/sync/poll/sync';
import { openStoreEngine, openWarehouse } from './setup/engines';
import { allGrants } from './setup/grants';
import { withoutSecrets } from './setup/secrets';
import type { Settings } from './setup/settings';
import { Stewardship } from './stewards/stewardship';
import { Stitching } from './stewards/stitching';
import { Latency } from './traffic/latency';
import type { Reply } from './traffic/responses';
import { Traffic } from './traffic/traffic';
import { logWork, type WorkDone } from './upkeep/logged-work';
import { Replays } from './upkeep/replays';
import { UnreadThings } from './upkeep/unread';

/** How long a producer is kept waiting so that its event shows in the next answer. */
const WAIT_FOR_FOLD = 2000;
/** For how long after a question more are expected. */
const READERS_STAY = 30_000;

interface Graph {
  lineage: Lineage;
  gate: Gate;
}

/** The store's records of access, and of what stewards say. */
export interface Records {
  audit: AuditLog;
  tokens: Tokens;
  stewardship: Stewardship;
  stitching: Stitching;
}

/** What is asked of `monitoring/metrics.ts`. */
interface Monitor {
  scrape(): Promise<Reply>;
  afterPass(): Promise<void>;
}

function homeHostOf({ env }: Settings): string | undefined {
  try {
    return warehouseSettings(env)?.host;
  } catch {
    // A warehouse that is half set stops a sync, but no question to an embedded store.
    return undefined;
  }
}

/** Only with a file, so that no other command waits for the YAML library to load. */
async function policiesOf({ policyFile }: Settings): Promise<Policy[]> {
  if (policyFile === undefined) return [];
  return (await import('@/lib/model/policy-file')).readPolicyFile(policyFile).policies;
}

/** A store with its ways in and its graph. It checks no rights: callers come through a `Desk`. */
export class Service {
  readonly alerts: Alerting;
  readonly inbox: Inbox;
  readonly records: Records;
  readonly replays: Replays;
  readonly unread: UnreadThings;
  readonly traffic = new Traffic();
  readonly latency = new Latency();
  /** Set by a server, so that no command loads the library. */
  metrics: Monitor | undefined;
  lastAskedAt = 0;
  private preparing: Promise<void> | undefined;
  private followed: Promise<Graph> | undefined;
  private source: Promise<Engine> | undefined;
  private readonly closing = new AbortController();
  private readonly memory = new SyncMemory();
  private readonly syncs = new PQueue({ concurrency: 1 });

  private constructor(
    readonly store: Store,
    readonly settings: Settings,
    private readonly warn: (message: string) => void,
    readonly policies: Policy[],
    readonly meter: Meter,
  ) {
    const audit = new AuditLog(store.engine);
    const stewardship = new Stewardship(audit, () => this.graph());
    const tokens = new Tokens(store.engine);
    const stitching = new Stitching(
      audit,
      () => this.graph(),
      () => allGrants(settings, tokens),
    );
    this.records = { audit, tokens, stewardship, stitching };
    this.alerts = new Alerting({
      ...settings,
      engine: store.engine,
      syncBy: homeHostOf(settings) === undefined ? undefined : settings.syncBy,
      graph: () => this.graph(),
      warn,
      inWords: this.inWords,
    });
    this.replays = new Replays(this, this.closing.signal);
    this.unread = new UnreadThings(this, this.closing.signal, warn);
    this.inbox = new Inbox(store, {
      inWords: this.inWords,
      afterBatch: () => this.showPushed(),
      onError: (error) => warn(`Pushed events could not be read yet: ${messageOf(error)}`),
    });
  }

  static async open(settings: Settings, warn: (message: string) => void): Promise<Service> {
    const policies = await policiesOf(settings);
    const meter = new Meter();
    const store = await Store.open(meter.wrap(await openStoreEngine(settings)), settings);
    return new Service(store, settings, warn, policies, meter);
  }

  /** An error as it may be stored. */
  readonly inWords = (error: unknown): string => withoutSecrets(messageOf(error), this.settings.env);

  /** Read only once something is asked. */
  graph(): Promise<Graph> {
    const { store, settings, warn } = this;
    return (this.followed ??= Lineage.follow(store, { ...settings, warn }).then((lineage) => ({
      lineage,
      gate: new Gate(lineage, settings.secret, homeHostOf(settings), this.policies, settings.health),
    })));
  }

  async health(): Promise<Health> {
    return { status: 'ok', index: (await this.graph()).lineage.indexState };
  }

  /** Makes the answers include every batch committed so far. */
  async refresh(): Promise<void> {
    await (await this.followed)?.lineage.refresh();
  }

  /** Under a steady stream of batches, most readers would otherwise be the first of their version. */
  private async showPushed(): Promise<void> {
    if (!this.inbox.isPaced || Date.now() - this.lastAskedAt > READERS_STAY) return this.refresh();
    const { lineage, gate } = await this.graph();
    await lineage.refresh((version) => readAhead(gate.open(storeOwner()), version));
    // A reader who meets the same failure reports it.
    this.preparing = prepare(gate.open(storeOwner())).catch(() => undefined);
  }

  async import(paths: string[], options: ImportOptions): Promise<ImportReport> {
    const report = await importPaths(this.store, paths, options);
    await this.refresh();
    return report;
  }

  /** Enters `work` in the work log once it ends. */
  logged<Done extends WorkDone>(
    kind: string,
    work: () => Promise<Done>,
    signal?: AbortSignal,
  ): Promise<Done> {
    return logWork(this, kind, work, () => signal?.aborted || this.closing.signal.aborted);
  }

  /** The engine that has the system tables. */
  async openSource(): Promise<Engine> {
    const { engine } = this.store;
    if (engine.name === 'databricks') return engine;
    return (this.source ??= openWarehouse(this.settings).then(
      (opened) => this.meter.wrap(opened),
      (error: unknown) => {
        // The next pass tries again.
        this.source = undefined;
        throw error;
      },
    ));
  }

  private async openedSource(): Promise<Engine | undefined> {
    return this.source?.catch(() => undefined);
  }

  /** One reading of the system tables, which waits for no other and is not logged. */
  async poll(options: SyncOptions): Promise<SyncReport> {
    // A failed pass still leaves batches and a status to show.
    return sync(this.store, await this.openSource(), syncSettings(this.settings.env), {
      relist: true,
      memory: isRanged(options) ? undefined : this.memory,
      workspace: warehouseSettings(this.settings.env),
      ...options,
      signal: AbortSignal.any([this.closing.signal, options.signal ?? []].flat()),
    }).finally(() => this.refresh());
  }

  /** With a range, it starts or resumes that replay, and waits for its end. */
  sync(options: SyncOptions): Promise<SyncReport> {
    if (isRanged(options)) return this.replays.run(options);
    // Beside the job, only its own rows are the heartbeat.
    const kind = options.besideJob ? 'beside_job' : 'sync';
    const pass = async (): Promise<SyncReport> => {
      // With no warehouse set, the refusal is not a failed pass.
      if (homeHostOf(this.settings) === undefined) await this.openSource();
      return this.logged(kind, () => this.poll(options), options.signal);
    };
    return this.syncs.add(pass, { throwOnTimeout: true });
  }

  /** Resolves once the events are stored, and on an embedded store that is not busy once they are visible. */
  async receive(events: LineageEvent[]): Promise<void> {
    await this.inbox.accept(events);
    const folded = this.inbox.drain().catch(() => undefined);
    if (this.store.engine.transactional && !this.inbox.isPaced)
      await Promise.race([folded, sleep(WAIT_FOR_FOLD, null, { ref: false })]);
  }

  /** Cuts off the work in hand, so that `close` need not wait for it. What is committed stays. */
  interrupt(): void {
    this.closing.abort(stopping());
    this.store.engine.interrupt?.();
    void this.openedSource().then((source) => source?.interrupt?.());
  }

  async close(): Promise<void> {
    this.closing.abort(stopping());
    await Promise.all([
      this.alerts.close(),
      this.inbox.close(),
      this.syncs.onIdle(),
      this.replays.idle(),
      this.unread.idle(),
    ]);
    await this.preparing;
    const graph = await this.followed?.catch(() => undefined);
    await graph?.lineage.close();
    await this.store.close();
    await (await this.openedSource())?.close();
  }
}
