import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { AuditLog } from '@/lib/access/audit-log';
import { storeOwner } from '@/lib/access/viewer';
import { DAY, formatTime } from '@/lib/model/time';
import type { Service } from '@/lib/server/service';
import { RETENTION_PERFORMERS } from '@/lib/server/upkeep/retention';
import type { Engine } from '@/lib/store/engine';
import { migrate } from '@/lib/store/migrate';
import { queryAll } from '@/lib/store/query';
import { statement, statements } from '@/lib/store/statements';
import { compact } from '@/lib/sync/retention/compact';
import { prune } from '@/lib/sync/retention/prune';
import { unreadTexts } from '@/lib/sync/unread/statements';
import { onWarehouse, openTestEngine } from '@/test/support/engine';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { showEdge } from '@/test/support/notation';
import { thorough } from '@/test/support/thorough';

const sql = (text: string) => ({ name: 'older-store', text });

/** `farm.raw.hives` feeds `farm.clean.harvest`, as format 1 holds that. */
const ROWS = [
  "node VALUES (0, '', 'farm.raw.hives', 1), (1, '', 'farm.clean.harvest', 1), (2, '', 'job://farm/1', 1)",
  "link VALUES (0, 0, 1, 'table', false, false, 7, 1)",
  'span VALUES (1, 0, 2, 1000, 9007199254740991, 1, NULL)',
  "batch VALUES (1, 2000, 'home', 1000)",
];

/** What every import into a pruned store asks. */
const oldFacts = (version: number) =>
  queryAll(engine, statement('retention/old-facts'), { version, cut: 348 * DAY }, z.unknown());

let engine: Engine;
beforeAll(async () => {
  engine = await openTestEngine();
  return () => engine.close();
});

test.runIf(thorough || !onWarehouse)(
  'a store of format 1 is migrated, and again after a migration that was cut short',
  async () => {
    const [createVersions, readVersion] = statements('store/schema-version');
    for (const step of [createVersions, ...statements('migrations/001-lineage')]) await engine.run(step);
    await engine.run(statement('store/record-migration'), { version: 1 });
    for (const rows of ROWS) await engine.run(sql(`INSERT INTO ${rows}`));
    const version = async () =>
      (await queryAll(engine, readVersion, {}, z.object({ version: z.number() })))[0].version;

    await migrate(engine);
    const newest = await version();
    expect(newest).toBeGreaterThan(1);
    const audit = new AuditLog(engine);
    await audit.record(storeOwner(), 'export', 'edges');

    await engine.run(sql('DELETE FROM schema_version WHERE version > 1'));
    const headwater = await openHeadwater(engine, false);
    onTestFinished(() => headwater.close());
    expect(await version()).toBe(newest);
    expect((await allEdges(headwater)).map(showEdge)).toEqual(['raw.hives => clean.harvest']);
    expect(await audit.search({ limit: 10 })).toMatchObject([{ action: 'export', subject: 'edges' }]);
    expect(await oldFacts(1)).toEqual([{ found: 0 }]);
  },
);

const DAYS = `(SELECT CAST(day AS INT) AS day, day * CAST(${DAY} AS BIGINT) + 1000 AS ts FROM (SELECT explode(sequence(0, 499)) AS day) days) dated`;

/** That job has since run on each of 500 days. The rows go straight in, since on Spark a batch costs more than the test. */
const AGEING = [
  `write_log SELECT 1, 2, 'w' || day, 0, ts, ts, '0', false, 'unity_catalog', NULL, 'w' || day, 'ops', 1 FROM ${DAYS}`,
  `statement SELECT 'w' || day, 'REPLACE', false, 'ops', ts, 1, 1 FROM ${DAYS}`,
  `statement_text SELECT 'w' || day, ts, 'text', 0 FROM ${DAYS}`,
  `read_log SELECT 1, -1, 2, day, NULL, NULL, 'unity_catalog', ts, ts, 1 FROM ${DAYS}`,
  `work_log (kind, started_at, ended_at, outcome) SELECT 'prune', ts, ts, 'ok' FROM ${DAYS}`,
  `batch VALUES (2, ${499 * DAY}, 'home', ${499 * DAY})`,
];

/** Of the 348 before the cut, all but the first 65 and the last. */
const FOLDED = 282;

