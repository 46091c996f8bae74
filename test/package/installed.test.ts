import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startHeadwater } from '@/test/support/product';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-package-'));
const cli = path.join(folder, 'node_modules/.bin/headwater');
const run = (command: string, args: string[], cwd = folder) =>
  execFileSync(command, args, { cwd, encoding: 'utf8' });

beforeAll(() => {
  run(
    'npm',
    ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder],
    path.join(import.meta.dirname, '../..'),
  );
  const [archive] = readdirSync(folder);
  writeFileSync(path.join(folder, 'package.json'), '{ "private": true }');
  run('npm', ['install', '--prefer-offline', '--silent', `./${archive}`]);
});
afterAll(() => rmSync(folder, { recursive: true }));

test('installed outside the checkout, it serves the demo with its assets and answers commands', async () => {
  const server = await startHeadwater(['demo', '--data', 'store'], { cli, cwd: folder });
  try {
    const page = await (await fetch(`${server.url}/explore`)).text();
    const assets = [...page.matchAll(/"(\/_next\/static\/[^"\\]+)"/g)].map(([, asset]) => asset);
    expect(assets.length).toBeGreaterThan(2);
    for (const asset of assets) expect((await fetch(server.url + asset)).status, asset).toBe(200);

    const question = [
      'trace',
      'billing.gold.mrr_by_customer.mrr_usd',
      '--direction',
      'up',
      '--format',
      'csv',
    ];
    expect(run(cli, [...question, '--data', 'store'])).toContain(
      'billing.silver.invoice_lines,net_usd,1,false',
    );
  } finally {
    await server.stop();
  }
});
