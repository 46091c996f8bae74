import { expect, test } from 'vitest';
import { warehouseSettings } from './settings';

const WHOLE = {
  DATABRICKS_HOST: 'dbc-1.example.com',
  DATABRICKS_WAREHOUSE_ID: 'ab12',
  DATABRICKS_TOKEN: 'secret',
};

test('no warehouse is set by other variables, or by empty ones', () => {
  expect(warehouseSettings({ HOME: '/home', DATABRICKS_HOST: ' ', HEADWATER_SCHEMA: '' })).toBeUndefined();
});

test.each(['dbc-1.example.com', 'https://dbc-1.example.com/', 'https://DBC-1.example.com/explore?o=1\n'])(
  'takes the host from %j',
  (DATABRICKS_HOST) => {
    expect(warehouseSettings({ ...WHOLE, DATABRICKS_HOST })).toEqual({
      host: 'dbc-1.example.com',
      port: 443,
      path: '/sql/1.0/warehouses/ab12',
      credentials: { token: 'secret' },
    });
  },
);

test('takes a service principal, a path and a quoted schema', () => {
  expect(
    warehouseSettings({
      DATABRICKS_HOST: 'dbc-1.example.com:8443',
      DATABRICKS_HTTP_PATH: '/sql/1.0/warehouses/cd34?o=1',
      DATABRICKS_CLIENT_ID: 'id',
      DATABRICKS_CLIENT_SECRET: 'secret',
      HEADWATER_SCHEMA: '`data-platform`.headwater',
    }),
  ).toMatchObject({
    port: 8443,
    path: '/sql/1.0/warehouses/cd34?o=1',
    credentials: { clientId: 'id', clientSecret: 'secret' },
    schema: { catalog: 'data-platform', name: 'headwater' },
  });
});

test.each([
  [{ DATABRICKS_HOST: '' }, 'Set DATABRICKS_HOST;'],
  [{ DATABRICKS_WAREHOUSE_ID: '' }, 'Set DATABRICKS_WAREHOUSE_ID'],
  [{ DATABRICKS_TOKEN: '', DATABRICKS_CLIENT_ID: 'id' }, 'DATABRICKS_CLIENT_SECRET'],
  [{ DATABRICKS_CLIENT_SECRET: 'secret' }, 'not both'],
  [{ DATABRICKS_HOST: 'http://dbc-1.example.com' }, 'DATABRICKS_HOST must be an https address'],
  [{ DATABRICKS_WAREHOUSE_ID: '/sql/1.0/warehouses/ab12' }, 'DATABRICKS_WAREHOUSE_ID must be the id alone'],
  [{ DATABRICKS_TOKEN: 'Bearer secret' }, 'DATABRICKS_TOKEN must not hold spaces'],
  [{ HEADWATER_SCHEMA: 'headwater' }, 'HEADWATER_SCHEMA must be catalog.schema'],
  [{ HEADWATER_SCHEMA: 'a.b.c' }, 'HEADWATER_SCHEMA must be catalog.schema'],
  [{ HEADWATER_SCHEMA: 'a..b' }, 'HEADWATER_SCHEMA must be catalog.schema'],
])('names what is wrong with %j, and shows no secret', (change, message) => {
  const read = () => warehouseSettings({ ...WHOLE, ...change });
  expect(read).toThrow(message);
  expect(read).not.toThrow('secret');
});
