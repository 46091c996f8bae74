import path from 'node:path';
import PQueue from 'p-queue';
import { Gate } from '@/lib/access/gate';
import { storeOwner, type Viewer } from '@/lib/access/viewer';
import { asking, askingAt } from '@/lib/answers/asking';
import { previewOf } from '@/lib/answers/preview';
import type { ImportPreview } from '@/lib/answers/shapes/preview';
import { Lineage } from '@/lib/graph/lineage';
import type { Service } from '@/lib/server/service';
import { withScratchFolder } from '@/lib/store/scratch-folder';
import { Store } from '@/lib/store/store';
import { type ImportOptions, importPaths } from '@/lib/sync/import';

/** Each may take as much memory as a batch. */
const trials = new PQueue({ concurrency: 1 });

/** The store is made when `work` first asks for it, so that a file that is refused costs none. */
async function withTrialStore<Result>(
  { store }: Service,
  folder: string,
  signal: AbortSignal | undefined,
  work: (trial: () => Promise<Store>) => Promise<Result>,
): Promise<Result> {
  const ended = AbortSignal.any([signal ?? [], store.engine.interrupted ?? []].flat());
  ended.throwIfAborted();
  let trial: Store | undefined;
  async function open(): Promise<Store> {
    ended.throwIfAborted();
    const { openDuckDb } = await import('@/lib/store/duckdb/engine');
    const homeMetastore = store.homeOf(await store.head()) ?? undefined;
    return Store.open(await openDuckDb(path.join(folder, 'trial.duckdb')), { homeMetastore });
  }
  const interrupt = (): void => trial?.engine.interrupt?.();
  ended.addEventListener('abort', interrupt);
  try {
    return await work(async () => (trial ??= await open()));
  } finally {
    ended.removeEventListener('abort', interrupt);
    await trial?.close();
  }
}

/** Runs the import itself, but into a store that is thrown away, so that the two cannot differ. */
export function previewImport(
  service: Service,
  viewer: Viewer,
  paths: string[],
  options: ImportOptions,
  signal?: AbortSignal,
): Promise<ImportPreview> {
  async function compare(into: () => Promise<Store>): Promise<ImportPreview> {
    const report = await importPaths(service.store, paths, { ...options, into });
    const tried = new Gate(await Lineage.follow(await into(), { index: false })).open(storeOwner());
    const { lineage, gate } = await service.graph();
    const now = Date.now();
    return previewOf(report, {
      trial: await askingAt(tried, Math.max(now, options.asOf ?? 0)),
      known: await asking(gate.open(viewer), undefined),
      from: options.asOf ?? now,
      storedAs: (name) => lineage.nodes.find(name, () => true)[0],
    });
  }
  const attempt = (): Promise<ImportPreview> =>
    withScratchFolder('headwater-preview-', (folder) => withTrialStore(service, folder, signal, compare));
  return trials.add(attempt, { throwOnTimeout: true });
}
