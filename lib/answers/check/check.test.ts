import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHECK } from '@/lib/answers/shapes/check';
import { checkStore, showChange, showFindings, typed } from '@/test/support/check-store';
import { declare, sqlFile } from '@/test/support/export-files';
import { gapKinds, march } from '@/test/support/notation';
import { runEvent } from '@/test/support/run-events';
import { dashboard, job, noEntity, notebook, ran, read, run, write } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const DAY = march(1);
const asView = { target_type: 'VIEW' };
const ORDERS = 'id int; amount decimal(10,0); state string; spare string; geo struct<lat:float,lon:float>';

const LOAD =
  "CREATE OR REFRESH STREAMING TABLE farm.code.load AS SELECT *, now() AS at FROM STREAM read_files('/Volumes/farm/in/box')";
const PARSED = 'CREATE OR REPLACE VIEW farm.code.parsed AS SELECT body.* FROM farm.code.load';
const sums = (total: string, day = 'CAST(at AS date)') =>
  `CREATE OR REPLACE TABLE farm.code.sums AS SELECT ${total} AS total, ${day} AS day FROM farm.code.parsed`;

const facts = [
  // src.feed -> raw.orders -> clean.orders (all but `spare`) -> mart.sales -> a dashboard
  typed('src.feed', 'id int; cents int; state string'),
  typed('raw.orders', ORDERS),
  typed('clean.orders', 'id int; amount decimal(10,0); state string; geo struct<lat:float,lon:float>'),
  typed('mart.sales', 'total decimal(20,0)'),
  write(DAY, ['src.feed#id -> raw.orders#id', 'src.feed#cents -> raw.orders#amount'], job('load')),
  write(
    DAY,
    ['id', 'amount', 'geo'].map((name) => `raw.orders#${name} -> clean.orders#${name}`),
    job('clean'),
  ),
  write(DAY, 'clean.orders#amount -> mart.sales#total', { ...notebook('viewer'), ...asView }),
  read(DAY, 'mart.sales#total', dashboard('sales')),

  typed(
    'use.t',
    'joined int; shown int; queried int; own int; copy int; dead int; staged int; adhoc int; free int',
  ),
  declare('joins', ['use.t#joined ~> use.joiner']),
  read(DAY, 'use.t#shown', dashboard('shown')),
  read(DAY, 'use.t#queried', notebook('analysis')),
  write(DAY, 'use.t#own -> use.t#copy', job('merge')),
  read(DAY, 'use.t#own', job('merge')),
  write(DAY, 'src.feed#state -> use.t#adhoc', noEntity),
  read(DAY, 'use.t#adhoc', noEntity),
  write(DAY, 'use.t#dead -> use.dropped#x', job('old')),
  write(DAY, ['use.t#staged -> use.scratch#x'], job('stage')),
  write(DAY, ['use.scratch#x -> use.kept#x'], job('stage')),
  run('DROP', march(3), 'use.dropped'),
  run('DROP', march(3), 'use.scratch'),
  read(DAY, ['use.café#x', 'use.cafe\u0301#x'], notebook('accents')),
  read(DAY, 'use.t', notebook('count')),
  write(DAY, 'use.v#x', { ...notebook('peek'), ...asView }),
  write(DAY, 'src.feed#state -> use.v#x', { ...notebook('peek'), ...asView }),
  read(DAY, 'use.v#x', notebook('peek')),

  typed('vague.t', 'a int; b int'),
  write(DAY, 'vague.t => vague.copy', job('python')),
  read(DAY, 'vague.t', dashboard('vague')),
  runEvent(DAY, [], { job: 'mixer', inputs: ['vague.t', 'vague.u'], outputs: ['vague.x', 'vague.y'] }),

  // Known from lineage alone.
  write(DAY, ['bare.a#x -> bare.b#x', 'bare.a#y -> bare.b#y'], job('b')),
  write(DAY, ['bare.b#x -> bare.c#x', 'bare.b#y -> bare.c#y'], job('c')),
  write(DAY, 'bare.a#x -> bare.b__dbt_tmp#x', job('b')),

  // Known from their SQL alone.
  sqlFile(
    'code',
    [
      LOAD,
      PARSED,
      sums('sum(n)'),
      'CREATE VIEW farm.code.last AS SELECT total, day FROM farm.code.sums',
    ].join(';'),
  ),
  sqlFile(
    'idle',
    'CREATE VIEW farm.code.ids AS WITH o AS (SELECT id, cents FROM farm.code.idle) SELECT id FROM o',
  ),
  write(DAY, 'code.load#at -> code.late#at', job('late')),
  ran(DAY, 'CREATE OR REPLACE TABLE farm.ran.b AS SELECT x::decimal(9,2) AS x, y FROM farm.ran.a', [
    'ran.a#x -> ran.b#x',
    'ran.a#y -> ran.b#y',
  ]),
  write(DAY, ['ran.b#x -> ran.c#x', 'ran.b#y -> ran.c#y'], job('c')),
  write(DAY, ['bare.a#x -> bare.m#x', 'bare.a#y -> bare.m#made'], job('m')),
  write(DAY, ['bare.m#x -> bare.n#x', 'bare.m#made -> bare.n#made'], job('n')),

  typed('open.t', 'id int; pay int'),
  typed('open.star', 'id int; salary int'),
  typed('vault.staff', 'id int; salary int'),
  write(DAY, ['open.t#pay -> vault.staff#salary', 'open.t#pay -> open.u#pay'], job('hr')),
  write(DAY, 'vault.staff#salary -> open.star#salary', job('hr')),
  read(DAY, 'open.star#salary', notebook('pay')),
  read(DAY, 'vault.staff#salary', dashboard('payroll')),
];

