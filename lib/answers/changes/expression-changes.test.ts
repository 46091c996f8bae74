import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Viewer } from '@/lib/access/viewer';
import { tableOf } from '@/lib/server/exports/tables/tables';
import { asCsv } from '@/lib/server/exports/tabular';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { fold } from '@/lib/sync/fold';
import { readStoredSql } from '@/lib/sync/sql/read-stored';
import { borrowed } from '@/test/support/headwater';
import { atText, march } from '@/test/support/notation';
import { Headwater } from '@/test/support/open-store';
import {
  batchOf,
  definition,
  listedAt,
  HOME_METASTORE,
  job,
  notebook,
  ran,
  run,
  write,
  type SystemRow,
} from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const STATEMENTS = {
  insert: 'INSERT INTO TARGET (x) SELECT VALUE FROM farm.raw.a s',
  replace: 'CREATE OR REPLACE TABLE TARGET AS SELECT VALUE AS x FROM farm.raw.a s',
  merge: 'MERGE INTO TARGET t USING farm.raw.a s ON t.id = s.id WHEN MATCHED THEN UPDATE SET t.x = VALUE',
};

function load(
  how: keyof typeof STATEMENTS,
  table: string,
  at: number,
  value: string,
  by = job(table, `day${new Date(at).getUTCDate()}`),
) {
  const statement = STATEMENTS[how].replace('TARGET', `farm.mart.${table}`).replace('VALUE', value);
  return ran(at, statement, `raw.a#kg -> mart.${table}#x`, by);
}

let headwater: Headwater;
const statements: string[] = [];

async function add(rows: SystemRow[][]) {
  await headwater.store.write((transaction) => fold(transaction, batchOf(rows.flat())));
  await readStoredSql(headwater.store);
  await headwater.refresh();
}

async function told(table: string, more = {}, viewer?: Viewer) {
  const input = { filter: `mart.${table}.`, kind: 'expression_changed', brief: true, ...more };
  const { changes } = await headwater.ask('changes', input, viewer);
  return changes.map(({ at, from, to }) => `${Number(at.slice(8, 10))}: ${from} > ${to}`);
}

beforeAll(async () => {
  const duckdb = await openDuckDb(':memory:');
  const rows: typeof duckdb.rows = (statement, parameters) => {
    statements.push(statement.name);
    return duckdb.rows(statement, parameters);
  };
  const engine = { ...borrowed(duckdb), rows, close: () => duckdb.close() };
  headwater = await Headwater.open({ engine, index: false, homeMetastore: HOME_METASTORE });
  const both = (day: number, value: string) =>
    ran(
      march(day),
      `CREATE OR REPLACE TABLE farm.mart.wide AS SELECT ${value} AS x, n FROM farm.raw.a`,
      ['raw.a#kg -> mart.wide#x', 'raw.a#n -> mart.wide#n'],
      job('wide', `day${day}`),
    );
  await add([
    ...(['insert', 'replace', 'merge'] as const).flatMap((how) =>
      [1, 2, 3, 4, 5, 6].map((day) => load(how, how, march(day), day < 4 ? 'abs(s.kg)' : '-s.kg')),
    ),
    ...[1, 2, 3].flatMap((day) => [
      load('replace', 'pair', march(day, 1), 'abs(kg)'),
      load('insert', 'pair', march(day, 2), '-kg'),
    ]),
    ...[1, 2, 3, 4, 5].map((day) =>
      load('insert', 'turns', march(day), day % 2 ? 'abs(kg)' : '-kg', notebook('n')),
    ),
    ...['same', 'other'].flatMap((table) => [
      load('replace', table, march(1), 'abs(kg)'),
      run('REPLACE', march(2), `raw.a#kg -> mart.${table}#x`, job(table, 'day2')),
      load('replace', table, march(3), table === 'same' ? 'abs(kg)' : '-kg'),
    ]),
    ...['abs(kg)', '-kg'].flatMap((value, day) => [
      load('replace', 'staged__dbt_tmp', march(day + 1), value, job('staged', `day${day}`)),
      write(march(day + 1, 13), 'mart.staged__dbt_tmp#x -> mart.staged#x', job('staged', `day${day}`)),
    ]),
    both(1, 'abs(kg)'),
    both(4, '-kg'),
    write(march(1), ['mart.wide#x -> top.one#x', 'mart.wide#n -> top.one#n']),
  ]);
});

afterAll(() => headwater.close());

