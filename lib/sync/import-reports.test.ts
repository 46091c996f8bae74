/** Power BI and Tableau, from files to answers. */
import { expect, it } from 'vitest';
import { impactTable } from '@/lib/server/exports/impact-export';
import type { Cells } from '@/lib/server/exports/tabular';
import { bim, catalogTable, fieldOf, reportFiles, type TableSketch } from '@/lib/sources/powerbi/fixtures';
import { dataSource, sheet, table, workbook } from '@/lib/sources/tableau/fixtures';
import { importDesk, lines } from '@/test/support/import-desk';

const orders: TableSketch = {
  source: catalogTable('c.s.orders'),
  columns: { Amount: 'amount', Mail: 'mail' },
  measures: {
    Total: 'SUM([Amount])',
    Double: '[Total] * 2',
    Buyers: 'DISTINCTCOUNT([Mail])',
    Last: 'MAX([Mail])',
  },
};
const stock: TableSketch = {
  source: catalogTable('c.s.stock'),
  mode: 'directQuery',
  columns: { Units: 'units' },
};
const measures: TableSketch = { source: '={1}', columns: {}, measures: { Held: 'SUM(Stock[Units])' } };
const book = (...sheets: string[]) =>
  workbook(
    dataSource(table('orders'), { amount: 'orders.amount' }),
    sheets.map((name) => sheet(name, ['Sum:amount'])).join(''),
  );

it('follows a column to measures, reports and sheets, and each new version of them', async () => {
  const desk = await importDesk();
  const { headwater } = desk;
  desk.save({
    'Shop.SemanticModel/model.bim': bim({ Orders: orders, Stock: stock, Measures: measures }),
    ...reportFiles('Money', 'Shop', { Card: [fieldOf('Measure', 'Orders', 'Double')] }),
    ...reportFiles('Depot', 'Shop', { Card: [fieldOf('Measure', 'Measures', 'Held')] }),
    'W.twb': book('One', 'Two'),
    'old.pbix': 'PK\x03\x04',
    'tags.csv': lines(
      'catalog_name,schema_name,table_name,column_name,tag_name,tag_value',
      'c,s,orders,mail,pii,email',
    ),
  });
  const first = await desk.import('.', { asOf: Date.UTC(2026, 0, 1) });
  expect(first.unread.map(({ message }) => message)).toEqual([
    expect.stringContaining('Save as, Power BI project'),
  ]);
  await expect(desk.import('old.pbix')).rejects.toThrow('Save as, Power BI project');

  const hit = async (node: string) => {
    const { affected, processes, consumers } = await headwater.ask('impact', { node: [node] });
    const actors = [...processes, ...consumers].map(({ name, severity }) => [name, severity]);
    return { affected, actors: Object.fromEntries(actors) };
  };
  const amount = await hit('c.s.orders.amount');
  expect(amount.actors).toEqual({
    'process://powerbi/Shop': 'breaks',
    'dashboard://powerbi/Shop': 'stale',
    'dashboard://powerbi/Shop/Money': 'stale',
    'process://tableau/W': 'breaks',
    'dashboard://tableau/W/One': 'breaks',
    'dashboard://tableau/W/Two': 'breaks',
  });
  expect(
    amount.affected
      .filter(({ dataset }) => dataset === 'powerbi://Shop/Orders')
      .map(({ column, depth }) => [column, depth]),
  ).toEqual([
    [null, 1],
    ['Amount', 1],
    ['Double', 3],
    ['Total', 2],
  ]);
  const rows: Cells[] = [];
  const head = await headwater.ask('impact', { node: ['c.s.orders.amount'], change: 'values' });
  for await (const page of impactTable({ head, pages: [] }).pages) rows.push(...page);
  expect(rows.find(({ dataset }) => dataset === 'dashboard://powerbi/Shop')?.metrics).toBe('Total, Double');
  expect((await hit('c.s.stock.units')).actors['dashboard://powerbi/Shop/Depot']).toBe('breaks');

  const { findings } = await headwater.ask('pii', {});
  expect(findings.map(({ column, status }) => `${column} ${status}`).sort()).toEqual([
    'Last inherited',
    'Mail inherited',
    'mail tagged',
  ]);
  const { widgets, workspace } = await headwater.ask('process', { node: 'dashboard://powerbi/Shop' });
  expect(workspace).toBeNull();
  expect(widgets[0].metrics[0]).toMatchObject({ column: 'Total', expression: 'SUM([Amount])' });

  desk.save({
    'Shop.SemanticModel/model.bim': bim({ Orders: { ...orders, measures: { Total: 'SUM([Amount])' } } }),
    'W.twb': book('One'),
    'other/Shop.bim': bim({ Staff: { source: catalogTable('c.s.staff'), columns: { Name: 'name' } } }),
  });
  const second = await desk.import(['other', 'Shop.SemanticModel', 'W.twb'], { asOf: Date.UTC(2026, 0, 2) });
  expect(second.unread.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Another model is named Shop, so this one is kept apart as Shop-\w{8}\.$/),
  ]);
  const edges = (await desk.edges()).filter((edge) => !edge.includes('dashboard://powerbi/Shop/')).join('\n');
  expect(edges).toMatch(/Orders\.Amount -> powerbi:\/\/Shop\/Orders\.Total/);
  expect(edges).toMatch(/c\.s\.staff\.name -> powerbi:\/\/Shop-\w{8}\/Staff\.Name/);
  expect(edges).not.toMatch(/Double|Stock|W\/Two/i);

  desk.save({ 'Shop.SemanticModel/Extra.tmdl': 'table Extra' });
  await expect(desk.import('Shop.SemanticModel/Extra.tmdl')).rejects.toThrow('only part of the model Shop');
});
