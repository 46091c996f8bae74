/** One server with a small heap takes every flood and bomb in turn, and its peak size is checked at the end. */
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAX_FAILED_CHANGES } from '@/lib/access/audit-log';
import { announcedServer } from '@/lib/server/setup/data-folder';
import { CONNECTIONS, LANES } from '@/lib/server/traffic/limits';
import { openInstance } from '@/lib/store/duckdb/instance';
import { startHeadwater } from '@/test/support/product';
import { runEvent } from '@/test/support/run-events';
import { copySample } from '@/test/support/sample';
import { thorough } from '@/test/support/thorough';
import { call, type Call, head, type Line, openLine, times } from './raw-http';

const MB = 2 ** 20;
const HEAP_MB = 512;
const RESIDENT_MB = 1024;
const TRACE = 'trace?node=shared.reference.calendar.day&limit=100';
const ZIPPED = { 'content-encoding': 'gzip' };

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-limits-'));
const data = path.join(folder, 'data');
let server: Awaited<ReturnType<typeof startHeadwater>>;
let slow: Record<'headers' | 'body' | 'upload', Line>;

const api = (route: string, options?: Call) => call(`${server.url}/api/v1/${route}`, options);

async function tokenFor(name: string, role: string, sees = ['*']): Promise<string> {
  const asked = { name, roles: [role], ...(['viewer', 'steward'].includes(role) && { sees }) };
  return (await api('issue-token', { body: JSON.stringify(asked) })).body.token;
}

