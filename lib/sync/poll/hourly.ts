/** The sources that are read from the workspace's REST API. What goes wrong is their status, and fails no sync. */
import { messageOf, Problem } from '@/lib/model/errors';
import type { Facts } from '@/lib/model/facts';
import { HOUR, type Instant } from '@/lib/model/time';
import { isRefused, RestError, withRest, type RestGet } from '@/lib/store/databricks/rest';
import type { WarehouseSettings } from '@/lib/store/databricks/settings';
import { recordSourceStatus, type SourceStatus } from '@/lib/store/source-status';
import { statement } from '@/lib/store/statements';
import type { Store } from '@/lib/store/store';
import type { BatchReport } from '@/lib/sync/batch';
import { fold } from '@/lib/sync/fold';
import { isRanged, type SyncOptions } from './pass';
import type { SyncSettings } from './settings';

const SHOWN_FAULTS = 3;

export const REQUESTS_AT_ONCE = 4;

export interface HourlySource {
  name: string;
  isOn(settings: SyncSettings): boolean;
  /** What is out of date if it cannot be read, and what lifts a refusal. */
  cost: string;
  remedy: string;
  /** The sentence before its faults. */
  inPart: string;
  read(visit: Visit): Promise<void>;
}

/** One reading of one source. */
export class Visit {
  readonly batches: BatchReport[] = [];
  /** One for each thing that could not be read, and that keeps what it said before. */
  readonly faults: string[] = [];

  constructor(
    readonly store: Store,
    readonly get: RestGet,
    readonly settings: SyncSettings,
    readonly options: SyncOptions,
    readonly last: SourceStatus | undefined,
  ) {}

  attempt<Result>(label: string, work: () => Promise<Result>): Promise<Result | undefined> {
    return work().catch((error: unknown) => {
      // Anything else, such as a lost connection or a rate limit, would befall the rest too.
      const isOwn =
        error instanceof RestError
          ? ![401, 429].includes(error.status)
          : error instanceof Problem && error.code !== 'unavailable';
      if (!isOwn) throw error;
      this.faults.push(`${label}: ${messageOf(error).replace(/\.?$/, '.')}`);
      return undefined;
    });
  }

  async fold(factsOf: (at: Instant, revision: number) => Facts): Promise<void> {
    this.options.signal?.throwIfAborted();
    this.batches.push(
      await this.store.write((transaction) =>
        fold(transaction, { facts: factsOf(Date.now(), transaction.version) }),
      ),
    );
  }
}

function faultsInWords(faults: string[]): string {
  const shown = faults.toSorted().slice(0, SHOWN_FAULTS);
  return shown.join(' ') + (faults.length > shown.length ? ` And ${faults.length - shown.length} more.` : '');
}

async function outcomeOf(
  source: HourlySource,
  visit: Visit,
): Promise<Pick<SourceStatus, 'state' | 'message'>> {
  try {
    await source.read(visit);
    if (visit.faults.length === 0) return { state: 'ok', message: null };
    return { state: 'missing', message: `${source.inPart} ${faultsInWords(visit.faults)}` };
  } catch (error) {
    visit.options.signal?.throwIfAborted();
    const cause = `${source.name} could not be read (${messageOf(error).replace(/\.$/, '')}), so ${source.cost} missing or out of date.`;
    return isRefused(error)
      ? { state: 'missing', message: `${cause} ${source.remedy}` }
      : { state: 'failing', message: cause };
  }
}

/** As often as the catalogs are listed, and never in a replay, since the API knows only the present. */
export async function syncHourly(
  source: HourlySource,
  store: Store,
  workspace: WarehouseSettings,
  settings: SyncSettings,
  options: SyncOptions,
  earlier: SourceStatus[],
): Promise<BatchReport[]> {
  const last = earlier.find((status) => status.source === source.name);
  if (!source.isOn(settings)) {
    if (last && last.state !== 'ok')
      await store.engine.run(statement('sync/source/forget-gaps'), { source: source.name });
    return [];
  }
  const isDue = options.relist || !last || last.state === 'failing' || Date.now() - last.checked_at >= HOUR;
  if (!isDue || isRanged(options)) return [];
  return withRest(workspace, async (get) => {
    const visit = new Visit(store, get, settings, options, last);
    const outcome = await outcomeOf(source, visit);
    await recordSourceStatus(store.engine, [
      { source: source.name, ...outcome, checked_at: Date.now(), read_until: null },
    ]);
    return visit.batches;
  });
}
