import { expect, it } from 'vitest';
import { fuzzFiles, readWith } from '@/test/support/fuzz-files';
import { flowLines } from '@/test/support/report-flows';
import { zipOf } from '@/test/support/zip';
import { bim, catalogTable, fieldOf, reportFiles } from './fixtures';
import { powerbi } from './source';

const FOLDER = 'Shop.SemanticModel/definition';
const TMDL = {
  [`${FOLDER}/model.tmdl`]: "model Model\n\tculture: en-US\n\nref table Orders\nref table 'All people'\n",
  [`${FOLDER}/expressions.tmdl`]: `expression Lake = Sql.Database("host", "lake")\n\tlineageTag: 1\n`,
  [`${FOLDER}/relationships.tmdl`]: `relationship r\n\tfromColumn: Orders.Buyer\n\ttoColumn: 'All people'.'Bob''s id'\n`,
  [`${FOLDER}/roles/Own.tmdl`]: `role Own\n\ttablePermission 'All people' = [Mail] = USERPRINCIPALNAME()\n`,
  [`${FOLDER}/tables/All people.tmdl`]: `table 'All people'
	column 'Bob''s id'
		sourceColumn: id
	column Mail
		sourceColumn: "e mail"
	partition p = entity
		mode: directLake
		source
			entityName: people
			schemaName: crm
			expressionSource: Lake
`,
  [`${FOLDER}/tables/Orders.tmdl`]: `/// One row an order
table Orders
	measure Total = \`\`\`
			SUM(Orders[Amount])
column Not = 1
			\`\`\`
		formatString: 0
	measure Empty =
		isHidden
	measure 'Per buyer' =
			VAR n = DISTINCTCOUNT([Buyer])

			RETURN [Total] / n
		displayFolder: a = b
	column Amount
		dataType: double
		sourceColumn: amount
	column Buyer
		sourceColumn: buyer
	partition Orders = m
		source =
				let
				    Source = ${catalogTable('c.s.orders')}
				in
				    Table.SelectRows(Source, each [paid])

table Time
	calculationGroup
		calculationItem Share = SELECTEDMEASURE() / [Total]
	column Name
		sourceColumn: Name
`,
};
const REPORT = reportFiles('Sales', 'Shop', {
  Top: [
    fieldOf('Measure', 'Orders', 'Total'),
    { Aggregation: { Expression: fieldOf('Column', 'All people', 'Mail'), Function: 2 } },
  ],
  Slicer: [fieldOf('Column', 'Orders', 'Buyer')],
});
const BIM = bim({
  T: { source: catalogTable('c.s.t'), columns: { X: 'x', Y: '=[X] + 1' }, measures: { M: 'SUM([Y])' } },
});

it.each<[string, (text: string) => string]>([
  ['tabs', (text) => text],
  [
    'spaces, CRLF and a byte-order mark',
    (text) => `\uFEFF${text.replaceAll('\t', '  ').replaceAll('\n', '\r\n')}`,
  ],
])('reads TMDL with %s', async (_, saved) => {
  const facts = await readWith(
    powerbi,
    Object.fromEntries(Object.entries(TMDL).map(([name, text]) => [name, saved(text)])),
  );
  expect(facts.unread).toEqual([]);
  expect(flowLines(facts, 'powerbi://Shop/Orders')).toEqual([
    'Amount copied c.s.orders.amount',
    'Buyer copied c.s.orders.buyer',
    'Per buyer counted Orders.Buyer',
    'Per buyer transformed Orders.Total',
    'Total aggregated Orders.Amount',
    'filter c.s.orders.paid',
    "join All people.Bob's id",
    'join c.s.orders.buyer',
  ]);
  expect(flowLines(facts, 'Shop/All people')).toEqual([
    "Bob's id copied mssql://host:1433/lake.crm.people.id",
    'Mail copied mssql://host:1433/lake.crm.people.e mail',
    'filter mssql://host:1433/lake.crm.people.e mail',
  ]);
  expect(flowLines(facts, 'Shop/Time')).toEqual(['Share transformed Orders.Total']);
  expect(facts.attributes).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ node: 'powerbi://Shop/All people', name: 'kind', value: 'outside_view' }),
      expect.objectContaining({ node: 'powerbi://Shop/Orders', name: 'comment', value: 'One row an order' }),
    ]),
  );
});

