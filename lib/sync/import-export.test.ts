import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { stringify } from 'csv-stringify/sync';
import { describe, expect, test } from 'vitest';
import { importDesk, lines } from '@/test/support/import-desk';

const HEADER =
  'source_table_full_name,source_column_name,target_table_full_name,target_column_name,event_time';
const FIRST = 'farm.raw.hives,mass,farm.clean.hives,größe,2026-03-05T14:30:00Z';
const SECOND = 'farm.raw.hives,"jar, ""large""",,,2026-03-05T14:30:00Z';
const CSV = lines(HEADER, FIRST, SECOND);
const TIME = Date.parse('2026-03-05T14:30:00Z');
const ROWS = [
  { source_table_full_name: 'farm.raw.hives', source_column_name: 'jar, "large"', event_time: TIME },
  {
    source_table_full_name: 'farm.raw.hives',
    source_column_name: 'mass',
    target_table_full_name: 'farm.clean.hives',
    target_column_name: 'größe',
    event_time: TIME,
  },
];
const RECORDS = ROWS.map((row) => ({ ...row, event_time: '2026-03-05T14:30:00.000Z' }));
const JSON_LINES = lines(...RECORDS.map((record) => JSON.stringify(record)));
const separated = (by: string) => CSV.replace(/,(?! )/g, by);
const NAMES = `'a.b.c' AS source_table_full_name, 'a.b.d' AS target_table_full_name`;
const withTimes = (times: string[]) =>
  stringify([
    ['source_table_full_name', 'target_table_full_name', 'event_time'],
    ...times.map((time) => ['a.b.c', 'a.b.d', time]),
  ]);

describe('a file as people and programs save it', () => {
  test.each<[string, string | Buffer]>([
    ['plain', CSV],
    ['semicolons', separated(';')],
    ['tabs', separated('\t')],
    ['a separator line', `sep=|\n${separated('|')}`],
    ['Windows line endings and a byte-order mark', `\uFEFF${CSV.replaceAll('\n', '\r\n')}`],
    ['mixed line endings', `${HEADER}\n${FIRST}\r\n${SECOND}`],
    ['gzip', gzipSync(CSV)],
    ['a title', lines('Lineage of the 5" pipes', 'statement_id', '', HEADER, FIRST, SECOND)],
    ['empty rows and a comment', lines(HEADER, ',,,,', FIRST, '  ', '# checked', ',', SECOND, '')],
    ['a code fence', `\`\`\`csv\n${CSV}\`\`\``],
    ['a repeated header', lines(HEADER, FIRST, `\uFEFF${HEADER}`, SECOND)],
    ['headings for people', lines(HEADER.replaceAll('_', ' ').toUpperCase(), FIRST, SECOND)],
    ['padded cells', separated('  ,   ')],
    ['null for missing', CSV.replace(',,,', ',null,NULL,')],
    ["Spark's quotes", lines(HEADER, FIRST, SECOND.replace('""large""', '\\"large\\"'))],
    ['JSON Lines without null keys', JSON_LINES],
    ['JSON Lines in gzip', gzipSync(JSON_LINES)],
    ['a JSON list', JSON.stringify(RECORDS, null, 2)],
    [
      'JSON with one name in parts',
      JSON_LINES.replace(
        '_full_name":"farm.raw.hives',
        '_catalog":"farm","source_table_schema":"raw","source_table_name":"hives',
      ),
    ],
    ['JSON in camel case', JSON_LINES.replace(/_(\w)/g, (_, letter) => letter.toUpperCase())],
  ])('%s', async (_, content) => {
    const desk = await importDesk();
    desk.save({ "bob's download [1]*": content });
    expect((await desk.import()).files).toMatchObject([{ format: 'lineage', records: 2 }]);
    expect(desk.staged('lineage')).toEqual(ROWS);
  });

  test('keys and escapes that first appear far into a file', async () => {
    const desk = await importDesk();
    desk.save({
      'a.json': `${JSON.stringify(RECORDS[0])}\n`.repeat(5000) + JSON.stringify(RECORDS[1]),
      'b.csv': lines(HEADER, ...Array(5000).fill(FIRST), SECOND.replace('""large""', '\\"large\\"')),
    });
    await desk.import('a.json');
    expect(desk.staged('lineage').at(-1)).toEqual(ROWS[1]);
    await desk.import('b.csv');
    expect(desk.staged('lineage')[0]).toEqual(ROWS[0]);
  });

  test('any column name survives CSV and JSON', async () => {
    const piece = fc.constantFrom(...'aZé.,;|"\'`\\\n#{ 名', '\\"x');
    const names = fc.sample(fc.array(piece, { maxLength: 6 }), { seed: 1, numRuns: 200 });
    const rows = names.map((name, at) => ({ ...RECORDS[1], source_column_name: `${at}${name.join('')}x` }));
    const desk = await importDesk();
    desk.save({ csv: stringify(rows, { header: true }), json: JSON.stringify(rows) });
    for (const file of ['csv', 'json']) {
      await desk.import(file);
      const read = desk.staged('lineage').map((row) => row.source_column_name);
      expect(read.sort()).toEqual(rows.map((row) => row.source_column_name).sort());
    }
  });
});

