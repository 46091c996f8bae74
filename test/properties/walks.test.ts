import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Edge } from '@/lib/answers/shapes/edges';
import { DIRECTIONS } from '@/lib/model/kinds';
import { formatName } from '@/lib/model/names';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { atText, march, showEdge, showNodes } from '@/test/support/notation';
import { columns, dashboard, job, listedAt, read, run, tables, write } from '@/test/support/system-rows';
import { aliasPiece, BATCHES, dealtTo, deliver, type Piece, schedule } from './delivery';
import { type NaiveGraph, naiveEdges, naiveTrace } from './naive-walk';
import { runs, timeout } from './settings';

const TABLES = Array.from({ length: 40 }, (_, number) => `farm.ops.t${number}`);
const [WRITTEN, EMPTIED, WRITTEN_AGAIN, LISTED, LATER] = [1, 2, 3, 4, 5].map((day) => march(day));

const oldTable = (table: string) => table.replace('.ops.', '.old.');
const column = fc.constantFrom('x', 'x', 'x', 'y');

/** Mostly to a table nearby, forwards or back, which makes cycles without making the graph shallow. */
const step = (from: fc.Arbitrary<number>, distance: fc.Arbitrary<number>, columns: fc.Arbitrary<string>) =>
  fc
    .record({
      from,
      distance,
      columns: fc.tuple(columns, columns),
      at: fc.constantFrom(WRITTEN, WRITTEN_AGAIN),
      byOldNames: fc.tuple(fc.boolean(), fc.boolean()),
    })
    .map(({ from, distance, ...rest }) => ({
      ...rest,
      tables: [TABLES[from], TABLES.at((from + distance) % TABLES.length)!],
    }));

const nearby = fc.oneof({ arbitrary: fc.integer({ min: -4, max: 2 }), weight: 9 }, fc.nat(TABLES.length));
const anyStep = step(fc.nat(TABLES.length - 1), nearby, column);
const chain = fc.tuple(
  ...TABLES.slice(0, 26).map((_, from) => step(fc.constant(from), fc.constant(1), fc.constant('x'))),
);

const world = fc.record({
  direct: fc.tuple(chain, fc.array(anyStep, { maxLength: 70, size: 'max' })).map((parts) => parts.flat()),
  tableOnly: fc.array(anyStep, { maxLength: 6 }),
  emptied: fc.subarray(TABLES, { maxLength: 3 }),
  gone: fc.subarray(TABLES, { maxLength: 25 }),
  shown: fc.subarray(TABLES, { maxLength: 5 }),
});
type World = typeof world extends fc.Arbitrary<infer Value> ? Value : never;

/** Each table has an old name, and its column `x` had one too. */
function piecesOf({ direct, tableOnly, emptied, gone, shown }: World): Piece[] {
  const end = ({ tables, columns, byOldNames }: World['direct'][number], side: number) =>
    byOldNames[side]
      ? `${oldTable(tables[side])}#${columns[side]}`
      : `${tables[side]}#${columns[side].replace('x', 'old_x')}`;
  const columnAlias = (name: string): Piece => ({
    facts: {
      aliases: [
        { evidence: 'declared', name, sameAs: name, column: 'old_x', sameAsColumn: 'x', at: WRITTEN },
      ],
    },
  });
  return [
    ...[
      ...direct.map((each) => write(each.at, `${end(each, 0)} -> ${end(each, 1)}`)),
      ...tableOnly.map(({ at, tables }) => write(at, tables.join(' => '), job('2'))),
      ...TABLES.map((table) => columns(table, ['x', 'y'], listedAt(WRITTEN))),
      ...emptied.map((table) => run('REPLACE', EMPTIED, table)),
      ...shown.map((table, number) => read(WRITTEN, `${table}#x`, dashboard(String(number)))),
      tables(
        TABLES.filter((table) => !gone.includes(table)),
        listedAt(LISTED),
      ),
    ].map((rows) => ({ rows })),
    ...TABLES.map((table) => aliasPiece('declared', oldTable(table), table)),
    ...TABLES.map(columnAlias),
  ];
}

function graphOf({ direct, tableOnly, emptied, gone }: World, at: number): NaiveGraph {
  const edges = (kind: Edge['kind'], steps: World['direct']) =>
    steps
      .filter(
        (each) => each.at <= at && !(each.at < EMPTIED && EMPTIED <= at && emptied.includes(each.tables[1])),
      )
      .map(({ tables: [source_dataset, target_dataset], columns }) => {
        const [source_column, target_column] = kind === 'direct' ? columns : [null, null];
        return { source_dataset, source_column, target_dataset, target_column, kind };
      });
  return {
    edges: [...edges('direct', direct), ...edges('table', tableOnly)].filter(
      (edge) => edge.source_dataset !== edge.target_dataset || edge.source_column !== edge.target_column,
    ),
    isGone: (dataset) => at >= LISTED && gone.includes(dataset),
  };
}

const question = fc.record({
  /** The root is an end of this edge, counting round. */
  edge: fc.nat(),
  byColumn: fc.constantFrom(true, true, false),
  direction: fc.constantFrom(...DIRECTIONS),
  depth: fc.option(fc.constantFrom(1, 2, 3, 7, 8, 9, 16, 17), { freq: 2, nil: undefined }),
  at: fc.constantFrom(WRITTEN, WRITTEN_AGAIN, LATER, LATER),
});
const questions = fc.array(question, { minLength: 20, maxLength: 20 });

test(
  'the index, kept current or loaded anew, the recursive CTE and a naive search agree',
  { timeout },
  async () => {
    let deepest = 0;
    const agree = fc.asyncProperty(world, schedule, questions, async (world, schedule, questions) => {
      const engine = await openDuckDb(':memory:');
      const keptCurrent = await openHeadwater(engine, true);
      const pieces = piecesOf(world);
      for (let batch = 0; batch < BATCHES; batch++)
        await deliver(keptCurrent, dealtTo(batch, pieces, schedule));
      const others = {
        'loaded anew': await openHeadwater(engine, true),
        CTE: await openHeadwater(engine, false),
      };
      const all = Object.entries({ 'kept current': keptCurrent, ...others });
      try {
        for (const [way, headwater] of all) {
          const flows = (await allEdges(headwater, LATER)).filter((edge) => edge.kind !== 'read');
          expect(flows.map(showEdge).sort(), `edges, ${way}`).toEqual(naiveEdges(graphOf(world, LATER)));
        }
        for (const { edge, byColumn, direction, depth, at } of questions) {
          const { tables, columns } = world.direct[edge % world.direct.length];
          const root = { dataset: tables[0], column: byColumn ? columns[0] : null };
          const input = { node: formatName(root.dataset, root.column), direction, depth, at: atText(at) };
          const asked = JSON.stringify(input);

          const trace = await keptCurrent.ask('trace', input);
          expect(showNodes(trace), asked).toEqual(naiveTrace(graphOf(world, at), direction, root, depth));
          for (const [way, other] of Object.entries(others))
            expect(await other.ask('trace', input), `${way} ${asked}`).toEqual(trace);
          deepest = Math.max(deepest, ...trace.nodes.map((node) => node.depth));
        }
      } finally {
        for (const [, headwater] of all) await headwater.close();
        await engine.close();
      }
    });
    await fc.assert(agree, runs(2, 5));
    expect(deepest, 'some walk should outrun one recursive statement').toBeGreaterThan(8);
  },
);
