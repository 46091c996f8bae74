/** One store and one story: each test goes on from the last. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { unrestricted, type Viewer } from '@/lib/access/viewer';
import { HOUR, MINUTE } from '@/lib/model/time';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { recordMeasurements } from '@/lib/store/measurements';
import { fold } from '@/lib/sync/fold';
import { march } from '@/test/support/notation';
import { type Receiver, startReceiver } from '@/test/support/receiver';
import * as rows from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const { job, jobRun, listedAt, write } = rows;
const OWNER = 'beekeepers@example.com';
const GOLD = Array.from({ length: 10 }, (_, place) => `gold.g${place}`);
const admin = unrestricted('admin', 'local');
const steward = (...prefixes: string[]): Viewer => ({ ...restrictedTo(prefixes), roles: ['steward'] });

const ROUTES = `
webhooks:
  - { name: team, url_from: HEADWATER_WEBHOOK_TEAM, owners: ${OWNER.toUpperCase()}, severities: page, names: true }
  - { name: all, url_from: HEADWATER_WEBHOOK_ALL }
`;
const POLICIES = 'policies: [{ name: inside, allowed: { places: farm.crm } }]';

let folder: string;
let receiver: Receiver;
let service: Service;

function open(more = {}): Promise<Service> {
  const env = {
    HEADWATER_METASTORE: rows.HOME_METASTORE,
    HEADWATER_INDEX: 'off',
    HEADWATER_URL: 'https://lineage.example.com',
    HEADWATER_ALERTS: path.join(folder, 'alerts.yaml'),
    HEADWATER_POLICIES: path.join(folder, 'policies.yaml'),
    HEADWATER_WEBHOOK_TEAM: `${receiver.url}/team`,
    HEADWATER_WEBHOOK_ALL: `${receiver.url}/all`,
    ...more,
  };
  return Service.open(readSettings(env, path.join(folder, 'data')), () => undefined);
}

/** Stores facts at a time, takes a turn, and gives what the webhook for everything then heard. */
async function at(time: number, ...facts: rows.SystemRow[][]) {
  vi.setSystemTime(time);
  if (facts.length > 0) await service.store.write((batch) => fold(batch, rows.batchOf(facts.flat())));
  await service.refresh();
  await service.alerts.turn();
  return receiver.take('/all');
}

const heard = async (...step: Parameters<typeof at>) => (await at(...step)).map(({ text }) => text);
const as = (viewer: Viewer) => new Desk(service, viewer);
const listed = async (input = {}, viewer = admin) => (await as(viewer).operate('alerts', input)).alerts;

const ran = (time: number, name: string, edges: string | string[]) => [
  ...write(time, edges, job(name, `${time}`)),
  ...jobRun(time, name, `${time}`, 'SUCCEEDED'),
];
const failed = (time: number, name: string) => jobRun(time, name, `${time}`, 'FAILED');
const load = (day: number, hour = 2) =>
  ran(march(day, hour), 'load', ['land.in => raw.hives', 'land.in => raw.queens']);
const marts = (day: number, hour = 4) =>
  GOLD.map((table) => ran(march(day, hour), table, `raw.hives => ${table}`));
const tick = (day: number, hour: number) => write(march(day, hour), 'misc.clock');

function schema(time: number, table: string, columns: string[], more = {}) {
  const listing = listedAt(time, false);
  return [...rows.tables(table, { ...listing, ...more }), ...rows.columns(table, columns, listing)];
}

beforeAll(async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  folder = mkdtempSync(path.join(tmpdir(), 'headwater-alerts-'));
  writeFileSync(path.join(folder, 'alerts.yaml'), ROUTES);
  writeFileSync(path.join(folder, 'policies.yaml'), POLICIES);
  receiver = await startReceiver();
  service = await open();
});

afterAll(async () => {
  vi.useRealTimers();
  await service.close();
  receiver.stop();
  rmSync(folder, { recursive: true });
});

test('what a first look finds in history is listed, and not sent', async () => {
  expect(await at(march(1))).toEqual([]);
  expect((await as(admin).operate('alerts', {})).gaps).toMatchObject([{ kind: 'no_lineage' }]);

  const days = Array.from({ length: 10 }, (_, day) => day + 1);
  const listing = listedAt(march(1), false);
  const sent = await at(
    march(10),
    ...days.flatMap((day) => [load(day), ...marts(day)]),
    ...[...GOLD, 'old.report'].map((table) => rows.tag(table, 'tier', 'critical', listing)),
    ...[...GOLD, 'old.report'].map((table) => schema(march(1), table, ['id'])),
    schema(march(1), 'raw.hives', ['id'], { table_owner: OWNER }),
    ran(march(1), 'old', 'old.report'),
    failed(march(2), 'old'),
    ran(march(1), 'minor', 'misc.minor'),
    failed(march(10, 6), 'minor'),
    schema(march(1), 'crm.people', ['email']),
    rows.tag('crm.people#email', 'class.email_address', '', listing),
    write(march(1), 'crm.people#email -> ads.old#email'),
    schema(march(1), 'shop.orders', ['id', 'total', 'note']),
    write(march(1), 'shop.orders#total -> shop.sums#total', job('sums')),
  );
  expect(sent).toEqual([]);
  expect(await listed()).toMatchObject([
    { kind: 'failure', historic: true, cause: { name: 'farm.old.report' } },
    { kind: 'violation', historic: true, cause: { name: 'farm.ads.old' } },
  ]);
});

