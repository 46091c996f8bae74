import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { headwater, startHeadwater } from '@/test/support/product';

const cwd = mkdtempSync(path.join(tmpdir(), 'headwater-sql-'));
const OPTIONS = ['--catalog', 'c', '--schema', 's', '--var', 'name=x', '--var', 'sum=x + 1 = 2'];
let server: Awaited<ReturnType<typeof startHeadwater>>;

beforeAll(async () => {
  mkdirSync(path.join(cwd, 'code'));
  writeFileSync(
    path.join(cwd, 'code/a.sql'),
    'CREATE VIEW v AS SELECT ${sum} AS ${name} FROM t;\n  SELEC;\nCREATE VIEW w AS TABLE u',
  );
  server = await startHeadwater(['serve', '--data', 'served'], { cwd });
});

afterAll(async () => {
  await server.stop();
  rmSync(cwd, { recursive: true });
});

test.each([
  ['alone', () => ['--data', 'alone']],
  ['through the server that has the store', () => ['--data', 'served']],
  ['by upload', () => ['--url', server.url]],
])('defaults and variables apply, and faults are placed, %s', async (_, store) => {
  const { status, out, err } = await headwater(
    ['import', 'code', ...OPTIONS, '--format', 'json', ...store()],
    { cwd },
  );
  expect(status, err).toBe(0);
  expect(JSON.parse(out)).toMatchObject({
    files: [{ format: 'sql', records: 2 }],
    failures: [{ line: 2, column: 3 }],
    gaps: [{ line: 3, message: 'The columns of c.s.u are not known.' }],
  });
  expect(err).toMatch(/Not read at \S*code.a\.sql:2:3: Expected/);
});

test('a statement that was not read is the last thing said, and fails a strict import', async () => {
  const { status, err } = await headwater(['import', 'code', ...OPTIONS, '--strict', '--data', 'served'], {
    cwd,
  });
  expect([status, err]).toEqual([1, expect.stringMatching(/Statements not read: 1\. Gaps: 1\.\n$/)]);
});

test('a variable without a value is refused', async () => {
  const { status, err } = await headwater(['import', 'code', '--var', 'name', '--data', 'none'], { cwd });
  expect([status, err]).toEqual([2, expect.stringContaining('must be NAME=VALUE')]);
});
