import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import type { Diagnosis } from '@/lib/doctor/doctor';
import { startOidc } from '@/test/support/oidc';
import { headwater } from '@/test/support/product';

const cwd = mkdtempSync(path.join(tmpdir(), 'headwater-doctor-'));
afterAll(() => rmSync(cwd, { recursive: true }));

async function doctor(env: Record<string, string>, ...args: string[]) {
  const { status, out } = await headwater(['doctor', '--format', 'json', ...args], { cwd, env });
  const { checks } = JSON.parse(out) as Diagnosis;
  return { status, out, checks: Object.fromEntries(checks.map((each) => [each.check, each])) };
}

test('without a warehouse it finds nothing wrong, says what it skipped, and makes no store', async () => {
  const { status, out } = await headwater(['doctor', '--format', 'csv'], { cwd });
  expect(status).toBe(0);
  const rows = parse(out, { columns: true });
  expect(rows).toContainEqual(expect.objectContaining({ check: 'store', state: 'ok' }));
  expect(rows).toContainEqual(expect.objectContaining({ check: 'probes', state: 'skipped' }));
  expect(readdirSync(cwd)).toEqual([]);
});

test('it names every wrong setting at once, and exits with 1', async () => {
  writeFileSync(path.join(cwd, 'access.yaml'), 'groups:\n  finance:\n    roles: [boss]\n');
  const { status, checks } = await doctor(
    {
      DATABRICKS_TOKEN: 'not-a-secret',
      HEADWATER_LOOKBACK_DAYS: 'a year',
      HEADWATER_SIGN_IN: 'oidc',
      HEADWATER_ACCESS_FILE: 'access.yaml',
    },
    '--data',
    'access.yaml/store',
  );
  expect(status).toBe(1);
  const failed = (text: string) => ({ state: 'failed', detail: expect.stringContaining(text) });
  expect(checks).toMatchObject({
    'warehouse settings': failed('Set DATABRICKS_HOST'),
    'sync settings': failed('HEADWATER_LOOKBACK_DAYS'),
    'sign-in and access file': failed('line 3'),
    store: failed('is not a folder'),
  });
});

test('it finds the sign-in provider, or says that it is down, and prints no secret', async () => {
  const oidc = await startOidc({ users: {} });
  onTestFinished(() => oidc.stop());
  const up = await doctor(oidc.env);
  expect(up).toMatchObject({ status: 0, checks: { 'sign-in provider': { state: 'ok' } } });

  const down = await doctor({ ...oidc.env, HEADWATER_ISSUER: `${oidc.env.HEADWATER_ISSUER}/elsewhere` });
  expect(down).toMatchObject({ status: 1, checks: { 'sign-in provider': { state: 'failed' } } });
  for (const secret of [oidc.env.HEADWATER_SECRET, oidc.env.HEADWATER_CLIENT_SECRET])
    expect(up.out + down.out).not.toContain(secret);
});

test('it prints every grant for a principal without asking anyone', async () => {
  const env = { HEADWATER_SCHEMA: 'main.headwater', HEADWATER_INCLUDE_CATALOGS: 'sales' };
  const { status, out } = await headwater(['doctor', '--grants', 'odd`team'], { cwd, env });
  expect(status).toBe(0);
  const lines = out.trimEnd().split('\n');
  expect(lines).toEqual([...new Set(lines)]);
  expect(lines).toEqual(
    expect.arrayContaining([
      'CREATE SCHEMA IF NOT EXISTS `main`.`headwater`;',
      'GRANT USE CATALOG ON CATALOG `system` TO `odd``team`;',
      'GRANT SELECT ON TABLE `system`.`access`.`column_lineage` TO `odd``team`;',
      'GRANT BROWSE ON CATALOG `sales` TO `odd``team`;',
    ]),
  );
  expect(out).not.toContain('information_schema');
});

test.for([
  [['--views', 'main'], 'catalog.schema'],
  [['--views', 'Main.Headwater'], 'other than HEADWATER_SCHEMA'],
  [['--grants', 'team\nDROP'], 'Name a group'],
  [['--url', 'http://127.0.0.1'], 'takes no --url'],
] as const)('%j is bad input', async ([args, message]) => {
  const result = await headwater(['doctor', ...args], { cwd, env: { HEADWATER_SCHEMA: 'main.headwater' } });
  expect(result).toEqual({ status: 2, out: '', err: expect.stringContaining(message) });
});
