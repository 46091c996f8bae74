import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { EVIDENCE_QUESTIONS, type EvidenceName } from '@/lib/answers/shapes/personal-evidence';
import { importPaths } from '@/lib/sync/import';
import { checkStore } from '@/test/support/check-store';
import { showPlan, showReaders } from '@/test/support/evidence';
import { declare, writeExport } from '@/test/support/export-files';
import { atText, fullName, march, showEnd } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { runEvent } from '@/test/support/run-events';
import {
  dashboard,
  job,
  mask,
  notebook,
  ran,
  read,
  run,
  statementId,
  tables,
  tag,
  write,
} from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const by = (user: string, entity: object) => ({ ...entity, created_by: user });
const FORMULAS = ['=1+1', '+1', '-1', '@SUM(A1)', '\tx', '\r=x', 'a\r=b', 'a\n=b'];
const LIVE =
  `raw.people clean.people mart.both mart.hashed mart.counts mart.left mart.stage mart.blind mart.masked
  mart.ring_a mart.ring_b mart.scored mart.scores mart.phones mart.odd mart.unsure raw.notes`.split(/\s+/);

const facts = [
  tables(LIVE, { table_owner: 'crm' }),
  tables('mart.seen', { table_type: 'VIEW' }),
  tag('raw.people#email', 'class.email_address', ''),
  tag('raw.people#phone', 'pii', 'landline'),
  tag('mart.both#email', 'pii', 'nickname'),
  tag('raw.people', 'Purpose', 'Support'),
  tag('raw.people', 'Lawful Basis', 'Contract'),
  tag('raw.people', 'retention', '=2 years'),
  mask('mart.masked#email', 'hide'),
  declare('sources', [
    'postgres://db:5432/shop.public.users#mail -> raw.people#email',
    'kafka://bus:9092/joins => raw.people',
  ]),
  ...[1, 2].map((day) =>
    write(
      march(day),
      ['raw.people#email -> clean.people#email', 'raw.people#id -> clean.people#id'],
      by('etl', job('1')),
    ),
  ),
  write(march(2), 'clean.people#email -> mart.seen#email', { ...job('2'), target_type: 'VIEW' }),
  // Nearer by one way than by another.
  write(march(3), ['raw.people#email -> mart.both#email', 'mart.seen#email -> mart.both#email'], job('3')),
  ran(
    march(3),
    'CREATE OR REPLACE TABLE farm.mart.hashed AS SELECT sha2(email, 256) AS digest FROM farm.clean.people',
    'clean.people#email -> mart.hashed#digest',
    job('4'),
  ),
  ran(
    march(3),
    'CREATE OR REPLACE TABLE farm.mart.counts AS SELECT count(email) AS n FROM farm.clean.people',
    'clean.people#email -> mart.counts#n',
    job('4'),
  ),
  run('REPLACE', march(3), 'clean.people#email -> mart.stage#x', job('5')),
  run('INSERT', march(4), 'mart.stage#x -> mart.left#x', job('5')),
  run('REPLACE', march(5), 'raw.notes#x -> mart.stage#x', job('5')),
  write(march(6), 'mart.left#x -> s3://farm/old#x', job('10')),
  write(march(3), 'mart.both => mart.blind', by('script', job('6'))),
  write(march(3), 'mart.both#email -> mart.masked#email', job('6')),
  write(
    march(3),
    ['mart.both#email -> mart.ring_a#e', 'mart.ring_a#e -> mart.ring_b#e', 'mart.ring_b#e -> mart.ring_a#e'],
    job('7'),
  ),
  // These two feed each other, but the identifier goes one way.
  write(
    march(3),
    ['mart.both#email -> mart.scored#e', 'mart.scored#e -> mart.scores#e', 'mart.scores#n -> mart.scored#n'],
    job('7'),
  ),
  write(march(3), ['mart.both#email -> vault.hr.copy#e', 'vault.hr.copy#e -> s3://farm/out#e'], job('8')),
  write(march(3), ['raw.people#phone -> mart.phones#p', 'raw.people#phone -> mart.dropped#p'], job('9')),
  write(
    march(3),
    FORMULAS.map((name) => `mart.phones#p -> mart.odd#\`${name}\``),
    job('9'),
  ),
  write(march(3), 'mart.phones#p -> mart.unsure#p', job('9')),
  runEvent(march(6), 'mart.phones#p -> s3://farm/calls#p', { job: 'dialer' }),
  read(march(6), 'mart.both#email', by('sales', dashboard('1'))),
  read(march(6), 'mart.counts#n', by('sales', dashboard('2'))),
  read(march(10, 9), ['raw.people#id'], by('support', notebook('1'))),
  ...[march(10, 10), march(10, 11), march(12)].map((at) =>
    read(at, 'raw.people#email', by('support', notebook('1'))),
  ),
  read(march(11), 'raw.people#id', by('support', notebook('1'))),
  read(march(11), 'raw.people', by('tool', notebook('2'))),
  read(march(11), 'mart.dropped#p', by('support', notebook('1'))),
  ...['one', 'two'].map((user) =>
    read(march(13), ['raw.people#email', 'vault.hr.copy#e'], by(user, notebook('3'))),
  ),
];

