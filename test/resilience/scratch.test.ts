/** An import that cannot finish says why, and leaves nothing in the temporary folder. */
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { afterAll, expect, test } from 'vitest';
import { headwater, spawnHeadwater } from '@/test/support/product';
import { runEvent } from '@/test/support/run-events';
import { times } from './raw-http';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-scratch-'));
afterAll(() => rmSync(folder, { recursive: true }));

const [file, data, TMPDIR] = ['events.json', 'data', 'temporary'].map((name) => path.join(folder, name));
const bulky = (number: number) => ({
  schema: { fields: times(1000, (n) => ({ name: `c${n}`, description: String(number).repeat(1000) })) },
});
mkdirSync(TMPDIR);
writeFileSync(
  file,
  JSON.stringify(times(8, (n) => runEvent(0, 'raw.a#x -> mart.b#x', { facets: bulky(n) })[0].event)),
);
const command = ['import', file, '--data', data];

test.runIf(which.sync('prlimit', { nothrow: true }))('on a full disk', async () => {
  expect(await headwater(command, { env: { TMPDIR }, under: ['prlimit', '--fsize=6000000'] })).toMatchObject({
    status: 2,
    err: expect.stringContaining('The disk of the temporary folder is full'),
  });
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('at Ctrl+C', async () => {
  const importing = spawnHeadwater(command, { env: { TMPDIR } });
  await expect.poll(importing.messages, { interval: 5, timeout: 60_000 }).toContain('Reading 1 file');
  expect(readdirSync(TMPDIR)).toHaveLength(1);
  await importing.stop('SIGINT');
  await expect.poll(importing.messages).toContain('Stopped by SIGINT');
  expect(readdirSync(TMPDIR)).toEqual([]);
});
