import { expect, test } from 'vitest';
import { DAY, HOUR } from '@/lib/model/time';
import { syncSettings } from './settings';

test('by default reads all that `system` retains, and leaves out its own tables', () => {
  expect(syncSettings({})).toEqual({
    sources: [{ catalog: 'system' }],
    eventLogs: [],
    dashboards: true,
    externalLineage: true,
    federation: true,
    historyApi: true,
    lookBack: 395 * DAY,
    overlap: 2 * HOUR,
    included: [],
    excluded: ['system'],
  });
});

test('takes lists in any case, with quotes, spaces and a trailing comma', () => {
  expect(
    syncSettings({
      HEADWATER_SOURCE_CATALOGS: 'system, `EU-share`.Views,',
      HEADWATER_INCLUDE_CATALOGS: 'Prod , system',
      HEADWATER_SCHEMA: 'Main.Headwater',
    }),
  ).toMatchObject({
    sources: [{ catalog: 'system' }, { catalog: 'eu-share', schema: 'views' }],
    included: ['prod', 'system'],
    excluded: [],
    storeSchema: 'main.headwater',
  });
});

test.each([
  ['HEADWATER_SOURCE_CATALOGS', 'system.access.table_lineage'],
  ['HEADWATER_SOURCE_CATALOGS', ','],
  ['HEADWATER_INCLUDE_CATALOGS', 'prod dev'],
  ['HEADWATER_INCLUDE_CATALOGS', 'prod;dev'],
  ['HEADWATER_INCLUDE_CATALOGS', 'prod.sales'],
  ['HEADWATER_EXCLUDE_CATALOGS', 'dev_*'],
  ['HEADWATER_EXCLUDE_CATALOGS', '`dev'],
  ['HEADWATER_EVENT_LOGS', 'main.logs.orders, logs.billing'],
  ['HEADWATER_LOOKBACK_DAYS', '30d'],
  ['HEADWATER_OVERLAP_HOURS', '0'],
])('refuses %s=%s by name', (name, value) => {
  expect(() => syncSettings({ [name]: value })).toThrow(`${name} must be`);
});
