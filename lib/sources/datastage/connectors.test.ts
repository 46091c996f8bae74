import { describe, expect, it } from 'vitest';
import { plainContext, readWith } from '@/test/support/fuzz-files';
import { derivationsOf, edgesOf, oracle, TRANSFORMER, dsxParameterSet, list } from './fixtures';
import { datastage } from './source';
import { connector, dsxHeader, dsxJob, type JobSketch, type LinkSketch, type StageSketch } from './write-dsx';

function copying(source: StageSketch, target = oracle('T'), link: Partial<LinkSketch> = {}): JobSketch {
  return {
    name: 'J',
    stages: { S: source, T: target },
    links: { l: { from: 'S', to: 'T', columns: ['K'], ...link } },
  };
}

function read(job: JobSketch, more = '', variables = {}) {
  return readWith(
    datastage,
    { 'a.dsx': dsxHeader('P') + dsxJob(job) + more },
    { ...plainContext, defaults: { variables } },
  );
}

const jdbc = (URL: string, TableName = 's.t') => connector('JDBCConnectorPX', { URL }, { TableName });
const file = (path: string) => ({ type: 'PxSequentialFile', properties: { 'file ': list('file ', path) } });

it.each<[string, StageSketch]>([
  [
    'oracle://ORCL/SCOTT.EMP',
    connector('OracleConnectorPX', { Server: 'ORCL', Username: 'SCOTT' }, { TableName: 'EMP' }),
  ],
  ['oracle://ORCL/HR.Pay Slip', oracle('"HR"."Pay Slip"')],
  ['db2://SAMPLE/S.T', connector('DB2ConnectorPX', { Database: 'SAMPLE' }, { TableName: 'S.T' })],
  ['db2://OLD/S.T', { type: 'PxDB2', properties: { dbname: 'OLD', tablename: list('tablename', 'S.T') } }],
  ['odbc://DWH/dbo.T', connector('ODBCConnectorPX', { DataSource: 'DWH' }, { TableName: '[dbo].[T]' })],
  ['odbc://DWH/a.b.c', connector('ODBCConnectorPX', { DataSource: 'DWH' }, { TableName: 'a.b.c' })],
  ['a.b.c', connector('ODBCConnectorPX', { DataSource: 'Databricks_Prod' }, { TableName: 'a.b.c' })],
  ['main.s.t', jdbc('jdbc:databricks://x.cloud.databricks.com:443/default;ConnCatalog=main')],
  ['a.b.c', jdbc('jdbc:spark://adb-1.2.azuredatabricks.net:443', '`a`.b.c')],
  ['databricks://x.cloud.databricks.com/s.t', jdbc('jdbc:databricks://x.cloud.databricks.com:443')],
  ['mssql://host:1433/db.s.t', jdbc('jdbc:sqlserver://host;databaseName=db')],
  ['postgres://host:5432/db.s.t', jdbc('jdbc:postgresql://host/db?ssl=true')],
  ['oracle://host:1521/svc.s.t', jdbc('jdbc:oracle:thin:@//host:1521/svc')],
  [
    'oracle://h:1522/svc.s.t',
    jdbc('jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=h)(PORT=1522))(CONNECT_DATA=(SERVICE_NAME=svc)))'),
  ],
  ['jdbc://#Url#/s.t', jdbc('#Url#')],
  [
    'snowflake://acme/D.S.T',
    connector(
      'SnowflakeConnectorPX',
      { AccountName: 'acme', Database: 'D', Schema: 'S' },
      { TableName: 'T' },
    ),
  ],
  ['s3://lake/raw/a.csv', connector('AmazonS3PX', {}, { Bucket: 'lake', FileName: '/raw/a.csv' })],
  [
    'abfss://c@acct.dfs.core.windows.net/a',
    connector(
      'AzureStorageConnectorPX',
      { StorageAccountName: 'acct' },
      { ContainerSource: 'c', FileNameSource: 'a' },
    ),
  ],
  [
    'kafka://b1:9092/orders',
    connector('KafkaConnectorPX', { KafkaServerHostName: 'b1:9092,b2:9092' }, { TopicName: 'orders' }),
  ],
  ['file:///C:/in/a.txt', file('C:\\in\\a.txt')],
  ['file:///P/a.txt', file('./a.txt')],
  ['file:///#Dir#/a.txt', file('#Dir#a.txt')],
])('names %s', async (name, stage) => {
  const { writes, unread } = await read(copying(stage));
  expect([writes[0].flows[0].source, unread]).toEqual([name, []]);
});

