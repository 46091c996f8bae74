import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { Lexicon } from '@/lib/answers/english/lexicon';
import { questionFor } from '@/lib/answers/english/reading';
import { slips } from '@/lib/answers/english/spelling';
import { readTimes } from '@/lib/answers/english/times';
import { wordsIn } from '@/lib/answers/english/words';
import { askOutput } from '@/lib/answers/shapes/english';
import { personalDataIn } from '@/lib/answers/audited';
import { writeSampleLakehouse } from '@/lib/demo/sample-lakehouse';
import { groupBy } from '@/lib/model/multimap';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { importPaths } from '@/lib/sync/import';
import { runs } from '@/test/properties/settings';
import { Headwater } from '@/test/support/open-store';
import { restrictedTo } from '@/test/support/viewers';
import { judge, type Labelled } from './judge';

/** The Saturday for which the labels give their days. */
const NOW = Date.UTC(2027, 0, 2, 12);

let headwater: Headwater;

beforeAll(async () => {
  const folder = await mkdtemp(path.join(tmpdir(), 'headwater-ask-'));
  await writeSampleLakehouse(folder, NOW);
  headwater = await Headwater.open({ engine: await openDuckDb(':memory:'), index: true });
  await importPaths(headwater.store, [folder], { asOf: NOW });
  await headwater.refresh();
  await headwater.indexReady();
  await rm(folder, { recursive: true });
  vi.setSystemTime(NOW);
});

afterAll(async () => {
  vi.useRealTimers();
  await headwater.close();
});

const read = (q: string, more = {}) => headwater.ask('ask', { q, answer: false, ...more });
const inputOf = async (q: string, more = {}) => (await read(q, more)).reading?.input;

