/** The built product, with its store on the warehouse, in a browser. On Spark it runs as a Databricks app. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Browser, chromium, expect as expectPage } from '@playwright/test';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chromiumLaunchOptions } from '@/e2e/browser';
import { HOUR, MINUTE } from '@/lib/model/time';
import { packageRoot } from '@/lib/store/package-root';
import { showNodes } from '@/test/support/notation';
import { headwater, startHeadwater } from '@/test/support/product';
import { runEvent } from '@/test/support/run-events';
import { write } from '@/test/support/system-rows';
import { thorough } from '@/test/support/thorough';
import { createScratchSchema, type ScratchSchema } from './engine';
import { ADMIN, ADMINS, GUEST, KEEPER, METASTORE, SELLER } from './people';
import { onWorkspace, SystemCatalog } from './system-catalog';
import { type Logged, startWorkspace, type Workspace } from './workspace';

const SAMPLES = path.resolve(packageRoot, '../shared/samples/openlineage');
// The contract suite imports into Delta too, and the samples have a suite of their own.
const withSamples = thorough && existsSync(SAMPLES);
const patiently = { timeout: 8 * MINUTE };

let scratch: ScratchSchema;
let env: Record<string, string>;
let server: Awaited<ReturnType<typeof startHeadwater>>;
let browser: Browser;
let workspace: Workspace | undefined;
/** What the app's proxy adds to each request of someone who may do anything. */
let asAdmin: Record<string, string> = {};

const forwarding = (user: string) => ({ 'x-forwarded-access-token': workspace!.tokenOf(user) });

beforeAll(async () => {
  scratch = await createScratchSchema();
  const views = scratch.env.HEADWATER_SCHEMA!;
  const engine = await scratch.open();
  const system = await SystemCatalog.create(engine, views);
  await system.add(
    write(Date.now() - 2 * HOUR, ['raw.hives#mass -> clean.hives#kg', 'raw.hives#site -> clean.hives#site']),
    write(Date.now() - HOUR, 'clean.hives#kg -> mart.harvest#total'),
  );
  await engine.close();

  const own = Object.entries(scratch.env).filter(([name]) =>
    /^DATABRICKS_|^ARM_|^HEADWATER_(SCHEMA|CA_FILE|NEXT_DIST|QUESTION_SECONDS)$/.test(name),
  );
  env = {
    ...Object.fromEntries(own),
    HEADWATER_SOURCE_CATALOGS: views,
    HEADWATER_LOOKBACK_DAYS: '1',
    HEADWATER_SYNC_MINUTES: '60',
  };
  if (withSamples) {
    const { status, err } = await headwater(['import', SAMPLES], { env });
    expect(status, err).toBe(0);
  }
  if (!onWorkspace) {
    workspace = await startWorkspace(METASTORE);
    asAdmin = forwarding(ADMIN);
    const injected = { DATABRICKS_APP_NAME: 'headwater', DATABRICKS_APP_PORT: '0' };
    env = { ...env, ...workspace.env, ...injected, HEADWATER_SIGN_IN: 'apps', HEADWATER_ADMIN_GROUP: ADMINS };
  }
  server = await startHeadwater(['serve', '--host', '127.0.0.1'], { env });
  browser = await chromium.launch(chromiumLaunchOptions());
});
afterAll(async () => {
  await browser?.close();
  await server?.stop();
  workspace?.stop();
  await scratch?.drop();
});

async function expectSources(node: string, sources: RegExp[]) {
  const page = await browser.newPage({ extraHTTPHeaders: asAdmin });
  await page.goto(`${server.url}/explore?${new URLSearchParams({ node, direction: 'up' })}`, patiently);
  const rows = page.getByRole('listbox').getByRole('option');
  await expectPage(rows).toHaveCount(sources.length, patiently);
  const names = await rows.evaluateAll((all) => all.map((row) => row.ariaLabel));
  expect(names).toEqual(sources.map((source) => expect.stringMatching(source)));
  await expectPage(page.getByRole('region', { name: 'Graph' }).getByRole('group')).toHaveCount(
    sources.length + 1,
    patiently,
  );
  await page.close();
}

const traceUp = (node: string, headers: Record<string, string>) =>
  fetch(`${server.url}/api/v1/trace?node=${node}&direction=up&limit=100`, { headers });

async function untilKnown(node: string) {
  await expect
    .poll(async () => (await traceUp(node, asAdmin)).status, { ...patiently, interval: 2000 })
    .toBe(200);
}

test('a page shows the sources of a column that a sync has brought', async () => {
  await untilKnown('farm.raw.hives.mass');
  await expectSources('farm.mart.harvest.total', [/clean\.hives\.kg, 1 hop$/, /raw\.hives\.mass, 2 hops$/]);
});

test.runIf(thorough)('and those of a pushed event', async () => {
  const [{ event }] = runEvent(Date.now(), 'mart.harvest#total -> report.season#yield');
  const headers = { ...asAdmin, 'content-type': 'application/json' };
  const posted = await fetch(`${server.url}/api/v1/lineage`, {
    method: 'POST',
    headers,
    body: JSON.stringify(event),
  });
  expect(posted.ok).toBe(true);

  await untilKnown('farm.report.season.yield');
  await expectSources('farm.report.season.yield', [
    /mart\.harvest\.total, 1 hop$/,
    /clean\.hives\.kg, 2 hops$/,
    /raw\.hives\.mass, 3 hops$/,
  ]);
});

test.runIf(withSamples)('a column of a captured Spark job shows its true source', () =>
  expectSources('`hive://file-tmp-cll_test/default.tbl1`.agg', [/default\.cll_source2`?\.c, 1 hop$/]),
);

test.skipIf(onWorkspace)('in an app, the forwarded token alone decides what someone sees', async () => {
  const node = 'farm.mart.harvest.total';
  await untilKnown(node);
  const sourcesFor = async (headers: Record<string, string>) =>
    showNodes(await (await traceUp(node, headers)).json());
  const forged = {
    'x-forwarded-email': ADMIN,
    'x-forwarded-preferred-username': ADMIN,
    'x-forwarded-user': '1@2',
  };
  const seller = forwarding(SELLER);

  expect(await sourcesFor(forwarding(KEEPER))).toEqual(['1 clean.hives#kg', '2 raw.hives#mass']);
  const masked = await sourcesFor(seller);
  expect(masked).toEqual([expect.stringMatching(/^1 hidden-\w+#hidden-\w+$/), '2 raw.hives#mass']);
  expect(await sourcesFor({ ...seller, ...forged })).toEqual(masked);
  expect((await traceUp(node, { ...forwarding(GUEST), ...forged })).status).toBe(404);
  expect((await traceUp(node, forged)).status).toBe(401);
  expect((await traceUp(node, { ...forged, 'x-forwarded-access-token': 'made-up' })).status).toBe(401);

  const sent = workspace!.callsOf('ExecuteStatement');
  const isAboutRights = ({ statement }: Logged) =>
    /\bsystem\.(information_schema|lakeflow_by_principal)/.test(statement!);
  const byUsers = sent.filter(({ token }) => token !== workspace!.env.DATABRICKS_TOKEN);
  expect(byUsers.map(({ token }) => token)).toContain(seller['x-forwarded-access-token']);
  expect(sent.filter(isAboutRights)).toEqual(byUsers);
});
