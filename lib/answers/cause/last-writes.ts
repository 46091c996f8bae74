import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import { runKey } from '@/lib/answers/quality/findings';
import { runState } from '@/lib/answers/shapes/common';
import type { Span } from '@/lib/graph/spans';
import type { RunState } from '@/lib/model/kinds';
import { DAY, type Instant } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';

/** The rows of one write, and the reports on one run, are looked for this far apart. */
const SAME_RUN = 2 * DAY;
const LONG_PAUSE = 30 * DAY;

const writeRow = z.object({
  wanted_key: z.number(),
  written: z.number(),
  /** Pruning has kept its time, but not its statement or how its run ended. */
  is_stub: z.boolean(),
  /** A store format before 16 may have joined it with others. */
  stands_for_many: z.boolean(),
  run_id: z.string().nullable(),
  statement_id: z.string().nullable(),
});
const stateRow = z.object({ process_id: z.number(), run_id: z.string(), state: runState });

/** What one process wrote into one dataset, which was read at a time. */
export interface WantedWrite {
  dataset: number;
  process: number;
  spans: Span[];
  readAt: Instant;
}

export type LastWrite = WantedWrite & z.infer<typeof writeRow>;

async function writesSince(question: Asking, wanted: WantedWrite[], earliest: Instant): Promise<LastWrite[]> {
  if (wanted.length === 0) return [];
  const { lineage, moment } = question;
  const items = wanted.flatMap(({ process, spans, readAt }, key) => {
    // The log has a write under the name that it used; a span is under the canonical one.
    const scopes = new Set(spans.flatMap((span) => [span.scope_id, moment.links.target[span.link_id]]));
    return [...scopes].map((scope) => [key, scope, process, readAt].join(':'));
  });
  // A write that pruning has left may end any time before the cut.
  const latest = Math.max(lineage.head.cut ?? 0, ...wanted.map(({ readAt }) => readAt + SAME_RUN));
  const parameters = { wanted: items.join(), earliest, latest, version: moment.version };
  const rows = await queryAll(lineage.store, statement('queries/cause/last-writes'), parameters, writeRow);
  return rows.map((row) => ({ ...wanted[row.wanted_key], ...row }));
}

/** Most datasets are written daily, and then the rest of the log need not be read. */
export async function lastWrites(question: Asking, wanted: WantedWrite[]): Promise<LastWrite[]> {
  const newest = question.lineage.head.newest_event ?? 0;
  const lately = Math.min(newest, ...wanted.map(({ readAt }) => readAt)) - SAME_RUN;
  const recent = await writesSince(question, wanted, lately);
  const found = new Set(recent.map((each) => each.wanted_key));
  const idle = wanted.filter((_, key) => !found.has(key));
  return [...recent, ...(await writesSince(question, idle, 0))];
}

/** Splits writes in order of time at each long pause, so that an old one does not cost a scan of all runs since. */
function stretchesOf(writes: LastWrite[]): LastWrite[][] {
  const stretches: LastWrite[][] = [];
  let previous = -Infinity;
  for (const write of writes) {
    if (write.written - previous > LONG_PAUSE) stretches.push([]);
    stretches[stretches.length - 1].push(write);
    previous = write.written;
  }
  return stretches;
}

/** Says how the run of a write stood at the time asked about, if it was reported on. */
export async function runStatesOf(
  { lineage, moment, at }: Asking,
  writes: LastWrite[],
): Promise<(write: LastWrite) => RunState | null> {
  const states = new Map<string, RunState>();
  const stateOf = (write: LastWrite): RunState | null =>
    states.get(runKey(write.process, write.run_id)) ?? null;
  async function read(some: LastWrite[], latest: Instant): Promise<void> {
    const parameters = {
      processes: some.map(({ process }) => process).join(),
      runs: some.map((write) => write.run_id).join(' '),
      earliest: some[0].written - SAME_RUN,
      latest,
      at,
      version: moment.version,
    };
    const rows = await queryAll(lineage.store, statement('queries/cause/run-states'), parameters, stateRow);
    for (const row of rows) states.set(runKey(row.process_id, row.run_id), row.state);
  }

  const inRuns = writes.filter((write) => write.run_id !== null).sort((a, b) => a.written - b.written);
  for (const some of stretchesOf(inRuns)) await read(some, some[some.length - 1].written + SAME_RUN);
  // A stream may end long after it last stated its lineage.
  const unended = inRuns.filter((write) => stateOf(write) === 'running' && write.written + SAME_RUN < at);
  if (unended.length > 0) await read(unended, at);
  return stateOf;
}
