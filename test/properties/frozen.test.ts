/** What happens after a time changes no answer about it, and brings no notice. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Viewer } from '@/lib/access/viewer';
import { QUESTIONS, type QuestionName } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { DAY, formatTime, HOUR, MINUTE } from '@/lib/model/time';
import { declarationName, declaredFileFacts, readEdge } from '@/lib/sources/declared/edges';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { openHeadwater } from '@/test/support/headwater';
import { Namespace } from '@/test/support/namespace';
import { march } from '@/test/support/notation';
import type { Headwater } from '@/test/support/open-store';
import { anomalyScan, update } from '@/test/support/quality-rows';
import * as rows from '@/test/support/system-rows';
import { restrictedTo } from '@/test/support/viewers';
import { deliver, type Piece, piecesOf } from './delivery';
import { type Happening, history, TABLES, VIEWS } from './history';
import { runs, timeout } from './settings';

/** In the middle of a day, since reads are kept by day. */
const T = march(11, 22);
const at = formatTime(T);
const [LOAD, SOURCE] = ['job://farm/1', 'farm.ops.source'];

/** What random histories lack: schemas, owners, tags, names, runs, checks, SQL, and tables and columns of their own. */
const detail = fc.record({
  table: fc.constantFrom(...TABLES),
  types: fc.dictionary(fc.constantFrom('x', 'y', 'z'), fc.constantFrom('int', 'string'), { minKeys: 1 }),
  hours: fc.integer({ min: 0, max: 200 }),
  fails: fc.boolean(),
});
type Detail = typeof detail extends fc.Arbitrary<infer Value> ? Value : never;

function detailPiece({ table, types, fails }: Detail, time: number, era: string): Piece {
  const listed = rows.listedAt(time, false);
  const id = `${era}${time}`;
  return {
    rows: [
      rows.tables(table, { ...listed, table_owner: `${era}-team`, table_type: fails ? 'VIEW' : 'MANAGED' }),
      ...Object.entries(types).map(([name, full_data_type]) =>
        rows.columns(table, [name], { ...listed, full_data_type }),
      ),
      rows
        .tag(`${table}#x`, 'era', era)
        .map(({ table, row }) => rows.systemRow(table, { ...row, ...listed })),
      rows.write(time, [`farm.ops.${era}#${era} -> ${table}#${era}`], rows.pipeline('p', id)),
      rows.ran(
        time,
        `INSERT INTO ${TABLES[1]} (x) SELECT ${fails ? 'abs' : era}(s.x) FROM ${SOURCE} s WHERE s.${era} > 0`,
        `${SOURCE}#x -> ${TABLES[1]}#x`,
        rows.job('1', id),
      ),
      rows.read(time, `${table}#y`, rows.dashboard(era)),
      rows.jobRun(time, '1', id, fails ? 'FAILED' : 'SUCCEEDED'),
      [rows.systemRow('jobs', { workspace_id: 'farm', job_id: '1', name: id, change_time: time })],
      update('p', id).progress(time, table, { expectations: { has_x: [9, Number(fails)] } }),
      // A pipeline that is pointed at another schema.
      rows.write(time, `farm.${era}.moved`, rows.pipeline('moving', id)),
      update('moving', id).progress(time, 'moved', { expectations: { has_x: [9, 1] } }),
      anomalyScan(time, table, { freshness: fails ? 'Unhealthy' : 'Healthy' }),
    ].flat(),
  };
}

/** Every name has a kind and a label from the start: a first one stands for earlier times, and so is a late fact. */
const OPENING: Piece = {
  rows: [
    ...TABLES.flatMap((table) => rows.write(march(0), `${SOURCE}#x -> ${table}#x`)),
    ...VIEWS.flatMap((view) => rows.write(march(0), `${SOURCE}#x -> ${view}#x`, { target_type: 'VIEW' })),
    ...rows.read(march(0), `${TABLES[0]}#x`, rows.dashboard('1')),
    rows.systemRow('jobs', { workspace_id: 'farm', job_id: '1', name: 'Load', change_time: march(0) }),
  ],
};

/** Moved so that it begins just after T. A location holds for all times, so it is no later event. */
function later(happenings: Happening[]): Happening[] {
  const shift = T + 10 * MINUTE - march(1, 4);
  return happenings.flatMap((each) => {
    if (each.is === 'location') return [];
    const moved = { ...each, at: each.at + shift };
    if (moved.is !== 'listing' || !moved.recreated) return moved;
    return { ...moved, recreated: { ...moved.recreated, at: moved.recreated.at + shift + 3 * HOUR } };
  });
}

const DECLARED = 'declared://file/farm';

/** One version of a declared file, under a name that each story has to itself. */
function declared(time: number, column: string, by: string): Piece {
  const cells: Record<string, string> = {
    source_dataset: SOURCE,
    source_column: column,
    target_dataset: 'farm.ops.declared',
    target_column: column,
    reason: `As ${by} says`,
  };
  const facts = declaredFileFacts('edges.csv', [readEdge((name) => cells[name] ?? '')], time, 1, by);
  return { facts: JSON.parse(JSON.stringify(facts).replaceAll(declarationName('edges.csv'), DECLARED)) };
}

