import { expect, it } from 'vitest';
import { checkDashboards } from '@/lib/doctor/dashboard-checks';
import { dataset, definition, lakeviewApi, type Served, widget } from '@/test/support/lakeview';
import { restDesk } from '@/test/support/rest-desk';
import { DASHBOARDS } from './dashboards';
import type { SyncOptions } from './pass';

const served = (id: string, sql = `SELECT ${id} AS a FROM m.s.t`, update_time = '1'): Served => ({
  dashboard_id: id,
  display_name: `Board ${id}`,
  update_time,
  serialized_dashboard: JSON.stringify(definition([dataset('d', sql)], [widget('W', 'd', { W: 'SUM(a)' })])),
});

async function workspaceWith(dashboards: Served[], listsTimes = false) {
  const { desk, traffic, syncOf, settingsWith } = await restDesk((...exchange) =>
    lakeviewApi(state)(...exchange),
  );
  const state: typeof traffic & Parameters<typeof lakeviewApi>[0] = Object.assign(traffic, {
    dashboards,
    listsTimes,
  });
  const doctor = (more = {}) => checkDashboards(...settingsWith(more));

  async function sync(more = {}, options?: SyncOptions) {
    const synced = await syncOf(DASHBOARDS)(more, options);
    return {
      ...synced,
      fetched: state.asked.flatMap((url) => /dashboards\/(\w+)$/.exec(url)?.[1] ?? []).sort(),
    };
  }
  const reads = async () =>
    (await desk.edges()).map((edge) => edge.replace('read m.s.', '').replace('dashboard://7/', ''));
  return { desk, state, sync, reads, doctor };
}

it('reads every page, stores only what changed, and ends what was trashed or removed', async () => {
  const { desk, state, sync, reads } = await workspaceWith(['a', 'b', 'c'].map((id) => served(id)));
  expect(await sync()).toMatchObject({ batches: 1, status: { state: 'ok' } });
  expect(await reads()).toEqual(['t.a -> a', 't.b -> b', 't.c -> c']);
  expect((await desk.headwater.ask('process', { node: 'dashboard://7/a' })).process.label).toBe('Board a');
  expect(await sync()).toMatchObject({ batches: 0, fetched: ['a', 'b', 'c'] });

  state.dashboards = [
    served('a', 'SELECT x AS a FROM m.s.t'),
    { ...served('b'), lifecycle_state: 'TRASHED' },
  ];
  await sync();
  expect(await reads()).toEqual(['t.x -> a']);
  expect((await sync()).batches).toBe(0);
  state.dashboards = [served('b')];
  await sync();
  expect(await reads()).toEqual(['t.b -> b']);
});

it('fetches only what the list shows to have changed, or what had a gap that a schema may close', async () => {
  const { desk, state, sync, reads } = await workspaceWith(
    [served('a'), served('b'), served('g', 'SELECT a FROM m.s.t, m.s.u')],
    true,
  );
  await sync();
  expect(await sync()).toMatchObject({ batches: 0, fetched: ['g'] });
  desk.save({ 'tables.sql': 'CREATE TABLE m.s.t (x INT); CREATE TABLE m.s.u (a INT)' });
  await desk.import();
  state.dashboards[1] = served('b', 'SELECT x AS a FROM m.s.t', '2');
  expect((await sync()).fetched).toEqual(['b', 'g']);
  expect(await reads()).toEqual(['t -> g', 't.a -> a', 't.x -> b', 'u.a -> g']);
  expect((await sync()).fetched).toEqual([]);
});

it('waits an hour between readings, reads nothing in a replay, and keeps to the catalogs that are synced', async () => {
  const { state, sync, reads } = await workspaceWith([
    served('a'),
    served('s', 'SELECT a FROM system.billing.usage'),
  ]);
  await sync({}, { relist: true, from: 0 });
  expect(state.asked).toEqual([]);
  await sync({}, {});
  expect(await reads()).toEqual(['t.a -> a']);
  await sync({}, {});
  expect(state.asked).toEqual([]);
  await sync({ HEADWATER_INCLUDE_CATALOGS: 'system' });
  expect(await reads()).toEqual(['read system.billing.usage.a -> s']);
});

it('makes a gap of a refusal or a failure, and keeps what it had', async () => {
  const { desk, state, sync, reads } = await workspaceWith(['a', 'b', 'c'].map((id) => served(id)));
  state.faults = [
    [/\/a$/, (response) => response.writeHead(429).end()],
    [/\/b$/, (response) => response.writeHead(403).end()],
  ];
  state.dashboards[2].serialized_dashboard = '{';
  expect((await sync()).status.message).toMatch(
    /Board b: HTTP 403\. Board c: the dashboard is not valid JSON/,
  );
  expect(await reads()).toEqual(['t.a -> a']);

  state.dashboards.reverse();
  state.faults = [[/page_token/, (response) => response.writeHead(302, { location: '/elsewhere' }).end()]];
  expect((await sync()).status).toMatchObject({
    state: 'failing',
    message: expect.stringContaining('HTTP 302'),
  });
  expect([state.asked.includes('/elsewhere'), await reads()]).toEqual([false, ['t.a -> a']]);

  expect((await sync({ DATABRICKS_TOKEN: 'dapi-other' })).status.message).toMatch(
    /HTTP 401.*HEADWATER_DASHBOARDS=off/,
  );
  const gaps = async (node = 'dashboard://7/a') =>
    (await desk.headwater.ask('trace', { node, direction: 'up' })).gaps.map(({ kind }) => kind);
  expect([await gaps(), await gaps('`dashboard://7/a`.W'), await gaps('m.s.t')]).toEqual([
    ['source_missing'],
    ['source_missing'],
    [],
  ]);
  expect((await desk.headwater.ask('process', { node: 'dashboard://7/a' })).gaps).toMatchObject([
    { kind: 'source_missing' },
  ]);
  await sync({ HEADWATER_DASHBOARDS: 'off' });
  expect([state.asked, await gaps()]).toEqual([[], []]);
});

it('is probed by the doctor, down to a draft', async () => {
  const { state, doctor } = await workspaceWith([served('a'), served('b')]);
  expect(await doctor()).toMatchObject({ state: 'ok', detail: expect.stringContaining('7 lists 2') });
  state.faults = [[/\/a$/, (response) => response.writeHead(403).end()]];
  expect(await doctor()).toMatchObject({
    state: 'warning',
    detail: 'HTTP 403',
    fix: expect.stringContaining('HEADWATER_DASHBOARDS=off'),
  });
  state.asked = [];
  expect([(await doctor({ HEADWATER_DASHBOARDS: 'off' })).state, state.asked]).toEqual(['skipped', []]);
});
