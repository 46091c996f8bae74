import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { unrestricted } from '@/lib/access/viewer';
import { formatName } from '@/lib/model/names';
import { DAY, formatTime } from '@/lib/model/time';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { rowCounts } from '@/test/support/row-counts';
import { HOME_METASTORE, job, tables, tag, write } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const HEADER = 'source_dataset,source_column,target_dataset,target_column,Author,Reason';
const [TOPIC, SAAS, MODEL] = ['kafka://bus:9092/signups', 'salesforce://acme/Contact', 'model://risk/churn'];
const FOUR_KINDS = [
  `${SAAS},Email,${TOPIC},email,Ana,Outbound messages`,
  `${TOPIC},email,farm.raw.people,email,Ben,Kafka Connect`,
  'farm.raw.people,email,farm.mart.scores,domain,Ana,=the UDF domain_of',
  'farm.raw.people,age,farm.mart.scores,band,,',
  `farm.mart.scores,domain,${MODEL},,Cy,A feature`,
];

const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'headwater-declaring-')));
let service: Service;
let ana: Desk, ben: Desk, steward: Desk;

function save(name: string, ...lines: string[]) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `${lines.join('\n')}\n`);
  return file;
}

beforeAll(async () => {
  const settings = readSettings(
    { HEADWATER_METASTORE: HOME_METASTORE, HEADWATER_RETENTION_DAYS: '100' },
    path.join(folder, 'data'),
  );
  service = await Service.open(settings, console.warn);
  [ana, ben] = ['ana', 'ben'].map((name) => new Desk(service, unrestricted(name, 'owner')));
  steward = new Desk(service, { ...restrictedTo(['farm']), roles: ['steward'] });
  const facts = [
    // Repeated, so that there is something to prune.
    ...[1, 2, 3, 4, 5, 6].map((day) =>
      write(march(day), 'vault.hr.pay#salary -> mart.costs#total', job('pay', `run${day}`)),
    ),
    write(march(1), 'raw.lands', { ...job('lands'), target_path: 's3://farm/lands' }),
    tables(['raw.people', 'raw.lands', 'mart.scores', 'mart.costs']),
    tag('raw.people#email', 'class.email_address', ''),
  ];
  writeExport(path.join(folder, 'export'), facts.flat());
  await ana.import([path.join(folder, 'export'), save('edges.csv', HEADER, ...FOUR_KINDS)], {
    under: folder,
    asOf: march(2),
  });
});

afterEach(() => void vi.useRealTimers());

afterAll(async () => {
  await service.close();
  rmSync(folder, { recursive: true });
});

const reached = async (node: string, at?: string) =>
  (await ana.ask('trace', { node, direction: 'down', at })).nodes.map(({ dataset, column }) =>
    formatName(dataset, column),
  );

describe('a declared file', () => {
  test('is followed from a SaaS source through a topic and a function to a model', async () => {
    const node = formatName(SAAS, 'Email');
    const columns = [formatName(TOPIC, 'email'), 'farm.raw.people.email', 'farm.mart.scores.domain'];
    expect(await reached(node)).toEqual(columns);
    const impact = await ana.ask('impact', { node, change: 'drop' });
    expect(impact.affected.map(({ dataset }) => dataset)).toEqual(
      expect.arrayContaining([TOPIC, 'farm.raw.people', 'farm.mart.scores']),
    );
    expect(impact.consumers).toMatchObject([{ name: MODEL, kind: 'model' }]);
    const pii = await ana.ask('pii', {});
    expect(pii.findings).toContainEqual(
      expect.objectContaining({ dataset: 'farm.mart.scores', column: 'domain' }),
    );
    expect(pii.consumers).toMatchObject([{ name: MODEL }]);
  });

  test("gives each edge its own row's author and reason", async () => {
    const declaredOf = async (source: string, target: string) =>
      (await ana.ask('evidence', { source, target })).evidence[0].declared;
    const udf = { author: 'Ana', reason: '=the UDF domain_of' };
    expect(await declaredOf('farm.raw.people.email', 'farm.mart.scores.domain')).toEqual({
      imported_by: 'ana',
      notes: [udf],
    });
    expect(await declaredOf('farm.raw.people.age', 'farm.mart.scores.band')).toMatchObject({ notes: [] });
    expect(await declaredOf('farm.mart.scores.domain', MODEL)).toMatchObject({ notes: [{ author: 'Cy' }] });

    const { declarations } = await ana.ask('declarations', { filter: 'CY' });
    expect(declarations).toMatchObject([
      { label: 'edges.csv', pairs: 4, authors: ['Ana', 'Ben', 'Cy'], changed_by: 'ana' },
    ]);
    const { edges } = await ana.ask('declaration', { node: declarations[0].name, offset: 1, limit: 1 });
    expect(edges).toMatchObject([
      { source_column: 'age', author: null },
      { source_column: 'email', ...udf },
    ]);
  });

  test.each([
    [
      'source_dataset,source_col,target_dataset,target_col',
      'has the column source_col, which would not be read',
    ],
    ['alias,dataset,From field,To field', 'has the column From field, which would not be read'],
  ])('with the headings %s is refused, since it would lose its columns', (header, message) =>
    expect(ana.import([save('slip.csv', header, 'a.b.c,a.b.d,a.b.e,f')], {})).rejects.toThrow(message),
  );

  test('that names anything hidden is hidden whole, with its reasons', async () => {
    const { evidence } = await steward.ask('evidence', {
      source: 'farm.raw.people.email',
      target: 'farm.mart.scores.domain',
    });
    expect(evidence).toMatchObject([{ origin: 'declared', declared: null }]);
    expect((await steward.ask('declarations', { withdrawn: true })).matched).toBe(0);
    const [{ name }] = (await ana.ask('declarations', {})).declarations;
    for (const each of [name, 'declared://file/0'])
      await expect(
        steward.operate('withdraw-declaration', { name: each, revision: 1, reason: 'No' }),
      ).rejects.toThrow(`No declaration is known as "${each}".`);
  });
});

