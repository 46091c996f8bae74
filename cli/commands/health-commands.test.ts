import { beforeAll, expect, test } from 'vitest';
import { headwater } from '@/test/support/product';
import { startDemo } from '@/test/support/sample';

let url: string;

beforeAll(async () => {
  const server = await startDemo({ env: { HEADWATER_TARGET_COVERAGE: '100' } });
  ({ url } = server);
  return () => server.stop();
});

const command = (...words: string[]) => headwater([...words, '--url', url]);

test('status lists each measure, and fails only when asked to check', async () => {
  const [plain, checked] = await Promise.all([command('status'), command('status', '--check')]);
  expect(plain.out).toMatch(/\nColumn coverage +\d+(\.\d)?% +at least 100% +MISSED/);
  expect(plain.err).toMatch(/missed: column coverage/);
  expect([plain.status, checked.status]).toEqual([0, 1]);
});

test('coverage lists columns, and missing says why one of their tables lacks them', async () => {
  const listed = await command('coverage', '--filter', 'crm.silver.ticket_topics', '--format', 'csv');
  expect(listed.out).toMatch(/^dataset,column,orphan,critical\ncrm.silver.ticket_topics,/);
  const why = await command('missing', 'crm.silver.ticket_topics');
  expect(why.out).toMatch(/code +cause +It is written by code/);
  expect(why.err).toContain('Without a source:');
});

test("a monitor's token gets the metrics, which name nothing, and no more", async () => {
  const get = (path: string, token?: string) =>
    fetch(url + path, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  async function issue(scope: object): Promise<string> {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(scope),
    };
    return (await (await fetch(`${url}/api/v1/issue-token`, request)).json()).token;
  }
  const monitor = await issue({ name: 'prometheus', roles: ['monitor'] });
  const viewer = await issue({ name: 'reader', roles: ['viewer'], sees: ['*'] });
  await get('/api/v1/trace?node=billing.gold.arr', viewer);
  await get('/api/v1/billing.gold.arr', viewer);

  const refused = [get('/metrics', viewer), get('/api/v1/status', monitor), get('/api/v1/overview', monitor)];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 403, 403]);
  const response = await get('/metrics', monitor);
  const text = await response.text();
  expect(response.headers.get('content-type')).toContain('version=0.0.4');
  expect(text).toContain('headwater_request_duration_seconds_count{route="trace",status="200"} 1\n');
  expect(text).toContain('headwater_request_duration_seconds_count{route="unknown",status="404"} 1\n');
  expect(text).toContain('\nheadwater_inbox_events 0\n');
  expect(text).toMatch(/\nprocess_resident_memory_bytes \d+\n/);
  expect(text).not.toMatch(/billing|reader|prometheus/);
});