const at = atText(march(25));
const EMAIL = fullName('clean.people#email');
const analyst = restrictedTo(['farm']);
let headwater: Headwater;
beforeAll(async () => void ({ headwater } = await checkStore(facts)));
afterAll(() => headwater.close());

describe('the record', () => {
  const entry = async (table: string, more = {}, viewer = undefined as typeof analyst | undefined) =>
    (await headwater.ask('pii-record', { node: fullName(table), at, ...more }, viewer)).rows[0];

  test('says what a dataset holds, where from and to whom, and leaves blank what nobody stated', async () => {
    expect(await entry('raw.people')).toMatchObject({
      owner: 'crm',
      classes: ['email_address', 'landline'],
      possible_classes: [],
      columns: { tagged: ['email', 'phone'], inherited: [] },
      sources: { names: ['kafka://bus:9092/joins', 'postgres://db:5432/shop.public.users'] },
      recipients: {
        systems: { names: ['vault'] },
        consumers: { names: ['Dashboard 1 (dashboard://farm/1)'] },
        exports: { names: ['s3://farm/calls', 's3://farm/out'] },
      },
      purpose: 'Support',
      legal_basis: 'Contract',
      retention: '=2 years',
      data_subjects: null,
      controller: null,
      transfers: null,
    });
    expect((await entry('raw.people', { class: 'landline' })).recipients.exports.names).toEqual([
      's3://farm/calls',
    ]);
    expect((await entry('mart.scored')).sources.names).toEqual(['farm.mart.both']);
    expect(await entry('mart.left')).toMatchObject({
      columns: { residual: ['x'] },
      recipients: { exports: { names: ['s3://farm/old'] } },
    });
    expect((await entry('mart.blind')).possible_classes).toEqual(['email_address', 'nickname']);
    expect(await entry('mart.counts')).toBeUndefined();
  });

  test('tells a mask from a hash', async () => {
    expect((await entry('mart.masked')).protection).toEqual({
      column_mask: ['email'],
      hashed: [],
      steward: [],
    });
    expect((await entry('mart.hashed')).protection).toEqual({
      column_mask: [],
      hashed: ['digest'],
      steward: [],
    });
  });

  test('names nothing that is hidden, and says that the view is restricted', async () => {
    const { sources, recipients } = await entry('raw.people', {}, analyst);
    expect([sources.names, recipients.systems.names, recipients.exports.names]).toEqual([
      ['(hidden)'],
      ['(hidden)'],
      [],
    ]);
    expect((await headwater.ask('pii-record', { limit: 0 }, analyst)).restricted).toBe(true);
  });

  test("takes a steward's word over a tag, from when it was given", async () => {
    await headwater.statePurpose({ dataset: fullName('raw.people'), purpose: 'Billing' });
    expect(await entry('raw.people', { at: undefined })).toMatchObject({
      purpose: 'Billing',
      legal_basis: 'Contract',
    });
    expect(await entry('raw.people')).toMatchObject({ purpose: 'Support' });
  });
});

