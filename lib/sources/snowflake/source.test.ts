import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runs } from '@/test/properties/settings';
import { edgesIn, fuzzFiles, plainContext, readWith } from '@/test/support/fuzz-files';
import { importDesk, lines } from '@/test/support/import-desk';
import { SNOWFLAKE } from './source';

const NOON = Date.UTC(2026, 2, 5, 12);
const DOMAINS: Record<string, string> = { V: 'View', W: 'Kind to come', F: 'Function' };

const named = (name: string) => ({
  objectDomain: DOMAINS[name] ?? 'Table',
  objectId: 1,
  objectName: `D.S.${name}`,
});
/** `Tab` is the table T with the columns a and b. */
const objects = (...all: string[]) =>
  all.map(([name, ...columns]) => ({
    ...named(name),
    columns: columns.map((columnName) => ({ columnName })),
  }));
const sources = (all: string) => all.split(' ').map(([name, columnName]) => ({ ...named(name), columnName }));
const column = (columnName: string, direct: string, base = direct) => ({
  columnName,
  directSources: sources(direct),
  baseSources: sources(base),
});
const into = (name: string, ...columns: object[]) => ({ ...named(name), columns });
const ddl = (name: string, operationType: string, properties = {}) => ({
  ...named(name),
  operationType,
  properties,
});

function row(
  minute: number,
  direct: object[],
  modified: object[] = [],
  { base = direct, defined = null as object | null } = {},
) {
  return {
    QUERY_ID: `01b00000-0000-0000-0000-${String(minute).padStart(12, '0')}`,
    QUERY_START_TIME: `2026-03-05 04:${String(minute).padStart(2, '0')}:00.000 -0800`,
    USER_NAME: 'LOADER',
    DIRECT_OBJECTS_ACCESSED: direct,
    BASE_OBJECTS_ACCESSED: base,
    OBJECTS_MODIFIED: modified,
    OBJECT_MODIFIED_BY_DDL: defined,
  };
}
type Row = Record<string, unknown>;

const jsonLines = (rows: Row[]) => lines(...rows.map((each) => JSON.stringify(each)));
const cell = (value: unknown, indent?: number) =>
  typeof value === 'string' ? value : JSON.stringify(value, null, indent);
const csv = (rows: Row[], write: (value: unknown) => string, delimiter = ',') =>
  lines(
    ...[Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.map(write).join(delimiter)),
  );
const quoted = (value: unknown) => (value === null ? '' : `"${cell(value, 2).replaceAll('"', '""')}"`);
const escaped = (value: unknown) => (value === null ? '\\N' : cell(value).replace(/[\\,]/g, '\\$&'));
const short = (edge: string) =>
  edge.replaceAll('snowflake://acme/', '').replaceAll('D.S.', '').replace('process://snowflake/', '');
const inAcme = { ...plainContext, defaults: { variables: { account: 'ACME.snowflakecomputing.com' } } };

async function read(content: Row[] | string | Buffer, context: typeof plainContext = inAcme) {
  const facts = await readWith(
    SNOWFLAKE,
    { data_0_0_0: Array.isArray(content) ? jsonLines(content) : content },
    context,
  );
  return { ...facts, edges: edgesIn(facts).map(short) };
}

const INSERT = row(0, objects('Tak'), [into('X', column('b', 'Ta'))]);
const HISTORY = [
  INSERT,
  row(1, objects('Vc'), [into('Y', column('d', 'Vc', 'Xb'))], { base: objects('Xb') }),
  row(2, objects('Ue'), [into('X', column('b', 'Ue'))], { defined: ddl('X', 'REPLACE') }),
  row(3, objects('Ydd')),
  row(4, objects('Yd')),
  row(5, [], [], { defined: ddl('Y', 'ALTER', { objectName: { value: 'D.S."Z, new"' } }) }),
];

