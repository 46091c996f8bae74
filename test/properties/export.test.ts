/** An export, imported again, gives the edges that it was made of. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { restatements } from '@/lib/answers/restatements';
import { openLineageInput } from '@/lib/answers/shapes/edges';
import type { Flow, Write } from '@/lib/model/facts';
import { USES, VALUE_TRANSFORMS } from '@/lib/model/kinds';
import { formatTime, HOUR } from '@/lib/model/time';
import { definitionWrite } from '@/lib/sources/source';
import { allEdges } from '@/test/support/headwater';
import { importDesk } from '@/test/support/import-desk';
import { Namespace } from '@/test/support/namespace';
import { march } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { HOME_METASTORE } from '@/test/support/system-rows';
import { deliver, piecesOf } from './delivery';
import { history, TIMES, type Happening } from './history';
import { runs, timeout } from './settings';

const ODD_DATASETS = [
  'odd.ops.plain',
  'odd.ops.twin',
  'abroad:odd.ops.twin',
  'abroad:odd.ops.alone',
  'odd.ops.with space',
  'odd.ops.four.parts',
  'odd.ops.größe',
  's3://odd',
  's3://odd/Raw//part=1/a b.csv',
  's3://odd/ends in a space ',
  's3://odd/what?x=1%u0041',
  'abfss://box@odd.dfs.core.windows.net/raw',
  'file:///tmp/odd',
  'dbfs:/mnt/odd',
  '/Volumes/odd/ops/files/in',
  '/mnt/odd',
  'oracle://ORCL/SALES.ORDERS',
  'mssql://host:1433/db.dbo.T',
  'odbc://#Source DSN#/dbo.T',
  'hive://warehouse/odd.ops.plain',
  'kafka://broker:9092/odd',
];
const ODD_COLUMNS = ['id', 'Amount', 'geo.lat', 'geo', '`*`', '__proto__', '```a`', ' x ', 'a"b\\', '名前'];
const READERS = ['dashboard://7/odd', 'dashboard://powerbi/Sales Report', 'model://7/churn', 'job://7/odd'];
const WRITERS = [
  'job://7/odd',
  'openlineage://Airflow/a.b',
  'process://datastage/P/Odd',
  'declared://file/0',
];

const dataset = fc.constantFrom(...ODD_DATASETS);
const column = fc.constantFrom(...ODD_COLUMNS);
const none = fc.constant(null);
const flow: fc.Arbitrary<Flow> = fc.oneof(
  ...(
    [
      ['direct', column, dataset, column, fc.constantFrom(null, ...VALUE_TRANSFORMS)],
      ['indirect', column, dataset, none, fc.constantFrom(null, ...USES)],
      ['table', none, dataset, none, none],
      ['read', fc.option(column), fc.constantFrom(...READERS), none, none],
    ] as const
  ).map(([kind, sourceColumn, target, targetColumn, transform]) =>
    fc.record<Flow>({
      kind: fc.constant(kind),
      source: dataset,
      sourceColumn,
      target,
      targetColumn,
      transform,
    }),
  ),
);
const flows = fc.uniqueArray(flow, {
  minLength: 150,
  maxLength: 200,
  selector: (each) => JSON.stringify({ ...each, transform: null }),
});

const tableFlow = (source: string, target: string): Flow => ({
  kind: 'table',
  source,
  sourceColumn: null,
  target,
  targetColumn: null,
  transform: null,
});

/** More sources than one event takes, and a `table` edge beside column edges, as a statement with gaps leaves. */
const WIDE: Flow[] = Array.from({ length: 210 }, (_, at) =>
  tableFlow(`odd.wide.t${at}`, 'odd.wide.all'),
).flatMap((table): Flow[] => [
  table,
  { ...table, kind: 'unexplained' },
  { ...table, kind: 'direct', sourceColumn: 'x', targetColumn: 'x' },
]);

