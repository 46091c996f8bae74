/** Two stores get the same facts, and one of them is pruned. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUESTIONS, type QuestionName } from '@/lib/answers/shapes/questions';
import { formatName } from '@/lib/model/names';
import { DAY, formatTime } from '@/lib/model/time';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { Namespace } from '@/test/support/namespace';
import { march } from '@/test/support/notation';
import { rowCounts } from '@/test/support/row-counts';
import { thorough } from '@/test/support/thorough';
import type { Piece } from './delivery';
import { only, TABLES } from './history';
import { daysIn, LAST_DAY, longHistory, movedTo, named, REPORT, SOURCE } from './long-history';
import { runs, timeout } from './settings';
import { type Asked, TwinStores } from './twin-stores';

/** Far fewer stay than in the product, so that half a year is folded as hard as a decade would be. */
const PRUNING = {
  days: 30,
  grain: { writes_kept: 2, listings_kept: 2, piece_rows: 1000, step_rows: 150 * runs(1).numRuns },
};

const VALUES: Record<string, unknown[]> = {
  node: [`${SOURCE}.x`, TABLES[0], TABLES[1], REPORT, 'job://farm/1', 'job://farm/4'],
  q: ['farm'],
  direction: ['up', 'down'],
  level: ['tables', 'columns'],
  days: [30],
  system: ['farm'],
};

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

test('pruning changes no answer in the window, whatever arrives later', { timeout }, async () => {
  const stories = fc.sample(longHistory, runs(1));
  const namespaces = stories.map((_, number) => new Namespace(number));
  const dated = stories.map(daysIn);
  const all = (piecesOf: (number: number) => Piece[]) =>
    namespaces.flatMap((namespace, number) => namespace.enter(piecesOf(number)));
  const days = (test: (day: number) => boolean) =>
    all((number) => dated[number].flatMap(({ day, pieces }) => (test(day) ? pieces : [])));

  const twins = await TwinStores.open();
  const { whole, pruned } = twins;
  async function compare(phase: string, time: number, reader = pruned) {
    await twins.compareEdges(phase, time, reader);
    const at = formatTime(time);
    const evidence = (await allEdges(whole, time, true)).map((edge): Asked => {
      const [source, target] = [
        formatName(edge.source_dataset, edge.source_column),
        formatName(edge.target_dataset, edge.target_column),
      ];
      return ['evidence', { source, target, at }];
    });
    const questions = [...namespaces.flatMap((each) => each.enter(questionsAt(time))), ...evidence];
    // Later facts can lead provenance back to writes that nothing led to before.
    await twins.compare(phase, questions, reader, phase !== 'pruned');
  }

  for (const until of [40, 80, 160])
    await twins.arrive(
      until,
      days((day) => day <= until && day > (until === 40 ? -1 : until / 2)),
    );
  const first = await twins.prune(PRUNING);
  const [before, after] = await Promise.all([whole, pruned].map(({ store }) => rowCounts(store.engine)));
  for (const table of [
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
  await compare('pruned', first.horizon!);

  // The next weeks, old days again, and evidence that paths were tables all along.
  await twins.arrive(LAST_DAY, [
    ...days((day) => day > 160 || day % 3 === 0),
    ...all((number) => named('place', only(stories[number].happenings, 'location'))),
  ]);
  await compare('more facts', march(LAST_DAY - 5));
  const second = await twins.prune(PRUNING);
  expect(second.cut).toBeGreaterThan(first.cut!);
  const fresh = await openHeadwater(pruned.store.engine, false);
  await compare('pruned again', second.horizon!, fresh);
  await fresh.close();

  // Facts from before the cut that were never seen.
  const unseen = (isListing: boolean) =>
    all((number) => {
      const { happenings, stretches } = stories[number];
      const others = stories[(number + 1) % stories.length].happenings;
      const moved = [...others, ...happenings]
        .slice(0, 12)
        .map((each, place) => movedTo(stretches[place].from % 100, each, 30 + place));
      return named(
        'unseen',
        moved.filter(({ is }) => (is === 'listing') === isListing),
      );
    });
  await twins.arrive(LAST_DAY, unseen(false));
  await compare('old facts', second.horizon!);

  // Of listings that agreed only the first and last are kept, so one that comes between them can move an old date.
  await twins.arrive(LAST_DAY, unseen(true));
  twins.vagueBefore = formatTime(second.cut!);
  if (thorough) await compare('old listings', second.horizon!);
  else await twins.compareEdges('old listings', second.horizon!);
});
