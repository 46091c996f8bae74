import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { headwater, startHeadwater } from '@/test/support/product';
import { tag, write } from '@/test/support/system-rows';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-evidence-'));
const data = ['--data', path.join(folder, 'store')];
const AT = '2026-03-25';

let server: Awaited<ReturnType<typeof startHeadwater>>;
beforeAll(async () => {
  const files = path.join(folder, 'export');
  writeExport(files, [
    ...tag('raw.people#email', 'class.email_address', ''),
    ...write(march(1), 'raw.people#email -> mart.mail#to', { created_by: 'etl' }),
  ]);
  expect((await headwater(['import', files, '--as-of', '2026-03-02', ...data])).status).toBe(0);
  server = await startHeadwater(['serve', ...data]);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

const pii = (...args: string[]) => headwater(['pii', ...args, '--at', AT, ...data]);
const get = (route: string) => fetch(`${server.url}/api/v1/${route}&at=${AT}`);

test('each command prints its evidence, the route gives the same file, and all are audited as exports', async () => {
  const [record, erasure, readers, tags] = await Promise.all([
    pii('record', '--format', 'csv'),
    pii('erasure', 'farm.mart.mail.to'),
    pii('readers', '--class', 'email_address'),
    pii('tags'),
  ]);
  expect(record.out).toBe(await (await get('pii-record?format=csv')).text());
  expect(erasure.out).toMatch(/1 +farm.raw.people +email +source\n2 +farm.mart.mail +to +identifier/);
  expect(erasure.err).toContain('at: 2026-03-25T00:00:00.000Z');
  expect(readers.out).toMatch(/farm.raw.people +etl +Job 1 +certain +email/);
  expect(tags.out).toContain('\nALTER TABLE `farm`.`mart`.`mail` ALTER COLUMN `to` SET TAGS');

  const log = await headwater(['audit', '--action', 'export', '--format', 'csv', ...data]);
  for (const name of ['record', 'erasure', 'readers', 'tags']) expect(log.out).toContain(`pii-${name}`);
});

test('a part has a hash if it is asked for as a file, and only the tags come as SQL', async () => {
  expect(await (await get('pii-record?limit=1&format=json')).json()).toMatchObject({
    listed: 1,
    total: 2,
    sha256: expect.any(String),
  });
  expect(await (await get('pii-record?limit=1')).json()).not.toHaveProperty('sha256');
  expect((await get('pii-tags?format=sql')).headers.get('content-disposition')).toContain('pii-tags.sql');
  expect((await get('pii-record?format=sql')).status).toBe(400);
});

test('a narrowed list says what it found before it counts the whole', async () => {
  const narrowed = await Promise.all([
    pii('--status', 'protected'),
    ...['quality', 'unused'].map((command) => headwater([command, '--filter', 'shop', ...data])),
  ]);
  for (const { err } of narrowed) expect(err).toMatch(/^No [a-z ]+ matches .+\. In all: /);
});
