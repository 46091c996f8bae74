import { beforeAll, expect, test, vi } from 'vitest';
import { Sight } from '@/lib/access/sight';
import { type Viewer, viewerOf } from '@/lib/access/viewer';
import { asking } from '@/lib/answers/asking';
import { personalDataIn } from '@/lib/answers/audited';
import { tableOf } from '@/lib/server/exports/tables/tables';
import { fold } from '@/lib/sync/fold';
import { dashboardFile, declareAlias, type Fact, sqlFile } from '@/test/support/export-files';
import { importedStore } from '@/test/support/imported-store';
import { dataset, definition, widget } from '@/test/support/lakeview';
import { atText, march } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { runEvent } from '@/test/support/run-events';
import * as rows from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';
import { corpusOf } from './corpus';

const PAY = (value: string) =>
  `CREATE OR REPLACE TABLE farm.mart.pay AS WITH day AS (SELECT s.id, ${value} AS gross FROM farm.raw.staff s)
   SELECT id, sum(gross) AS total FROM day GROUP BY id`;
const LONG = `${'Padding comes first. '.repeat(9)}The needle\n is here. ${'And more follows. '.repeat(9)}`;
const described = (table: string, comments: Record<string, string | null>) =>
  Object.entries(comments).flatMap(([name, comment]) => rows.columns(table, [name], { comment }));
const reported = (fields: Record<string, string>) => ({
  schema: { fields: Object.entries(fields).map(([name, description]) => ({ name, description })) },
});

const FACTS: Fact[][] = [
  rows.tables('raw.staff', { table_owner: 'ana.ruiz@example.com', comment: 'Who keeps the honey' }),
  rows.tables('raw.honey', { table_owner: 'honey-team' }),
  rows.tables('raw.notes', { comment: LONG }),
  rows.tables(['mart.pay', 'raw.jars', 'raw.renamed', 'raw.hive_frames', 'raw.hive_frames_2026']),
  rows.columns('raw.hive_frames', ['hive_id']),
  described('raw.staff', {
    id: null,
    hours: 'Net total, paid weekly',
    email: 'Total of net',
    town: '顧客の住所',
  }),
  described('raw.jars', { size: 'In grams', lid: null }),
  runEvent(march(1), 'raw.staff => raw.jars', {
    facets: reported({ size: 'Overruled', lid: 'Screwed on', ghost: 'Unlisted' }),
  }),
  rows.tag('raw.jars', 'product', 'honey'),
  rows.tag('raw.staff#email', 'pii', 'contact'),
  rows.tag('raw.staff#town', 'secrecy', 'contact'),
  rows.ran(march(2), PAY('sqrt(s.hours)'), 'raw.staff#hours -> mart.pay#total'),
  rows.ran(march(4), PAY('greatest(s.hours, s.id)'), 'raw.staff#hours -> mart.pay#total'),
  [
    rows.systemRow('jobs', {
      workspace_id: 'farm',
      job_id: '1',
      name: 'Payroll',
      description: 'Runs before dawn',
      change_time: march(1),
    }),
  ],
  dashboardFile(
    'costs',
    definition(
      [dataset('pay', 'SELECT total FROM farm.mart.pay')],
      [widget('Pay', 'pay', { middle: 'MEDIAN(`total`)' })],
    ),
  ),

  rows.tables(['vault.hr.cases', 'vault.hr.former'], { table_owner: 'sealed', comment: 'Sealed' }),
  described('vault.hr.cases', { verdict: 'Sealed' }),
  rows.tag('vault.hr.cases#verdict', 'sealed', ''),
  rows.tag('vault.hr.former', 'sealed', ''),
  declareAlias('vault.hr.former', 'raw.renamed'),
  sqlFile('joined', 'CREATE TABLE farm.mart.band AS SELECT soundex(verdict) AS x FROM vault.hr.cases'),
  sqlFile('unnamed', 'INSERT INTO farm.mart.pay (id) SELECT crc32(email) FROM farm.raw.staff'),
  sqlFile('gap', 'CREATE TABLE farm.mart.odd AS SELECT a.v + enigma AS x FROM farm.odd.a JOIN farm.odd.b'),
];

const viewer = restrictedTo(['farm']);
let headwater: Headwater;

beforeAll(async () => {
  const imported = await importedStore(FACTS.flat());
  headwater = imported.headwater;
  return imported.close;
});

async function found(q: string, more = {}, asker?: Viewer) {
  const { results } = await headwater.ask('search', { q, ...more }, asker);
  return results.map(
    ({ name, match }) => name.replace('farm.', '') + (match ? ` ${match.in}: ${match.excerpt}` : ''),
  );
}

test('names come first, then tags, owners and comments, and each place once', async () => {
  expect(await found('HONEY')).toEqual([
    'raw.honey',
    'raw.jars tag: product=honey',
    'raw.staff comment: Who keeps the honey',
  ]);
  expect(await found('honey', { in: 'names' })).toEqual(['raw.honey']);
  const more = async (limit: number) => (await headwater.ask('search', { q: 'honey', limit })).more;
  expect([await more(1), await more(2), await more(3)]).toEqual([true, true, false]);
});

test('a table comes before its columns where the words are its whole name', async () => {
  expect(await found('hive frames')).toEqual([
    'raw.hive_frames',
    'raw.hive_frames.hive_id',
    'raw.hive_frames_2026',
  ]);
});

