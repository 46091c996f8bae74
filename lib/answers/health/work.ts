/** What the work log says of the sync. For admins alone. */
import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Measure, Status } from '@/lib/answers/shapes/health';
import { DAY, formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { judged, pointsOf, type Period } from './measure';

const day = z.object({
  days_ago: z.number(),
  succeeded: z.number(),
  failed: z.number(),
  statements: z.number(),
  warehouse_ms: z.number(),
});
type Day = z.infer<typeof day>;

const failure = z.object({ kind: z.string(), message: z.string(), ended_at: z.number(), times: z.number() });

export async function workMeasures({ store, health }: VisibleLineage, period: Period): Promise<Measure[]> {
  const parameters = { since: period.from, at: period.to };
  const days = await queryAll(store, statement('queries/health/work-by-day'), parameters, day);
  const plotted = (some: Day[], valueOf: (day: Day) => number): Pick<Measure, 'value' | 'points'> => {
    const samples = some.map((each) => ({ at: period.to - each.days_ago * DAY, value: valueOf(each) }));
    return {
      value: samples.find(({ at }) => at === period.to)?.value ?? null,
      points: pointsOf(samples, period),
    };
  };
  const { succeeded = 0, failed = 0, statements = 0 } = days.find(({ days_ago }) => days_ago === 0) ?? {};
  return [
    judged({
      name: 'passes',
      group: 'sync',
      label: 'Passes that succeed',
      unit: 'share',
      target: health.targets.passes,
      bound: 'at_least',
      detail:
        succeeded + failed === 0
          ? 'No pass has ended in the last 24 hours.'
          : `In the last 24 hours, ${counted(succeeded + failed, 'attempt')}: ${failed === 0 ? 'none' : failed} failed.`,
      ...plotted(
        days.filter((each) => each.succeeded + each.failed > 0),
        (each) => each.succeeded / (each.succeeded + each.failed),
      ),
    }),
    judged({
      name: 'warehouse_time',
      group: 'sync',
      label: 'Warehouse time a day',
      unit: 'ms',
      target: health.targets.warehouseTime,
      bound: 'at_most',
      detail:
        statements === 0
          ? 'No statement of the last 24 hours is on record.'
          : `${counted(statements, 'statement')} in the last 24 hours. A warehouse also bills its idle time.`,
      ...plotted(
        days.filter((each) => each.warehouse_ms > 0),
        (each) => each.warehouse_ms,
      ),
    }),
  ];
}

export async function failuresOf({ store }: VisibleLineage, { from }: Period): Promise<Status['errors']> {
  const rows = await queryAll(store, statement('queries/health/failures'), { since: from }, failure);
  return rows.map(({ kind, message, ended_at, times }) => ({
    kind,
    at: formatTime(ended_at),
    count: times,
    message,
  }));
}
