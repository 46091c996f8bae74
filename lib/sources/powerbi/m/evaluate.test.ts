import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bim, catalogTable, DATABRICKS } from '@/lib/sources/powerbi/fixtures';
import { powerbi } from '@/lib/sources/powerbi/source';
import { runs } from '@/test/properties/settings';
import { plainContext, readWith } from '@/test/support/fuzz-files';
import { flowLines } from '@/test/support/report-flows';

const QUERIES = {
  A: catalogTable('c.s.a'),
  B: catalogTable('c.s.b'),
  Listed: catalogTable('c.s.listed'),
  Env: '"prod" meta [IsParameterQuery=true, Type="Text"]',
  Trimmed:
    '(t as table, optional name as nullable text) as table => Table.TransformColumns(t, {name, Text.Trim})',
};

const LISTED = { 'c.s.listed': ['id', 'Jan', 'Feb'].map((name) => ({ name })) };

async function read(source: string, ...names: string[]) {
  const columns = Object.fromEntries(names.map((name) => [name, name]));
  const expressions = Object.entries(QUERIES).map(([name, expression]) => ({ name, expression }));
  const schemasOf = async (wanted: string[]) => (wanted.includes('c.s.listed') ? LISTED : {});
  const facts = await readWith(
    powerbi,
    { 'M.bim': bim({ T: { source, columns } }, { expressions }) },
    { ...plainContext, schemasOf },
  );
  return {
    facts,
    lines: flowLines(facts, 'powerbi://M/T'),
    needs: flowLines(facts, 'process://'),
    unread: facts.unread,
  };
}

describe('sources', () => {
  it.each([
    [`${DATABRICKS}{[Name=Env & "_gold"]}[Data]{[Name="s"]}[Data]{[Name="t"]}[Data]`, 'prod_gold.s.t'],
    [`${DATABRICKS}{[Item="t",Schema="s",Catalog="c"]}[Data]`, 'c.s.t'],
    [`if Env = "prod" then A else B`, 'c.s.a'],
    ['Sql.Database("tcp:Host,1444", "db"){[Schema="sales",Item="t"]}[Data]', 'mssql://host:1444/db.sales.t'],
    ['Sql.Databases("host"){[Name="db"]}[Data]{[Schema="dbo",Item="t"]}[Data]', 'mssql://host:1433/db.dbo.t'],
    [
      'Oracle.Database("ORCL", [HierarchicalNavigation=true]){[Schema="SALES"]}[Data]{[Name="T"]}[Data]',
      'oracle://ORCL/SALES.T',
    ],
    [
      'Oracle.Database("scott/tiger@host/svc"){[Schema="SALES",Item="T"]}[Data]',
      'oracle://host:1521/svc.SALES.T',
    ],
    [
      'PostgreSQL.Database("host", "db"){[Schema="public",Item="t"]}[Data]',
      'postgres://host:5432/db.public.t',
    ],
    ['MySQL.Database("host", "db"){[Schema="db",Item="t"]}[Data]', 'mysql://host:3306/db.t'],
    [
      'Snowflake.Databases("org-acct.snowflakecomputing.com", "WH"){[Name="DB",Kind="Database"]}[Data]{[Name="S",Kind="Schema"]}[Data]{[Name="V",Kind="View"]}[Data]',
      'snowflake://org-acct/DB.S.V',
    ],
    [
      'Odbc.DataSource("dsn=DWH;uid=u;pwd=p"){[Name="db",Kind="Database"]}[Data]{[Name="dbo",Kind="Schema"]}[Data]{[Name="T",Kind="Table"]}[Data]',
      'odbc://DWH/dbo.T',
    ],
    [
      'Odbc.Query("Driver={ODBC Driver 18 for SQL Server};Server=host;Database=db", "select x from t")',
      'mssql://host:1433/db.dbo.t',
    ],
    ['Sql.Database("host", "db", [Query="SELECT TOP 5 *#(lf)FROM [t]"])', 'mssql://host:1433/db.dbo.t'],
    [
      `Value.NativeQuery(${DATABRICKS}{[Name="c",Kind="Database"]}[Data], "select x from s.t_" & Env)`,
      'c.s.t_prod',
    ],
    ['Databricks.Query("host", "path")("select x from c.s.t limit " & Text.From(Number.Random()))', 'c.s.t'],
    ['Table.PromoteHeaders(Csv.Document(File.Contents("C:\\data\\t.csv")))', 'file:///C:/data/t.csv'],
    [
      'Excel.Workbook(File.Contents("\\\\nas\\t.xlsx"), true){[Item="Q1",Kind="Sheet"]}[Data]',
      'file://nas/t.xlsx/Q1',
    ],
    [
      'Csv.Document(Web.Contents("https://u:p@example.org/a?sig=1", [RelativePath="t.csv"]))',
      'https://example.org/a/t.csv',
    ],
    ['Csv.Document(Web.Contents("example.org/t.csv?key=1"))', 'http://example.org/t.csv'],
    [
      'let ApiKey = "1" in Csv.Document(Web.Contents("https://h/" & ApiKey & "/t.csv"))',
      'https://h/***/t.csv',
    ],
    [
      `Odbc.Query("Driver={SQL Server};Server=h;Database=d;PWD={a}};Server=b};Secret='c;Database=e'", "select x from t")`,
      'mssql://h:1433/d.dbo.t',
    ],
    [
      'Odbc.Query([Driver="SQL Server", Server="h", Database="d", PWD="a};Server=b"], "select x from t")',
      'mssql://h:1433/d.dbo.t',
    ],
    [
      'DeltaLake.Table(AzureStorage.DataLake("https://acct.dfs.core.windows.net/lake/t"))',
      'abfss://lake@acct.dfs.core.windows.net/t',
    ],
    [
      'Csv.Document(AzureStorage.Blobs("acct"){[Name="lake"]}[Data]{[Name="t.csv"]}[Content])',
      'abfss://lake@acct.dfs.core.windows.net/t.csv',
    ],
    [
      `let Files = Table.SelectRows(Folder.Files("D:\\in"), each [Attributes]?[Hidden]? <> true),
         Open = (file) => Table.PromoteHeaders(Csv.Document(file)),
         Opened = Table.AddColumn(Files, "Rows", each Open([Content]))
       in Table.ExpandTableColumn(Opened, "Rows", Table.ColumnNames(Open(Files{0}[Content])))`,
      'file:///D:/in',
    ],
    [
      'AnalysisServices.Database("powerbi://api.powerbi.com/v1.0/myorg/W", "Other"){[Name="Sales"]}[Data]',
      'Sales',
    ],
  ])('%s', async (source, name) => {
    expect(await read(source, 'x')).toMatchObject({ lines: [`x copied ${name}.x`], unread: [] });
  });
});

