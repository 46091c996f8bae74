/** The readers that are no `Source`, under the same fuzzer. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { declaration, readEdge } from '@/lib/sources/declared/edges';
import { readRows } from '@/lib/sources/declared/rows';
import { deriveDashboard } from '@/lib/sources/lakeview/derive';
import { dashboardFacts } from '@/lib/sources/lakeview/facts';
import { readDashboardFile } from '@/lib/sources/lakeview/file';
import { change, field, lineage, sent, table } from '@/lib/sources/openlineage/fixtures';
import { RunFacts } from '@/lib/sources/openlineage/run-facts';
import { runs } from '@/test/properties/settings';
import { fuzzContent } from '@/test/support/fuzz-files';
import { dataset, definition, filterOn, widget } from '@/test/support/lakeview';
import { csvRows } from './csv';
import { readEvents } from './events';
import { jsonRecords } from './json';

test('damaged CSV is read or refused', () =>
  fuzzContent(
    'edges.csv',
    'Declared edges;;\r\n\r\nSource Dataset;source_column;target_dataset;target_column;kind\r\n' +
      'a.b.c;"x;""y";a.b.d;z;direct\r\n# A comment\r\ns3://a/b;;a.b.c;;table\r\na.b.d;z;dashboard://7/s;;read\r\n',
    async (content) => {
      if (content.type !== 'csv' || content.match.fault) return [];
      const edges = await readRows(csvRows(content.file, content.layout), content.match.places, readEdge);
      return [declaration('edges.csv', edges, 0, 0).write];
    },
  ));

test('damaged events are read or refused', () => {
  const symlinks = { identifiers: [{ namespace: 's3://lake', name: 'farm.main.b', type: 'TABLE' }] };
  const schema = { fields: [{ name: 'geo', type: 'struct', fields: [{ name: 'lat' }] }] };
  const columns = lineage({ 'geo.lat': [field('a.x', 'DIRECT IDENTITY')] }, [field('a.k', 'INDIRECT JOIN')]);
  const entries = [{ ...table('c'), type: 'DATASET', inputs: [{ ...field('a.x'), type: 'DATASET' }] }];
  const events = [
    sent('START', 0, {
      inputs: [table('a')],
      job: { namespace: 'n', name: 'j', facets: { lineage: { entries } } },
    }),
    sent('COMPLETE', 1, {
      outputs: [table('b', { symlinks, schema }, columns, change('RENAME', table('was')))],
    }),
    sent('COMPLETE', 2, {
      job: { namespace: 'n', name: 'j', facets: { headwater_restatement: { process: 'job://1/2' } } },
    }),
  ];
  return fuzzContent(
    'events.jsonl',
    events.map((event) => JSON.stringify(event)).join('\n'),
    async (content) => {
      const facts = new RunFacts();
      if (content.type === 'events') await readEvents(content.file, (event) => facts.add([event]));
      return facts.all().writes;
    },
  );
});

test('a damaged dashboard is read or refused', () => {
  const sales = definition(
    [dataset('sales', 'SELECT region, sum(amount) AS total FROM a.b.orders GROUP BY region')],
    [widget('Revenue', 'sales', { revenue: 'SUM(`total`)' }), filterOn('sales', 'region')],
  );
  return fuzzContent('sales.lvdash.json', JSON.stringify(sales), async (content) => {
    if (content.type !== 'dashboard') return [];
    const file = await readDashboardFile('sales', content.file);
    const derivation = deriveDashboard(file.definition, {});
    return dashboardFacts([{ ...file, derivation, fingerprint: '' }], 0, 0).writes;
  });
});

async function recordsOf(pieces: string[]) {
  const values: unknown[] = [];
  for await (const { value } of jsonRecords(pieces)) values.push(value);
  return values;
}

test('JSON records are those that JSON.parse gives, however they are laid out and cut into pieces', async () => {
  const record = fc.dictionary(fc.stringMatching(/^[a-z{}"]{1,3}$/), fc.jsonValue({ maxDepth: 2 }), {
    maxKeys: 3,
  });
  const records = fc.array(fc.tuple(record, fc.constantFrom(0, 0, 2)), { minLength: 1, maxLength: 5 });
  const gap = fc.constantFrom('\n', '\r\n', '\n\n', ' ');
  const layout = fc.asyncProperty(
    records,
    gap,
    fc.boolean(),
    fc.integer({ min: 1, max: 99 }),
    async (given, gap, isList, size) => {
      const texts = given.map(([value, indent]) => JSON.stringify(value, null, indent));
      const text = isList ? `[${gap}${texts.join(`,${gap}`)}${gap}]` : texts.join(gap);
      const inPieces = (whole: string) => whole.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? [];
      expect(await recordsOf(inPieces(text))).toEqual(texts.map((each) => JSON.parse(each)));
      await expect(recordsOf(inPieces(text.slice(0, -1)))).rejects.toThrow('cut short');
      if (isList && texts.length > 1)
        await expect(recordsOf([`[\n${texts.join('\n')}\n]`])).rejects.toThrow('not valid JSON');
    },
  );
  await fc.assert(layout, runs(200));
});
