/** What the store says of every dataset in a period, reduced by SQL to what a verdict needs. */
import { z } from 'zod';
import type { Timeline } from '@/lib/graph/timeline';
import { addTo } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import type { Reader } from '@/lib/store/query';
import { Followed } from './followed';
import { readQuality, type Period } from './period';
import type { Writer } from './writers';
import type { Writes } from './writes';

const [id, time, text] = [z.number(), z.number(), z.string()];
const maybe = z.number().nullable();
const origin = z.enum(['expectation', 'assertion', 'anomaly']);

const targetRow = z.object({
  dataset_id: id,
  process_id: id,
  flow: text,
  moved_at: time,
  former_run: text.nullable(),
});
type FlowTarget = z.infer<typeof targetRow>;

const flowRunRow = z.object({
  process_id: id,
  flow: text,
  run_id: text,
  first_at: time,
  last_at: time,
  status: text.nullable(),
  is_stream: z.boolean(),
  /** Null if it went on to do well in the same update. */
  failed_at: maybe,
  error_class: text.nullable(),
  violated: text.nullable(),
  first_good_at: maybe,
  loaded_at: maybe,
  next_good_at: maybe,
  backlog: maybe,
  drained_at: maybe,
  backlog_seconds: maybe,
  abreast_at: maybe,
  least_backlog_lately: maybe,
  most_backlog_before: maybe,
});
export type FlowRun = z.infer<typeof flowRunRow>;

const checkSpellRow = z.object({
  origin,
  owner_id: id,
  series: text,
  name: text.nullable(),
  column_name: text.nullable(),
  outcome: z.enum(['failed', 'warned']),
  began: time,
  last_at: time,
  ended: time,
  times: z.number(),
  process_id: maybe,
  run_id: text,
  passed_rows: maybe,
  failed_rows: maybe,
  dropped_rows: maybe,
});
export type CheckSpell = z.infer<typeof checkSpellRow>;

const latestChecksRow = z.object({
  origin,
  dataset_id: maybe,
  process_id: maybe,
  flow: text.nullable(),
  run_id: text,
  checked_at: time,
  checks: z.number(),
  passed: z.number(),
});
export type LatestChecks = z.infer<typeof latestChecksRow>;

const CHECK_SPELLS = new Followed(
  'check-spells',
  checkSpellRow,
  (spell) => spell.owner_id,
  (a, b) =>
    a.began - b.began ||
    compareNames(a.name ?? '', b.name ?? '') ||
    compareNames(a.column_name ?? '', b.column_name ?? '') ||
    compareNames(a.series, b.series),
);

const LATEST_CHECKS = new Followed(
  'latest-checks',
  latestChecksRow,
  (checks) => checks.dataset_id ?? checks.process_id,
  (a, b) =>
    a.checked_at - b.checked_at ||
    compareNames(a.origin, b.origin) ||
    compareNames(a.flow ?? '', b.flow ?? ''),
);

/** Each by canonical dataset, and where time matters, oldest first. */
export interface Findings {
  writers: Map<number, Writer[]>;
  /** The failed runs that wrote it first, as `runKey` gives them. */
  writtenInFailures: Map<number, string[]>;
  targets: Map<number, FlowTarget[]>;
  flowRuns: Map<number, FlowRun[]>;
  checkSpells: Map<number, CheckSpell[]>;
  latestChecks: Map<number, LatestChecks[]>;
  /** The errors of whole updates, by `runKey`. */
  errors: Map<string, string | null>;
  /** For each pipeline, its flows whose expectations warn and that could not be tied to a table. */
  untied: Map<number, Set<string>>;
}

export const runKey = (process: number | null, run: string | null): string => `${process} ${run}`;

/** The same as it is stored, under any name. */
export type Reports = [FlowTarget[], FlowRun[], CheckSpell[], LatestChecks[]];

export function readReports(timeline: Timeline, store: Reader, period: Period): Promise<Reports> {
  return Promise.all([
    readQuality(store, 'flow-targets', period, targetRow),
    readQuality(store, 'flow-runs', period, flowRunRow),
    CHECK_SPELLS.read(timeline, store, period),
    LATEST_CHECKS.read(timeline, store, period),
  ]);
}

export function findingsOf(
  [targets, flowRuns, checkSpells, latestChecks]: Reports,
  { writers, inFailures, outcomes: { period } }: Writes,
  canonical: Int32Array,
): Findings {
  const targetOf = new Map(targets.map((row) => [runKey(row.process_id, row.flow), row]));
  /** None for what a flow reported before it was moved to its present table. */
  function tableOf(
    process: number | null,
    flow: string | null,
    run: string,
    at: Instant,
  ): number | undefined {
    const target = targetOf.get(runKey(process, flow));
    return target && at > target.moved_at && run !== target.former_run ? target.dataset_id : undefined;
  }
  const sinceMove = (spell: CheckSpell): CheckSpell => ({
    ...spell,
    began: Math.max(spell.began, targetOf.get(runKey(spell.owner_id, spell.series))?.moved_at ?? 0),
  });

  function byDataset<Row>(rows: Row[], datasetOf: (row: Row) => number | undefined): Map<number, Row[]> {
    const found = new Map<number, Row[]>();
    for (const row of rows) {
      const dataset = datasetOf(row);
      if (dataset !== undefined) addTo(found, canonical[dataset], row);
    }
    return found;
  }

  const writtenInFailures = new Map<number, string[]>();
  for (const row of inFailures)
    addTo(writtenInFailures, canonical[row.dataset_id], runKey(row.process_id, row.run_id));
  const untied = new Map<number, Set<string>>();
  for (const { origin, owner_id, series, ended } of checkSpells) {
    if (origin === 'expectation' && ended > period.until && !targetOf.has(runKey(owner_id, series)))
      untied.set(owner_id, (untied.get(owner_id) ?? new Set<string>()).add(series));
  }
  const ofUpdates = flowRuns.filter(({ flow }) => flow === '');
  return {
    writers: byDataset(
      [...writers.latest.values()].sort((a, b) => a.written_at - b.written_at),
      (row) => row.dataset_id,
    ),
    writtenInFailures,
    targets: byDataset(targets, (row) => row.dataset_id),
    flowRuns: byDataset(flowRuns, (row) => tableOf(row.process_id, row.flow, row.run_id, row.last_at)),
    checkSpells: byDataset(checkSpells.map(sinceMove), (row) =>
      row.origin === 'expectation'
        ? tableOf(row.owner_id, row.series, row.run_id, row.last_at)
        : row.owner_id,
    ),
    latestChecks: byDataset(
      latestChecks,
      (row) => row.dataset_id ?? tableOf(row.process_id, row.flow, row.run_id, row.checked_at),
    ),
    errors: new Map(ofUpdates.map((row) => [runKey(row.process_id, row.run_id), row.error_class])),
    untied,
  };
}
