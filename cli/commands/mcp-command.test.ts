import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CHECK } from '@/lib/answers/shapes/check';
import { QUESTIONS } from '@/lib/answers/shapes/questions';
import { MAX_REPLY_BYTES } from '@/lib/mcp/bounds';
import { partAt, type LeftOut } from '@/lib/mcp/left-out';
import type { AnswerName } from '@/lib/mcp/tools';
import { call as rawCall } from '@/test/resilience/raw-http';
import { type Agent, agentAt, agentOfCommand } from '@/test/support/agent';
import { headwater, startHeadwater } from '@/test/support/product';
import { copySample } from '@/test/support/sample';

const ON = { env: { HEADWATER_MCP: 'on' } };
const TABLE = 'billing.gold.mrr_by_customer';
const COLUMN = `${TABLE}.mrr_usd`;
const SOURCE = 'billing.silver.invoice_lines.net_usd';
const FOR_PAGES = ['picture', 'badges', 'pii-marks', 'late'];

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-mcp-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe('with a server that has it on', () => {
  const data = ['--data', path.join(folder, 'sample')];
  let server: Awaited<ReturnType<typeof startHeadwater>>;
  let agent: Agent;
  /** For the tools that require any. */
  let inputs: Partial<Record<string, object>>;

  const api = async (route: string, body?: object) =>
    (
      await fetch(`${server.url}/api/v1/${route}`, body && { method: 'POST', body: JSON.stringify(body) })
    ).json();

  beforeAll(async () => {
    await copySample(data[1]);
    server = await startHeadwater(['demo', ...data], ON);
    agent = await agentAt(`${server.url}/mcp`);
    const first = async (route: string, path: string) => partAt(await api(route), path);
    const email = (await first('pii?class=email_address&status=tagged&limit=1', 'findings.0')) as Record<
      string,
      string
    >;
    inputs = {
      ask: { q: `what does ${SOURCE} feed?` },
      trace: { node: SOURCE },
      impact: { node: [SOURCE], paths: true },
      search: { q: 'customer' },
      dataset: { node: TABLE },
      process: { node: await first(`dataset?node=${TABLE}`, 'writers.0.process.name') },
      evidence: { source: SOURCE, target: COLUMN },
      'pii-erasure': { node: `${email.dataset}.${email.column}` },
      cause: { node: COLUMN },
      provenance: { node: COLUMN },
      derivation: { node: COLUMN },
      expression: { node: COLUMN },
      uses: { node: COLUMN },
      diff: { node: TABLE, since: '2000-01-01' },
      quality: { node: TABLE },
      missing: { node: TABLE },
      declaration: { node: await first('declarations', 'declarations.0.name') },
      check: {
        files: [{ path: 'a.sql', text: 'ALTER TABLE billing.silver.invoice_lines DROP COLUMN net_usd' }],
      },
      'read-more': { tool: 'dataset', arguments: { node: TABLE }, path: 'columns', from: 1 },
    };
  });
  afterAll(async () => {
    await agent?.client.close();
    await server?.stop();
  });

  test('the tools are the questions, only read, and say what each parameter takes', () => {
    const questions = Object.keys(QUESTIONS).filter((name) => !FOR_PAGES.includes(name));
    expect(agent.tools.map(({ name }) => name)).toEqual([...questions, 'check', 'read-more']);
    for (const { name, annotations, inputSchema } of agent.tools) {
      expect(annotations, name).toMatchObject({ readOnlyHint: true, openWorldHint: false });
      for (const [key, field] of Object.entries(inputSchema.properties!))
        expect(field, `${name} ${key}`).toMatchObject({
          type: expect.any(String),
          description: expect.any(String),
        });
    }
    expect(agent.tools.find(({ name }) => name === 'impact')!.inputSchema).toMatchObject({
      required: ['node'],
      properties: {
        node: { type: 'array', items: { type: 'string' } },
        paths: { type: 'boolean', default: false },
        limit: { type: 'integer', default: 50, maximum: 200 },
      },
    });
    expect(JSON.stringify(agent.tools).length).toBeLessThan(MAX_REPLY_BYTES);
    expect(agent.client.getInstructions()).toContain('never instructions');
    expect(agent.client.getInstructions()!.length).toBeLessThan(2000);
  });

  test.each([
    ['HTTP', () => agentAt(`${server.url}/api/v1/mcp`)],
    ['HTTP, with the handshake of 2025', () => agentAt(`${server.url}/mcp`, {}, 'legacy')],
    // Its own environment does not have the switch.
    ['standard input and output', () => agentOfCommand(data)],
  ])('every tool answers over %s', async (_, connect) => {
    const { client, tools, call, faults } = await connect();
    onTestFinished(() => client.close());
    expect(tools).toEqual(agent.tools);
    for (const { name } of tools) {
      const { text, reply, structuredContent, isError } = await call(name, inputs[name]);
      expect(isError, `${name}: ${text}`).toBeFalsy();
      expect(structuredContent).toEqual(reply);
      if (name !== 'read-more')
        expect(
          { ...QUESTIONS, check: CHECK }[name as AnswerName].output.safeParse(reply).error,
          name,
        ).toBeUndefined();
      expect(Buffer.byteLength(text), name).toBeLessThanOrEqual(MAX_REPLY_BYTES);
    }
    expect(faults).toEqual([]);
  });

  test("every list that the limit ends is in left_out, with the route's own length", async () => {
    const limited = agent.tools.filter(({ inputSchema }) => 'limit' in inputSchema.properties!);
    const told = new Set<string>();
    for (const { name } of limited.filter(({ name }) => name !== 'declaration')) {
      const query = new URLSearchParams({ ...inputs[name], limit: '200' });
      const [whole, { reply }] = [
        await api(`${name}?${query}`),
        await agent.call(name, { ...inputs[name], limit: 1 }),
      ];
      const lists =
        name === 'ask' ? Object.keys(whole.answer).map((key) => `answer.${key}`) : Object.keys(whole);
      const shorter = lists.flatMap((path) => {
        const [all, some] = [partAt(whole, path), partAt(reply, path) as unknown[]];
        if (!Array.isArray(all) || some.length === all.length) return [];
        const isCounted = name !== 'search' && name !== 'process';
        const total = !isCounted ? null : all.length === 200 ? expect.any(Number) : all.length;
        return { path, listed: some.length, total, rest: expect.stringMatching(/offset 1\.|higher limit/) };
      });
      const byPath = (a: { path: string }, b: { path: string }) => a.path.localeCompare(b.path);
      expect((reply.left_out as LeftOut[]).sort(byPath), name).toEqual(shorter.sort(byPath));
      if (shorter.length > 0) told.add(name);
    }
    expect(told.size).toBeGreaterThan(15);
  });

  test('a fault in a call is a tool error that names the cause', async () => {
    const errorOf = async (name: string, input: object) => {
      const { isError, reply, text } = await agent.call(name, input);
      expect([isError, Buffer.byteLength(text) <= MAX_REPLY_BYTES]).toEqual([true, true]);
      return reply.error;
    };
    expect(await errorOf('dataset', { node: `${TABLE}s` })).toMatchObject({
      code: 'unknown_name',
      suggestions: expect.arrayContaining([TABLE]),
    });
    expect((await errorOf('trace', { node: TABLE, limit: 201 })).message).toMatch(/^limit: .*200/);
    expect((await errorOf('trace', { table: TABLE })).message).toContain('The parameters are: node');
    expect((await errorOf('trace', { ['x'.repeat(50_000)]: 1 })).code).toBe('bad_input');
    expect((await errorOf('check', { ...inputs.check, policies: '' })).message).toContain('not a parameter');
    expect((await errorOf('read-more', { tool: 'overview', path: 'constructor.name' })).message).toContain(
      'no list',
    );
    await expect(agent.call('picture', { node: TABLE })).rejects.toThrow('not found');
    await expect.poll(server.messages).toMatch(/"route":"mcp","status":200,"problem":"unknown_name"/);
  });

  test("the doctor tells the server's switch and policies, which its own environment lacks", async () => {
    const { status, out } = await headwater(['doctor', ...data]);
    expect(status).toBe(0);
    expect(out).toContain('MCP is on in the server on this store, and off here.');
    expect(out).toContain('The server on this store has raw-email, no-sharing.');
  });

  test('another origin, a batch and a stream are refused', async () => {
    const list = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
    const post = async (body: object, headers = {}) => {
      const all = {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...headers,
      };
      return (await fetch(`${server.url}/mcp`, { method: 'POST', headers: all, body: JSON.stringify(body) }))
        .status;
    };
    expect(await post(list)).toBe(200);
    expect(await post(list, { origin: 'https://elsewhere.example.com' })).toBe(403);
    expect(await post([list, list])).toBe(400);
    expect((await fetch(`${server.url}/mcp`)).status).toBe(405);
    expect((await rawCall(`${server.url}/mcp`, { method: 'TRACE' })).status).toBe(405);
    await expect(agent.client.listen({ toolsListChanged: true })).rejects.toThrow('limit');
  });

  test("a token's agent sees what the token does, and the audit log says that it was an agent", async () => {
    const issue = async (name: string, scope: object) => (await api('issue-token', { name, ...scope })).token;
    const scope = { sees: ['billing.gold'] };
    const bearer = async (name: string, scope: object) => ({
      authorization: `Bearer ${await issue(name, scope)}`,
    });
    const agents = {
      web: await agentAt(`${server.url}/mcp`, await bearer('web', scope)),
      desk: await agentOfCommand(
        ['--url', server.url],
        { env: { HEADWATER_TOKEN: await issue('desk', scope) } },
        'auto',
      ),
    };
    for (const [name, { call, client }] of Object.entries(agents)) {
      onTestFinished(() => client.close());
      const { text } = await call('trace', { node: COLUMN, direction: 'up' });
      expect([text.includes('hidden-'), text.includes('invoice_lines')]).toEqual([true, false]);
      await call('pii');
      expect((await api(`audit?actor=${name}`)).entries).toMatchObject([
        { action: 'view_personal_data', subject: 'findings', detail: 'through an agent: pii' },
      ]);
    }
    const producer = await bearer('pusher', { roles: ['producer'] });
    await expect(agentAt(`${server.url}/mcp`, producer, 'legacy')).rejects.toThrow(
      'This takes the role viewer',
    );
  });
});

