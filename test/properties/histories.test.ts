import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIRECTIONS } from '@/lib/model/kinds';
import { formatTime } from '@/lib/model/time';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { openHeadwater } from '@/test/support/headwater';
import { edgeLister, Lakehouse } from '@/test/support/lakehouse';
import { Namespace } from '@/test/support/namespace';
import { showEnd, showNodes } from '@/test/support/notation';
import { BATCHES, dealtTo, deliver, piecesOf, schedule } from './delivery';
import { type Happening, history, TIMES } from './history';
import { replay } from './naive-replay';
import { naiveEdges, naiveTrace } from './naive-walk';
import { runs, timeout } from './settings';

async function expectReplay(lakehouse: Lakehouse, history: Happening[]) {
  const story = history.map((each) => JSON.stringify(each)).join('\n');
  for (const [turn, at] of TIMES.entries()) {
    const graph = replay(history, at);
    const when = `at ${formatTime(at)} of\n${story}\n`;
    for (const gone of [true, false]) {
      expect(await lakehouse.edges(at, { gone }), `edges (gone: ${gone}) ${when}`).toEqual(
        naiveEdges(graph, { gone }),
      );
    }
    if (graph.edges.length === 0) continue;
    const { source_dataset: dataset, source_column } = graph.edges[turn % graph.edges.length];
    const root = { dataset, column: turn % 3 === 0 ? null : source_column };
    const [name, direction] = [showEnd(dataset, root.column), DIRECTIONS[turn % 2]];
    expect(
      showNodes(await lakehouse.trace(direction, name, { at })),
      `${direction} from ${name} ${when}`,
    ).toEqual(naiveTrace(graph, direction, root));
  }
}

/** Histories share a store, each in its own catalog, because a batch costs much the same whatever it holds. */
const matchesReplay = (histories: number) =>
  fc.asyncProperty(
    fc.array(fc.record({ history, schedule }), { minLength: histories, maxLength: histories }),
    async (all) => {
      const engine = await openDuckDb(':memory:');
      const headwater = await openHeadwater(engine, true);
      try {
        const pieces = all.map((each, number) => new Namespace(number).enter(piecesOf(each.history)));
        for (let batch = 0; batch < BATCHES; batch++) {
          await deliver(
            headwater,
            all.flatMap((each, number) => dealtTo(batch, pieces[number], each.schedule)),
          );
        }
        const listEdges = edgeLister(headwater);
        for (const [number, each] of all.entries()) {
          await expectReplay(new Lakehouse(headwater, listEdges, new Namespace(number)), each.history);
        }
      } finally {
        await headwater.close();
        await engine.close();
      }
    },
  );

test('histories in any order, batching and repetition give the graph of a naive replay', { timeout }, () =>
  fc.assert(matchesReplay(30), runs(3)),
);

// What one history leaves a batch to skip, such as a range of time, another in that batch would bring back.
test('so does a history alone in its store', { timeout }, () => fc.assert(matchesReplay(1), runs(6)));
