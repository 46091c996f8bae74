import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { CONNECTIONS } from '@/lib/server/traffic/limits';
import { Traffic } from '@/lib/server/traffic/traffic';
import { head, openLine } from '@/test/resilience/raw-http';
import { acceptRequests } from './connections';

/** `/slow` is answered when the test says so, and anything else with more than a socket holds. */
async function start(limits: Partial<typeof CONNECTIONS>) {
  const [server, traffic] = [createServer(), new Traffic()];
  let finish!: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  acceptRequests(
    server,
    (request, response) =>
      traffic.take(request, response, async (visit) => {
        await visit.enter('questions');
        response.end(request.url === '/slow' ? await finished.then(() => 'done') : Buffer.alloc(2 ** 25));
      }),
    { ...CONNECTIONS, ...limits },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, traffic, finish };
}

test('a client that stops reading loses its connection, and one that waits for the server does not', async () => {
  const { url, traffic, finish } = await start({ stalled: 300 });
  const statuses: number[] = [];
  traffic.onFinished(({ status }) => statuses.push(status));
  const waiting = await openLine(url, head('GET /slow'));
  const stalled = await openLine(url, head('GET /large'));
  stalled.socket.pause();
  await expect.poll(() => statuses).toHaveLength(1);
  finish();
  await expect.poll(waiting.heard).toContain('done');
  stalled.socket.destroy();
});

test('where every connection is at work, it is the newest that is turned away', async () => {
  const { url, traffic, finish } = await start({ most: 1 });
  const working = await openLine(url, head('GET /slow'));
  await expect.poll(() => traffic.inHand).toBe(1);
  await expect.poll((await openLine(url)).heard).toMatch(/^HTTP\/1.1 503 /);
  finish();
  await expect.poll(working.heard).toContain('done');
});
