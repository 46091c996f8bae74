import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { AuditLog } from '@/lib/access/audit-log';
import type { Viewer } from '@/lib/access/viewer';
import { importPaths } from '@/lib/sync/import';
import { checkStore } from '@/test/support/check-store';
import { declareAlias, type Fact, writeExport } from '@/test/support/export-files';
import { atText, fullName, march, showEnd } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { renamedFrom, runEvent } from '@/test/support/run-events';
import { classified, columns, dashboard, job, ran, read, run, tag, write } from '@/test/support/system-rows';
import { anonymous, restrictedTo } from '@/test/support/viewers';

const PEOPLE = 'farm.raw.people';
const made = (day: number, table: string, select: string) =>
  ran(march(day), `CREATE OR REPLACE TABLE farm.${table} AS SELECT ${select}`, `raw.people => ${table}`);
const wide = Array.from({ length: 1001 }, (_, place) => `c${place}`);

const BEFORE = [
  columns('raw.people', ['id', 'email', 'town']),
  tag('raw.people#email', 'class.email_address', ''),
  ...['rerun', 'moved', 'hopped', 'pried', 'old_name'].map((table) =>
    run('REPLACE', march(1), `raw.people#email -> job.${table}#x`),
  ),
  write(march(1), 's3://farm/people#email -> job.aliased#x'),
  write(march(1), 'job.moved#x -> job.below#x'),
  made(1, 'sql.cut', `left(email, 1) AS x, upper(email) AS other FROM ${PEOPLE}`),
  made(1, 'sql.hashed', `sha2(email, 256) AS x FROM ${PEOPLE}`),
  made(1, 'sql.tidied', `left(email, 1) AS x, town AS other FROM ${PEOPLE}`),
  made(1, 'use.joined', `p.id FROM ${PEOPLE} p JOIN farm.sql.cut c ON p.email = c.x WHERE town = 'Ely'`),
  made(1, 'use.grouped', `count(*) AS n FROM ${PEOPLE} WHERE email LIKE '%a' GROUP BY email`),
  runEvent(march(1), 'raw.people#email ~> vault.hr.staff'),
  columns('vault.hr.staff', ['phone', 'ssn']),
  columns('form.entries', ['id', 'homePhone', 'first_name', 'fax', 'email_sent_count', 'dob']),
  write(march(1), 'raw.people#email -> form.copies#email'),
  tag('raw.keys#digest', 'class.email_address', ''),
  write(march(1), 'raw.keys#digest -> form.copies#digest'),
  columns('form.mixed', ['a', 'b', 'c']),
  tag('form.mixed#b', 'pii', 'true'),
  classified('form.unlisted#note', 'class.name'),
  columns('form.wide', wide),
  read(march(1), 'raw.people#email', dashboard('7')),
];

const AFTER = [
  run('REPLACE', march(25), ['raw.people#email -> job.rerun#x', 'raw.people#town -> job.rerun#y'], job('2')),
  run('REPLACE', march(25), ['raw.people#email -> job.moved#x', 'raw.people#town -> job.moved#x']),
  write(march(25), 'raw.forms => job.hopped', job('3')),
  write(march(25), 'vault.hr.staff#phone -> job.pried#x', job('4')),
  runEvent(march(25), [], { outputs: ['job.new_name'], facets: renamedFrom('job.old_name') }),
  declareAlias('s3://farm/people', 'raw.people'),
  made(25, 'sql.cut', `left(email, 1) || email AS x, upper(email) AS other FROM ${PEOPLE}`),
  made(25, 'sql.hashed', `email AS x FROM ${PEOPLE}`),
  made(25, 'sql.tidied', `LEFT( p.email, 1 ) AS x, lower(p.town) AS other FROM ${PEOPLE} p`),
  columns('form.entries', ['id', 'homePhone', 'first_name', 'email_sent_count', 'dob']),
];

