import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Problem } from '@/lib/model/errors';
import type { Service } from '@/lib/server/service';
import type { Visit } from '@/lib/server/traffic/visit';
import { call as rawCall } from '@/test/resilience/raw-http';
import { HttpBrowser, signInOverHttp } from '@/test/support/http-browser';
import { startOidc, type Oidc } from '@/test/support/oidc';
import { headwater, startHeadwater } from '@/test/support/product';
import { copySample } from '@/test/support/sample';
import { FrontDoor } from './front-door';

const [ADMIN, FINANCE, GUEST] = ['platform@example.com', 'finance@example.com', 'guest@example.com'];
const PUBLIC = 'https://headwater.example.com';
const folder = mkdtempSync(path.join(tmpdir(), 'headwater-door-'));
const data = ['--data', path.join(folder, 'data')];
let oidc: Oidc;
let server: Awaited<ReturnType<typeof startHeadwater>>;
let admin: string;

const start = (command: string) =>
  startHeadwater([command, ...data], {
    env: { ...oidc.env, HEADWATER_URL: PUBLIC, HEADWATER_ADMIN_GROUP: 'platform' },
  });

beforeAll(async () => {
  oidc = await startOidc({
    users: { [ADMIN]: ['platform'], [FINANCE]: ['finance'], [GUEST]: ['unmapped'] },
    access: { groups: { finance: { roles: ['steward'], sees: ['billing'] } } },
  });
  await copySample(data[1]);
  server = await start('demo');
  admin = await oidc.cookieOf(server.url, ADMIN);
});
afterAll(async () => {
  await Promise.all([server.stop(), oidc.stop()]);
  rmSync(folder, { recursive: true });
});

/** Not `fetch`, which tidies the path and keeps some headers to itself. */
const call = (path: string, headers: Record<string, string> = {}, body?: object) =>
  rawCall(server.url, { path, headers, body: body && JSON.stringify(body) });

const me = async (headers: Record<string, string>) => (await call('/api/v1/me', headers)).body;
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const SIGNED_OUT = { error: expect.objectContaining({ code: 'signed_out' }) };

describe('nobody', () => {
  test.each([
    '/api/v1/overview',
    '/api/v1/openapi.json',
    '/api/v1/not-yet-written',
    '/api/health/../v1/overview',
    '/api/auth/%2e%2e/v1/overview',
    '/api/auth/session',
    '/api/auth/callback/databricks',
  ])('gets 401 from %s', async (target) => {
    expect(await call(target)).toMatchObject({ status: 401, body: SIGNED_OUT });
  });

  test.each([
    '/',
    '/explore?node=a.b.%60c%20d%60&direction=up',
    '/not-yet-written',
    '/sign-in/../explore',
    '/_next/static/../../explore',
    '/_next/static/%2e%2e/%2e%2e/explore',
    '/_next/image?url=/explore',
    '//api/v1/overview',
  ])('is sent from %s to sign in', async (target) => {
    const { status, headers } = await call(target);
    const { pathname, searchParams } = new URL(headers.location!, PUBLIC);
    expect([status, pathname, searchParams.get('next')]).toEqual([302, '/sign-in', target]);
  });

  test('gets the sign-in page with all that it loads, and the health by any name', async () => {
    const { body } = await call('/sign-in?next=/');
    const assets = [...body.matchAll(/(?:src|href)="(\/[^"]+)"/g)].map(([, asset]) => asset);
    expect(assets.length).toBeGreaterThan(3);
    for (const asset of assets) expect((await call(asset)).status, asset).toBe(200);
    for (const host of ['10.1.2.3:3000', 'headwater.internal'])
      expect((await call('/api/health', { host })).body.status).toBe('ok');
  });

  test('stays nobody with forwarded headers, a made-up cookie or a made-up token', async () => {
    await oidc.cookieOf(server.url, ADMIN);
    const [accessToken, , idToken] = oidc.seen.tokens.slice(-3);
    const forwarded = {
      'x-forwarded-email': ADMIN,
      'x-forwarded-user': ADMIN,
      'x-forwarded-preferred-username': ADMIN,
      'x-forwarded-access-token': accessToken,
    };
    expect(await me(forwarded)).toEqual(SIGNED_OUT);
    expect(await me({ cookie: `${admin.slice(0, -8)}AAAAAAAA` })).toEqual(SIGNED_OUT);
    for (const token of [accessToken, idToken, `hw_tok_${'a'.repeat(43)}`])
      expect(await me(bearer(token))).toEqual(SIGNED_OUT);
    const cookie = await oidc.cookieOf(server.url, GUEST);
    expect(await me({ ...forwarded, cookie })).toMatchObject({ name: GUEST, roles: ['viewer'] });
  });
});