let store: Awaited<ReturnType<typeof checkStore>>;
beforeAll(async () => void (store = await checkStore(facts)));
afterAll(() => store.headwater.close());

type Row = [title: string, sql: string | string[], ...findings: string[]];

/** Every row is checked in full, so its verdict follows from its findings. */
const holds = (rows: Row[]) =>
  test.each(rows)('%s', async (_, sql, ...findings) => {
    const answer = CHECK.output.parse(await store.check(sql));
    expect([showFindings(answer), answer.unchecked]).toEqual([findings, []]);
    expect(answer.verdict).toBe(findings.length > 0 ? 'fail' : 'pass');
  });

const DROP = 'ALTER TABLE raw.orders DROP COLUMN amount';
const DROPPED = 'drop raw.orders.amount: clean.orders';
const raw = (amount: string, start = 'CREATE OR REPLACE TABLE raw.orders') =>
  `${start} AS SELECT id, ${amount} state, '' AS spare, named_struct('lat', 1) AS geo FROM src.feed`;
const clean = (list: string, rest = '') =>
  `CREATE OR REPLACE TABLE clean.orders AS SELECT ${list} FROM raw.orders ${rest}`;
const CONSTANT = 'id, 0 AS amount, state, geo';

describe('a column is dropped by', () =>
  holds([
    ['DROP COLUMN', DROP, DROPPED],
    ['DROP alone', 'ALTER TABLE raw.orders DROP IF EXISTS amount', DROPPED],
    ['the same in another case', 'alter table FARM.RAW.`Orders` drop columns (AMOUNT, spare)', DROPPED],
    [
      'REPLACE COLUMNS',
      'ALTER TABLE raw.orders REPLACE COLUMNS (id integer, geo struct<lat:float,lon:float>)',
      DROPPED,
    ],
    ['DROP TABLE', 'DROP TABLE IF EXISTS raw.orders', 'drop raw.orders: clean.orders'],
    ['DROP VIEW', 'DROP VIEW mart.sales', 'drop mart.sales: dashboard://farm/sales'],
    [
      'a table rename',
      'ALTER TABLE raw.orders RENAME TO old',
      'rename raw.orders to farm.raw.old: clean.orders',
    ],
    ['CREATE OR REPLACE', raw(''), DROPPED],
    ['a materialized view', raw('', 'CREATE OR REFRESH MATERIALIZED VIEW raw.orders'), DROPPED],
    ['a streaming table', raw('', 'CREATE OR REFRESH STREAMING TABLE raw.orders'), DROPPED],
    [
      'ALTER VIEW AS',
      'ALTER VIEW mart.sales AS SELECT id FROM clean.orders',
      'drop mart.sales.total: dashboard://farm/sales',
    ],
    [
      'DROP and a CREATE without it',
      `DROP TABLE raw.orders; ${raw('', 'CREATE TABLE IF NOT EXISTS raw.orders')}`,
      DROPPED,
    ],
    [
      'a table swapped in',
      [raw('', 'CREATE TABLE raw.next'), 'DROP TABLE raw.orders', 'ALTER TABLE raw.next RENAME TO orders'],
      DROPPED,
    ],
    [
      'a clone',
      'CREATE OR REPLACE TABLE mart.sales CLONE src.feed',
      'drop mart.sales.total: dashboard://farm/sales',
    ],
    ['an ALTER in a file before the definition', [DROP, raw('cents AS amount,')], DROPPED],
    ['a name in IDENTIFIER', "ALTER TABLE raw.orders DROP COLUMN IDENTIFIER('amount')", DROPPED],
    ['EXECUTE IMMEDIATE', `EXECUTE IMMEDIATE '${DROP}'`, DROPPED],
  ]));

