/** The built product, with its store on the warehouse, in a browser. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Browser, chromium, expect as expectPage } from '@playwright/test';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chromiumLaunchOptions } from '@/e2e/browser';
import { HOUR, MINUTE } from '@/lib/model/time';
import { packageRoot } from '@/lib/store/package-root';
import { headwater, startHeadwater } from '@/test/support/product';
import { runEvent } from '@/test/support/run-events';
import { write } from '@/test/support/system-rows';
import { createScratchSchema, type ScratchSchema } from './engine';
import { SystemCatalog } from './system-catalog';

const SAMPLES = path.resolve(packageRoot, '../shared/samples/openlineage');
const patiently = { timeout: 8 * MINUTE };

let scratch: ScratchSchema;
let env: Record<string, string>;
let server: Awaited<ReturnType<typeof startHeadwater>>;
let browser: Browser;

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
    /^DATABRICKS_|^HEADWATER_(SCHEMA|CA_FILE|NEXT_DIST)$/.test(name),
  );
  env = {
    ...Object.fromEntries(own),
    HEADWATER_SOURCE_CATALOGS: views,
    HEADWATER_LOOKBACK_DAYS: '1',
    HEADWATER_SYNC_MINUTES: '60',
  };
  if (existsSync(SAMPLES)) {
    const { status, err } = await headwater(['import', SAMPLES], { env });
    expect(status, err).toBe(0);
  }
  server = await startHeadwater(['serve'], { env });
  browser = await chromium.launch(chromiumLaunchOptions());
});
afterAll(async () => {
  await browser?.close();
  await server?.stop();
  await scratch?.drop();
});

async function expectSources(node: string, sources: RegExp[]) {
  const page = await browser.newPage();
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

async function untilKnown(node: string) {
  const status = async () => (await fetch(`${server.url}/api/v1/trace?node=${node}&direction=up`)).status;
  await expect.poll(status, { ...patiently, interval: 2000 }).toBe(200);
}

test('a page shows the sources of a column, from a sync and from a pushed event', async () => {
  const [{ event }] = runEvent(Date.now(), 'mart.harvest#total -> report.season#yield');
  const headers = { 'content-type': 'application/json' };
  const posted = await fetch(`${server.url}/api/v1/lineage`, {
    method: 'POST',
    headers,
    body: JSON.stringify(event),
  });
  expect(posted.ok).toBe(true);

  await untilKnown('farm.raw.hives.mass');
  await untilKnown('farm.report.season.yield');
  await expectSources('farm.report.season.yield', [
    /mart\.harvest\.total, 1 hop$/,
    /clean\.hives\.kg, 2 hops$/,
    /raw\.hives\.mass, 3 hops$/,
  ]);
});

test.skipIf(!existsSync(SAMPLES))('a column of a captured Spark job shows its true source', () =>
  expectSources('`hive://file-tmp-cll_test/default.tbl1`.agg', [/default\.cll_source2`?\.c, 1 hop$/]),
);