describe('signing in', () => {
  test('gives each their roles and their sight', async () => {
    const seen = async (user: string) => {
      const cookie = await oidc.cookieOf(server.url, user);
      const systems = JSON.stringify((await call('/api/v1/tree', { cookie })).body);
      return { ...(await me({ cookie })), systems };
    };
    expect(await seen(ADMIN)).toMatchObject({
      proof: 'oidc',
      roles: ['viewer', 'admin'],
      sees_everything: true,
    });
    const finance = await seen(FINANCE);
    expect(finance).toMatchObject({
      name: FINANCE,
      roles: ['viewer', 'steward'],
      groups: ['finance'],
      sees_everything: false,
    });
    expect(finance.systems).toContain('billing');
    expect(finance.systems).not.toContain('shared');
    expect((await seen(GUEST)).systems).not.toContain('billing');
  });

  test('asks with PKCE, state and nonce, for the public address whatever the headers say', async () => {
    const { body } = await call('/api/auth/sign-in', { 'x-forwarded-host': 'other.example.com' }, {});
    expect(Object.fromEntries(new URL(body.url).searchParams)).toMatchObject({
      redirect_uri: `${PUBLIC}/api/auth/callback/oidc`,
      code_challenge_method: 'S256',
      state: expect.any(String),
      nonce: expect.any(String),
    });
  });

  test('gives a small cookie that no script can read, and no route gives out a token', async () => {
    const { cookie, setCookie } = await signInOverHttp(server.url, FINANCE);
    expect(setCookie).toMatch(/^__Host-.{100,400}; Max-Age=43200; Path=\/; HttpOnly; Secure; SameSite=Lax$/);
    expect((await call('/api/auth/session', { cookie: cookie! })).status).toBe(404);
  });

  test.each([
    ['/explore?node=a.b.c%20d&direction=up#list', '/explore?node=a.b.c%20d&direction=up#list'],
    ['https://other.example.com/', '/'],
    ['/.//other.example.com', '/'],
    [`/explore?node=${'a'.repeat(5000)}`, '/'],
  ])('with next=%.50s ends at %s', async (next, location) => {
    expect(await signInOverHttp(server.url, GUEST, next)).toMatchObject({
      location,
      cookie: expect.any(String),
    });
  });

  test('in two tabs at once brings each to its own link, and old tries do not pile up', async () => {
    const browser = new HttpBrowser();
    for (let tries = 0; tries < 8; tries++) await browser.beginSignIn(server.url);
    const links = ['/dataset?node=a', '/dataset?node=b'];
    const tabs = [
      await browser.beginSignIn(server.url, links[0]),
      await browser.beginSignIn(server.url, links[1]),
    ];
    expect(browser.cookie.length).toBeLessThan(6000);
    for (const [index, tab] of tabs.entries()) {
      const { pathname, search } = await browser.logIn(tab, GUEST);
      expect((await browser.fetch(server.url + pathname + search)).headers.get('location')).toBe(
        links[index],
      );
    }
  });

  test("works only in the browser that began it, with that try's state", async () => {
    const browser = new HttpBrowser();
    const { pathname, search } = await browser.logIn(await browser.beginSignIn(server.url), ADMIN);
    const elsewhere = await call(pathname + search);
    expect(elsewhere.headers.location).toContain('error=lapsed');
    const altered = await browser.fetch(server.url + pathname + search.replace(/state=[^&]+/, '$&x'));
    expect(altered.headers.get('location')).toContain('error=failed');
    expect(await me({ cookie: browser.cookie })).toEqual(SIGNED_OUT);
  });

  test('without a groups claim warns, with the names of the claims that came', async () => {
    expect(server.messages()).not.toContain('HEADWATER_GROUPS_CLAIM');
    oidc.state.users['apps@example.com'] = [];
    oidc.state.claims['apps@example.com'] = { groups: undefined, roles: ['unlogged'] };
    expect((await me({ cookie: await oidc.cookieOf(server.url, 'apps@example.com') })).groups).toEqual([]);
    await expect.poll(server.messages).toMatch(/It has: .*roles.*HEADWATER_GROUPS_CLAIM/);
    expect(server.messages()).not.toContain('unlogged');
  });

  test('says why it failed, and keeps the link', async () => {
    oidc.state.users['many@example.com'] = [];
    oidc.state.claims['many@example.com'] = { hasgroups: true };
    for (const [user, error] of [
      ['stranger@example.com', 'denied'],
      ['many@example.com', 'too_many_groups'],
    ]) {
      expect(await signInOverHttp(server.url, user, '/explore')).toEqual({
        location: `/sign-in?error=${error}&next=%2Fexplore`,
      });
    }
    oidc.state.isDown = true;
    const { status } = await call('/api/auth/sign-in', {}, {});
    oidc.state.isDown = false;
    expect(status).toBe(503);
  });
});

