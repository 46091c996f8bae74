import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Sight } from '@/lib/access/sight';
import { unrestricted } from '@/lib/access/viewer';
import { Desk } from '@/lib/server/desk';
import { Service } from '@/lib/server/service';
import { readSettings } from '@/lib/server/setup/settings';
import { backUp, restore } from '@/lib/server/upkeep/backup';
import { fold } from '@/lib/sync/fold';
import { declare, declareAlias, declareRule, type Fact, writeExport } from '@/test/support/export-files';
import { march, showEdge, showNodes } from '@/test/support/notation';
import { batchOf, columns, HOME_METASTORE, run, write } from '@/test/support/system-rows';

const CUSTOMERS = 'odbc://DWH/crm.CUSTOMERS';
const TEMPLATE = 'oracle://#DB#/#Schema#.RATES';
const reason = 'Checked';

const FACTS = [
  columns('crm.customers', ['id', 'email', 'home_town', 'since']),
  columns('hr.customers', ['badge', 'desk']),
  columns('vault.crm.customers', ['id', 'email', 'home_town', 'pin']),
  run('REPLACE', march(3), 'raw.forms#email -> crm.customers#email'),
  // Ended by the replacement for as long as the two are one.
  write(march(1), `raw.legacy#mail -> s3://lake/crm/customers#email`),
  declare(
    'report',
    ['ID', 'EMAIL', 'HomeTown', 'FAX'].map(
      (name) => `${CUSTOMERS}#${name} -> powerbi://Sales/Customers#${name}`,
    ),
  ),
  declare('load', [
    ...['id', 'total', 'day'].map((name) => `oracle://ORCL/SALES.ORDERS#${name} -> raw.orders#${name}`),
    ...['id', 'total', 'day'].map((name) => `raw.orders#${name} -> sales.orders#${name}`),
    'oracle://TEST/SALES.ORDERS#note -> db2://island/A.B#x',
    's3://lake/drop/rates.csv => raw.fx',
    'raw.fx => sales.orders',
    'mssql://hr/db.dbo.staff#id -> hr.people#id',
  ]),
  [
    {
      file: 'template',
      row: {
        source_dataset: TEMPLATE,
        source_column: 'EUR',
        target_dataset: 'farm.mart.fx',
        target_column: 'eur',
      },
    },
  ],
].flat();

const folder = mkdtempSync(path.join(tmpdir(), 'headwater-stitching-'));
let service: Service;
let admin: Desk;

const stewardOf = (...sees: string[]) =>
  new Desk(service, { name: 'sam', proof: 'oidc', roles: ['steward'], sight: new Sight(sees) });

function importing(desk: Desk, facts: Fact[]) {
  const files = mkdtempSync(path.join(folder, 'export-'));
  writeExport(files, facts);
  return desk.import([files], {});
}

async function edges(at?: string) {
  const all = [];
  for await (const page of admin.edges({ at, gone: true })) all.push(...page.map(showEdge));
  return all.sort();
}

const pairs = async (desk: Desk, filter?: string) =>
  (await desk.ask('matches', { filter })).matches.map(
    ({ outside, dataset }) => `${outside.name} ${dataset.name}`,
  );

beforeAll(async () => {
  const HEADWATER_ACCESS_FILE = path.join(folder, 'access.yaml');
  writeFileSync(HEADWATER_ACCESS_FILE, 'groups:\n  payroll:\n    sees: [mssql://hr/db]\n');
  const settings = readSettings(
    { HEADWATER_METASTORE: HOME_METASTORE, HEADWATER_ACCESS_FILE },
    path.join(folder, 'data'),
  );
  service = await Service.open(settings, console.warn);
  admin = new Desk(service, unrestricted('ada', 'local'));
  await importing(admin, FACTS);
});

afterAll(async () => {
  await service.close();
  rmSync(folder, { recursive: true });
});

describe('suggestions', () => {
  test('give their evidence, and leave out copies, reports and namesakes with other columns', async () => {
    const steward = stewardOf('farm', 'odbc://dwh', 'oracle://orcl', 'powerbi://sales');
    expect((await steward.ask('matches', {})).matches).toEqual([
      {
        outside: expect.objectContaining({ name: CUSTOMERS }),
        dataset: expect.objectContaining({ name: 'farm.crm.customers' }),
        strength: 'strong',
        score: 0.9,
        evidence: ['Same name: `customers`', 'Same schema: `crm`', '3 of 4 columns in common'],
        renames: [{ from: 'HomeTown', to: 'home_town' }],
        unmatched: ['FAX'],
      },
    ]);
    expect(await pairs(admin, 'vault')).toContain(`${CUSTOMERS} vault.crm.customers`);
  });

  test('stay away once dismissed, until that is undone', async () => {
    const pair = { name: CUSTOMERS, dataset: 'vault.crm.customers', reason: 'A secret copy' };
    await admin.operate('dismiss', pair);
    expect(await pairs(admin, 'vault')).not.toContain(`${CUSTOMERS} vault.crm.customers`);
    expect((await stewardOf('farm', 'odbc://dwh').ask('stitches', {})).entries).toEqual([]);
    await admin.operate('dismiss', { ...pair, undo: true });
    expect(await pairs(admin, 'vault')).toContain(`${CUSTOMERS} vault.crm.customers`);
    await expect(admin.operate('dismiss', { ...pair, undo: true })).rejects.toThrow('No such dismissal');
  });
});