describe('the erasure plan', () => {
  const plan = async (node: string, more = {}) =>
    showPlan(await headwater.ask('pii-erasure', { node: fullName(node), at, ...more }));

  test('lists each stored copy after all that feed it, and neither a view nor a count', async () => {
    expect(await plan('clean.people#email')).toEqual([
      '1 kafka://bus:9092/joins possible_source',
      '1 postgres://db:5432/shop.public.users#mail source',
      '2 raw.people#email source',
      '3 clean.people#email identifier',
      '4 mart.both#email copy',
      '4 mart.hashed#digest copy hashed',
      '4 mart.left#x residual',
      '5 mart.blind possible',
      '5 mart.masked#email copy',
      '5 mart.ring_a#e copy cycle 1',
      '5 mart.ring_b#e copy cycle 1',
      '5 mart.scored#e copy',
      '5 s3://farm/old#x residual',
      '5 vault.hr.copy#e copy',
      '6 mart.scores#e copy',
      '6 s3://farm/out#e copy',
    ]);
  });

  test('goes back through a hash, and not through a count', async () => {
    expect(await plan('mart.hashed#digest')).toContain('2 raw.people#email source hashed');
    expect(await plan('mart.counts#n')).toEqual(['1 mart.counts#n identifier']);
  });

  test('counts hidden copies in their places', async () => {
    const answer = await headwater.ask('pii-erasure', { node: EMAIL, at }, analyst);
    expect(showPlan(answer).filter((row) => row.endsWith('hidden'))).toEqual([
      '1 Hidden outside table hidden',
      '1 Hidden topic hidden',
      '5 Hidden path hidden',
      '5 Hidden table hidden',
      '6 Hidden path hidden',
    ]);
    expect(answer.summary).toContain('Hidden from you: 5, so this plan is not complete.');
    expect(JSON.stringify(answer)).not.toMatch(/vault|postgres|hidden-/);
    expect(answer.rows[0]).toMatchObject({ relation: 'hidden', hashed: null });
  });

  test('ends at an anonymised column, in both directions', async () => {
    const now = { at: undefined };
    expect(await plan('mart.phones#p', now)).toContainEqual(expect.stringContaining('mart.unsure#p'));
    await headwater.decide({
      verdict: 'anonymised',
      columns: [fullName('mart.unsure#p')],
      reason: 'Area code',
    });
    expect(await plan('mart.phones#p', now)).not.toContainEqual(expect.stringContaining('mart.unsure#p'));
    expect(await plan('mart.unsure#p', now)).toEqual(['1 mart.unsure#p identifier']);
  });

  test('names the sources that have made copies which it lacks', async () => {
    const forks = async (node: string, viewer?: typeof analyst) =>
      (await headwater.ask('pii-erasure', { node: fullName(node), at }, viewer)).gaps.find(
        ({ kind }) => kind === 'other_copies',
      );
    expect((await forks('mart.phones#p'))?.examples).toEqual([
      { source: 'farm.raw.people.phone', target: null },
    ]);
    expect(await forks('clean.people#email')).toBeUndefined();
    expect(await forks('mart.phones#p', restrictedTo(['farm.mart']))).toBeUndefined();
  });

  test('takes only a column', async () => {
    await expect(plan('raw.people')).rejects.toThrow(/is not a column/);
  });
});

describe('readers', () => {
  const readers = (more: object, viewer?: typeof analyst) =>
    headwater.ask('pii-readers', { at, ...more }, viewer);

  test('are those who named the class or no column, also before it was tagged', async () => {
    const answer = await readers({ class: 'email_address', from: '2026-03-10', to: '2026-03-12' });
    expect(showReaders(answer)).toEqual([
      'raw.people#email Notebook 1 support 2d',
      'raw.people? Notebook 2 tool 1d',
    ]);
    expect(answer.rows[0]).toMatchObject({
      first: atText(march(10, 10)),
      last: atText(march(12)),
      wrote: false,
    });
  });

  test('include writes, but neither declarations nor views', async () => {
    const early = { class: 'email_address', to: '2026-03-02' };
    expect(showReaders(await readers(early))).toEqual(['raw.people#email Job 1 etl 2d']);
    expect(showReaders(await readers({ node: fullName('mart.both') }))).toContain(
      'mart.both? Job 6 script 1d',
    );
  });

  test('count each repeat of a write, and one that came in two batches on the day it began', async () => {
    const copy = (day: number, more = {}) =>
      write(march(day), 'raw.people#email -> mart.mail#to', by('etl', { ...job('1'), ...more }));
    const { headwater: own } = await checkStore([
      tag('raw.people#email', 'class.email_address', ''),
      ...[1, 2].map((day) => copy(day)),
      copy(4, statementId('long')),
    ]);
    const folder = mkdtempSync(path.join(tmpdir(), 'headwater-readers-'));
    onTestFinished(async () => {
      await own.close();
      rmSync(folder, { recursive: true });
    });
    writeExport(folder, copy(5, statementId('long')));
    await importPaths(own.store, [folder], { asOf: march(20) });
    await own.refresh();
    expect((await own.ask('pii-readers', { at })).rows).toMatchObject([
      { user: 'etl', days: 3, first: atText(march(1)), last: atText(march(5)) },
    ]);
  });

  test('list an OpenLineage run once, and a table that has been dropped since', async () => {
    expect(showReaders(await readers({ class: 'landline', from: '2026-03-06' }))).toEqual([
      'mart.dropped#p Notebook 1 support 1d',
      'mart.phones#p dialer null 1d',
      'raw.people? Notebook 2 tool 1d',
    ]);
  });

  test('say of a hidden process neither who ran it nor how many did', async () => {
    expect(showReaders(await readers({ from: '2026-03-13' }, analyst))).toEqual([
      'raw.people#email Hidden notebook null 1d',
    ]);
  });

  test('are read once for all their pages, and never for another viewer', async () => {
    const statements = vi.spyOn(headwater.store.engine, 'rows');
    onTestFinished(() => statements.mockRestore());
    const page = (offset: number, viewer?: typeof analyst) =>
      readers({ at: undefined, from: '2026-03-10', offset, limit: 1 }, viewer);
    const readings = () =>
      statements.mock.calls.filter(([sql]) => JSON.stringify(sql).includes('AS is_blind')).length;
    const [first, second] = [await page(0), await page(1)];
    expect(second.rows).not.toEqual(first.rows);
    expect(readings()).toBe(1);
    await page(0, analyst);
    expect(readings()).toBe(2);
  });

  test('say when the period starts before the log of reads', async () => {
    const gaps = async (from: string) => (await readers({ from })).gaps.map(({ message }) => message).join();
    expect(await gaps('2026-03-05')).toContain('on record only from 2026-03-06');
    expect(await gaps('2026-03-06')).not.toContain('on record');
  });

  test('refuse a period that ends before it starts', async () => {
    await expect(readers({ from: '2026-03-09', to: '2026-03-08' })).rejects.toThrow('must not be after to');
    await expect(readers({ from: '2026-04-01' })).rejects.toThrow('must not be after at');
  });
});