test('a replacement, an append and a merge each change once', async () => {
  expect(await told('replace')).toEqual(['4: abs(s.kg) > -s.kg']);
  expect(await told('insert')).toEqual(['4: abs(s.kg) > -s.kg']);
  expect(await told('merge')).toEqual(['4: abs(s.kg) > -s.kg']);
});

test('statements that alternate, in a run or without one, are no change', async () => {
  expect([await told('pair'), await told('turns')]).toEqual([[], []]);
});

test('a run without text neither hides a change nor makes one', async () => {
  expect([await told('same'), await told('other')]).toEqual([[], ['3: abs(kg) > -kg']]);
});

test('an entry has its process and its impact, also as CSV', async () => {
  const feed = await headwater.ask('changes', { node: 'farm.top.one.x' });
  expect(feed.summary).toMatch(/^1 expression changed/);
  expect(feed.changes).toMatchObject([
    {
      evidence: 'sql',
      expression: { process: { name: 'job://farm/wide' } },
      impact: { change: 'values', node: ['farm.mart.wide.x'], summary: expect.stringContaining('1 dataset') },
    },
  ]);
  expect(await text(asCsv(tableOf('changes', feed)))).toContain("farm.mart.wide,x,abs(kg),'-kg,sql,");
});

test('a search for them counts the datasets that have no SQL to compare', async () => {
  const { gaps } = await headwater.ask('changes', { node: 'farm.top.one.x', kind: 'expression_changed' });
  expect(gaps).toContainEqual(expect.objectContaining({ kind: 'no_sql', count: 1 }));
});

test('it is a suspect only for what passes through its column', async () => {
  const suspects = async (node: string) =>
    (await headwater.ask('cause', { node, at: atText(march(5)) })).suspects.map(({ change }) => change?.to);
  expect([await suspects('farm.top.one.x'), await suspects('farm.top.one.n')]).toEqual([['-kg'], []]);
});

test('whoever may not see a source learns that it changed, and not how', async () => {
  const { changes } = await headwater.ask('changes', { filter: 'mart.wide' }, restrictedTo(['farm.mart']));
  expect(changes).toMatchObject([{ column: 'x', from: null, expression: { withheld: 'hidden', after: [] } }]);
  const cause = await headwater.ask(
    'cause',
    { node: 'farm.top.one.x', at: atText(march(5)) },
    restrictedTo(['farm.top']),
  );
  expect(cause.suspects).toMatchObject([{ change: { kind: null, column: null } }]);
  expect(JSON.stringify([changes, cause])).not.toMatch(/kg|raw/);
});

test('a change under a staging name is told to those who see only the table', async () => {
  expect(await told('staged', {}, restrictedTo(['farm.raw', 'farm.mart.staged']))).toEqual([
    '2: abs(kg) > -kg',
  ]);
});

test('a change that is seen in code and in a run is listed once, unless the period lacks the run', async () => {
  const values = ['kg * -1.5', "if(kg IN (1, 2), kg, '0')", "if(kg IN (1, 2), kg, '1')"];
  await add(
    values.flatMap((value, day) => {
      const query = `SELECT ${value} AS x FROM farm.raw.a`;
      return [
        ran(
          march(2 * day + 1),
          `CREATE OR REPLACE VIEW farm.mart.seen AS ${query}`,
          'raw.a#kg -> mart.seen#x',
          { target_type: 'VIEW' },
        ),
        definition('mart.seen', query, listedAt(march(2 * day + 2), false)),
      ];
    }),
  );
  const literalOnly = `6: ${values[1]} > ${values[2]}`;
  expect(await told('seen')).toEqual([literalOnly, '3: kg * ? > if(kg IN (?), kg, ?)']);
  expect(await told('seen', { since: atText(march(3, 13)) })).toEqual([
    literalOnly,
    `4: ${values[0]} > ${values[1]}`,
  ]);
});

test('a rollback of an append is found, with only its own log read again, and the past stays', async () => {
  await told('insert');
  await add([load('insert', 'insert', march(7), 'abs(s.kg)')]);
  statements.length = 0;
  await headwater.ask('changes', { limit: 0 });
  expect(statements).not.toContain('queries/derivations');
  expect(await told('insert')).toEqual(['7: -s.kg > abs(s.kg)', '4: abs(s.kg) > -s.kg']);
  expect(await told('insert', { at: atText(march(6)) })).toEqual(['4: abs(s.kg) > -s.kg']);

  await add([write(march(8), 'raw.y => raw.z')]);
  statements.length = 0;
  await told('none');
  expect(statements).not.toContain('queries/changes/derivation-passes');
});
