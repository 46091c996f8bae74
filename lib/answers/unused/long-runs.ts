import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import { runKey } from '@/lib/answers/quality/findings';
import { DAY, type Instant } from '@/lib/model/time';
import { packedLists } from '@/lib/store/packed';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { dayOf, type Day } from './days';

const ofRun = { process_id: z.number(), run_id: z.string() };
const runRow = z.object({ ...ofRun, began_at: z.number(), reported_at: z.number() });
const writeRow = z.object({ ...ofRun, links: z.string() });

/** The runs of more than a day, each with the day of its last report and the lists of links that it stated. */
export interface LongRuns {
  version: number;
  at: Instant;
  horizon: Instant | null;
  byKey: Map<string, { process_id: number; run_id: string; day: Day; lists: Set<string> }>;
}

/** Only the processes with reports that `earlier` lacks are read again, and of a run that it has, the latest writes. */
export async function readLongRuns(
  { lineage, moment, at }: Asking,
  store: Reader,
  earlier?: LongRuns,
): Promise<LongRuns> {
  const { version } = moment;
  const { horizon } = lineage.head;
  const known =
    earlier?.horizon === horizon && earlier.version <= version && earlier.at <= at ? earlier : undefined;
  const byKey: LongRuns['byKey'] = new Map();
  for (const [key, run] of known?.byKey ?? []) byKey.set(key, { ...run, lists: new Set(run.lists) });
  let earliest = known?.at ?? at;
  const unread = { at, version, since: known?.version ?? 0, known_until: known?.at ?? 0 };
  for (const run of await queryAll(store, statement('queries/unused/long-runs'), unread, runRow)) {
    const { process_id, run_id } = run;
    const key = runKey(process_id, run_id);
    const lists = known?.byKey.get(key)?.lists;
    // Lineage may be stamped a little before its run is said to start.
    if (!lists) earliest = Math.min(earliest, run.began_at - DAY);
    byKey.set(key, { process_id, run_id, day: dayOf(run.reported_at), lists: new Set(lists) });
  }
  for (const runs of packedLists(Array.from(byKey.values(), (run) => run.run_id))) {
    const range = { at, version, earliest, since: known?.version ?? version, runs };
    for (const write of await queryAll(store, statement('queries/unused/long-run-writes'), range, writeRow))
      byKey.get(runKey(write.process_id, write.run_id))?.lists.add(write.links);
  }
  return { version, at, horizon, byKey };
}
