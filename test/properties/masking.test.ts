import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import type { Trace } from '@/lib/answers/shapes/trace';
import { QUESTIONS, type QuestionName } from '@/lib/answers/shapes/questions';
import { CHANGES, DIRECTIONS } from '@/lib/model/kinds';
import { Problem } from '@/lib/model/errors';
import { isPlaceholder } from '@/lib/model/names';
import { declarationName } from '@/lib/sources/declared/edges';
import { allEdges } from '@/test/support/headwater';
import { atText, march, showNodes } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { restrictedTo } from '@/test/support/viewers';
import {
  BELOW_HIDDEN,
  DISGUISES,
  OPEN_COLUMNS,
  OPEN_PROCESSES,
  OPEN_TABLES,
  plot,
  withDisguises,
} from './disguises';
import { runs, timeout } from './settings';

vi.mock('@/lib/access/pseudonyms', () => import('./same-tokens'));

const viewer = restrictedTo(['farm', 'oracle://farm']);
const roots = [...OPEN_TABLES, ...OPEN_TABLES.map((table, index) => `${table}.${OPEN_COLUMNS[index % 2]}`)];
const hiddenWords = DISGUISES.flatMap((disguise) => [disguise.table(0), disguise.column(0), disguise.job]);
const walks = roots.flatMap((node) => DIRECTIONS.map((direction) => ({ node, direction })));

const [since, at] = [3, 11].map((day) => atText(march(day)));
const askable = [...roots, OPEN_PROCESSES[1], ...hiddenWords];
const filters = ['t', 'hidden', ...hiddenWords, ...DISGUISES.map(({ word }) => word)];