describe('an export', () => {
  const asText = HISTORY.map((each) =>
    Object.fromEntries(
      Object.entries(each).map(([key, value]) => [key.toLowerCase(), value && cell(value, 2)]),
    ),
  );
  it.each<[string, string | Buffer]>([
    ['Snowsight', csv(HISTORY, quoted)],
    ['a spreadsheet', `\uFEFFAccess history\n\n${csv(HISTORY, quoted, ';')}`.replaceAll('\n', '\r\n')],
    [
      'SnowSQL',
      `* SnowSQL * v1.3.0\nType SQL statements or !help\n${csv(HISTORY, (value) => quoted(value ?? 'NULL'))}6 Row(s) produced. Time Elapsed: 1.2s\nGoodbye!\n`,
    ],
    ['SnowSQL as JSON', JSON.stringify(asText, null, 2)],
    ['COPY INTO, enclosed', csv(HISTORY, (value) => quoted(value && cell(value)))],
    ['COPY INTO', gzipSync(csv(HISTORY, escaped))],
  ])('reads the same from %s', async (_, content) => {
    expect(await read(content)).toEqual(await read(HISTORY));
  });

  it.each([
    '2026-03-05 12:00:00.000 Z',
    '2026-03-05T13:00:00.000000000+01:00',
    '2026-03-05 12:00:00',
    'Thu, 05 Mar 2026 04:00:00 -0800',
    '1772712000.000',
    1772712000000,
  ])('reads the time %s', async (time) =>
    expect((await read([{ ...INSERT, QUERY_START_TIME: time }])).writes[0].firstSeen).toBe(NOON),
  );

  it.each([
    [csv(HISTORY, escaped).replace(/.*\n/, ''), 'HEADER = TRUE'],
    [lines('+----+----+', '| QUERY_ID | OBJECTS_MODIFIED |', '|----+----|'), 'output_format=csv'],
    [jsonLines([{ ...INSERT, QUERY_START_TIME: '03/05/2026 12:00' }]), 'line 1: QUERY_START_TIME'],
    [jsonLines([{ ...INSERT, QUERY_START_TIME: '01.12.2026' }]), '"01.12.2026" is no time such as'],
    [jsonLines([{ ...INSERT, QUERY_ID: null }]), 'line 1 has no QUERY_ID'],
    [csv(HISTORY, quoted).slice(0, -20), 'cut short'],
  ])('is refused with the cause (%#)', (content, cause) => expect(read(content)).rejects.toThrow(cause));

  it('is not a query of the view', async () => {
    expect(
      (
        await read(
          'SELECT query_id,\n  direct_objects_accessed, objects_modified, user_name\nFROM access_history',
        )
      ).records,
    ).toBe(0);
  });

  it('takes the account from a column, a variable or a default, and says which rows it could not read', async () => {
    const own = await read([{ ...INSERT, ORGANIZATION_NAME: 'ORG', ACCOUNT_NAME: 'EU' }]);
    expect([own.writes[0].scope, own.unread]).toEqual(['snowflake://org-eu/D.S.X', []]);
    const none = await read([INSERT, { ...INSERT, OBJECTS_MODIFIED: '[{"obj' }], plainContext);
    expect(none.writes.map(({ scope }) => scope)).toEqual(['snowflake://account/D.S.X']);
    expect(none.unread).toEqual([
      expect.stringMatching(/^Line 2: OBJECTS_MODIFIED/),
      expect.stringContaining('--var account='),
    ]);
  });

  it('survives damage', () =>
    fuzzFiles(SNOWFLAKE, {
      'a.csv': csv(HISTORY, quoted),
      'b.csv': csv(HISTORY, escaped),
      'c.json': jsonLines(HISTORY),
    }));
});

const STAGE = { objectDomain: 'Stage', objectName: 'D.S.IN', stageKind: 'External Named' };

