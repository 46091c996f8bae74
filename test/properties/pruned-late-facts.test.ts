/** The kinds of late fact that random histories lack, each about one run whose write has been folded. */
import { expect, test } from 'vitest';
import { formatTime, HOUR } from '@/lib/model/time';
import { readEvent } from '@/lib/sources/openlineage/event';
import { takeEvents } from '@/lib/sync/events';
import { fold } from '@/lib/sync/fold';
import { readStoredSql } from '@/lib/sync/sql/read-stored';
import { allEdges } from '@/test/support/headwater';
import { gapKinds, march, showEdge } from '@/test/support/notation';
import { lifecycle, newRunId, runEvent, type RunEvent } from '@/test/support/run-events';
import * as rows from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { type Asked, mergePiece, TwinStores } from './twin-stores';

const [OLD, LAST_DAY] = [20, 160];
const PRUNING = { days: 30, grain: { writes_kept: 2, listings_kept: 2, piece_rows: 1000, step_rows: 200 } };
const RUNS = Array.from({ length: LAST_DAY + 1 }, newRunId);
const COPY = 'INSERT INTO farm.out.copy SELECT * FROM farm.raw.wide';

/** On the day before the old one, each table also gets an edge that only a replacement on the old day would end. */
function dayOf(day: number): rows.SystemRow[] {
  const [at, id] = [march(day), `run-${day}`];
  const once = ['refreshed', 'loaded'].map((table) => `raw.once#x -> out.${table}#x`);
  return [
    rows.ran(at, COPY, 'raw.wide => out.copy', rows.job('1', id)),
    rows.write(at, 'raw.rain#x -> out.refreshed#x', rows.pipeline('p', id)),
    day === OLD ? [] : rows.pipelineUpdate(at, 'p', id, {}),
    rows.read(at, day % 3 === 0 ? 's3://farm/rain' : 'raw.rain', rows.dashboard('1')),
    day === OLD - 1 ? once.flatMap((edge) => rows.write(at, edge, rows.job('2', id))) : [],
  ].flat();
}

const load = (day: number, type: string, facets = {}): RunEvent[] =>
  runEvent(march(day) + (type === 'START' ? 0 : HOUR), 'raw.rain#x -> out.loaded#x', {
    type,
    run: RUNS[day],
    facets,
  });

const schemaOn = (day: number, names: string[]): rows.SystemRow[] =>
  ['raw.wide', 'out.copy'].flatMap((table) =>
    rows.columns(table, names, rows.listedAt(march(day, 1), false)),
  );

test.runIf(thorough)(
  'schemas, ends of runs and merges from long ago do to a pruned store what they do to a whole one',
  async () => {
    const twins = await TwinStores.open();
    async function arrive(systemRows: rows.SystemRow[], events: RunEvent[]) {
      const read = events.map(({ event }) => readEvent(event));
      for (const headwater of [twins.whole, twins.pruned]) {
        await headwater.store.write(async (transaction) =>
          fold(transaction, { ...rows.batchOf(systemRows), facts: await takeEvents(transaction, read) }),
        );
        await readStoredSql(headwater.store);
        await headwater.refresh();
      }
    }
    async function compare(phase: string) {
      const at = formatTime(march(LAST_DAY));
      await twins.compareEdges(phase, march(LAST_DAY));
      const ends = [
        ['farm.raw.wide.brief', 'farm.out.copy.brief'],
        ['farm.raw.rain.x', 'farm.out.loaded.x'],
        ['farm.raw.rain.x', 'farm.out.refreshed.x'],
        ['farm.raw.rain', 'dashboard://farm/1'],
      ];
      await twins.compare(
        phase,
        ends.map(([source, target]): Asked => ['evidence', { source, target, at }]),
      );
      return (await allEdges(twins.pruned)).map(showEdge);
    }

    const days = RUNS.map((_, day) => day);
    await arrive(
      days.flatMap(dayOf),
      days.flatMap((day) => [...load(day, 'START'), ...(day === OLD ? [] : load(day, 'COMPLETE'))]),
    );
    await twins.prune(PRUNING);
    const ended = ['raw.once#x -> out.refreshed#x', 'raw.once#x -> out.loaded#x'];
    expect(await compare('pruned')).toEqual(expect.arrayContaining(ended));

    await twins.arrive(LAST_DAY, [mergePiece('s3://farm/rain', 'farm.raw.rain', LAST_DAY)]);
    await arrive(
      [
        ...schemaOn(1, ['x']),
        ...schemaOn(OLD, ['x', 'brief']),
        ...schemaOn(OLD + 5, ['x']),
        ...rows.pipelineUpdate(march(OLD), 'p', `run-${OLD}`, { update_type: 'FULL_REFRESH' }),
        ...rows.read(march(OLD - 30), 'raw.rain', rows.dashboard('1')),
        ...rows.write(march(OLD) + 2 * HOUR, 'out.copy#x -> out.once#x', rows.job('3', 'late')),
      ],
      [...load(OLD, 'COMPLETE', lifecycle('OVERWRITE')), ...load(OLD + 1, 'START')],
    );
    const edges = await compare('late facts');
    expect(edges).toContain('raw.wide#brief -> out.copy#brief');
    for (const edge of ended) expect(edges).not.toContain(edge);
    const made = await twins.pruned.ask('provenance', { node: 'farm.out.once' });
    expect(made.datasets[1].writes).toMatchObject([
      { written: formatTime(march(OLD)), run: { id: `run-${OLD}` }, statement: null },
    ]);
    expect(gapKinds(made)).toContain('pruned');

    await twins.prune(PRUNING);
    await twins.arrive(LAST_DAY, [mergePiece('s3://farm/copy', 'farm.out.copy', LAST_DAY)]);
    await arrive(schemaOn(OLD + 1, ['x', 'other']), []);
    expect(await compare('pruned again')).toContain('raw.wide#other -> out.copy#other');
  },
);
