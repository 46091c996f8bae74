import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, test } from 'vitest';
import { agentOfCommand } from '@/test/support/agent';
import { headwater, startHeadwater } from '@/test/support/product';
import { thorough } from '@/test/support/thorough';

const checkout = path.join(import.meta.dirname, '../..');
const scratch = mkdtempSync(path.join(tmpdir(), 'headwater-package-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Without what `npm run` and Vitest add, which a user's shell does not have. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|HEADWATER_.*|npm_config_include)$/.test(name)),
) as NodeJS.ProcessEnv;
env.PATH = env
  .PATH!.split(path.delimiter)
  .filter((folder) => !folder.startsWith(checkout))
  .join(path.delimiter);

const npm = (cwd: string, ...args: string[]) =>
  promisify(execFile)('npm', args, { cwd, env, maxBuffer: 2 ** 26 });

const SOURCES = {
  'the archive of npm pack': async () => {
    const folder = mkdtempSync(path.join(scratch, 'archive-'));
    await npm(checkout, 'pack', '--ignore-scripts', '--pack-destination', folder);
    return path.join(folder, readdirSync(folder)[0]);
  },
  // npm clones what is committed, builds it as `npm ci` has just done, and packs it.
  ...(thorough && { 'a git URL': async () => `git+${pathToFileURL(checkout).href}` }),
};

test.concurrent.for(Object.entries(SOURCES))(
  'installed from %s, it serves the demo with its assets and answers commands',
  async ([, source], { expect, onTestFinished }) => {
    const cwd = mkdtempSync(path.join(scratch, 'user-'));
    writeFileSync(path.join(cwd, 'package.json'), '{ "private": true }');
    await npm(cwd, 'install', '--prefer-offline', '--no-audit', '--no-fund', await source());
    const launch = { cli: path.join(cwd, 'node_modules/.bin/headwater'), cwd, env: { HEADWATER_MCP: 'on' } };
    const server = await startHeadwater(['demo', '--data', 'store'], launch);
    onTestFinished(async () => void (await server.stop()));

    const page = await (await fetch(`${server.url}/explore`)).text();
    const assets = [...page.matchAll(/"(\/_next\/static\/[^"\\]+)"/g)].map(([, asset]) => asset);
    expect(assets.length).toBeGreaterThan(2);
    for (const asset of assets) expect((await fetch(server.url + asset)).status, asset).toBe(200);

    const node = 'billing.gold.mrr_by_customer.mrr_usd';
    const row = 'billing.silver.invoice_lines,net_usd,1,false';
    const answer = await fetch(`${server.url}/api/v1/trace?node=${node}&direction=up&format=csv`);
    expect(await answer.text()).toContain(row);
    const question = ['trace', node, '--direction', 'up', '--format', 'csv', '--data', 'store'];
    expect((await headwater(question, launch)).out).toContain(row);
    const agent = await agentOfCommand(['--data', 'store'], launch);
    onTestFinished(() => agent.client.close());
    expect((await agent.call('trace', { node, direction: 'up' })).text).toContain('invoice_lines');
    const violations = await headwater(['pii', 'violations', '--data', 'store'], launch);
    expect([violations.status, violations.out]).toEqual([1, expect.stringContaining('webinar_leads')]);
  },
);
