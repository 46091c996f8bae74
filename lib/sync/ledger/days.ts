/** Reconciliation by UTC day: what each check found, and which days are due for another. */
import { hash } from 'node:crypto';
import { z } from 'zod';
import { groupBy } from '@/lib/model/multimap';
import type { Columns } from '@/lib/model/system-tables';
import { DAY, HOUR, startOfDay, type Instant } from '@/lib/model/time';
import type { Session } from '@/lib/store/engine';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Stretch } from '@/lib/sync/poll/rereading';
import type { SyncSettings } from '@/lib/sync/poll/settings';
import type { Balance, Range } from './ledger';

const SHORTEST_WAIT = 6 * HOUR;
const LONGEST_WAIT = 30 * DAY;

export const nextMidnight = (time: Instant): Instant => Math.ceil(time / DAY) * DAY;

const dayCheck = z.object({
  day: z.number(),
  place: z.string(),
  source: z.string(),
  checked_at: z.number(),
  filters: z.string(),
  is_whole: z.boolean(),
  source_rows: z.number(),
  taken_rows: z.number(),
  late_rows: z.number(),
});

/** Of one table on one day. */
export type DayCheck = z.infer<typeof dayCheck>;

const COLUMNS: Columns = {
  day: 'bigint',
  place: 'string',
  source: 'string',
  checked_at: 'bigint',
  filters: 'string',
  is_whole: 'boolean',
  source_rows: 'bigint',
  taken_rows: 'bigint',
  late_rows: 'bigint',
};

const takenRow = dayCheck.pick({ day: true, source: true, taken_rows: true });

export function checksSince(store: Reader, since: Instant): Promise<DayCheck[]> {
  return queryAll(store, statement('sync/ledger/reconciled-days'), { since }, dayCheck);
}

export function takenSince(store: Reader, since: Instant): Promise<z.infer<typeof takenRow>[]> {
  return queryAll(store, statement('sync/ledger/taken-by-day'), { since }, takenRow);
}

/** A check says nothing of a day once these settings have changed. */
export const filtersOf = ({ included, excluded, storeSchema }: SyncSettings): string =>
  hash('md5', JSON.stringify([included.toSorted(), excluded.toSorted(), storeSchema])).slice(0, 16);

export const isSettled = (check: DayCheck): boolean =>
  check.is_whole && check.taken_rows >= check.source_rows;

/** The older a day, the less likely a late row, so the wait between checks grows with its age. */
function isDue(day: Instant, checks: DayCheck[], filters: string, now: Instant): boolean {
  if (checks.length === 0 || checks[0].filters !== filters) return true;
  const [{ checked_at }] = checks;
  const wait = Math.min((checked_at - day - DAY) / 2, LONGEST_WAIT) / (checks.every(isSettled) ? 1 : 4);
  return now - checked_at >= Math.max(wait, SHORTEST_WAIT);
}

/** The newest `limit` past days from `earliest` that are due, given one place's checks. Neighbours are one range. */
export function dueDays(checks: DayCheck[], filters: string, earliest: Instant, limit: number): Range[] {
  const now = Date.now();
  const byDay = groupBy(checks, ({ day }) => day);
  const ranges: Range[] = [];
  for (let day = startOfDay(now) - DAY, left = limit; day >= earliest && left > 0; day -= DAY) {
    if (!isDue(day, byDay.get(day) ?? [], filters, now)) continue;
    const later = ranges.at(-1);
    if (later?.from === day + DAY) later.from = day;
    else ranges.push({ from: day, to: day + DAY });
    left--;
  }
  return ranges;
}

/** Records each day once the stretches of a reconciliation have covered it. They must start at a midnight. */
export class DayRecorder {
  /** By place, of the day in hand. */
  private readonly unrecorded = new Map<string, Balance[]>();

  constructor(
    private readonly session: Session,
    private readonly settings: SyncSettings,
    /** Today is covered once this is reached. */
    private readonly end: Instant,
  ) {}

  /** Resolves to how many days it finished. */
  async add({ place, from, to, sources, isWhole, balances }: Stretch): Promise<number> {
    const until = to >= this.end ? nextMidnight(to) : startOfDay(to);
    const all = [...(this.unrecorded.get(place) ?? []), ...balances];
    this.unrecorded.set(
      place,
      all.filter(({ period }) => period >= until),
    );
    const grouped = groupBy(all, ({ period, source }) => `${startOfDay(period)} ${source}`);
    const common = { place, checked_at: Date.now(), filters: filtersOf(this.settings), is_whole: isWhole };
    const checks: DayCheck[] = [];
    for (let day = startOfDay(from); day < until; day += DAY) {
      for (const source of sources) {
        const total = (figure: 'source_rows' | 'taken_rows' | 'late_rows'): number =>
          (grouped.get(`${day} ${source}`) ?? []).reduce((sum, each) => sum + each[figure], 0);
        const [source_rows, taken_rows, late_rows] = [
          total('source_rows'),
          total('taken_rows'),
          total('late_rows'),
        ];
        checks.push({ ...common, day, source, source_rows, taken_rows, late_rows });
      }
    }
    if (checks.length > 0) await this.session.append('reconciled_day', COLUMNS, checks);
    return (until - startOfDay(from)) / DAY;
  }
}
