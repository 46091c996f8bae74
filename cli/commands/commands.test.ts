import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { headwater, startHeadwater } from '@/test/support/product';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-cli-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, ...lines: string[]) {
  writeFileSync(path.join(folder, name), lines.join('\n'));
  return path.join(folder, name);
}

const lineage = file(
  'lineage.csv',
  'source_table_full_name,source_column_name,target_table_full_name,target_column_name,event_time',
  'shop.raw.orders,temp.max,shop.clean.orders,Amount,2026-03-01T10:00:00Z',
  'shop.clean.orders,amount,shop.mart.revenue,=total,2026-03-02T10:00:00Z',
  'shop.clean.orders,amount,shop.mart.revenue,\u001b[2Jwipe,2026-03-03T10:00:00Z',
);
const DECLARED = 'source_dataset,source_column,target_dataset,target_column,kind';

async function json(args: string[]) {
  const { status, out, err } = await headwater([...args, '--format', 'json']);
  expect(status, err).toBe(0);
  return JSON.parse(out);
}

describe('on an embedded store', () => {
  const data = ['--data', path.join(folder, 'embedded')];
  beforeAll(() => json(['import', lineage, ...data]));

  test('trace gives the documented shape, at a time and to a depth', async () => {
    const name = 'SHOP.raw.orders.`TEMP.max`';
    expect(
      await json(['trace', name, '--direction', 'down', '--at', '2026-03-02T12:00', ...data]),
    ).toMatchObject({
      at: '2026-03-02T12:00:00.000Z',
      total: { datasets: 2, columns: 2 },
      nodes: [
        { dataset: 'shop.clean.orders', column: 'Amount', depth: 1, gone: false },
        { dataset: 'shop.mart.revenue', column: '=total', depth: 2, gone: false },
      ],
      gaps: [],
    });
    expect(
      await json([...data, 'trace', 'shop.mart.revenue', '--direction', 'up', '--depth', '1']),
    ).toMatchObject({
      nodes: [{ dataset: 'shop.clean.orders', column: null, depth: 1 }],
      gaps: [{ kind: 'depth_limit' }],
    });
  });

  test('a name cannot run as a formula or move the cursor', async () => {
    const csv = await headwater(['edges', '--format', 'csv', ...data]);
    expect(csv.out.split('\n')).toContain("shop.clean.orders,Amount,shop.mart.revenue,'=total,direct");
    const table = await headwater(['edges', ...data]);
    expect(table.out).toContain('\\x1b[2Jwipe');
    expect(table.out).not.toContain('\u001b');
  });

  test('edges as CSV import back to the same edges', async () => {
    const { out } = await headwater(['edges', '--format', 'csv', ...data]);
    const copy = ['--data', path.join(folder, 'copy')];
    await json(['import', file('exported.csv', out), ...copy]);
    expect(await json(['edges', ...copy])).toEqual(await json(['edges', ...data]));
  });

  test('a question about a folder with no store says so, and makes none', async () => {
    const absent = path.join(folder, 'mistyped');
    const { out, err } = await headwater(['edges', '--format', 'json', '--data', absent]);
    expect([out, err, existsSync(absent)]).toEqual(['[]\n', expect.stringContaining('no store'), false]);
  });

  test('a search of an empty store says that it is empty', async () => {
    const { err } = await headwater(['search', 'revenue', '--data', path.join(folder, 'unfilled')]);
    expect(err).toContain('The store is empty');
  });

  test('commands that start together take turns at the file', async () => {
    const answers = await Promise.all([1, 2, 3].map(() => json(['search', 'revenue', ...data])));
    expect(answers.map(({ results }) => results[0].name)).toEqual(Array(3).fill('shop.mart.revenue'));
  });

  test.each([
    [['trace', 'shop.clean.ordrs.amount'], /Did you mean:\n {2}shop\.clean\.orders\.Amount/],
    [['trace', 'shop.clean.orders', '--at', '2026-02-30'], /"2026-02-30" is not an ISO 8601/],
    [['trace', 'shop.clean.orders', '--direction', 'sideways'], /direction: .*"up"/],
    [['edges', '--format', 'xml'], /table, json, csv/],
    [['import', path.join(folder, 'absent.csv')], /absent\.csv/],
    [['pii', 'recrod'], /no command "recrod". It has list, .*record/],
    [['sync'], /No warehouse is set/],
    [['serve', '--host', '0.0.0.0'], /only on loopback/],
    [['demo'], /holds other lineage/],
  ])('%j exits with 2 and names the cause', async (args, message) => {
    expect(await headwater([...args, ...data])).toEqual({
      status: 2,
      out: '',
      err: expect.stringMatching(message),
    });
  });
});

describe('while a server has the store', () => {
  const store = path.join(folder, 'served');
  const data = ['--data', store];
  let server: Awaited<ReturnType<typeof startHeadwater>>;
  beforeAll(async () => {
    server = await startHeadwater(['serve', ...data]);
    return () => server.stop();
  });

  test('commands go through it, by a file that only the owner can read', async () => {
    expect(statSync(path.join(store, 'server.json')).mode & 0o777).toBe(0o600);
    await json(['import', lineage, ...data]);
    expect(await json(['edges', ...data])).toHaveLength(3);
    expect((await json(['trace', 'shop.raw.orders', '--url', server.url])).total.datasets).toBe(2);
    expect(await headwater(['serve', '--port', '0', ...data])).toMatchObject({
      status: 2,
      err: expect.stringContaining('already has'),
    });
  });

  test('a file sent with --url is the same declaration as that file read in place', async () => {
    const sources = async () => (await json(['trace', 'shop.ml.risk', '--direction', 'up', ...data])).nodes;
    const declared = file('declared.csv', DECLARED, 'shop.ml.first,a,shop.ml.risk,score,direct');
    expect((await json(['import', declared, '--url', server.url])).files).toMatchObject([{ path: declared }]);
    expect(await sources()).toMatchObject([{ dataset: 'shop.ml.first' }]);
    await json([
      'import',
      file('declared.csv', DECLARED, 'shop.ml.second,a,shop.ml.risk,score,direct'),
      ...data,
    ]);
    expect(await sources()).toMatchObject([{ dataset: 'shop.ml.second' }]);
  });

  test('an import tells its progress, and then its failure', async () => {
    const ragged = file('ragged.csv', DECLARED, 'shop.ml.first,a');
    for (const way of [data, ['--url', server.url]]) {
      expect(await headwater(['import', ragged, ...way])).toMatchObject({
        status: 2,
        err: expect.stringMatching(/Reading 1 file\nheadwater: \S+ragged\.csv: .*line 2/),
      });
    }
  });

  test('an acknowledged event outlives a killed server, whose address is then ignored', async () => {
    const dataset = (name: string) => [{ namespace: 'unitycatalog://example.com', name }];
    const event = {
      eventType: 'COMPLETE',
      eventTime: '2026-03-04T10:00:00Z',
      run: { runId: '0190a3b2-0000-7000-8000-000000000001' },
      job: { namespace: 'airflow', name: 'archive' },
      inputs: dataset('shop.mart.revenue'),
      outputs: dataset('shop.cold.revenue'),
    };
    const response = await fetch(`${server.url}/api/v1/lineage`, {
      method: 'POST',
      body: JSON.stringify(event),
    });
    expect(response.status).toBe(200);
    await server.stop('SIGKILL');
    expect((await json(['trace', 'shop.mart.revenue', ...data])).nodes).toMatchObject([
      { dataset: 'shop.cold.revenue' },
    ]);
  });
});
