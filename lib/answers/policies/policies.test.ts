import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { asComment } from '@/cli/check/check-markdown';
import { asTerminalText } from '@/cli/check/check-terminal';
import type { Viewer } from '@/lib/access/viewer';
import { LIMIT } from '@/lib/answers/check/exposure/onward';
import { CHECK, type Check } from '@/lib/answers/shapes/check';
import { violationsOutput, type Violation } from '@/lib/answers/shapes/policies';
import { checkStore, typed } from '@/test/support/check-store';
import { atText, fullName, march, showEnd } from '@/test/support/notation';
import { dashboard, job, mask, ran, read, run, tag, write } from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';

const DAY = march(1);

const POLICIES = `
policies:
  - name: raw-mail
    classes: email
    raw_only: true
    allowed:
      places: [farm.raw, vault.keep]
    exceptions:
      - { place: farm.trial, reason: Copied from vault.keep.staff, expires: 2999-01-01 }
      - { place: farm.old, reason: Until the move, expires: 2026-03-25 }
      - { place: vault.project, reason: Secret, expires: 2999-01-01 }
  - name: no-paths
    forbidden:
      kinds: path
    allowed:
      places: s3://lake
  - name: no-faith
    classes: [religion, emial]
    forbidden:
      kinds: dashboard
      places: [vualt, vault.spill]
`;

const hashed = (table: string, source: string) =>
  ran(
    DAY,
    `CREATE OR REPLACE TABLE farm.${table} AS SELECT sha2(mail, 256) AS k FROM ${source}`,
    `${source}#mail -> ${table}#k`,
    job(table),
  );

const facts = [
  typed('raw.people', 'id int; mail string; tel string'),
  tag('raw.people#mail', 'class.email', ''),
  tag('raw.people#tel', 'class.phone', ''),
  typed('vault.keep.staff', 'mail string; faith string'),
  tag('vault.keep.staff#mail', 'class.email', ''),
  tag('vault.keep.staff#faith', 'class.religion', ''),

  write(DAY, ['raw.people#mail -> mart.leak#to', 'raw.people#tel -> mart.leak#tel'], job('leak')),
  write(DAY, 'mart.leak#to -> s3://out/list#to', job('ship')),
  write(DAY, 'mart.leak#tel -> s3://lake/list#tel', job('keep')),
  read(DAY, 'mart.leak#to', dashboard('leak')),
  write(DAY, 'raw.people => mart.vague', job('python')),
  write(DAY, 'raw.people#mail -> trial.t#mail', job('trial')),
  write(DAY, 'raw.people#mail -> old.t#mail', job('old')),
  write(DAY, 'vault.keep.staff#mail -> vault.spill.t#mail', job('spill')),
  write(DAY, 'raw.people#mail -> mart.gone#mail', job('gone')),
  run('DROP', march(3), 'mart.gone'),
  write(DAY, 'raw.people#mail -> mart.masked#mail', job('masked')),
  mask('mart.masked#mail', 'mask_email'),
  write(DAY, 'raw.people#mail -> mart.domains#domain', job('domains')),

  // A hash in a place that may hold the raw value, and all that depends on it.
  hashed('raw.keys', 'farm.raw.people'),
  write(DAY, 'raw.keys#k -> mart.one#k', job('one')),
  write(DAY, ['mart.one#k -> mart.two#k'], job('two')),
  write(DAY, ['mart.two#k -> mart.one#k'], job('back')),
  read(DAY, 'mart.two#k', dashboard('keys')),
  write(DAY, 'mart.two => mart.hop', job('hop')),
  write(DAY, 'raw.keys#k -> mart.decided#k', job('decided')),
  ran(DAY, 'CREATE TABLE farm.mart.again AS SELECT md5(k) AS k FROM farm.raw.keys', [
    'raw.keys#k -> mart.again#k',
  ]),
  ran(DAY, 'CREATE TABLE farm.mart.total AS SELECT count(k) AS n FROM farm.raw.keys', [
    'raw.keys#k -> mart.total#n',
  ]),

  // A view that decrypts what nothing personal reaches yet, and ciphertext that nothing decrypts.
  typed('raw.inbox', 'c string'),
  ran(DAY, 'CREATE VIEW farm.mart.opened AS SELECT aes_decrypt(c, c) AS m FROM farm.raw.inbox', [
    'raw.inbox#c -> mart.opened#m',
  ]),
  write(DAY, 'mart.opened#m -> mart.beyond#m', job('beyond')),
  ran(DAY, 'CREATE TABLE farm.mart.sealed AS SELECT aes_encrypt(mail, id) AS c FROM farm.raw.people', [
    'raw.people#mail -> mart.sealed#c',
  ]),
  typed('raw.outbox', 'c string'),
  ran(DAY, 'CREATE VIEW vault.spill.opened AS SELECT aes_decrypt(c, c) AS m FROM farm.raw.outbox', [
    'raw.outbox#c -> vault.spill.opened#m',
  ]),

  hashed('mart.staff', 'vault.keep.staff'),
  hashed('raw.feed', 'farm.raw.people'),
  write(DAY, 'raw.feed#k -> vault.spill.fed#k', job('fed')),
];