describe('a preview', () => {
  test('says what would be given, met, replaced and taken as gone, and stores nothing', async () => {
    const before = await rowCounts(service.store.engine);
    const under = path.join(folder, 'again');
    save(
      'again/edges.csv',
      HEADER,
      ...FOUR_KINDS.slice(0, 2),
      's3://farm/lands/day=1,,oracle://erp/hr.lands,,,',
    );
    save('again/README.md', 'Notes');
    save(
      'again/template.json',
      '{"eventType":"START","eventTime":"TIME","run":{"runId":"ID"},"job":{"name":"x"}}',
    );
    writeExport(path.join(under, 'export'), tables(['raw.people', 'raw.lands', 'mart.scores']));
    const preview = await ben.preview([under], { under });

    expect(preview.total).toMatchObject({ edges: 3, replaced: 1, ending: 3, gone: 1 });
    expect(preview.replaces).toMatchObject([{ label: 'edges.csv', by: 'ana', edges: 5, ending: 3 }]);
    expect(preview.gone).toEqual(['farm.mart.costs']);
    expect(Object.fromEntries(preview.datasets.map(({ name, meets }) => [name, meets]))).toMatchObject({
      [TOPIC]: TOPIC,
      's3://farm/lands/day=1': 'farm.raw.lands',
      'oracle://erp/hr.lands': null,
    });
    expect(preview.systems.map(({ system }) => system)).toEqual([
      'Databricks',
      'Kafka',
      'Oracle',
      'S3',
      'Salesforce',
    ]);
    expect(preview.skipped.map(({ path }) => path)).toEqual(['/README.md', '/template.json']);
    expect(await rowCounts(service.store.engine)).toEqual(before);
  });

  test("obeys the import's rights", async () => {
    for (const name of ['vault.hr.pay', 'vault.hr.unknown']) {
      const file = save('probe.csv', HEADER, `${name},,farm.mart.scores,,,`);
      await expect(steward.preview([file], {})).rejects.toThrow(`${name} is outside what you may see.`);
    }
    await expect(steward.preview([folder], { asOf: march(1) })).rejects.toThrow('role admin');
    await expect(new Desk(service, restrictedTo(['farm'])).preview([folder], {})).rejects.toThrow(
      'role steward',
    );
  });
});

test("a browser's file replaces nobody else's, and a command's says whose it replaces", async () => {
  const under = path.join(folder, 'other');
  const file = save('other/edges.csv', HEADER, FOUR_KINDS[0]);
  const listed = async () =>
    (await ana.ask('declarations', {})).declarations.map(({ changed_by, pairs }) => `${changed_by} ${pairs}`);
  expect((await ben.import([file], { under, sender: 'ben' })).taken_over).toEqual([]);
  expect(await listed()).toEqual(['ben 1', 'ana 4']);

  const [{ name, revision }] = (await ana.ask('declarations', {})).declarations;
  await expect(ana.operate('undo-declaration', { name, revision })).rejects.toThrow(
    'A file can only be withdrawn',
  );
  await ana.operate('withdraw-declaration', { name, revision, reason: 'Ben has left' });
  expect((await ana.ask('declaration', { node: name })).history).toMatchObject([
    { action: 'withdrawn', by: 'ana', reason: 'Ben has left' },
    { action: 'imported', by: 'ben' },
  ]);

  expect((await ben.import([file], { under })).taken_over).toEqual([{ path: '/edges.csv', from: 'ana' }]);
  expect(await listed()).toEqual(['ben 1']);
});

