import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Edge } from '@/lib/answers/shapes/edges';
import type { OutputOf, QuestionName } from '@/lib/answers/shapes/questions';
import { messageOf } from '@/lib/model/errors';
import type { LineageEvent } from '@/lib/sources/openlineage/event';
import type { Engine } from '@/lib/store/engine';
import { Store } from '@/lib/store/store';
import { importPaths, type ImportOptions, type ImportReport } from '@/lib/sync/import';
import { Inbox } from '@/lib/sync/inbox';
import { sync, syncSettings, type SyncOptions, type SyncReport } from '@/lib/sync/poll/sync';
import type { Backend } from './backend';
import { openStoreEngine, openWarehouse } from './engines';
import { Headwater } from './headwater';
import type { Settings } from './settings';

/** How long a producer is kept waiting so that its event shows in the next answer. */
const WAIT_FOR_FOLD = 2000;

/** A store with its ways in and its answers. The graph is read only once something is asked. */
export class Service implements Backend {
  readonly inbox: Inbox;
  private graph: Promise<Headwater> | undefined;
  private source: Engine | undefined;
  private readonly closing = new AbortController();
  private readonly syncs = new PQueue({ concurrency: 1 });

  private constructor(
    readonly store: Store,
    readonly settings: Settings,
    private readonly warn: (message: string) => void,
  ) {
    this.inbox = new Inbox(store, {
      afterBatch: () => this.refresh(),
      onError: (error) => warn(`Pushed events could not be read yet: ${messageOf(error)}`),
    });
  }

  static async open(settings: Settings, warn: (message: string) => void): Promise<Service> {
    return new Service(await Store.open(await openStoreEngine(settings), settings), settings, warn);
  }

  answers(): Promise<Headwater> {
    return (this.graph ??= Headwater.follow(this.store, { ...this.settings, warn: this.warn }));
  }

  async refresh(): Promise<void> {
    await (await this.graph)?.refresh();
  }

  async ask<Name extends QuestionName>(name: Name, input: object): Promise<OutputOf<Name>> {
    return (await this.answers()).ask(name, input);
  }

  async *edges(input: object): AsyncIterable<Edge[]> {
    yield* (await this.answers()).edges(input);
  }

  async import(paths: string[], options: ImportOptions): Promise<ImportReport> {
    const report = await importPaths(this.store, paths, options);
    await this.refresh();
    return report;
  }

  sync(options: SyncOptions): Promise<SyncReport> {
    const pass = async (): Promise<SyncReport> => {
      const { engine } = this.store;
      const source =
        engine.name === 'databricks' ? engine : (this.source ??= await openWarehouse(this.settings));
      // A failed pass still leaves batches and a status to show.
      return sync(this.store, source, syncSettings(this.settings.env), {
        relist: true,
        ...options,
        signal: this.closing.signal,
      }).finally(() => this.refresh());
    };
    return this.syncs.add(pass, { throwOnTimeout: true });
  }

  /** Resolves once the events are stored, and on the embedded store normally once they are visible. */
  async receive(events: LineageEvent[]): Promise<void> {
    await this.inbox.accept(events);
    const folded = this.inbox.drain().catch(() => undefined);
    if (this.store.engine.transactional)
      await Promise.race([folded, sleep(WAIT_FOR_FOLD, null, { ref: false })]);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([this.inbox.close(), this.syncs.onIdle()]);
    const graph = await this.graph?.catch(() => undefined);
    await (graph ?? this.store).close();
    await this.source?.close();
  }
}