describe('nothing is dropped by', () =>
  holds([
    ['INSERT', 'INSERT OVERWRITE raw.orders (id) SELECT id FROM src.feed'],
    [
      'MERGE',
      'MERGE INTO raw.orders t USING src.feed s ON t.id = s.id WHEN MATCHED THEN UPDATE SET state = s.state',
    ],
    ['TRUNCATE', 'TRUNCATE TABLE raw.orders'],
    ['DROP CONSTRAINT', 'ALTER TABLE raw.orders DROP CONSTRAINT amount'],
    ['DROP PARTITION', 'ALTER TABLE raw.orders DROP IF EXISTS PARTITION (amount = 1)'],
    ['IF NOT EXISTS', 'CREATE TABLE IF NOT EXISTS raw.orders (id string)'],
    ['the same of a streaming table', raw('', 'CREATE STREAMING TABLE IF NOT EXISTS raw.orders')],
    ['another order and case', clean('GEO, state, amount AS Amount, id')],
    ['a rename to another case', 'ALTER TABLE raw.orders RENAME COLUMN amount TO AMOUNT'],
    [
      'a rename and its undoing',
      'ALTER TABLE raw.orders RENAME COLUMN amount TO a; ALTER TABLE raw.orders RENAME COLUMN a TO amount',
    ],
    ['DROP and CREATE', `DROP TABLE raw.orders; ${raw('cents AS amount,', 'CREATE TABLE raw.orders')}`],
    [
      'the same in two files, with a reader first',
      [clean('*'), 'DROP TABLE raw.orders', raw('cents AS amount,')],
    ],
    ['DROP and ADD COLUMN', `${DROP}; ALTER TABLE raw.orders ADD COLUMN amount decimal`],
    [
      'a rename with a view in its place',
      ['ALTER TABLE raw.orders RENAME TO o; CREATE VIEW raw.orders AS SELECT * FROM raw.o'],
    ],
    [
      'a temporary view of the name',
      'USE raw; CREATE TEMPORARY VIEW orders AS SELECT 1 AS a; DROP VIEW orders',
    ],
    ['dropping a staging table', 'DROP TABLE bare.b__dbt_tmp'],
    ['dropping what is gone', 'DROP TABLE IF EXISTS use.scratch'],
    ['an empty file', ''],
  ]));

describe('a rename is told', () =>
  holds([
    [
      'of RENAME COLUMN',
      'ALTER TABLE raw.orders RENAME COLUMN amount TO net',
      'rename raw.orders.amount to net: clean.orders',
    ],
    [
      'of a new name with the same sources',
      raw('cents / 100 AS net,'),
      'rename raw.orders.amount to net: clean.orders',
    ],
    ['not of one with other sources', raw('cents + id AS net,'), DROPPED],
    ['nor of two that could be it', raw('cents AS net, cents AS gross,'), DROPPED],
  ]));

