/** Every case in one store and three batches, since a warehouse takes most of a minute for each batch. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Headwater } from '@/test/support/open-store';
import { groundOf, isSameGround } from '@/lib/graph/personal/ground';
import { type Point, WriteLog } from '@/lib/graph/personal/write-log';
import { dashboardFacts, NO_METRICS } from '@/lib/sources/lakeview/facts';
import type { Engine } from '@/lib/store/engine';
import { fold } from '@/lib/sync/fold';
import { importPaths } from '@/lib/sync/import';
import { unjoinedTables } from '@/lib/sync/poll/federation';
import { storedFingerprints } from '@/lib/sync/poll/fingerprints';
import { onWarehouse, openTestEngine } from '@/test/support/engine';
import { type Fact, writeExport } from '@/test/support/export-files';
import { openHeadwater } from '@/test/support/headwater';
import { edgeLister, Lakehouse, type ListEdges } from '@/test/support/lakehouse';
import { Namespace } from '@/test/support/namespace';
import { march } from '@/test/support/notation';
import { batchOf, type SystemRow } from '@/test/support/system-rows';
import { documentedQuery, expectViewsAgree, selectFrom } from '@/test/support/views';
import { thorough } from '@/test/support/thorough';
import { cacheOnSpark } from '@/test/warehouse/memory-cache';
import { FIRST_IMPORT, THIRD_IMPORT, verify } from './case';
import { aliases } from './cases/aliases';
import { dashboards } from './cases/dashboards';
import { dbt } from './cases/dbt';
import { decisions } from './cases/decisions';
import { declarations } from './cases/declarations';
import { derivation } from './cases/derivation';
import { details } from './cases/details';
import { edgeKinds } from './cases/edge-kinds';
import { evidence } from './cases/evidence';
import { addLostName, failedBatch, lostRows } from './cases/failed-batch';
import { gone } from './cases/gone';
import { health } from './cases/health';
import { impact } from './cases/impact';
import { quality } from './cases/quality';
import { changes } from './cases/changes';
import { cause } from './cases/cause';
import { unused } from './cases/unused';
import { names } from './cases/names';
import { ordering } from './cases/ordering';
import { partialReplacements } from './cases/partial-replacements';
import { personalData } from './cases/personal-data';
import { personalEvidence } from './cases/personal-evidence';
import { replacements } from './cases/replacements';
import { sparseFacts } from './cases/sparse-facts';
import { DOCUMENTED, sqlViews } from './cases/sql-views';
import { sqlFiles } from './cases/sql-files';
import { staging } from './cases/staging';
import { statements } from './cases/statements';
import { stitching } from './cases/stitching';
import { views } from './cases/views';
import { visibility } from './cases/visibility';
import { visibleProcesses } from './cases/visible-processes';
import { walks } from './cases/walks';
import { expectHealthRecords } from './health-records';

const topics = {
  names,
  aliases,
  stitching,
  'staging tables': staging,
  'kinds of edge': edgeKinds,
  'tables under views': views,
  statements,
  replacements,
  'what a replacement leaves': partialReplacements,
  ordering,
  'sparse facts': sparseFacts,
  declarations,
  'SQL files and changed expressions': sqlFiles,
  'gone datasets': gone,
  walks,
  impact,
  unused,
  cause,
  changes,
  quality,
  health,
  evidence,
  derivation,
  'details and search': details,
  visibility,
  'visibility of processes': visibleProcesses,
  dashboards,
  dbt,
  decisions: [decisions],
  'personal data': [personalData],
  'evidence on personal data': personalEvidence,
  'views in SQL': [sqlViews],
  'a failed batch': [failedBatch],
};
const namespaces = new Map(
  Object.values(topics)
    .flat()
    .map((each, number) => [each, new Namespace(number)]),
);

const factsOf = (batch: 'first' | 'second' | 'third') =>
  [...namespaces].flatMap(([each, namespace]) => namespace.enter((each[batch] ?? []).flat() as Fact[]));

const synced = (id: string, fingerprint: string) => ({
  name: `dashboard://${id}`,
  label: '',
  derivation: NO_METRICS,
  fingerprint,
});
const SYNCED = [synced('8/kept', 'a b c'), synced('8/ended', ''), synced('80/elsewhere', 'd e f')];

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-contract-'));
const ways: Record<string, { headwater: Headwater; listEdges: ListEdges }> = {};
let engine: Engine;
let endCaching: (() => Promise<void>) | undefined;

beforeAll(async () => {
  engine = await openTestEngine();
  const indexed = await openHeadwater(engine, true);
  ways.index = { headwater: indexed, listEdges: edgeLister(indexed) };
  const { store } = indexed;

  writeExport(folder, factsOf('first'));
  await importPaths(store, [folder], { asOf: FIRST_IMPORT });
  await indexed.refresh();
  // So that the changes of the later batches are found by following on from these.
  await indexed.ask('changes', { brief: true });
  await indexed.ask('pii', { limit: 1 });

  const failing = store.write(async (transaction) => {
    const namespace = namespaces.get(failedBatch)!;
    // A whole batch costs Spark most of a minute, and one row is undone by the same statements.
    if (onWarehouse && !thorough) await addLostName(transaction, namespace.word);
    else await fold(transaction, batchOf(namespace.enter(lostRows)));
    throw new Error('Cut short');
  });
  await expect(failing).rejects.toThrow('Cut short');
  await indexed.refresh();

  await store.write((transaction) => {
    const facts = dashboardFacts(SYNCED, FIRST_IMPORT, transaction.version);
    for (const [{ defined = [] }, namespace] of namespaces) facts.writes.push(...namespace.enter(defined));
    return fold(transaction, { ...batchOf(factsOf('second') as SystemRow[]), facts });
  });
  for (const [{ decided }, namespace] of namespaces)
    if (decided) await indexed.decide(namespace.enter(decided));
  writeExport(folder, factsOf('third'));
  await importPaths(store, [folder], { asOf: THIRD_IMPORT });
  await indexed.refresh();
  endCaching = await cacheOnSpark(engine);

  const unindexed = await openHeadwater(engine, false);
  ways['recursive CTE'] = { headwater: unindexed, listEdges: edgeLister(unindexed) };
});

afterAll(async () => {
  for (const { headwater } of Object.values(ways)) await headwater.close();
  await endCaching?.();
  await engine?.close();
  rmSync(folder, { recursive: true });
});

test('a sync finds the dashboards that it has stored of one workspace', async () => {
  expect([...(await storedFingerprints(ways.index.headwater.store, 'dashboard://8/'))]).toEqual([
    ['dashboard://8/kept', ['a', 'b', 'c']],
  ]);
});

test('a sync finds the tables that no symlink joins to an outside name', async () => {
  const { word } = namespaces.get(aliases.find(({ title }) => title.startsWith('a foreign table'))!)!;
  const unjoined = (outside: string) => unjoinedTables(ways.index.headwater.store, word, outside);
  const [others, all] = [await unjoined(`mysql://${word}/app.`), await unjoined('oracle://')];
  expect(all.filter((table) => !others.includes(table))).toEqual([`${word}.foreign.t`]);
});

test('the log of writes is the same whether it is read whole or followed from an earlier point', async () => {
  const { lineage } = ways.index.headwater;
  const scopes = [...lineage.nodes.canonical.keys()];
  const [earlier, now] = [
    { version: 1, at: march(1) + 300_000 },
    { version: lineage.head.version, at: Date.now() },
  ];
  async function read(log: WriteLog) {
    await Promise.all([log.writes.load(scopes), log.replacements.load(scopes)]);
    return scopes.map((scope) => ({
      writes: new Map(
        log.writes.of(scope).map(({ links, writes, times }) => [links, [writes, times.toSorted()]]),
      ),
      replacements: log.replacements.of(scope),
    }));
  }
  const first = new WriteLog(engine, earlier);
  await read(first);
  expect(await read((await first.advanced(now)).log)).toEqual(await read(new WriteLog(engine, now)));

  const ground = groundOf(lineage, await lineage.momentAt(now.at), now.at);
  const isSameSince = (point: Point) => isSameGround(ground, ground, point, now);
  expect([await isSameSince(earlier), await isSameSince(now)]).toEqual([false, true]);
});

test('the views in SQL have the edges that are listed, now and on each day', () => {
  const days = Object.values(topics)
    .flat()
    .flatMap(({ edgesOn = {} }) => Object.keys(edgesOn).map(Number));
  // Each listing costs a warehouse a statement.
  const times = (onWarehouse ? [1, 3] : [...new Set(days)]).map((day) => march(day, 23));
  return expectViewsAgree(ways.index.headwater, ways.index.listEdges, times);
});

test.runIf(thorough || !onWarehouse).each(Object.entries(DOCUMENTED))(
  'the query of docs/views.md: %s',
  async (heading, expected) => {
    const namespace = namespaces.get(sqlViews)!;
    let query = documentedQuery(heading).replaceAll("'main.", `'${namespace.word}.`);
    if (onWarehouse) {
      // As the page advises: Spark would plan the view again for each of the cycle's 20 levels.
      const text = 'CREATE TABLE IF NOT EXISTS edges_copy AS SELECT * FROM lineage_edges';
      await engine.run({ name: 'copy', text });
      query = query.replace('lineage_edges', 'edges_copy');
    }
    const found = await selectFrom(engine, query);
    expect(namespace.leave(found).map((row) => Object.values(row).join(' '))).toEqual(expected);
  },
);

test('the health of the store is measured, stored and read', () => expectHealthRecords(ways.index.headwater));

describe.each(['index', 'recursive CTE'])('through the %s', (way) => {
  for (const [topic, cases] of Object.entries(topics)) {
    for (const each of cases.filter(({ recursive }) => way === 'index' || recursive || !onWarehouse)) {
      test(`${topic}: ${each.title}`, () =>
        verify(each, new Lakehouse(ways[way].headwater, ways[way].listEdges, namespaces.get(each)!)));
    }
  }
});
