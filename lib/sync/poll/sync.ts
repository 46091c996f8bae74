import type { z } from 'zod';
import { messageOf, Problem } from '@/lib/model/errors';
import type { syncReport } from '@/lib/model/sync-report';
import { formatTime } from '@/lib/model/time';
import type { Engine } from '@/lib/store/engine';
import {
  CHANGED_TABLES,
  EVENT_LOG,
  gapIn,
  NO_LONGER_READ,
  recordSourceStatus,
  type SourceStatus,
  sourceStatuses,
} from '@/lib/store/source-status';
import { statement } from '@/lib/store/statements';
import type { Store } from '@/lib/store/store';
import { totalOf, type BatchReport } from '@/lib/sync/batch';
import { readTextsBesideJob } from '@/lib/sync/native/texts';
import { ACTIVITY_TABLES, feedsOf, LINEAGE_FEEDS, LINEAGE_TABLES, readActivity } from './activity';
import { changesNameOf } from './changed-tables';
import { DASHBOARDS } from './dashboards';
import { EXTERNAL_LINEAGE } from './external-lineage';
import { FEDERATION } from './federation';
import { syncHourly } from './hourly';
import { readListing } from './listing';
import { isRanged, Pass, type SyncOptions } from './pass';
import { qualityFeeds } from './quality';
import { fetchRecent, settleRecent, storeRecent } from './recent-statements';
import type { SyncSettings } from './settings';
import { isRefusal, Source } from './source';
import { TABLE_NAMES } from './source-tables';

export type { SyncOptions } from './pass';
export { type SyncSettings, syncSettings } from './settings';

export type SyncReport = z.infer<typeof syncReport>;

export function checkRange({ from, to }: SyncOptions): void {
  const end = Math.min(to ?? Infinity, Date.now());
  if (from !== undefined && from >= end) {
    throw new Problem(
      'bad_input',
      `A replay must start before ${formatTime(end)}, and this starts at ${formatTime(from)}.`,
    );
  }
}

/** A source that the settings no longer name is neither a gap nor late. */
async function forgetFormerSources(store: Store, current: string[], statuses: SourceStatus[]): Promise<void> {
  const retired: SourceStatus[] = [];
  for (const { source, state, message, checked_at, read_until } of statuses) {
    const isPolled =
      [EVENT_LOG, CHANGED_TABLES].some((start) => source.startsWith(start)) ||
      TABLE_NAMES.some((table) => source.endsWith(`.${table}`));
    if (!isPolled || current.includes(source) || message === NO_LONGER_READ) continue;
    if (state !== 'ok') await store.engine.run(statement('sync/source/forget-gaps'), { source });
    // Not dated now, which would pass for a reading of it.
    if (read_until !== null)
      retired.push({ source, state: 'ok', message: NO_LONGER_READ, checked_at: checked_at + 1, read_until });
  }
  if (retired.length > 0) await recordSourceStatus(store.engine, retired);
}

async function readSource(pass: Pass, isHome: boolean): Promise<void> {
  try {
    const readable = await pass.probe(ACTIVITY_TABLES);
    if (LINEAGE_TABLES.every((table) => readable.has(table))) {
      // The faster signals first, so that the system tables do not hold them up.
      const recent = isHome && !isRanged(pass.options) ? await fetchRecent(pass) : undefined;
      if (!pass.options.rereading || pass.options.relist)
        await readListing(pass, isHome).catch((error: unknown) => pass.fail(['tables'], error));
      if (recent) await storeRecent(pass, recent);
      if (pass.options.besideJob) await readTextsBesideJob(pass, readable);
      else {
        await readActivity(pass, [
          ...feedsOf(pass, LINEAGE_FEEDS, readable),
          ...(await qualityFeeds(pass, isHome)),
        ]);
      }
      if (isHome && !isRanged(pass.options))
        await settleRecent(pass, readable.has('history')).catch((error: unknown) => pass.fail([], error));
    }
  } catch (error) {
    pass.fail(LINEAGE_TABLES, error);
  }
  // If the warehouse is down and holds the store, the first failure is the one to tell.
  await pass.saveNotes().catch((error: unknown) => pass.failures.push(error));
}

/** One error for all, so that every missing grant is named at once. */
function combined(failures: unknown[]): unknown {
  const [first] = failures;
  return first instanceof Problem
    ? new Problem(first.code, [...new Set(failures.map(messageOf))].join('\n'))
    : first;
}

/**
 * One pass from the system tables on `engine` into the store. A failure in one table or source holds up no other:
 * it is recorded as that table's status, and thrown at the end.
 */
export async function sync(
  store: Store,
  engine: Engine,
  settings: SyncSettings,
  options: SyncOptions = {},
): Promise<SyncReport> {
  checkRange(options);
  const { memory } = options;
  if (options.relist) memory?.doubt();
  const hadProbes = memory?.hasProbes;
  const earlier = await sourceStatuses(store.engine);
  const sources = settings.sources.map((place) => new Source(engine, place));
  const current = [
    ...sources.flatMap((source) => TABLE_NAMES.map((table) => source.nameOf(table))),
    ...settings.eventLogs.map((place) => new Source(engine, place).nameOf('event_log')),
    ...sources.map(changesNameOf),
  ];
  await forgetFormerSources(store, current, earlier);

  const passes = sources.map((source) => new Pass(store, source, settings, options, earlier));
  for (const pass of passes) await readSource(pass, pass === passes[0]);
  // After the listing, whose tables and schemas they are read against.
  const hourly: BatchReport[] = [];
  const { workspace } = options;
  if (workspace)
    for (const source of [DASHBOARDS, EXTERNAL_LINEAGE, FEDERATION])
      hourly.push(...(await syncHourly(source, store, workspace, settings, options, earlier)));
  const failures = passes.flatMap((pass) => pass.failures);
  if (failures.length > 0) {
    memory?.doubt();
    // A probe tells what a lost grant costs, and how to give it back.
    if (hadProbes && failures.some(isRefusal)) return sync(store, engine, settings, options);
    throw combined(failures);
  }

  const batches = [...passes.flatMap((pass) => pass.batches), ...hourly];
  const isAsBefore = memory && !options.relist && passes.every((pass) => !pass.hasNewMessages);
  return {
    batches: batches.length,
    ...totalOf(batches),
    gaps: (isAsBefore ? earlier : await sourceStatuses(store.engine)).flatMap((status) =>
      gapIn(status) === 'none' ? [] : (status.message ?? []),
    ),
  };
}
