import { describe, expect, test } from 'vitest';
import { importDesk, lines } from '@/test/support/import-desk';

const listing = (...tables: string[]) =>
  lines('table_catalog,table_schema,table_name', ...tables.map((table) => table.replaceAll('.', ',')));
const lineage = (...metastores: string[]) =>
  lines(
    'metastore_id,source_table_full_name,target_table_full_name,event_time',
    ...metastores.map((metastore) => `${metastore},farm.raw.bees,farm.tmp.trial,2020-01-01`),
  );
const MARCH = Date.parse('2020-03-01');

describe('listings', () => {
  test('all files of an import are one complete listing, dated by as-of', async () => {
    const desk = await importDesk();
    desk.save({
      'lineage.csv': lineage('m1'),
      'one.csv': listing('farm.raw.bees'),
      'two.json': '{"table_full_name": "farm.raw.wax", "table_type": "VIEW"}',
    });
    await desk.import('.', { asOf: MARCH });
    const common = { metastore_id: 'm1', listed_at: MARCH, complete: true, table_schema: 'raw' };
    expect(desk.staged('tables')).toMatchObject([
      { ...common, table_name: 'bees' },
      { ...common, table_name: 'wax' },
    ]);
    expect(await desk.edges(MARCH - 1)).toEqual(['table farm.raw.bees -> farm.tmp.trial']);
    expect(await desk.edges(MARCH)).toEqual([]);
  });

  test('one file of an old listing imported again alone keeps its date', async () => {
    const desk = await importDesk();
    desk.save({ 'one.csv': listing('farm.raw.bees'), 'two.csv': listing('shop.raw.jars') });
    await desk.import('.', { asOf: MARCH });
    await desk.import('one.csv');
    expect(desk.staged('tables')).toMatchObject([{ table_name: 'bees', listed_at: MARCH }]);
  });

  test('a row that starts with a column named like a comment is kept', async () => {
    const desk = await importDesk();
    const header = 'source_column,source_dataset,target_dataset,target_column';
    desk.save({ 'declared.csv': lines(header, '#items,farm.raw.jars,farm.mart.stock,n') });
    await desk.import('declared.csv');
    expect(await desk.edges()).toEqual([expect.stringContaining('#items')]);
  });

  test('an old listing imported again keeps its first date, whatever its name', async () => {
    const desk = await importDesk();
    const old = listing('farm.raw.bees');
    desk.save({ old, copy: old, fresh: listing('farm.raw.bees', 'farm.tmp.trial'), lineage: lineage('m1') });
    const start = Date.now();
    await desk.import(['old', 'lineage']);
    const [{ listed_at }] = desk.staged('tables');
    expect(listed_at).toBeGreaterThanOrEqual(start);
    await desk.import('fresh');
    await desk.import('copy');
    expect(desk.staged('tables')).toMatchObject([{ listed_at }]);
    expect(await desk.edges()).toEqual(['table farm.raw.bees -> farm.tmp.trial']);
  });
});

describe('a file without a metastore', () => {
  test('takes that of the nearest lineage, or else stays at home', async () => {
    const desk = await importDesk();
    desk.save({
      'aws/lineage.csv': lineage('m1'),
      'aws/tables.csv': listing('farm.raw.a'),
      'azure/column_lineage/part-0': lineage('m2'),
      'azure/table_lineage/part-0': lineage(''),
      'azure/tables/part-0': listing('farm.raw.b'),
      'home/lineage.csv': lineage(''),
      'home/tables.csv': listing('farm.raw.c'),
    });
    await desk.import();
    expect(desk.staged('tables').map((row) => [row.table_name, row.metastore_id])).toEqual([
      ['a', 'm1'],
      ['b', 'm2'],
      ['c', undefined],
    ]);
    expect(desk.staged('lineage').map((row) => row.metastore_id)).toEqual(['m1', 'm2', 'm2', undefined]);
  });

  test('beside several is refused, unless one of them is home', async () => {
    const files = { 'lineage.csv': lineage('m1', 'm2'), 'tables.csv': listing('farm.raw.bees') };
    const homeless = await importDesk();
    homeless.save(files);
    await expect(homeless.import()).rejects.toThrow(/tables\.csv: it has no metastore_id.*several: m1, m2/);

    const settled = await importDesk('m2');
    settled.save(files);
    await settled.import();
    expect(settled.staged('tables')).toMatchObject([{ metastore_id: 'm2' }]);
  });
});
