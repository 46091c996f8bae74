import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Problem } from '@/lib/model/errors';
import { failed, json, send } from '@/lib/server/traffic/responses';
import { headwater } from '@/test/support/product';
import { remoteAt } from './connect';

/** Stands for a server or a proxy, and notes the credentials of each request. */
async function standIn(answer: (response: ServerResponse, count: number) => unknown) {
  const sent: (string | undefined)[] = [];
  const server = createServer((request, response) =>
    answer(response, sent.push(request.headers.authorization)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  const list = (env: Record<string, string>) =>
    headwater(['token', 'list', '--url', `http://127.0.0.1:${port}`], { env });
  return { sent, list, url: `http://127.0.0.1:${port}` };
}

const noTokens = (response: ServerResponse) => send(response, json({ tokens: [] }));

test('HEADWATER_TOKEN is sent, and DATABRICKS_TOKEN is not', async () => {
  const { sent, list } = await standIn(noTokens);
  await list({ DATABRICKS_TOKEN: 'for-the-warehouse' });
  await list({ DATABRICKS_TOKEN: 'for-the-warehouse', HEADWATER_TOKEN: 'for-the-server\n' });
  expect((await list({ HEADWATER_TOKEN: 'Bearer secret' })).err).toContain('must hold just the token');
  expect(sent).toEqual([undefined, 'Bearer for-the-server']);
});

// Making a Remote opens no connection.
test('no token goes over plain http to an address that is not loopback', () => {
  for (const url of [
    'http://headwater.example.com',
    'http://127.0.0.1.example.com',
    'http://localhost@example.com',
  ]) {
    expect(() => remoteAt(url, 'secret')).toThrow('Use https');
    expect(() => remoteAt(url, undefined)).not.toThrow();
  }
  for (const url of ['https://headwater.example.com', 'http://localhost:3000', 'http://[::1]:3000'])
    expect(() => remoteAt(url, 'secret')).not.toThrow();
});

test.each([
  [302, { location: '/oidc/authorize?state=1' }],
  [401, {}],
])("a proxy's %i is not followed, and the message says what to set", async (status, headers) => {
  const { sent, list } = await standIn((response) => response.writeHead(status, headers).end('<html>'));
  expect((await list({ HEADWATER_TOKEN: 'secret' })).err).toMatch(
    /set HEADWATER_TOKEN.*databricks auth token/,
  );
  expect(sent).toHaveLength(1);
});

test('a question is asked again while the warehouse starts', async () => {
  const starting = failed(new Problem('warehouse_starting', 'Starting.'));
  const { list } = await standIn((response, count) =>
    count === 1 ? send(response, starting) : noTokens(response),
  );
  expect(await list({})).toMatchObject({
    status: 0,
    err: expect.stringContaining('Waiting for the warehouse'),
  });
});

test('an import whose progress is broken off fails', async () => {
  const { url } = await standIn((response) =>
    response.req
      .resume()
      .on('end', () => response.write('{"progress":"Storing"}\n\n', () => response.destroy())),
  );
  const told: string[] = [];
  const importing = remoteAt(url, undefined).import([import.meta.filename], {
    progress: (line) => told.push(line),
  });
  await expect(importing).rejects.toThrow('The answer was broken off');
  expect(told).toEqual(['Sending the files', 'Storing']);
});
