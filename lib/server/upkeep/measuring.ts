/** Takes the measurements that the Operations page plots. */
import { stat } from 'node:fs/promises';
import { storeOwner } from '@/lib/access/viewer';
import { asking, type Asking } from '@/lib/answers/asking';
import { currentSurvey, MOST_DAYS, pastSurveys, type Survey } from '@/lib/answers/health/coverage';
import { coverageMeasurements } from '@/lib/answers/health/measured';
import { sqlRead } from '@/lib/answers/health/sql-read';
import { status } from '@/lib/answers/health/status';
import { DAY, HOUR } from '@/lib/model/time';
import type { Perform } from '@/lib/server/perform';
import type { Service } from '@/lib/server/service';
import { storeFile } from '@/lib/server/setup/data-folder';
import { latestMeasurements, recordMeasurements, sizeNow, type Measurement } from '@/lib/store/measurements';
import type { Chore } from './upkeep';

const ofSurvey = ({ at, tables }: Survey): Measurement[] => coverageMeasurements(at, [...tables.values()]);

/** The embedded store's file with its log, which costs nothing to measure. Compaction measures Delta tables. */
async function fileSize({ settings }: Service): Promise<Measurement[]> {
  if (settings.dataFolder === undefined || settings.inMemory) return [];
  const file = storeFile(settings.dataFolder);
  // The log is there only between checkpoints.
  const [data, log] = await Promise.all([stat(file), stat(`${file}.wal`).catch(() => ({ size: 0 }))]);
  return [sizeNow(data.size + log.size)];
}

/** What the store's history says of the days since `after`, on which no server measured. */
async function pastMeasurements(
  question: Asking,
  after: number,
  signal: AbortSignal,
): Promise<Measurement[]> {
  const past = await sqlRead(question, MOST_DAYS);
  for await (const survey of pastSurveys(question)) {
    signal.throwIfAborted();
    past.push(...ofSurvey(survey));
  }
  return past.filter(({ measured_at }) => measured_at > after && measured_at < question.at);
}

export async function measure(service: Service, signal: AbortSignal): Promise<{ rows: number }> {
  const { engine } = service.store;
  const question = await asking((await service.graph()).gate.open(storeOwner()), undefined);
  const latest = await latestMeasurements(engine);
  const lastAt = (name: Measurement['name']): number =>
    latest.find((each) => each.name === name)?.measured_at ?? 0;

  const survey = await currentSurvey(question);
  // With no schema yet there is nothing to keep, and the past is still filled in once one has come.
  const taken = survey.tables.size > 0 ? ofSurvey(survey) : [];
  if (taken.length > 0 && question.at - lastAt('coverage') > 2 * DAY)
    taken.push(...(await pastMeasurements(question, lastAt('coverage'), signal)));
  taken.push(...(await sqlRead(question, 1)), ...(await fileSize(service)));
  taken.push(...service.latency.measurements(question.at));
  if (taken.length > 0) await recordMeasurements(engine, taken);
  service.latency.reset();
  return { rows: taken.length };
}

export const MEASURING_CHORES: Chore[] = [
  { kind: 'measure', every: HOUR, run: measure },
  { kind: 'metrics', every: 0, run: async ({ metrics }) => metrics?.afterPass() },
];

export const performStatus: Perform<'status'> = async (service, viewer, { days }, signal) => {
  const live = [...service.latency.measurements(Date.now()), ...(await fileSize(service))];
  return status((await service.graph()).gate.open(viewer, signal), days, live);
};