describe('a declaration in the app', () => {
  const ends = { source: 'farm.raw.lands', target: 'farm.mart.costs' };
  const pairing = (target: string, reason: string) => ({
    ...ends,
    columns: [{ source: 'area', target }],
    reason,
  });

  test.each([
    [{ source: 'orders' }, 'The source "orders" is not catalog.schema.table'],
    [{ source: 'postgres://me:hunter2@crm/db.a' }, 'postgres://me:***@crm/db.a holds a password or key'],
    [{ source: 'farm.*.lands' }, 'is not catalog.schema.table'],
    [{ source: MODEL }, 'is a process or consumer'],
    [{ target: ends.source, columns: [] }, 'two different columns'],
    [{ target: MODEL }, 'give no target columns'],
    [{ reason: ' ' }, 'reason: is required'],
    [{ target: 'vault.hr.pay' }, 'vault.hr.pay is outside what you may see.'],
    [{ target: 'vault.hr.unknown' }, 'vault.hr.unknown is outside what you may see.'],
  ])('is refused with %o', async (fault, message) => {
    const { version } = await service.store.head();
    await expect(steward.operate('declare', { ...pairing('rent', 'Why'), ...fault })).rejects.toThrow(
      message,
    );
    expect((await service.store.head()).version).toBe(version);
    expect((await ana.operate('audit', { text: 'hunter2' })).entries).toEqual([]);
  });

  test('is edited by one of two at once, withdrawn and restored, and keeps its past through pruning', async () => {
    const { name, summary } = await steward.operate('declare', {
      ...pairing('rent', 'First'),
      title: 'rent_of',
    });
    expect(summary).toContain('Not known before: `farm.raw.lands.area` and `farm.mart.costs.rent`.');
    const edits = await Promise.allSettled([
      ana.operate('edit-declaration', { name, revision: 1, ...pairing('tax', 'Second') }),
      ana.operate('edit-declaration', { name, revision: 1, ...pairing('tax', 'Second') }),
    ]);
    expect(edits.flatMap((edit) => (edit.status === 'rejected' ? edit.reason : []))).toMatchObject([
      { code: 'conflict', message: expect.stringContaining('ana edited it') },
    ]);
    await ben.operate('withdraw-declaration', { name, revision: 2, reason: 'Third' });
    await ben.operate('undo-declaration', { name, revision: 3 });

    async function expectPast() {
      const { history } = await steward.ask('declaration', { node: name });
      expect(history.map(({ action, by }) => `${action} ${by}`)).toEqual([
        'restored ben',
        'withdrawn ben',
        'edited ana',
        'declared analysts',
      ]);
      const { evidence } = await steward.ask('evidence', {
        source: 'farm.raw.lands.area',
        target: 'farm.mart.costs.tax',
      });
      expect(evidence).toMatchObject([{ declared: { notes: [{ author: 'ana', reason: 'Second' }] } }]);
      return history.map(({ at }) => at);
    }
    const times = await expectPast();
    expect(await Promise.all(times.map((at) => reached('farm.raw.lands.area', at)))).toEqual([
      ['farm.mart.costs.tax'],
      [],
      ['farm.mart.costs.tax'],
      ['farm.mart.costs.rent'],
    ]);
    const listedAt = async (at: string) =>
      (await steward.ask('declarations', { at })).declarations.map(({ reason }) => reason);
    expect(await Promise.all([...times, formatTime(march(9))].map(listedAt))).toEqual([
      ['Second'],
      [],
      ['Second'],
      ['First'],
      [],
    ]);
    const { entries } = await ana.operate('audit', { action: 'declare', text: name });
    expect(entries.map(({ actor }) => actor)).toEqual(['ben', 'ben', 'ana', 'ana', 'analysts']);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 300 * DAY });
    // History is counted back from the newest lineage, and cut well before the last of it that is too old.
    const later = [0, 110].flatMap((days) => write(Date.now() - days * DAY, 'raw.later'));
    writeExport(path.join(folder, 'later'), later);
    await ana.import([path.join(folder, 'later')], {});
    const { horizon } = await ana.operate('prune', {});
    expect(Date.parse(horizon!)).toBeGreaterThan(Date.parse(times[0]));
    await expectPast();
  });
});
