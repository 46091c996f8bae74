import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { DAY } from '@/lib/model/time';
import { storeFile } from '@/lib/server/setup/data-folder';
import { select, withDuckDb } from './duckdb';
import { DAY_ZERO } from './generate/lakehouse';

const DAYS = 400;
const DAYS_A_STEP = 10;
const WRITES_A_DAY = 100_000;
const ONE_TABLE_CHECKED_IN = 5;
/** Of runs, and of checks. */
const ONE_FAILS_IN = 100;

/**
 * Each table's latest write, to be repeated. Repeating what already holds starts and ends no span, so the store
 * is left as importing these writes would leave it. Tables with a write-back, all of the export's last day, are
 * left out: a replacement would end it.
 */
const LATEST_WRITES = `
  CREATE TEMP TABLE latest AS
  SELECT *, row_number() OVER (ORDER BY scope_id) - 1 AS place FROM (
    FROM write_log WHERE statement_id IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY scope_id ORDER BY last_seen DESC) = 1
  ) WHERE last_seen < ${DAY_ZERO - (DAYS + 1) * DAY}`;

const nextWrites = (start: number, writesADay: number): string => `
  CREATE OR REPLACE TEMP TABLE written AS
  SELECT latest.*, new_id, time, turn % 5 = 0 AS replacing FROM (
    SELECT turn, uuid()::VARCHAR AS new_id, ${start} + turn * ${DAY} // ${writesADay} AS time,
      hash(time) % (SELECT count(*) FROM latest) AS place
    FROM range(${writesADay * DAYS_A_STEP}) AS each(turn)
  ) JOIN latest USING (place) ORDER BY turn`;

/** A job runs once a day. */
const RUN_ID = `(hash(process_id, time // ${DAY}) % 1000000000000000)::VARCHAR`;

const APPEND = `
  INSERT INTO write_log BY NAME
  SELECT * EXCLUDE (place, new_id, time, replacing) REPLACE (
    replace(write_key, statement_id, new_id) AS write_key, new_id AS statement_id, time AS first_seen, time AS last_seen,
    ${RUN_ID} AS run_id)
  FROM written;
  INSERT INTO statement BY NAME
  SELECT new_id AS statement_id, if(replacing, 'REPLACE', 'MERGE') AS type, false AS failed, actor,
    time - 30000 AS started_at, 30000 AS duration_ms, version
  FROM written;
  INSERT INTO replacement BY NAME SELECT scope_id, time AS happened_at, version FROM written WHERE replacing;
  INSERT INTO run BY NAME
  SELECT process_id, ${RUN_ID} AS run_id, min(time) - 120000 AS started_at, max(time) + 60000 AS last_seen,
    if(hash(process_id, min(time)) % ${ONE_FAILS_IN} = 0, 'failed', 'succeeded') AS state, max(version) AS version
  FROM written GROUP BY 1, 2;
  INSERT INTO check_result BY NAME
  SELECT 'assertion' AS origin, scope_id AS dataset_id, process_id, ${RUN_ID} AS run_id, 'not_null' AS name,
    if(hash(time) % ${ONE_FAILS_IN} = 0, 'failed', 'passed') AS outcome, time + 1000 AS checked_at, version
  FROM written WHERE place % ${ONE_TABLE_CHECKED_IN} = 0`;

/** Adds 400 days of writes, runs and checks straight to a store that no process holds. Importing would take hours. */
export async function age(
  data: string,
  scale: number,
  until = DAY_ZERO,
): Promise<{ writes: number; bytes: number }> {
  const file = storeFile(data);
  const [{ writes }] = await withDuckDb(file, async (db) => {
    await db.run(LATEST_WRITES);
    for (let day = -DAYS; day < 0; day += DAYS_A_STEP) {
      await db.run(nextWrites(until + day * DAY, Math.round(WRITES_A_DAY * scale)));
      await db.run(APPEND);
    }
    await db.run('CHECKPOINT');
    return select(db, 'SELECT count(*) AS writes FROM write_log', z.object({ writes: z.coerce.number() }));
  });
  return { writes, bytes: (await stat(file)).size };
}

const EVENTS_A_DAY = 250_000;
const READ_AGAIN_AFTER_DAYS = 7;

/** Each run starts and completes, and belongs to one of the jobs that write. */
const nextEvents = (start: number, eventsADay: number): string => `
  CREATE OR REPLACE TEMP TABLE sent AS
  SELECT process_id, run_id, time, time + 60000 * step AS event_time, step FROM (
    SELECT uuid()::VARCHAR AS run_id, ${start} + turn * ${2 * DAY} // ${eventsADay} AS time,
      hash(time) % (SELECT count(*) FROM jobs) AS place
    FROM range(${(eventsADay / 2) * DAYS_A_STEP}::BIGINT) AS each(turn)
  ) JOIN jobs USING (place), range(2) AS steps(step) ORDER BY time;
  INSERT INTO run_event BY NAME
  SELECT (hash(run_id) >> 16)::BIGINT AS run_key, run_id, process_id::VARCHAR AS process, ['START', 'COMPLETE'][step + 1] AS event_type,
    event_time, md5(process_id::VARCHAR) AS body_digest, 1 AS version FROM sent;
  INSERT INTO run BY NAME
  SELECT process_id, run_id, time AS started_at, event_time AS last_seen, ['running', 'succeeded'][step + 1] AS state, 1 AS version
  FROM sent`;

const nextReads = (start: number): string => `
  INSERT INTO read_log BY NAME
  SELECT * EXCLUDE (later) REPLACE (later AS day, later * ${DAY} AS first_seen, later * ${DAY} AS last_seen)
  FROM reads JOIN range(${Math.floor(start / DAY)}, ${Math.floor(start / DAY) + DAYS_A_STEP}) AS days(later)
    ON later % ${READ_AGAIN_AFTER_DAYS} = process_id % ${READ_AGAIN_AFTER_DAYS} AND later > day
  ORDER BY later, dataset_id`;

/** Adds to those days a stream of OpenLineage events with their runs, and has every read repeated weekly. */
export async function addTraffic(
  data: string,
  scale: number,
  until: number,
): Promise<{ events: number; reads: number; bytes: number }> {
  const file = storeFile(data);
  const [counts] = await withDuckDb(file, async (db) => {
    await db.run(`CREATE TEMP TABLE reads AS FROM read_log;
      CREATE TEMP TABLE jobs AS SELECT process_id, row_number() OVER () - 1 AS place FROM run GROUP BY process_id`);
    for (let day = -DAYS; day < 0; day += DAYS_A_STEP) {
      await db.run(nextEvents(until + day * DAY, Math.round(EVENTS_A_DAY * scale)));
      await db.run(nextReads(until + day * DAY));
    }
    await db.run('CHECKPOINT');
    const count = z.coerce.number();
    const query =
      'SELECT (SELECT count(*) FROM run_event) AS events, (SELECT count(*) FROM read_log) AS reads';
    return select(db, query, z.object({ events: count, reads: count }));
  });
  return { ...counts, bytes: (await stat(file)).size };
}
