import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, formatTime } from '@/lib/model/time';
import { storeFile } from '@/lib/server/setup/data-folder';
import { writeExport } from '@/test/support/export-files';
import { headwater, startHeadwater } from '@/test/support/product';
import { write } from '@/test/support/system-rows';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-retention-'));
const [data, backup, moved] = ['data', "o'clock.backup", 'moved'].map((name) => path.join(folder, name));
const daysAgo = (days: number) => Date.now() - days * DAY;

async function json(args: string[], env = {}) {
  const { status, out, err } = await headwater([...args, '--format', 'json'], { env });
  expect(status, err).toBe(0);
  return JSON.parse(out);
}

async function refusal(args: string[], env = {}) {
  const { status, err } = await headwater(args, { env });
  expect(status).toBe(2);
  return err;
}

beforeAll(async () => {
  const days = Array.from({ length: 600 }, (_, day) =>
    write(daysAgo(day), 'raw.hives#kg -> clean.harvest#kg'),
  );
  writeExport(path.join(folder, 'export'), days.flat());
  expect(await json(['import', path.join(folder, 'export'), '--data', data])).not.toHaveProperty('warning');
});
afterAll(() => rmSync(folder, { recursive: true }));

test('a dry run counts what a server then prunes unasked, and the backup of that server opens elsewhere', async () => {
  const due = await json(['prune', '--dry-run', '--data', data]);
  expect(due).toMatchObject({ days: 400, tables: [{ table: 'write_log' }] });
  const { id } = await json(['token', 'issue', 'ci', '--sees', 'farm', '--data', data]);

  const server = await startHeadwater(['serve', '--data', data]);
  try {
    const get = async (asked: string) => (await fetch(`${server.url}/api/v1/${asked}`)).json();
    await expect
      .poll(async () => (await get('retention')).last)
      .toContainEqual(
        expect.objectContaining({
          kind: 'prune',
          message: expect.stringContaining(`Pruned ${due.tables[0].rows} rows`),
        }),
      );
    const trace = (days: number) =>
      get(`trace?node=farm.clean.harvest.kg&direction=up&at=${formatTime(daysAgo(days))}`);
    expect((await trace(400)).nodes).toContainEqual(expect.objectContaining({ dataset: 'farm.raw.hives' }));
    expect((await trace(402)).error.message).toMatch(/pruned. The earliest is \d{4}/);

    const body = JSON.stringify({ file: backup });
    const asked = await fetch(`${server.url}/api/v1/backup`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    expect([asked.status, existsSync(backup)]).toEqual([403, false]);
    expect(await json(['backup', backup, '--data', data])).toEqual({
      file: backup,
      bytes: statSync(backup).size,
    });
    expect(await refusal(['restore', backup, '--replace', '--data', data])).toContain('is in use');
  } finally {
    await server.stop();
  }

  await json(['restore', backup, '--data', moved]);
  for (const file of [backup, storeFile(moved)]) expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await json(['token', 'list', '--data', moved])).tokens).toMatchObject([{ id }]);
  expect(await json(['edges', '--data', moved])).toMatchObject([{ target_column: 'kg' }]);
  expect((await json(['compact', '--data', moved])).bytes).toBeGreaterThan(0);
});

test('each refusal names its cause, and leaves nothing behind', async () => {
  const [absent, damaged] = ['absent', 'damaged'].map((name) => path.join(folder, name));
  const bytes = readFileSync(backup);
  writeFileSync(damaged, bytes.fill(bytes[20_000] ^ 1, 20_000, 20_001));
  const before = readdirSync(folder, { recursive: true });
  const cases: [string[], string, object?][] = [
    [['backup', `${backup}2`, '--data', absent], 'There is no store'],
    [['backup', `${backup}2`], 'DEEP CLONE', { HEADWATER_SCHEMA: 'main.headwater' }],
    [['restore', backup, '--url', 'http://127.0.0.1:1'], "on the server's machine"],
    [['restore', backup, '--data', moved], 'already holds a store'],
    [['restore', damaged, '--data', absent], 'is damaged'],
    [['prune', '--data', moved], 'HEADWATER_RETENTION_DAYS', { HEADWATER_RETENTION_DAYS: '0' }],
  ];
  for (const [args, cause, env] of cases) expect(await refusal(args, env)).toContain(cause);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

test('a process without the setting keeps the longest retention that the store has been given', async () => {
  await json(['prune', '--data', moved], { HEADWATER_RETENTION_DAYS: '3650' });
  expect(await json(['prune', '--data', moved])).toMatchObject({ days: 3650 });
});

test('an import of facts from before the cut says what they can no longer be compared with', async () => {
  await json(['prune', '--data', data]);
  writeExport(path.join(folder, 'old'), write(daysAgo(500.5), 'raw.rain#mm -> clean.harvest#mm'));
  const { err } = await headwater(['import', path.join(folder, 'old'), '--data', data]);
  expect(err).toMatch(/from before \d{4}-\d\d-\d\d, where history is pruned/);
});