describe('SQL', () => {
  const columns = [{ Name: 'K', KeyPosition: '1' }, 'V'];
  const source = (usage: Record<string, string>) => copying(oracle(usage), undefined, { columns });
  const target = (usage: Record<string, string>) => copying(oracle('A'), oracle(usage), { columns });
  const copied = ['A.K > T.K copied', 'A.V > T.V copied'];
  const odbc = { type: 'CODBCStage', fields: { DSN: 'D' } };

  it.each<[string, JobSketch, string[]]>([
    [
      'a query by name',
      source({ SelectStatement: 'SELECT NVL(b.N, 0) V, a.K\\(A)FROM A a JOIN B b ON a.I = b.I;' }),
      ['A.I > T join', 'A.K > T.K copied', 'B.I > T join', 'B.N > T.V transformed'],
    ],
    ['a star', source({ SelectStatement: 'SELECT * FROM A' }), ['A.K > T.K copied', 'A.V > T.V copied']],
    [
      'the table, not a query that is left over, with its clause',
      source({ GenerateSQL: '1', TableName: 'A', SelectStatement: 'SELECT K FROM B', WhereClause: 'W = 1' }),
      ['A.K > T.K copied', 'A.V > T.V copied', 'A.W > T filter'],
    ],
    [
      'a target’s own statement',
      target({ TableName: 'OLD', UpdateStatement: 'UPDATE T SET X = UPPER(ORCHESTRATE.V) WHERE ID = :K' }),
      ['A.K > T filter', 'A.V > T.X transformed', 'T.ID > T filter'],
    ],
    [
      'user-defined statements, which lie beside the choice of them',
      target({ UserDefinedSQL: '0', Statements: 'INSERT INTO U (X) VALUES (ORCHESTRATE.V)' }),
      ['A.V > U.X copied'],
    ],
    [
      'a generated update',
      target({ TableName: 'T', WriteMode: '1' }),
      ['A.K > T filter', 'A.V > T.V copied'],
    ],
    ['a generated delete', target({ TableName: 'T', WriteMode: '2' }), ['A.K > T filter']],
    [
      'what runs afterwards',
      target({
        TableName: 'T',
        BeforeSQL: 'TRUNCATE TABLE T',
        AfterSQL: 'INSERT INTO U (X) SELECT V FROM T',
      }),
      ['A.K > T.K copied', 'A.V > T.V copied', 'T.V > U.X copied'],
    ],
    [
      'a server stage by position',
      copying(odbc, odbc, {
        columns,
        output: { SqlPrimary: 'SELECT V, K FROM A' },
        input: { SqlInsert: 'INSERT INTO T (X, Y) VALUES (?, ?)' },
      }),
      ['odbc://D/A.K > odbc://D/T.Y copied', 'odbc://D/A.V > odbc://D/T.X copied'],
    ],
    [
      'a sparse lookup',
      {
        name: 'J',
        stages: {
          A: oracle('A'),
          B: oracle({ SelectStatement: 'SELECT N FROM B WHERE I = ORCHESTRATE.K' }),
          L: { type: 'PxLookup' },
          T: oracle('T'),
        },
        links: {
          a: { from: 'A', to: 'L', columns: ['K'] },
          b: { from: 'B', to: 'L', columns: ['N'], role: 'reference' },
          t: { from: 'L', to: 'T', columns: ['N = b.N'] },
        },
      },
      ['A.K > T filter', 'B.I > T filter', 'B.N > T.N copied'],
    ],
  ])('follows %s', async (_, job, edges) => {
    const facts = await read(job);
    expect([edgesOf(facts), facts.unread]).toEqual([edges, []]);
  });

  it('chains the steps of a query', async () => {
    const [{ columns, steps }] = derivationsOf(
      await read(source({ SelectStatement: 'SELECT K, N + 1 V FROM (SELECT K, M * 2 N FROM A) q' })),
    );
    const last = steps[columns[1].steps[0]];
    expect([last.expression, last.within, steps[last.steps[0]].expression]).toEqual(['N + 1', 'S', 'M * 2']);
  });

  it.each<[string, Record<string, string>, string[]]>([
    ['gives no column V', { SelectStatement: 'SELECT K, W FROM A' }, ['A > T table', 'A.K > T.K copied']],
    ['could not be read', { SelectStatement: 'SELECT K V W FROM A' }, ['A > T table']],
    ['from a file', { SelectStatement: '/sql/a.sql', ReadFromFileSelect: '1' }, []],
    [
      'known only at run time',
      { SelectStatement: 'SELECT K, V FROM A WHERE #Which#' },
      ['A > T table', ...copied],
    ],
    ['runs SQL from a file', { TableName: 'A', BeforeSQL: '/a.sql', ReadFromFileBeforeSQL: '1' }, copied],
    ['Expected a statement', { TableName: 'A', AfterSQL: 'BEGIN load_more; END;' }, copied],
    ['Expected a statement', { TableName: 'A', AfterSQL: '#Script#' }, copied],
    ['not well-formed', { TableName: ']]><' }, []],
  ])('says "%s"', async (words, usage, edges) => {
    const facts = await read(source(usage));
    expect([edgesOf(facts), facts.unread]).toEqual([edges, [expect.stringContaining(words)]]);
  });
});