describe('steps', () => {
  it.each<[string, string[]]>([
    ['Table.RenameColumns(A, {{"x", "y"}, {"y", "x"}})', ['x copied c.s.a.y', 'y copied c.s.a.x']],
    ['Table.DuplicateColumn(A[[x], [z]], "z", "y")', ['x copied c.s.a.x', 'y copied c.s.a.z']],
    ['Trimmed(A, "x")', ['x transformed c.s.a.x', 'y copied c.s.a.y']],
    [
      'Table.AddColumn(Table.RemoveColumns(A, "y"), "y", each if [is vip] then [#"a-b"] /* [no] */ else "[no]")',
      ['condition c.s.a.is vip', 'x copied c.s.a.x', 'y transformed c.s.a.a-b'],
    ],
    [
      'Table.Sort(Table.SelectRows(A, (row) => row[f] > 1), {{"o", Order.Descending}})',
      ['filter c.s.a.f', 'sort c.s.a.o', 'x copied c.s.a.x', 'y copied c.s.a.y'],
    ],
    [
      'Table.ExpandTableColumn(Table.NestedJoin(A, {"k"}, B, {"id"}, "B", JoinKind.LeftOuter), "B", {"x"}, {"y"})',
      ['join c.s.a.k', 'join c.s.b.id', 'x copied c.s.a.x', 'y copied c.s.b.x'],
    ],
    [
      'Table.Join(A, "k", Table.SelectColumns(B, {"id", "y"}), "id")',
      ['join c.s.a.k', 'join c.s.b.id', 'x copied c.s.a.x', 'y copied c.s.b.y'],
    ],
    [
      'Table.Combine({Table.RemoveColumns(Table.RenameColumns(A, {"v", "x"}), "y"), Table.RenameColumns(B, {"z", "x"})})',
      ['x copied c.s.a.v', 'x copied c.s.b.z', 'y copied c.s.b.y'],
    ],
    ['Listed & A & A', ['table c.s.listed', 'x copied c.s.a.x', 'y copied c.s.a.y']],
    [
      'if Number.Random() > 0.5 then A else B',
      ['x copied c.s.a.x', 'x copied c.s.b.x', 'y copied c.s.a.y', 'y copied c.s.b.y'],
    ],
    [
      'Table.Group(A, {"k"}, {{"x", each List.Sum([v]), type nullable number}, {"y", each List.NonNullCount([w])}})',
      ['group c.s.a.k', 'x aggregated c.s.a.v', 'y counted c.s.a.w'],
    ],
    [
      'Table.SplitColumn(A, "name", Splitter.SplitTextByDelimiter(" "), {"x", "y"})',
      ['x transformed c.s.a.name', 'y transformed c.s.a.name'],
    ],
    [
      'Table.UnpivotOtherColumns(Listed, {"id"}, "y", "x")',
      ['x copied c.s.listed.Feb', 'x copied c.s.listed.Jan'],
    ],
    [
      'Table.Pivot(A, {"x"}, "k", "v", List.Sum)',
      ['condition c.s.a.k', 'x aggregated c.s.a.v', 'y copied c.s.a.y'],
    ],
    [
      'Table.AddColumn(A[[k], [y]], "x", (row) => B{[id = row[k]]}[v])',
      ['join c.s.a.k', 'join c.s.b.id', 'x copied c.s.b.v', 'y copied c.s.a.y'],
    ],
    [
      'Table.AddColumn(A[[y]], "x", each Record.Field(Table.Max(B, "d"), "v"))',
      ['sort c.s.b.d', 'x copied c.s.b.v', 'y copied c.s.a.y'],
    ],
    [
      'Table.AddColumn(A[[y]], "x", each List.Sum(Table.Column(Table.SelectRows(B, each [f]), "v")))',
      ['filter c.s.b.f', 'x aggregated c.s.b.v', 'y copied c.s.a.y'],
    ],
    [
      'Table.RenameColumns(Table.Distinct(Listed), {{"id", "x"}, {"Jan", "y"}})',
      [
        ...['Feb', 'Jan', 'id'].map((name) => `group c.s.listed.${name}`),
        'x copied c.s.listed.id',
        'y copied c.s.listed.Jan',
      ],
    ],
    ['let Unused = Table.Transpose(B), A = Table.Buffer(A) in A', ['x copied c.s.a.x', 'y copied c.s.a.y']],
    ['Table.FromRows({{1, 2}}, type table [x = (type text meta [a = "]"]), y = number])', []],
  ])('%s', async (source, lines) => {
    expect(await read(source, 'x', 'y')).toMatchObject({ lines, unread: [] });
  });

  it('has the refresh need a column that it only retypes or removes', async () => {
    const source =
      'Table.RemoveColumns(Table.TransformColumnTypes(A, {{"x", type text}, {"y", Int64.Type}}), {"z"})';
    expect(await read(`Table.RemoveColumns(${source}, "w", MissingField.Ignore)`, 'x')).toMatchObject({
      lines: ['x transformed c.s.a.x'],
      needs: ['read c.s.a.y', 'read c.s.a.z'],
    });
  });

  it.each([
    ['Table.SelectColumns(A, "x", MissingField.Error)', ['x copied c.s.a.x']],
    [
      'Table.RenameColumns(Listed, {{"Jan", "x"}, {"Mar", "x"}}, MissingField.Ignore)',
      ['x copied c.s.listed.Jan'],
    ],
    [
      'Table.RenameColumns(Table.SelectColumns(A, "x"), {"z", "x"}, MissingField.Ignore)',
      ['x copied c.s.a.x'],
    ],
    ['Table.SelectColumns(Listed, {"x"}, MissingField.UseNull)', ['table c.s.listed']],
  ])('knows which columns are there for %s', async (source, lines) => {
    expect((await read(source, 'x')).lines).toEqual(lines);
  });

  it('follows any series of renames and copies as a plain table would', async () => {
    const name = fc.constantFrom('a', 'b', 'c', 'd e', 'f"g');
    const steps = fc.array(fc.tuple(fc.boolean(), name, name), { maxLength: 12 });
    const agrees = fc.asyncProperty(steps, async (edits) => {
      const table = new Map(['a', 'b', 'c'].map((each) => [each, each]));
      const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
      let source = 'A';
      for (const [isCopy, from, to] of edits) {
        if (!table.has(from) || table.has(to)) continue;
        table.set(to, table.get(from)!);
        if (!isCopy) table.delete(from);
        source = isCopy
          ? `Table.AddColumn(${source}, ${quoted(to)}, each [#${quoted(from)}])`
          : `Table.RenameColumns(${source}, {${quoted(from)}, ${quoted(to)}})`;
      }
      const expected = Array.from(table, ([own, origin]) => `${own} copied c.s.a.${origin}`).sort();
      expect((await read(source, ...table.keys())).lines).toEqual(expected);
    });
    await fc.assert(agrees, runs(30));
  });
});

