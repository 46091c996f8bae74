import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HOUR } from '@/lib/model/time';
import type { Desk } from '@/lib/server/desk';
import { ROUTES } from '@/lib/server/http/routes';
import { sent, table } from '@/lib/sources/openlineage/fixtures';
import { keepAccepted, keepRefused, MAX_UNREAD, refusedEvent, unreadEvents } from '@/lib/sync/unread/events';
import { storedText } from '@/test/support/stored-marks';
import { syncedService } from '@/test/support/synced-service';
import { ran } from '@/test/support/system-rows';

const SECRET = 'hunter2';
const running = new AbortController().signal;
const copy = (type: string, target: string) =>
  sent(type, 0, {
    run: { runId: target, facets: { env: { PASSWORD: SECRET } } },
    inputs: [{ namespace: `postgres://app:${SECRET}@db:5432`, name: 'shop.orders' }],
    outputs: [table(target, { sql: { query: `SELECT '${SECRET}'` } })],
  });

function push(desk: Desk, body: unknown) {
  const request = Object.assign(Readable.from([Buffer.from(JSON.stringify(body))]), {
    headers: { 'content-type': 'application/json' },
  });
  return ROUTES.find(({ name }) => name === 'lineage')!.answer(
    desk,
    {},
    request as unknown as IncomingMessage,
  );
}

test('refused events are kept once, without secrets, until a release can read them or they are discarded', async () => {
  const { service, desk, edges } = await syncedService();
  const { engine } = service.store;
  const list = async () => (await service.unread.idle(), desk.operate('unread-events', {}));
  for (let times = 0; times < 2; times++) {
    await expect(push(desk, [copy('COMPLETE', 'good'), copy('DONE', 'pushed')])).rejects.toMatchObject({
      code: 'bad_input',
      message: expect.stringMatching(/^Event 2: .*eventType.* None was stored\.$/),
    });
  }
  expect((await list()).events).toMatchObject([
    { origin: 'push', reason: expect.stringContaining('eventType') },
  ]);

  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-unread-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'events.json');
  writeFileSync(
    file,
    JSON.stringify([copy('COMPLETE', 'good'), copy('DONE', 'filed'), copy('LOST', 'lost')]),
  );
  await expect(service.import([file], { admit: () => {} })).rejects.toThrow('event 2');
  expect((await list()).total).toBe(1);
  await expect(desk.import([file], {})).rejects.toThrow('event 2');
  expect([(await list()).total, await edges()]).toEqual([3, []]);
  expect(await storedText(engine)).not.toContain(SECRET);
  expect(await desk.operate('retry-unread', { what: 'events' })).toMatchObject({ read: 0, unread: 3 });

  // As if an earlier release had refused what this one takes.
  const text = "UPDATE unread_event SET body = replace(body, 'DONE', 'COMPLETE'), tried_by = '0.0.0'";
  await engine.run({ name: 'test', text });
  await service.unread.retryDue(running);
  expect(await edges()).toEqual(
    ['filed', 'pushed'].map((name) => `postgres://db:5432/shop.orders => main.${name}`),
  );
  const { events } = await list();
  expect(events).toMatchObject([
    { origin: 'import', sender: file, excerpt: expect.stringContaining('LOST') },
  ]);
  expect(events[0].tried_by).not.toBe('0.0.0');

  await expect(desk.operate('discard-unread', { what: 'events', ids: ['other'] })).rejects.toThrow(
    'id other',
  );
  await desk.operate('discard-unread', { what: 'events', ids: [events[0].id] });
  expect((await list()).total).toBe(0);
  expect((await desk.operate('audit', { action: 'discard' })).entries[0].detail).toBe(events[0].id);
});

test('a flood of refused events pushes out the oldest of them, and no event that was accepted', async () => {
  const { service } = await syncedService();
  const { engine } = service.store;
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const refused = (name: string) => refusedEvent({ job: { name } }, 'push', 'airflow');
  await keepAccepted(engine, 'accepted', '{}', 'Internal error');
  await keepRefused(engine, [refused('oldest')]);
  vi.advanceTimersByTime(1);
  const huge = refused('x'.repeat(2_000_000));
  await keepRefused(engine, [huge, ...Array.from({ length: MAX_UNREAD + 5 }, (_, at) => refused(`${at}`))]);

  const kept = new Map((await unreadEvents(engine)).map(({ id, bytes }) => [id, bytes]));
  expect([kept.size, kept.has('accepted'), kept.has(refused('oldest').id)]).toEqual([
    MAX_UNREAD + 1,
    true,
    false,
  ]);
  expect(kept.get(huge.id)).toBe(0);
});

test('a statement that did not parse is listed once, without its literals, until it is read or discarded', async () => {
  const { service, desk, system, pass, edges } = await syncedService({ HEADWATER_LOOKBACK_DAYS: '1' });
  const at = Date.now() - HOUR;
  const broken = `INSERT INTO farm.mart.b SELECT x FROM farm.raw.a WHERE y = '${SECRET}' FROBNICATE BY x`;
  await system.add(
    ...[0, 1].map((later) => ran(at + later, broken, 'raw.a#x -> mart.b#x')),
    ran(at - HOUR, 'INSERT INTO farm.mart.c SELECT FROM FROM', 'raw.a#x -> mart.c#x'),
  );
  await pass();
  const list = () => desk.operate('unread-statements', {});
  const { statements } = await list();
  expect(statements).toMatchObject([
    {
      target: 'farm.mart.b',
      times: 2,
      reason: 'Its SQL could not be parsed.',
      excerpt: expect.stringContaining('y = ?'),
    },
    { target: 'farm.mart.c', times: 1 },
  ]);

  // As if the parser had learnt the clause.
  const text = "UPDATE sql_text SET body = replace(body, ' FROBNICATE BY x', '')";
  await service.store.engine.run({ name: 'test', text });
  expect(await desk.operate('retry-unread', { what: 'statements' })).toMatchObject({ read: 1, unread: 1 });
  expect(await edges()).toContain('raw.a#y ~> mart.b');
  expect((await list()).statements).toMatchObject([{ tried_by: statements[1].tried_by }]);
  await desk.operate('discard-unread', { what: 'statements', ids: 'all' });
  expect([(await list()).total, (await desk.operate('unread-events', {})).total]).toEqual([0, 0]);
});