describe('parameters', () => {
  const parameters = { Schema: 'DEV', $Env: '$PROJDEF', Db: { ParamType: '13' }, Where: "WHERE W = 'x'" };
  const job = (table: string) => ({ ...copying(oracle(table)), parameters });
  const set = dsxParameterSet('Db', { Owner: 'SALES' });

  it.each([
    ['#Schema#.A', {}, 'DEV.A'],
    ['#Schema#.A', { Schema: 'PROD' }, 'PROD.A'],
    ['#$Env#_#Other#', {}, '#$Env#_#Other#'],
    ['#$Env#.A', { Env: 'E' }, 'E.A'],
    ['#Db.Owner#.A', {}, 'SALES.A'],
    ['#Db.Owner#.A', { 'Db.Owner': 'HR' }, 'HR.A'],
  ])('reads %s with %o as %s', async (table, variables, name) => {
    expect(edgesOf(await read(job(table), set, variables))).toEqual([`${name}.K > T.K copied`]);
  });

  it('fills the names and clauses of a query', async () => {
    const query = {
      ...copying(oracle({ SelectStatement: 'SELECT K FROM #Db.Owner#.A_#Schema# #Where#' })),
      parameters,
    };
    expect(edgesOf(await read(query, set))).toEqual([
      'SALES.A_DEV.K > T.K copied',
      'SALES.A_DEV.W > T filter',
    ]);
  });

  it('reads a job with each set of values that sequences give it', async () => {
    const run = (Jobname: string, given: Record<string, string>) => ({
      type: 'CJSJobActivity',
      fields: { Jobname },
      arguments: given,
    });
    const sequence = (name: string, stages: JobSketch['stages']) =>
      dsxJob({ name, parameters: { Own: 'UNUSED' }, stages, links: {} });
    const sequences =
      sequence('Inner', {
        One: run('J', { Schema: '"EU"' }),
        Two: run('J', { Schema: 'Own' }),
        Three: run('J', { Schema: 'Pick(1)' }),
        Four: run('J', { Schema: '"$PROJDEF"' }),
      }) + sequence('Outer', { Only: run('Inner', { Own: "'US'" }) });
    expect(edgesOf(await read(job('#Schema#.A'), sequences))).toEqual(
      ['#Schema#', 'EU', 'US'].map((schema) => `${schema}.A.K > T.K copied`),
    );
  });
});

