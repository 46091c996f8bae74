/** Public files of Apache Atlas and Microsoft Purview. The expected mappings are model-labelled. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { ATLAS } from '@/lib/sources/atlas/source';
import { packageRoot } from '@/lib/store/package-root';
import { edgesIn, readWith } from '@/test/support/fuzz-files';

const SAMPLES = path.resolve(packageRoot, '../shared/samples/purview-atlas');
const UNTOLD = expect.stringMatching(/^Copy_a9c .* which input has which column/);

function read(word: string) {
  const names = readdirSync(SAMPLES).filter((name) => name.includes(word));
  return readWith(
    ATLAS,
    Object.fromEntries(names.map((name) => [name, readFileSync(path.join(SAMPLES, name))])),
  );
}

it.each<[string, string, string[]]>([
  ['column-lineage', 'hive://cl1/', ['direct db_1.table_1.id -> db_2.table_2.id']],
  ['table-lineage', 'hive://cl1/', ['direct db_1.table_1.id -> db_2.table_2.id']],
  ['entity_create', 'sample://cl1/employee_db.', ['table employees_us -> employees_canada']],
  ['hs2-create', 'hive://primary/cadb202.', ['direct hh202.col202 -> vw202.col202']],
  [
    'rel-lineage',
    'hive://cl1/hr.',
    ['direct employees.age -> us_employees.age', 'direct employees.name -> us_employees.name'],
  ],
  [
    'hive_db_lineage',
    'hive://02052019/db_test_1.test_tbl_',
    ['direct 2.col21 -> ctas_2.col21', 'direct 2.col22 -> ctas_2.col22'],
  ],
])('reads %s', async (word, prefix, expected) => {
  const facts = await read(word);
  const edges = edgesIn(facts).map((edge) => edge.replaceAll(prefix, ''));
  expect([edges.filter((edge) => edge.startsWith(expected[0].split(' ')[0])), facts.unread]).toEqual([
    expected,
    [],
  ]);
});

it.each(['read.json', 'readNext'])('guesses no column for a copy from two layouts, in %s', async (word) => {
  const facts = await read(word);
  const folder = 'abfss://bing@pvdemofngxiadls.dfs.core.windows.net/data';
  expect(edgesIn(facts)).toEqual(
    ['Country', 'State'].map(
      (by) =>
        `table ${folder}/{N}/QueriesBy${by}_{Year}-{Month}-{Day}_{N}-{N}-{N}.tsv -> ${folder}/merged.parquet`,
    ),
  );
  expect(facts.unread).toEqual([UNTOLD]);
});

it('reads them all together, with the columns and locations of the archives', async () => {
  const { unread, columns, aliases } = await read('');
  expect([unread, columns.length, aliases.length]).toEqual([[UNTOLD], 10, 4]);
  expect(
    columns.filter(({ dataset }) => dataset.endsWith('hr.employees')).map(({ column }) => column),
  ).toEqual(['name', 'age']);
});