test('a turn in which nothing can have changed sends no statement', async () => {
  const spies = (['rows', 'integers', 'run', 'append'] as const).map((name) =>
    vi.spyOn(service.store.engine, name),
  );
  vi.setSystemTime(march(10) + 2 * MINUTE);
  await service.alerts.turn();
  await service.alerts.look();
  expect(spies.flatMap((spy) => spy.mock.calls as unknown[])).toEqual([]);
  vi.restoreAllMocks();
});

test('a failure above ten critical tables is one page, which names nothing unless asked to', async () => {
  const [message, ...others] = await at(march(11, 3), failed(march(11, 2), 'load'));
  expect(others).toEqual([]);
  expect(message.alerts).toMatchObject([
    { kind: 'failure', severity: 'page', status: 'firing', affected: 10 },
  ]);
  expect(message.link).toBe(
    `https://lineage.example.com/operations?tab=alerts&alert=${message.alerts[0].id}`,
  );
  expect(JSON.stringify(message)).not.toMatch(/farm|hives|gold|load|beekeepers/i);
  const [named] = receiver.take('/team');
  expect(named.alerts).toMatchObject([
    { summary: expect.stringContaining('farm.raw.hives'), owners: [OWNER] },
  ]);
});

test('the tables that it makes late join it, also after a restart', async () => {
  await service.close();
  service = await open();
  expect(await at(march(11, 20), tick(11, 19))).toEqual([]);
  expect(await listed({ kind: 'lateness' })).toEqual([]);
  expect((await listed())[0]).toMatchObject({ cause: { name: 'farm.raw.hives' }, grouped: { total: 11 } });
});

test('a viewer learns nothing of an alert that starts in what is hidden, nor of the hidden in one', async () => {
  const [{ id }] = await listed();
  const below = await as(restrictedTo(['farm.gold'])).operate('alerts', { id });
  expect(below).toMatchObject({ alerts: [], total: { firing: 0, resolved: 0 }, webhooks: null });

  const above = await as(restrictedTo(['farm.raw'])).operate('alerts', {});
  expect(above.alerts).toMatchObject([
    { id, owners: [OWNER], grouped: { total: 1 }, affected: { total: 0 }, webhooks: [] },
  ]);
  expect(JSON.stringify(above)).not.toMatch(/gold|load|ads/);
});

test('a condition that cannot be judged resolves nothing, and only admins read why', async () => {
  const { engine } = service.store;
  const read = engine.rows.bind(engine);
  vi.spyOn(engine, 'rows').mockImplementation((statement, parameters) => {
    if (statement.name.startsWith('queries/quality')) throw new Error('No rows of farm.secret');
    return read(statement, parameters);
  });
  expect(await at(march(11, 21), load(11, 21))).toEqual([]);
  vi.restoreAllMocks();
  const { gaps, total } = await as(admin).operate('alerts', {});
  expect([total.resolved, gaps[0].message]).toEqual([0, expect.stringContaining('farm.secret')]);
  expect((await as(steward('*')).operate('alerts', {})).gaps[0].message).toMatch(/An admin can see why/);
});

test('it outlasts its cause, and resolves once when the last symptom has healed', async () => {
  expect(await at(march(11, 21, 30))).toEqual([]);
  expect((await listed())[0]).toMatchObject({ cause: { name: 'farm.raw.hives' }, grouped: { total: 10 } });
  expect(await heard(march(11, 23), ...marts(11, 22))).toEqual(['Resolved: Dataset failed']);
  expect(receiver.take('/team')).toHaveLength(1);
  expect(await listed({ state: 'resolved' })).toHaveLength(1);
});

