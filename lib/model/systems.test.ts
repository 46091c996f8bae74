import { expect, test } from 'vitest';
import { parametersIn, systemOf } from './systems';

test.each([
  ['oracle://ORCL/SALES.ORDERS', 'Oracle'],
  ['`oracle://ORCL/SALES.ORDERS`.AMOUNT', 'Oracle'],
  ['process://datastage/DWH/Load', 'DataStage'],
  ['dashboard://powerbi/Revenue', 'Power BI'],
  ['s3://lake/raw', 'S3'],
  ['https://example.org/t.csv', 'Web'],
  ['dbfs:/mnt/raw', 'DBFS'],
  ['constructor://host/t', 'Constructor'],
  ['main.sales.orders', undefined],
  ['eu:main.sales.orders', undefined],
  ['/Volumes/main/raw/drop', undefined],
  ['job://7/1', undefined],
  ['dashboard://7/1', undefined],
  ['hidden-3f9a0c12b7e4', undefined],
])('the system of %s is %s', (name, system) => expect(systemOf(name)).toBe(system));

test('parameters are found in any of their spellings, and a lone sign is none', () => {
  expect(parametersIn('db2://#ps.$DB#/${env}.{{ s }}.<Parameters.T>')).toEqual([
    '#ps.$DB#',
    '${env}',
    '{{ s }}',
    '<Parameters.T>',
  ]);
  expect(parametersIn('oracle://ORCL/SYS.OBJ#')).toEqual([]);
});