/** The test fails for a new question until it is here. */
const INPUTS: Record<QuestionName, object[]> = {
  ask: [
    ...['t2', 't2.x', 'x', ...hiddenWords].flatMap((name) =>
      [`what feeds ${name}`, `what feeds ${name}s`, `who writes to ${name}`].map((q) => ({ q })),
    ),
    ...DISGUISES.flatMap(({ word }) => [`what changed in ${word}`, `what feeds ${word}`].map((q) => ({ q }))),
    { q: 'what breaks if job://farm/5 fails' },
    { q: 'which tables hold kind0' },
    ...roots.map((about) => ({ q: 'what depends on it', about })),
  ],
  trace: [
    ...walks,
    ...walks.map((walk) => ({ ...walk, sort: 'name', depth: 2, at: atText(march(3)) })),
    ...hiddenWords.flatMap((word) => [{ node: word }, { node: roots[0], filter: word }]),
  ],
  picture: roots.flatMap((node) => [{ node }, { node, uses: true, open: ['1:hidden', '-1:hidden'] }]),
  search: [
    ...['t', 'a', 'x', 'z', ...hiddenWords],
    // In expressions, tags, owners and comments, and with a typo.
    ...['abs', 'sqrt s', 'open_step', 'class', 'kind0'],
    ...DISGUISES.flatMap(({ word }) => [word, `t1 ${word}`, `${word}_step`, `${word.slice(0, -1)}e`]),
  ].flatMap((q) => [{ q }, { q, limit: 3 }, { q, at: atText(march(3)) }]),
  tree: [{}, { system: 'farm' }, { system: 'farm', schema: 'ops' }, { schema: 'ops' }],
  dataset: OPEN_TABLES.map((node) => ({ node })),
  process: OPEN_PROCESSES.map((node) => ({ node })),
  evidence: roots.flatMap((source, index) =>
    [1, 2].map((step) => ({ source, target: roots[(index + step) % roots.length] })),
  ),
  overview: [{}, { at }],
  impact: [
    ...roots.map((node, index) => ({ node, change: CHANGES[index % CHANGES.length], paths: true })),
    ...hiddenWords.map((word) => ({ node: [roots[0], word] })),
    ...filters.map((filter) => ({ node: roots.slice(0, 3), filter })),
    { node: roots, limit: 3, offset: 2 },
  ],
  cause: [
    ...askable.flatMap((node) => [
      { node, at },
      { node, at, days: 30, limit: 3, offset: 1 },
    ]),
    ...hiddenWords.map((fix) => ({ node: roots[2], at, fix })),
  ],
  provenance: askable.map((node) => ({ node, at })),
  derivation: askable.flatMap((node) => [{ node }, { node, at, limit: 2, offset: 1 }]),
  expression: askable.map((node) => ({ node })),
  uses: [...roots.map((node) => ({ node })), ...filters.map((filter) => ({ node: roots.at(-1), filter }))],
  pii: [
    {},
    { at, since },
    { class: 'kind0', limit: 3, offset: 1 },
    ...askable.map((node) => ({ node })),
    ...filters.map((filter) => ({ filter })),
  ],
  'pii-violations': [{}],
  'pii-decisions': [{}, ...hiddenWords.map((node) => ({ node }))],
  'pii-suggestions': [{}, ...filters.map((filter) => ({ filter }))],
  'pii-uses': [{}, ...askable.map((node) => ({ node }))],
  'pii-flows': [{}, { at }],
  'pii-marks': [{ node: [...askable, BELOW_HIDDEN], at }],
  badges: [{ node: [...askable, ...OPEN_PROCESSES, BELOW_HIDDEN], at }],
  quality: [...OPEN_TABLES, ...OPEN_PROCESSES, ...hiddenWords].map((node) => ({ node, at })),
  failing: [{ at }, { at, limit: 2 }, ...filters.map((filter) => ({ at, filter }))],
  changes: [
    { at },
    ...askable.flatMap((node) => [
      { node, at, brief: true },
      { node, at, kind: 'column_retyped', limit: 3 },
    ]),
    ...filters.flatMap((filter) => [{ filter }, { node: roots[2], filter }]),
  ],
  diff: askable.flatMap((node) => [
    { node, since, at },
    { node, since, at, limit: 3 },
  ]),
  late: ['trace', 'impact', 'cause'].flatMap((view) =>
    askable.map((node) => ({ node, view, at, version: 1 })),
  ),
  'pii-record': [{}, ...askable.map((node) => ({ node }))],
  'pii-erasure': askable.map((node) => ({ node })),
  'pii-readers': [{ at }, ...askable.map((node) => ({ node, at }))],
  'pii-tags': [{}, ...askable.map((node) => ({ node }))],
  coverage: [{}, { list: 'orphans', limit: 2, offset: 1 }, ...filters.map((filter) => ({ filter }))],
  'loose-ends': [{}, { kind: 'expected' }, { system: 'S3' }, ...filters.map((filter) => ({ filter }))],
  matches: [{}, ...filters.map((filter) => ({ filter }))],
  stitches: [{}, { kind: 'rule' }],
  declarations: [
    { withdrawn: true },
    { at },
    ...askable.map((node) => ({ node })),
    ...filters.map((filter) => ({ filter })),
  ],
  declaration: ['open', 'mixed'].map((file) => ({ node: declarationName(`/credits-${file}.csv`) })),
  missing: [...askable, BELOW_HIDDEN].map((node) => ({ node })),
  unused: ['tables', 'columns'].flatMap((level) => [
    ...[undefined, ...filters].map((filter) => ({ level, at, days: 3, filter })),
    ...DISGUISES.map(({ word }) => ({ level, at, days: 3, catalog: word })),
  ]),
};

/** These list only what is visible, or name nothing. The others must come upon something hidden. */
const WITHOUT_PLACEHOLDERS: QuestionName[] = [
  'pii-record',
  'pii-erasure',
  'pii-readers',
  'pii-tags',
  'pii-flows',
  'pii-marks',
  'pii-violations',
  'pii-decisions',
  'pii-suggestions',
  'pii-uses',
  'search',
  'tree',
  'process',
  'overview',
  'late',
  'unused',
  'coverage',
  'declarations',
  'declaration',
  'loose-ends',
  'matches',
  'stitches',
];

/** Without the time of day, which differs between two stores, or which of a hidden table's columns a path takes. */
function comparable(answer: unknown): unknown {
  return JSON.parse(JSON.stringify(answer), (key, value) => {
    if (typeof value !== 'string') return value;
    if (key === 'column' && isPlaceholder(value)) return '?';
    return /^\d{4}-/.test(value) && Date.parse(value) > march(31) ? undefined : value;
  });
}