it('reads a report in either format', async () => {
  const own = (Property: string) => ({ Expression: { SourceRef: { Source: 'o' } }, Property });
  const prototypeQuery = {
    From: [{ Name: 'o', Entity: 'Orders' }],
    Select: [{ Measure: own('Total') }, { Column: own('Gone') }],
  };
  const config = JSON.stringify({ name: 'v', singleVisual: { visualType: 'card', prototypeQuery } });
  const facts = await readWith(powerbi, {
    ...TMDL,
    ...REPORT,
    'Old.Report/definition.pbir': JSON.stringify({
      datasetReference: {
        byConnection: { connectionString: 'Data Source=powerbi://x;Initial Catalog=Shop' },
      },
    }),
    'Old.Report/report.json': JSON.stringify({
      sections: [{ displayName: 'Home', visualContainers: [{ config }] }],
    }),
  });
  expect(flowLines(facts, 'dashboard://powerbi/Shop/Sales')).toEqual([
    'Top: Distinct count of Mail counted All people.Mail',
    'Top: Total copied Orders.Total',
    'read Orders.Buyer',
  ]);
  expect(flowLines(facts, 'dashboard://powerbi/Shop/Old')).toEqual(['Home: Total copied Orders.Total']);
  expect(facts.unread).toEqual(['Home: it uses Orders[Gone], which is not in the model Shop.']);
});

it('takes a level from its own hierarchy, and guesses none without the model', async () => {
  const hierarchy = (name: string) => `\thierarchy ${name}\n\t\tlevel Year\n\t\t\tcolumn: '${name} year'\n`;
  const Hierarchy = { Expression: { SourceRef: { Entity: 'Days' } }, Hierarchy: 'Fiscal' };
  const report = reportFiles('R', 'Shop', {
    V: [{ HierarchyLevel: { Expression: { Hierarchy }, Level: 'Year' } }],
  });
  const days = `table Days\n\tcolumn Year\n${hierarchy('Fiscal')}${hierarchy('Calendar')}`;
  const both = await readWith(powerbi, { ...TMDL, [`${FOLDER}/tables/Days.tmdl`]: days, ...report });
  expect(flowLines(both, 'Shop/R')).toEqual(['V: Year copied Days.Fiscal year']);
  const alone = await readWith(powerbi, report);
  expect(flowLines(alone, 'Shop/R')).toEqual(['read Days']);
  expect(alone.unread).toEqual([expect.stringContaining('which columns the hierarchy Fiscal has')]);
});

it('reads a template as its model, and knows a model under any file name', async () => {
  const template = zipOf({ DataModelSchema: Buffer.from(BIM, 'utf16le') });
  const facts = await readWith(powerbi, {
    'A.pbit': template,
    'B/model.bim': BIM,
    'C.json': BIM,
    'notes.md': BIM,
  });
  const datasets = new Set(
    facts.columns.map(({ dataset }) => dataset).filter((name) => name.startsWith('powerbi:')),
  );
  expect([...datasets]).toEqual(['powerbi://A/T', 'powerbi://B/T', 'powerbi://C/T']);
});

it.each([
  ['M.bim', BIM.slice(0, 200), 'M.bim: the JSON is cut short'],
  ['M.bim', '{"model": {"tables": [{"name": 1}]}}', 'no valid Power BI model: model.tables[0].name'],
  ['M/t.tmdl', 'table T\n\tmeasure M = ```\n\t\t1', 't.tmdl: the expression on line 2 is cut short'],
  ['M/t.tmdl', "table 'Half a na", 't.tmdl: line 1 is not TMDL'],
  ['M/t.tmdl', 'table T\n<<<<<<< HEAD', 't.tmdl: line 2 is not TMDL'],
  ['M/t.tmdl', 'table T\n\tmeasure M = 1\n\tcolumn m', 'two columns or measures of T named M'],
])('refuses a damaged file, %#', async (name, text, message) => {
  await expect(readWith(powerbi, { [name]: text })).rejects.toThrow(message);
});

it('survives damage', () =>
  fuzzFiles(powerbi, {
    'M.bim': BIM,
    [`${FOLDER}/all.tmdl`]: Object.values(TMDL).join('\n'),
    ...reportFiles('Sales', 'Shop', { Top: [fieldOf('Measure', 'Orders', 'Total')] }),
  }));
