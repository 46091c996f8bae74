/**
 * Writes a small store with a release's own built command, and records what that release answers from it:
 *
 *     mkdir ../release && git archive 418e3e6 | tar -x -C ../release && (cd ../release && npm ci)
 *     npx tsx test/stores/make-store.ts ../release/dist/headwater.js format-1
 *
 * That is how `format-1` was made. Add one for each store format that is released, and never make one again.
 */
import assert from 'node:assert';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { create } from 'tar';
import { withQuery } from '@/lib/model/addresses';
import { formatTime } from '@/lib/model/time';
import { declare, declareAlias, writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { headwater, startHeadwater } from '@/test/support/product';
import { lifecycle, runEvent } from '@/test/support/run-events';
import { columns, dashboard, job, jobRun, read, run, tables, tag, write } from '@/test/support/system-rows';

const [cli, name] = [path.resolve(process.argv[2]), process.argv[3]];
const folder = path.join(tmpdir(), 'headwater-store');

const IMPORTS = {
  export: [
    ...write(march(1), ['raw.hives#mass -> clean.harvest#kg', 'raw.hives#keeper -> clean.harvest#Keeper']),
    ...run('REPLACE', march(2), 'clean.harvest#kg -> mart.yield#total', job('2', '20')),
    ...run('REPLACE', march(6), 'clean.harvest#kg -> mart.yield#total_kg', job('2', '21')),
    ...jobRun(march(2), '2', '20', 'SUCCEEDED'),
    ...jobRun(march(6), '2', '21', 'FAILED'),
    ...write(march(3), ['clean.crop#kg -> mart.stock#kg', 'raw.weather => mart.stock'], job('3')),
    ...write(march(3), 'clean.harvest#kg -> mart.unlisted#kg', job('4')),
    ...read(march(7), 'mart.yield#total_kg', dashboard('7')),
    ...tables(['raw.hives', 'raw.weather', 'clean.harvest', 'mart.yield', 'mart.stock', 'mart.prices']),
    ...columns('raw.hives', ['mass', 'keeper', 'größe']),
    ...tag('raw.hives#keeper', 'class.name', ''),
  ],
  openlineage: [
    ...runEvent(march(4), ['s3://farm/rates#eur -> mart.prices#eur', 'raw.hives#keeper ~> mart.prices']),
    ...runEvent(march(4), 'raw.weather => s3://farm/scratch', { job: 'tidy' }),
    ...runEvent(march(5), [], { job: 'tidy', outputs: ['s3://farm/scratch'], facets: lifecycle('DROP') }),
  ],
  declared: [
    ...declare('edges', ['postgres://scales:5432/scales.public.readings#grams -> raw.hives#mass']),
    ...declareAlias('clean.crop', 'clean.harvest'),
  ],
};

const QUESTIONS: [string, object][] = [
  ['edges', { gone: true }],
  ['trace', { node: 'farm.raw.hives.mass' }],
  ['trace', { node: 'farm.mart.stock.kg', direction: 'up' }],
  ['trace', { node: 'farm.clean.crop' }],
  ['dataset', { node: 'farm.raw.hives' }],
  ['dataset', { node: 'farm.mart.yield' }],
  ['process', { node: 'job://farm/2' }],
  ['process', { node: 'openlineage://farm/load' }],
  ['evidence', { source: 'farm.clean.harvest.kg', target: 'farm.mart.stock.kg' }],
];
const paths = [
  ...[march(5, 0), march(20)].flatMap((time) =>
    QUESTIONS.map(([question, input]) => withQuery(question, { ...input, at: formatTime(time) })),
  ),
  'search?q=harvest',
  'tree',
];

rmSync(folder, { recursive: true, force: true });
const data = ['--data', path.join(folder, 'data')];
for (const [source, facts] of Object.entries(IMPORTS)) {
  writeExport(path.join(folder, source), facts);
  const asOf = formatTime(march(source === 'declared' ? 1 : 8));
  const { status, err } = await headwater(['import', path.join(folder, source), '--as-of', asOf, ...data], {
    cli,
  });
  assert.equal(status, 0, err);
}
await create(
  { file: path.join(import.meta.dirname, `${name}.tgz`), cwd: folder, gzip: { level: 9 }, portable: true },
  ['data', 'export', 'openlineage'],
);

const server = await startHeadwater(['serve', ...data], { cli });
const lines: string[] = [];
try {
  for (const asked of paths) {
    const response = await fetch(`${server.url}/api/v1/${asked}`);
    const answer = await response.json();
    assert.ok(response.ok, `${asked}: ${JSON.stringify(answer)}`);
    lines.push(`${JSON.stringify({ asked, answer })}\n`);
  }
} finally {
  await server.stop();
}
writeFileSync(path.join(import.meta.dirname, `${name}.jsonl`), lines.join(''));
rmSync(folder, { recursive: true });
