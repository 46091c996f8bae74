/** Two stores get the same facts, and one of them is pruned. */
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { QUESTIONS, type QuestionName } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { formatName } from '@/lib/model/names';
import { DAY, formatTime } from '@/lib/model/time';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { prune, type Grain } from '@/lib/sync/retention/prune';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { Namespace } from '@/test/support/namespace';
import { march } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { rowCounts } from '@/test/support/row-counts';
import { deliver, type Piece } from './delivery';
import { only, TABLES } from './history';
import { daysIn, LAST_DAY, longHistory, movedTo, named, REPORT, SOURCE } from './long-history';
import { runs, timeout } from './settings';

const DAYS = 30;
/** Far coarser than the product's, so that half a year is folded as hard as a decade would be. */
const COARSE: Grain = { slices: 2, spans_kept: 2 };

const VALUES: Record<string, unknown[]> = {
  node: [`${SOURCE}.x`, TABLES[0], TABLES[1], REPORT, 'job://farm/1', 'job://farm/4'],
  q: ['farm'],
  direction: ['up', 'down'],
  level: ['tables', 'columns'],
  days: [30],
  system: ['farm'],
};

type Asked = [QuestionName, object];

/** Every question about a time, with each combination of the values above that it takes. */
function questionsAt(time: number): Asked[] {
  const [at, since] = [formatTime(time), formatTime(time - 20 * DAY)];
  const timed = (Object.keys(QUESTIONS) as QuestionName[]).filter(
    (name) => 'at' in QUESTIONS[name].input.shape,
  );
  return timed.flatMap((name) => {
    const { input } = QUESTIONS[name];
    return Object.keys(VALUES)
      .filter((key) => key in input.shape)
      .reduce<object[]>(
        (inputs, key) => inputs.flatMap((each) => VALUES[key].map((value) => ({ ...each, [key]: value }))),
        [{ at, ...(name === 'diff' && { since }) }],
      )
      .concat({ at }, name === 'unused' ? { at, days: 150, level: 'columns' } : [])
      .filter((each) => input.safeParse(each).success && (name !== 'changes' || 'days' in each))
      .map((each): Asked => [name, each]);
  });
}

async function answer(headwater: Headwater, [name, input]: Asked, vagueBefore = ''): Promise<unknown> {
  const found = await headwater.ask(name, input).catch((error: unknown) => {
    if (error instanceof Problem) return error.message;
    throw error;
  });
  const compared = (key: string, value: unknown) => {
    if (key === 'data' || key === 'version' || (vagueBefore && key === 'observations')) return undefined;
    return typeof value === 'string' && /^\d{4}-.*Z$/.test(value) && value < vagueBefore ? 'old' : value;
  };
  return JSON.parse(JSON.stringify(found, compared));
}

test('pruning changes no answer in the window, whatever arrives later', { timeout }, async () => {
  const stories = fc.sample(longHistory, runs(1));
  const namespaces = stories.map((_, number) => new Namespace(number));
  const dated = stories.map(daysIn);
  const all = (piecesOf: (number: number) => Piece[]) =>
    namespaces.flatMap((namespace, number) => namespace.enter(piecesOf(number)));
  const days = (test: (day: number) => boolean) =>
    all((number) => dated[number].flatMap(({ day, pieces }) => (test(day) ? pieces : [])));

  const engines = [await openDuckDb(':memory:'), await openDuckDb(':memory:')];
  const [whole, pruned] = await Promise.all(engines.map((engine) => openHeadwater(engine, true)));
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(async () => {
    vi.useRealTimers();
    for (const each of [whole, pruned, ...engines]) await each.close();
  });

  async function arrive(day: number, pieces: Piece[]) {
    vi.setSystemTime(march(day + 1));
    for (const headwater of [whole, pruned]) await deliver(headwater, pieces);
  }
  async function pruneNow() {
    const done = await prune(pruned.store, { days: DAYS, grain: COARSE });
    await pruned.refresh();
    return done;
  }
  async function compare(phase: string, times: number[], reader = pruned, vagueBefore?: string) {
    for (const time of times) {
      const edges = await allEdges(whole, time, true);
      expect.soft(await allEdges(reader, time, true), `${phase}: edges`).toEqual(edges);
      expect.soft(await allEdges(reader, time), `${phase}: live edges`).toEqual(await allEdges(whole, time));
      const at = formatTime(time);
      const evidence = edges.map((edge): Asked => {
        const [source, target] = [
          formatName(edge.source_dataset, edge.source_column),
          formatName(edge.target_dataset, edge.target_column),
        ];
        return ['evidence', { source, target, at }];
      });
      for (const asked of [...namespaces.flatMap((each) => each.enter(questionsAt(time))), ...evidence]) {
        const [expected, found] = await Promise.all(
          [whole, reader].map((each) => answer(each, asked, vagueBefore)),
        );
        // Later facts can lead it back to writes that nothing led to before, and it says that those are lost.
        if (asked[0] === 'provenance' && phase !== 'pruned' && JSON.stringify(found).includes('"pruned"'))
          continue;
        expect.soft(found, `${phase}: ${JSON.stringify(asked)}`).toEqual(expected);
      }
    }
  }

  for (const until of [40, 80, 160])
    await arrive(
      until,
      days((day) => day <= until && day > (until === 40 ? -1 : until / 2)),
    );
  const first = await pruneNow();
  const [before, after] = await Promise.all(engines.map(rowCounts));
  for (const table of [
    'write_log',
    'read_log',
    'statement',
    'statement_text',
    'reading',
    'run',
    'check_result',
    'flow_report',
    'attribute',
  ])
    expect(after[table], table).toBeLessThan(before[table] * 0.85);
  await compare('pruned', [first.horizon!]);

  // The next weeks, old days again, and evidence that paths were tables all along.
  await arrive(LAST_DAY, [
    ...days((day) => day > 160 || day % 3 === 0),
    ...all((number) => named('place', only(stories[number].happenings, 'location'))),
  ]);
  await compare('more facts', [march(LAST_DAY - 5)]);
  const second = await pruneNow();
  expect(second.cut).toBeGreaterThan(first.cut!);
  const fresh = await openHeadwater(engines[1], false);
  await compare('pruned again', [second.horizon!], fresh);
  await fresh.close();

  // Facts from before the cut that were never seen. They take effect, but counts and dates that old are rough.
  await arrive(
    LAST_DAY,
    all((number) => {
      const { happenings, stretches } = stories[number];
      const others = stories[(number + 1) % stories.length].happenings;
      const moved = [...others, ...happenings]
        .slice(0, 12)
        .map((each, place) => movedTo(stretches[place].from % 100, each, 30 + place));
      return named('unseen', moved);
    }),
  );
  await compare('old facts', [second.horizon!], pruned, formatTime(second.cut!));
});