function labelled(file: string): Labelled[] {
  const lines = readFileSync(new URL(file, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

const readAll = async (file: string) => {
  const all = [];
  for (const each of labelled(file)) all.push({ ...each, asked: await read(each.q) });
  return all;
};
let practice: Awaited<ReturnType<typeof readAll>>;

beforeAll(async () => {
  practice = await readAll('practice.jsonl');
});

function expectRight(questions: typeof practice, share: number) {
  const by = groupBy(questions, (each) => judge(each, each.asked));
  const [wrong, declined] = (['wrong', 'declined'] as const).map((verdict) =>
    (by.get(verdict) ?? []).map(({ q }) => q),
  );
  expect(wrong).toEqual([]);
  expect(questions.length - declined.length, declined.join('\n')).toBeGreaterThanOrEqual(
    questions.length * share,
  );
}

test('of the held-out questions, nine in ten are right and none is wrong', async () => {
  expectRight(await readAll('held-out.jsonl'), 0.9);
});

test('of the practice questions none is wrong, and nineteen in twenty short ones are right', () => {
  const isShort = ({ q }: Labelled) => q.split(' ').length <= 8;
  expectRight(practice.filter(isShort), 0.95);
  expectRight(
    practice.filter((each) => !isShort(each)),
    0.6,
  );
});

test('every kind of reading is answered by its own route in one line, and can be typed as a question', async () => {
  const kinds = new Set<string>();
  for (const {
    q,
    asked: { reading },
  } of practice) {
    const kind = reading && `${reading.question} ${reading.part} ${Object.keys(reading.input)}`;
    if (!kind || kinds.has(kind)) continue;
    kinds.add(kind);
    const asked = askOutput.parse(await headwater.ask('ask', { q, limit: 2 }));
    expect(asked, q).toMatchObject({ status: 'read', reading, summary: expect.stringMatching(/^.{10,}\.$/) });
    expect((await read(questionFor(reading))).reading?.said, q).toBe(reading.said);
  }
  expect(kinds.size).toBeGreaterThan(30);
});

test.each([
  ['what feeds plan_mix, bronze ones', 'bronze ones', 'Everything upstream of billing.gold.plan_mix'],
  ['I left on 20 December. what changed?', 'on 20 December', 'What changed'],
  ['I only care about telemetry, what is failing', 'I only care about telemetry', 'What is in trouble'],
])('%s is declined for what is left over, and the rest is offered', async (q, left, offered) => {
  expect(await read(q)).toMatchObject({
    status: 'declined',
    summary: expect.stringContaining(`\`${left}\``),
    examples: [offered],
  });
});

test('a question that is taken back is never answered', async () => {
  const question = fc.constantFrom(...practice.filter(({ asked }) => asked.reading).map(({ q }) => q));
  const turn = fc.constantFrom('no wait,', 'sorry, I meant', 'scratch that,', 'or rather');
  await fc.assert(
    fc.asyncProperty(question, turn, question, async (...[first, words, second]) => {
      expect((await read(`${first}, ${words} ${second}`)).reading).toBeNull();
    }),
    runs(50),
  );
});

test('the answer is the one that the reading names, and is audited as that is', async () => {
  const asked = await headwater.ask('ask', { q: 'where does email end up?', limit: 3 });
  expect(asked.answer).toEqual(await headwater.ask('pii', { class: 'email_address', limit: 3 }));
  expect(personalDataIn('ask', asked, [])).toEqual(['findings']);
  expect((await headwater.ask('ask', { q: 'which jobs write to mrr_by_customer?' })).summary).toBe(
    '`billing.gold.mrr_by_customer` has been written by `dbt finance`.',
  );
});

test.each([
  ['is anything late in billing?', /^No troubled dataset matches the status late and "billing"\. In all: /],
  ['is anything failing in crm?', /^3 troubled datasets match "crm"\. In all: /],
  ['which jobs failed?', /^The latest run of 2 jobs failed\. /],
  ['unused columns of customer_360', /^\d unused columns match "analytics.gold.customer_360"\. In all: /],
  ['is contacts.email masked?', /^No column matches the status protected\. In all: /],
  ['when was revenue_daily last updated?', /It was last written at 20\d\d-/],
])('the one line for %s answers what was asked', async (q, line) => {
  expect((await headwater.ask('ask', { q, limit: 0 })).summary).toMatch(line);
});

test('an owner with a hyphen is searched for', async () => {
  for (const owner of ['crm-eng', 'revenue-ops'])
    expect(await inputOf(`which tables does ${owner} own?`)).toEqual({ q: owner });
});

describe('a name', () => {
  test('with a typo is said to be corrected', async () => {
    expect(await read('what feeds revnue_daily')).toMatchObject({
      corrections: [{ typed: 'revnue_daily', read: 'billing.gold.revenue_daily' }],
      reading: { link: '/explore?node=billing.gold.revenue_daily&direction=up' },
    });
  });

  test.each([
    'what feeds crm.gold.revenue_daily',
    'what feeds customer_361',
    'what feeds the payroll revenue dashboard',
    'what feeds the payroll column of stripe_charges',
    'why is the stripe_charges dashboard wrong',
    'does fx_rates feed company_kpis',
    'what feeds raw plan_mix',
    'what feeds name in plan_mix',
    'what feeds plan_mix history',
    "what doesn't depend on fx_rates",
    'what feeds company_kpis in staging',
    'what feeds company_kpis 2',
    'what feeds the company_kpis summary table',
    'what changed above the boss table',
    'what breaks if I drop people and locale from shared.bronze.app_users',
    "what breaks if I drop stripe_charges's payroll",
    'does fx_rates feed payroll',
    'what breaks if I drop total_usd, payroll and tax_usd from billing.silver.invoices',
  ])('is not taken for one that it only resembles: %s', async (q) => {
    expect((await read(q)).status).toBe('declined');
  });

  test('in a list is never left out', async () => {
    const input = await inputOf('what breaks if I drop locale, role from shared.bronze.app_users');
    expect(input?.node).toEqual(['shared.bronze.app_users.locale', 'shared.bronze.app_users.role']);
  });

  test('may be a month or a weekday', async () => {
    for (const q of ['what changed above march', 'why is the Monday review dashboard wrong'])
      expect((await readTimes(q, NOW)).rest).toBe(q);
  });

  test('is no typo of its opposite', () => {
    const pairs = ['external internal', 'unapproved approved', 'custmmerz customers'];
    const counts = pairs.map((pair) => slips(...(pair.split(' ') as [string, string])));
    expect(counts).toEqual([Infinity, Infinity, 2]);
  });

  test('is found or not, whatever words other names have', () => {
    const lexicon = new Lexicon();
    const finds = () => lexicon.find(wordsIn('xx_falcom_xx'), true).has('xxfalconxx');
    lexicon.add('xxfalconxx');
    const before = finds();
    lexicon.add('project_falcon');
    expect(finds()).toBe(before);
  });

  test('that is ambiguous gives choices, each of which is a question with one reading', async () => {
    for (const q of [
      'what feeds mrr_usd?',
      'where does the Revenue column come from',
      'what does the core job write',
    ]) {
      const { status, choices } = await read(q);
      expect(status, q).toBe('ambiguous');
      for (const choice of choices) expect((await read(choice.q)).reading, choice.q).toEqual(choice.reading);
    }
  });

  test('is ambiguous only among what the asker may see', async () => {
    const asked = await headwater.ask(
      'ask',
      { q: 'what feeds mrr_usd' },
      restrictedTo(['analytics.scratch']),
    );
    expect(asked.reading?.input.node).toBe('analytics.scratch.price_sensitivity.mrr_usd');
  });

  test('that is hidden is in no offered reading, and gets the reply of an unknown one', async () => {
    const viewer = restrictedTo(['billing.gold']);
    const replyTo = (q: string) => headwater.ask('ask', { q: `${q}, bronze ones`, answer: false }, viewer);
    expect((await replyTo('what feeds plan_mix')).examples).toEqual([
      'Everything upstream of billing.gold.plan_mix',
    ]);
    for (const q of ['what feeds NAME', 'what breaks if I drop NAME', 'who owns NAME']) {
      const replies = [];
      // The owner has met the first, so the store's lexicon holds it. The second is a typo of it.
      for (const name of ['fx_rates', 'fx_ratse', 'fx_qzqzq'])
        replies.push(JSON.stringify(await replyTo(q.replace('NAME', name))).replaceAll(name, 'NAME'));
      expect(new Set(replies).size, q).toBe(1);
    }
  });

  test('of a hidden schema gets the reply of an unknown one', async () => {
    const asked = await headwater.ask('ask', { q: 'who owns crm.gold' }, restrictedTo(['billing.gold']));
    expect(asked.summary).toBe('Nothing is known as `crm.gold`.');
  });

  test('is of the time asked about, whatever times were asked about before', async () => {
    expect((await read('what feeds plan_mix')).status).toBe('read');
    expect((await read('what feeds plan_mix as of 2020-01-01')).status).toBe('declined');
    expect((await read('what feeds plan_mix')).status).toBe('read');
  });

  test('may be "it"', async () => {
    const q = 'what changed above it since Tuesday?';
    expect(await inputOf(q, { about: 'billing.gold.arr' })).toEqual({
      node: 'billing.gold.arr',
      since: '2026-12-29T00:00:00.000Z',
    });
    expect(await read(q)).toMatchObject({ status: 'declined', summary: expect.stringContaining('`it`') });
  });
});

test.each([
  ['what is revenue_daily a source of', 'down'],
  ['which tables have revenue_daily as an input', 'down'],
  ['what is computed using revenue_daily', 'down'],
  ['what depends on revenue_daily directly or indirectly', 'down'],
  ['what is revenue_daily downstream of', 'up'],
  ['what is revenue_daily affected by', 'up'],
])('%s looks %s', async (q, direction) => {
  expect(await inputOf(q)).toEqual({ node: 'billing.gold.revenue_daily', direction });
});

test.each([
  ['since Sunday', '2026-12-27T00:00', undefined],
  ['since 15 December', '2026-12-15T00:00', undefined],
  ['this week', '2026-12-28T00:00', undefined],
  ['in the last 3 days', '2026-12-30T12:00', undefined],
  ['yesterday', '2027-01-01T00:00', '2027-01-01T23:59'],
  ['in December', '2026-12-01T00:00', '2026-12-31T23:59'],
  ['between Monday and Wednesday', '2026-12-28T00:00', '2026-12-30T23:59'],
  ['since 2026-12-20T14:30:00+01:00', '2026-12-20T13:30', undefined],
])('%s is a period in UTC, whatever the zone of the machine', async (words, since, at) => {
  for (const zone of ['UTC', 'Pacific/Auckland', 'America/Los_Angeles']) {
    vi.stubEnv('TZ', zone);
    const input = await inputOf(`what changed ${words}`).finally(vi.unstubAllEnvs);
    expect([input?.since?.slice(0, 16), input?.at?.slice(0, 16)], zone).toEqual([since, at]);
  }
});

test.each([
  ['what changed since 01/12/2026', 'day first or month first'],
  ['what will fail tomorrow', 'foretells nothing'],
  ['what feeds company_kpis since Monday', 'not of a period'],
  ['what changed since 3/4', 'day first or month first'],
  ['what changed above plan_mix since Easter', 'time is not understood'],
  ['what fed plan_mix last week', 'not of a period'],
  ['what feeds plan_mix as of 2020-01-01', 'Nothing was known'],
  ['what breaks if I drop name from plan_mix', 'no known column'],
  ['what breaks if I add a column to plan_mix', 'Impact is known for'],
  ['which jobs do not write to plan_mix', 'cannot leave things out'],
  ['what is not failing', 'cannot leave things out'],
  ['who owns the tables downstream of plan_mix', 'two questions'],
  ['which dashboards depend on dbt finance', 'two questions'],
  ['what runs after dbt finance', 'not the order of runs'],
  ['which tables are healthy', 'Only what is in trouble'],
  ['which dashboards are stale', 'for datasets and jobs'],
  ['which jobs were deleted', 'Changes are kept for'],
  ['what tables were added last week', 'Changes are kept for'],
  ['did the owner of plan_mix change', 'Changes are kept for'],
  ['which jobs touch personal data', 'not by job'],
  ['any violations of raw-email', 'without a name'],
  ['who owns billing.gold', 'is a catalog or schema'],
  ['what breaks if I drop the billing catalog', 'is a catalog or schema'],
  ['drop plan_mix', 'changes nothing'],
  ['how many rows has plan_mix', 'not its values'],
])('%s is declined with its cause', async (q, cause) => {
  expect(await read(q)).toMatchObject({ status: 'declined', summary: expect.stringContaining(cause) });
});

test('any jumble of words gets a reply of the right shape', async () => {
  const words = labelled('practice.jsonl').flatMap(({ q }) => q.split(' '));
  const word = fc.oneof({ arbitrary: fc.constantFrom(...words), weight: 9 }, fc.string({ unit: 'grapheme' }));
  await fc.assert(
    fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 8 }), async (parts) => {
      const q = `what ${parts.join(' ')}`;
      const { status, reading } = askOutput.parse(await read(q));
      expect(reading === null).toBe(status !== 'read');
    }),
    runs(200),
  );
});