const DECIDED = [
  ...['rerun', 'moved', 'hopped', 'pried', 'old_name', 'aliased'].map((table) => `job.${table}#x`),
  ...['sql.cut#x', 'sql.cut#other', 'sql.hashed#x', 'sql.tidied#x'],
];

let headwater: Headwater;
const steward = restrictedTo(['farm']);

const decide = (verdict: string, names: string[], more: object = {}, viewer?: Viewer) =>
  headwater.decide({ verdict, columns: names.map(fullName), reason: 'Checked', ...more }, viewer);

async function statusOf(column: string, at?: number) {
  const { findings } = await headwater.ask('pii', { node: fullName(column), at: atText(at) });
  return findings[0]?.status;
}

async function due(input: object = {}, viewer?: Viewer) {
  const { decisions } = await headwater.ask('pii-decisions', { due: true, ...input }, viewer);
  return Object.fromEntries(
    decisions.map(({ dataset, column, changes }) => [showEnd(dataset, column), changes]),
  );
}

async function suggested(input: object = {}, viewer?: Viewer) {
  const { suggestions } = await headwater.ask('pii-suggestions', input, viewer);
  return suggestions.map((each) => `${showEnd(each.dataset, each.column)} ${each.class}`);
}

async function importOn(day: number, facts: Fact[][]) {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-stewards-'));
  writeExport(folder, facts.flat());
  await importPaths(headwater.store, [folder], { asOf: march(day) });
  rmSync(folder, { recursive: true });
  await headwater.refresh();
}

beforeAll(async () => {
  ({ headwater } = await checkStore(BEFORE));
  vi.useFakeTimers({ toFake: ['Date'], now: march(22) });
  await decide('anonymised', DECIDED).finally(() => vi.useRealTimers());
  await importOn(25, AFTER);
});
afterAll(() => headwater.close());