describe('values', () => {
  test('times in any spelling that has one meaning', async () => {
    const spellings = [
      '2026-03-25T14:30:00.000+0000',
      '2026-03-25 16:30:00+02',
      '2026-03-25T09:00:00-05:30',
      '2026-03-25 09:00:00 -05:30',
      '2026-03-25 14:30 UTC',
      '2026-03-25t14:30:00,000z',
      '2026/03/25 14:30:00',
      '25.03.2026 14:30',
      '25/03/2026 14:30',
      '3/25/2026 2:30:00 PM',
      '25-Mar-2026 14:30',
      'March 25, 2026, 2:30 pm',
      '1774449000',
      '1774449000.0',
      '1774449000000',
      '1774449000000000000',
    ];
    const desk = await importDesk();
    desk.save({ file: withTimes(spellings) });
    await desk.import();
    const expected = Date.parse('2026-03-25T14:30:00Z');
    expect(desk.staged('lineage').map((row) => row.event_time)).toEqual(spellings.map(() => expected));
  });

  test('times that would be a guess are refused, and nothing is stored', async () => {
    const desk = await importDesk();
    const unreadable = [
      '01/02/03',
      '2026-02-30',
      '2026-03-05 25:00',
      '2026-03-05 14:30 CET',
      '46086.6',
      'infinity',
    ];
    for (const time of unreadable) {
      desk.save({ 'a.csv': CSV, 'b.csv': withTimes([time]) });
      await expect(desk.import()).rejects.toThrow(`b.csv: event_time holds "${time}", which is not a time`);
    }
    desk.save({ 'b.csv': withTimes(['01/02/2024']) });
    await expect(desk.import()).rejects.toMatchObject({
      code: 'bad_input',
      message: expect.stringContaining('"01/02/2024", which could have the day or the month first'),
    });
    expect((await desk.headwater.store.head()).version).toBe(0);
  });

  test('names in parts, paths, ids and flags', async () => {
    const desk = await importDesk();
    desk.save({
      file: lines(
        'workspace_id,source_table_catalog,source_table_schema,source_table_name,target_path,event_time,direct_access',
        '007,Farm,raw,hives,s3://Apiary/a,2026-03-05 14:30:00,FALSE',
        '12.0,,,,s3://Apiary/b,2026-03-05 14:30:00,',
      ),
    });
    await desk.import();
    expect(desk.staged('lineage')).toEqual([
      {
        workspace_id: '007',
        source_table_full_name: 'Farm.raw.hives',
        target_path: 's3://Apiary/a',
        event_time: TIME,
        direct_access: false,
      },
      { workspace_id: '12', target_path: 's3://Apiary/b', event_time: TIME },
    ]);
  });

  test.each(['parquet', 'json', 'csv'])('a struct in %s names the reader', async (format) => {
    const desk = await importDesk();
    await desk.copy(
      'file',
      `SELECT 7 AS workspace_id, 'a.b.c' AS source_table_full_name, '' AS target_table_full_name,
         TIMESTAMPTZ '2026-03-05 15:30:00+01' AS event_time, {'genie_space_id': 'g1'} AS entity_metadata`,
      `FORMAT ${format}`,
    );
    await desk.import();
    expect(desk.staged('lineage')).toMatchObject([{ event_time: TIME }]);
    expect(await desk.edges()).toEqual(['read a.b.c -> genie://7/g1']);
  });

  test('Parquet files of different types are one table', async () => {
    const desk = await importDesk();
    await desk.copy(
      'a',
      `SELECT ${NAMES}, TIMESTAMP_NS '2026-03-05 14:30:00' AS event_time, 1 AS workspace_id`,
    );
    await desk.copy(
      'b',
      `SELECT ${NAMES}, TIMESTAMP '2026-03-05 14:30:00' AS event_time, '2' AS workspace_id`,
    );
    await desk.copy(
      'c',
      `SELECT ${NAMES}, '2026-03-05T16:30:00+02:00' AS event_time, 3.0::DOUBLE AS workspace_id`,
    );
    await desk.copy('workspace_id=4/d', `SELECT ${NAMES}, ${TIME} AS event_time, NULL AS direct_access`);
    await desk.import();
    expect(desk.staged('lineage')).toMatchObject(
      ['1', '2', '3', '4'].map((workspace_id) => ({ workspace_id, event_time: TIME })),
    );
  });
});

