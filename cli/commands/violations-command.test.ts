import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { headwater } from '@/test/support/product';
import { tag, write } from '@/test/support/system-rows';

const cwd = mkdtempSync(path.join(tmpdir(), 'headwater-policies-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (args: string, HEADWATER_POLICIES = '') =>
  headwater(args.split(' '), { cwd, env: { HEADWATER_POLICIES } });

beforeAll(async () => {
  const facts = [tag('raw.a#mail', 'pii', 'email'), write(march(1), 'raw.a#mail -> mart.b#=to')];
  writeExport(path.join(cwd, 'export'), facts.flat());
  const files = {
    'good.yaml': 'policies:\n  - name: inside\n    allowed:\n      places: farm.raw\n',
    'bad.yaml': 'policies:\n  - name: inside\n    alowed: farm.raw\n',
    'copy.sql': 'CREATE TABLE farm.mart.c AS SELECT mail FROM farm.raw.a',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(cwd, name), text);
  expect((await run('import export')).status).toBe(0);
});

test('violations exit 1, and having no policies is not taken for having none', async () => {
  const { status, out } = await run('pii violations --format csv --limit 5', 'good.yaml');
  expect([status, parse(out, { columns: true })]).toMatchObject([
    1,
    [{ standing: 'violation', policy: 'inside', column: "'=to", classes: 'email' }],
  ]);
  expect(await run('pii violations')).toMatchObject({
    status: 2,
    err: expect.stringContaining('No policies'),
  });
});

test('a check that adds a violation exits 1, and is audited', async () => {
  expect(await run('check copy.sql --policies good.yaml')).toMatchObject({
    status: 1,
    out: 'VIOLATES copy.sql:1: inside: farm.mart.c.mail would get email from farm.raw.a.mail\n',
  });
  expect((await run('audit --format csv')).out).toMatch(/view_personal_data,farm\.mart\.c,check/);
});

test('a bad file stops the server, and the doctor says why', async () => {
  const cause = 'The policy file bad.yaml, line 3, at policies > alowed';
  const [served, doctor] = await Promise.all([run('serve --port 0', 'bad.yaml'), run('doctor', 'bad.yaml')]);
  expect(served).toMatchObject({ status: 2, err: expect.stringContaining(cause) });
  expect(doctor).toMatchObject({ status: 1, out: expect.stringContaining(cause) });
});
