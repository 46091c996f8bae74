import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { literal, withDuckDb } from '../duckdb';
import { generate, SMALLEST_SCALE, type Recipe } from './lakehouse';

const folder = mkdtempSync(path.join(os.tmpdir(), 'headwater-generator-'));
afterAll(() => rmSync(folder, { recursive: true }));

const make = (name: string, seed: number, shape: Recipe['shape'] = 'deep') =>
  generate(path.join(folder, name), { seed, scale: SMALLEST_SCALE, shape });

test('the export holds what the generator says it does', async () => {
  const lakehouse = await make('lakehouse', 7);
  expect(lakehouse.counts).toMatchObject({
    tables: 100,
    columns: 4000,
    replaced_tables: 10,
    reads: 2000,
    hub_children: 200,
  });
  expect(lakehouse.counts.edges_ever).toBeGreaterThan(lakehouse.counts.edges);

  await withDuckDb(':memory:', async (db) => {
    const files = (name: string) => `read_parquet(${literal(path.join(lakehouse.export, `${name}*`))})`;
    const one = async (sql: string) => Number((await db.runAndReadAll(sql)).getRows()[0][0]);
    await db.run(`
      CREATE TABLE lineage AS FROM ${files('column_lineage')};
      CREATE TABLE holding AS FROM read_csv(${literal(lakehouse.holding)}, names = ['source', 'target']);
      CREATE TABLE listed AS FROM ${files('listed_columns')};
      CREATE VIEW named AS
        SELECT rowid AS id, concat_ws('.', table_catalog, table_schema, table_name) AS dataset, column_name FROM listed;
      CREATE TABLE replayed AS
        SELECT DISTINCT s.id AS source, t.id AS target FROM lineage l
        JOIN named s ON (s.dataset, s.column_name) = (source_table_full_name, source_column_name)
        JOIN named t ON (t.dataset, t.column_name) = (target_table_full_name, target_column_name)
        ANTI JOIN (FROM lineage JOIN ${files('query_history')} USING (statement_id) WHERE statement_type = 'REPLACE') r
          ON r.target_table_full_name = l.target_table_full_name AND r.event_time > l.event_time`);

    expect(await one('SELECT count(DISTINCT (dataset, column_name)) FROM named')).toBe(4000);
    expect(await one('SELECT count(*) FROM replayed'), 'edges by replay').toBe(lakehouse.counts.edges);
    expect(await one('SELECT count(*) FROM replayed SEMI JOIN holding USING (source, target)')).toBe(
      lakehouse.counts.edges,
    );
    expect(
      await one(
        'SELECT count(*) FROM (SELECT 1 FROM lineage GROUP BY event_id HAVING max(rowid) - min(rowid) >= count(*))',
      ),
      'events whose rows lie apart',
    ).toBe(0);
    expect(
      await one(
        'SELECT count(*) FROM holding a JOIN holding b ON (a.source, a.target) = (b.target, b.source)',
      ),
      'edges on a cycle',
    ).toBeGreaterThan(0);
    expect(
      await one(`
        WITH RECURSIVE walk(id, depth) AS (
          SELECT 1::BIGINT, 0 UNION SELECT target, depth + 1 FROM walk JOIN holding ON source = id WHERE depth < 25)
        SELECT max(depth) FROM (SELECT min(depth) AS depth FROM walk GROUP BY id)`),
      'fewest hops to the farthest column',
    ).toBe(25);
  });
});

test('the wide shape has one crowded catalog, a very wide table, a cycle, and writes without columns', async () => {
  const lakehouse = await make('wide', 7, 'wide');
  expect(lakehouse.counts).toMatchObject({ tables: 100, columns: 4000, hub_children: 20 });

  await withDuckDb(':memory:', async (db) => {
    const files = (name: string) => `read_parquet(${literal(path.join(lakehouse.export, `${name}*`))})`;
    const [found] = (
      await db.runAndReadAll(`
        WITH RECURSIVE holding AS (FROM read_csv(${literal(lakehouse.holding)}, names = ['source', 'target'])),
        back AS (FROM holding WHERE source > target),
        walk(start, id) AS (FROM back UNION SELECT start, target FROM walk JOIN holding ON source = id)
        SELECT (SELECT count(*) FROM ${files('listed_tables')} GROUP BY table_catalog ORDER BY 1 DESC LIMIT 1),
          (SELECT max(ordinal_position) > 900 FROM ${files('listed_columns')}),
          (SELECT count(*) > 0 FROM walk WHERE start = id),
          (SELECT count(*) > 0 FROM ${files('table_lineage')}
            WHERE source_type = 'TABLE' AND event_id NOT IN (SELECT event_id FROM ${files('column_lineage')}))`)
    ).getRows();
    expect(found).toEqual([80n, true, true, true]);
  });
});

test('the seed alone decides the rows', async () => {
  const rowsOf = async (name: string, seed: number) =>
    readFileSync(path.join((await make(name, seed)).export, 'column_lineage-0.parquet'));
  const first = await rowsOf('first', 1);
  expect(first.equals(await rowsOf('again', 1))).toBe(true);
  expect(first.equals(await rowsOf('other', 2))).toBe(false);
});