describe('passwords', () => {
  const SECRET = 'hunter2';
  const parameters = {
    Encrypted: { ParamType: '1', Default: SECRET },
    Coded: `{iisenc}${SECRET}==`,
    DbPwd: SECRET,
    Innocent: SECRET,
    Plain: SECRET,
    Login: `scott/${SECRET}@ORCL`,
    Url: `jdbc:sqlserver://host;user=a;password=${SECRET}@x`,
    Query: `SELECT K, f('${SECRET}') V FROM A`,
    Db: { ParamType: '13' },
  };
  const hidden = '#Encrypted#_#Coded#_#DbPwd#_#Innocent#_#Db.Word#';
  const sources = [
    connector(
      'OracleConnectorPX',
      { Server: '#Login#', Username: `scott/${SECRET}`, Password: SECRET },
      { TableName: 'A' },
    ),
    connector('DB2ConnectorPX', { Database: hidden, Password: '#Innocent##Db.Word#' }, { TableName: hidden }),
    connector('ODBCConnectorPX', { DataSource: `DSN=D;UID=a;PWD=${SECRET}` }, { TableName: 'A' }),
    connector('OracleConnectorPX', { Password: `]]><${SECRET}` }, {}),
    connector('AmazonS3PX', { SecretKey: SECRET }, { Bucket: 'b', FileName: `a?X-Amz-Signature=${SECRET}` }),
    connector('KafkaConnectorPX', { KafkaServerHostName: `a:${SECRET}@b:9092` }, { TopicName: 't' }),
    ...[
      '#Url#',
      `jdbc:mysql://a:${SECRET}@x@h/d`,
      `jdbc:oracle:thin:a/${SECRET}@h:1521:s`,
      `jdbc:db2://h:1/d:password=${SECRET};`,
      SECRET,
    ].map((url) => jdbc(url)),
    file(`s3://id:${SECRET}/x@b/${hidden}`),
    ...[
      '#Query#',
      `SELECT K, f('#Plain#', #Plain#, '{iisenc}${SECRET}') V FROM ${hidden}`,
      `SELECT K, decrypt(W, password => '${SECRET}') V FROM A`,
      `SELECT K, V FROM OPENROWSET('SQLNCLI', 'Server=s;PWD=${SECRET}', 'SELECT 1')`,
      `SELECT K FROM A a ${SECRET}`,
    ].map((SelectStatement) =>
      oracle({ SelectStatement, BeforeSQL: `CONNECT a/${SECRET}; EXEC p('${SECRET}')` }),
    ),
  ];

  it('are in no fact and no message', async () => {
    const variables = {
      svPassword: `"${SECRET}"`,
      sv: `Login(svPassword, Plain, "#Plain#", "{iisenc}${SECRET}")`,
    };
    const job: JobSketch = { name: 'J', parameters, stages: {}, links: {} };
    sources.forEach((source, n) => {
      Object.assign(job.stages, {
        [`S${n}`]: source,
        [`X${n}`]: { ...TRANSFORMER, variables },
        [`T${n}`]: oracle(`T${n}`),
      });
      job.links[`s${n}`] = { from: `S${n}`, to: `X${n}`, columns: ['K', 'V'] };
      job.links[`t${n}`] = { from: `X${n}`, to: `T${n}`, columns: [`V = s${n}.V : sv`] };
    });
    const facts = await read(job, dsxParameterSet('Db', { Word: SECRET }), { DbPwd: SECRET });
    expect(derivationsOf(facts)).toHaveLength(sources.length);
    expect(edgesOf(facts)).toContain('scott.A.V > T0.V transformed');
    expect(JSON.stringify(facts).match(new RegExp(`.{0,60}${SECRET}`, 'gi'))).toBeNull();
  });

  it('are not quoted from a damaged line', async () => {
    const text =
      dsxHeader('P') + dsxJob({ ...copying(oracle('A')), parameters }).replace(`"${SECRET}"`, `"${SECRET}`);
    await expect(readWith(datastage, { 'a.dsx': text })).rejects.toThrow(
      /^\S*a.dsx: line 18 is damaged: [a-zA-Z .]+$/,
    );
  });
});