test.each([
  ['es_202', ['raw.hive_frames_2026']],
  ['ana.ruiz@exam', ['raw.staff owner: ana.ruiz@example.com']],
  ['dawn', ['job://farm/1 comment: Runs before dawn']],
  ['product=hon', ['raw.jars tag: product=honey']],
  ['greatest(s.hours', ['mart.pay.total expression: greatest(s.hours, s.id)']],
  ['median', ['`dashboard://7/costs`.`Pay: middle` expression: MEDIAN(`total`)']],
  ['crc32', ['mart.pay.id expression: crc32(email)']],
  ['住所', ['raw.staff.town comment: 顧客の住所']],
  ['email contact', ['raw.staff.email tag: pii=contact']],
  ['jars grams', ['raw.jars.size comment: In grams']],
  ['net weekly', ['raw.staff.hours comment: Net total, paid weekly']],
  ['weekly grams', []],
  ['eekly', []],
  ['(*) %', []],
])('finds %s', async (q, expected) => {
  expect(await found(q)).toEqual(expected);
});

test('words in a row rank first, and a long text is cut around the match', async () => {
  expect(await found('net')).toEqual([expect.stringContaining('email'), expect.stringContaining('hours')]);
  expect(await found('net total')).toEqual([
    expect.stringContaining('hours'),
    expect.stringContaining('email'),
  ]);
  expect(await found('needle')).toEqual([expect.stringMatching(/comment: ….{5,24}needle is here.{50,90}…$/)]);
});

test('a reported comment counts only where the table’s page shows it', async () => {
  expect(await found('screwed')).toEqual(['raw.jars.lid comment: Screwed on']);
  expect([await found('overruled'), await found('unlisted')]).toEqual([[], []]);
});

test('text that other answers withhold is not found, nor taken for what a typo meant', async () => {
  for (const q of ['sealed', 'soundex', 'enigma', 'verdcit', 'former', 'fromer']) {
    expect(await found(q), q).not.toEqual([]);
    expect(await headwater.ask('search', { q }, viewer), q).toEqual({ results: [], more: false });
  }
  expect(await found('sealed')).toContain('raw.renamed tag: sealed');
  const auditor = viewerOf({ name: 'ida', proof: 'oidc', roles: ['auditor'], sight: Sight.EVERYTHING });
  expect([await found('soundex', {}, auditor), await found('enigma', {}, auditor)]).toMatchObject([
    { length: 1 },
    [],
  ]);
  expect(await found('greatest', {}, viewer)).toHaveLength(1);
});

test.each(['stafff', 'satff', 'stff', 'steff'])(
  'forgives the typo %s where nothing matches',
  async (typo) => {
    const { corrected, results } = await headwater.ask('search', { q: `${typo} hours` });
    expect([corrected, results[0].name]).toEqual(['staff hours', 'farm.raw.staff.hours']);
    expect(await found(typo, { in: 'names' })).toEqual([]);
  },
);

test('only a tag of personal data makes a result a view of that, and rows say where they matched', async () => {
  const answer = await headwater.ask('search', { q: 'contact' });
  expect(personalDataIn('search', answer, [])).toEqual(['farm.raw.staff']);
  const secrecy = await headwater.ask('search', { q: 'secrecy' });
  expect([[], ['secrecy']].map((keys) => personalDataIn('search', secrecy, keys))).toEqual([
    [],
    ['farm.raw.staff'],
  ]);
  expect([...(tableOf('search', secrecy).pages as object[][])]).toMatchObject([
    [{ matched: 'tag', excerpt: 'secrecy=contact' }],
  ]);
});

test('follows batches by reading what they change, and answers about any time', async () => {
  const relist = async (day: number, comment: string) => {
    const listed = rows.tables('raw.staff', { ...rows.listedAt(march(day), false), comment });
    await headwater.store.write((transaction) => fold(transaction, rows.batchOf(listed)));
    await headwater.refresh();
  };
  const days = [3, 7, 9, undefined];
  const whenFound = async (q: string) => {
    const hits = await Promise.all(days.map((day) => found(q, { at: atText(day && march(day)) })));
    return days.filter((_, index) => hits[index].length > 0);
  };
  expect([await whenFound('sqrt'), await whenFound('keeps')]).toEqual([[3], days]);
  await relist(8, 'Drones');
  // This one comes late.
  await relist(6, 'Queens');
  expect(await Promise.all(['keeps', 'queens', 'drones'].map(whenFound))).toEqual([[3], [7], [9, undefined]]);

  await relist(10, 'Workers');
  const reading = vi.spyOn(headwater.store.engine, 'rows');
  for (const q of ['wor', 'work', 'workers']) expect(await found(q)).toEqual(['raw.staff comment: Workers']);
  expect(reading.mock.calls.map(([, parameters]) => parameters)).toMatchObject([
    { since: headwater.lineage.head.version - 1 },
  ]);
  reading.mockRestore();
});

test('texts that no longer hold leave the index, and every time still finds its own', async () => {
  const before = await corpusOf(await asking(headwater.visible(), undefined));
  // Each listing makes the index grow by more than it may between clearings.
  const names = Array.from({ length: 2 * before.index.size }, (_, place) => `cell_${place}`);
  const sizes: number[] = [];
  for (const [day, comment] of [
    [11, 'Wax'],
    [12, 'Pollen'],
  ] as const) {
    const listed = rows.columns('raw.comb', names, { ...rows.listedAt(march(day), false), comment });
    await headwater.store.write((transaction) => fold(transaction, rows.batchOf(listed)));
    await headwater.refresh();
    sizes.push((await corpusOf(await asking(headwater.visible(), undefined))).index.size);
  }
  expect(sizes[1]).toBe(sizes[0]);
  const count = async (q: string, day?: number) =>
    (await found(q, { at: atText(day && march(day)), limit: 1 })).length;
  expect([await count('wax'), await count('pollen'), await count('greatest')]).toEqual([0, 1, 1]);
  expect([await count('wax', 11), await count('pollen', 11), await count('sqrt', 3)]).toEqual([1, 0, 1]);
});