describe('types', () =>
  holds([
    [
      'ALTER COLUMN',
      'ALTER TABLE raw.orders ALTER COLUMN id TYPE bigint',
      'retype raw.orders.id to bigint: clean.orders',
    ],
    ['to the same type', 'ALTER TABLE raw.orders ALTER COLUMN id TYPE INTEGER'],
    [
      'a cast',
      raw('CAST(cents AS decimal(12, 2)) AS amount,'),
      'retype raw.orders.amount to decimal(12, 2): clean.orders',
    ],
    [
      'a cast in a CTE',
      'CREATE OR REPLACE VIEW mart.sales AS WITH c AS (SELECT amount::string AS total FROM clean.orders) SELECT total FROM c',
      'retype mart.sales.total to string: dashboard://farm/sales',
    ],
    [
      'a cast written as a function',
      raw('string(cents) AS amount,'),
      'retype raw.orders.amount to string: clean.orders',
    ],
    ['a cast to the same type', raw('cents::NUMERIC AS amount,')],
    ['a cast inside an expression', raw('CAST(cents AS double) * 2 AS amount,')],
    [
      'a cast in an INSERT',
      'INSERT INTO raw.orders (amount) SELECT CAST(cents AS string) AS amount FROM src.feed',
    ],
    [
      'a list in other words',
      'CREATE OR REPLACE TABLE raw.orders (id INTEGER, amount DEC, geo STRUCT< lat: REAL, lon: FLOAT >)',
    ],
    [
      'a column added again as another type',
      `${DROP}; ALTER TABLE raw.orders ADD COLUMN amount string`,
      'retype raw.orders.amount to string: clean.orders',
    ],
    [
      'a struct without a field',
      'CREATE OR REPLACE TABLE raw.orders (id int, amount decimal, geo struct<lat:float>)',
      'retype raw.orders.geo to struct<lat:float>: clean.orders',
    ],
    [
      'a dropped field',
      'ALTER TABLE raw.orders DROP COLUMN geo.lat',
      'drop raw.orders.geo.lat: clean.orders',
    ],
    [
      'a renamed field',
      'ALTER TABLE raw.orders RENAME COLUMN geo.lat TO y',
      'rename raw.orders.geo.lat to y: clean.orders',
    ],
    [
      'a retyped field',
      'ALTER TABLE raw.orders ALTER COLUMN geo.lat TYPE double',
      'retype raw.orders.geo.lat to double: clean.orders',
    ],
    ['a field retyped to the same', 'ALTER TABLE raw.orders ALTER COLUMN geo.lat TYPE real'],
    ['an added field', 'ALTER TABLE raw.orders ADD COLUMN geo.height float'],
    [
      'a field dropped and added again',
      'ALTER TABLE raw.orders DROP COLUMN geo.lat; ALTER TABLE raw.orders ADD COLUMN geo.lat float',
    ],
  ]));

const SALES_LOST = 'drop clean.orders.amount: mart.sales';

describe('the files count together', () =>
  holds([
    ['a dependant rewritten without the column', [clean(CONSTANT), DROP]],
    [
      'one rewritten for the new name',
      [clean('id, net AS amount, state, geo'), 'ALTER TABLE raw.orders RENAME COLUMN amount TO net'],
    ],
    ['one that still selects it', [clean('id, amount, state, geo'), DROP], DROPPED],
    ['one that still filters by it', [clean(CONSTANT, 'o WHERE o.amount > 0'), DROP], DROPPED],
    ['one that names it before the drop', `${clean('id, amount, state, geo')}; ${DROP}`, DROPPED],
    [
      'one that names it beside an unknown table',
      [clean('o.id, amount, o.geo', 'o, far.away'), DROP],
      DROPPED,
    ],
    [
      'one that names only another that goes',
      [clean('0 AS id, amount, geo'), 'ALTER TABLE raw.orders DROP COLUMNS (id, amount)'],
      DROPPED,
    ],
    [
      'one that still names a retyped column',
      [clean('id, amount, geo'), 'ALTER TABLE raw.orders ALTER id TYPE long'],
      'retype raw.orders.id to long: clean.orders',
    ],
    ['a * passes the loss on', [clean('*'), DROP], SALES_LOST],
    [
      'a chain that is mended to its end',
      ['CREATE OR REPLACE VIEW mart.sales AS SELECT sum(id) AS total FROM clean.orders', clean('*'), DROP],
    ],
    ['a dependant that is dropped', [DROP, 'DROP TABLE clean.orders'], 'drop clean.orders: mart.sales'],
    [
      'one that is only renamed',
      ['DROP VIEW mart.sales', 'ALTER TABLE clean.orders RENAME TO o', DROP],
      'drop mart.sales: dashboard://farm/sales',
      DROPPED,
    ],
    ['INSERT OVERWRITE rewrites', [DROP, 'INSERT OVERWRITE clean.orders (id) SELECT id FROM raw.orders']],
    ['INSERT INTO does not', [DROP, 'INSERT INTO clean.orders (id) SELECT id FROM raw.orders'], DROPPED],
    ['nor does TRUNCATE', [DROP, 'TRUNCATE TABLE clean.orders'], DROPPED],
    ['nor a list of columns', [DROP, 'CREATE OR REPLACE TABLE clean.orders (amount decimal)'], DROPPED],
    [
      'a later INSERT that names it',
      [DROP, `${clean(CONSTANT)}; INSERT INTO clean.orders (id) SELECT amount FROM raw.orders`],
      DROPPED,
    ],
    [
      'a use that only the SQL shows',
      ['ALTER TABLE raw.orders DROP COLUMN spare', clean(CONSTANT, "WHERE spare > ''")],
      'drop raw.orders.spare: clean.orders',
    ],
    [
      'a new view that names it',
      ['ALTER TABLE raw.orders DROP COLUMN spare', 'CREATE VIEW mart.new AS SELECT spare FROM raw.orders'],
      'drop raw.orders.spare: mart.new',
    ],
    [
      'a copy that is taken first',
      ['CREATE TABLE raw.saved AS SELECT spare FROM raw.orders', 'ALTER TABLE raw.orders DROP COLUMN spare'],
    ],
    [
      'a reader moved to a renamed table',
      ['ALTER TABLE raw.orders RENAME TO o', 'CREATE OR REPLACE TABLE clean.orders AS SELECT * FROM raw.o'],
    ],
  ]));

