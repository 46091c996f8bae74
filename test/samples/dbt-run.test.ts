/** Runs dbt itself, on DuckDB, and imports what it leaves. */
import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readCheckedFiles } from '@/cli/check/check-files';
import { showFindings } from '@/test/support/check-store';
import { importDesk } from '@/test/support/import-desk';
import { pythonWith } from '@/test/support/python';
import { thorough } from '@/test/support/thorough';

const FARM = 'duckdb:///farm.main.';
const short = (text: string) => text.replaceAll(FARM, '');

test.runIf(thorough)('a real run gives lineage, tags, owners and badges, and can be checked', async () => {
  const bin = pythonWith('dbt', ['dbt-core==1.10.23', 'dbt-duckdb==1.9.6']);
  const desk = await importDesk();
  const { folder: cwd, headwater } = desk;
  cpSync(path.join(import.meta.dirname, 'dbt-project'), cwd, { recursive: true });
  const env = { ...process.env, DO_NOT_TRACK: '1' };
  const dbt = (...args: string[]) =>
    spawnSync(path.join(bin, 'dbt'), args, { cwd, env, encoding: 'utf8' }).stdout;

  expect(dbt('build')).toMatch(/WARN=1 ERROR=1/);
  cpSync(path.join(cwd, 'target/run_results.json'), path.join(cwd, 'build.json'));
  expect(dbt('docs', 'generate')).toContain('Catalog written');
  const { files, unread } = await desk.import(['target', 'build.json']);
  expect(files.map(({ format }) => format)).toEqual(Array(4).fill('dbt'));
  expect(unread).toEqual([]);

  const edges = (await desk.edges()).map(short);
  expect(edges.filter((edge) => /yields|days/.test(edge))).toEqual([
    'direct keepers.email -> yields.contact',
    'direct keepers.email -> yields.keeper_key',
    'direct raw_harvests.day -> days.day',
    'direct raw_harvests.grams -> days.kg',
    'direct raw_harvests.grams -> yields.kg',
    'indirect keepers.email -> yields',
    'indirect keepers.id -> yields',
    'indirect raw_harvests.day -> days',
    'indirect raw_harvests.keeper_id -> yields',
    'read yields -> dashboard://dbt/apiary@duckdb/season',
  ]);
  expect(edges).toContain('direct keepers.changed_at -> history.dbt_valid_from');
  const derivation = await headwater.ask('derivation', { node: `\`${FARM}yields\`.kg` });
  expect(JSON.stringify(derivation)).toContain('grams / 1000');

  const { findings } = await headwater.ask('pii', {});
  expect(
    findings.map((each) => short(`${each.dataset}.${each.column} ${each.status} ${each.classes}`)).sort(),
  ).toEqual([
    'keepers.email inherited email_address',
    'raw_keepers.email tagged email_address',
    'yields.contact inherited email_address',
    'yields.keeper_key protected email_address',
  ]);
  expect(await headwater.ask('dataset', { node: `${FARM}yields` })).toMatchObject({
    owner: 'honey@example.com',
    comment: 'Honey by keeper.',
    tags: [{ name: 'nightly' }],
    columns: [{ column: 'contact', type: 'VARCHAR', comment: 'Where to write.' }, {}, {}],
  });
  const { badges } = await headwater.ask('badges', {
    node: ['days', 'keepers', 'yields'].map((name) => FARM + name),
  });
  expect(badges.map((badge) => badge?.status)).toEqual(['passed', 'warned', 'failed']);

  async function check() {
    dbt('compile');
    return headwater.check(await readCheckedFiles([path.join(cwd, 'target')]));
  }
  expect(await check()).toMatchObject({ verdict: 'pass', without_dependants: [] });
  writeFileSync(
    path.join(cwd, 'models/keepers.sql'),
    "select id, email, changed_at from {{ source('landing', 'keepers') }}",
  );
  expect(showFindings(await check()).map(short)).toEqual(['drop `keepers`.region: history']);
});