describe('a decision', () => {
  test('is due once its own derivation changes, and not for a re-run, alias, layout or other column', async () => {
    expect(await due({ at: atText(march(24)) })).toEqual({});
    expect(await due()).toEqual({
      'job.hopped#x': ['Its table is now fed by `farm.raw.forms` through unknown columns.'],
      'job.moved#x': ['It now takes `farm.raw.people.town`, in an unknown way.'],
      'job.pried#x': ['It now takes `vault.hr.staff.phone`, in an unknown way.'],
      'sql.cut#x': ['Its SQL expression has changed.'],
      'sql.hashed#x': [
        'It now takes `farm.raw.people.email` copied, and no longer masked.',
        'Its SQL expression has changed.',
      ],
    });
    expect((await headwater.ask('pii-decisions', { node: 'farm.job.new_name.x' })).decisions).toMatchObject([
      { dataset: 'farm.job.new_name', state: 'standing', by: 'test', text: 'Checked' },
    ]);
  });

  test('names no hidden source among the changes', async () => {
    expect(anonymous(await due({ node: 'farm.job.pried' }, steward))).toEqual({
      'job.pried#x': ['What it takes from `?.?` has changed.'],
    });
  });

  test('has effect from when it is made until it is due, and again once it is made anew', async () => {
    const statuses = [21, 23, 26].map((day) => statusOf('job.below#x', march(day)));
    expect(await Promise.all(statuses)).toEqual(['inherited', undefined, 'inherited']);
    await decide('protected', ['job.moved#X']);
    expect(await statusOf('job.below#x')).toBe('protected');
    await decide('withdraw', ['job.moved']);
    expect(await statusOf('job.below#x')).toBe('inherited');

    const { decisions, total } = await headwater.ask('pii-decisions', { node: 'farm.job.moved.x' });
    expect(decisions.map(({ verdict, state }) => `${verdict} ${state}`)).toEqual([
      'withdraw ended',
      'protected ended',
      'anonymised ended',
    ]);
    expect(total).toEqual({ standing: 0, due: 0 });
  });

  test('protects a tagged column and its copies, and leaves it tagged', async () => {
    await expect(decide('protected', ['raw.keys'])).rejects.toThrow('Every column there is tagged');
    await decide('protected', ['raw.keys#digest']);
    const { findings } = await headwater.ask('pii', { node: 'farm.raw.keys.digest' });
    expect(findings).toMatchObject([{ status: 'tagged', raw: [] }]);
    expect(await statusOf('form.copies#digest')).toBe('protected');
    await decide('withdraw', ['raw.keys#digest']);
    expect(await statusOf('form.copies#digest')).toBe('inherited');
  });

  test('on a whole table leaves out what is tagged, and is audited column by column', async () => {
    expect(await decide('not_personal', ['form.mixed', 'form.mixed#a'], { reason: 'Codes' })).toMatchObject({
      decided: ['farm.form.mixed.a', 'farm.form.mixed.c'],
      tagged: ['farm.form.mixed.b'],
    });
    const entries = await new AuditLog(headwater.store.engine).search({ text: 'form.mixed', limit: 9 });
    expect(entries.map(({ action, subject, detail }) => `${action} ${subject} ${detail}`).sort()).toEqual([
      'decide farm.form.mixed.a not_personal: Codes',
      'decide farm.form.mixed.c not_personal: Codes',
    ]);
  });

  test('can overrule the classification of a column that has no lineage, and be withdrawn', async () => {
    const listed = async () => (await headwater.ask('pii', { filter: 'unlisted' })).findings.length;
    await decide('not_personal', ['form.unlisted#note']);
    expect(await listed()).toBe(0);
    await decide('withdraw', ['form.unlisted#note']);
    expect(await listed()).toBe(1);
  });

  test.each([
    [
      'anonymised',
      'farm.raw.people.email',
      {},
      'is tagged as personal data, and no decision sets a tag aside',
    ],
    ['anonymised', 'farm.raw.people.town.part', {}, 'about a whole column'],
    ['anonymised', 'farm.raw.people.nope', {}, 'No column "nope"'],
    ['anonymised', 'dashboard://farm/7', {}, 'is not a dataset'],
    ['anonymised', 'farm.raw.forms', {}, 'No column of farm.raw.forms is known'],
    ['anonymised', 'farm.form.wide', {}, 'at most 1,000 columns'],
    ['anonymised', 'farm.raw.people.id', { reason: ' ' }, 'reason: is required'],
    ['anonymised', 'farm.raw.people.id', { reason: 'a\0' }, 'control characters'],
    ['anonymised', 'farm.raw.people.id', { classes: ['name'] }, 'only personal takes any'],
    ['personal', 'farm.raw.people.id', { classes: ['a\x1fb'] }, 'must be one name'],
    ['personal', 'farm.raw.people.id', {}, 'suggests no class'],
    ['withdraw', 'farm.raw.people.id', {}, 'has no decision to withdraw'],
  ])('%s on %s with %j is refused whole', async (verdict, name, more, message) => {
    const before = await headwater.store.head();
    const sound = verdict === 'personal' ? 'farm.form.copies.email' : 'farm.job.rerun.x';
    const input = { verdict, columns: [sound, name], reason: 'Checked', ...more };
    await expect(async () => headwater.decide(input)).rejects.toThrow(message);
    expect(await headwater.store.head()).toEqual(before);
  });

  test('may not add more classes than an audit follows', async () => {
    const kinds = (column: number) => Array.from({ length: 20 }, (_, place) => `kind_${column}_${place}`);
    const add = (column: number) => decide('personal', [`form.wide#c${column}`], { classes: kinds(column) });
    for (let column = 0; column < 12; column++) await add(column);
    await expect(add(12)).rejects.toThrow('at most 256 classes');
    expect((await decide('withdraw', ['form.wide'])).decided).toHaveLength(12);
  });

  test('on what is hidden is refused as on what is unknown, and one by another is not shown', async () => {
    await decide('personal', ['vault.hr.staff#ssn']);
    await headwater.statePurpose({ dataset: 'vault.hr.staff', purpose: 'Payroll' });
    for (const name of ['vault.hr.staff.ssn', 'vault.hr.nobody.ssn'])
      await expect(decide('not_personal', [name], {}, steward)).rejects.toThrow(
        `Nothing is known as "${name}".`,
      );
    const [all, own] = await Promise.all(
      [undefined, steward].map((who) => headwater.ask('pii-decisions', {}, who)),
    );
    expect([all.matched - own.matched, all.total.standing - own.total.standing]).toEqual([2, 1]);
    expect(JSON.stringify(own)).not.toMatch(/vault|ssn|Payroll/);
  });
});