const maybe = (sql: string, otherwise = '') =>
  `BEGIN IF rand() > 0.5 THEN ${sql}; ${otherwise && `ELSE ${otherwise};`} END IF; END`;

describe('a statement that may not run', () =>
  holds([
    ['breaks', maybe(DROP), DROPPED],
    ['breaks in either branch', maybe(raw(''), raw('cents AS amount,')), DROPPED],
    [
      'does not restore',
      `DROP TABLE raw.orders; ${maybe(raw('cents AS amount,'))}`,
      'drop raw.orders: clean.orders',
    ],
    ['but for what it dropped itself', maybe(`DROP TABLE raw.orders; ${raw('cents AS amount,')}`)],
    ['does not mend', [DROP, maybe(clean(CONSTANT))], DROPPED],
    ['is undone by one that does run', `${maybe(raw(''), raw(''))}; ${raw('cents AS amount,')}`],
  ]));

const dropOf = (column: string) => `ALTER TABLE use.t DROP COLUMN ${column}`;

describe('dependants', () => {
  holds([
    ['a join', dropOf('joined'), 'drop use.t.joined: use.joiner'],
    ['a dashboard', dropOf('shown'), 'drop use.t.shown: dashboard://farm/shown'],
    ['a notebook', dropOf('queried'), 'drop use.t.queried: notebook://farm/analysis'],
    [
      'a view that only names it',
      'ALTER TABLE code.idle DROP COLUMN cents',
      'drop code.idle.cents: code.ids',
    ],
    ['which survives a new type', 'ALTER TABLE code.idle ALTER COLUMN cents TYPE string'],
    ["not the table's own writer", dropOf('own')],
    ['ad hoc statements, though others wrote it', dropOf('adhoc'), 'drop use.t.adhoc: query://farm/adhoc'],
    [
      "a view's reader, under whom its lineage was recorded",
      'DROP VIEW use.v',
      'drop use.v: notebook://farm/peek',
    ],
    ['not a gone table', dropOf('dead')],
    ['but one that a live table is filled through', dropOf('staged'), 'drop use.t.staged: use.scratch'],
    [
      'those whose columns are unknown',
      'ALTER TABLE vague.t DROP COLUMN a',
      'drop vague.t.a: dashboard://farm/vague?, openlineage://farm/mixer?, vague.copy?',
    ],
    ['but not of a column that the table lacks', 'ALTER TABLE vague.t DROP COLUMN IF EXISTS c'],
  ]);

  test('a query that names no column depends on the table alone', async () => {
    const answer = await store.check(dropOf('free'));
    expect([answer.verdict, answer.without_dependants.map(showChange)]).toEqual([
      'pass',
      ['drop use.t.free'],
    ]);
    expect(gapKinds(answer)).toEqual(['table_only', 'join_use_unknown']);
    expect(showFindings(await store.check('DROP TABLE use.t'))[0]).toContain('notebook://farm/count');
  });

  test('a finding has its place, its dependants’ columns, and what lies further down', async () => {
    const answer = await store.check([`-- Tidy up\n${DROP}`, `\n\n${clean('id, amount, geo')}`]);
    expect(answer.findings).toMatchObject([
      {
        file: '1.sql',
        line: 2,
        dependants: [{ via: 'direct', columns: ['amount'], still_used: { file: '2.sql', line: 3 } }],
      },
    ]);
    expect(answer.impact).toMatchObject([
      { consumers: [{ name: 'dashboard://farm/sales', severity: 'stale' }] },
    ]);
  });
});

