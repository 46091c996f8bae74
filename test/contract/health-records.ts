import { expect } from 'vitest';
import { asking } from '@/lib/answers/asking';
import { pastSurveys, type Survey } from '@/lib/answers/health/coverage';
import { sqlRead } from '@/lib/answers/health/sql-read';
import { status } from '@/lib/answers/health/status';
import { HOUR } from '@/lib/model/time';
import { readVitals } from '@/lib/server/monitoring/vitals';
import { recordMeasurements } from '@/lib/store/measurements';
import { recordWork } from '@/lib/store/work-log';
import { atText, march } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { FIRST_IMPORT } from './case';

/** The statements about the store as a whole, which no one case can have to itself. */
export async function expectHealthRecords(headwater: Headwater): Promise<void> {
  const { engine } = headwater.store;
  const lineage = headwater.visible();
  const question = await asking(lineage, atText(FIRST_IMPORT + 36 * HOUR));
  // Of the case on statements, among others.
  const day = (await sqlRead(question, 31)).find(({ measured_at }) => measured_at === march(2))!;
  expect(day.value).toBeGreaterThan(0);
  expect(day.total).toBeGreaterThan(day.value);
  const { at, tables }: Survey = (await pastSurveys(question)[Symbol.asyncIterator]().next()).value;
  expect(at).toBe(march(10));
  expect([...tables.values()]).toContainEqual({
    listed: 4,
    columns: 4,
    covered: 2,
    orphans: 1,
    critical: true,
  });

  const measured = { measured_at: Date.now() - HOUR, name: 'sql_read', value: 3, total: 4 } as const;
  await recordMeasurements(engine, [{ ...measured, measured_at: Date.now() - 2 * HOUR, value: 1 }, measured]);
  const pass = { kind: 'sync', started_at: 0, ended_at: Date.now() - HOUR, row_count: 0, new_edges: 0 };
  await recordWork(engine, {
    ...pass,
    outcome: 'failed',
    message: 'No grant.',
    statements: 2,
    warehouse_ms: 700,
  });
  const { measures, errors } = await status(lineage, 7, []);
  const values = Object.fromEntries(measures.map(({ name, value }) => [name, value]));
  expect(values).toMatchObject({ sql_read: 0.75, passes: 0, warehouse_time: 700 });
  expect(errors).toMatchObject([{ kind: 'sync', count: 1, message: 'No grant.' }]);
  expect(await readVitals(engine)).toMatchObject({
    measurements: [measured],
    inbox: { events: 0, oldest: null },
  });
}
