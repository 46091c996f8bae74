import { expect, it } from 'vitest';
import { fuzzFiles, readWith } from '@/test/support/fuzz-files';
import { flowLines } from '@/test/support/report-flows';
import { zipOf } from '@/test/support/zip';
import { calculation, customSql, dataSource, sheet, table, workbook } from './fixtures';
import { tableau } from './source';

async function read(source: string) {
  const facts = await readWith(tableau, { 'W.twb': workbook(source) });
  return { lines: flowLines(facts, 'tableau://W/Data'), unread: facts.unread };
}

const JOINED = `<_.fcp.ObjectModelEncapsulateLegacy.false...relation name='old' table='[old]' type='table'/>
  <_.fcp.ObjectModelEncapsulateLegacy.true...relation type='join'>
    <clause><expression op='='><expression op='[o].[buyer]'/><expression op='[q].[id]'/></expression></clause>
    ${table('o', '[c].[s].[orders]')}
    ${customSql('q', 'select id, lower(mail) as mail from people where age >> <[Parameters].[Age]>')}
  </_.fcp.ObjectModelEncapsulateLegacy.true...relation>`;
const BOOK = workbook(
  dataSource(
    JOINED,
    { amount: 'o.amount', region: 'o.region', Mail: 'q.MAIL' },
    `<column name='[amount]' caption='Sales'/>${calculation('Calculation_1', 'SUM([amount]) * [Parameters].[Rate]', 'Taxed')}
     <filter column='[none:region:nk]'/>`,
  ),
  sheet('By region', ['None:region', 'User:Calculation_1']) +
    sheet('Buyers', ['CountD:Mail'], `<filter column='[ds].[sum:amount:qk]'/>`),
  `<dashboards><dashboard name='Home'><zones><zone><zone name='Buyers'/></zone></zones></dashboard></dashboards>`,
);

it.each([
  ['W.twb', BOOK],
  ['W.twbx', zipOf({ 'Book1.twb': BOOK, 'Data/extract.hyper': 'x' })],
])('follows joins, custom SQL and calculations to the sheets of %s', async (name, content) => {
  const facts = await readWith(tableau, { [name]: content });
  expect(facts.unread).toEqual([]);
  expect(flowLines(facts, 'tableau://W/Data')).toEqual([
    'Mail transformed c.s.people.mail',
    'Sales copied c.s.orders.amount',
    'Taxed aggregated Data.Sales',
    'filter c.s.orders.region',
    'filter c.s.people.age',
    'join c.s.orders.buyer',
    'join c.s.people.id',
    'region copied c.s.orders.region',
  ]);
  expect(flowLines(facts, 'W/By region')).toEqual(['Taxed copied Data.Taxed', 'region copied Data.region']);
  expect(flowLines(facts, 'W/Home')).toEqual(['Buyers: COUNTD(Mail) counted Data.Mail', 'read Data.Sales']);
  expect(JSON.stringify(facts.writes)).toContain('SUM([Sales]) * [Parameters].[Rate]');
});

it.each([
  [
    `class='oracle' server='host' port='1521' service='svc' schema='SALES' password='hunter2'`,
    '[T]',
    'oracle://host:1521/svc.SALES.T',
  ],
  [`class='sqlserver' server='host' dbname='db'`, '[dbo].[t]', 'mssql://host:1433/db.dbo.t'],
  [
    `class='snowflake' server='acct.snowflakecomputing.com' dbname='DB'`,
    '[S].[T]',
    'snowflake://acct/DB.S.T',
  ],
  [`class='genericodbc' odbc-dsn='DWH'`, '[dbo].[T]', 'odbc://DWH/dbo.T'],
  [`class='textscan' directory='C:/in' filename='t.csv'`, '[t#csv]', 'file:///C:/in/t.csv'],
  [`class='excel-direct' filename='C:/in/t.xlsx'`, '[Orders$]', 'file:///C:/in/t.xlsx/Orders'],
])('names a table of %s', async (connection, path, name) => {
  expect(await read(dataSource(table('t', path), { x: 't.x' }, '', connection))).toEqual({
    lines: [`x copied ${name}.x`],
    unread: [],
  });
});

