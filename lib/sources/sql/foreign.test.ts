import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Derivation } from '@/lib/model/derivation';
import { runs } from '@/test/properties/settings';
import { plainContext } from '@/test/support/fuzz-files';
import { deriveQuery, readForeignSql, type Dialect, type ForeignSql } from './foreign';

function speaking(dialect: Dialect, more: Partial<ForeignSql> = {}): ForeignSql {
  return { dialect, nameOf: (parts, link) => `${parts.join('|')}${link ? `@${link}` : ''}`, ...more };
}

/** `column<table.source`, with `~` where the value is changed. */
function summary({ columns, uses, gaps }: Derivation): string {
  const made = columns.map(({ name, sources }) => {
    const from = sources.map(
      ({ dataset, column, transform }) => `${transform === 'copied' ? '' : '~'}${dataset}.${column}`,
    );
    return `${name}<${from.sort().join('+')}`;
  });
  return [
    ...made,
    ...uses.map(({ dataset, column, use }) => `${use}:${dataset}.${column}`).sort(),
    ...gaps,
  ].join(' ');
}

const OPEN = 'A condition or clause is known only at run time.';
const QUERIES: [Dialect, string, string][] = [
  ['oracle', 'SELECT a FROM t PARTITION (p) WHERE b BETWEEN #Low# AND #High#', 'a<t.a filter:t.b'],
  ['oracle', 'SELECT a FROM t WHERE b = 1 AND #Which#', `a<t.a filter:t.b ${OPEN}`],
  ['oracle', 'SELECT a FROM t #Where# ORDER BY a', `a<t.a sort:t.a ${OPEN}`],
  ['ansi', 'SELECT n = a, b = c AS same FROM t', 'n<t.a same<~t.b+~t.c'],
  [
    'tsql',
    'SELECT @top = MAX(a) FROM t SELECT @top AS n',
    'n< The SQL could not be read. What a query puts in a variable is not followed.',
  ],
  [
    'oracle',
    `SELECT "Net Pay" AS "a.b", '\\' s, SYSDATE d, q'[it's]' q FROM "HR"."E.X" WHERE ROWNUM < :1;`,
    'a.b<HR|E.X.Net Pay s< d< q<',
  ],
  [
    'oracle',
    'SELECT e.n, d.n# FROM e, s.d@far.example d WHERE e.k = d.k(+)',
    'n<e.n n#<s|d@far.example.n# join:e.k join:s|d@far.example.k',
  ],
  ['oracle', 'SELECT t.a FROM t@far FETCH FIRST 5 ROWS ONLY', 'a<t@far.a'],
  ['oracle', 'SELECT s.NEXTVAL n, USER u FROM dual', 'n< u<'],
  [
    'oracle',
    'SELECT UNIQUE a, LEVEL l FROM t START WITH p IS NULL CONNECT BY PRIOR k = p',
    'a<t.a l< filter:t.k filter:t.p',
  ],
  [
    'oracle',
    "SELECT a, #Run# r, '#Day#' d FROM #$Env.Schema#.T_#Year# WHERE b > #Min#",
    'a<#$Env.Schema#|T_#Year#.a r< d< filter:#$Env.Schema#|T_#Year#.b',
  ],
  ['oracle', 'SELECT x.a, EXTRACT(YEAR FROM SYSDATE) y FROM live.t x, "/BIC/A", #T#', 'a<live|t.a y<'],
  ['oracle', 'WITH r (a) AS (SELECT a FROM t UNION ALL SELECT a FROM r) SELECT a FROM r', 'a<t.a'],
  [
    'tsql',
    "SELECT TOP (5) PERCENT [a]]b], total = x + y, N'é' AS 'c d' FROM db..[t] WITH (NOLOCK) OPTION (RECOMPILE)",
    'a]b<db||t.a]b total<~db||t.x+~db||t.y c d<',
  ],
  [
    'tsql',
    'SELECT CONVERT(varchar(max), a, 112) a, DATEADD(dd, @n, b) b, DATEPART(yy, c) c FROM s.d.o.t (NOLOCK)',
    'a<~s|d|o|t.a b<~s|d|o|t.b c<~s|d|o|t.c',
  ],
  [
    'tsql',
    'SET NOCOUNT ON DECLARE @n int = 1 USE db SELECT a, b INTO #w FROM t SELECT b FROM #w',
    'b<db||t.b',
  ],
  [
    'tsql',
    'SELECT x.b FROM t CROSS APPLY (SELECT u.b FROM u WHERE u.k = t.k) x ORDER BY 1 OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY',
    'b<u.b join:t.k join:u.k sort:u.b',
  ],
  [
    'db2',
    'SELECT a + 3 DAYS AS due, CURRENT DATE AS d, b CONCAT c AS e FROM s.t FOR READ ONLY WITH UR',
    'due<~s|t.a d< e<~s|t.b+~s|t.c',
  ],
  [
    'postgres',
    "SELECT DISTINCT ON (k) j -> 'a' AS a, b::double precision, ARRAY[c] AS c, $1 AS p, E'\\'' e FROM t WHERE n ~* $$x$$",
    'a<~t.j b<~t.b c<~t.c p< e< filter:t.n',
  ],
  [
    'duckdb',
    `SELECT * EXCLUDE (b) FROM (SELECT a, b, string_agg(c, ',' ORDER BY d) AS c FROM "m"."t")`,
    'a<m|t.a c<~m|t.c',
  ],
  [
    'snowflake',
    'WITH t AS (SELECT v FROM t) SELECT v:a::string AS a, DATE_TRUNC(month, v) m FROM t // note',
    'a<~t.v m<~t.v',
  ],
  ['mysql', 'SELECT `a`, "x" AS b, CONVERT(c, CHAR) c FROM t LIMIT 1, 2 # note', 'a<t.a b< c<~t.c'],
  ['ansi', 'SELECT [a], "b" FROM t WHERE c = <Parameters.Least amount>', 'a<t.a b<t.b filter:t.c'],
  [
    'databricks',
    'SELECT `a b`, "x" AS s, v:k AS k, m[0] AS m, 1L AS n FROM delta.`s3://lake/t`',
    'a b<s3://lake/t.a b s< k<~s3://lake/t.v m<~s3://lake/t.m n<',
  ],
];

