/** Public exports. The expected mappings are model-labelled, from the text of each file. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { derivationsOf, edgesOf } from '@/lib/sources/datastage/fixtures';
import { datastage } from '@/lib/sources/datastage/source';
import { packageRoot } from '@/lib/store/package-root';
import { plainContext, readWith } from '@/test/support/fuzz-files';

const SAMPLES = path.resolve(packageRoot, '../shared/samples');
const FILES = ['datastage-dsx', 'datastage-isx'].flatMap((folder) =>
  readdirSync(path.join(SAMPLES, folder)).map((name) => path.join(SAMPLES, folder, name)),
);

function read(word: string, variables = {}) {
  const content = readFileSync(FILES.find((file) => file.includes(word))!);
  return readWith(datastage, { sample: content }, { ...plainContext, defaults: { variables } });
}

const expressionsOf = (facts: Parameters<typeof derivationsOf>[0]) =>
  derivationsOf(facts).flatMap(({ steps }) => steps.map(({ expression }) => expression));

it('follows three joins and a Transformer into the retail mart', async () => {
  const facts = await read('RETAIL');
  const edges = edgesOf(facts).map((edge) =>
    edge.replaceAll('file:///C:/CaseStudy/', '').replace('Retail_Data_Mart.txt', 'mart'),
  );
  expect(edges).toContain('customer.txt.CustomerName > mart.CustomerName transformed');
  expect(edges.filter((edge) => /^(\S+)\.txt\.(\w+) > mart\.\2 copied$/.test(edge))).toHaveLength(22);
  expect(edges.filter((edge) => / (?:join|filter)$/.test(edge))).toEqual([
    'Retail.txt.StockID > mart join',
    'customer.txt.CustomerID > mart join',
    'customer.txt.CustomerType > mart filter',
    'product.txt.ProductID > mart join',
    ...['CustomerID', 'ProductID', 'StockID'].map((key) => `transactiondata.txt.${key} > mart join`),
  ]);
  expect(expressionsOf(facts)).toEqual(['UpCase(To_Transformer.CustomerName)']);
  expect(facts.unread).toEqual([expect.stringContaining('Runtime column propagation')]);
});

it('chains server jobs by their hashed files, and parallel ones by their data sets', async () => {
  const facts = await read('jdelvign', { ParRepFichiersH: '/h' });
  const chain = (column: string, transform: string) => [
    `odbc://#ParDsnODS#/dbo.TCOR_PIM_DICTIONNAIRE.${column} > file:///h/Hf_TCOR_PIM_DICTIONNAIRE.${column} copied`,
    `file:///h/Hf_TCOR_PIM_DICTIONNAIRE.${column} > file:///h/Hf_DICTPIM.${column} ${transform}`,
    `file:///h/Hf_DICTPIM.${column} > odbc://#ParDsnM3#/#ParBibRFX#.DICTPIM.${column} copied`,
  ];
  expect(edgesOf(facts)).toEqual(
    expect.arrayContaining([
      ...chain('Traduction', 'transformed'),
      ...chain('Commentaire', 'transformed'),
      ...chain('Code', 'copied'),
      'file:///#ParRepDataset#/DictionnaireBlois.ds.SheetName > file:///#ParFichierODS#/Rejets.csv.Onglet copied',
      'file:///#ParRepDataset#/DictionnaireBlois.ds.Langue > file:///#ParRepDataset#/TCOR_PIM_DICTIONNAIRE.ds.Langue copied',
      'file:///#ParRepDataset#/TCOR_PIM_DICTIONNAIRE.ds.Langue > odbc://#ParDsnODS#/TCOR_PIM_DICTIONNAIRE.Langue copied',
    ]),
  );
  expect(expressionsOf(facts)).toContain('EncodeHTML(Ln_Out_Hf.Traduction)');
  expect(facts.unread).toEqual([expect.stringContaining('Stage ExcelReader is of type JClientPX')]);
});

it('names the Java stage of each job that has one, and follows no column through it', async () => {
  const facts = await read('WTX');
  expect(facts.unread).toEqual(Array(10).fill(expect.stringContaining('is of type JavaStagePX')));
  expect(edgesOf(facts).filter((edge) => !edge.endsWith(' read'))).toEqual([]);
});

it('reads an archive whose job has no data', async () => {
  const { attributes, unread } = await read('rowgen');
  expect([attributes.map(({ node }) => node), unread]).toEqual([
    ['process://datastage/dstage1/rowgen_peek'],
    [],
  ]);
});
