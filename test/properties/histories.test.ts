import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIRECTIONS } from '@/lib/model/kinds';
import { formatTime } from '@/lib/model/time';
import { edgeLister, type Lakehouse } from '@/test/support/lakehouse';
import { showEnd, showNodes } from '@/test/support/notation';
import { expectViewsAgree } from '@/test/support/views';
import { inOneStore, piecesOf, schedule } from './delivery';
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

const matchesReplay = (count: number) =>
  fc.asyncProperty(
    fc.array(fc.record({ history, schedule }), { minLength: count, maxLength: count }),
    (all) =>
      inOneStore(
        all.map(({ history, schedule }) => ({ pieces: piecesOf(history), schedule })),
        async (lakehouses, headwater) => {
          for (const [number, { history }] of all.entries()) await expectReplay(lakehouses[number], history);
          if (count > 1) await expectViewsAgree(headwater, edgeLister(headwater), TIMES);
        },
      ),
  );

test('histories in any order, batching and repetition give the graph of a naive replay', { timeout }, () =>
  fc.assert(matchesReplay(30), runs(1, 3)),
);

// What one history leaves a batch to skip, such as a range of time, another in that batch would bring back.
test('so does a history alone in its store', { timeout }, () => fc.assert(matchesReplay(1), runs(3, 6)));