test.runIf(thorough || !onWarehouse)(
  'pruning and compaction then take rows and files, and leave its evidence as it was',
  async () => {
    for (const rows of AGEING) await engine.run(sql(`INSERT INTO ${rows}`));
    const headwater = await openHeadwater(engine, false);
    onTestFinished(() => headwater.close());
    const { store } = headwater;

    expect(await prune(store, { days: 100, now: 500 * DAY })).toEqual({
      horizon: 399 * DAY,
      cut: 348 * DAY,
      tables: [
        { table: 'write_log', rows: FOLDED },
        { table: 'read_log', rows: 346 },
        { table: 'statement', rows: FOLDED - 1 },
        { table: 'statement_text', rows: FOLDED - 1 },
        { table: 'work_log', rows: 400 },
      ],
    });
    const compacted = await compact(store, { vacuum: true, tables: ['write_log', 'lost'], spareFiles: -1 });
    expect(compacted).toMatchObject(
      onWarehouse
        ? {
            optimized: ['write_log'],
            vacuumed: expect.arrayContaining(['write_log', 'tmp_old_write']),
            skipped: [{ table: 'lost' }, { table: 'lost' }],
          }
        : { skipped: [] },
    );

    const ends = { source: 'farm.raw.hives', target: 'farm.clean.harvest' };
    // Another instance of a warehouse store is not told of the pruning.
    if (!onWarehouse) await headwater.refresh();
    await expect(headwater.ask('evidence', { ...ends, at: formatTime(398 * DAY) })).rejects.toThrow('pruned');
    expect((await headwater.ask('evidence', ends)).evidence).toMatchObject([
      { first_seen: formatTime(1000), last_seen: formatTime(499 * DAY + 1000), observations: 500 },
    ]);
    const left = sql(
      `SELECT count(*) AS writes, count(actor) AS whole, (SELECT count(*) FROM span WHERE retired IS NULL) AS spans FROM write_log`,
    );
    expect(await queryAll(engine, left, {}, z.unknown())).toEqual([
      { writes: 500, whole: 500 - FOLDED, spans: 1 },
    ]);
    const service = { store, settings: { retentionDays: 100 } } as Service;
    expect(await RETENTION_PERFORMERS.retention(service, storeOwner(), {})).toMatchObject({
      horizon: formatTime(399 * DAY),
      last: [{ kind: 'prune', ended: formatTime(499 * DAY + 1000) }],
    });

    // What a batch does with a folded write whose rows and statement come again. A whole one is slow on Spark.
    const time = 100 * DAY + 1000;
    const again = [
      sql(`INSERT INTO statement VALUES ('w100', 'REPLACE', true, 'ops', ${time}, 1, 3)`),
      sql(`CREATE OR REPLACE TABLE tmp_stated USING DELTA AS SELECT 1 AS scope_id, 2 AS process_id, 'w100' AS write_key,
        0 AS revision, 'unity_catalog' AS origin, 'run' AS run_id`),
      ...['statements', 'writes'].map((name) => statement(`sync/match-folded-${name}`)),
    ];
    const parts = sql(
      'SELECT last_seen, version FROM write_log SEMI JOIN tmp_stated USING (write_key) ORDER BY version',
    );
    const times = { first_statement: time, last_statement: time, window_start: time, window_end: time };
    const matched = await engine.write(async (session) => {
      for (const step of again) await session.run(step, { ...times, version: 3 });
      return queryAll(session, parts, {}, z.unknown());
    });
    expect(matched).toEqual([1, 3].map((version) => ({ last_seen: time, version })));
    expect(await oldFacts(3)).toEqual([{ found: 1 }]);
    const days = { datasets: '1', columns: '-1', at: 500 * DAY, version: 2 };
    expect(await queryAll(engine, statement('queries/read-sightings'), days, z.unknown())).toMatchObject([
      { observations: 500 },
    ]);

    // A new release has failed again on the text of a whole write and of a stub.
    await engine.run(
      sql(`INSERT INTO reading SELECT 1, 2, write_key, 2, 'next', CAST(NULL AS STRING), 'syntax', 2 FROM write_log
        WHERE last_seen IN (1000, ${200 * DAY + 1000})`),
    );
    expect(await unreadTexts(engine, 10)).toMatchObject([{ id: 'text', total: 1 }]);

    // What format 15 had counted before it deleted writes.
    await engine.run(sql(`INSERT INTO tally VALUES (${300 * DAY}, 1, -1, 2, '0', 1000)`));
    expect((await headwater.ask('evidence', ends)).evidence).toMatchObject([{ observations: 1000 + 200 }]);
  },
);