describe('without a schema', () => {
  holds([
    [
      'the columns in lineage count',
      'CREATE OR REPLACE TABLE bare.b AS SELECT x FROM bare.a',
      'drop bare.b.y: bare.c',
    ],
    ['also for REPLACE COLUMNS', 'ALTER TABLE bare.b REPLACE COLUMNS (x int)', 'drop bare.b.y: bare.c'],
    [
      'ALTER … TYPE is a retype',
      'ALTER TABLE bare.b ALTER COLUMN x TYPE int',
      'retype bare.b.x to int: bare.c',
    ],
  ]);

  test('a cast is a gap', async () => {
    const { verdict, gaps } = await store.check(
      'CREATE OR REPLACE TABLE bare.b AS SELECT x::int AS x, y FROM bare.a',
    );
    expect([verdict, gaps.at(-1)?.examples]).toEqual(['pass', [{ source: null, target: 'farm.bare.b.x' }]]);
  });

  describe('a cast is compared with the live SQL', () =>
    holds([
      ['an unchanged file', sums('sum(n)')],
      ['a new cast', sums('sum(n)::string'), 'retype code.sums.total to string: code.last'],
      ['another expression in the same cast', sums('sum(n)', 'date(now())')],
      [
        'a statement that ran',
        'CREATE OR REPLACE TABLE ran.b AS SELECT CAST(x AS DEC(9, 2)) AS x, y FROM ran.a',
      ],
      [
        'the same with other casts',
        'CREATE OR REPLACE TABLE ran.b AS SELECT x::int AS x, y::int AS y FROM ran.a',
        'retype ran.b.x to int: ran.c',
        'retype ran.b.y to int: ran.c',
      ],
      ['not a list of columns', 'CREATE OR REPLACE TABLE ran.b (x decimal(9,2), y int)'],
    ]));

  const STAR = 'CREATE OR REPLACE TABLE bare.b AS SELECT * FROM bare.a';
  describe('* gives what it gave before', () =>
    holds([
      ['over the table that fills it', STAR],
      [
        'but for what that loses',
        [STAR, 'ALTER TABLE bare.a DROP COLUMN y'],
        'drop bare.a.y: bare.m',
        'drop bare.b.y: bare.c',
      ],
      ['or is excepted', STAR.replace('*', '* EXCEPT (y)'), 'drop bare.b.y: bare.c'],
      ['or was computed', STAR.replace('bare.b', 'bare.m'), 'drop bare.m.made: bare.n'],
      ['over files', LOAD],
      [
        'but for what was listed beside it',
        LOAD.replace(', now() AS at', ''),
        'drop code.load.at: code.late, code.parsed?',
      ],
      [
        'over files that lineage does not know',
        'CREATE OR REPLACE TABLE bare.a AS SELECT * FROM json.`s3://box/in`',
      ],
      ['over a struct', PARSED],
      ['and does not matter without dependants', 'CREATE OR REPLACE TABLE bare.c AS SELECT * FROM far.away'],
    ]));
});

const STREAM = 'CREATE OR REFRESH STREAMING TABLE clean.orders';
const flow = (list: string) =>
  `CREATE FLOW f AS INSERT INTO clean.orders BY NAME SELECT ${list} FROM STREAM raw.orders`;