describe('a damaged file fails, even in a folder', () => {
  test.each<[string, string | Buffer, string]>([
    ['a short row', lines(HEADER, FIRST, 'a.b.c,x'), 'the header has 5 cells, but line 3 has 2'],
    ['a long row', lines('Title', HEADER, `${FIRST},x`), 'the header has 5 cells, but line 3 has 6'],
    ['an open quote', `${CSV}a.b.c,"x`, 'line 4 ends inside quotes'],
    [
      'no time',
      lines(HEADER, 'a.b.c,x,a.b.d,y,null'),
      'event_time has no value in the row: a.b.c, x, a.b.d, y',
    ],
    [
      'no time column',
      CSV.replace('event_time', 'when'),
      'looks like lineage, but lacks these columns: event_time',
    ],
    ['half a pair', CSV.replace('target_column_name', 'tgt'), 'lacks these columns: target_column_name'],
    [
      'no target',
      CSV.replace('target_table_full_name', 'tgt'),
      'lacks these columns: target_table_full_name',
    ],
    ['a doubled column', lines(`${HEADER},Event Time`, `${FIRST},`), 'has the column event_time twice'],
    [
      'a rounded id',
      lines(`${HEADER},workspace_id`, `${FIRST},2.17673E+15`),
      '"2.17673E+15", which is an id',
    ],
    ['a bad flag', lines(`${HEADER},direct_access`, `${FIRST},maybe`), 'direct_access holds "maybe"'],
    ['a bad struct', lines(`${HEADER},entity_metadata`, `${SECOND},{oops`), 'entity_metadata holds "{oops"'],
    [
      'a late bad byte',
      Buffer.from(`${HEADER}\n${'a.b.c,x,,,2026-03-05\n'.repeat(2e4)}a.b.c,é,,,2026-03-05`, 'latin1'),
      'Save it as UTF-8',
    ],
    ['a code page', Buffer.from(CSV, 'latin1'), 'Save it as UTF-8'],
    ['JSON in a code page', Buffer.from(JSON_LINES, 'latin1'), 'Save it as UTF-8'],
    ['cut gzip', gzipSync(CSV).subarray(0, 60), 'the gzip data is damaged or cut short'],
    ['cut JSON Lines', JSON_LINES.slice(0, -20), 'cut short: it ends at line 2'],
    ['a first record cut', JSON_LINES.slice(0, 80), 'cut short: it ends at line 1'],
    ['a list cut between items', `[${JSON.stringify(RECORDS[0])},`, 'its list is not closed'],
    ['a cut first line', JSON_LINES.slice(9), 'its records start on line 2'],
    ['a NUL', CSV.replace('mass', 'mass\0'), 'line 2 has a NUL character'],
    ['a placeholder', CSV.replace('farm.clean.hives', 'N/A'), '"N/A", which is not catalog.schema.table'],
    ['a record of another table', `${JSON_LINES}{"job_id": 1}`, 'event_time has no value'],
    ['no header', lines(FIRST, SECOND), 'it has no header row'],
    [
      'a table without a name',
      lines('table_catalog,table_schema,table_name', 'a,b,'),
      'table_name has no value',
    ],
  ])('%s', async (_, content, message) => {
    const desk = await importDesk();
    desk.save({ 'good.csv': CSV, 'part-0': content });
    const failure = await desk.import().catch((error) => error);
    expect(failure).toMatchObject({ code: 'bad_input', message: expect.stringContaining(message) });
    expect(failure.message).toContain(`${path.join(desk.folder, 'part-0')}: `);
    expect(await desk.edges()).toEqual([]);
  });

  test('Parquet without a time, cut short, or with a damaged page', async () => {
    const desk = await importDesk();
    await desk.copy('file', `SELECT ${NAMES}, NULL::TIMESTAMP AS event_time`);
    await expect(desk.import()).rejects.toThrow('file: event_time has no value in the row: a.b.c, a.b.d');

    await desk.copy('file', `SELECT ${NAMES}, now() AS event_time FROM range(100)`);
    const bytes = readFileSync(path.join(desk.folder, 'file'));
    desk.save({ file: bytes.subarray(0, -10) });
    await expect(desk.import()).rejects.toThrow('file: it is damaged Parquet');
    desk.save({ file: bytes.fill(0xff, 4, 24) });
    await expect(desk.import()).rejects.toThrow('file: it is damaged');
  });
});
