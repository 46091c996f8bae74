import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { agentAt } from '../../test/support/agent';
import { startHeadwater } from '../../test/support/product';
import { SHOP, USERS, VAULT_COPIES, withSignIn } from '../support/restricted';
import { withServer } from '../support/server';
import { expectSettled, explore, explorer, exportedRows, test } from '../support/test';
import { addressesContacted } from './strace';

const PAGES = readdirSync(path.join(import.meta.dirname, '../../app'), { recursive: true, encoding: 'utf8' })
  .filter((file) => path.basename(file) === 'page.tsx')
  .map((file) => path.join('/', path.dirname(file)));

// The browser's side is watched as in every test, by the fixture `faults`.
test('with a sign-in, only the provider is contacted', async ({ page, bystander }) => {
  const configured: string[] = [];
  const contacted = await addressesContacted((under) =>
    withSignIn(
      async ({ url, oidc, importRows, importPaths }) => {
        // The commands are traced too, and they ask the server.
        configured.push(new URL(oidc.issuer).host, new URL(url).host);
        await importRows(SHOP);
        await expect(importPaths(`${bystander.url}/lineage.parquet`)).rejects.toThrow('no such file');

        await oidc.signIn(page, url, USERS.admin);
        expect(PAGES).toEqual(expect.arrayContaining(['/', '/explore', '/sign-in', '/admin/audit']));
        for (const route of [...PAGES, '/nowhere']) {
          const node = route === '/process' ? 'job://7/3' : 'shop.raw.orders';
          await page.goto(`${url}${route}?node=${node}`, { waitUntil: 'networkidle' });
          await expectSettled(page);
        }
        await page.request.get(`${url}/_next/image?url=${bystander.url}/a.png&w=64&q=75`);

        // Enough links to be laid out in the worker.
        const worker = page.waitForEvent('worker');
        await page.goto(`${url}/explore?node=shop.raw.stores${'&open=1:vault.copies'.repeat(5)}`);
        await worker;
        await expect(explorer(page).cards).toHaveCount(VAULT_COPIES + 1);
        expect(await exportedRows(page)).not.toEqual([]);

        await page.getByRole('button', { name: 'Account' }).click();
        await page.getByRole('menuitem', { name: 'Sign out' }).click();
        await expect(page).toHaveURL(/\/sign-in/);
      },
      { under },
    ),
  );
  expect(contacted).toEqual(configured.sort());
});

test('the demo contacts nothing at all', async ({ page }) => {
  const contacted = await addressesContacted((under) =>
    withServer(
      'demo',
      async ({ url }) => {
        await explore(page, url, { node: 'billing.gold.arr.arr_usd' });
        await expect(explorer(page).cards.first()).toBeVisible();
        const agent = await agentAt(`${url}/mcp`);
        expect((await agent.call('overview')).reply.sample).toBe(true);
        await agent.client.close();
      },
      { under, env: { HEADWATER_MCP: 'on' } },
    ),
  );
  expect(contacted).toEqual([]);
});

test('the tracer notices a server that calls out', async ({ bystander }) => {
  const call = `await fetch('${bystander.url}')`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(call)}` };
  const contacted = await addressesContacted(async (under) => {
    await (await startHeadwater(['serve', '--data', test.info().outputPath()], { env, under })).stop();
  });
  expect(contacted).toEqual([`127.0.0.1:${bystander.port}`]);
});

test('the tracer notices native code in a child process', async ({ bystander }) => {
  const contacted = await addressesContacted(([strace, ...options]) =>
    promisify(execFile)(strace, [
      ...options,
      'bash',
      '-c',
      `(: <>/dev/tcp/127.0.0.1/${bystander.port}); true`,
    ]),
  );
  expect(contacted).toEqual([`127.0.0.1:${bystander.port}`]);
});