function logged() {
  const lines = server.messages().split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

const refusal = (status: number, cause: string | RegExp) => ({
  status,
  body: { error: { message: expect.stringMatching(cause) } },
  ...([429, 503].includes(status) && { headers: { 'retry-after': '5' } }),
});

const event = (edge: string) => runEvent(Date.now(), edge)[0].event;

function tarEntry(name: string, content: Buffer, size = content.length): Buffer {
  const header = Buffer.alloc(512);
  new Header({ path: name, size, type: 'File', mode: 0o644 }).encode(header);
  return Buffer.concat([header, content, Buffer.alloc(-content.length & 511)]);
}

const tarOf = (name: string, content: string | Buffer) =>
  Buffer.concat([tarEntry(name, Buffer.from(content)), Buffer.alloc(1024)]);

const upload = (body: Buffer, name: string, token?: string) =>
  api(`import?path=${name}`, { body, token, headers: { 'content-type': 'application/x-tar' } });

/** Members of gzip may follow one another, so a gigabyte costs the test nothing. */
function gzipBomb(start: string, filler: string): Buffer {
  const member = gzipSync(Buffer.alloc(4 * MB, filler));
  return Buffer.concat([gzipSync(start), ...times(256, () => member)]);
}

beforeAll(async () => {
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}`, TMPDIR: folder };
  server = await startHeadwater(['serve', '--data', await copySample(data)], { env });
  // Their time runs out while the other tests run.
  const promised = { 'content-length': 5000, authorization: `Bearer ${await tokenFor('slow', 'admin')}` };
  const tar = { ...promised, 'content-type': 'application/x-tar' };
  slow = {
    headers: await openLine(server.url, 'GET /api/v1/overview HTTP/1.1\r\n'),
    body: await openLine(server.url, `${head('POST /api/v1/lineage', promised)}[`),
    upload: await openLine(server.url, `${head('POST /api/v1/import?path=a', tar)}a`),
  };
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

describe('a request', () => {
  test('has an id in its answer, its error and its one line of the log, which holds no name', async () => {
    const { headers, body } = await api('trace?node=very.private.name');
    const request_id = headers['x-request-id'];
    expect(request_id).toMatch(/^[\da-f-]{36}$/);
    expect(body.error.request_id).toBe(request_id);
    await api('very.private.route');
    await call(`${server.url}/very.private.page`);
    await expect.poll(() => logged().at(-1)).toMatchObject({ route: 'page', status: 404 });
    expect(logged().filter((line) => line.request_id === request_id)).toMatchObject([
      { method: 'GET', route: 'trace', status: 404, problem: 'unknown_name', ms: expect.any(Number) },
    ]);
    expect(server.messages()).not.toContain('private');
  });

  test.each([
    ['edge-7:4f2a.1', true],
    ['a'.repeat(129), false],
    ['","level":60', false],
  ])('keeps the id %s: %s', async (id, isKept) => {
    const { headers } = await call(`${server.url}/api/ready`, { headers: { 'x-request-id': id } });
    expect(headers['x-request-id'] === id).toBe(isKept);
  });
});

describe('a body', () => {
  const outputs = (facets: object) =>
    JSON.stringify({ ...event('a.b => a.c'), outputs: [{ namespace: 'n', name: 'n', facets }] });
  const badColumns = { namespace: 'n', name: 'n', facets: { schema: { fields: times(20_000, () => 0) } } };

  test.each<[string, () => Call, number, string]>([
    ['of 33 MB', () => ({ body: Buffer.alloc(33 * MB) }), 413, '32 MB'],
    [
      'of 33 MB that does not say so',
      () => ({ body: Buffer.alloc(33 * MB), headers: { 'transfer-encoding': 'chunked' } }),
      413,
      '32 MB',
    ],
    ['that unzips to 1 GB', () => ({ body: gzipBomb('[', ' '), headers: ZIPPED }), 413, '32 MB'],
    ['nested 30 million deep', () => ({ body: Buffer.alloc(30 * MB, '[') }), 413, 'JSON values'],
    ['of 10 million objects', () => ({ body: `[${'{},'.repeat(10 * MB)}{}]` }), 413, 'JSON values'],
    ['nested as deep as may be', () => ({ body: '['.repeat(1.5e6) + ']'.repeat(1.5e6) }), 400, 'Event 1'],
    [
      'with 2 million faulty columns',
      () => ({ body: JSON.stringify({ ...event('a.b => a.c'), inputs: times(100, () => badColumns) }) }),
      400,
      'inputs.0..facets.schema.fields.0.',
    ],
    [
      'with the lineage of 500,000 columns',
      () => ({ body: outputs({ columnLineage: { fields: { ...times(500_000, () => 0) } } }) }),
      413,
      'columnLineage.fields',
    ],
  ])('%s is refused', async (_, make, status, cause) => {
    expect(await api('lineage', make())).toMatchObject(refusal(status, cause));
  });

  test('that says it is too large is refused before any of it is sent', async () => {
    const line = await openLine(server.url, head('POST /api/v1/lineage', { 'content-length': 2 ** 40 }));
    await expect.poll(line.heard).toMatch(/^HTTP\/1.1 413 .*32 MB/s);
    line.socket.destroy();
  });

  test('with 2,000 faults is told the first few', async () => {
    const { status, body } = await api('check', { body: JSON.stringify({ files: times(2000, () => 0) }) });
    expect([status, body.error.message.split('; ').length]).toEqual([400, 10]);
  });
});

describe('an upload', () => {
  const LINEAGE = 'source_table_full_name,target_table_full_name,event_time\n';
  const DECLARED = 'source_dataset,target_dataset\n';
  const EXPORTED = `${JSON.stringify({ source_table_full_name: 'a.b.c', target_table_full_name: 'a.b.d', event_time: '2026-03-01' })}\n`;
  const firstEvent = `${JSON.stringify(event('a.b => a.c'))}\n`;
  const longName = `s3://lake/${'n'.repeat(4000)}`;

  test.each<[string, () => string | Buffer, number, string]>([
    ['lineage.csv.gz', () => gzipBomb(LINEAGE, 'a.b.c,a.b.d,2026-03-01         \n'), 413, '250 times'],
    ['lineage.json.gz', () => gzipBomb(EXPORTED, ' '), 413, '250 times'],
    ['events.json.gz', () => gzipBomb(firstEvent, ' '), 413, '250 times'],
    ['nested-events.json', () => firstEvent + '['.repeat(30 * MB), 413, 'record 2 has more than'],
    ['long-event.json', () => `${firstEvent}"${'\\n'.repeat(20 * MB)}`, 413, 'record 2 has more than'],
    [
      'nested-lineage.json',
      () => `${EXPORTED}{"event_time":${'['.repeat(MB)}${']'.repeat(MB)}}\n`,
      400,
      'nested-lineage.json',
    ],
    ['nested.ipynb', () => `{"cells":[{"cell_type":${'['.repeat(30 * MB)}`, 413, 'JSON values'],
    ['a.lvdash.json', () => `{"serialized_dashboard":"${'['.repeat(4 * MB)}"}`, 413, 'JSON values'],
    ['wide.csv', () => `${DECLARED}a.b.c,a.b.d${','.repeat(MB)}\n`, 400, 'the header has 2 cells'],
    ['long.csv', () => DECLARED + `${longName},${longName}s\n`.repeat(7500), 413, 'Import them in parts'],
  ])('of %s is refused', async (name, make, status, cause) => {
    expect(await upload(tarOf(name, make()), name)).toMatchObject(refusal(status, cause));
  });

  test('of Parquet that repeats one row 5 million times is refused', async () => {
    const file = path.join(folder, 'repeats.parquet');
    const row = "'a.b.c' AS source_table_full_name, 'a.b.d' AS target_table_full_name, now() AS event_time";
    const duck = await openInstance(':memory:');
    await (await duck.connect()).run(`COPY (SELECT ${row} FROM range(5000000)) TO '${file}'`);
    duck.closeSync();
    expect(await upload(tarOf('a', readFileSync(file)), 'a')).toMatchObject(refusal(413, '250 times'));
  });

  test('that unpacks too far is refused, and a zipped one that does not is taken', async () => {
    const start = tarEntry('a', Buffer.alloc(0), 2 ** 30);
    const bomb = gzipSync(Buffer.concat([start, Buffer.alloc(32 * MB)]));
    expect(await upload(bomb, 'a')).toMatchObject(refusal(413, 'The archive unpacks to over 250 times'));
    expect(await upload(tarEntry('a', Buffer.alloc(MB), 2 ** 34), 'a')).toMatchObject(refusal(413, '8 GB'));
    expect((await upload(gzipSync(tarOf('a', `${DECLARED}a.b.c,a.b.d\n`)), 'a')).status).toBe(200);
  });
});

test('slow senders are told so and cut off, and no refused upload leaves a file', async () => {
  for (const line of Object.values(slow)) {
    await line.closed;
    expect(line.heard()).toMatch(/^HTTP\/1.1 408 /);
  }
  expect(slow.body.heard()).toContain('16 KB a second');
  expect(readdirSync(folder).filter((name) => /^headwater-(upload|import)-/.test(name))).toEqual([]);
});

describe('real use', () => {
  test('50 browsers that ask six things at once, and a producer with 500 pushes open, all get through', async () => {
    const asked = times(300, () => api(TRACE));
    const pushed = times(500, (n) => {
      const body = gzipSync(JSON.stringify(event(`day.a#c${n} -> day.b#c${n}`)));
      return api('lineage', { body, headers: { ...ZIPPED, 'transfer-encoding': 'chunked' } });
    });
    const replies = await Promise.all([...asked, ...pushed]);
    expect(replies.filter(({ status }) => status !== 200)).toEqual([]);
  });
});

describe("one caller's flood", () => {
  /** Requests that never send their body keep their places, so just those past the limit are answered. */
  async function flood(token: string, route: string, count: number, fields = {}, said = '') {
    const start = head(`POST /api/v1/${route}`, { authorization: `Bearer ${token}`, ...fields });
    const lines = await Promise.all(times(count, () => openLine(server.url, start + said)));
    return {
      answers: () => lines.map((line) => line.heard()).filter(Boolean),
      end: () => lines.forEach(({ socket }) => socket.destroy()),
    };
  }

  const tooMany = (what: string, count: number) =>
    times(count, () => expect.stringMatching(`^HTTP/1.1 429 [^]*retry-after: 5[^]*too many ${what}`));

  test("of large bodies is refused past its share, and another's large body is taken", async () => {
    const [flooder, other] = [await tokenFor('big', 'producer'), await tokenFor('other', 'producer')];
    const { each, waiting } = LANES.largeBodies;
    const count = (each + waiting) / (32 * MB) + 5;
    const { answers, end } = await flood(
      flooder,
      'lineage',
      count,
      { 'content-length': 32 * MB },
      ' '.repeat(MB),
    );
    await expect.poll(answers).toEqual(tooMany('large bodies', 5));
    expect((await api('lineage', { token: other, body: `[${' '.repeat(30 * MB)}]` })).status).toBe(200);
    end();
  });

  test('of large bodies and bombs that are sent whole is answered to the last', async () => {
    const [body, bomb] = [Buffer.from(`[${' '.repeat(31 * MB)}]`), gzipBomb('[', ' ')];
    const replies = await Promise.all([
      ...times(12, () => api('lineage', { body })),
      ...times(6, () => api('lineage', { body: bomb, headers: ZIPPED })),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([...times(12, () => 200), ...times(6, () => 413)]);
  });

  test("of checks keeps its own exports out, but neither its questions nor another's exports", async () => {
    const token = await tokenFor('exporter', 'viewer');
    const { each, waiting } = LANES.exports;
    const { answers, end } = await flood(token, 'check', each + waiting + 3, { 'content-length': 100 });
    await expect.poll(() => answers().length).toBeGreaterThanOrEqual(3);
    expect(answers()).toEqual(tooMany('exports', answers().length));
    expect((await api(TRACE, { token })).status).toBe(200);
    expect((await api('edges?format=csv')).status).toBe(200);
    end();
    await expect.poll(async () => (await api('edges?format=csv', { token })).status).toBe(200);
  });

  test('of expensive questions is cut short, and another is answered before its queue is', async () => {
    const [token, other] = [await tokenFor('asker', 'viewer'), await tokenFor('reader', 'viewer')];
    const statuses: unknown[] = [];
    const asked = times(400, () =>
      api('impact?node=shared.reference.calendar&format=csv', { token }).then(({ status }) =>
        statuses.push(status),
      ),
    );
    await expect.poll(() => statuses, { interval: 5 }).toContain(429);
    await api('impact?node=shared.reference.calendar&format=csv', { token: other }).then(({ status }) =>
      statuses.push(`other ${status}`),
    );
    await Promise.all(asked);
    expect(new Set(statuses)).toEqual(new Set([200, 429, 'other 200']));
    expect(statuses.slice(statuses.indexOf('other 200'))).toContain(200);
  });

  test.runIf(thorough)('of refused requests adds a bounded number of entries to the audit log', async () => {
    const token = await tokenFor('prober', 'steward', ['billing']);
    await Promise.all(times(200, () => api('lineage', { token, body: '[]' })));
    const statuses = [];
    for (let n = 0; n < MAX_FAILED_CHANGES + 10; n++)
      statuses.push((await upload(tarOf('a', ''), `missing-${n}`, token)).status);
    expect(statuses).toEqual([...times(MAX_FAILED_CHANGES, () => 400), ...times(10, () => 429)]);
    const { entries } = (await api('audit?actor=prober&limit=1000')).body;
    expect(entries).toHaveLength(1 + 2 * MAX_FAILED_CHANGES + 1);
  });

  test('of connections loses the oldest, and keeps nobody out', async () => {
    const lines: Line[] = [];
    while (lines.length < CONNECTIONS.most + 100)
      lines.push(...(await Promise.all(times(100, () => openLine(server.url)))));
    expect((await api(TRACE)).status).toBe(200);
    await lines[0].closed;
    expect(lines[0].heard()).toMatch(/^HTTP\/1.1 503 .*retry-after: 5.*too many connections/s);
    expect(lines.at(-1)!.socket.destroyed).toBe(false);
    for (const { socket } of lines) socket.destroy();
  });

  test('of requests sent ahead on one connection ends it, and holds no place afterwards', async () => {
    const asked = head('GET /api/v1/edges');
    const few = await openLine(server.url, asked + head('GET /api/ready', { connection: 'close' }));
    await few.closed;
    expect(few.heard().match(/HTTP\/1.1 200/g)).toHaveLength(2);
    for (let n = 0; n <= LANES.exports.each; n++)
      await (
        await openLine(server.url, asked.repeat(100))
      ).closed;
    expect((await api('edges')).status).toBe(200);
  });
});

test.runIf(existsSync('/proc/self/status'))(
  `after all that, it has stayed under ${RESIDENT_MB} MB`,
  async () => {
    const status = readFileSync(`/proc/${announcedServer(data)!.pid}/status`, 'utf8');
    const peak = Number(/VmHWM:\s*(\d+)/.exec(status)![1]) / 1024;
    console.info(`Peak resident size: ${Math.round(peak)} MB`);
    expect(peak).toBeLessThan(RESIDENT_MB);
    expect(logged().filter(({ level }) => level >= 50)).toEqual([]);
  },
);