describe('loose ends', () => {
  const listed = async (input: object) =>
    (await admin.ask('loose-ends', input)).ends.map(({ kind, name, weight }) => `${weight} ${kind} ${name}`);

  test('are ranked by a match and by what hangs on them, and true sources stand apart', async () => {
    expect(await listed({})).toEqual([
      `1 unfed ${CUSTOMERS}`,
      `1 parameter ${TEMPLATE}`,
      '1 unread s3://lake/crm/customers',
      '2 cut_off db2://island',
      '2 cut_off odbc://DWH',
      '2 cut_off oracle://TEST',
      '2 cut_off powerbi://Sales',
      '1 unread db2://island/A.B',
      '2 unfed s3://lake/drop/rates.csv',
    ]);
    expect(await listed({ kind: 'expected', system: 'oracle' })).toEqual([
      '2 expected oracle://ORCL/SALES.ORDERS',
      '1 expected oracle://TEST/SALES.ORDERS',
    ]);
    const { ends } = await admin.ask('loose-ends', { kind: 'unfed', system: 'ODBC' });
    expect(ends[0].next_step).toBe('Merge it with `farm.crm.customers`, if they are one.');
  });

  test('can be marked as a true source', async () => {
    await admin.operate('dismiss', { name: 's3://lake/drop/rates.csv', reason: 'From the bank' });
    expect(await listed({ kind: 'expected', system: 'S3' })).toEqual(['2 expected s3://lake/drop/rates.csv']);
  });
});

test('a short name is taken where it is unambiguous among what one sees', async () => {
  const named = async (desk: Desk, node: string) =>
    (await desk.ask('trace', { node, direction: 'down' })).root.name;
  const total = '`oracle://ORCL/SALES.ORDERS`.total';
  expect(await named(admin, 'ORCL.SALES.ORDERS.TOTAL')).toBe(total);
  await expect(named(admin, 'sales.orders.total')).rejects.toMatchObject({ code: 'ambiguous_name' });
  expect(await named(stewardOf('farm', 'oracle://orcl'), 'sales.orders.total')).toBe(total);
});

