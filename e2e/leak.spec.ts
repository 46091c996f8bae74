/** Finds every route and page by itself, so a new one needs no edit here. A new kind of secret needs a marker. */
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { packageRoot } from '@/lib/store/package-root';
import { type Oidc, startOidc } from '@/test/support/oidc';
import { startHeadwater } from '@/test/support/product';
import { thorough } from '@/test/support/thorough';
import { crawlApi } from './leak/crawl-api';
import { crawlMcp, MCP_PATH } from './leak/crawl-mcp';
import { crawlPages, nodesOf, type Subject } from './leak/crawl-pages';
import { GRANTED, plant } from './leak/lakehouse';
import { KINDS, marker, SEARCHED_KINDS, STEM } from './leak/markers';
import { type Plan, plan } from './leak/plan';
import { writePolicies } from './leak/policies';
import {
  bare,
  type Caller,
  describedRoutes,
  OPENAPI,
  outletsOf,
  permits,
  type Route,
  send,
  spelledPaths,
} from './leak/routes';
import { buildUngated } from './leak/ungated';

const ROLES = ['viewer', 'steward'];
const OF_THE_CRAWL = 'It tests the crawl and not the product, and takes as long as the crawl.';
/** These name no dataset or job to anyone. Every other route must, without the gate, in each of its formats. */
const NAMELESS = [
  '/api/health json',
  '/api/ready json',
  '/api/v1/me json',
  '/api/v1/agents json',
  '/api/v1/late json',
];
const CHECK_ALERTS = {
  ...bare('POST', '/api/v1/check-alerts'),
  requestBody: { content: { 'application/json': { schema: { type: 'object' } } } },
};
const NOTHING = { leaks: {}, tells: [] };

let folder: string;
let oidc: Oidc;
let servers: Record<'gated' | 'ungated', Awaited<ReturnType<typeof startHeadwater>>>;
let routes: Route[];
let calls: Plan;
let nodes: Subject[];

async function as(group: string, { url } = servers.gated): Promise<Caller> {
  return { url, cookie: group === 'nobody' ? undefined : await oidc.cookieOf(url, `${group}@example.com`) };
}

test.describe.configure({ timeout: 600_000 });

test.beforeAll(async () => {
  test.setTimeout(600_000);
  mkdirSync(path.join(packageRoot, '.cache'), { recursive: true });
  folder = mkdtempSync(path.join(packageRoot, '.cache/leak-'));
  const [data, copy] = [await plant(folder), path.join(folder, 'copy')];
  cpSync(data, copy, { recursive: true });
  const groups = Object.fromEntries(ROLES.map((role) => [role, { roles: [role], sees: GRANTED }]));
  oidc = await startOidc({
    users: Object.fromEntries(
      [...ROLES, 'admin', 'unmapped'].map((group) => [`${group}@example.com`, [group]]),
    ),
    access: { groups: { ...groups, admin: { roles: ['admin'] } } },
  });
  const cli = await buildUngated(path.join(folder, 'ungated'));
  const env = { ...oidc.env, HEADWATER_POLICIES: writePolicies(folder), HEADWATER_MCP: 'on' };
  const [gated, ungated] = await Promise.all([
    startHeadwater(['serve', '--data', data], { env }),
    startHeadwater(['serve', '--data', copy], { env, cli }),
  ]);
  servers = { gated, ungated };

  const [admin, viewer] = [await as('admin'), await as('viewer')];
  // A server judges as it starts, but not before it answers.
  for (const server of [gated, ungated])
    await send(await as('admin', server), { route: CHECK_ALERTS, query: {} });
  routes = await describedRoutes(admin);
  calls = await plan(admin, viewer, routes, ROLES);
  nodes = await nodesOf(viewer, calls);
  const undescribed = spelledPaths().map((each) => ({ route: bare('GET', each), query: { q: STEM } }));
  calls.others.push(...undescribed.filter(({ route }) => !routes.some(({ path }) => path === route.path)));
});

test.afterAll(async () => {
  await Promise.all([...Object.values(servers ?? {}), oidc].map((each) => each?.stop()));
  rmSync(folder, { recursive: true });
});

test('the description has every route that answers, and no other', async () => {
  const admin = await as('admin');
  const paths = [...new Set([...routes.map((route) => route.path), ...spelledPaths()])];
  const tried = paths.flatMap((path) =>
    ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map((method) => bare(method, path)),
  );
  const served: string[] = [];
  // A post to sign-in's own routes would end this session, and health answers a probe of any method.
  const isApart = ({ method, path }: Route) =>
    path.startsWith('/api/auth') || (path === '/api/health' && method !== 'GET');
  for (const route of tried.filter((each) => !isApart(each))) {
    const { status } = await send(admin, { route, query: {} });
    if (status !== 404 && status !== 405) served.push(`${route.method} ${route.path}`);
  }
  const described = [...routes, bare('GET', OPENAPI), bare('POST', MCP_PATH)].map(
    ({ method, path }) => `${method} ${path}`,
  );
  expect(served.sort()).toEqual(described.sort());
});