const run = (at: number, source: string): Happening => ({
  is: 'outside run',
  at,
  process: 'openlineage://farm/load',
  target: 'farm.ops.t1',
  flows: [{ kind: 'direct', source, sourceColumn: 'x', targetColumn: 'x', throughView: false, delay: 0 }],
  overwrites: false,
});

/** A table with a live one beyond it is dropped before `at`, and comes back from another source after it. */
const recreatedAround = (at: number): Happening[] => [
  run(march(1, 6), 'farm.ops.t0'),
  { ...run(march(1, 12), 'farm.ops.t1'), target: 'farm.ops.t2' } as Happening,
  { is: 'drop', at: march(1, 20), table: 'farm.ops.t1' },
  run(at + HOUR, 'farm.ops.t3'),
];

/** What was seen through a view comes back as a plain edge, which no view hides later. docs/openlineage.md says so. */
const seenPlainly = (each: Happening[]): Happening[] =>
  JSON.parse(JSON.stringify(each, (key, value) => (key === 'throughView' ? false : value)));
const VIEWED = 4;
const isOfViewed = (edge: object): boolean =>
  Array.from({ length: VIEWED }, (_, number) => new Namespace(number).word).some((word) =>
    JSON.stringify(edge).includes(word),
  );

const world = fc.record({
  histories: fc
    .array(history, { minLength: 10, maxLength: 10 })
    .map((all) => all.map((each, number) => (number < VIEWED ? each : seenPlainly(each)))),
  odd: fc.tuple(...WRITERS.map(() => flows)),
  at: fc.constantFrom(...TIMES.slice(TIMES.length / 2)),
});

async function oddTransforms(headwater: Headwater) {
  const found: string[] = [];
  for await (const { process, target, edges } of await restatements(
    headwater.visible(),
    openLineageInput.parse({}),
  )) {
    if (typeof target === 'string' || !WRITERS.includes(process)) continue;
    for (const { source, ...edge } of edges)
      found.push(JSON.stringify([process, source.name, target.name, edge]));
  }
  return found.sort();
}

test('an export gives an empty store the same edges, and its own store no others', { timeout }, async () => {
  const property = fc.asyncProperty(world, async ({ histories, odd, at }) => {
    const [own, empty] = [await importDesk(HOME_METASTORE), await importDesk(HOME_METASTORE)];
    const writes: Write[] = [
      ...WRITERS.map((process, place) => definitionWrite(process, odd[place], march(1))),
      definitionWrite('process://dbt/wide', WIDE, march(1)),
    ];
    const pieces = [...histories, recreatedAround(at)].flatMap((each, number) =>
      new Namespace(number).enter(piecesOf(each)),
    );
    await deliver(own.headwater, [...pieces, { facts: { writes } }]);
    const edgesOfOwn = () => Promise.all([at, undefined].map((time) => allEdges(own.headwater, time)));
    const before = await edgesOfOwn();
    const transforms = await oddTransforms(own.headwater);
    expect(new Set(before[0].map(({ kind }) => kind)).size).toBe(4);
    expect(transforms.join()).toContain('counted');

    const events = await own.headwater.export('openlineage', { at: formatTime(at) }, 'json');
    empty.save({ 'then.json': events });
    await empty.import();
    expect(await allEdges(empty.headwater)).toEqual(before[0]);
    expect(await oddTransforms(empty.headwater)).toEqual(transforms);

    own.save({ 'then.json': events, 'now.json': await own.headwater.export('openlineage', {}, 'json') });
    await own.import('now.json');
    expect(await edgesOfOwn()).toEqual(before);
    await own.import('then.json');
    const [then, now] = await edgesOfOwn();
    expect(then).toEqual(before[0]);
    expect(now.filter((edge) => !isOfViewed(edge))).toEqual(before[1].filter((edge) => !isOfViewed(edge)));
  });
  await fc.assert(property, runs(1));
});
