import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { unrestricted, type Viewer } from '@/lib/access/viewer';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { manifestOf, runResultsOf } from '@/lib/sources/dbt/fixtures';
import { writeExport } from '@/test/support/export-files';
import { dataset, definition, widget } from '@/test/support/lakeview';
import { march } from '@/test/support/notation';
import { columns, dashboard, HOME_METASTORE, job, read, systemRow, write } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const [EDGE, ALIAS] = ['source_dataset,target_dataset', 'alias,dataset'];
const STEWARD = { ...restrictedTo(['farm', 'model://farm', 's3://farm']), roles: ['steward'] as const };
const folder = mkdtempSync(path.join(tmpdir(), 'headwater-steward-'));
let service: Service;

beforeAll(async () => {
  const settings = readSettings({ HEADWATER_METASTORE: HOME_METASTORE }, path.join(folder, 'data'));
  service = await Service.open(settings, console.warn);
  const facts = [
    write(march(1), 'raw.a => mart.b', job('open')),
    write(march(1), 'raw.a => mart.far', { ...job('far'), metastore_id: 'abroad' }),
    read(march(1), 'vault.hr.pay', dashboard('pay')),
    write(march(1), 'vault.hr.pay', { ...job('pay'), target_path: 's3://farm/pay' }),
    columns('vault.hr.pay', ['salary']),
    systemRow('jobs', { workspace_id: 'farm', job_id: 'idle', name: 'Layoffs' }),
  ];
  writeExport(path.join(folder, 'export'), facts.flat());
  await service.import([path.join(folder, 'export')], {});
});

afterAll(async () => {
  await service.close();
  rmSync(folder, { recursive: true });
});

function declare(header: string, row: string, asOf?: number) {
  const file = path.join(folder, 'declared.csv');
  writeFileSync(file, `${header}\n${row}\n`);
  return new Desk(service, STEWARD).import([file], { asOf });
}

test.each([
  ['a table that has a hidden namesake', 'farm.mart.c'],
  ['a visible job', 'job://farm/open'],
  ['a new model under a granted prefix', 'model://farm/churn'],
])('a steward may name %s', async (_, target) => {
  expect(await declare(EDGE, `farm.raw.a,${target}`)).toMatchObject({ newWrites: 1 });
});

test.each([
  ['vault.hr.pay', 'vault.hr.unknown'],
  ['abroad:farm.raw.a', 'nowhere:farm.raw.a'],
  ['job://farm/idle', 'job://farm/unknown'],
  ['dashboard://farm/pay', 'dashboard://farm/unknown'],
])('the hidden %s is refused just as %s is', async (...names) => {
  for (const name of names)
    await expect(declare(EDGE, `farm.raw.a,${name}`)).rejects.toThrow(`${name} is outside what you may see.`);
});

test('a steward cannot join a hidden table, or any job, to another name', async () => {
  for (const row of ['vault.hr.pay,farm.raw.a', 'farm.raw.a,vault.hr.pay', 'job://farm/open,job://farm/idle'])
    await expect(declare(ALIAS, row)).rejects.toMatchObject({ code: 'forbidden' });
});

test('a steward cannot reach a hidden table by its location, or a path under it', async () => {
  for (const target of ['s3://farm/pay', 's3://farm/pay/day=2'])
    await expect(declare(EDGE, `farm.raw.a,${target}`)).rejects.toThrow('is outside what you may see.');
  expect(await declare(EDGE, 'farm.raw.a,s3://farm/payroll')).toMatchObject({ newWrites: 1 });
});

test('dating an import, and making a table an alias, take an admin', async () => {
  await expect(declare(EDGE, 'farm.raw.a,farm.mart.b', march(2))).rejects.toThrow('role admin');
  await expect(declare(ALIAS, 'farm.mart.b,farm.raw.a')).rejects.toThrow('takes an admin');
  expect((await declare(ALIAS, 's3://farm/copy,farm.raw.a')).files).toHaveLength(1);
});

test('a steward may fill a file that they imported empty', async () => {
  await declare(EDGE, '');
  expect(await declare(EDGE, 'farm.raw.a,farm.mart.d')).toMatchObject({ newWrites: 1 });
});

function importSql(text: string, viewer: Viewer = STEWARD, name = 'code.sql') {
  writeFileSync(path.join(folder, name), text);
  return new Desk(service, viewer).import([path.join(folder, name)], {});
}

