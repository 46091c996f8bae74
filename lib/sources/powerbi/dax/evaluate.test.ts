import { expect, it } from 'vitest';
import { bim, catalogTable, type TableSketch } from '@/lib/sources/powerbi/fixtures';
import { powerbi } from '@/lib/sources/powerbi/source';
import { readWith } from '@/test/support/fuzz-files';
import { flowLines } from '@/test/support/report-flows';

async function read(table: TableSketch) {
  const model = bim(
    {
      Sales: {
        source: catalogTable('c.s.sales'),
        columns: { Qty: 'qty', Price: 'price', Key: 'key' },
        measures: { Total: 'SUM([Qty])' },
      },
      "Bob's": {
        source: catalogTable('c.s.people'),
        columns: { Id: 'id', 'Name [full]': 'name', Price: 'price' },
      },
      T: table,
    },
    {
      relationships: [{ fromTable: 'Sales', fromColumn: 'Key', toTable: "Bob's", toColumn: 'Id' }],
      functions: [{ name: 'Tax.Add', expression: '(amount : NUMERIC) => amount * MAX(Sales[Price])' }],
    },
  );
  const facts = await readWith(powerbi, { 'M.bim': model });
  return { lines: flowLines(facts, 'powerbi://M/T'), unread: facts.unread };
}

const measure = (m: string) => read({ source: '={1}', columns: {}, measures: { m } });

it.each<[string, string[]]>([
  [
    'sum(sales[QTY]) // Sales[Price]\n -- [Total]\n /* [Key] */ & "[Total] ""x"""',
    ['m aggregated Sales.Qty'],
  ],
  ["DISTINCTCOUNT('Bob''s'[Name [full]]])", ["m counted Bob's.Name [full]"]],
  ["COUNTROWS('Bob''s')", ["join Bob's.Id"]],
  ['SUMX(FILTER(Sales, [Qty] > 1), [Price])', ['filter Sales.Qty', 'm aggregated Sales.Price']],
  ["CALCULATE([Total], 'Bob''s'[Id] IN {1, 2}, ALL(Sales))", ["filter Bob's.Id", 'm copied Sales.Total']],
  [
    "CALCULATE([Total], USERELATIONSHIP(Sales[Key], 'Bob''s'[Id]))",
    ["filter Bob's.Id", 'filter Sales.Key', 'm copied Sales.Total'],
  ],
  ['VAR Sales = [Total] VAR Unused = MAX(Sales[Key]) RETURN (Sales)', ['m copied Sales.Total']],
  [
    'SWITCH(TRUE(), NOT ISBLANK([Total]), MIN(Sales[Qty]), 0)',
    ['condition Sales.Total', 'm aggregated Sales.Qty'],
  ],
  [
    'MAXX(ADDCOLUMNS(VALUES(Sales[Key]), "@t", [Total]), [@t])',
    ['group Sales.Key', 'm aggregated Sales.Total'],
  ],
  ["LOOKUPVALUE('Bob''s'[Price], 'Bob''s'[Id], 1)", ["join Bob's.Id", "m copied Bob's.Price"]],
  ['AVERAGEX(PREVIOUSMONTH(Sales[Key]), [Total])', ['filter Sales.Key', 'm aggregated Sales.Total']],
  [
    'MAXX(OFFSET(-1, SELECTCOLUMNS(Sales, "Qty", [Price]), ORDERBY(Sales[Key])), [Qty])',
    ['m aggregated Sales.Price', 'sort Sales.Key'],
  ],
  ['Tax.Add([Total])', ['m aggregated Sales.Price', 'm transformed Sales.Total']],
  ['YEAR(MAX(Sales[Key].[Date]))', ['m aggregated Sales.Key']],
])('%s', async (formula, lines) => {
  expect(await measure(formula)).toEqual({ lines, unread: [] });
});

it.each<[string, Record<string, string>, string[]]>([
  ['FILTER(Sales, [Qty] > 0)', { P: 'Sales[Price]' }, ['P copied Sales.Price', 'filter Sales.Qty']],
  [
    'SUMMARIZECOLUMNS(Sales[Key], "Sum", [Total])',
    { K: 'Sales[Key]', S: '[Sum]' },
    ['K copied Sales.Key', 'S copied Sales.Total', 'group Sales.Key'],
  ],
  [
    `DISTINCT(UNION(SELECTCOLUMNS(Sales, "P", [Price]), VALUES('Bob''s'[Price])))`,
    { P: '[P]' },
    ["P copied Bob's.Price", 'P copied Sales.Price'],
  ],
  [
    'ADDCOLUMNS(CALENDAR(MIN(Sales[Key]), TODAY()), "Y", YEAR([Date]))',
    { Y: '[Y]' },
    ['Y aggregated Sales.Key'],
  ],
  ['DATATABLE("A", STRING, {{"x"}})', { A: '[A]' }, []],
])('the table %s', async (formula, columns, lines) => {
  expect(await read({ source: `=${formula}`, columns })).toEqual({ lines, unread: [] });
});

it.each([
  ['SUM([Price])', 'uses [Price], which is not in the model'],
  ["COUNTROWS('Gone')", 'uses the table Gone, which is not in the model'],
  ["SUMX('Gone', 1)", 'uses the table Gone, which is not in the model'],
  ['SUMX(Sales; [Qty])', 'cannot be read: it has “;” where a model’s file has a comma'],
  ['SUM(Sales[Qty]', 'cannot be read: “)” is missing'],
  ['[Total] +', 'cannot be read: an operator lacks its operand'],
  ['ABS('.repeat(5000), 'cannot be read: it nests over 200 deep'],
])('says what it cannot follow, %#', async (formula, gap) => {
  expect(await measure(formula)).toEqual({ lines: [], unread: [`Table T: the measure m ${gap}.`] });
});
