/** Compares the system tables with the ledger, a few days at a time, and tells what was found. */
import type { ReconciledDay, Reconciliation } from '@/lib/answers/shapes/replay';
import { groupBy } from '@/lib/model/multimap';
import { DAY, formatDate, formatTime, HOUR, MINUTE, type Instant, startOfDay } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import type { Service } from '@/lib/server/service';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import { readerOf } from '@/lib/store/query';
import {
  checksSince,
  type DayCheck,
  DayRecorder,
  dueDays,
  filtersOf,
  isSettled,
  nextMidnight,
  takenSince,
} from '@/lib/sync/ledger/days';
import type { Rereading } from '@/lib/sync/poll/rereading';
import { syncSettings } from '@/lib/sync/poll/settings';
import { placeName } from '@/lib/sync/poll/source';
import type { WorkDone } from './logged-work';
import type { Chore } from './upkeep';

const DAYS_AT_ONCE = 8;
/** The next pass waits for the chore. The ledger remembers a repair that is cut short. */
const TIME_ALLOWED = MINUTE;

export const hasSource = ({ settings }: Service): boolean => warehouseSettings(settings.env) !== undefined;

/** The first whole day that is within both the look-back and the retention. */
async function firstDay({ store, settings }: Service): Promise<Instant> {
  const { horizon } = await store.head();
  return nextMidnight(Math.max(Date.now() - syncSettings(settings.env).lookBack, horizon ?? 0));
}

async function reconcileDueDays(service: Service, signal: AbortSignal): Promise<WorkDone> {
  const { engine } = service.store;
  const settings = syncSettings(service.settings.env);
  const [from, to] = [await firstDay(service), startOfDay(Date.now())];
  const checks = groupBy(await checksSince(engine, from), ({ place }) => place);
  const due = new Map(
    settings.sources
      .map(placeName)
      .map((place) => [place, dueDays(checks.get(place) ?? [], filtersOf(settings), from, DAYS_AT_ONCE)]),
  );
  if ([...due.values()].flat().length === 0) return { message: 'No day was due.' };

  const recorder = new DayRecorder(engine, settings, to);
  const stopAt = Date.now() + TIME_ALLOWED;
  let [days, late] = [0, 0];
  const rereading: Rereading = {
    trustedAfter: 0,
    rangesOf: (place) => due.get(place) ?? [],
    async finished(stretch) {
      const finished = await recorder.add(stretch);
      days += finished;
      late += stretch.balances.reduce((sum, { late_rows }) => sum + late_rows, 0);
      // Every turn gets something done, however slow the source.
      return Date.now() < stopAt || finished + stretch.batches.length === 0;
    },
  };
  const report = await service.poll({ from, to, rereading, relist: false, signal });
  return { ...report, message: `Checked ${counted(days, 'day')}, and read ${counted(late, 'missing row')}.` };
}

export const RECONCILE: Chore = {
  kind: 'reconcile',
  every: HOUR,
  appliesTo: hasSource,
  run: reconcileDueDays,
};

type Table = ReconciledDay['tables'][number];

function stateOf(checks: DayCheck[], places: string[], filters: string): ReconciledDay['state'] {
  if (!checks.every(isSettled)) return 'incomplete';
  const isChecked = (name: string): boolean =>
    checks.some((check) => check.place === name && check.filters === filters);
  if (!places.every(isChecked)) return 'unchecked';
  if (checks.some(({ late_rows }) => late_rows > 0)) return 'repaired';
  return checks.some((check) => check.taken_rows > check.source_rows) ? 'expired' : 'complete';
}

function summaryOf(days: ReconciledDay[]): string {
  const byState = groupBy(days, ({ state }) => state);
  const count = (state: ReconciledDay['state']): number => byState.get(state)?.length ?? 0;
  const [lacking, unchecked] = [count('incomplete'), count('unchecked')];
  if (unchecked === days.length) return 'No day has been compared with the system tables yet.';
  const checked = counted(days.length - unchecked, 'day');
  const late = days.reduce((sum, { late_rows }) => sum + late_rows, 0);
  return [
    lacking > 0
      ? `${lacking} of the ${checked} checked could not be read whole.`
      : `No row was left missing in the ${checked} checked.`,
    late > 0 && `Repairs read ${counted(late, 'row')}.`,
    unchecked > 0 && `Not checked yet: ${counted(unchecked, 'day')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Newest first, from the store alone. */
export async function reconciliationOf(
  service: Service,
  count: number,
  signal?: AbortSignal,
): Promise<Reconciliation> {
  if (!hasSource(service))
    return {
      summary: 'No warehouse is set, so there are no system tables to compare with.',
      has_source: false,
      days: [],
    };
  const settings = syncSettings(service.settings.env);
  const places = settings.sources.map(placeName);
  const reader = readerOf(service.store.engine, signal);
  const today = startOfDay(Date.now());
  const since = today - (count - 1) * DAY;
  const [first, checks, taken] = await Promise.all([
    firstDay(service),
    checksSince(reader, since),
    takenSince(reader, since),
  ]);
  const checksOn = groupBy(
    checks.filter(({ place }) => places.includes(place)),
    ({ day }) => day,
  );
  const takenOn = groupBy(taken, ({ day }) => day);
  const earliest = Math.max(since, Math.min(first, today, ...checksOn.keys(), ...takenOn.keys()));

  const days: ReconciledDay[] = [];
  for (let day = today; day >= earliest; day -= DAY) {
    const own = checksOn.get(day) ?? [];
    const unchecked = (takenOn.get(day) ?? []).filter(
      ({ source }) => !own.some((check) => check.source === source),
    );
    const tables = [...own, ...unchecked.map((row) => ({ ...row, source_rows: null, late_rows: 0 }))]
      .map(({ source, source_rows, taken_rows, late_rows }): Table => ({
        table: source,
        source_rows,
        taken_rows,
        late_rows,
      }))
      .sort((a, b) => a.table.localeCompare(b.table));
    const total = (figure: Exclude<keyof Table, 'table'>): number =>
      tables.reduce((sum, table) => sum + (table[figure] ?? 0), 0);
    days.push({
      day: formatDate(day),
      state: stateOf(own, places, filtersOf(settings)),
      checked_at: own.length > 0 ? formatTime(Math.min(...own.map(({ checked_at }) => checked_at))) : null,
      source_rows: own.length > 0 ? total('source_rows') : null,
      taken_rows: total('taken_rows'),
      late_rows: total('late_rows'),
      tables,
    });
  }
  return { summary: summaryOf(days), has_source: true, days };
}
