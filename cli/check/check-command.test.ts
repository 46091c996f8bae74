import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CHECK } from '@/lib/answers/shapes/check';
import { writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { startOidc } from '@/test/support/oidc';
import { headwater, startHeadwater } from '@/test/support/product';
import { write } from '@/test/support/system-rows';
import { readAcknowledgements, readCheckedFiles } from './check-files';

const cwd = mkdtempSync(path.join(tmpdir(), 'headwater-check-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (args: string[], env?: Record<string, string>) => headwater(args, { cwd, env });

function save(name: string, text: string) {
  writeFileSync(path.join(cwd, name), text);
  return path.join(cwd, name);
}

beforeAll(async () => {
  writeExport(
    path.join(cwd, 'export'),
    write(march(1), ['open.t#pay -> vault.staff#pay', 'open.t#id -> open.u#id']),
  );
  expect((await run(['import', 'export'])).status).toBe(0);
  mkdirSync(path.join(cwd, 'sql'));
  save('sql/drop pay.sql', '\uFEFF-- Tidy up\r\nALTER TABLE ${table} DROP COLUMN pay;\r\n');
  save('sql/README.md', 'Drop table manners here.');
  save('typo.sql', 'ALTER TABEL t');
});

const DROP = ['check', 'sql', '--catalog', 'farm', '--schema', 'open', '--var', 'table=t'];

test('a finding exits 1, until the entry that is offered for it has a reason', async () => {
  const { status, out, err } = await run(DROP);
  expect([status, out]).toEqual([
    1,
    expect.stringMatching(
      /^BREAKS sql.drop pay.sql:2: farm.open.t.pay is dropped.*\n {2}table farm.vault.staff/,
    ),
  ]);
  const entry = /^- name:[^]*reason: ""/m.exec(err)![0];
  await expect(readAcknowledgements(save('accepted.yaml', entry))).rejects.toThrow(
    'line 1: reason: must say why',
  );
  save('accepted.yaml', entry.replace('""', 'HR agreed'));
  const accepted = await run([...DROP, '--acknowledged', 'accepted.yaml', '--format', 'csv']);
  expect([accepted.status, parse(accepted.out, { columns: true })]).toMatchObject([
    0,
    [{ status: 'acknowledged', column: 'pay', dependant: 'farm.vault.staff', note: 'HR agreed' }],
  ]);
});

test('the files of a folder are taken with V2 before V10', async () => {
  mkdirSync(path.join(cwd, 'steps'));
  const paths = ['V2.sql', 'V10.sql'].map((name) => save(`steps/${name}`, ''));
  expect((await readCheckedFiles([path.join(cwd, 'steps')])).files.map((file) => file.path)).toEqual(paths);
});

test('through a server, a restricted token counts what it may not see, and nothing is stored', async () => {
  const HEADWATER_TOKEN = (await run(['token', 'issue', 'ci', '--sees', 'farm.open'])).out.trim();
  const oidc = await startOidc({ users: {}, access: { groups: { admins: { roles: ['admin'] } } } });
  const server = await startHeadwater(['serve'], { cwd, env: oidc.env });
  const remote = (...args: string[]) => run([...args, '--url', server.url], { HEADWATER_TOKEN });
  const version = async () => {
    const headers = { authorization: `Bearer ${HEADWATER_TOKEN}` };
    return (await (await fetch(`${server.url}/api/v1/overview`, { headers })).json()).data.version;
  };
  try {
    const before = await version();
    const [owner, viewer, typo, allowed] = await Promise.all([
      run([...DROP, '--format', 'json']),
      remote(...DROP, '--format', 'markdown'),
      remote('check', 'typo.sql'),
      remote('check', 'typo.sql', '--allow-unchecked'),
    ]);
    expect([owner, viewer, typo, allowed].map(({ status }) => status)).toEqual([1, 1, 2, 0]);
    expect(CHECK.output.parse(JSON.parse(owner.out)).findings).toMatchObject([{ total: 1, hidden: 0 }]);
    expect(viewer.out).toContain('1 that you may not see');
    expect(viewer.out).toContain(`${server.url}/impact?node=farm.open.t.pay&change=drop`);
    expect(viewer.out + viewer.err).not.toMatch(/vault|staff/);
    expect(allowed.out).toMatch(/^NOT CHECKED typo.sql:1/);
    expect([before, await version()]).toEqual([1, 1]);
  } finally {
    await Promise.all([server.stop(), oidc.stop()]);
  }
});

test.each([
  ['missing.sql', 'no such file'],
  ['sql/README.md', 'not SQL'],
  ['export', 'no SQL in'],
])('%s is refused', (name, cause) => expect(readCheckedFiles([path.join(cwd, name)])).rejects.toThrow(cause));

const ENTRY = '- name: a.b.c.no\n  change: drop\n  dependants: 2\n  reason: 2026-01-01\n';

test.each([
  ['', 0],
  ['# None yet\n', 0],
  ['---\n', 0],
  [`\uFEFF${ENTRY.replaceAll('\n', '\r\n')}`, 1],
])('acknowledgements are read from %j', async (text, count) => {
  const entry = { name: 'a.b.c.no', change: 'drop', dependants: 2, reason: '2026-01-01' };
  expect(await readAcknowledgements(save('read.yaml', text))).toEqual(Array(count).fill(entry));
});

test.each([
  [ENTRY + ENTRY.replace('drop', 'rename'), 'line 5: to: is required'],
  [ENTRY.replace('reason', 'why'), 'reason: is required'],
  [ENTRY.replace('2\n', 'all\n'), 'line 1: dependants'],
  [`${ENTRY}  reason: twice\n`, 'line 5'],
  ['name: a.b.c', 'must be a list'],
  ['- a.b.c', 'line 1'],
])('a faulty acknowledgement is refused with its line: %j', (text, cause) =>
  expect(readAcknowledgements(save('faulty.yaml', text))).rejects.toThrow(cause),
);
