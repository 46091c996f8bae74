/** Pruning, compaction and backup, as operations and as chores. */
import path from 'node:path';
import { z } from 'zod';
import type { OperationOutput } from '@/lib/answers/shapes/operations';
import type { RETENTION_OPERATIONS } from '@/lib/answers/shapes/retention';
import { Problem } from '@/lib/model/errors';
import { DEFAULT_RETENTION_DAYS } from '@/lib/model/retention';
import { DAY, formatDate, formatTime, type Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import type { Perform } from '@/lib/server/perform';
import type { Service } from '@/lib/server/service';
import { withoutSecrets } from '@/lib/server/setup/secrets';
import { labelRetention, longestRetention } from '@/lib/store/labels';
import { recordMeasurements, sizeNow } from '@/lib/store/measurements';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Head } from '@/lib/store/store';
import { compact, type Compacted, type CompactOptions } from '@/lib/sync/retention/compact';
import { prune, type Pruned } from '@/lib/sync/retention/prune';
import { backUp, embeddedFolder } from './backup';
import type { WorkDone } from './logged-work';
import type { Chore } from './upkeep';

const lastRun = z.object({
  kind: z.string(),
  ended_at: z.number(),
  outcome: z.string(),
  message: z.string().nullable(),
});

const timeOf = (time: Instant | null): string | null => (time === null ? null : formatTime(time));
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** A process that lacks the setting must not cut short a store that others keep for longer. */
async function daysKept({ settings, store }: Service): Promise<number> {
  return settings.retentionDays ?? Math.max(DEFAULT_RETENTION_DAYS, await longestRetention(store.engine));
}

async function rememberRetention({ settings: { retentionDays = 0 }, store }: Service): Promise<void> {
  if (retentionDays > DEFAULT_RETENTION_DAYS && retentionDays > (await longestRetention(store.engine)))
    await labelRetention(store.engine, retentionDays);
}

function boundsOf(
  days: number,
  { horizon, cut }: Pick<Head, 'horizon' | 'cut'>,
): Pick<OperationOutput<'prune'>, 'days' | 'horizon' | 'cut'> {
  return { days, horizon: timeOf(horizon), cut: timeOf(cut) };
}

async function pruneStore(
  service: Service,
  dryRun: boolean,
  signal?: AbortSignal,
): Promise<Pruned & Required<Pick<WorkDone, 'rows' | 'message'>>> {
  if (!dryRun) await rememberRetention(service);
  const days = await daysKept(service);
  const onHorizon = (): Promise<void> => service.refresh();
  // A pruning that holds the turn is one transaction on DuckDB, and its horizon shows only at the end.
  const pruned = await prune(service.store, { days, dryRun, signal, onHorizon }).finally(onHorizon);
  const rows = pruned.tables.reduce((sum, table) => sum + table.rows, 0);
  const { countedUntil } = pruned;
  const more =
    countedUntil === undefined ? '' : `, and more from ${formatDate(countedUntil)} on, which are not counted`;
  const done =
    rows === 0 ? 'Nothing is due.' : `${dryRun ? 'Would prune' : 'Pruned'} ${counted(rows, 'row')}${more}.`;
  const from = pruned.horizon === null ? 'Every time' : `Times from ${formatDate(pruned.horizon)}`;
  return { ...pruned, rows, message: `${done} ${from} can be asked about.` };
}

async function compactStore(
  { store, settings }: Service,
  options: CompactOptions,
): Promise<Compacted & { message: string }> {
  const done = await compact(store, options);
  if (store.engine.name !== 'duckdb' && done.skipped.length === 0)
    await recordMeasurements(store.engine, [sizeNow(done.bytes)]);
  const skipped = done.skipped.map(({ table, reason }) => ({
    table,
    reason: withoutSecrets(reason, settings.env),
  }));
  const sentences = [
    store.engine.name === 'duckdb'
      ? `The store holds ${megabytes(done.bytes)}. New rows will reuse ${megabytes(done.free_bytes)} more.`
      : `Optimized ${counted(done.optimized.length, 'table')} and vacuumed ${done.vacuumed.length}.`,
    ...skipped.slice(0, 1).map(({ table, reason }) => `Skipped ${skipped.length}; ${table}: ${reason}`),
  ];
  return { ...done, skipped, message: sentences.join(' ') };
}

/** On a warehouse, a store too young to have many files is not worth a look at each table. */
const WORTH_COMPACTING_AT_VERSION = 16;

function compacting(kind: string, every: number, vacuum: boolean): Chore {
  return {
    kind,
    every,
    appliesTo: ({ store }) => !vacuum || store.engine.name !== 'duckdb',
    async run(service, signal, giveWay) {
      const { engine } = service.store;
      const isYoung =
        engine.name !== 'duckdb' && (await service.store.head()).version < WORTH_COMPACTING_AT_VERSION;
      return isYoung ? { message: 'Nothing is due.' } : compactStore(service, { vacuum, signal, giveWay });
    },
  };
}

export const RETENTION_CHORES: Chore[] = [
  { kind: 'prune', every: DAY, run: (service, signal) => pruneStore(service, false, signal) },
  compacting('compact', DAY, false),
  compacting('vacuum', 7 * DAY, true),
];

export const RETENTION_PERFORMERS: { [Name in keyof typeof RETENTION_OPERATIONS]: Perform<Name> } = {
  async retention(service) {
    const { engine } = service.store;
    const last = await queryAll(engine, statement('retention/last-runs'), {}, lastRun);
    return {
      ...boundsOf(await daysKept(service), await service.store.head()),
      embedded: engine.name === 'duckdb',
      last: last.map(({ ended_at, ...run }) => ({ ...run, ended: formatTime(ended_at) })),
    };
  },

  async prune(service, viewer, { dry_run }) {
    const { audit } = service.records;
    const days = await daysKept(service);
    const pruned = await (dry_run
      ? pruneStore(service, true)
      : audit.recordChange(viewer, 'prune', counted(days, 'day'), () =>
          service.logged('prune', () => pruneStore(service, false)),
        ));
    return { ...boundsOf(days, pruned), summary: pruned.message, tables: pruned.tables };
  },

  async compact(service, viewer) {
    const { message, ...done } = await service.records.audit.recordChange(viewer, 'compact', 'store', () =>
      service.logged('compact', () => compactStore(service, { vacuum: true })),
    );
    return { summary: message, ...done };
  },

  backup(service, viewer, input) {
    return service.records.audit.recordChange(viewer, 'backup', input.file, async () => {
      // A backup has everything, unmasked, and the path is one on the server's disk.
      if (viewer.proof !== 'owner')
        throw new Problem('forbidden', "Run `headwater backup` on the server's machine, with --data.");
      const [folder, file] = [embeddedFolder(service.settings), path.resolve(input.file)];
      const { bytes } = await service.logged('backup', async () => {
        const size = await backUp(service.store.engine, folder, file, input.replace);
        return { bytes: size, message: `Wrote ${megabytes(size)} to ${file}.` };
      });
      return { file, bytes };
    });
  },
};