describe('another site', () => {
  const link = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' };
  test.each([
    ['/explore', link, 200],
    ['/explore', { ...link, 'sec-fetch-dest': 'iframe' }, 403],
    ['/explore', { host: 'other.example.com' }, 403],
    ['/explore', { host: 'headwater.example.com' }, 200],
    ['/api/v1/edges?format=csv', link, 403],
    ['/api/v1/me', { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'script' }, 403],
    ['/api/v1/me', { origin: 'https://other.example.com' }, 403],
    ['/api/v1/me', { origin: PUBLIC, 'sec-fetch-site': 'same-origin' }, 200],
  ])('asking for %s with %j gets %i', async (target, headers, status) => {
    expect((await call(target, { cookie: admin, ...headers })).status).toBe(status);
  });

  test.each([{ origin: 'https://other.example.com' }, { origin: 'null' }, link])(
    'cannot post with %j',
    async (headers) => {
      for (const route of ['/api/auth/sign-out', '/api/auth/sign-in', '/api/v1/lineage'])
        expect((await call(route, { cookie: admin, ...headers }, [])).status).toBe(403);
      expect((await me({ cookie: admin })).name).toBe(ADMIN);
    },
  );
});

test.each([
  ['is starting', () => Promise.reject(new Problem('warehouse_starting', 'Starting'))],
  ['does not answer', () => new Promise<never>(() => undefined)],
])('a page is served while the warehouse %s', async (_, viewerOf) => {
  const door = new FrontDoor({} as Service, { refusalOf: () => undefined, viewerOf }, '', pino());
  const servePage = vi.fn();
  await door.route({ request: { url: '/explore' }, enter: vi.fn() } as unknown as Visit, servePage);
  expect(servePage).toHaveBeenCalledOnce();
});

test('an issued token works, by any host name, until it is revoked', async () => {
  const asked = { name: 'ci', roles: ['viewer'], sees: ['billing'] };
  const { id, token } = (await call('/api/v1/issue-token', { cookie: admin }, asked)).body;
  expect(await me({ ...bearer(token), host: 'headwater.internal' })).toMatchObject({ proof: 'token' });
  await call('/api/v1/revoke-token', { cookie: admin }, { id });
  expect(await me({ ...bearer(token), cookie: admin })).toEqual(SIGNED_OUT);
});

test("commands work beside the server, by the data folder's token", async () => {
  const { status, out } = await headwater(['trace', 'shared.reference.calendar', ...data]);
  expect([status, out]).toEqual([0, expect.stringContaining('billing')]);
  const { token } = JSON.parse(readFileSync(path.join(data[1], 'server.json'), 'utf8'));
  expect((await me(bearer(token))).proof).toBe('owner');
  expect((await call('/api/health', bearer(`${token}x`))).status).toBe(403);
});

test('the log says why sign-ins failed, and holds no token, cookie or secret', () => {
  expect(server.messages()).toContain('state mismatch');
  const { HEADWATER_SECRET, HEADWATER_CLIENT_SECRET } = oidc.env;
  for (const secret of [...oidc.seen.tokens, admin.split('=')[1], HEADWATER_SECRET, HEADWATER_CLIENT_SECRET])
    expect(server.messages()).not.toContain(secret);
});

test('a session outlives a restart, and so does a sign-out, for every copy of the cookie', async () => {
  const cookie = await oidc.cookieOf(server.url, FINANCE);
  const { revocations } = oidc.seen;
  const { headers } = await call('/api/auth/sign-out', { cookie }, {});
  expect(headers['set-cookie']).toEqual([expect.stringContaining('session=; Max-Age=0')]);
  expect(oidc.seen.revocations).toBe(revocations + 1);
  expect(await me({ cookie })).toEqual(SIGNED_OUT);

  expect(await server.stop()).toBe(0);
  server = await start('serve');
  expect(await me({ cookie })).toEqual(SIGNED_OUT);
  expect((await call('/', { cookie })).status).toBe(302);
  const { entries } = (await call(`/api/v1/audit?actor=${FINANCE}&limit=2`, { cookie: admin })).body;
  expect(entries).toMatchObject([
    { action: 'sign_out', proof: 'oidc', subject: entries[1].subject },
    { action: 'sign_in', proof: 'oidc' },
  ]);
});

test.each([
  [{ HEADWATER_SIGN_IN: 'oidc' }, 'HEADWATER_CLIENT_ID must be set'],
  [{ HEADWATER_SIGN_IN: 'apps' }, 'not a Databricks app'],
])('serve with %j stops before it makes a store', async (env, cause) => {
  const unmade = path.join(folder, 'unmade');
  const { status, err } = await headwater(['serve', '--data', unmade], { env });
  expect([status, err, existsSync(unmade)]).toEqual([2, expect.stringContaining(cause), false]);
});