test.each([
  'CREATE VIEW farm.mart.v AS SELECT * FROM NAME',
  'CREATE VIEW farm.mart.v AS SELECT nonsense FROM farm.raw.a, NAME',
  'CREATE TABLE farm.mart.v LIKE NAME',
  'CREATE TEMP VIEW w AS SELECT * FROM NAME; CREATE VIEW farm.mart.v AS SELECT * FROM w',
  "EXECUTE IMMEDIATE 'CREATE VIEW farm.mart.v AS SELECT * FROM ' || 'NAME'",
  'INSERT INTO NAME SELECT 1',
  'ALTER TABLE farm.raw.a RENAME TO NAME',
])("a steward's SQL tells nothing of a hidden table: %s", async (text) => {
  for (const name of ['vault.hr.pay', 'vault.hr.unknown']) {
    await expect(importSql(text.replace(/\bNAME/, name))).rejects.toThrow(
      `code.sql: ${name} is outside what you may see.`,
    );
  }
});

test("a steward's SQL is read with the schemas that they see", async () => {
  await importSql('CREATE TABLE farm.raw.own (kg INT)', STEWARD, 'ddl.sql');
  const report = await importSql('CREATE VIEW farm.mart.v AS SELECT * FROM farm.raw.own');
  expect(report).toMatchObject({ newEdges: 1, gaps: [] });
});

test('a steward cannot end, or be told of, what a file at the same path says of a hidden table', async () => {
  await importSql('CREATE VIEW vault.hr.v AS SELECT 1 AS one', unrestricted('test', 'owner'), 'shared.sql');
  await expect(importSql('CREATE v', STEWARD, 'shared.sql')).rejects.toThrow('Give yours another name');
});

test("a steward's dashboard reads only what they see, and replaces nothing that they do not", async () => {
  const reading = (table: string, more = {}) =>
    JSON.stringify(definition([dataset('d', `SELECT * FROM ${table}`)], [widget('W', 'd', {})], more));
  const offer = (text: string, viewer: Viewer = STEWARD) => importSql(text, viewer, 'board.lvdash.json');
  for (const name of ['vault.hr.pay', 'vault.hr.unknown'])
    await expect(offer(reading(name))).rejects.toThrow(`${name} is outside what you may see.`);
  await expect(offer(reading('farm.raw.a', { workspace_id: 'farm', dashboard_id: 'pay' }))).rejects.toThrow(
    'takes an admin',
  );
  expect(await offer(reading('farm.raw.a'))).toMatchObject({ newWrites: 1 });
  await offer(reading('vault.hr.pay'), unrestricted('test', 'owner'));
  await expect(offer(reading('farm.raw.a'))).rejects.toThrow('Give yours another name');
});

const project = (name: string, sql: string) => manifestOf({ name, database: 'farm', models: { m: sql } });

test("a steward's dbt project is refused alike for a hidden table and an unknown one, in a preview too", async () => {
  const file = path.join(folder, 'manifest.json');
  for (const name of ['vault.hr.pay', 'vault.hr.unknown']) {
    writeFileSync(file, project('own', `SELECT * FROM ${name}`));
    for (const work of ['import', 'preview'] as const)
      await expect(new Desk(service, STEWARD)[work]([file], {})).rejects.toThrow(
        `${name} is outside what you may see.`,
      );
  }
});

test('a steward may import definitions, but neither their runs nor a project with hidden models', async () => {
  const own = project('own', 'SELECT kg FROM farm.raw.own');
  expect(await importSql(own, STEWARD, 'manifest.json')).toMatchObject({ newEdges: 1 });
  writeFileSync(path.join(folder, 'run_results.json'), runResultsOf({ 'model.own.m': 'success' }));
  const both = ['manifest.json', 'run_results.json'].map((name) => path.join(folder, name));
  await expect(new Desk(service, STEWARD).import(both, {})).rejects.toThrow(
    'it records runs, which takes an admin',
  );

  const secret = manifestOf({
    name: 'hr',
    database: 'vault',
    models: { layoffs: 'SELECT salary FROM vault.hr.pay' },
  });
  await importSql(secret, unrestricted('test', 'owner'), 'hr.json');
  const refusal = await importSql(project('hr', 'SELECT kg FROM farm.raw.own'), STEWARD, 'hr.json').catch(
    String,
  );
  expect(refusal).toContain('would replace');
  expect(refusal).not.toMatch(/layoffs|vault/);
});