function refusal(error: unknown) {
  if (!(error instanceof Problem)) throw error;
  return { ...error, message: error.message };
}

/** Notes in `masked` the questions whose answers had a placeholder. */
async function expectAlike(stores: Headwater[], masked: Set<QuestionName>) {
  for (const name of Object.keys(QUESTIONS) as QuestionName[]) {
    for (const input of INPUTS[name]) {
      const [first, second] = await Promise.all(
        stores.map((store) => store.ask(name, input, viewer).catch(refusal)),
      );
      expect(comparable(first), `${name} ${JSON.stringify(input)}`).toEqual(comparable(second));
      if (/["`]hidden-\w{12}/.test(JSON.stringify(first))) masked.add(name);
    }
  }
  const [first, second] = await Promise.all(stores.map((store) => allEdges(store, undefined, true, viewer)));
  expect(comparable(first), 'edges').toEqual(comparable(second));
  for (const node of [undefined, roots[0], ...hiddenWords]) {
    const exported = (store: Headwater) =>
      store.export('openlineage', { node, at, gone: true }, 'json', viewer).catch(refusal);
    expect(await exported(stores[0]), `openlineage ${node}`).toEqual(await exported(stores[1]));
  }
}

/** A column that a rule brings from a hidden name stays hidden in a visible table. */
const isOpen = ({ dataset, column }: Trace['nodes'][number]) =>
  dataset.startsWith('farm.') && (column === null || OPEN_COLUMNS.includes(column));

const shapeOf = ({ nodes, total, cycle, total_processes, total_consumers, gaps }: Trace) => ({
  nodes: nodes.map(({ depth, kind, gone }) => `${depth} ${kind} ${gone}`).sort(),
  visible: showNodes({ nodes: nodes.filter(isOpen) }),
  gaps: gaps.filter(({ kind }) => kind !== 'hidden').map(({ kind, count }) => [kind, count]),
  counts: [total, cycle, total_processes, total_consumers],
});

/** Returns how many placeholders it met. */
async function expectOwnersShape(store: Headwater) {
  let met = 0;
  for (const walk of walks) {
    const input = { ...walk, sort: 'name' };
    const masked = await store.ask('trace', input, viewer);
    expect(shapeOf(masked), JSON.stringify(walk)).toEqual(shapeOf(await store.ask('trace', input)));

    const names = [masked.processes, masked.consumers].map((refs) => refs.map(({ name }) => name));
    const hidden = [masked.nodes.map(({ dataset }) => dataset), ...names].map((list) =>
      list.filter(isPlaceholder),
    );
    expect(hidden, 'in order of token, and so not of name').toEqual(hidden.map((list) => list.toSorted()));
    const { size } = new Set(hidden.flat());
    expect(masked.gaps.find(({ kind }) => kind === 'hidden')?.count ?? 0).toBeGreaterThanOrEqual(size);
    met += size;
  }
  return met;
}

test(
  'what is hidden may be called anything: the answers are the same, and shaped as the owner’s',
  { timeout },
  async () => {
    const masked = new Set<QuestionName>();
    await fc.assert(
      fc.asyncProperty(plot, (story) =>
        withDisguises(story, async (stores) => {
          await expectAlike(stores, masked);
          const { changes } = await stores[0].ask('changes', { at, kind: 'expression_changed' }, viewer);
          expect(changes.map(({ expression }) => expression?.withheld)).toEqual(
            expect.arrayContaining([null, 'hidden']),
          );
          const { results } = await stores[0].ask('search', { q: 'abs', at: atText(march(7)) }, viewer);
          expect(results.map(({ match }) => match?.in)).toContain('expression');
          expect(await expectOwnersShape(stores[0])).toBeGreaterThan(0);
        }),
      ),
      runs(1, 3),
    );
    const asked = Object.keys(QUESTIONS) as QuestionName[];
    expect(asked.filter((name) => !masked.has(name) && !WITHOUT_PLACEHOLDERS.includes(name))).toEqual([]);
  },
);