test('a schema change raises an alert only if it breaks something, until that is mended', async () => {
  const now = march(12, 0);
  expect(await heard(now, schema(now, 'shop.orders', ['id', 'total']))).toEqual([]);
  expect(await heard(now + HOUR, schema(now + HOUR, 'shop.orders', ['id']))).toEqual([
    'Ticket: Breaking schema change (1 dataset grouped, 1 affected)',
  ]);
  expect(await listed({ kind: 'schema_change' })).toMatchObject([
    { summary: '`orders.total` was dropped.', affected: { listed: [{ name: 'farm.shop.sums' }] } },
  ]);
  expect(await heard(now + 2 * HOUR, schema(now + 2 * HOUR, 'shop.orders', ['id', 'total']))).toEqual([
    'Resolved: Breaking schema change',
  ]);
  expect(receiver.take('/team')).toEqual([]);
});

test('a silence holds back what starts under it, and what still fires at its end is sent', async () => {
  const silence = { name: 'farm.shop', kind: 'schema_change', reason: 'Moving totals', hours: 2 };
  await expect(as(restrictedTo(['farm'])).operate('silence', silence)).rejects.toThrow('steward or admin');
  await expect(as(steward('farm.shop.orders')).operate('silence', silence)).rejects.toThrow('see all of');
  await expect(as(steward('*')).operate('silence', { ...silence, name: '*' })).rejects.toThrow('role admin');
  await expect(as(admin).operate('silence', { ...silence, hours: undefined })).rejects.toThrow(
    'needs an end',
  );
  await expect(as(admin).operate('silence', { ...silence, hours: 721 })).rejects.toThrow('at most 30 days');
  const made = await as(steward('farm.shop')).operate('silence', silence);
  expect(made.summary).toContain('covers 2 datasets');

  const now = march(12, 3);
  expect(await heard(now, schema(now, 'shop.orders', ['id']))).toEqual([]);
  expect(await listed({ state: 'silenced' })).toMatchObject([{ silenced_until: made.silence.until }]);
  expect((await as(restrictedTo(['farm.gold'])).operate('alerts', {})).silences).toEqual([]);
  await expect(as(steward('farm.gold')).operate('unsilence', { silence: made.silence.id })).rejects.toThrow(
    'No silence',
  );
  expect(await heard(now + HOUR)).toEqual([expect.stringMatching(/^Ticket: Breaking/)]);

  const mended = write(now + HOUR + MINUTE, 'shop.orders#id -> shop.sums#total', job('sums'));
  expect(await heard(now + 2 * HOUR, mended, load(12), ...marts(12))).toEqual([
    'Resolved: Breaking schema change',
  ]);
  const { entries } = await as(admin).operate('audit', { action: 'silence', text: 'moving totals' });
  expect(entries[0]).toMatchObject({ actor: 'analysts', subject: 'farm.shop' });
});

test('a new leak and its copies are one ticket, and one that a backfill brings is none', async () => {
  const now = march(12, 6);
  const leak = write(now, ['crm.people#email -> ads.list#email', 'ads.list#email -> ads.copy#email']);
  await as(admin).operate('silence', { name: '*', reason: 'Upgrade', hours: 5 });
  expect(await heard(now, leak, write(march(2), 'crm.people#email -> ads.older#email'))).toEqual([]);
  await as(admin).operate('unsilence', { silence: '*' });
  expect(await heard(now + MINUTE)).toEqual(['Ticket: Policy violation (2 datasets grouped)']);

  const viewer = { ...restrictedTo(['farm.ads.copy']), name: 'marketing' };
  expect(await listed({}, viewer)).toMatchObject([
    { cause: { name: 'farm.ads.copy' }, grouped: { total: 1 } },
  ]);
  const { entries } = await as(admin).operate('audit', { actor: 'marketing' });
  expect(entries).toMatchObject([{ action: 'view_personal_data', subject: 'violations', detail: 'alerts' }]);
});

test('coverage that falls is a ticket for those who see everything, until it is back', async () => {
  async function measured(hour: number, value: number) {
    const measurement = { measured_at: march(12, hour), name: 'coverage', value, total: 1000 } as const;
    await recordMeasurements(service.store.engine, [measurement]);
    return heard(march(12, hour));
  }
  expect([await measured(7, 950), await measured(8, 910)]).toEqual([[], []]);
  expect(await measured(9, 890)).toEqual(['Ticket: Coverage falling']);
  expect(await measured(10, 910), 'it hovers at the line').toEqual([]);
  expect(await listed({ kind: 'coverage' })).toMatchObject([
    { summary: expect.stringContaining('from 95% to 91%') },
  ]);
  expect(await listed({ kind: 'coverage' }, restrictedTo(['farm']))).toEqual([]);
  expect(await heard(march(12, 15)), 'nothing is measured').toEqual([]);
  expect(await measured(16, 945)).toEqual(['Resolved: Coverage falling']);
});