describe('a merge', () => {
  test('joins the columns that it pairs, and its undoing restores the graph at every time', async () => {
    const steward = stewardOf('farm', 'odbc://dwh', 's3://lake', 'powerbi://sales');
    const graph = () =>
      Promise.all([
        edges(),
        edges('2026-03-02'),
        pairs(admin),
        admin.ask('dataset', { node: CUSTOMERS }).then(({ columns }) => columns),
      ]);
    const before = await graph();
    const renames = [{ from: 'hometown', to: 'HOME_TOWN' }];
    await steward.operate('merge', {
      name: 'DWH.crm.customers',
      dataset: 'farm.crm.customers',
      renames,
      reason,
    });
    await steward.operate('merge', { name: 's3://lake/crm/customers', dataset: CUSTOMERS, reason });

    expect(await edges()).toEqual(
      expect.arrayContaining(['crm.customers#home_town -> powerbi://Sales/Customers#HomeTown']),
    );
    const up = await steward.ask('trace', { node: '`powerbi://Sales/Customers`.EMAIL', direction: 'up' });
    expect(showNodes(up)).toEqual(['1 crm.customers#email', '2 raw.forms#email']);
    expect((await steward.ask('dataset', { node: CUSTOMERS })).other_names[0]).toMatchObject({
      name: CUSTOMERS,
      evidence: 'merge',
      by: 'sam',
    });
    await expect(stewardOf('farm').operate('unmerge', { name: CUSTOMERS, reason })).rejects.toThrow(
      'No merge of',
    );

    for (const name of ['dwh.crm.customers', 's3://lake/crm/customers'])
      await steward.operate('unmerge', { name, reason: 'Wrong' });
    expect(await graph()).toEqual(before);
    expect((await steward.ask('stitches', { kind: 'merge', filter: 'odbc' })).entries).toMatchObject([
      { state: 'undoing', by: 'sam', reason: 'Wrong' },
      { state: 'ended', reason, renames: [{ from: 'HomeTown', to: 'home_town' }] },
    ]);
    const { entries } = await admin.operate('audit', { action: 'stitch' });
    expect(
      entries
        .filter(({ subject, actor }) => subject === CUSTOMERS && actor === 'sam')
        .map(({ detail }) => detail),
    ).toEqual([
      'undo merge farm.crm.customers: Wrong',
      'merge farm.crm.customers HomeTown=home_town: Checked',
    ]);
  });

  test('lapses, and takes nothing from anybody, where a hidden table turns out to lie at its path', async () => {
    const steward = stewardOf('farm', 'odbc://dwh', 's3://lake');
    await steward.operate('merge', { name: CUSTOMERS, dataset: 's3://lake/crm/customers', reason });
    await importing(
      admin,
      write(march(4), 'raw.forms#x -> vault.hr.pay#ssn', { target_path: 's3://lake/crm' }),
    );
    const { root, columns } = await steward.ask('dataset', { node: CUSTOMERS });
    expect([root.name, columns.map(({ column }) => column)]).toEqual([
      CUSTOMERS,
      ['EMAIL', 'FAX', 'HomeTown', 'ID'],
    ]);
  });

  test.each([
    [{ dataset: 'vault.crm.customers' }, 'Nothing is known as "vault.crm.customers"'],
    [{ name: 'farm.hr.customers' }, 'is a table of Unity Catalog'],
    [{ dataset: CUSTOMERS }, 'one dataset already'],
    [{ dataset: 'farm.crm.customers.id' }, 'is not a dataset'],
    [{ renames: [{ from: 'FAX', to: 'fax' }] }, 'Nothing is known as "farm.crm.customers.fax"'],
    [
      {
        renames: [
          { from: 'FAX', to: 'id' },
          { from: 'fax', to: 'email' },
        ],
      },
      'renamed to both',
    ],
    [{ reason: ' ' }, 'reason: is required'],
    [{ name: 'mssql://hr/db.dbo.staff' }, 'This merge takes an admin'],
    [{ name: 'mssql://hr/db.dbo.staff', hide: true }, 'It takes an admin'],
  ])('is refused with %j', (change, message) => {
    const merge = { name: CUSTOMERS, dataset: 'farm.crm.customers', reason, ...change };
    return expect(stewardOf('farm', 'odbc://dwh', 'mssql://hr').operate('merge', merge)).rejects.toThrow(
      message,
    );
  });

  test('is no easier as an alias in a file', () =>
    expect(
      importing(stewardOf('farm', 'mssql://hr'), declareAlias('mssql://hr/db.dbo.staff', 'crm.customers')),
    ).rejects.toThrow('This alias takes an admin'));

  test("is refused as an admin's alias too, unless they go on with hide", async () => {
    const files = mkdtempSync(path.join(folder, 'export-'));
    writeExport(files, declareAlias('mssql://hr/db.dbo.staff', 'crm.customers'));
    await expect(admin.import([files], {})).rejects.toThrow(
      /would hide mssql:\/\/hr\/db.dbo.staff from the group payroll.*headwater import --hide/,
    );
    await expect(stewardOf('*').import([files], { hide: true })).rejects.toThrow('takes the role admin');
    expect((await admin.preview([files], { hide: true })).files).toHaveLength(1);
  });
});