describe('a streaming table has the columns of its flows', () =>
  holds([
    ['which may be in other files', STREAM],
    ['as may one that fills the rest', [flow('id, amount, geo'), STREAM]],
    ['but not one that they cease to fill', [flow('id, geo'), STREAM], SALES_LOST],
  ]));

test.each([
  'ALTER TABLE orders ADD COLUMN x int; ALTER TABLE ${env}.raw.orders SET TBLPROPERTIES (a = 1)',
  'CREATE TABLE IF NOT EXISTS orders (x int)',
  'CALL raw.tidy()',
  'INSERT INTO farm.mart.sales SELECT price FROM farm.raw.orders',
  '-- Databricks notebook source\n-- MAGIC %run ./setup',
])('what holds no breaking SQL passes, with a gap: %s', async (sql) => {
  const { verdict, gaps } = await store.check(sql);
  expect([verdict, gaps.flatMap(({ examples }) => examples)[0]?.target]).toEqual([
    'pass',
    expect.stringMatching(/^1\.sql:/),
  ]);
});

describe('what cannot be checked never passes', () => {
  test.each([
    ['ALTER TABLE raw.orders DROP COLUM (', 'could not be read'],
    ['CREATE OR REPLACE TABLE raw.orders AS SELECT * FROM far.away', 'keeps id, amount'],
    ['CREATE OR REPLACE TABLE bare.b AS SELECT * FROM json.`s3://box/in`', 'keeps x, y'],
    ['ALTER TABLE ${env}.raw.orders RENAME COLUMN id TO n', 'has no value'],
    ['ALTER TABLE IDENTIFIER(:name) DROP COLUMN id', 'run time'],
    ['ALTER TABLE raw.orders DROP COLUMN IDENTIFIER(:name)', 'run time'],
    ['ALTER TABLE raw.orders DROP COLUMN ${name}', 'has no value'],
    ['ALTER TABLE orders REPLACE COLUMNS (id int)', 'no default catalog'],
    ['ALTER TABLE orders DROP COLUMN amount', 'no default catalog'],
    ['DROP TABLE ${env}.raw.orders', 'has no value'],
    ['DROP TABLE IDENTIFIER(:name)', 'run time'],
    ['EXECUTE IMMEDIATE :text', 'run time'],
    ['DROP SCHEMA raw CASCADE', 'raw'],
  ])('%s', async (sql, cause) => {
    const answer = await store.check(`SELECT 1;\n${sql}`);
    expect(answer.unchecked).toMatchObject([{ line: 2, message: expect.stringContaining(cause) }]);
    expect([answer.verdict, answer.summary]).toEqual(['incomplete', expect.stringMatching(/^Not all/)]);
  });

  test('the other statements are still checked', async () => {
    const answer = await store.check(`SELEC 1; ${DROP}`);
    expect([answer.verdict, showFindings(answer), answer.unchecked.length]).toEqual(['fail', [DROPPED], 1]);
  });

  test('defaults and variables complete a name', async () => {
    const more = { schema: 'raw', variables: { table: 'orders' } };
    expect(showFindings(await store.check('ALTER TABLE ${table} DROP COLUMN amount', more))).toEqual([
      DROPPED,
    ]);
  });

  test('a rewrite that reads an incomplete name mends nothing', async () => {
    const answer = await store.check([
      DROP,
      `CREATE OR REPLACE TABLE clean.orders AS SELECT ${CONSTANT} FROM orders`,
    ]);
    expect(showFindings(answer)).toEqual([DROPPED]);
  });

  test('a new table has nothing to lose, and is a gap', async () => {
    const answer = await store.check('CREATE TABLE raw.new AS SELECT * FROM far.away');
    expect([answer.verdict, gapKinds(answer)]).toEqual(['pass', ['unknown_table']]);
  });

  test('an empty store has nothing to compare with', async () => {
    const empty = await checkStore([]);
    expect((await empty.check(DROP).finally(() => empty.headwater.close())).verdict).toBe('incomplete');
  });
});