test('a test message is audited, and a failure is told without the address', async () => {
  receiver.answer = () => ({ status: 404 });
  const answer = await as(admin).operate('test-webhook', { name: 'all' });
  expect(answer.results).toEqual([{ name: 'all', error: 'It answered with status 404.' }]);
  expect(JSON.stringify(await as(admin).operate('alerts', {}))).not.toContain(receiver.url);
  expect(service.inWords(new Error(`At ${receiver.url}/all`))).toBe('At [secret]');
  expect((await as(admin).operate('audit', { action: 'test_webhook' })).entries).toHaveLength(1);
});

test("a silence set beforehand on one of a job's tables hides nothing, and one set afterwards holds", async () => {
  const silence = { name: 'farm.raw.queens', reason: 'Rebuilding', hours: 1 };
  const now = march(12, 17);
  receiver.answer = () => ({ status: 200 });
  await at(
    now - MINUTE,
    rows.tag('raw.queens', 'critical', '', listedAt(now - HOUR, false)),
    schema(now - HOUR, 'raw.queens', ['id']),
  );
  await as(admin).operate('silence', silence);
  expect(await heard(now, failed(now - MINUTE, 'load'))).toEqual([
    'Page: Dataset failed (2 datasets grouped, 11 affected)',
  ]);
  vi.setSystemTime(now + MINUTE);
  await as(admin).operate('silence', silence);
  expect(await listed({ state: 'silenced' })).toMatchObject([{ kind: 'failure' }]);
});

test('a command that is run without the critical tags judges by those of the last judging, and is audited', async () => {
  async function failuresWith(settings: object) {
    await service.close();
    service = await open(settings);
    await as(admin).operate('check-alerts', {});
    return listed({ kind: 'failure' });
  }
  await at(Date.now() + 1000, rows.tag(GOLD[0], 'vital', '', listedAt(Date.now(), false)));
  const before = await failuresWith({ HEADWATER_CRITICAL_TAGS: 'vital' });
  expect(before).toMatchObject([{ affected: { total: 1 } }]);
  expect(await failuresWith({})).toEqual(before);
  expect((await as(admin).operate('audit', { action: 'check_alerts' })).entries).toHaveLength(2);
});

test('nor does it lose the severities of the alert file, or the tags that mark personal data', async () => {
  const file = path.join(folder, 'mild.yaml');
  writeFileSync(file, 'severities: { failure: ticket }');
  const listing = listedAt(Date.now(), false);
  const mine = async () =>
    (await listed()).flatMap(({ cause, kind, severity }) =>
      cause?.name === 'farm.mild.list' ? `${kind} ${severity}` : [],
    );
  await service.close();
  service = await open({ HEADWATER_ALERTS: file, HEADWATER_PII_TAGS: 'gdpr' });
  await at(
    Date.now() + MINUTE,
    schema(Date.now(), 'mild.list', ['email']),
    rows.tag('mild.list', 'vital', '', listing),
    rows.tag('mild.list#email', 'gdpr', '', listing),
    ran(Date.now() - HOUR, 'mild', 'mild.list'),
    failed(Date.now(), 'mild'),
  );
  expect((await mine()).sort()).toEqual(['failure ticket', 'violation ticket']);
  await service.close();
  service = await open({ HEADWATER_ALERTS: '' });
  await as(admin).operate('check-alerts', {});
  expect((await mine()).sort()).toEqual(['failure ticket', 'violation ticket']);
});

test('a command that is run without the policy file resolves no violation, and a server does', async () => {
  await service.close();
  service = await open({ HEADWATER_POLICIES: '' });
  await as(admin).operate('check-alerts', {});
  expect(await listed({ kind: 'violation' })).toHaveLength(4);
  service.alerts.watch(receiver.url);
  await as(admin).operate('check-alerts', {});
  expect(await listed({ kind: 'violation' })).toEqual([]);
});

test("a job's table that has failed for days does not hide the failure of another", async () => {
  const listing = listedAt(march(12, 18), false);
  const critical = (table: string) => [
    ...rows.tag(table, 'critical', '', listing),
    ...schema(march(12, 18), table, ['id']),
  ];
  const ofTwins = async () =>
    (await listed({ kind: 'failure' })).flatMap(({ cause }) => cause?.name.match(/twin.*/) ?? []);
  await at(
    march(12, 20),
    critical('twin.a'),
    critical('twin.b'),
    ran(march(12, 18), 'twins', 'twin.a'),
    failed(march(12, 19), 'twins'),
  );
  expect(await ofTwins()).toEqual(['twin.a']);
  await at(
    march(16, 3),
    write(march(16, 1), 'twin.b', job('twins', 'second')),
    failed(march(16, 2), 'twins'),
  );
  expect((await ofTwins()).sort()).toEqual(['twin.a', 'twin.b']);
});
