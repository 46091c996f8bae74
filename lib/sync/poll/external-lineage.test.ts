import { expect, it } from 'vitest';
import { checkCatalogApis } from '@/lib/doctor/catalog-checks';
import { HOUR } from '@/lib/model/time';
import { staterOf } from '@/lib/sources/external-lineage/objects';
import { gapIn, sourceStatuses } from '@/lib/store/source-status';
import { catalogApi, type Metastore } from '@/test/support/catalog-api';
import { lines } from '@/test/support/import-desk';
import { restDesk } from '@/test/support/rest-desk';
import { EXTERNAL_LINEAGE, hasTurn } from './external-lineage';
import { FEDERATION } from './federation';

const object = (name: string) => ({ external_metadata: { name } });
const table = (name: string) => ({ table: { name } });
const columns = [{ source: 'a', target: 'b' }];

it('reads every page, ends what was removed, keeps to the synced catalogs, and makes a gap of a refusal', async () => {
  const metastore: Required<Pick<Metastore, 'external_metadata' | 'relationships'>> = {
    external_metadata: [
      { name: 'crm', system_type: 'SALESFORCE', entity_type: 'object', columns: ['a'] },
      { name: 'a&b', system_type: 'KAFKA', entity_type: 'topic' },
      { name: 'sales', system_type: 'TABLEAU', entity_type: 'dashboard' },
    ],
    relationships: [
      { source: object('crm'), target: object('a&b'), columns },
      ...['m.s.t', 'm.s.u', 'hr.s.pay'].map((name) => ({ source: object('a&b'), target: table(name) })),
      { source: table('m.s.t'), target: object('sales'), columns },
    ],
  };
  const { desk, traffic, syncOf, settingsWith } = await restDesk(catalogApi(metastore));
  const sync = syncOf(EXTERNAL_LINEAGE);
  const edges = async () => (await desk.edges()).map((edge) => edge.replaceAll('external/', ''));
  const withoutHr = { HEADWATER_EXCLUDE_CATALOGS: 'hr' };

  expect(await sync(withoutHr)).toMatchObject({ batches: 1, status: { state: 'ok' } });
  const before = await edges();
  expect(before).toEqual([
    'direct salesforce://crm.a -> kafka://a&b.b',
    'read m.s.t.a -> dashboard://tableau/sales',
    'table kafka://a&b -> m.s.t',
    'table kafka://a&b -> m.s.u',
  ]);
  expect((await sync(withoutHr)).batches).toBe(0);
  await sync(withoutHr, {});
  expect(traffic.asked).toEqual([]);

  traffic.faults = [[/name=sales/, (response) => response.writeHead(403).end()]];
  expect((await sync(withoutHr)).status).toMatchObject({
    state: 'missing',
    message: expect.stringContaining('sales: HTTP 403'),
  });
  traffic.faults = [[/page_token/, (response) => response.writeHead(302, { location: '/elsewhere' }).end()]];
  expect((await sync(withoutHr)).status.state).toBe('failing');
  expect([traffic.asked.includes('/elsewhere'), await edges()]).toEqual([false, before]);

  metastore.external_metadata.pop();
  metastore.relationships = metastore.relationships.slice(1, 2);
  await sync();
  expect(await edges()).toEqual(['table kafka://a&b -> m.s.t']);

  const refused = { DATABRICKS_TOKEN: 'dapi-other' };
  const gaps = async () =>
    (await desk.headwater.ask('trace', { node: 'm.s.t', direction: 'up' })).gaps.map(({ kind }) => kind);
  expect((await sync(refused)).status.message).toMatch(/HTTP 401.*HEADWATER_EXTERNAL_LINEAGE=off/);
  expect(await gaps()).toContain('source_missing');
  await sync({ HEADWATER_EXTERNAL_LINEAGE: 'off' });
  expect([traffic.asked, (await gaps()).includes('source_missing')]).toEqual([[], false]);

  const doctor = async (more = {}) =>
    (await checkCatalogApis(...settingsWith(more))).map(({ state }) => state);
  expect([await doctor(), await doctor({ ...refused, HEADWATER_FEDERATION: 'off' })]).toEqual([
    ['ok', 'ok'],
    ['warning', 'skipped'],
  ]);
});

