/** Random histories of a few tables, with so few names and times that they keep colliding. */
import fc from 'fast-check';
import { HOUR } from '@/lib/model/time';
import { march } from '@/test/support/notation';

export const TABLES = ['farm.ops.t0', 'farm.ops.t1', 'farm.ops.t2', 'farm.ops.t3'];
export const VIEWS = ['farm.ops.v0', 'farm.ops.v1'];
export const COLUMNS = ['x', 'y'];
const LOCATIONS = [
  { path: 's3://farm/t0', table: TABLES[0] },
  { path: 's3://farm/t1', table: TABLES[1] },
  { path: 's3://farm/t0/inner', table: TABLES[2] },
];
export const PATHS = [...LOCATIONS.map(({ path }) => path), 's3://farm/t0/part'];

/** Some a day apart, and some further than a batch looks back. */
const DAYS = [1, 2, 6, 11];
const WRITE_HOURS = [6, 12];
const LONG_WRITE = 6 * HOUR;

/** Every time at which anything can change. */
export const TIMES = DAYS.flatMap((day) => [0, 2, 4, 5, 6, 12, 18, 20, 21].map((hour) => march(day, hour)));

export const atHours = (...hours: number[]) =>
  fc.constantFrom(...DAYS.flatMap((day) => hours.map((hour) => march(day, hour))));
const rarely = fc.constantFrom(false, false, false, false, true);
const column = fc.constantFrom(...COLUMNS);
const name = fc.constantFrom(...TABLES, TABLES[0], TABLES[0], TABLES[1], ...VIEWS, ...PATHS);

const flow = (...kinds: ('direct' | 'indirect' | 'table')[]) =>
  fc.record({
    kind: fc.constantFrom(...kinds),
    source: name,
    sourceColumn: column,
    targetColumn: column,
    throughView: rarely,
    delay: fc.constantFrom(0, 0, 0, LONG_WRITE),
  });

const statement = fc.record({
  is: fc.constant('statement'),
  at: atHours(...WRITE_HOURS),
  process: fc.constantFrom('job://farm/1', 'job://farm/2'),
  target: name,
  flows: fc.oneof(
    fc.array(flow('direct', 'direct', 'table'), { maxLength: 4 }),
    fc.array(flow('table'), { maxLength: 3 }),
  ),
  /** Null where the query history lacks it. */
  type: fc.constantFrom(null, 'INSERT', 'MERGE', 'CREATE', 'REPLACE', 'REPLACE'),
  failed: rarely,
});

const outsideRun = fc.record({
  is: fc.constant('outside run'),
  at: atHours(...WRITE_HOURS),
  process: fc.constant('openlineage://farm/load'),
  target: fc.constantFrom(...TABLES, ...PATHS),
  flows: fc.array(
    flow('direct', 'indirect', 'table').map((each) => ({ ...each, throughView: false })),
    { minLength: 1, maxLength: 3 },
  ),
  overwrites: fc.boolean(),
});

const readBy = (process: string, source: fc.Arbitrary<string>, throughView: fc.Arbitrary<boolean>) =>
  fc.record({
    is: fc.constant('read'),
    at: atHours(6, 18),
    process: fc.constant(process),
    source,
    column: fc.option(column, { freq: 2 }),
    throughView,
  });

/** A job's flows can hide its read, from when that began. Read in two ways, it would have two beginnings. */
const read = fc.oneof(
  readBy('job://farm/1', fc.constantFrom(...TABLES, ...VIEWS), fc.constant(false)),
  readBy('dashboard://farm/1', name, fc.boolean()),
);

const listing = fc.record({
  is: fc.constant('listing'),
  at: atHours(5, 21),
  complete: rarely.map((incomplete) => !incomplete),
  lacks: fc.subarray([...TABLES, ...VIEWS], { maxLength: 3 }),
  recreated: fc.option(fc.record({ table: fc.constantFrom(...TABLES), at: atHours(2) }), { freq: 2 }),
});

const drop = fc.record({ is: fc.constant('drop'), at: atHours(4, 20), table: fc.constantFrom(...TABLES) });

const location = fc.constantFrom(...LOCATIONS).map((each) => ({ is: 'location' as const, ...each }));

const happening = fc.oneof(
  { arbitrary: statement, weight: 12 },
  { arbitrary: outsideRun, weight: 3 },
  { arbitrary: read, weight: 3 },
  { arbitrary: listing, weight: 2 },
  { arbitrary: drop, weight: 1 },
  { arbitrary: location, weight: 3 },
);

export type Happening = typeof happening extends fc.Arbitrary<infer Value> ? Value : never;
export type Of<Kind extends Happening['is']> = Extract<Happening, { is: Kind }>;
export type Write = Of<'statement' | 'outside run'>;

export const only = <Kind extends Happening['is']>(history: Happening[], ...kinds: Kind[]) =>
  history.filter((each): each is Of<Kind> => (kinds as string[]).includes(each.is));

/** No view selects from itself. A catalog has one state at a time, and lists no table before its creation. */
function possible(history: Happening[]): Happening[] {
  return history.flatMap((each): Happening[] => {
    if (each.is === 'statement' && VIEWS.includes(each.target)) {
      return [{ ...each, flows: each.flows.filter((flow) => flow.source !== each.target) }];
    }
    if (each.is !== 'listing') return [each];
    if (only(history, 'listing').find(({ at }) => at === each.at) !== each) return [];
    const { recreated, at, lacks } = each;
    return [
      {
        ...each,
        recreated: recreated && recreated.at < at && !lacks.includes(recreated.table) ? recreated : null,
      },
    ];
  });
}

export const history = fc.array(happening, { maxLength: 24, size: 'max' }).map(possible);

/** The times of a write's first and last row. */
export function spanOf({ at, flows }: Write) {
  const delays = flows.length > 0 ? flows.map((flow) => flow.delay) : [0];
  return { first: at + Math.min(...delays), last: at + Math.max(...delays) };
}
