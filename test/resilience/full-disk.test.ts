/** The system refuses the server's writes past a size, which `prlimit` sets and lifts while it runs. */
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { announcedServer, storeFile } from '@/lib/server/setup/data-folder';
import { writeExport } from '@/test/support/export-files';
import { headwater, startHeadwater } from '@/test/support/product';
import { runEvent } from '@/test/support/run-events';
import { withService } from './local-source';
import { call, times } from './raw-http';
import { daysAgo, graphOf, HISTORY } from './world';

const FULL = {
  status: 503,
  headers: { 'retry-after': '5' },
  body: { error: { message: expect.stringContaining('The disk of the data folder is full') } },
};

describe.runIf(which.sync('prlimit', { nothrow: true }))('on a full disk', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-disk-'));
  const data = path.join(folder, 'data');
  const acknowledged: string[] = [];
  let server: Awaited<ReturnType<typeof startHeadwater>>;

  beforeAll(async () => void (server = await startHeadwater(['serve', '--data', data])));
  afterAll(async () => {
    await server.stop();
    rmSync(folder, { recursive: true });
  });

  const limitTo = (bytes: number | 'unlimited') =>
    execFileSync('prlimit', ['--pid', String(announcedServer(data)!.pid), `--fsize=${bytes}:`]);
  const logBytes = () => statSync(`${storeFile(data)}.wal`).size;
  const traced = async (name: string) =>
    (await call(`${server.url}/api/v1/trace?node=farm.raw.${name}&limit=9`)).status;

  async function push(name: string, facets = {}) {
    const [{ event }] = runEvent(daysAgo(1), `raw.${name}#x -> mart.p#x`, { facets });
    const reply = await call(`${server.url}/api/v1/lineage`, { body: JSON.stringify(event) });
    if (reply.status === 200) acknowledged.push(`0 days ago: raw.${name}#x -> mart.p#x`);
    return reply;
  }

  test('a push and an import are refused, answers go on, and all is well once there is room', async () => {
    expect((await push('before')).status).toBe(200);
    await expect.poll(() => traced('before')).toBe(200);
    limitTo(logBytes());
    const refused = await push('refused');
    expect(refused).toMatchObject(FULL);
    // The cause is in the log, under the request's id, and not in the answer.
    await expect
      .poll(server.messages)
      .toMatch(new RegExp(`${refused.body.error.request_id}.*File too large`));
    expect(JSON.stringify(refused.body)).not.toContain(data);

    writeExport(path.join(folder, 'export'), HISTORY.flat());
    const imported = await headwater(['import', path.join(folder, 'export'), '--data', data]);
    expect(imported).toMatchObject({ status: 2, err: expect.stringContaining('is full') });
    expect(await traced('before')).toBe(200);

    // There is room for the event, and not for its batch.
    limitTo(logBytes() + 2000);
    expect((await push('waiting')).status).toBe(200);
    await expect.poll(server.messages).toMatch(/could not be read yet: The disk/);
    expect(await traced('waiting')).toBe(404);

    limitTo('unlimited');
    expect((await push('after')).status).toBe(200);
    await expect
      .poll(() => Promise.all(['waiting', 'after', 'refused'].map(traced)))
      .toEqual([200, 200, 404]);
  });

  test('a checkpoint that fails ends the server with its cause, and the next start has every event', async () => {
    // DuckDB moves its log into the file at 16 MB. The second time, the file passes the limit and the log does not.
    limitTo(24 * 2 ** 20);
    const bulky = () => ({
      schema: {
        fields: times(1000, (n) => ({ name: `c${n}`, description: randomBytes(1500).toString('base64') })),
      },
    });
    for (let n = 0; (await push(`bulky${n}`, bulky()).catch(() => {}))?.status === 200; n++)
      expect(n).toBeLessThan(30);
    expect(await server.exited).toBe(2);
    await expect
      .poll(server.messages)
      .toMatch(/headwater: The disk of the data folder is full, and the store has to be/);

    const graph = await withService(data, undefined, (service) =>
      service.inbox.drain().then(() => graphOf(service)),
    );
    expect(Object.keys(graph)).toEqual(expect.arrayContaining(acknowledged));
  });
});
