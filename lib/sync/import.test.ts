import { readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { edgesTable } from '@/lib/server/exports/tables/tables';
import { asCsv } from '@/lib/server/exports/tabular';
import { importDesk, lines } from '@/test/support/import-desk';
import { selectFrom } from '@/test/support/views';

const LINEAGE_HEADER = 'source_table_full_name,target_table_full_name,event_time';
const LINEAGE = lines(LINEAGE_HEADER, 'a.b.c,a.b.d,2020-01-01');
const EDGES_HEADER = 'source_dataset,source_column,target_dataset,target_column,kind';
const [MARCH, APRIL] = [Date.parse('2020-03-01'), Date.parse('2020-04-01')];

const event = (number: number, more = {}) => ({
  eventType: 'COMPLETE',
  eventTime: '2020-01-01T00:00:00Z',
  run: { runId: `0195a1f0-7c00-7000-8000-00000000000${number}` },
  job: { namespace: 'airflow', name: 'load' },
  inputs: [{ namespace: 's3://landing', name: `in${number}` }],
  outputs: [{ namespace: 'unitycatalog', name: 'a.b.c' }],
  ...more,
});
const eventLines = (...events: object[]) => lines(...events.map((one) => JSON.stringify(one)));

describe('folders', () => {
  test('every format lands in one batch, and the rest is skipped with a reason', async () => {
    const desk = await importDesk();
    desk.save({
      'lineage/event_date=2020-01-01/part-0.csv': LINEAGE,
      'lineage/event_date=2020-01-01/.part-0.csv.crc': 'crc',
      'lineage/_SUCCESS': '',
      'lineage/_committed_1': '{"added": []}',
      'lineage/part-1.csv': '',
      'events.log': eventLines(event(1)),
      'edges.csv': lines(EDGES_HEADER, 'a.b.d,,a.b.e,,'),
      'filters.csv': lines('table_catalog,table_schema,table_name,filter_name', 'a,b,t,redact'),
      'README.md': lines('For example:', '', EDGES_HEADER, 'x.y.z,,x.y.w,,'),
      'export.py': 'SELECT source_table_full_name, target_table_full_name, event_time FROM lineage',
      'logo.png': Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'),
      'package.json': '{"name": "x"}',
      'prices.csv': lines('item,price', 'jar,2'),
    });
    symlinkSync(desk.folder, path.join(desk.folder, 'loop'));
    const report = await desk.import(['.', 'edges.csv']);
    expect(report.formats).toEqual({
      'lineage/event_date=2020-01-01/part-0.csv': 'lineage',
      'events.log': 'openlineage',
      'edges.csv': 'declared_edges',
    });
    expect(report.reasons).toEqual({
      'lineage/part-1.csv': expect.stringContaining('empty'),
      'filters.csv': 'it is row_filters, which this version does not use.',
      'README.md': expect.stringContaining('neither JSON nor CSV'),
      'export.py': expect.stringContaining('neither JSON nor CSV'),
      'logo.png': expect.stringContaining('neither Parquet nor UTF-8 text'),
      'package.json': expect.stringContaining('no OpenLineage event'),
      'prices.csv': expect.stringContaining('"item", "price"'),
    });
    expect(await desk.edges()).toEqual([
      'table a.b.c -> a.b.d',
      'table a.b.d -> a.b.e',
      'table s3://landing/in1 -> a.b.c',
    ]);
    expect((await desk.headwater.store.head()).version).toBe(1);
  });

  test('a second import of an export adds nothing', async () => {
    const desk = await importDesk();
    desk.save({ file: LINEAGE });
    expect(await desk.import()).toMatchObject({ rows: 1, newWrites: 1 });
    expect(await desk.import()).toMatchObject({ rows: 1, newWrites: 0 });
  });

  test.each<[Record<string, string>, string, string]>([
    [{}, 'absent', 'absent: there is no such file or folder'],
    [{}, '.', 'Found nothing to import'],
    [{ file: LINEAGE_HEADER }, '.', 'file: it has no rows'],
    [{ file: lines('from,to', 'a,b') }, 'file', 'declared edges need source_dataset and target_dataset'],
    [{ file: 'PK\x03\x04' }, 'file', 'Save it as CSV'],
    [{ good: LINEAGE, 'bad.parquet': '' }, '.', 'named as Parquet, but is empty or damaged'],
    [{ good: LINEAGE, 'bad.csv.zst': '(\0\0' }, '.', 'plain or in gzip'],
    [{ good: LINEAGE, 'utf-16.csv': 's\0o\0' }, '.', 'save it as UTF-8'],
    [{ good: LINEAGE, '_delta_log/0.json': '{}' }, '.', 'this is a Delta table'],
  ])('%j as %s fails: %s', async (files, name, message) => {
    const desk = await importDesk();
    desk.save(files);
    await expect(desk.import(name)).rejects.toThrow(message);
  });

  test('no scratch file outlasts an import, good or bad', async () => {
    const desk = await importDesk();
    desk.save({ good: LINEAGE, bad: `${LINEAGE}x`, 'scratch/.keep': '' });
    const scratch = path.join(desk.folder, 'scratch');
    vi.stubEnv('TMPDIR', scratch);
    onTestFinished(() => void vi.unstubAllEnvs());
    let during: string[] = [];
    await desk.import('good', { progress: () => (during = readdirSync(scratch)) });
    await expect(desk.import(['good', 'bad'])).rejects.toThrow('line 3');
    expect([during.length, readdirSync(scratch)]).toEqual([2, ['.keep']]);
  });
});

describe('declared edges', () => {
  test('the kind follows from the columns', async () => {
    const desk = await importDesk();
    desk.save({
      file: lines(
        'Source Dataset;Source Column;Target Dataset;Target Column',
        "postgres://crm:5432/db.s.t;'=total;`a`.b.c;temp.max",
        'a.b.c;region;a.b.d;',
        '/Volumes/a/b/v/rates;null;a.b.d;null',
        'a.b.d;total;dashboard://7/sales;',
      ),
    });
    await desk.import();
    expect(await desk.edges()).toEqual([
      'direct postgres://crm:5432/db.s.t.=total -> a.b.c.temp.max',
      'indirect a.b.c.region -> a.b.d',
      'read a.b.d.total -> dashboard://7/sales',
      'table /Volumes/a/b/v/rates -> a.b.d',
    ]);
  });

  test('the CSV of edges imports back', async () => {
    const first = await importDesk();
    first.save({
      events: eventLines(event(1)),
      lineage: lines(
        `workspace_id,entity_type,entity_id,source_column_name,target_column_name,${LINEAGE_HEADER}`,
        '7,JOB,1,=x,"temp.max, ""°C""",a.b.c,a.b.d,2020-01-01',
        '7,JOB,2,,,a.b.c,a.b.d,2020-01-01',
        '7,DASHBOARD_V3,whole,,,a.b.c,,2020-01-01',
        '7,DASHBOARD_V3,part,-y,,a.b.d,,2020-01-01',
      ),
    });
    await first.import();
    const second = await importDesk();
    second.save({ file: await text(asCsv(edgesTable(first.headwater.edges({ gone: false })))) });
    await second.import();
    expect(await first.edges()).toHaveLength(5);
    expect(await second.edges()).toEqual(await first.edges());
  });

  test('an edited file replaces what it said, and no other file', async () => {
    const desk = await importDesk();
    const say = (asOf: number | undefined, ...rows: string[]) => {
      desk.save({ file: lines(EDGES_HEADER, ...rows) });
      return desk.import('file', { asOf });
    };
    desk.save({ other: lines(EDGES_HEADER, 'a.b.x,,a.b.d,,') });
    await desk.import('other', { asOf: APRIL });
    await say(MARCH, 'a.b.slip,x,a.b.d,x,');
    await say(MARCH, 'a.b.c,x,a.b.d,x,');
    await say(APRIL, 'a.b.c,,a.b.d,,');
    await say(undefined);
    expect(await desk.edges(MARCH)).toEqual(['direct a.b.c.x -> a.b.d.x']);
    expect(await desk.edges(APRIL)).toEqual(['table a.b.c -> a.b.d', 'table a.b.x -> a.b.d']);
    expect(await desk.edges()).toEqual(['table a.b.x -> a.b.d']);
  });

  test('an uploaded file is the file that it was sent from', async () => {
    const desk = await importDesk();
    const [under, sent] = [path.join(desk.folder, 'upload'), path.join(desk.folder, 'file')];
    const uploaded = path.join('upload', sent);
    desk.save({
      file: lines(EDGES_HEADER, 'a.b.old,,a.b.d,,'),
      [uploaded]: lines(EDGES_HEADER, 'a.b.new,,a.b.d,,'),
    });
    await desk.import('file');
    expect((await desk.import('upload', { under })).files).toMatchObject([{ path: sent }]);
    expect(await desk.edges()).toEqual(['table a.b.new -> a.b.d']);

    desk.save({ [uploaded]: lines(EDGES_HEADER, 'x') });
    await expect(desk.import('upload', { under })).rejects.toMatchObject({
      message: `${sent}: the header has 5 cells, but line 2 has 1.`,
    });
  });

  test('a bad row is refused by its line', async () => {
    const desk = await importDesk();
    for (const [row, message] of [
      ['a.b,,a.b.d,,', 'source_dataset "a.b" is not catalog.schema.table'],
      ['a.b.c,,a. b.d,,', 'target_dataset "a. b.d" is not'],
      ['a.b.c.x,,a.b.d,,', 'source_dataset "a.b.c.x" is not catalog.schema.table, a path or a URI. A column'],
      ['a.b.c,x,,,', 'target_dataset is empty'],
      ['a.b.c,,a.b.d,y,', 'target_column is set, but source_column is empty'],
      ['a.b.c,x,a.b.d,,direct', 'an edge of kind direct joins two datasets, and has both columns'],
      ['a.b.c,,a.b.d,,read', 'an edge of kind read ends at a process or consumer'],
      ['a.b.c,,a.b.d,,tabel', 'kind "tabel" is none of'],
      ['job://1/2,,a.b.d,,', 'source_dataset job://1/2 is a process or consumer'],
      [`a.b.c,${'x'.repeat(5000)},a.b.d,,`, 'source_column has over 4096 characters'],
    ]) {
      desk.save({ file: lines('Our edges', EDGES_HEADER, 'a.b.c,,a.b.d,,', '', row) });
      await expect(desk.import()).rejects.toThrow(`file: line 5: ${message}`);
    }
    expect(await desk.edges()).toEqual([]);
  });
});

describe('declared aliases', () => {
  test('join datasets and columns that were stored earlier', async () => {
    const desk = await importDesk();
    desk.save({
      edges: lines(
        EDGES_HEADER,
        'a.raw.yield,kg,a.clean.crop,kg,',
        'a.clean.harvest,weight,a.mart.season,kg,',
      ),
      aliases: lines(
        'old_name,new_name,old_column,new_column',
        'a.clean.crop,a.clean.harvest,,',
        'a.clean.harvest,a.clean.harvest,kg,weight',
      ),
    });
    await desk.import('edges');
    await desk.import('aliases');
    expect(await desk.edges()).toEqual([
      'direct a.clean.harvest.weight -> a.mart.season.kg',
      'direct a.raw.yield.kg -> a.clean.harvest.weight',
    ]);
  });

  test('need both columns or neither', async () => {
    const desk = await importDesk();
    desk.save({ file: lines('alias,dataset,alias_column', 'a.b.c,a.b.d,x') });
    await expect(desk.import()).rejects.toThrow('line 2: set both alias_column and column');
  });
});

describe('OpenLineage', () => {
  test('an object, a list, lines, and an event longer than the head', async () => {
    const desk = await importDesk();
    desk.save({
      'one.jsonl': JSON.stringify(event(1), null, 2),
      'list.txt': `\uFEFF${JSON.stringify([event(2), event(3)])}`,
      'lines.json': eventLines(event(4), event(5)).replaceAll('\n', '\r\n\r\n'),
      long: eventLines(event(6, { producer: 'é'.repeat(300_000) })),
    });
    await desk.import();
    expect(await desk.edges()).toEqual([1, 2, 3, 4, 5, 6].map((at) => `table s3://landing/in${at} -> a.b.c`));
  });

  test('a bad or cut event among good ones fails the import', async () => {
    const desk = await importDesk();
    const bad = event(2, { eventTime: 'soon' });
    for (const [content, message] of [
      [eventLines(event(1), bad), /file: event 2, which ends on line 2: .*eventTime.*"soon"/],
      [eventLines(bad, event(1)), /file: event 1, which ends on line 1/],
      [eventLines(event(1), event(2)).slice(0, -30), /file: the JSON is cut short/],
      [`[${JSON.stringify(event(1))},`, /file: the JSON is cut short/],
      [`${eventLines(event(1))}INFO done`, /file: line 2 is not valid JSON/],
    ] as const) {
      desk.save({ file: content });
      await expect(desk.import()).rejects.toThrow(message);
    }
    expect(await desk.edges()).toEqual([]);
  });

  test('a template is skipped in a folder, and refused by name', async () => {
    const desk = await importDesk();
    desk.save({
      good: eventLines(event(1)),
      template: eventLines(event(2, { eventTime: '{{ now }}', run: {} })),
    });
    expect((await desk.import()).reasons).toEqual({
      template: expect.stringContaining('no OpenLineage event'),
    });
    await expect(desk.import('template')).rejects.toThrow('template: no OpenLineage event in it is valid');
  });
});

test('a schema holds again from the first event after a stored one that differs', async () => {
  const describing = (day: number, column: string) =>
    event(day, {
      eventTime: `2020-01-0${day}T00:00:00Z`,
      outputs: [
        { namespace: 'unitycatalog', name: 'a.b.C', facets: { schema: { fields: [{ name: column }] } } },
      ],
    });
  const desk = await importDesk();
  desk.save({
    stored: eventLines(describing(2, 'other')),
    late: eventLines(...[1, 3, 4, 5].map((day) => describing(day, 'usual'))),
  });
  await desk.import('stored');
  await desk.import('late');
  const changes = "SELECT as_of FROM attribute WHERE name = 'reported_columns' ORDER BY as_of";
  expect(await selectFrom(desk.headwater.store.engine, changes)).toEqual(
    [1, 2, 3].map((day) => ({ as_of: Date.UTC(2020, 0, day) })),
  );
});