let store: Awaited<ReturnType<typeof checkStore>>;
beforeAll(async () => {
  store = await checkStore(facts, POLICIES);
  const columns = ['mart.domains#domain', 'mart.decided#k'].map(fullName);
  await store.headwater.decide({ columns, verdict: 'anonymised', reason: 'Only the domain' });
});
afterAll(() => store.headwater.close());

const analyst = restrictedTo(['farm', 's3://out', 's3://lake']);
const MARKS = { violation: '', possible: '?', excepted: ' (excepted)' };
const show = (row: Pick<Violation, 'policy' | 'dataset' | 'column' | 'standing'>) =>
  `${row.policy} ${showEnd(row.dataset, row.column)}${MARKS[row.standing]}`;

describe('violations', () => {
  const ask = async (input: object = {}, viewer?: Viewer) =>
    violationsOutput.parse(await store.headwater.ask('pii-violations', input, viewer));

  test('are listed by standing, with exact totals and the path of the class at fault', async () => {
    const { violations, policies, total, summary } = await ask();
    expect(summary).toBe('6 violations of 2 of 3 policies. Also 1 possible finding and 1 excepted finding.');
    expect(violations.map(show)).toEqual([
      'raw-mail mart.leak#to',
      'raw-mail old.t#mail',
      'raw-mail s3://out/list#to',
      'raw-mail vault.spill.t#mail',
      'raw-mail dashboard://farm/leak',
      'no-paths s3://out/list#to',
      'raw-mail mart.vague?',
      'raw-mail trial.t#mail (excepted)',
    ]);
    expect(total).toEqual({ violation: 6, possible: 1, excepted: 1 });
    expect(policies.map((policy) => policy.total.violation)).toEqual([5, 1, 0]);
    expect(violations[2].path.map((step) => showEnd(step.dataset, step.column))).toEqual([
      'raw.people#mail',
      'mart.leak#to',
      's3://out/list#to',
    ]);
    expect(violations[6]).toMatchObject({ classes: ['email'], status: 'possible' });
  });

  test('pages and filters leave the totals whole', async () => {
    const all = await ask();
    const pages = await Promise.all([0, 3, 6].map((offset) => ask({ offset, limit: 3 })));
    expect(pages.flatMap((page) => page.violations)).toEqual(all.violations);
    const some = await ask({ policy: 'raw-mail', standing: 'possible' });
    expect([some.matched, some.total]).toEqual([1, all.total]);
    expect((await ask({ class: 'phone' })).matched).toBe(0);
    await expect(ask({ policy: 'raw' })).rejects.toThrow('They are: raw-mail, no-paths, no-faith');
  });

  test('an exception counts until the instant at which it expires', async () => {
    const on = async (at: number) =>
      (await ask({ at: atText(at) })).violations.find(({ dataset }) => dataset === 'farm.old.t');
    expect(await on(march(25, 0) - 1)).toMatchObject({ standing: 'excepted', exception: { expired: false } });
    expect(await on(march(25, 0))).toMatchObject({ standing: 'violation', exception: { expired: true } });
  });

  test('a forbidden place in which nothing is known is a gap', async () => {
    const gaps = (await ask()).gaps.filter(({ kind }) => kind === 'unknown_table');
    expect(gaps).toMatchObject([{ examples: [{ target: 'vualt' }] }]);
  });

  test('a restricted reader learns of no hidden place, reason, count or class', async () => {
    const unknown = ({ gaps }: Pick<Check, 'gaps'>) => gaps.filter(({ kind }) => kind === 'unknown_class');
    const answer = await ask({}, analyst);
    expect(JSON.stringify(answer)).not.toMatch(/vault|vualt|Secret|religion|emial/);
    expect(answer.total.violation).toBe(5);
    expect(answer.policies[0]).toMatchObject({
      allowed: { places: ['farm.raw'], others: true },
      exceptions: [{ place: 'farm.trial' }, { place: 'farm.old' }],
    });
    expect(unknown(answer)).toMatchObject([{ message: expect.stringContaining('no-faith') }]);
    expect(unknown(await ask())).toMatchObject([{ examples: [{ target: 'emial' }] }]);
  });
});

