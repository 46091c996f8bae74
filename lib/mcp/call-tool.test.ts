import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseInput } from '@/lib/answers/shapes/questions';
import { runs, timeout } from '@/test/properties/settings';
import { importDesk, lines } from '@/test/support/import-desk';
import { thorough } from '@/test/support/thorough';
import { MAX_LIMIT, MAX_REPLY_BYTES } from './bounds';
import { callTool, type Answerer, type ToolReply } from './call-tool';
import { partAt, type LeftOut } from './left-out';
import { LISTINGS } from './listings';
import { TOOLS, type AnswerName, type ToolName } from './tools';

const giving = (answer: object): Answerer => ({ ask: async () => answer, check: async () => answer });

async function bounded(answerer: Answerer, name: ToolName, input: object): Promise<ToolReply> {
  const reply = await callTool(answerer, name, input);
  expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThanOrEqual(MAX_REPLY_BYTES);
  return reply;
}

/** Does as `left_out` says, to the last character, and gives the answer that the parts make. */
async function readWhole(answerer: Answerer, tool: AnswerName, input: object): Promise<object> {
  const { left_out: pending, ...answer } = structuredClone(await bounded(answerer, tool, input));
  for (let note: LeftOut | undefined; (note = pending.shift());) {
    const { path, rest, total } = note;
    const from = Number(/read-more with this path and from (\d+)/.exec(rest)![1]);
    const { part, left_out } = await bounded(answerer, 'read-more', { tool, arguments: input, path, from });
    const keys = path.split('.');
    const holder = keys.length === 1 ? answer : partAt(answer, keys.slice(0, -1).join('.'));
    const had = partAt(answer, path) as string | unknown[];
    expect(had).toHaveLength(typeof had === 'string' ? from + '…'.length : from);
    const joined = had.slice(0, from).concat(structuredClone(part) as never);
    Reflect.set(holder as object, keys.at(-1)!, joined);
    if (!left_out.some((next) => next.path === path)) expect(joined).toHaveLength(total!);
    pending.push(...left_out);
  }
  return answer;
}

const text = fc
  .tuple(
    fc.constantFrom('a', 'é', '😀', '\u0001', '"', 'a😀'),
    fc.oneof({ weight: 9, arbitrary: fc.nat(40) }, { weight: 1, arbitrary: fc.nat(9000) }),
  )
  .map(([unit, times]) => unit.repeat(times));
/** A few different entries, then many short ones. */
const listOf = <Entry>(entry: fc.Arbitrary<Entry>, filler: (index: number) => Entry, most: number) =>
  fc
    .tuple(fc.array(entry, { maxLength: 3 }), fc.nat(most))
    .map(([first, more]) => [...first, ...Array.from({ length: more }, (_, index) => filler(index))]);
const names = listOf(text, (index) => `farm.mart.table_${index}`, 2000);
const row = fc.record({ name: text, count: fc.nat(), names });
const rows = listOf(row, (count) => ({ name: `row ${count}`, count, names: [] }), 1500);
const gaps = fc.array(fc.record({ kind: fc.constant('gone'), count: fc.nat(), message: text }), {
  maxLength: 5,
});
const answers = fc.record({
  total: fc.nat(),
  summary: text,
  gaps,
  first: rows,
  inner: fc.record({ second: rows }),
});

test(
  'any answer fits, keeps its totals and gaps, and is whole once left_out is followed',
  { timeout },
  async () => {
    let shortened = 0;
    await fc.assert(
      fc.asyncProperty(answers, async (answer) => {
        const reply = await bounded(giving(answer), 'overview', {});
        const counts = answer.gaps.map(({ kind, count }) => ({ kind, count }));
        expect(reply).toMatchObject({ total: answer.total, gaps: counts });
        expect(JSON.stringify(reply)).not.toMatch(/\\ud[89a-f]/);
        expect(JSON.stringify(await readWhole(giving(answer), 'overview', {}))).toBe(JSON.stringify(answer));
        if (reply.left_out.length > 0) shortened++;
      }),
      runs(12, 200),
    );
    expect(shortened).toBeGreaterThan(0);
  },
);

test('gaps that cannot fit are refused, not dropped', async () => {
  const gaps = Array.from({ length: 1000 }, (_, index) => ({
    kind: 'struct_field',
    message: `Field ${index}`,
  }));
  await expect(callTool(giving({ gaps }), 'overview', {})).rejects.toMatchObject({ code: 'too_large' });
});