describe('a query of another dialect', () => {
  it.each(QUERIES)('%s: %s', async (dialect, text, expected) => {
    expect(summary((await deriveQuery(text, speaking(dialect), plainContext)).derivation)).toBe(expected);
  });

  it('shows expressions as they were written, without secrets', async () => {
    const text =
      "SELECT n = IIF([a] > 0, CONVERT(decimal(9, 2), b), 0), 'x;pwd=hunter2' + c AS u, CAST(d AS DOUBLE PRECISION) d FROM t";
    const { steps, columns } = (await deriveQuery(text, speaking('tsql'), plainContext)).derivation;
    expect(steps.map(({ expression }) => expression)).toEqual([
      'IIF([a] > 0, CONVERT(decimal(9, 2), b), 0)',
      "'x;pwd=***' + c",
      'CAST(d AS DOUBLE PRECISION)',
    ]);
    expect(columns[2].type).toBe('DOUBLE PRECISION');
  });

  it('expands a star by a schema, or by the columns that are wanted of one table', async () => {
    const schemas = { T: [{ name: 'a.b' }, { name: 'c' }] };
    const read = async (text: string, wanted?: string[]): Promise<string> =>
      summary((await deriveQuery(text, speaking('oracle', { schemas }), plainContext, wanted)).derivation);
    expect(await read('SELECT * FROM t')).toBe('a.b<t.a.b c<t.c');
    expect(await read('SELECT 1 x, u.* FROM u', ['x', 'y'])).toBe('x< y<u.y');
    expect(await read('SELECT * FROM u, v', ['y'])).not.toContain('<');
    expect(await read('SELECT * FROM u UNION SELECT * FROM v', ['y'])).not.toContain('<');
  });

  it.each<[Dialect, string, string[]]>([
    [
      'oracle',
      'WITH c AS (SELECT EXTRACT(DAY FROM d) FROM s.a@far) SELECT x FROM c, b MODEL DIMENSION BY (x, y)',
      ['s|a@far', 'b'],
    ],
    ['duckdb', "SELECT COLUMNS('a.*') FROM t", ['t']],
    ['tsql', 'SELECT a FROM #lost', []],
    ['tsql', 'SELECT a FROM @rows', []],
    ['tsql', 'EXEC dbo.report 1', []],
    ['oracle', "SELECT 'a FROM t", []],
    ['oracle', `SELECT ${'('.repeat(9000)}a FROM t`, []],
  ])('is a gap with its tables where it cannot be read (%#)', async (dialect, text, reads) => {
    const { derivation } = await deriveQuery(text, speaking(dialect), plainContext);
    expect(derivation.reads).toEqual(reads);
    expect(derivation.columns.flatMap(({ sources }) => sources)).toEqual([]);
    expect(derivation.gaps).not.toEqual([]);
  });

  it('never throws, and shows none of its disguises', async () => {
    const words = [...new Set(QUERIES.flatMap(([, text]) => text.split(/(?=[ (),.])|(?<=[(.])/)))];
    const spliced = fc.tuple(fc.constantFrom(...QUERIES), fc.nat(), fc.nat(6), fc.constantFrom(...words));
    const holds = fc.asyncProperty(spliced, async ([[dialect, text], place, cut, word]) => {
      const at = place % text.length;
      const read = await readForeignSql(
        text.slice(0, at) + word + text.slice(at + cut),
        speaking(dialect),
        plainContext,
      );
      expect(JSON.stringify(read)).not.toMatch(/[\ue000-\ue0ff]/);
    });
    await fc.assert(holds, runs(200));
  });
});

it.each<[Dialect, string, string]>([
  ['oracle', 'INSERT INTO s.t (a, b) VALUES (ORCHESTRATE.x, TRIM(ORCHESTRATE.y))', 's|t: a<link.x b<~link.y'],
  ['db2', 'UPDATE t SET a = ORCHESTRATE.x WHERE k = ORCHESTRATE.k', 't: a<link.x filter:link.k filter:t.k'],
  ['oracle', 'DELETE t WHERE k = ORCHESTRATE.k', 't: filter:link.k filter:t.k'],
  [
    'oracle',
    'UPDATE s.t x SET (a, b) = (SELECT a, b FROM u)',
    's|t: The SQL could not be read. Expected a name but found "(".',
  ],
  ['tsql', 'INSERT t (a) SELECT b FROM u', 't: a<u.b'],
  [
    'tsql',
    'UPDATE x SET x.a = u.b FROM dbo.t AS x JOIN u ON u.k = x.k',
    'dbo|t: a<u.b join:dbo|t.k join:u.k',
  ],
  ['postgres', 'UPDATE t SET a = u.b FROM u WHERE u.k = t.k', 't: a<u.b join:t.k join:u.k'],
  [
    'oracle',
    'MERGE INTO t USING u ON (t.k = u.k) WHEN MATCHED THEN UPDATE SET t.a = u.b',
    't: a<u.b join:t.k join:u.k',
  ],
])('reads a write in %s: %s', async (dialect, text, expected) => {
  const sql = speaking(dialect, { values: { qualifier: 'orchestrate', dataset: 'link' } });
  const statements = await readForeignSql(text, sql, plainContext);
  expect(statements.map(({ target, derivation }) => `${target}: ${summary(derivation)}`)).toEqual([expected]);
});
