import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { manifestOf } from '@/lib/sources/dbt/fixtures';
import type { Part } from '../bench';
import { CACHE } from '../generate/cache';
import { importMeasured } from '../measured-import';
import { duration, gigabytes, progress, times, whole } from '../report';

const MODELS = 10_000;
const COLUMNS = Array.from({ length: 20 }, (_, place) => `column_${place}`);
const TESTS_PER_MODEL = 3;
const HEAP_MEGABYTES = 2048;
/** dbt repeats each node's code and settings, which is most of a manifest. */
const UNREAD = { raw_code: '-- unread\n'.repeat(200), unrendered_config: { ...COLUMNS } };

/** Each joins two earlier ones, through `*`. */
function sqlOf(place: number): string {
  if (place < 2) return `select ${COLUMNS.join(', ')} from main.raw.events`;
  const [key, ...rest] = COLUMNS;
  return `with a as (select * from main.mart.m${place - 1}), b as (select * from main.mart.m${(place >> 1) - 1}),
    final as (select a.${key}, ${rest.map((name) => `coalesce(a.${name}, b.${name}) as ${name}`).join(',\n')}
    from a join b on a.${key} = b.${key}) select * from final`;
}

function projectOf(models: number): string {
  const columns = Object.fromEntries(
    COLUMNS.map((name) => [
      name,
      { name, description: `What ${name} holds.`, meta: {}, tags: [], config: {} },
    ]),
  );
  const nodes = Array.from({ length: models }, (_, place) => [
    [`m${place}`, { sql: sqlOf(place), columns, tags: ['nightly'], ...UNREAD }],
    ...COLUMNS.slice(0, TESTS_PER_MODEL).map((column_name) => [
      `test.shop.m${place}_${column_name}`,
      { parents: [`m${place}`], column_name, columns, ...UNREAD },
    ]),
  ]);
  return manifestOf({ models: Object.fromEntries(nodes.flat()) });
}

async function importProject(models: number): Promise<{ bytes: number; ms: number; peakBytes: number }> {
  const folder = mkdtempSync(path.join(CACHE, 'dbt-'));
  const file = path.join(folder, 'manifest.json');
  try {
    writeFileSync(file, projectOf(models));
    progress(`Importing ${whole(models)} dbt models`);
    const { report, ...cost } = await importMeasured([file], path.join(folder, 'store'), HEAP_MEGABYTES);
    assert.deepEqual(report.unread, []);
    assert.equal(report.newEdges, 2 * COLUMNS.length + (models - 2) * (2 * COLUMNS.length + 1));
    return { bytes: statSync(file).size, ...cost };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const dbt: Part = async ({ recipe: { scale } }) => {
  const models = Math.ceil(MODELS * scale);
  const quarter = await importProject(Math.ceil(models / 4));
  const all = await importProject(models);
  return [
    {
      measure: `Import of a dbt manifest of ${whole(models)} models (${gigabytes(all.bytes)})`,
      result: `${duration(all.ms)}, and ${gigabytes(all.peakBytes)} at its peak`,
    },
    { measure: 'Its time, against a quarter of the models', result: times(all.ms / quarter.ms) },
  ];
};