const NODES = [TABLES[0], `${TABLES[1]}.x`, `${SOURCE}.x`, SOURCE, LOAD, 'dashboard://farm/1', DECLARED];
const VALUES: Record<string, unknown[]> = {
  node: NODES,
  source: [SOURCE, TABLES[1]],
  target: [TABLES[0]],
  q: ['farm', 'farm x', 'farm after', 'farm era', 'farm team', 'farm abs', 'farm before', 'farm aftre'],
  since: [formatTime(march(3))],
  direction: ['up', 'down'],
  system: ['farm'],
  schema: ['ops'],
};
const ASKED = ['farm.ops.source', 'farm.ops.source.x', 'ops.after', 'ops.aftre'].map(
  (name) => `what feeds ${name}`,
);
const TIMED = (Object.keys(QUESTIONS) as QuestionName[]).filter(
  (name) => name !== 'late' && 'at' in QUESTIONS[name].input.shape,
);

/** Each combination of the values above that a question takes, and none of them where it needs none. */
function inputsOf(name: QuestionName): object[] {
  // Its answers are the others', so only the reading is asked for.
  if (name === 'ask') return ASKED.map((q) => ({ q, at, answer: false }));
  const { input } = QUESTIONS[name];
  const filled = Object.keys(input.shape)
    .filter((key) => key in VALUES)
    .reduce(
      (inputs, key) => inputs.flatMap((each) => VALUES[key].map((value) => ({ ...each, [key]: value }))),
      [{ at }],
    );
  return input.safeParse({ at }).success ? [{ at }, ...filled] : filled;
}

async function answersOf(headwater: Headwater, namespace: Namespace, viewer?: Viewer) {
  const answers: Record<string, unknown> = {};
  for (const name of TIMED) {
    for (const input of inputsOf(name)) {
      answers[`${name} ${JSON.stringify(input)}`] = await headwater
        .ask(name, namespace.enter(input), viewer)
        .then(
          (answer) => ({ ...answer, data: undefined, version: undefined }),
          (error) => {
            if (error instanceof Problem) return error.code;
            throw error;
          },
        );
    }
  }
  return answers;
}

const details = fc.array(detail, { minLength: 2, maxLength: 5 });
const story = fc.record({ before: history, known: details, after: history, coming: details });

test(
  'later events change no answer about a time, and the same rows again bring no notice',
  { timeout },
  async () => {
    const { numRuns, ...settings } = runs(3);
    const stories = fc.sample(story, { ...settings, numRuns });
    const namespaces = stories.map((_, number) => new Namespace(number));
    const past = stories.flatMap(({ before, known }, number) =>
      namespaces[number].enter([
        OPENING,
        declared(march(1), 'x', 'one steward'),
        ...piecesOf(before),
        ...known.map((each) => detailPiece(each, T - 3 * MINUTE - each.hours * HOUR, 'before')),
      ]),
    );
    const future = stories.flatMap(({ after, coming }, number) =>
      namespaces[number].enter([
        declared(T + HOUR, 'y', 'another steward'),
        // Statements are named by their place in a history.
        ...JSON.parse(JSON.stringify(piecesOf(later(after))).replaceAll('write-', 'later-')),
        ...coming.map((each, index) =>
          detailPiece(each, T + 5 * MINUTE + Math.min(index * DAY, each.hours * HOUR), 'after'),
        ),
      ]),
    );

    const engine = await openDuckDb(':memory:');
    const headwater = await openHeadwater(engine, true);
    try {
      // Paths are granted too: a job that came to touch a hidden one would be hidden, as rights are always today's.
      const viewers = namespaces.map(({ word }, number) =>
        number % 3 === 2 ? restrictedTo([word, `s3://${word}`]) : undefined,
      );
      const everything = () =>
        Promise.all(namespaces.map((each, number) => answersOf(headwater, each, viewers[number])));
      await deliver(headwater, past);
      const frozen = await everything();
      const { version } = (await headwater.ask('overview', {})).data;
      for (const name of TIMED) {
        const own = Object.entries(frozen[0]).filter(([asked]) => asked.startsWith(`${name} `));
        expect(
          own.some(([, answer]) => typeof answer === 'object'),
          `${name} is answered`,
        ).toBe(true);
      }

      await deliver(headwater, future);
      await deliver(headwater, past);
      (await everything()).forEach((answers, number) => {
        for (const [asked, answer] of Object.entries(answers))
          expect.soft(answer, `${number}: ${asked}`).toEqual(frozen[number][asked]);
      });
      // What was followed batch by batch is what a fresh reader finds.
      const fresh = await openHeadwater(engine, false);
      const [followed, read] = [headwater, fresh].map((each) =>
        each.ask('changes', { brief: true, limit: 10_000 }),
      );
      expect((await followed).changes).toEqual((await read).changes);
      await fresh.close();
      expect(await headwater.ask('late', { at, version })).toMatchObject({ topics: [] });
      expect((await headwater.ask('late', { at: formatTime(T + DAY), version })).topics).toContain('lineage');
    } finally {
      await headwater.close();
      await engine.close();
    }
  },
);