test.for(['pii-record', 'pii-readers', 'pii-tags'] as const)('%s tells of a misspelt class', async (name) => {
  expect(await headwater.export(name, { at, class: 'email' }, 'csv')).toMatch(
    /gap: Nothing that you can see has the class `email`. The classes are .*`email_address`/,
  );
});

test('tags are for inherited columns of Unity Catalog, and keep the classes that a column has', async () => {
  const { rows, summary } = await headwater.ask('pii-tags', { at, class: 'email_address' });
  expect(rows.map(({ dataset }) => showEnd(dataset)).join(' ')).toBe(
    'clean.people mart.both mart.ring_a mart.ring_b mart.scored mart.scores mart.seen vault.hr.copy',
  );
  expect(rows[1].statement).toContain("`email` SET TAGS ('class.email_address' = '', 'pii' = 'nickname');");
  expect(summary).toMatch(/^8 columns to tag.*: 1\.$/);
});

describe.each(Object.keys(EVIDENCE_QUESTIONS) as EvidenceName[])('%s as a file', (name) => {
  const input = { at, ...(name === 'pii-erasure' && { node: fullName('raw.people#phone') }) };
  const formats = ['csv', 'json', 'markdown', ...(name === 'pii-tags' ? (['sql'] as const) : [])] as const;

  test('passes the documented check, until a letter of it changes', async () => {
    const [command] = /^.*sha256sum.*$/m.exec(readFileSync('docs/evidence.md', 'utf8'))!;
    const folder = mkdtempSync(path.join(tmpdir(), 'headwater-evidence-'));
    function check(text: string) {
      const FILE = path.join(folder, 'evidence');
      writeFileSync(FILE, text);
      return spawnSync('sh', ['-c', command], {
        env: { ...process.env, FILE },
        encoding: 'utf8',
      }).stdout.trim();
    }
    for (const format of formats) {
      const text = await headwater.export(name, input, format);
      expect(text).toMatch(/2026-03-25T12:00.*coverage|coverage.*2026-03-25T12:00/s);
      expect([check(text), check(text.replace('2026-03-25', '2026-03-26'))]).toEqual(['intact', 'CHANGED']);
    }
    rmSync(folder, { recursive: true });
  });

  test('is the answer, page by page, and as CSV a plain table without a formula', async () => {
    const whole = EVIDENCE_QUESTIONS[name].output.parse(
      JSON.parse(await headwater.export(name, input, 'json')),
    );
    const page = await headwater.ask(name, { ...input, offset: 2, limit: 3 });
    expect(page).toMatchObject({ total: whole.rows.length, listed: 3, rows: whole.rows.slice(2, 5) });
    const text = await headwater.export(name, input, 'csv');
    const rows = parse<Record<string, string>>(text, { columns: true, record_delimiter: ['\n', '\r'] });
    expect(rows.filter(({ about }) => about === '')).toHaveLength(whole.total);
    expect(rows.flatMap(Object.values).filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
    if (name === 'pii-erasure')
      expect(rows.map(({ column }) => column)).toEqual(
        expect.arrayContaining(FORMULAS.map((text) => (text.startsWith('a') ? text : `'${text}`))),
      );
  });
});

test('another store with the same facts, and a later one, gives the same hashes', async () => {
  const later = write(march(28), 'raw.people#email -> aaa.b.c#email');
  const other = (await checkStore([later, ...facts.toReversed()])).headwater;
  for (const name of Object.keys(EVIDENCE_QUESTIONS) as EvidenceName[]) {
    const input = { at, ...(name === 'pii-erasure' && { node: EMAIL }) };
    const [first, second] = await Promise.all(
      [headwater, other].map((store) => store.export(name, input, 'json')),
    );
    expect({ ...JSON.parse(first), data: null }).toEqual({ ...JSON.parse(second), data: null });
  }
  await other.close();
});