test('left_out tells of more choices, and of what lies past the list that read-more has ended', async () => {
  const ambiguous = giving({ reading: null, answer: null, choices: [{}, {}], more_choices: true });
  expect((await callTool(ambiguous, 'ask', { q: 'who owns id?' })).left_out).toMatchObject([
    { path: 'choices', listed: 2, total: null },
  ]);
  const page = { tool: 'unused', arguments: { limit: 3, offset: 4 }, path: 'unused', from: 1 };
  const rest = (matched: number) => callTool(giving({ unused: ['a', 'b', 'c'], matched }), 'read-more', page);
  expect(await rest(9)).toEqual({
    part: ['b', 'c'],
    left_out: [{ path: 'unused', listed: 2, total: 9, rest: 'Call unused with offset 7.' }],
  });
  expect((await rest(7)).left_out).toEqual([]);
});

test('only the findings that a reply has room for have notes', async () => {
  const findings = Array(2000).fill({ total: 60, hidden: 1, dependants: Array(50).fill('farm.mart.pay') });
  const reply = await bounded(giving({ findings }), 'check', { files: [{ path: 'a.sql', text: '' }] });
  expect(reply.left_out.map(({ total }) => total)).toEqual([2000, ...(reply.findings as []).map(() => 59)]);
});

test('each tool with a limit has a default and a maximum, and knows how long its lists are', () => {
  const limited = Object.entries(TOOLS).filter(([, { input }]) => 'limit' in input.shape);
  for (const [name, { input }] of limited) {
    const limit = input.pick({ limit: true });
    expect(parseInput(limit, {}).limit, name).toBeLessThanOrEqual(50);
    expect(() => parseInput(limit, { limit: MAX_LIMIT + 1 }), name).toThrow('limit: Too big');
  }
  expect(limited.map(([name]) => name).filter((name) => name !== 'ask' && !(name in LISTINGS))).toEqual([]);
});

test('on a hub, replies are bounded, totals are exact, and paging reaches every child once', async () => {
  const size = thorough ? 50_000 : 1500;
  const children = Array.from({ length: size }, (_, index) => `farm.mart.child_${index}`);
  const desk = await importDesk();
  desk.save({
    'hub.csv': lines(
      'source_dataset,source_column,target_dataset,target_column',
      children.map((child) => `farm.raw.hub,id,${child},id`).join('\n'),
      children.map((child, index) => `${child},id,farm.raw.wide,column_${index}`).join('\n'),
    ),
  });
  await desk.import();
  const limits: unknown[] = [];
  const answerer: Answerer = {
    ask: (name, input) => (limits.push(Reflect.get(input, 'limit')), desk.headwater.ask(name, input)),
    check: (input) => desk.headwater.check(input),
  };

  const traced = await bounded(answerer, 'trace', { node: 'farm.raw.hub.id', depth: 1, limit: null });
  expect(traced).toMatchObject({
    total: { datasets: size, columns: size },
    gaps: expect.arrayContaining([expect.objectContaining({ kind: 'depth_limit' })]),
    left_out: [{ path: 'nodes', listed: 50, total: size, rest: 'Call trace with offset 50.' }],
  });
  expect(limits).toEqual([50]);

  // The cap on bytes ends these pages before the limit does.
  const hit = { node: ['farm.raw.hub.id'], filter: 'child_11', paths: true };
  const paged: object[] = [];
  for (let offset: string | undefined = '0'; offset;) {
    const input = {
      ...hit,
      limit: MAX_LIMIT,
      offset: +offset,
    };
    const { affected, left_out } = await bounded(answerer, 'impact', input);
    const page = affected as object[];
    expect(page.length).toBeLessThan(MAX_LIMIT);
    paged.push(...page);
    offset = left_out.find(({ path }) => path === 'affected')?.rest.match(/offset (\d+)/)![1];
  }
  expect(paged.length).toBeGreaterThan(MAX_LIMIT);
  expect(paged).toEqual((await desk.headwater.ask('impact', hit)).affected);

  const wide = { node: 'farm.raw.wide', at: new Date().toISOString() };
  expect((await bounded(answerer, 'dataset', wide)).left_out).toMatchObject([
    { path: 'columns', total: size },
  ]);
  expect(await readWhole(answerer, 'dataset', wide)).toEqual(await desk.headwater.ask('dataset', wide));
  const schema = { system: 'farm', schema: 'mart', offset: size - 60 };
  expect((await bounded(answerer, 'tree', schema)).left_out).toEqual([
    { path: 'datasets', listed: 50, total: size, rest: `Call tree with offset ${size - 10}.` },
  ]);

  const dropping = { files: [{ path: 'drop.sql', text: 'ALTER TABLE farm.raw.hub DROP COLUMN id' }] };
  expect(await bounded(answerer, 'check', dropping)).toMatchObject({
    verdict: 'fail',
    findings: [{ total: size }],
    left_out: [{ path: 'findings.0.dependants', listed: 50, total: size }],
  });
  expect((await bounded(answerer, 'search', { q: 'child' })).left_out).toMatchObject([
    { path: 'results', listed: 20, total: null },
  ]);
});
