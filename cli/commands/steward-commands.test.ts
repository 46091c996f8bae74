/** Decisions through the built commands, on a server with sign-in. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { writeExport } from '@/test/support/export-files';
import { startOidc } from '@/test/support/oidc';
import { headwater, startHeadwater } from '@/test/support/product';
import { columns, tag } from '@/test/support/system-rows';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-stewards-'));
const data = ['--data', path.join(folder, 'store')];
let url: string;
let cookie: string;

beforeAll(async () => {
  const oidc = await startOidc({
    users: { 'platform@example.com': ['platform'] },
    access: { groups: { platform: { roles: ['admin'] } } },
  });
  const server = await startHeadwater(['serve', ...data], { env: oidc.env });
  [url, cookie] = [server.url, await oidc.cookieOf(server.url, 'platform@example.com')];
  writeExport(path.join(folder, 'export'), [
    ...columns('raw.people', ['email', 'phone', 'note']),
    ...tag('raw.people#email', 'class.email_address', ''),
    ...columns('vault.hr.staff', ['ssn']),
  ]);
  await headwater(['import', path.join(folder, 'export'), ...data]);
  return async () => {
    await server.stop();
    await oidc.stop();
    rmSync(folder, { recursive: true });
  };
});

const post = (route: string, body: object, origin = url) =>
  fetch(`${url}/api/v1/${route}`, {
    method: 'POST',
    headers: { cookie, origin, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });

async function piiAs(role: string) {
  const { token } = await (await post('issue-token', { name: role, roles: [role], sees: ['farm'] })).json();
  return (...args: string[]) =>
    headwater(['pii', ...args, '--url', url], { env: { HEADWATER_TOKEN: token } });
}

const rowsOf = ({ out }: { out: string }) => parse<Record<string, string>>(out, { columns: true });

test('a steward decides on what they see, a viewer reads it, and the audit log has it', async () => {
  const [steward, viewer] = await Promise.all([piiAs('steward'), piiAs('viewer')]);
  expect(rowsOf(await viewer('suggestions', '--format=csv'))).toMatchObject([
    { column: 'phone', class: 'phone_number' },
  ]);

  const decision = [
    'decide',
    'personal',
    'farm.raw.people.note',
    '--classes',
    'name,Location',
    '--reason',
    '=Free text',
  ];
  expect(await viewer(...decision)).toMatchObject({ status: 2, err: expect.stringContaining('steward') });
  expect(await steward(...decision)).toMatchObject({
    status: 0,
    err: 'Recorded `farm.raw.people.note` as personal.\n',
  });
  expect(await steward('decide', 'personal', 'vault.hr.staff.ssn', '--reason', 'Mine')).toMatchObject({
    status: 2,
    err: expect.stringContaining('Nothing is known as'),
  });
  expect(await steward('purpose', 'farm.raw.people', '--legal-basis', 'Consent')).toMatchObject({
    status: 0,
  });

  expect(rowsOf(await viewer('decisions', '--limit', '1', '--offset', '1', '--format=csv'))).toMatchObject([
    { column: 'note', classes: 'location name', text: "'=Free text", by: expect.stringMatching(/^steward /) },
  ]);
  expect(rowsOf(await headwater(['audit', '--action', 'decide', '--format=csv', ...data]))).toMatchObject([
    { subject: 'farm.raw.people', detail: 'legal_basis: Consent' },
    { subject: 'farm.raw.people.note', detail: 'personal location name: =Free text' },
  ]);
});

test('a session decides only from the server’s own pages', async () => {
  const decision = { verdict: 'personal', columns: ['vault.hr.staff.ssn'], reason: 'By its name' };
  expect((await post('decide', decision, 'https://elsewhere.example.com')).status).toBe(403);
  expect((await post('decide', decision)).status).toBe(200);
});