describe('what is not followed', () => {
  it.each<[string, string[], string]>([
    [
      'Table.RenameColumns(Table.Transpose(A), {"z", "y"})',
      ['table c.s.a'],
      'Table.Transpose in step T is not followed',
    ],
    ['Acme.Clean(Table.SelectRows(A, each [f]))', ['table c.s.a'], 'Acme.Clean in step T is not followed'],
    ['Table.SelectColumns(A, List.Skip(Table.ColumnNames(A)))', ['table c.s.a'], 'Table.SelectColumns'],
    [
      'Table.Join(A, "k", B, "k")',
      ['join c.s.a.k', 'join c.s.b.k', 'table c.s.a', 'table c.s.b'],
      'which side',
    ],
    ['Table.UnpivotOtherColumns(A, {"id"}, "y", "x")', ['table c.s.a'], 'which columns step T unpivots'],
    ['Table.RemoveColumns(A & B, "z")', ['table c.s.a', 'table c.s.b'], 'which tables of step T have'],
    [
      'Table.Combine({A, Table.RenameColumns(B, {"z", "x"})})',
      ['table c.s.a', 'x copied c.s.b.z'],
      'which tables of step T have',
    ],
    ['Table.RenameColumns(A, {"z", "x"}, MissingField.Ignore)', ['table c.s.a'], 'allows missing columns'],
    ['Table.SelectColumns(A, {"x"}, MissingField.UseNull)', ['table c.s.a'], 'allows missing columns'],
    ['Table.ReorderColumns(A, {"x"}, MissingField.UseNull)', ['table c.s.a'], 'allows missing columns'],
    ['Table.TransformColumns(A, {"x", Text.Trim}, null, 2)', ['table c.s.a'], 'allows missing columns'],
    ['Odbc.Query("dsn=D", "select x from t_" & Text.From(DateTime.LocalNow()))', [], 'not known which table'],
    ['Table.PromoteHeaders(A)', ['table c.s.a'], 'Table.PromoteHeaders in step T is not followed'],
    ['Table.RemoveColumns(A, "x")', ['table c.s.a'], 'gives no column x'],
    ['Salesforce.Data(){[Name="Account"]}[Data]', [], 'Salesforce.Data in step T is not followed'],
    ['Table.Buffer(Elsewhere)', [], 'it uses Elsewhere'],
    ['let a = b, b = a in a', [], 'defined by itself'],
    ['let f = (t) => @f(t) in f(A)', ['table c.s.a'], 'calls itself'],
    ['let a = A,\nin a', [], 'cannot be read'],
    [`${'('.repeat(5000)}A`, [], 'nests over 200 deep'],
  ])('%#', async (source, lines, gap) => {
    const found = await read(source, 'x');
    expect(found.lines).toEqual(lines);
    expect(found.unread.join('\n')).toContain(gap);
  });

  it('follows 3,000 steps in a row', async () => {
    const steps = Array.from(
      { length: 3000 },
      (_, at) => `s${at + 1} = Table.TransformColumns(s${at}, {"x", each _ + _})`,
    );
    expect((await read(`let s0 = A, ${steps.join()} in s3000`, 'x')).lines).toEqual([
      'x transformed c.s.a.x',
    ]);
  });
});

it('keeps no password or key', async () => {
  const { facts } = await read(
    `let S = Odbc.Query("dsn=D;pwd=hunter2", "select x from t"),
       R = Table.AddColumn(S, "y", each Web.Contents("https://a:hunter2@example.org?key=hunter2" & [x], [Headers=[Authorization="hunter2"]]))
     in Table.AddColumn(R, "z", each "https://example.org/?code=hunter2&id=" & [x])`,
    'x',
    'y',
    'z',
  );
  expect(JSON.stringify(facts)).toContain('odbc://D/t');
  expect(JSON.stringify(facts)).not.toContain('hunter2');
});