describe('check', () => {
  const added = ({ policies }: Check) => policies?.added.map(show);
  const COPY = 'SELECT mail FROM raw.people';
  const UNHASH = 'CREATE OR REPLACE TABLE raw.keys AS SELECT mail AS k FROM raw.people';
  const UNMASK = 'ALTER TABLE mart.masked ALTER COLUMN mail DROP MASK';
  const REHASH = 'CREATE OR REPLACE TABLE mart.leak AS SELECT md5(mail) AS to, tel FROM raw.people';
  const DECRYPT = 'SELECT aes_decrypt(c, c) AS m FROM mart.sealed';
  const SEAL = 'INSERT INTO raw.inbox SELECT aes_encrypt(mail, id) FROM raw.people';
  const TAG = "ALTER TABLE raw.inbox ALTER COLUMN c SET TAGS ('team' = 'bees', 'class.email')";
  const OPENED = ['raw-mail mart.beyond#m', 'raw-mail mart.opened#m'];

  test.for<[string, string | string[], string[]]>([
    ['a new table', `CREATE TABLE mart.n AS ${COPY}`, ['raw-mail mart.n#mail']],
    ['a view with a star', 'CREATE VIEW mart.n AS SELECT * FROM raw.people', ['raw-mail mart.n#mail']],
    ['a star without a schema', 'CREATE VIEW mart.n AS SELECT * FROM mart.leak', ['raw-mail mart.n#to']],
    ['a star that leaves it out', 'CREATE VIEW mart.n AS SELECT * EXCEPT (to) FROM mart.leak', []],
    ['a clone', 'CREATE TABLE mart.n DEEP CLONE raw.people', ['raw-mail mart.n#mail']],
    ['a clone without a schema', 'CREATE TABLE mart.n DEEP CLONE mart.leak', ['raw-mail mart.n#to']],
    ['an allowed place', `CREATE TABLE raw.n AS ${COPY}`, []],
    ['another class', 'CREATE TABLE mart.n AS SELECT tel FROM raw.people', []],
    ['a hash', 'CREATE TABLE mart.n AS SELECT sha2(mail, 256) AS k FROM raw.people', []],
    ['a decryption', `CREATE TABLE mart.n AS ${DECRYPT}`, ['raw-mail mart.n#m']],
    [
      "a decryption in a CTE, by a team's function",
      'CREATE TABLE mart.n AS WITH o AS (SELECT sec.decrypt_pii(c) AS m FROM mart.sealed) SELECT m FROM o',
      ['raw-mail mart.n#m'],
    ],
    [
      'a decryption in a temporary view',
      `CREATE TEMP VIEW o AS ${DECRYPT}; CREATE TABLE mart.n AS SELECT * FROM o`,
      ['raw-mail mart.n#m'],
    ],
    ['a decryption in place', 'UPDATE mart.sealed SET c = aes_decrypt(c, c)', ['raw-mail mart.sealed#c']],
    [
      'a decryption in a merge',
      `MERGE INTO mart.total t USING (${DECRYPT}) s ON false WHEN NOT MATCHED THEN INSERT (n) VALUES (s.m)`,
      ['raw-mail mart.total#n'],
    ],
    [
      'a decryption in a later branch of a union',
      `CREATE TABLE mart.n AS SELECT c FROM mart.sealed UNION ALL ${DECRYPT}`,
      ['raw-mail mart.n#c'],
    ],
    [
      'a decryption in a function of the change',
      `CREATE FUNCTION mart.reveal(x string) RETURN aes_decrypt(x, 'k');
       CREATE TABLE mart.n AS SELECT mart.reveal(c) AS m FROM mart.sealed`,
      ['raw-mail mart.n#m'],
    ],
    [
      'a decryption of what the same statement encrypts',
      'CREATE TABLE mart.n AS SELECT aes_decrypt(aes_encrypt(mail, id), "k") AS m FROM raw.people',
      ['raw-mail mart.n#m'],
    ],
    [
      'the same through a temporary view',
      `CREATE TEMP VIEW e AS SELECT aes_encrypt(mail, id) AS c FROM raw.people;
       CREATE TABLE mart.n AS SELECT aes_decrypt(c, 'k') AS m FROM e`,
      ['raw-mail mart.n#m'],
    ],
    ['a change of key', `CREATE TABLE mart.n AS SELECT aes_encrypt(m, 'k') AS c FROM (${DECRYPT})`, []],
    [
      'a live tag that outlasts the name and the rows',
      `ALTER TABLE raw.people RENAME TO mart.n; INSERT OVERWRITE mart.n SELECT 1, 'a', 'b'`,
      ['raw-mail mart.n#mail'],
    ],
    ['a decryption that is hashed', `CREATE TABLE mart.n AS SELECT md5(m) AS k FROM (${DECRYPT})`, []],
    ['a decryption that is counted', `CREATE TABLE mart.n AS SELECT count(m) AS n FROM (${DECRYPT})`, []],
    [
      'a decryption, onward',
      'CREATE OR REPLACE TABLE raw.feed AS SELECT aes_decrypt(c, c) AS k FROM mart.sealed',
      ['raw-mail vault.spill.fed#k'],
    ],
    ['ciphertext for a live view that decrypts', SEAL, OPENED],
    [
      'the same, where the view ceases to',
      [SEAL, 'CREATE OR REPLACE VIEW mart.opened AS SELECT c AS m FROM raw.inbox'],
      [],
    ],
    ['a tag', "ALTER TABLE mart.total ALTER n SET TAGS ('pii' = 'email')", ['raw-mail mart.total#n']],
    ['a tag in its own statement', 'SET TAG ON COLUMN mart.total.n `class.email`', ['raw-mail mart.total#n']],
    ['a tag of another kind', "ALTER TABLE mart.total ALTER COLUMN n SET TAGS ('pii' = 'no', 'a')", []],
    ['a tag on a table', "ALTER TABLE mart.total SET TAGS ('pii' = 'email')", ['raw-mail mart.total?']],
    ['a tag on a violation', "ALTER TABLE old.t ALTER COLUMN mail SET TAGS ('class.email' = '')", []],
    ['a tag, onward', TAG, OPENED],
    ['a tag that outlasts the rows', `${TAG}; INSERT OVERWRITE raw.inbox SELECT id FROM raw.people`, OPENED],
    [
      'a tag that outlasts the name too',
      `CREATE TABLE raw.n AS SELECT id AS c FROM raw.people; ${TAG.replace('inbox', 'n')};
       ALTER TABLE raw.n RENAME TO mart.n; INSERT OVERWRITE mart.n SELECT id FROM raw.people`,
      ['raw-mail mart.n#c'],
    ],
    [
      'a tag on what was just copied',
      `CREATE TABLE mart.n AS SELECT c FROM raw.inbox; ${TAG}`,
      ['raw-mail mart.n#c', ...OPENED],
    ],
    ['a count', 'CREATE TABLE mart.n AS SELECT count(mail) AS n FROM raw.people', []],
    ['a read of no column', 'CREATE TABLE mart.n AS SELECT count(*) n FROM raw.people', ['raw-mail mart.n?']],
    ['a filter', "CREATE TABLE mart.n AS SELECT id FROM raw.people WHERE mail > ''", []],
    ['a maximum', 'CREATE TABLE mart.n AS SELECT max(mail) AS m FROM raw.people', ['raw-mail mart.n#m']],
    ['an unknown function', 'CREATE TABLE mart.n AS SELECT f(mail) m FROM raw.people', ['raw-mail mart.n#m']],
    [
      'a copy from under a mask',
      'CREATE TABLE mart.n AS SELECT mail FROM mart.masked',
      ['raw-mail mart.n#mail'],
    ],
    ['a column with a mask', `CREATE OR REPLACE TABLE mart.masked AS ${COPY}`, []],
    ['a mask that is dropped', UNMASK, ['raw-mail mart.masked#mail']],
    ['a mask that is exchanged', `${UNMASK}; ${UNMASK.replace('DROP MASK', 'SET MASK f')}`, []],
    [
      'a mask that is dropped before a rename',
      `${UNMASK}; ALTER TABLE mart.masked RENAME COLUMN mail TO m; ALTER TABLE mart.masked RENAME TO mart.n`,
      ['raw-mail mart.n#m'],
    ],
    [
      'a mask that goes with its table',
      `DROP TABLE mart.masked; CREATE TABLE mart.masked AS ${COPY}`,
      ['raw-mail mart.masked#mail'],
    ],
    ['a new mask', `CREATE TABLE mart.n AS ${COPY}; ALTER TABLE mart.n ALTER COLUMN Mail SET MASK f`, []],
    ['a mask in a definition', `CREATE TABLE mart.n (m string MASK f); INSERT INTO mart.n ${COPY}`, []],
    [
      'a hash at an outside path',
      "INSERT OVERWRITE DIRECTORY 's3://else/x' USING csv SELECT md5(tel) AS k FROM raw.people",
      ['no-paths s3://else/x#k'],
    ],
    [
      'a merge into a live table',
      'MERGE INTO mart.again t USING raw.people s ON t.k = s.id WHEN MATCHED THEN UPDATE SET k = s.mail',
      ['raw-mail mart.again#k'],
    ],
    ['an exception', `CREATE TABLE trial.n AS ${COPY}`, ['raw-mail trial.n#mail (excepted)']],
    ['an expired exception', `CREATE TABLE old.n AS ${COPY}`, ['raw-mail old.n#mail']],
    ['a gone table made again', `CREATE TABLE mart.gone AS ${COPY}`, ['raw-mail mart.gone#mail']],
    ['a table that is there', `CREATE TABLE IF NOT EXISTS mart.again AS ${COPY}`, []],
    ['a table-level source', 'CREATE TABLE mart.n AS SELECT x FROM mart.vague', ['raw-mail mart.n#x?']],
    [
      'a column that cannot be placed',
      'CREATE TABLE mart.n AS SELECT to FROM mart.leak, mart.total',
      ['raw-mail mart.n?'],
    ],
    ['a violation that exists', `CREATE OR REPLACE TABLE old.t AS ${COPY}`, []],
    ['the same under a new name', 'CREATE OR REPLACE TABLE old.t AS SELECT mail AS m FROM raw.people', []],
    [
      'the same, renamed',
      'ALTER TABLE old.t RENAME COLUMN mail TO m; ALTER TABLE old.t RENAME TO mart.n',
      [],
    ],
    [
      'one more beside it',
      'CREATE OR REPLACE TABLE old.t AS SELECT mail, mail AS m FROM raw.people',
      ['raw-mail old.t#m'],
    ],
    ['a move out of an exception', 'ALTER TABLE trial.t RENAME TO mart.n', ['raw-mail mart.n#mail']],
    [
      'files in any order',
      ['CREATE VIEW mart.n AS SELECT m FROM raw.b', 'CREATE TABLE raw.b AS SELECT mail AS m FROM raw.people'],
      ['raw-mail mart.n#m'],
    ],
    [
      'a table that is dropped again',
      `CREATE TABLE mart.tmp AS ${COPY}; CREATE TABLE mart.n AS SELECT * FROM mart.tmp; DROP TABLE mart.tmp`,
      ['raw-mail mart.n#mail'],
    ],
    [
      'a column renamed on the way',
      'ALTER TABLE trial.t RENAME COLUMN mail TO m; CREATE TABLE mart.n AS SELECT m FROM trial.t',
      ['raw-mail mart.n#m'],
    ],
    ['a source that the change hashes', ['CREATE TABLE mart.n AS SELECT to FROM mart.leak', REHASH], []],
    [
      'a copy made before that',
      `CREATE TABLE mart.n AS SELECT to FROM mart.leak; ${REHASH}`,
      ['raw-mail mart.n#to'],
    ],
    [
      'a decision whose derivation stays',
      "CREATE OR REPLACE TABLE mart.domains AS SELECT split_part(mail, '@', 2) AS domain FROM raw.people",
      [],
    ],
    [
      'a decision whose source changes',
      'CREATE OR REPLACE TABLE mart.domains AS SELECT to AS domain FROM mart.leak',
      ['raw-mail mart.domains#domain'],
    ],
    [
      'a hash that is removed, onward to what is not hashed again, counted or decided on',
      UNHASH,
      ['raw-mail dashboard://farm/keys', 'raw-mail mart.one#k', 'raw-mail mart.two#k', 'raw-mail mart.hop?'],
    ],
    [
      'the same, where the dependant is rewritten to hash',
      [UNHASH, 'CREATE OR REPLACE TABLE mart.one AS SELECT md5(k) AS k FROM raw.keys'],
      [],
    ],
    [
      'a new table beyond live lineage',
      ['CREATE TABLE mart.n AS SELECT k FROM vault.spill.fed', UNHASH.replace('keys', 'feed')],
      ['raw-mail mart.n#k', 'raw-mail vault.spill.fed#k'],
    ],
  ])('%s', async ([, sql, expected]) => {
    const answer = CHECK.output.parse(await store.check(sql));
    expect([added(answer), answer.unchecked]).toEqual([expected, []]);
    const fails = expected.some((text) => !/[?)]$/.test(text)) || answer.findings.length > 0;
    expect(answer.verdict).toBe(fails ? 'fail' : 'pass');
  });

  test('data that goes past the limit of edges does not pass', async () => {
    const limit = vi.spyOn(LIMIT, 'edges', 'get').mockReturnValue(0);
    onTestFinished(() => limit.mockRestore());
    // The first hop is allowed, and the dashboard lies beyond it.
    const policies = 'policies: [{ name: p, raw_only: true, forbidden: { kinds: dashboard } }]';
    expect(await store.check(UNHASH, { policies })).toMatchObject({
      verdict: 'incomplete',
      policies: { added: [] },
      unchecked: [{ line: 1, message: expect.stringContaining('the rest were not judged') }],
    });
    limit.mockRestore();
    expect(added(await store.check(UNHASH, { policies }))).toEqual(['p dashboard://farm/keys']);
  });

  test('a name that is incomplete does not pass', async () => {
    for (const sql of [`INSERT INTO n ${COPY}`, 'CREATE TABLE mart.n AS SELECT mail FROM people'])
      expect((await store.check(sql)).verdict).toBe('incomplete');
  });

  test('a hidden source counts for what its copy is known to hold, whatever name is tried', async () => {
    const from = (table: string, value: string) =>
      store.check(`CREATE OR REPLACE TABLE mart.staff AS SELECT ${value} AS k FROM ${table}`, {}, analyst);
    const [hidden, unknown] = [
      await from('vault.keep.staff', 'mail'),
      await from('vault.keep.stuff', 'mail'),
    ];
    expect([hidden.verdict, added(hidden)]).toEqual(['fail', ['raw-mail mart.staff#k']]);
    const plain = (answer: Check) => JSON.stringify({ ...answer, at: '' }).replaceAll('stuff', 'staff');
    expect(plain(unknown)).toBe(plain(hidden));
    expect(await from('vault.keep.staff', 'md5(faith)')).toMatchObject({
      verdict: 'incomplete',
      policies: { added: [] },
    });
  });

  test('data from or to a name out of sight is neither judged nor passed', async () => {
    const targets = ['vault.project.n', 'vault.other.n'].map((name) => `INSERT INTO ${name} ${COPY}`);
    const staged = 'CREATE VIEW raw.n AS SELECT a FROM vault.b.c; CREATE VIEW mart.n AS SELECT a FROM raw.n';
    for (const sql of [
      ...targets,
      staged,
      UNMASK.replace('mart', 'vault.b'),
      UNHASH.replace('keys', 'feed'),
      SEAL.replace('inbox', 'outbox'),
      TAG.replace('raw', 'vault.b'),
    ]) {
      const answer = await store.check(sql, {}, analyst);
      expect([answer.verdict, added(answer)]).toEqual(['incomplete', []]);
      expect(JSON.stringify(answer)).not.toMatch(/spill|keep/);
    }
  });

  test("only the store's owner may bring other policies", async () => {
    const policies = 'policies: [{ name: none, forbidden: { places: farm.raw } }]';
    const sql = `CREATE TABLE raw.n AS ${COPY}`;
    expect(added(await store.check(sql, { policies }))).toEqual(['none raw.n#mail']);
    await expect(store.check(sql, { policies }, analyst)).rejects.toThrow("the data folder's token");
  });

  test('a comment names the policy and the line, and the columns only if asked to', async () => {
    const answer = await store.check(`\n${UNHASH}`);
    const comment = asComment(answer, 'a.yaml', 'https://lineage.example.com');
    expect(comment).toContain(
      '`1.sql:2` violates `raw-mail`, further downstream. [See the policy](<https://lineage.example.com/personal?tab=policies&policy=raw-mail>)',
    );
    expect(comment).not.toMatch(/email|emial|mart\.|keys\.k/);
    const told = '`farm.mart.one.k` would get `email`, downstream of `farm.raw.keys.k`';
    expect(asComment(answer, 'a.yaml', undefined, true)).toContain(told);
    expect(asTerminalText(answer)).toContain(`VIOLATES 1.sql:2: raw-mail: ${told.replaceAll('`', '')}\n`);
  });
});