describe('an acknowledgement', () => {
  const RETYPE = 'ALTER TABLE open.t ALTER COLUMN pay TYPE bigint';
  const entry = { name: 'FARM.open.t.`pay`', change: 'retype', to: 'LONG', dependants: 2, reason: 'Agreed' };

  test('matches a name in either Unicode form', async () => {
    const [composed, decomposed] = ['é', 'e\u0301'];
    for (const [inSql, inEntry] of [
      [composed, decomposed],
      [decomposed, composed],
    ]) {
      const acknowledged = [
        { ...entry, name: `farm.use.\`caf${inEntry}\`.x`, change: 'rename', to: inEntry },
      ];
      const sql = `ALTER TABLE use.\`caf${inSql}\` RENAME COLUMN x TO \`${inSql}\``;
      expect((await store.check(sql, { acknowledged })).findings).toMatchObject([{ acknowledged: 'Agreed' }]);
    }
  });

  test('lets its own change pass, however it is spelt', async () => {
    expect(await store.check(RETYPE, { acknowledged: [entry] })).toMatchObject({
      verdict: 'pass',
      findings: [{ acknowledged: 'Agreed' }],
      stale_acknowledgements: [],
      impact: [],
    });
  });

  test.each([
    [{ to: 'string' }, 'another change'],
    [{ change: 'drop', to: undefined }, 'another change'],
    [{ name: 'farm.open.t' }, 'No finding'],
    [{ dependants: 1 }, 'there are now 2'],
  ])('covers no other, and is then stale: %o', async (other, cause) => {
    expect(await store.check(RETYPE, { acknowledged: [{ ...entry, ...other }] })).toMatchObject({
      verdict: 'fail',
      stale_acknowledgements: [{ message: expect.stringContaining(cause) }],
    });
  });
});

describe('a restricted viewer', () => {
  const check = (sql: string | string[]) => store.check(sql, {}, restrictedTo(['farm.open']));

  test('has hidden dependants counted, and none named', async () => {
    const answer = await check('ALTER TABLE open.t DROP COLUMN pay');
    expect([showFindings(answer), answer.findings[0].total]).toEqual([
      ['drop open.t.pay: open.u, hidden'],
      2,
    ]);
    expect(JSON.stringify(answer)).not.toMatch(/vault|staff|payroll/);
  });

  test.each([
    'DROP TABLE vault.?',
    'ALTER TABLE vault.? REPLACE COLUMNS (id int)',
    'CREATE OR REPLACE TABLE vault.? AS SELECT 1 AS id',
    'CREATE TABLE IF NOT EXISTS vault.? (id int)',
    'CREATE OR REPLACE TABLE open.star AS SELECT * FROM vault.?',
    'CREATE OR REPLACE TABLE open.star AS SELECT * FROM vault.? JOIN open.t USING (id) WHERE nope',
    'ALTER TABLE open.t DROP COLUMN pay; DROP TABLE vault.?; DROP TABLE open.u',
  ])('gets one reply about a hidden table and an unknown one, and no pass: %s', async (sql) => {
    const replyAbout = async (table: string) =>
      JSON.stringify({ ...(await check(sql.replace('?', table))), at: '' }).replaceAll(table, '?');
    const reply = await replyAbout('staff');
    expect(reply).toBe(await replyAbout('other'));
    expect(JSON.parse(reply).verdict).not.toBe('pass');
  });

  test.each(['CREATE TABLE open.new AS SELECT 1 AS id', 'DROP TABLE IF EXISTS open.new'])(
    'may name an unknown table under their own prefix: %s',
    async (sql) => {
      expect((await check(sql)).verdict).toBe('pass');
    },
  );
});

test('far down a wide lineage, the impact is left to its own question', async () => {
  const edges = Array.from({ length: 2001 }, (_, number) => `hub.b#x -> hub.t${number}#x`);
  const wide = await checkStore([declare('wide', ['hub.a#x -> hub.b#x', ...edges])]);
  const answer = await wide.check('DROP TABLE hub.a').finally(() => wide.headwater.close());
  expect([showFindings(answer), answer.impact, gapKinds(answer)]).toEqual([
    ['drop hub.a: hub.b'],
    [],
    ['depth_limit'],
  ]);
});

test('too many files, and too much text, are refused', async () => {
  await expect(store.check(Array(2001).fill(''))).rejects.toThrow('2000');
  await expect(store.check(Array(3).fill(' '.repeat(4e6)))).rejects.toThrow('characters in all');
});