describe('a rule', () => {
  const rule = { prefix: '#DB#.#Schema#.*', target: 'farm.ref.*', renames: [{ from: 'EUR', to: 'euro' }] };

  test('takes an admin, and is refused where a grant would lose a name', async () => {
    await expect(stewardOf('*').operate('add-rule', { ...rule, reason })).rejects.toThrow(
      'takes the role admin',
    );
    await expect(importing(stewardOf('*'), declareRule('A.B.*', 'farm.ref.*'))).rejects.toThrow(
      'takes an admin',
    );
    const loss = 'could hide db.dbo.* from the group payroll';
    await expect(importing(admin, declareRule('db.dbo.*', 'farm.hr.*'))).rejects.toThrow(loss);
    await expect(
      admin.operate('add-rule', { prefix: 'db.dbo.*', target: 'farm.hr.*', reason }),
    ).rejects.toThrow(loss);
  });

  test('is previewed with what it would hide, and changes nothing by that', async () => {
    const renames = [{ from: 'nothing', to: 'id' }];
    const preview = await admin.operate('preview-rule', {
      prefix: 'SALES.*',
      target: 'farm.sales.*',
      renames,
    });
    expect(preview.names.map(({ note }) => note)).toEqual([
      '3 of 3 columns would meet. Data flows between the two.',
      '0 of 1 column would meet.',
      'Joined once that dataset is stored.',
    ]);
    expect(preview.warnings).toEqual([
      expect.stringContaining('hides that step'),
      expect.stringContaining('`nothing`'),
    ]);
    expect((await admin.ask('stitches', { kind: 'rule' })).entries).toEqual([]);
  });

  test('waits for the table that a sync brings, follows a change of its renames, and can be withdrawn', async () => {
    expect((await admin.operate('add-rule', { ...rule, renames: [], reason })).summary).toContain(
      'joins 0 names',
    );
    await service.store.write((batch) => fold(batch, batchOf(write(march(5), 'raw.fx#x -> ref.rates#euro'))));
    await service.refresh();
    expect(await edges()).toContain('ref.rates#EUR -> mart.fx#eur');
    await admin.operate('add-rule', { ...rule, reason });
    expect(await edges()).toContain('ref.rates#euro -> mart.fx#eur');
    await admin.operate('withdraw-rule', { prefix: '#db#.#schema#.*', reason });
    expect(await edges()).toContain(`${TEMPLATE}#EUR -> mart.fx#eur`);
  });

  test('is withdrawn by a file too, and lets go of a plain name once the catalog shows it', async () => {
    const plain = ['a', 'b'].map((schema) => `legacy.${schema}.rates => mart.${schema}`);
    const rules = (second: string) => [
      ...declareRule('legacy.a.*', 'farm.ref.*'),
      ...declareRule('legacy.b.*', second),
    ];
    const sources = async () => (await edges()).filter((edge) => / mart\.[ab]$/.test(edge));
    await importing(admin, [...declare('plain', plain), ...rules('farm.ref.*')]);
    expect(await sources()).toEqual(['ref.rates => mart.a', 'ref.rates => mart.b']);
    await importing(admin, [...rules('withdrawn'), ...write(march(6), 'legacy.a.rates => mart.c')]);
    expect(await sources()).toEqual(plain);
    expect((await admin.ask('stitches', { filter: 'legacy.a' })).entries).toMatchObject([{ joins: 0 }]);
  });

  test.each([
    [[...declareRule('A.B.*', 'farm.x.*'), ...declareRule('a.b.*', 'farm.y.*')], 'leads to both'],
    [declareRule('s3://a/*', 'S3://a/*'), 'to itself'],
    [declareRule('mysql://me:hunter2@db/A.*', 'farm.x.*'), 'holds a password'],
    [declareRule('A.B*', 'farm.x.*'), 'is not a prefix'],
    [declareRule('A.B.*', 'farm.x.t'), 'is not a prefix'],
    [declareRule('A.B.*', 'a.b.c.*'), 'is not catalog.*'],
    [declareRule('process://datastage/*', 'farm.x.*'), 'names no datasets'],
    [declareRule('A.B.*', 'farm.x.*', { a: 'b.c' }), 'does not rename one column'],
  ])('in a file is refused: %#', (rows, message) => expect(importing(admin, rows)).rejects.toThrow(message));
});

test('a backup keeps rules, merges and declarations, with their authors and effects', async () => {
  await admin.operate('merge', { name: 'db2://island/A.B', dataset: 'farm.hr.people', reason });
  await admin.operate('declare', { source: 'db2://island/A.B', target: 'farm.mart.fx', reason });
  const [file, copy] = ['backup', 'restored'].map((name) => path.join(folder, name));
  await backUp(service.store.engine, path.join(folder, 'data'), file, false);
  await restore(file, copy, false);
  const restored = await Service.open(
    readSettings({ HEADWATER_METASTORE: HOME_METASTORE }, copy),
    console.warn,
  );
  onTestFinished(() => restored.close());
  const kept = async (desk: Desk) => ({
    stitches: (await desk.ask('stitches', {})).entries,
    declarations: (await desk.ask('declarations', {})).declarations,
    fed: showNodes(await desk.ask('trace', { node: 'db2://island/A.B', direction: 'down' })),
  });
  const after = await kept(new Desk(restored, admin.viewer));
  expect(after).toEqual(await kept(admin));
  expect(after.stitches[0]).toMatchObject({ kind: 'merge', by: 'ada', joins: 1 });
  expect(after.declarations[0]).toMatchObject({ from: 'app', authors: ['ada'], reason });
  expect(after.fed).toEqual(['1 mart.fx']);
});

test('the audit log tells when an admin went on with hide', async () => {
  const name = 'mssql://hr/db.dbo.staff';
  const last = async (action: string) => (await admin.operate('audit', { action })).entries[0].detail;
  await admin.operate('merge', { name, dataset: 'farm.crm.customers', reason, hide: true });
  expect(await last('stitch')).toBe('merge farm.crm.customers with hide: Checked');
  const files = mkdtempSync(path.join(folder, 'export-'));
  writeExport(files, declareAlias('mssql://hr/db.dbo.desks', 'hr.customers'));
  await admin.import([files], { hide: true });
  expect(await last('import')).toBe('with hide');
});