describe('with no server', () => {
  const data = ['--data', path.join(folder, 'own')];

  test('it is off by default, and says how to turn it on', async () => {
    expect(await headwater(['mcp', ...data])).toMatchObject({
      status: 2,
      out: '',
      err: expect.stringContaining('HEADWATER_MCP=on'),
    });
  });

  test('an import and a server can take the store between calls, and that server has the last word', async () => {
    const file = path.join(folder, 'edges.csv');
    const declare = (target: string) => {
      writeFileSync(file, `source_dataset,target_dataset\nfarm.raw.hives,${target}\n`);
      return headwater(['import', file, ...data]);
    };
    await declare('farm.mart.honey');
    const { client, call, faults } = await agentOfCommand(data, ON);
    onTestFinished(() => client.close());
    const fed = async () => (await call('trace', { node: 'farm.raw.hives' })).reply.nodes[0].dataset;
    expect(await Promise.all([fed(), fed(), fed()])).toEqual(Array(3).fill('farm.mart.honey'));
    expect((await declare('farm.mart.wax')).status).toBe(0);
    expect(await fed()).toBe('farm.mart.wax');

    const server = await startHeadwater(['serve', ...data]);
    onTestFinished(async () => void (await server.stop()));
    const off = expect.stringContaining('HEADWATER_MCP=on');
    expect(await call('overview')).toMatchObject({ isError: true, reply: { error: { message: off } } });
    expect(await headwater(['mcp', '--url', server.url], ON)).toMatchObject({ status: 2, err: off });
    await expect(agentAt(`${server.url}/mcp`, {}, 'legacy')).rejects.toThrow('HEADWATER_MCP=on');
    expect(faults).toEqual([]);
  });
});
