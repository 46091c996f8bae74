import { expect, onTestFinished, test, vi } from 'vitest';
import { Tokens } from '@/lib/access/tokens';
import { DAY, HOUR } from '@/lib/model/time';
import { Service } from '@/lib/server/service';
import { openStoreEngine } from '@/lib/server/setup/engines';
import { readSettings } from '@/lib/server/setup/settings';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import type { Engine } from '@/lib/store/engine';
import { borrowed } from '@/test/support/headwater';
import { Metrics } from './metrics';

vi.mock('@/lib/server/setup/engines');
// DuckDB cannot make them as a warehouse does.
vi.mock('@/lib/store/views');

/** An instance whose store passes for a warehouse, which its meter then counts the statements of. */
async function onWarehouse() {
  const engine = await openDuckDb(':memory:');
  const client: Engine = { ...borrowed(engine), name: 'databricks' };
  const reads = vi.spyOn(client, 'rows');
  vi.mocked(openStoreEngine).mockResolvedValue(client);
  const service = await Service.open({ ...readSettings({}, undefined), index: false }, () => {});
  await service.graph();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(async () => {
    vi.useRealTimers();
    await service.close();
    await engine.close();
  });
  const listen = vi.spyOn(service.traffic, 'onFinished');
  const metrics = new Metrics(service, () => {});
  const elsewhere = new Tokens(engine);
  return {
    service,
    metrics,
    reads,
    elsewhere,
    statements: () => service.meter.totals().work.statements,
    issue: (id: string) =>
      elsewhere.issue({
        id,
        name: id,
        roles: ['monitor'],
        sees: [],
        issued_by: '',
        issued_at: 0,
        expires_at: Date.now() + DAY,
      }),
    /** As the front door does it. Undefined where the token is refused. */
    async scrape(token: string) {
      const viewer = await service.records.tokens.viewerOf(token, { asLastRead: true });
      listen.mock.calls[0][0]({
        request_id: '',
        method: 'GET',
        route: 'metrics',
        status: viewer ? 200 : 401,
        ms: 1,
      });
      return viewer && String((await metrics.scrape()).body);
    },
  };
}

test('a scrape sends nothing to a warehouse, and learns of the store and of tokens after a pass', async () => {
  const { service, metrics, elsewhere, statements, issue, scrape } = await onWarehouse();
  const first = await issue('first');
  await service.logged('sync', async () => {});
  expect(await scrape(first)).not.toContain('headwater_sync_age_seconds');
  await metrics.afterPass();

  const second = await issue('second');
  await elsewhere.revoke('first', Date.now());
  const before = statements();
  vi.setSystemTime(Date.now() + HOUR);
  expect(await scrape(first)).toContain('\nheadwater_sync_age_seconds 3600\n');
  expect(await scrape(second)).toBeUndefined();
  expect(statements()).toBe(before);

  await metrics.afterPass();
  const unscraped = statements();
  await metrics.afterPass();
  expect(statements()).toBe(unscraped);
  expect(await scrape(first)).toBeUndefined();
  expect(await scrape(second)).toContain('\nheadwater_sync_failing 0\n');

  await service.records.tokens.revoke('second', Date.now());
  expect(await scrape(second)).toBeUndefined();
});

test('a warehouse that is down leaves the last figures, which age', async () => {
  const { service, metrics, reads, issue, scrape } = await onWarehouse();
  const token = await issue('only');
  await service.logged('sync', async () => {});
  await scrape(token);
  await metrics.afterPass();
  await scrape(token);

  reads.mockImplementation(() => {
    throw new Error('The network is down');
  });
  vi.setSystemTime(Date.now() + HOUR);
  await metrics.afterPass();
  expect(await scrape(token)).toContain('\nheadwater_sync_age_seconds 3600\n');
});
