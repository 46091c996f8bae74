import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY, formatTime } from '@/lib/model/time';
import { sent } from '@/lib/sources/openlineage/fixtures';
import { headwater } from '@/test/support/product';
import { syncedService } from '@/test/support/synced-service';
import { follow } from './replay-commands';

test('a replay is followed to its end, and a failure is told with its cause', async () => {
  const { desk, beforeQuery } = await syncedService();
  let told = '';
  const stderr = vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((told += text)));
  onTestFinished(() => stderr.mockRestore());
  const range = { from: formatTime(Date.now() - 64 * DAY) };
  let counts = 0;
  beforeQuery(
    ({ name }) => name.endsWith('period-count') && counts++ > 0 && Promise.reject(new Error('Reset')),
  );
  await expect(follow(desk, await desk.operate('start-replay', range))).rejects.toThrow('Reset');
  beforeQuery(() => {});
  expect(await follow(desk, await desk.operate('resume-replay', {}))).toMatchObject({ progress: 1 });
  expect(told).toMatch(/is at 0%.*failed at 49%.*is at 49%.*is done/s);
});

test('the commands list and discard an event that an import refused, and record no replay or pass that cannot run', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-replay-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const run = (...words: string[]) =>
    headwater([...words, '--data', path.join(folder, 'store'), '--format', 'json']);
  const file = path.join(folder, 'event.json');
  writeFileSync(file, JSON.stringify(sent('DONE', 0)));
  expect((await run('import', file)).status).toBe(2);

  const { events } = JSON.parse((await run('unread', 'events')).out);
  expect(events).toMatchObject([{ origin: 'import', reason: expect.stringContaining('eventType') }]);
  expect((await run('unread', 'discard', 'events', events[0].id)).err).toContain('Discarded 1 event.');
  expect(await run('reconcile')).toMatchObject({
    status: 2,
    err: expect.stringContaining('No warehouse is set'),
  });
  expect(JSON.parse((await run('replay', 'status')).out)).toEqual({ replay: null });
  expect((await run('sync')).err).toContain('No warehouse is set');
  expect((await run('status')).out).toContain('No pass has ended');
});