test('a purpose and a legal basis are stated and taken back one by one', async () => {
  await headwater.statePurpose({ dataset: PEOPLE, purpose: 'Orders', legal_basis: 'Contract' });
  await headwater.statePurpose({ dataset: 's3://farm/people', purpose: '' });
  const { decisions } = await headwater.ask('pii-decisions', { node: PEOPLE });
  expect(decisions.map(({ verdict, text, state }) => [verdict, text, state])).toEqual([
    ['purpose', '', 'ended'],
    ['legal_basis', 'Contract', 'standing'],
    ['purpose', 'Orders', 'ended'],
  ]);
  await expect(headwater.statePurpose({ dataset: `${PEOPLE}.id`, purpose: 'x' })).rejects.toThrow(
    'is a column',
  );
});

test('names are offered unless they are findings, dropped, hidden or decided', async () => {
  const live = [
    'form.entries#dob date_of_birth',
    'form.entries#first_name name',
    'form.entries#homePhone phone_number',
  ];
  expect(await suggested({}, steward)).toEqual(live);
  expect(await suggested({ limit: 2, offset: 2 })).toEqual([live[2], 'vault.hr.staff#phone phone_number']);
  expect(await suggested({ at: atText(march(21)), class: 'Class.Phone_Number', filter: 'ENTRIES' })).toEqual([
    'form.entries#fax phone_number',
    live[2],
  ]);

  await decide('personal', ['form.entries#first_name', 'form.entries#homePhone']);
  await decide('not_personal', ['form.entries#dob']);
  expect(await suggested({ node: 'farm.form.entries' })).toEqual([]);
  expect((await headwater.ask('pii', { node: 'farm.form.entries' })).findings).toMatchObject([
    { column: 'first_name', status: 'tagged', classes: ['name'] },
    { column: 'homePhone', status: 'tagged', classes: ['phone_number'] },
  ]);
});

test.for(['pii-decisions', 'pii-suggestions'] as const)('%s says when it is not the whole', async (name) => {
  const kinds = async (viewer?: Viewer) =>
    (await headwater.ask(name, {}, viewer)).gaps.map(({ kind }) => kind);
  expect(await kinds(steward)).toContain('hidden');
  expect(await kinds()).not.toContain('hidden');
});

test('joins, filters and groups on personal columns are listed, and a hidden target tells no more than that', async () => {
  const uses = async (input: object, viewer?: Viewer) =>
    anonymous(await headwater.ask('pii-uses', input, viewer)).uses.map(
      ({ dataset, column, target, uses }) => `${showEnd(dataset, column)} ${showEnd(target.name)} ${uses}`,
    );
  const ofEmail = ['raw.people#email use.grouped filter,group', 'raw.people#email use.joined join'];
  expect(await uses({})).toEqual([
    ...ofEmail,
    'raw.people#email vault.hr.staff join',
    'sql.cut#x use.joined join',
  ]);
  expect(await uses({ node: `${PEOPLE}.email` }, steward)).toEqual([...ofEmail, 'raw.people#email ? ']);
  expect(await uses({ limit: 1, offset: 3 })).toEqual(['sql.cut#x use.joined join']);
  expect(await uses({ node: `${PEOPLE}.town` })).toEqual([]);
  expect(await uses({ class: 'name' })).toEqual([]);
});
