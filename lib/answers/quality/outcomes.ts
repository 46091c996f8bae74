import { z } from 'zod';
import type { AskingStore } from '@/lib/answers/asking';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { HOUR, OPEN_END, type Instant } from '@/lib/model/time';
import type { Reader } from '@/lib/store/query';
import { Followed } from './followed';
import { periodUntil, readQuality, type Period } from './period';
import { joinFailures, type Trouble } from './trouble';

const time = z.number().nullable();

const failedRunRow = z.object({
  process_id: z.number(),
  run_id: z.string(),
  started_at: z.number(),
  failed_at: z.number(),
  recovered_at: z.number(),
});
export type FailedRun = z.infer<typeof failedRunRow>;

const FAILED_RUNS = new Followed(
  'failed-runs',
  failedRunRow,
  (run) => run.process_id,
  (a, b) => a.failed_at - b.failed_at || compareNames(a.run_id, b.run_id),
);

const processRow = z.object({
  process_id: z.number(),
  ended_at: time,
  succeeded_at: time,
  succeeded_run: z.string().nullable(),
  deleted_at: time,
});

/** How the runs of every process ended in a period. */
export class Outcomes {
  private constructor(
    readonly period: Period,
    /** Oldest first. */
    readonly failedRuns: Map<number, FailedRun[]>,
    readonly processes: Map<number, z.infer<typeof processRow>>,
  ) {}

  static async read({ lineage, moment }: AskingStore, store: Reader, until: Instant): Promise<Outcomes> {
    const period = await periodUntil(store, moment.version, until);
    const [failedRuns, processes] = await Promise.all([
      FAILED_RUNS.read(lineage.timeline, store, period),
      readQuality(store, 'processes', period, processRow),
    ]);
    return new Outcomes(
      period,
      groupBy(failedRuns, (run) => run.process_id),
      new Map(processes.map((row) => [row.process_id, row])),
    );
  }

  deletedAt(process: number | null): Instant {
    return this.processes.get(process ?? -1)?.deleted_at ?? OPEN_END;
  }

  /** A failed run as trouble for its process. */
  failureOf({ process_id, run_id, started_at, failed_at, recovered_at }: FailedRun): Trouble {
    return {
      kind: 'failed_run',
      of: 'run',
      error: null,
      started: started_at,
      node: process_id,
      status: 'failed',
      began: failed_at,
      ended: Math.min(recovered_at, this.deletedAt(process_id)),
      times: 1,
      process: process_id,
      run: run_id,
    };
  }

  troublesOf(process: number): Trouble[] {
    return joinFailures((this.failedRuns.get(process) ?? []).map((run) => this.failureOf(run)));
  }
}

/** Nothing is judged by the clock, so "now" is read once an hour at most, for facts that were dated ahead. */
export function outcomesOf(question: AskingStore): Promise<Outcomes> {
  const { lineage, moment, at, isNow } = question;
  const until = isNow ? (Math.floor(at / HOUR) + 1) * HOUR - 1 : at;
  return lineage.shared(`outcomes ${moment.version} ${until}`, (store) =>
    Outcomes.read(question, store, until),
  );
}