it.each<[string, string[], string?]>([
  ['[a] // [b]\n + LEN("[b]") /* [b] */', ['f transformed Data.a']],
  ['IF [a] > 1 THEN [b] ELSEIF ([a] = 0) THEN 1 END', ['condition c.s.t.a', 'f transformed Data.b']],
  ['IIF(a, b, 0)', ['condition c.s.t.a', 'f transformed Data.b']],
  ['{FIXED [a] : countd ([b])}', ['f counted Data.b', 'group c.s.t.a']],
  [
    'RAWSQL_INT("x + %1", [a])',
    ['f transformed Data.a'],
    'passes SQL to the database, which may use more columns',
  ],
  ['[gone]', [], 'uses gone, which the data source does not have'],
  ['SUM([a]', [], 'cannot be read: “SUM(” is not closed'],
])('%s', async (formula, lines, gap) => {
  const found = await read(dataSource(table('t'), { a: 't.a', b: 't.b' }, calculation('f', formula)));
  expect(found.lines.filter((line) => !line.includes(' copied c.s.t'))).toEqual(lines);
  expect(found.unread).toEqual(gap ? [`Data source Data: the field f ${gap}.`] : []);
});

it('follows a union into the tables that are known to have a column', async () => {
  const listed = table('a').replace('/>', `><columns><column name='X'/></columns></relation>`);
  const union = `<relation name='u' type='union'>${listed}${table('b')}${customSql('q', 'select x from d')}</relation>`;
  expect(await read(dataSource(union, { x: 'u.x', y: 'u.y', Part: 'u.Table Name' }))).toEqual({
    lines: ['table c.s.b', 'x copied c.s.a.x', 'x copied c.s.d.x', 'y copied c.s.b.y'],
    unread: [expect.stringContaining('which tables of the union u have which column')],
  });
});

it.each<[string, string[]]>([
  ['select x from sales_?', []],
  ['select x from ?_sales', []],
  ['select x from s.?', []],
  ['select x from c.?.t', []],
  ['select x from `sales ?`', []],
  ['select x from ?', []],
  ['select t.x from t, sales_? u', ['table c.s.t', 'x copied c.s.t.x']],
  ['select x from t where?', ['table c.s.t', 'x copied c.s.t.x']],
  ['select x from sales_? where (', []],
  ['select amount_? as x from t', ['table c.s.t']],
])('makes a gap of a parameter in a name: %s', async (sql, lines) => {
  const relation = customSql('q', sql.replace('?', '<[Parameters].[Year]>'));
  const found = await read(dataSource(relation, { x: 'q.x' }));
  expect(found.lines).toEqual(lines);
  expect(found.unread).not.toEqual([]);
});

it('keeps no key from the code in a formula', async () => {
  const script = calculation('f', `SCRIPT_STR("login(pwd='hunter2')", [a])`);
  const facts = await readWith(tableau, { 'W.twb': workbook(dataSource(table('t'), { a: 't.a' }, script)) });
  expect(JSON.stringify(facts)).toContain('SCRIPT_STR(');
  expect(JSON.stringify(facts)).not.toContain('hunter2');
});

it('knows a pivot only by table', async () => {
  expect(
    await read(dataSource(`<relation name='p' type='pivot'>${table('a')}</relation>`, { x: 'p.x' })),
  ).toEqual({
    lines: ['table c.s.a'],
    unread: ['Data source Data: p is a relation of the kind pivot, which is not followed.'],
  });
});

it('joins a workbook to the published data source that it uses', async () => {
  const caption = `<column name='[x]' caption='Sales'/>`;
  const proxy = `<datasource name='ds' caption='Data'><connection class='sqlproxy' dbname='AllSales'>${table('sqlproxy')}</connection>${caption}</datasource>`;
  const facts = await readWith(tableau, {
    'All Sales.tds': dataSource(table('t'), { x: 't.x' }, caption),
    'W.twb': workbook(proxy),
  });
  expect(flowLines(facts, 'tableau://datasources/AllSales')).toEqual(['Sales copied c.s.t.x']);
  expect(flowLines(facts, 'tableau://W/Data')).toEqual(['Sales copied AllSales.Sales']);
});

it('refuses a workbook that is cut short, and leaves prose alone', async () => {
  await expect(readWith(tableau, { 'W.twb': BOOK.slice(0, 900) })).rejects.toThrow(
    'W.twb: it is not well-formed XML',
  );
  expect((await readWith(tableau, { 'notes.md': BOOK, 'book.xml': '<workbook name="x"/>' })).records).toBe(0);
});

it('survives damage', () => fuzzFiles(tableau, { 'W.twb': BOOK }));
