/** An import too large for one part, or for one lot of staged rows. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { change, field, lineage, minute, sent, table } from '@/lib/sources/openlineage/fixtures';
import { importPaths } from '@/lib/sync/import';
import { onWarehouse, openTestEngine } from '@/test/support/engine';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { showEdge } from '@/test/support/notation';
import { thorough } from '@/test/support/thorough';
import { selectFrom } from '@/test/support/views';

const HEARTBEATS = 20_100;
const schema = (...names: string[]) => ({ schema: { fields: names.map((name) => ({ name })) } });
const run = (runId: string, name = runId) => ({ run: { runId }, job: { namespace: 'farm', name } });

/** One run that spans two parts, and tells only at its end that it replaced its table. */
const streaming = [
  sent('COMPLETE', 0, { ...run('before'), inputs: [table('old')], outputs: [table('b')] }),
  sent('START', 1, { ...run('stream'), outputs: [table('b', lineage({ y: [field('a.x')] }))] }),
  ...Array.from({ length: HEARTBEATS }, (_, at) =>
    sent('RUNNING', 2 + at, { ...run('stream'), inputs: [table('a'), table('n'.repeat(120))] }),
  ),
  sent('COMPLETE', 2 + HEARTBEATS, { ...run('stream'), outputs: [table('b', change('OVERWRITE'))] }),
];

/** One job restates a schema all along, and another contradicts it once. */
const describing = [0, 1, 2, 3, 4, 5, 6].map((at) =>
  sent('COMPLETE', at, {
    ...run(`describe-${at}`, at === 3 ? 'once' : 'often'),
    outputs: [table('c', at === 3 ? schema('p', 'q') : schema('p'))],
  }),
);

test.skipIf(onWarehouse && !thorough)('events in any file and order land as one batch', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-test-'));
  const engine = await openTestEngine();
  const headwater = await openHeadwater(engine, false);
  onTestFinished(async () => {
    await headwater.close();
    await engine.close();
    rmSync(folder, { recursive: true });
  });
  const lines = [...streaming, ...describing].map((event) => JSON.stringify(event)).reverse();
  for (const file of [0, 1, 2])
    writeFileSync(path.join(folder, `${file}.jsonl`), lines.filter((_, at) => at % 3 === file).join('\n'));

  await importPaths(headwater.store, [folder]);
  await headwater.refresh();
  expect(headwater.lineage.head.version).toBe(1);
  const edgesAt = async (at?: number) => (await allEdges(headwater, at)).map(showEdge).sort();
  const streamed = ['main.a#x -> main.b#y', `main.${'n'.repeat(120)} => main.b`];
  expect(await edgesAt(minute(5))).toEqual([...streamed, 'main.old => main.b']);
  expect(await edgesAt()).toEqual(streamed);
  const { runs } = await headwater.ask('process', { node: 'openlineage://farm/stream' });
  expect(runs).toMatchObject([{ id: 'stream', state: 'succeeded' }]);
  expect(await selectFrom(engine, 'SELECT max(last_seen) AS last FROM read_log')).toEqual([
    { last: minute(1 + HEARTBEATS) },
  ]);
  expect(
    await selectFrom(engine, "SELECT as_of FROM attribute WHERE name = 'reported_columns' ORDER BY as_of"),
  ).toEqual([0, 3, 4].map((at) => ({ as_of: minute(at) })));
});