test('no tool tells an agent a secret, and none answers one that is not signed in', async () => {
  const { findings, answered, tools } = await crawlMcp(await as('viewer'), calls);
  expect(findings.summary).toEqual(NOTHING);
  expect(tools.filter((tool) => !answered.has(tool))).toEqual([]);
  await expect(crawlMcp(await as('nobody'), calls)).rejects.toThrow(/401/);
});

test('without the gate, the same crawl of the tools finds secrets in every one', async () => {
  test.skip(!thorough, OF_THE_CRAWL);
  const { findings, tools } = await crawlMcp(await as('viewer', servers.ungated), calls);
  expect(tools.filter((tool) => !findings.outlets.has(tool))).toEqual([]);
  // Only the alerts tell of silences, and they are no tool.
  expect(KINDS.filter((kind) => !findings.leaks.has(kind))).toEqual(['silenced', 'silencereason']);
  expect(findings.tells).not.toEqual([]);
});

// The steward comes last, since what they declare stays.
for (const group of ['nobody', 'unmapped', ...ROLES]) {
  const isMapped = ROLES.includes(group);

  test(`no page shows a secret to ${group}`, async ({ browser }) => {
    test.skip(
      !thorough && !['nobody', 'viewer'].includes(group),
      'Their pages show only what their routes give.',
    );
    const some = group === 'viewer' ? nodes : nodes.slice(0, 1);
    const { drawn, received, asked } = await crawlPages(browser, await as(group), some);
    expect([drawn.summary, received.summary]).toEqual([NOTHING, NOTHING]);
    const crawled = [...calls.reads, ...calls.others].map(({ route }) => route.path);
    expect([...asked].filter((path) => path.startsWith('/api/') && !crawled.includes(path))).toEqual([]);
  });

  test(`no route tells ${group} a secret`, async () => {
    const mayCall = (route: Route) => group !== 'nobody' && permits(route, [isMapped ? group : 'viewer']);
    const { findings, statuses } = await crawlApi(await as(group), calls, mayCall);
    expect(findings.summary).toEqual(NOTHING);
    const pathsWhere = (holds: (seen: number[], route: Route) => boolean) =>
      routes.filter((route) => holds([...(statuses.get(route) ?? [])], route)).map(({ path }) => path);
    expect(pathsWhere((seen) => seen.length === 0 || seen.some((status) => status >= 429))).toEqual([]);
    const answered = pathsWhere((seen) => seen.includes(200));
    if (isMapped) expect(answered).toEqual(pathsWhere((_, route) => permits(route, [group])));
    if (group === 'nobody') expect(answered).toEqual(['/api/health', '/api/ready']);
  });
}

test('without the gate, the same crawl of the routes finds every kind of secret, and some in every route', async () => {
  const { findings } = await crawlApi(await as('viewer', servers.ungated), calls, (route) =>
    permits(route, ['viewer']),
  );
  expect([...findings.leaks.keys()].sort()).toEqual(KINDS.toSorted());
  const outlets = [...new Set(calls.reads.map(({ route }) => route))].flatMap(outletsOf);
  expect(outlets.filter((outlet) => !findings.outlets.has(outlet)).sort()).toEqual(NAMELESS.toSorted());
  expect(findings.tells).not.toEqual([]);
});

test('and that of the pages finds secrets, both drawn and received', async ({ browser }) => {
  test.skip(!thorough, OF_THE_CRAWL);
  const { drawn, received, opened } = await crawlPages(browser, await as('viewer', servers.ungated), nodes);
  expect([...opened]).toEqual(
    expect.arrayContaining(['/personal?tab=policies', '/personal?tab=evidence&piece=readers']),
  );
  for (const { leaks } of [drawn, received])
    expect([...leaks.keys()]).toEqual(
      expect.arrayContaining(['catalog', 'table', 'column', 'jobname', 'failingsource']),
    );
  expect([...drawn.outlets]).toEqual(
    expect.arrayContaining([
      '/cause',
      '/impact',
      '/personal',
      '/quality',
      '/changes',
      '/unused',
      '/provenance',
    ]),
  );
  expect(drawn.tells).not.toEqual([]);
});

test('a search for a secret tag, owner, comment or expression finds it only without the gate', async () => {
  const route = routes.find(({ path }) => path === '/api/v1/search')!;
  const callers = [await as('viewer'), await as('viewer', servers.ungated)];
  for (const kind of SEARCHED_KINDS) {
    const call = { route, query: { q: marker(kind) } };
    const [gated, ungated] = await Promise.all(callers.map((caller) => send(caller, call)));
    expect(JSON.parse(gated.body), kind).toEqual({ results: [], more: false });
    expect(ungated.body, kind).toMatch(new RegExp(`"excerpt":"[^"]*${marker(kind)}`));
  }
});
