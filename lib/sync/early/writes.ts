/**
 * An early write stands in for a statement until the system tables bring it, and then goes without a trace. It is a
 * row of the log with a revision below any reading's, and it revives no table, since that could not be taken back.
 */
import { z } from 'zod';
import { noFacts, type Write } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { DAY, type Instant, MINUTE } from '@/lib/model/time';
import { datasetFlow } from '@/lib/sources/mappings';
import { inMetastore } from '@/lib/sources/sql/stored-text';
import { triedInWorker } from '@/lib/sql-reader/pool';
import { StoredSchemas } from '@/lib/sql-reader/stored-schemas';
import { noteArrivals } from '@/lib/store/lag';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Store } from '@/lib/store/store';
import type { BatchReport } from '@/lib/sync/batch';
import { fold } from '@/lib/sync/fold';
import type { Finished } from './finished';

const EARLY = -2;
/**
 * It supersedes an early write and states nothing, and sql/fragments/judged_writes.sql passes over it. Both rows are
 * then deleted, so other queries of the log need not know of them.
 */
const WITHDRAWN = -1;
/** How far from a statement the lineage rows that it caused may be dated. */
const SLACK = MINUTE;
/** Lineage rows this far past a statement, and none of it: Unity Catalog has not recorded it. */
const LAPSE_AFTER = DAY;
/** So that their ids fit one parameter. */
const WITHDRAWN_AT_ONCE = 10_000;

export interface Place {
  workspace: string;
  /** Null for the home one. */
  metastore: string | null;
}

const waitingRow = z.object({
  scope_id: z.number(),
  write_key: z.string(),
  run_id: z.string().nullable(),
  first_seen: z.number(),
  last_seen: z.number(),
  metastore: z.string(),
  target: z.string(),
  process: z.string(),
  is_replaced: z.boolean(),
  settled: z.boolean(),
});

/** As sql/sync/group-rows.sql names it. */
function processOf({ query_source: source }: Finished, workspace: string): Pick<Write, 'process' | 'runId'> {
  const { job_id, job_run_id = null } = source?.job_info ?? {};
  if (job_id) return { process: `job://${workspace}/${job_id}`, runId: job_run_id };
  if (source?.notebook_id) return { process: `notebook://${workspace}/${source.notebook_id}`, runId: null };
  return { process: `query://${workspace}/${source?.sql_query_id ?? 'adhoc'}`, runId: null };
}

async function unknownOf(store: Store, version: number, finished: Finished[]): Promise<Finished[]> {
  const parameters = {
    ids: finished.map(({ query_id }) => query_id).join('/'),
    earliest: Math.min(...finished.map(({ query_start_time_ms }) => query_start_time_ms)),
    version,
  };
  const rows = await queryAll(
    store.engine,
    statement('sync/early/known'),
    parameters,
    z.object({ id: z.string() }),
  );
  const known = new Set(rows.map(({ id }) => id));
  return finished.filter(({ query_id }) => !known.has(query_id));
}

async function writesOf(store: Store, finished: Finished[], place: Place): Promise<Write[]> {
  const head = await store.head();
  const metastore = place.metastore === store.homeOf(head) ? '' : (place.metastore ?? '');
  const unknown = await unknownOf(store, head.version, finished);
  const tables = unknown.flatMap(({ outline }) => outline.tables);
  const schemas = await StoredSchemas.read(store.engine, head.version, tables);
  const now = Date.now();
  const groups = [
    ...groupBy(
      unknown.filter(({ outline }) => outline.tables.every((table) => schemas.isListed(table, metastore))),
      ({ outline, query_start_time_ms: at }) =>
        `${schemas.eraOf(outline.tables, at, metastore)} ${outline.text}`,
    ).values(),
  ];
  const readings = await triedInWorker(
    'readEarly',
    groups.map(([{ outline, query_start_time_ms }]) => [
      outline,
      metastore,
      [query_start_time_ms, now].map((at) => schemas.of(outline.tables, at, metastore)),
    ]),
  );
  return groups.flatMap((alike, at) =>
    alike.flatMap((query) => {
      const { query_id, query_start_time_ms: start, query_end_time_ms: end = start } = query;
      return (readings[at] ?? []).map(({ target, flows, replaces }): Write => ({
        origin: 'sql',
        scope: inMetastore(metastore, target),
        ...processOf(query, place.workspace),
        key: query_id,
        revision: EARLY,
        statementId: query_id,
        actor: query.user_name,
        firstSeen: Math.max(start, end - DAY),
        lastSeen: Math.max(start, end),
        replaces,
        flows,
      }));
    }),
  );
}

/** Stores those whose every table is listed and every column found. `lackedAt` is the look before this one. */
export async function storeEarly(
  store: Store,
  finished: Finished[],
  place: Place,
  lackedAt: Instant | undefined,
): Promise<BatchReport[]> {
  const writes = await writesOf(store, finished, place);
  if (writes.length === 0) return [];
  return store.write(async (transaction) => {
    const report = await fold(transaction, { facts: { ...noFacts(), writes } });
    const arrivals = writes.map(({ lastSeen }) => ({ happenedAt: lastSeen, lackedAt }));
    await noteArrivals(transaction, 'history_api', arrivals);
    return [report];
  });
}

function withdrawalOf(row: z.infer<typeof waitingRow>): Write {
  const target = inMetastore(row.metastore, row.target);
  return {
    origin: 'sql',
    scope: target,
    process: row.process,
    key: row.write_key,
    revision: WITHDRAWN,
    runId: row.run_id,
    firstSeen: row.first_seen,
    lastSeen: row.last_seen,
    replaces: false,
    flows: [datasetFlow('write', null, target)],
  };
}

/**
 * Takes away the early writes that are settled, and tells whether any are left. Where the history is read, one waits
 * for that too: lineage rows alone would bring back the sources that it replaced.
 */
export async function withdrawEarly(
  store: Store,
  { lineageUntil, hasHistory }: { lineageUntil: Instant; hasHistory: boolean },
): Promise<{ batches: BatchReport[]; areLeft: boolean }> {
  const waiting = await queryAll(
    store.engine,
    statement('sync/early/waiting', { limit: String(WITHDRAWN_AT_ONCE) }),
    { slack: SLACK, lapsed_before: lineageUntil - LAPSE_AFTER, has_history: hasHistory },
    waitingRow,
  );
  const settled = waiting.filter((row) => row.settled);
  const writes = settled.filter((row) => !row.is_replaced).map(withdrawalOf);
  const batches: BatchReport[] = [];
  if (writes.length > 0) {
    await store.write((transaction) => fold(transaction, { facts: { ...noFacts(), writes } }));
    batches.push({ rows: 0, newWrites: 0, newColumns: 0, newEdges: 0 });
  }
  if (settled.length > 0) {
    const keys = settled.map(({ scope_id, write_key }) => `${scope_id} ${write_key}`);
    // As the writer: Delta would undo a batch's statement that reads the log meanwhile, and the job sends none again.
    await store.maintain((session) =>
      session.run(statement('sync/early/forget'), { writes: keys.join('/') }),
    );
  }
  return { batches, areLeft: waiting.length > settled.length || waiting.length === WITHDRAWN_AT_ONCE };
}
