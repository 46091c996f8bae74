import { restatements } from '@/lib/answers/restatements';
import { OPENLINEAGE, parseInput } from '@/lib/answers/shapes/questions';
import type { Restatement } from '@/lib/model/restatement';
import { eventsOf } from '@/lib/sources/openlineage/write-events';
import type { Export } from './export-format';
import { asJsonArray } from './tabular';

/** Other requests are answered between pieces. */
const EDGES_A_PIECE = 2000;

async function* inPieces(all: AsyncIterable<Restatement>): AsyncIterable<object[]> {
  let piece: object[] = [];
  let edges = 0;
  for await (const restatement of all) {
    for (const event of eventsOf(restatement)) piece.push(event);
    if ((edges += restatement.edges.length) < EDGES_A_PIECE) continue;
    yield piece;
    [piece, edges] = [[], 0];
  }
  yield piece;
}

/** A list rather than JSON Lines, so that an import refuses one that was cut short. */
export const OPENLINEAGE_EXPORT: Export = {
  formats: ['json'],
  stream: async (lineage, input) =>
    asJsonArray({ pages: inPieces(await restatements(lineage, parseInput(OPENLINEAGE.input, input))) }),
};