it('makes no gap of an API that the workspace lacks, unless something is known to be behind it', async () => {
  const { desk, traffic, syncOf, settingsWith } = await restDesk(
    catalogApi({
      external_metadata: ['a', 'b', 'c'].map((name) => ({ name })),
      relationships: [{ source: object('a'), target: table('m.s.t') }],
      catalogs: [{ name: 'shop', connection_name: 'pg' }],
    }),
  );
  const answer = (path: RegExp, status: number, error_code?: string) =>
    traffic.faults.push([path, (response) => response.writeHead(status).end(JSON.stringify({ error_code }))]);
  async function gapsAfter(source: typeof FEDERATION, ...fault: Parameters<typeof answer>) {
    answer(...fault);
    await syncOf(source)();
    const statuses = await sourceStatuses(desk.headwater.store.engine);
    return gapIn(statuses.find((status) => status.source === source.name)!);
  }
  const gaps = [];
  for (const source of [EXTERNAL_LINEAGE, FEDERATION])
    gaps.push([
      await gapsAfter(source, /./, 403, 'PERMISSION_DENIED'),
      await gapsAfter(source, /./, 404),
      await gapsAfter(source, /./, 400, 'ENDPOINT_NOT_FOUND'),
      await gapsAfter(source, /./, 403, 'FEATURE_DISABLED'),
      await gapsAfter(source, /page_token|connections/, 404),
    ]);
  expect(gaps).toEqual(Array(2).fill(['all', 'none', 'none', 'none', 'all']));

  for (const path of [/external-metadata/, /catalogs/]) answer(path, 404);
  expect(await checkCatalogApis(...settingsWith())).toMatchObject([{ state: 'ok' }, { state: 'ok' }]);

  await syncOf(EXTERNAL_LINEAGE)();
  expect([await gapsAfter(EXTERNAL_LINEAGE, /./, 404), await desk.edges()]).toEqual([
    'all',
    ['table external://external/a -> m.s.t'],
  ]);
});

it('gives each of many objects one turn in a round, however far apart the readings are', () => {
  const staters = Array.from({ length: 3000 }, (_, at) => staterOf(`o${at}`));
  const due = (from: number, to: number) =>
    staters.filter((each) => hasTurn(each, staters.length, from * HOUR, to * HOUR));
  expect(due(100, 101).length).toBeLessThan(1100);
  expect([...due(100, 101), ...due(101, 103)].sort()).toEqual(staters.toSorted());
});

it('joins foreign tables to their outside names once, with two lists', async () => {
  const foreign = (name: string, connection_name: string) => ({
    name,
    connection_name,
    options: { database: 'db' },
  });
  const { desk, traffic, syncOf } = await restDesk(
    catalogApi({
      catalogs: [{ name: 'm' }, foreign('Shop', 'pg'), foreign('hr', 'pg'), foreign('far', 'unlisted')],
      connections: [
        {
          name: 'pg',
          connection_type: 'POSTGRESQL',
          options: { host: 'pg', port: '5432', password: 'hunter2' },
        },
      ],
    }),
  );
  const outside = 'postgres://pg:5432/db.public';
  desk.save({
    'edges.csv': lines(
      'source_dataset,target_dataset',
      `s3://in,${outside}.T`,
      'shop.public.t,m.s.t',
      `s3://in,${outside}.pay`,
      'hr.public.pay,m.s.t',
    ),
  });
  await desk.import();
  const sync = () => syncOf(FEDERATION)({ HEADWATER_EXCLUDE_CATALOGS: 'hr' });
  expect(await sync()).toMatchObject({
    batches: 1,
    status: { state: 'missing', message: expect.stringContaining('far: its connection') },
  });
  expect(await desk.edges()).toEqual([
    'table hr.public.pay -> m.s.t',
    `table s3://in -> ${outside}.pay`,
    'table s3://in -> shop.public.t',
    'table shop.public.t -> m.s.t',
  ]);
  expect([(await sync()).batches, traffic.asked.length]).toEqual([0, 3]);
});