it.each<[string, Row, string[]]>([
  ['a column that feeds none steers', INSERT, ['direct T.a -> X.b', 'indirect T.k -> X', 'table T -> X']],
  [
    'one view is placed over its base',
    HISTORY[1],
    ['direct V.c -> Y.d', 'direct X.b -> V.c', 'table V -> Y', 'table X -> V'],
  ],
  [
    'of two views, neither is',
    row(0, [...objects('Vc', 'Wc'), named('F')], [into('X', column('b', 'Vc Wc', 'Ta'))], {
      base: [...objects('Ta'), named('F')],
    }),
    [
      'direct T.a -> X.b',
      'direct V.c -> X.b',
      'direct W.c -> X.b',
      'table T -> X',
      'table V -> X',
      'table W -> X',
    ],
  ],
  [
    'a query reads a view and its base',
    row(0, objects('Vc'), [], { base: objects('Ta') }),
    ['read T.a -> acme', 'read V.c -> acme', 'table T -> V'],
  ],
  ['a load names no source column', row(0, [STAGE], objects('Xab')), ['table @IN -> X']],
  [
    'an unload to a location loses its credentials',
    row(0, objects('Ta'), [{ location: 'azure://acme.blob.core.windows.net/raw/out/?sig=secret' }]),
    ['table T -> abfss://raw@acme.dfs.core.windows.net/out'],
  ],
  [
    'several outputs are not paired with several inputs',
    row(0, objects('T', 'U'), objects('X', 'Y')),
    ['unpaired T -> acme', 'unpaired U -> acme'],
  ],
  [
    'a swap moves rows',
    row(0, [], [], { defined: ddl('X', 'ALTER', { swapTargetName: 'D.S.T' }) }),
    ['table T -> X'],
  ],
])('%s', async (_, statement, expected) => {
  expect((await read([statement])).edges).toEqual(expected);
});

it('drops a table, and replaces nothing by a record that was cut short', async () => {
  const cut = row(0, [...objects('T'), { objectName: 'TRUNCATED' }], objects('X'), {
    defined: ddl('X', 'REPLACE'),
  });
  expect(
    await read([
      cut,
      row(1, [], [], { defined: ddl('T', 'DROP') }),
      row(2, [], [], { defined: ddl('F', 'DROP') }),
    ]),
  ).toMatchObject({
    writes: [{ replaces: false }],
    drops: [{ dataset: 'snowflake://acme/D.S.T', at: NOON + 60_000 }],
    unread: [expect.stringContaining('cut the record short')],
  });
});

it('shares the flows of the runs of one statement, and tells a day of reads once', async () => {
  const { writes, reads } = await read(
    [0, 1, 2].flatMap((minute) => [{ ...INSERT, QUERY_ID: `q${minute}` }, row(minute, objects('Ta'))]),
  );
  expect([writes.length, new Set(writes.map(({ flows }) => flows)).size]).toEqual([4, 2]);
  expect(reads.map(({ at }) => at)).toEqual([NOON, NOON + 120_000]);
});

it('states the same in any order, and with repeats', async () => {
  const stated = async (rows: Row[]) => {
    const { writes, reads, aliases, attributes } = await read(rows);
    return new Set([...writes, ...reads, ...aliases, ...attributes].map((fact) => JSON.stringify(fact)));
  };
  const expected = await stated(HISTORY);
  const shuffled = fc.shuffledSubarray([...HISTORY, ...HISTORY], { minLength: 2 * HISTORY.length - 1 });
  await fc.assert(
    fc.asyncProperty(shuffled, async (rows) => void expect(await stated(rows)).toEqual(expected)),
    runs(20),
  );
});

it('gives the graph of each time, though the earlier rows come last', async () => {
  const desk = await importDesk();
  desk.save({ 'late.json': jsonLines(HISTORY.slice(2)), 'early.csv': csv(HISTORY.slice(0, 3), quoted) });
  for (const name of ['late.json', 'early.csv']) await desk.import(name, { defaults: inAcme.defaults });
  expect((await desk.edges(NOON + 1000)).map(short)).toEqual(['direct T.a -> X.b', 'indirect T.k -> X']);
  expect((await desk.edges()).map(short)).toEqual([
    'direct U.e -> X.b',
    'direct V.c -> Z, new.d',
    'direct X.b -> V.c',
    'read Z, new.d -> acme',
  ]);
});
