import type { ServerResponse } from 'node:http';
import getPort from 'get-port';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '@/lib/server/http/serve';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { LANES } from '@/lib/server/traffic/limits';
import { signInSettings } from '@/lib/sign-in/settings';
import { call, times } from './raw-http';

vi.mock('next', () => {
  const render = (_: unknown, response: ServerResponse) => response.end();
  return { default: () => ({ prepare: async () => {}, getRequestHandler: () => render }) };
});

test('a server is not ready until it has read the graph, and serves probes, pages and metrics while its store hangs', async () => {
  const service = await Service.open({ ...readSettings({}, '.'), inMemory: true }, console.warn);
  service.settings.dataFolder = undefined;
  const { engine } = service.store;
  const rows = engine.rows.bind(engine);
  let wake!: () => void;
  const asleep = () => new Promise<void>((resolve) => (wake = resolve));
  let awake = asleep();
  engine.rows = async function* (...call) {
    await awake;
    yield* rows(...call);
  };
  const address = { host: '127.0.0.1', port: await getPort({ host: '127.0.0.1' }) };
  const log = pino({ level: 'silent' });
  const starting = serve(service, { ...address, dev: true, signIn: signInSettings({}), log });
  onTestFinished(async () => {
    wake();
    await (await starting).close();
    await service.close();
  });

  const url = `http://${address.host}:${address.port}`;
  const ready = () => call(`${url}/api/ready`);
  await expect.poll(ready).toMatchObject({ status: 503, body: { status: 'starting' } });
  wake();
  await starting;
  awake = asleep();
  expect(await ready()).toMatchObject({ status: 200, body: { status: 'ready' } });
  expect((await fetch(`${url}/api/ready?from=balancer`, { method: 'HEAD' })).status).toBe(200);

  // A scrape reads only an embedded store.
  Object.assign(engine, { name: 'databricks' });
  const held = times(LANES.questions.each, () => call(`${url}/api/v1/tokens`));
  await expect.poll(() => service.traffic.inHand).toBe(held.length);
  for (const path of ['/operations', '/metrics']) expect((await fetch(url + path)).status).toBe(200);
  expect(service.traffic.inHand).toBeGreaterThanOrEqual(held.length);
  wake();
  await Promise.all(held);
});
