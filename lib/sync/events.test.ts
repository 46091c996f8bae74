import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { formatTime } from '@/lib/model/time';
import { Headwater } from '@/test/support/open-store';
import type { LineageEvent } from '@/lib/sources/openlineage/event';
import { change, event, field, lineage, minute, table } from '@/lib/sources/openlineage/fixtures';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { runs } from '@/test/properties/settings';
import { allEdges } from '@/test/support/headwater';
import { showEdge } from '@/test/support/notation';
import { takeEvents } from './events';
import { fold } from './fold';

async function load(...batches: LineageEvent[][]) {
  const headwater = await Headwater.open({ engine: await openDuckDb(':memory:'), index: false });
  for (const events of batches) {
    await headwater.store.write(async (transaction) =>
      fold(transaction, { facts: await takeEvents(transaction, events) }),
    );
  }
  await headwater.refresh();
  return headwater;
}

async function loaded(...batches: LineageEvent[][]) {
  const headwater = await load(...batches);
  onTestFinished(() => headwater.close());
  return headwater;
}

const edgesOf = async (headwater: Headwater, at?: number) =>
  (await allEdges(headwater, at)).map(showEdge).sort();

async function rowsIn({ store }: Headwater, name: string) {
  for await (const [row] of store.engine.rows({ name, text: `SELECT count(*) AS n FROM ${name}` }))
    return row.n;
}

const copy = (run: string, type: string, at: number, ...facets: object[]) =>
  event(type, at, {
    run: { runId: run },
    inputs: [table('a')],
    outputs: [table('b', lineage({ y: [field('a.x')] }), ...facets)],
  });

describe('takeEvents', () => {
  it('tells a run together with its events of earlier batches', async () => {
    const headwater = await loaded(
      [event('COMPLETE', 5, { outputs: [table('b')] })],
      [event('RUNNING', 2, { inputs: [table('a')] })],
      [event('START', 0)],
    );
    expect(await edgesOf(headwater, minute(0))).toEqual(['main.a => main.b']);
    const { runs } = await headwater.ask('process', { node: 'openlineage://farm/load' });
    expect(runs).toMatchObject([{ id: 'run-1', state: 'succeeded', started: formatTime(minute(0)) }]);
  });

  it('takes back a pairing once a second input and output are known', async () => {
    const headwater = await loaded(
      [event('START', 0, { inputs: [table('a')] }), event('RUNNING', 1, { outputs: [table('c')] })],
      [event('RUNNING', 2, { inputs: [table('b')] }), event('COMPLETE', 5, { outputs: [table('d')] })],
    );
    expect((await allEdges(headwater)).filter(({ kind }) => kind !== 'read')).toEqual([]);
    const { gaps } = await headwater.ask('trace', { node: 'farm.main.c', direction: 'up' });
    expect(gaps.map(({ kind }) => kind)).toContain('unpaired_run');
  });

  it('stores an event once, and a body once for all runs', async () => {
    const events = ['r1', 'r2', 'r3'].flatMap((run, at) => [
      copy(run, 'START', at),
      copy(run, 'COMPLETE', at + 0.5),
    ]);
    const headwater = await loaded([...events, ...events], events);
    expect(await rowsIn(headwater, 'run_event')).toBe(6);
    expect(await rowsIn(headwater, 'run_event_body')).toBe(1);
  });

  it('drops a table that Spark names by its path', async () => {
    const symlinks = { identifiers: [{ namespace: 's3://lake', name: 'farm.main.b', type: 'TABLE' }] };
    const output = { namespace: 's3://lake', name: 't-41', facets: { symlinks, ...change('DROP') } };
    const headwater = await loaded([copy('r1', 'COMPLETE', 0), event('COMPLETE', 5, { outputs: [output] })]);
    expect(await edgesOf(headwater, minute(4))).toEqual(['main.a#x -> main.b#y']);
    expect((await headwater.ask('dataset', { node: 'farm.main.b' })).root.gone).toBe(true);
  });
});

describe('any order, split and repetition of events', () => {
  const name = fc.constantFrom('a', 'b', 'c', 'd');
  const output = fc
    .tuple(
      name,
      fc.option(name, { freq: 2 }),
      fc.constantFrom('DIRECT', 'INDIRECT'),
      fc.constantFrom('ALTER', 'OVERWRITE'),
    )
    .map(([target, source, use, state]) =>
      table(target, change(state), source ? lineage({ x: [field(`${source}.x`, use)] }) : {}),
    );
  const telling = fc.record({
    type: fc.constantFrom('START', 'RUNNING', 'COMPLETE', 'COMPLETE', 'OTHER', 'FAIL'),
    runId: fc.constantFrom('r1', 'r2', 'r3'),
    times: fc.uniqueArray(fc.nat(8), { minLength: 1, maxLength: 2 }),
    inputs: fc.array(
      name.map((input) => table(input)),
      { maxLength: 2 },
    ),
    outputs: fc.array(output, { maxLength: 2 }),
  });
  // Three runs overlap, and a fourth drops a table in their midst.
  const dropping = (dropped: string) =>
    ['START', 'COMPLETE'].map((type, at) =>
      event(type, 4 + at, { run: { runId: 'drop' }, outputs: [table(dropped, change('DROP'))] }),
    );
  const histories = fc
    .tuple(fc.array(telling, { minLength: 4, maxLength: 7 }), name)
    .map(([all, dropped]) => [
      ...all.flatMap(({ type, runId, times, ...datasets }) =>
        times.map((at) => event(type, at, { run: { runId }, ...datasets })),
      ),
      ...dropping(dropped),
    ])
    .chain((events) => {
      const batchesOfEach = fc.array(fc.uniqueArray(fc.nat(3), { minLength: 1, maxLength: 2 }), {
        minLength: events.length,
        maxLength: events.length,
      });
      return batchesOfEach.map((places) => ({
        events,
        batches: [0, 1, 2, 3].map((batch) =>
          events.filter((_, index) => places[index].includes(batch)).reverse(),
        ),
      }));
    });

  async function history(...batches: LineageEvent[][]) {
    const headwater = await load(...batches);
    try {
      const { runs } = await headwater.ask('process', { node: 'openlineage://farm/load' });
      const edges = [];
      for (const at of [1, 3, 5, 7, 9]) edges.push(await edgesOf(headwater, minute(at)));
      return { edges, runs: runs.map(({ id, state, started }) => `${id} ${state} ${started}`).sort() };
    } finally {
      await headwater.close();
    }
  }

  it('gives one graph at every time', async () => {
    await fc.assert(
      fc.asyncProperty(histories, async ({ events, batches }) => {
        expect(await history(...batches)).toEqual(await history(events));
      }),
      runs(2, 8),
    );
  });
});
