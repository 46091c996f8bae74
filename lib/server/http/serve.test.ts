import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import { startHeadwater } from '@/test/support/product';
import { copySample } from '@/test/support/sample';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-api-'));
let server: Awaited<ReturnType<typeof startHeadwater>>;

beforeAll(async () => {
  server = await startHeadwater(['demo', '--data', await copySample(folder)]);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

async function call(route: string, init?: RequestInit) {
  const response = await fetch(`${server.url}/api/${route}`, init);
  return { status: response.status, body: await response.json() };
}

const post = (body: string | Uint8Array, headers = {}) =>
  call('v1/lineage', { method: 'POST', body, headers });

let runs = 0;
function copyEvent(source: string, target: string) {
  const namespace = 'unitycatalog://example.com';
  const fields = { id: { inputFields: [{ namespace, name: source, field: 'id' }] } };
  return {
    eventType: 'COMPLETE',
    eventTime: new Date().toISOString(),
    run: { runId: `0190a3b2-0000-7000-8000-${String(runs++).padStart(12, '0')}` },
    job: { namespace: 'airflow', name: 'copy' },
    inputs: [{ namespace, name: source }],
    outputs: [{ namespace, name: target, facets: { columnLineage: { fields } } }],
  };
}

const COLUMN = 'shared.reference.calendar.day';

test('every answer has the shape that the OpenAPI description gives it', async () => {
  const { body: traced } = await call(`v1/trace?node=${COLUMN}`);
  const { body: declared } = await call('v1/declarations');
  const queries: Record<string, string> = {
    declaration: `node=${declared.declarations[0].name}`,
    ask: 'q=what+feeds+company_kpis',
    search: 'q=revenue',
    tree: 'system=billing&schema=gold',
    process: `node=${traced.processes[0].name}`,
    evidence: `source=${COLUMN}&target=${traced.nodes[0].dataset}`,
    diff: `node=${COLUMN}&since=2026-01-01`,
    late: `node=${COLUMN}&version=0&at=${traced.at}`,
  };
  const { body: description } = await call('v1/openapi.json');
  for (const [name, { input, output }] of Object.entries(QUESTIONS)) {
    const query = queries[name] ?? ('node' in input.shape ? `node=${COLUMN}` : '');
    const { status, body } = await call(`v1/${name}?${query}`);
    expect(status, JSON.stringify(body.error)).toBe(200);
    expect(output.parse(body)).toEqual(body);
    const { schema } = description.paths[`/api/v1/${name}`].get.responses[200].content['application/json'];
    expect(Object.keys(body), name).toEqual(expect.arrayContaining(schema.required));
    expect(Object.keys(schema.properties), name).toEqual(expect.arrayContaining(Object.keys(body)));
  }
});

test.each(['depth', 'name'])('pages by %s join up to the whole list, under exact totals', async (sort) => {
  const trace = async (query: string) => (await call(`v1/trace?node=${COLUMN}&sort=${sort}&${query}`)).body;
  const whole = await trace('');
  expect(whole.nodes.length).toBeGreaterThan(10);
  const paged = [];
  for (let offset = 0; offset < whole.nodes.length; offset += 3) {
    const page = await trace(`limit=3&offset=${offset}`);
    expect(page.total).toEqual(whole.total);
    paged.push(...page.nodes);
  }
  expect(paged).toEqual(whole.nodes);
  const gold = whole.nodes.filter((node: { dataset: string }) => node.dataset.includes('.gold.'));
  expect(await trace('filter=.GOLD.')).toMatchObject({
    nodes: gold,
    matched: gold.length,
    total: whole.total,
  });
});

test.each([
  ['v1/trace', 400, 'node: is required'],
  [`v1/trace?node=${COLUMN}&limit=-1`, 400, 'limit'],
  [`v1/trace?node=${COLUMN}&directon=up`, 400, '"directon" is not a parameter'],
  [`v1/search?q=${'a'.repeat(201)}`, 400, '200'],
  ['v1/edges?at=yesterday', 400, 'ISO 8601'],
  ['v1/tree?format=csv', 400, 'format'],
  [`v1/trace?node=x'; DROP TABLE edge; --`, 404, 'Nothing is known'],
  ['v1/constructor', 404, 'There is no GET'],
])('%s is refused with %i', async (route, status, cause) => {
  expect(await call(route)).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(cause) } },
  });
});

test('pushed events, plain or zipped, reach the index without a reload', async () => {
  await expect.poll(async () => (await call('health')).body).toEqual({ status: 'ok', index: 'ready' });
  expect((await post(JSON.stringify(copyEvent('push.a.one', 'push.a.two')))).status).toBe(200);
  const zipped = gzipSync(JSON.stringify([copyEvent('push.a.two', 'push.a.three')]));
  expect(await post(zipped, { 'content-encoding': 'gzip' })).toEqual({ status: 200, body: { accepted: 1 } });
  await expect
    .poll(async () => (await call('v1/trace?node=push.a.one.id')).body.total)
    .toEqual({ datasets: 2, columns: 2 });
  expect((await call('health')).body.index).toBe('ready');
});

test('one bad event refuses its whole request', async () => {
  const events = [
    copyEvent('half.a.one', 'half.a.two'),
    { ...copyEvent('a.b.c', 'a.b.d'), eventTime: 'noon' },
  ];
  expect(await post(JSON.stringify(events))).toMatchObject({
    status: 400,
    body: { error: { message: expect.stringMatching(/^Event 2: .*eventTime/) } },
  });
  expect((await post('{"eventType":')).status).toBe(400);
  expect((await post(gzipSync(Buffer.alloc(40 * 2 ** 20, ' ')), { 'content-encoding': 'gzip' })).status).toBe(
    413,
  );
  expect((await call('v1/trace?node=half.a.one')).status).toBe(404);
});

test("the server's own files are imported only with the token", async () => {
  expect(
    (await call('v1/import', { method: 'POST', body: JSON.stringify({ paths: [folder] }) })).status,
  ).toBe(403);
});

test("a producer's own API key, and forwarded headers, mean nothing without sign-in", async () => {
  const headers = { authorization: 'Bearer key-of-another-system', 'x-forwarded-email': 'ci@example.com' };
  expect((await post('[]', headers)).status).toBe(200);
  expect((await call('v1/me', { headers })).body).toMatchObject({ name: 'local', proof: 'local' });
});

test.each([
  [{ host: 'lineage.example.com' }, 403],
  [{ host: 'localhost.example.com:3000' }, 403],
  [{ origin: 'https://example.com' }, 403],
  [{ origin: 'null' }, 403],
  [{ host: 'localhost:3000', origin: 'http://localhost:4000' }, 403],
  [{ host: 'localhost:3000', origin: 'http://localhost:3000' }, 200],
])('pages and routes answer %j with %i', async (headers, status) => {
  for (const route of ['/', '/api/v1/overview']) {
    const [response] = await once(request(server.url + route, { headers }).end(), 'response');
    expect(response.resume().statusCode).toBe(status);
  }
});

test.each([{ HEADWATER_INDEX: 'off' }, { HEADWATER_CTE_LEVELS: '1', HEADWATER_INDEX: 'off' }])(
  'with %j a trace gives the same answer',
  async (env) => {
    const route = `v1/trace?node=${COLUMN}&at=${new Date().toISOString()}`;
    const before = await call(route);
    expect(await server.stop()).toBe(0);
    server = await startHeadwater(['serve', '--data', folder], { env });
    expect((await call('health')).body).toEqual({ status: 'ok', index: 'off' });
    expect(await call(route)).toEqual(before);
  },
);
