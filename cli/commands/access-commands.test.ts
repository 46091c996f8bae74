/** Tokens and the audit log as machines and admins use them: through the built commands, on a server with sign-in. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AuditLog } from '@/lib/access/audit-log';
import { Tokens } from '@/lib/access/tokens';
import type { ListedEntry } from '@/lib/answers/shapes/access';
import { storeFile } from '@/lib/server/setup/data-folder';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { Store } from '@/lib/store/store';
import { declare, declareAlias, type Fact, writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { startOidc } from '@/test/support/oidc';
import { headwater, startHeadwater } from '@/test/support/product';
import { runEvent } from '@/test/support/run-events';
import { columns, dashboard, read, tag, write } from '@/test/support/system-rows';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-access-'));
afterAll(() => rmSync(folder, { recursive: true }));

function files(name: string, facts: Fact[]) {
  writeExport(path.join(folder, name), facts);
  return path.join(folder, name);
}

async function output(args: string[]) {
  const { status, out, err } = await headwater(args);
  expect(status, err).toBe(0);
  return out;
}

test('with no server, tokens are issued, listed and revoked in the store itself', async () => {
  const data = ['--data', path.join(folder, 'alone')];
  expect(await headwater(['token', 'revoke', '0123456789ab', ...data])).toMatchObject({ status: 2 });
  expect(existsSync(data[1])).toBe(false);

  const token = await output(['token', 'issue', 'ci', '--sees', 'farm', 's3://farm', '--days', '7', ...data]);
  expect(token).toMatch(/^hw_tok_\S{43}\n$/);
  const [listed] = parse<Record<string, string>>(await output(['token', 'list', '--format=csv', ...data]), {
    columns: true,
  });
  expect(listed).toMatchObject({ name: 'ci', state: 'active', roles: 'viewer', sees: 'farm s3://farm' });
  expect(await output(['token', 'revoke', listed.id, ...data])).toContain('revoked');

  const mistake = await headwater(['token', 'revoke', token.trim(), ...data]);
  expect(mistake.err).toContain('not its name or the token');
  expect(mistake.err + readFileSync(storeFile(data[1]), 'latin1')).not.toContain(token.trim().slice(7));
});

describe('on a server with sign-in', () => {
  const data = ['--data', path.join(folder, 'served')];
  const OLD_ENTRIES = 10_050;
  let server: Awaited<ReturnType<typeof startHeadwater>>;
  let expired: string;
  let admin: Record<string, string>;

  beforeAll(async () => {
    mkdirSync(data[1]);
    const store = await Store.open(await openDuckDb(storeFile(data[1])));
    const old = { id: 'old', name: 'old', sees: [], issued_by: 'platform', issued_at: march(1) };
    expired = await new Tokens(store.engine).issue({ ...old, roles: ['admin'], expires_at: march(2) });
    const log = new AuditLog(store.engine);
    const actor = { name: '=bulk@example.com', proof: 'oidc' } as const;
    await Promise.all(Array.from({ length: OLD_ENTRIES }, (_, at) => log.record(actor, 'import', `+${at}`)));
    await store.close();

    const oidc = await startOidc({
      users: { 'platform@example.com': ['platform'] },
      access: { groups: { platform: { roles: ['admin'] } } },
    });
    server = await startHeadwater(['serve', ...data], { env: oidc.env });
    admin = { cookie: await oidc.cookieOf(server.url, 'platform@example.com'), origin: server.url };
    const lineage = [
      ...write(march(1), [
        'raw.hives#keeper -> vault.hr.staff#name',
        'vault.hr.staff#name -> mart.rota#name',
      ]),
      ...read(march(1), 'vault.hr.staff#name', dashboard('7')),
      ...columns('raw.hives', ['keeper']),
      ...tag('raw.hives#keeper', 'class.name', ''),
    ];
    await output(['import', files('export', lineage), ...data]);
    return async () => {
      await server.stop();
      await oidc.stop();
    };
  });

  async function call(headers: Record<string, string>, route: string, body?: object) {
    const response = await fetch(`${server.url}/api/v1/${route}`, {
      headers: { ...headers, 'content-type': 'application/json' },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { status: response.status, text: await response.text() };
  }

  async function machine(name: string, role: string, ...sees: string[]) {
    const issued = await call(admin, 'issue-token', { name, roles: [role], sees });
    expect(issued.status, issued.text).toBe(200);
    const { id, token } = JSON.parse(issued.text);
    return {
      id,
      token,
      call: (route: string, body?: object) => call({ authorization: `Bearer ${token}` }, route, body),
      run: (...args: string[]) =>
        headwater([...args, '--url', server.url], { env: { HEADWATER_TOKEN: token } }),
      /** Its entries in the audit log, oldest first. */
      async trail() {
        const { entries } = JSON.parse((await call(admin, `audit?actor=${name} (${id})`)).text);
        return (entries as ListedEntry[])
          .map(({ action, subject }) => `${action} ${path.basename(subject)}`)
          .reverse();
      },
    };
  }

  test('a viewer sees its prefixes, and its exports, views of personal data and refusals are recorded', async () => {
    const viewer = await machine('reader', 'viewer', 'farm');
    const { out } = await viewer.run('trace', 'farm.raw.hives.keeper', '--format=json');
    expect(JSON.parse(out).nodes.map(({ dataset }: { dataset: string }) => dataset)).toEqual([
      expect.stringMatching(/^hidden-/),
      'farm.mart.rota',
    ]);
    expect((await viewer.call('dataset?node=vault.hr.staff')).status).toBe(404);
    for (const route of [
      'trace?node=farm.raw.hives&limit=5',
      'trace?node=farm.raw.hives&limit=5&format=csv',
      'search?q=hives&format=csv',
      'edges',
      'edges',
      'dataset?node=farm.mart.rota',
      'dataset?node=farm.raw.hives',
      'dataset?node=farm.raw.hives',
    ])
      expect((await viewer.call(route)).status, route).toBe(200);
    for (const route of ['audit', 'audit', 'tokens']) expect((await viewer.call(route)).status).toBe(403);
    expect(await viewer.trail()).toEqual([
      'export trace',
      'export trace',
      'export search',
      'export edges',
      'export edges',
      'view_personal_data farm.raw.hives',
      'refused audit',
      'refused tokens',
    ]);
  });

  test('a producer pushes, and can do nothing else', async () => {
    const producer = await machine('airflow', 'producer');
    const [{ event }] = runEvent(march(2), 'raw.weather => mart.forecast');
    expect(await producer.call('lineage', event)).toEqual({ status: 200, text: '{"accepted":1}' });
    await expect
      .poll(async () => (await call(admin, 'search?q=forecast')).text)
      .toContain('farm.mart.forecast');
    expect((await producer.run('search', 'forecast')).err).toContain('This takes the role viewer');
    expect((await producer.call('sync', {})).status).toBe(403);
    expect(await producer.trail()).toEqual(['push 1 OpenLineage event', 'refused search', 'refused sync']);
  });

  test('a steward uploads declarations about what it sees, and no others', async () => {
    const steward = await machine('curator', 'steward', 'farm');
    const own = files('own', declare('edges', ['raw.hives => mart.declared']));
    expect(await steward.run('import', own)).toMatchObject({ status: 0 });
    const edges = await call(admin, 'edges');
    expect(edges.text).toContain('farm.mart.declared');

    const readBy = (target_dataset: string) => [
      { file: 'edges', row: { source_dataset: 'farm.raw.hives', target_dataset } },
    ];
    const refused = Object.entries({
      hidden: declare('edges', ['vault.hr.staff => mart.copy']),
      unknown: declare('edges', ['vault.hr.absent => mart.copy']),
      alias: declareAlias('vault.hr.staff', 'mart.rota'),
      'dashboard-alias': declareAlias('dashboard://farm/7', 'mart.rota'),
      'hidden-dashboard': readBy('dashboard://farm/7'),
      'unknown-dashboard': readBy('dashboard://farm/8'),
      export: write(march(3), 'raw.hives => mart.copy'),
    });
    for (const [name, facts] of refused)
      expect(await steward.run('import', files(`steward/${name}`, facts)), name).toMatchObject({ status: 2 });
    expect(await call(admin, 'edges')).toEqual(edges);
    expect(await steward.trail()).toEqual([
      'import own',
      ...refused.flatMap(([name]) => [`import ${name}`, `refused ${name}`]),
    ]);
  });

  test('an expired, a revoked and an unknown token are refused alike', async () => {
    const viewer = await machine('brief', 'viewer', '*');
    expect((await viewer.call('me')).status).toBe(200);
    await output(['token', 'revoke', viewer.id, ...data]);
    const refusal = await viewer.call('me');
    expect(refusal.status).toBe(401);
    const withoutId = ({ status, text }: typeof refusal) => [
      status,
      text.replace(/"request_id":"[^"]+"/, ''),
    ];
    for (const token of [expired, `hw_tok_${'a'.repeat(43)}`])
      expect(withoutId(await call({ authorization: `Bearer ${token}` }, 'me'))).toEqual(withoutId(refusal));

    expect((await viewer.run('search', 'hives')).err).toContain('refused the token in HEADWATER_TOKEN');
    expect((await headwater(['search', 'hives', '--url', server.url])).err).toContain('Set HEADWATER_TOKEN');
    expect(await output(['token', 'list', ...data])).toMatch(/brief +revoked[^]*old +expired/);
    expect(server.messages()).not.toContain(viewer.token);
  });

  test("an admin's token issues no other, and a change that fails is recorded as such", async () => {
    const robot = await machine('robot', 'admin');
    expect((await robot.run('token', 'issue', 'heir', '--roles', 'admin')).err).toContain(
      'cannot issue another',
    );
    expect((await robot.call('tokens')).text).not.toContain('heir');
    expect((await robot.call('sync', {})).status).toBe(400);
    expect((await robot.trail()).map((entry) => entry.split(' ')[0])).toEqual([
      'issue_token',
      'refused',
      'sync',
      'failed',
    ]);
  });

  test('an auditor exports every match as CSV that a spreadsheet will not run', async () => {
    const auditor = await machine('siem', 'auditor');
    const page = await auditor.run('audit', '--actor', '=bulk', '--format=json');
    expect([JSON.parse(page.out).length, page.err]).toEqual([100, expect.stringContaining('--all')]);

    const { out } = await auditor.run('audit', '--actor', '=bulk', '--all', '--format=csv');
    const rows = parse<ListedEntry>(out, { columns: true });
    expect(rows.map(({ subject }) => subject).reverse()).toEqual(
      Array.from({ length: OLD_ENTRIES }, (_, at) => `'+${at}`),
    );
    expect(rows[0].actor).toBe("'=bulk@example.com");
    expect((await auditor.call('revoke-token', { id: auditor.id })).status).toBe(403);
    expect(await auditor.trail()).toEqual(['export audit', 'export audit', 'refused revoke-token']);
  });
});
