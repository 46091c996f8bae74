import type { Settings } from '@/lib/server/setup/settings';
import type { Engine } from '@/lib/store/engine';
import type { Store } from '@/lib/store/store';
import type { SyncOptions, SyncReport } from '@/lib/sync/poll/sync';
import type { WorkDone } from './logged-work';

/** What the background work that a `Service` keeps may ask of it. */
export interface Host {
  readonly store: Store;
  readonly settings: Settings;
  readonly inWords: (error: unknown) => string;
  refresh(): Promise<void>;
  openSource(): Promise<Engine>;
  poll(options: SyncOptions): Promise<SyncReport>;
  logged<Done extends WorkDone>(kind: string, work: () => Promise<Done>, signal?: AbortSignal): Promise<Done>;
}
