import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { impactOutput } from '@/lib/answers/shapes/impact';
import { headwater, startHeadwater } from '@/test/support/product';

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-impact-'));
const data = ['--data', path.join(folder, 'store')];
const ROOT = 'SHOP.raw.orders.`temp.MAX`';
const AWKWARD = ['=1+1', 'a|b', 'back`tick', 'größe, "netto"', 'two\nlines', '\u001b[2Jwipe'];

const flow = (source: string, from: string, target: string, to: string, day = 1) => ({
  source_table_full_name: `shop.${source}`,
  source_column_name: from,
  target_table_full_name: `shop.${target}`,
  target_column_name: to,
  event_time: `2026-03-0${day}T10:00:00Z`,
});

let server: Awaited<ReturnType<typeof startHeadwater>>;
beforeAll(async () => {
  const file = path.join(folder, 'lineage.csv');
  const rows = [
    flow('raw.orders', 'temp.max', 'clean.orders', 'amount', 8),
    flow('raw.orders', 'spare', 'clean.other', 'spare'),
    ...AWKWARD.map((name) => flow('clean.orders', 'amount', 'mart.revenue', name)),
  ];
  writeFileSync(file, stringify(rows, { header: true }));
  expect((await headwater(['import', file, ...data])).status).toBe(0);
  server = await startHeadwater(['serve', ...data]);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

const impact = (...args: string[]) => headwater(['impact', ...args, ...data]);

test('JSON has the documented shape, for several names, with every name as it is', async () => {
  const { out } = await impact(
    ROOT,
    'shop.raw.orders.spare',
    '--change',
    'values',
    '--paths',
    '--format',
    'json',
  );
  const { affected, total } = impactOutput.parse(JSON.parse(out));
  expect(affected.map(({ column }) => column).sort()).toEqual([...AWKWARD, 'amount', 'spare'].sort());
  expect(total).toMatchObject({ datasets: 3, columns: 8 });
  expect(affected.at(-1)!.path!.map(({ column }) => column)).toEqual(['temp.max', 'amount']);
});

test('CSV has from and to pairs and no formula, is the same as the route gives, and the gaps are told', async () => {
  const { out, err } = await impact(ROOT, '--severity', 'stale', '--format', 'csv');
  const rows = parse(out, { columns: true }) as Record<string, string>[];
  expect(rows.map(({ column }) => column).sort()).toEqual(["'=1+1", ...AWKWARD.slice(1)].sort());
  expect(rows[0]).toMatchObject({ from_dataset: 'shop.clean.orders', from_column: 'amount', via: 'direct' });
  expect(err).toContain('Join and filter use is unknown');
  const query = new URLSearchParams({ node: ROOT, severity: 'stale', format: 'csv' });
  expect(await (await fetch(`${server.url}/api/v1/impact?${query}`)).text()).toBe(out);
});

test('in Markdown no name adds a cell or a row', async () => {
  const { out } = await impact(ROOT, '--severity', 'stale', '--format', 'markdown');
  expect(out).toMatch(/^Dropping `orders.temp.max` breaks/);
  const rows = out.split('### Datasets and columns')[1].trim().split('\n');
  expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual(Array(AWKWARD.length + 2).fill(9));
});

test('the terminal gets no control character', async () => {
  const { out, err } = await impact(ROOT);
  expect(out).toContain('\\x1b[2Jwipe');
  expect((out + err).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('a wrong name or kind of change is refused with its cause, and nothing is printed', async () => {
  const refusals = [impact('shop.raw.orders.spar', '--format', 'csv'), impact(ROOT, '--change', 'delete')];
  expect(await Promise.all(refusals)).toMatchObject([
    { out: '', err: expect.stringContaining('shop.raw.orders.spare') },
    { out: '', err: expect.stringContaining('retype') },
  ]);
  for (const { status } of await Promise.all(refusals)) expect(status).not.toBe(0);
});

test('unused prints its rows, and tells the period that lineage covers', async () => {
  const { out, err } = await headwater([
    'unused',
    '--at',
    '2026-03-12',
    '--days',
    '5',
    '--format',
    'csv',
    ...data,
  ]);
  expect(parse(out, { columns: true })).toMatchObject([
    { dataset: 'shop.clean.orders', last_use: '2026-03-01', last_write: '2026-03-08', still_written: 'true' },
    { dataset: 'shop.clean.other', last_use: '' },
    { dataset: 'shop.mart.revenue', still_written: 'false' },
  ]);
  expect(err).toContain('Lineage covers only 2 days of this period, 2026-03-07 to 2026-03-08.');
});
