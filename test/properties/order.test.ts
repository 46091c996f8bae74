/** Facts too tangled for the naive replay must still give one answer, however they arrive. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTime, MINUTE } from '@/lib/model/time';
import { pipeline, pipelineUpdate, run, write } from '@/test/support/system-rows';
import { aliasPiece, inOneStore, oneByOne, type Piece, piecesOf, schedule } from './delivery';
import { atHours, history, PATHS, TABLES, TIMES } from './history';
import { runs, timeout } from './settings';

const table = fc.constantFrom(...TABLES);
const path = fc.constantFrom(...PATHS);
const at = atHours(6, 12);
const type = fc.constantFrom('REPLACE', 'REPLACE', 'MERGE');

const alias = fc
  .oneof(
    fc.tuple(fc.constantFrom('location', 'symlink'), path, table, atHours(2, 20)),
    fc.tuple(fc.constantFrom('rename', 'declared'), table, table, atHours(2, 20)),
  )
  .map((evidence) => [aliasPiece(...evidence)]);

const writeWithLocation = fc
  .tuple(type, at, table, table, path)
  .map(([type, at, source, target, target_path]) =>
    oneByOne(run(type, at, `${source}#x -> ${target}#x`, { target_path })),
  );

const stagedWrite = fc
  .tuple(at, table, table, type, type)
  .map(([at, source, target, first, second]) =>
    oneByOne([
      ...run(first, at, `${source}#x -> ${target}__dbt_tmp#x`),
      ...run(second, at + MINUTE, `${target}__dbt_tmp#x -> ${target}#x`),
    ]),
  );

const update = fc
  .record({
    at,
    id: fc.uuid(),
    source: table,
    target: table,
    target_type: fc.constantFrom('STREAMING_TABLE', 'MATERIALIZED_VIEW'),
    update_type: fc.constantFrom('REFRESH', 'FULL_REFRESH'),
    result_state: fc.constantFrom('COMPLETED', 'COMPLETED', 'FAILED'),
  })
  .map(({ at, id, source, target, target_type, update_type, result_state }) =>
    oneByOne([
      ...write(at, `${source}#y -> ${target}#y`, { ...pipeline('p', id), target_type }),
      ...pipelineUpdate(at, 'p', id, { update_type, result_state: null }),
      ...pipelineUpdate(at + MINUTE, 'p', id, { update_type, result_state }),
    ]),
  );

const tangle: fc.Arbitrary<Piece[]> = fc
  .tuple(
    history,
    fc.array(fc.oneof(alias, writeWithLocation, stagedWrite, update), { minLength: 2, maxLength: 8 }),
  )
  .map(([history, more]) => [...piecesOf(history), ...more.flat()]);

const AT_ONCE = [[0]];
const tangles = fc.array(fc.record({ pieces: tangle, schedule }), { minLength: 25, maxLength: 25 });

test(
  'renames, alias rings, staging tables and pipeline updates give one graph in any order',
  { timeout },
  () => {
    const agree = fc.asyncProperty(tangles, (all) =>
      inOneStore(
        [...all, ...all.map(({ pieces }) => ({ pieces, schedule: AT_ONCE }))],
        async (lakehouses) => {
          for (const number of all.keys()) {
            const [piecemeal, atOnce] = [lakehouses[number], lakehouses[all.length + number]];
            for (const at of TIMES) {
              for (const gone of [true, false]) {
                const when = `tangle ${number} at ${formatTime(at)} (gone: ${gone})`;
                expect(await piecemeal.edges(at, { gone }), when).toEqual(await atOnce.edges(at, { gone }));
              }
            }
          }
        },
      ),
    );
    return fc.assert(agree, runs(1, 2));
  },
);
