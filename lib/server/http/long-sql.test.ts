import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unrestricted } from '@/lib/access/viewer';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { parseScript } from '@/lib/sql-lineage/syntax/parse';
import { inWorker } from '@/lib/sql-reader/pool';

vi.mock('@/lib/sql-lineage/syntax/parse', { spy: true });
vi.mock('@/lib/sql-reader/pool', { spy: true });

test('other requests are answered while a long text is read, which this thread never parses', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-long-'));
  const service = await Service.open(readSettings({}, path.join(folder, 'data')), console.warn);
  onTestFinished(() => service.close().then(() => rmSync(folder, { recursive: true })));
  const desk = new Desk(service, unrestricted('test', 'owner'));
  const search = () => desk.ask('search', { q: 'a' });
  await search();
  const file = path.join(folder, 'long.sql');
  writeFileSync(file, 'SELECT a + 1 FROM c.s.t WHERE b > 0;\n'.repeat(10_000));

  const importing = desk.import([file], {});
  await vi.waitUntil(() => vi.mocked(inWorker).mock.calls.length > 0, { interval: 1, timeout: 60_000 });
  await search();
  expect(vi.mocked(inWorker).mock.settledResults[0].type).toBe('incomplete');
  expect((await importing).files).toMatchObject([{ records: 10_000 }]);
  expect(parseScript).not.toHaveBeenCalled();
});
