import { describe, expect, it } from 'vitest';
import { impliedKind, isPath } from '@/lib/model/names';
import { datasetName, processName, symlinkName } from './naming';

describe('datasetName', () => {
  it.each([
    ['unitycatalog://dbc-1.cloud.databricks.com', 'farm.raw.hives', 'farm.raw.hives'],
    ['databricks://dbc-1.cloud.databricks.com', '`farm`.`raw`.`Hives`', 'farm.raw.Hives'],
    ['databricks', 'farm.raw.hives', 'farm.raw.hives'],
    ['spark://adb-1.2.azuredatabricks.net:443', 'farm.raw.hives', 'farm.raw.hives'],
    [
      'databricks://dbc-1.cloud.databricks.com',
      'raw.hives',
      'databricks://dbc-1.cloud.databricks.com/raw.hives',
    ],
    ['spark://localhost:10000', 'farm.raw.hives', 'spark://localhost:10000/farm.raw.hives'],
    ['postgres://db:5432', 'farm.public.hives', 'postgres://db:5432/farm.public.hives'],
    ['jdbc:postgresql://db:5432/', 'public.hives', 'postgresql://db:5432/public.hives'],
    ['kafka://broker:9092', 'hive.events', 'kafka://broker:9092/hive.events'],
    ['bigquery', 'farm.raw.hives', 'bigquery:///farm.raw.hives'],
    ['arn:aws:glue:eu-west-1:12', 'table/raw/hives', 'arn://aws:glue:eu-west-1:12/table/raw/hives'],
    ['my warehouse', 'hives', 'dataset://my warehouse/hives'],
    ['file', '/tmp/x', 'file:///tmp/x'],
    ['file://host', '/tmp/x/', 'file://host/tmp/x'],
    ['S3A://apiary', 'Hives/2026', 's3://apiary/Hives/2026'],
    ['s3://apiary/', '/hives', 's3://apiary/hives'],
    ['s3://apiary', '/', 's3://apiary'],
    ['s3', 'apiary/hives', 's3://apiary/hives'],
    ['s3://apiary', 's3://apiary/hives', 's3://apiary/hives'],
    ['s3://apiary', 'a.b.c', 's3://apiary/a.b.c'],
    ['abfss://raw@farm.dfs.core.windows.net', '/hives', 'abfss://raw@farm.dfs.core.windows.net/hives'],
    ['dbfs', '/mnt/hives', 'dbfs:/mnt/hives'],
    ['dbfs://workspace', '/Volumes/farm/raw/files', '/Volumes/farm/raw/files'],
  ])('names %s + %s as %s', (namespace, name, expected) => {
    expect(datasetName({ namespace, name })).toBe(expected);
  });

  it.each([
    ['postgres://keeper:secret@db:5432', 't', 'postgres://db:5432/t'],
    ['postgres://keeper:se@c/r?et@db:5432', 't', 'postgres://db:5432/t'],
    ['postgres://keeper:se;cr=et@db:5432', 't', 'postgres://db:5432/t'],
    ['postgres://db:5432?user=a@example.com&password=secret', 't', 'postgres://db:5432/t'],
    ['jdbc:sqlserver://db:1433;user=keeper;password=secret', 't', 'sqlserver://db:1433/t'],
    ['sqlserver://db:1433;User ID=keeper;Password=se@cret', 't', 'sqlserver://db:1433/t'],
    ['jdbc:oracle:thin:keeper/secret@db:1521', 't', 'oracle://db:1521/t'],
    ['s3a://key:secret@apiary', 'hives?X-Amz-Signature=secret', 's3://apiary/hives'],
    ['wasbs://raw@farm.example.com?sig=secret', 'hives', 'wasbs://raw@farm.example.com/hives'],
    ['default', 'mysql://keeper:secret@db/farm.t?password=secret', 'mysql://db/farm.t'],
    ['default', 'mysql://keeper:se/cret@db/farm.t', 'mysql://db/farm.t'],
  ])('drops the credentials of %s + %s', (namespace, name, expected) => {
    expect(datasetName({ namespace, name })).toBe(expected);
  });

  it.each(['pipeline', 'job://7', 'model://registry'])(
    'does not take %s for a process or consumer',
    (namespace) => {
      expect(impliedKind(datasetName({ namespace, name: 'hives' }))).toBe('outside_table');
    },
  );
});

describe('symlinkName', () => {
  it.each(['s3://vault/managed', 'hive://metastore:9083', '/user/hive/warehouse'])(
    'takes a three-part table under %s for a table of the catalog',
    (namespace) =>
      expect(symlinkName({ namespace, name: 'farm.clean.queens' }, 'TABLE')).toBe('farm.clean.queens'),
  );

  it('keeps the two-part tables of two warehouse folders apart, and neither is a path', () => {
    const names = ['file:/tmp/lake', 's3://tmp/lake'].map((namespace) =>
      symlinkName({ namespace, name: 'raw.hives' }, 'TABLE'),
    );
    expect(names).toEqual(['hive://file-tmp-lake/raw.hives', 'hive://s3-tmp-lake/raw.hives']);
    expect(names.some(isPath)).toBe(false);
  });

  it('names a table of a metastore as an event that names it directly does', () => {
    const table = { namespace: 'hive://metastore:9083', name: 'raw.hives' };
    expect(symlinkName(table, 'TABLE')).toBe(datasetName(table));
  });

  it('reads a location as a path', () => {
    expect(symlinkName({ namespace: 'gs://lake', name: '/raw/a.b.c' }, 'LOCATION')).toBe(
      'gs://lake/raw/a.b.c',
    );
  });
});

it.each([
  ['airflow', 'openlineage://airflow/dag.task'],
  ['https://admin:secret@airflow:8081/', 'openlineage://airflow:8081/dag.task'],
  ['team/prod', 'openlineage://team-prod/dag.task'],
])('names a job of %s as %s', (namespace, expected) => {
  expect(processName({ namespace, name: 'dag.task' })).toBe(expected);
});
