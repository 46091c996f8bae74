/** Personal data flows into a chain of tables for a few days, long before the horizon. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTime } from '@/lib/model/time';
import { Namespace } from '@/test/support/namespace';
import { march } from '@/test/support/notation';
import * as rows from '@/test/support/system-rows';
import type { Piece } from './delivery';
import { runs, timeout } from './settings';
import { type Asked, mergePiece, TwinStores } from './twin-stores';

const [FIRST_PRUNED, LAST_DAY] = [300, 330];
const STEPS = [1, 2, 3];

const job = fc.record({
  from: fc.oneof(fc.nat(2), fc.nat(2), fc.nat(200)),
  until: fc.oneof(fc.constant(LAST_DAY), fc.nat(LAST_DAY)),
  every: fc.constantFrom(1, 1, 1, 2, 3, 9),
  /** After its first run, a job that loses its columns is known by table alone. */
  does: fc.constantFrom('append', 'append', 'replace', 'replace', 'lose columns'),
  /** What comes only after the pruning, of every seventh run. */
  late: fc.constantFrom('nothing', 'all', 'history', 'rows', 'again'),
});
const chain = fc.record({
  /** After the first writes, which stay whole. */
  leak: fc.integer({ min: 70, max: 200 }),
  /** Of each step's two, the second writes under a name that is merged with the table's after the pruning. */
  jobs: fc.array(fc.tuple(job, job), { minLength: 3, maxLength: 3 }),
  /** A table is dropped, and that is learnt after the pruning. */
  drop: fc.option(fc.record({ step: fc.constantFrom(...STEPS), day: fc.nat(200) }), { freq: 2 }),
});
type Chain = typeof chain extends fc.Arbitrary<infer Value> ? Value : never;

const outside = (step: number): string => `s3://farm/t${step}`;

function daysOf({ leak, jobs }: Chain): { prompt: rows.SystemRow[]; late: rows.SystemRow[] }[] {
  return Array.from({ length: LAST_DAY + 1 }, (_, day) => {
    const source = day >= leak && day < leak + 2 ? 'people' : 'weather';
    const prompt = rows.run('REPLACE', march(day, 0), `ops.${source}#x -> ops.t0#x`, rows.job('0', `${day}`));
    const late: rows.SystemRow[] = [];
    for (const step of STEPS)
      jobs[step - 1].forEach(({ from, until, every, does, ...own }, number) => {
        if (day < from || day > until || (day - from) % every !== 0) return;
        const [near, far] = [`ops.t${step - 1}`, number > 0 ? outside(step) : `ops.t${step}`];
        const edge = does === 'lose columns' && day > from ? `${near} => ${far}` : `${near}#x -> ${far}#x`;
        const [at, name] = [march(day, step, number), `${day}-${step}-${number}`];
        const identity = { ...rows.job(`${step}${number}`, `${day}`), ...rows.statementId(name) };
        const written = rows.write(at, edge, identity);
        const history = rows.history(at, name, does === 'append' ? 'MERGE' : 'REPLACE');
        const further = rows.write(at + 1000, `ops.weather#y -> ${far}#y`, identity);
        const [first, second] = {
          nothing: [[written, history], []],
          all: [[], [written, history]],
          history: [[written], [history]],
          rows: [[written, history], [further]],
          again: [[written, history], [written]],
        }[day % 7 === 0 ? own.late : 'nothing'];
        prompt.push(...first.flat());
        late.push(...second.flat());
      });
    return { prompt, late };
  });
}

function questionsAt(at: string): Asked[] {
  const last = 'farm.ops.t3';
  return [
    ['trace', { at, node: `${last}.x`, direction: 'up' }],
    ['impact', { at, node: 'farm.ops.t0.x' }],
    ['cause', { at, node: last }],
    ['provenance', { at, node: last }],
    ['changes', { at, node: last, days: 20 }],
    ...STEPS.map((step): Asked => [
      'evidence',
      { at, source: `farm.ops.t${step - 1}.x`, target: `farm.ops.t${step}.x` },
    ]),
  ];
}

test(
  'pruning changes no finding, nor any date on its path, whatever is learnt later',
  { timeout },
  async () => {
    const { numRuns, ...settings } = runs(1, 5);
    const chains = fc.sample(chain, { ...settings, numRuns: 6 * numRuns });
    const namespaces = chains.map((_, number) => new Namespace(number));
    const days = chains.map(daysOf);
    const all = (piecesOf: (number: number) => Piece[]) =>
      namespaces.flatMap((namespace, number) => namespace.enter(piecesOf(number)));
    const merges = (day: number, steps: number[], stands: boolean) =>
      all(() => steps.map((step) => mergePiece(outside(step), `farm.ops.t${step}`, day, stands)));
    const twins = await TwinStores.open();
    async function compare(phase: string, day: number) {
      const at = formatTime(march(day));
      await twins.compareEdges(phase, march(day));
      await twins.compare(phase, [
        ['pii', { at, limit: 10_000 }],
        ['pii', { limit: 10_000 }],
        ...namespaces.flatMap((each) => each.enter(questionsAt(at))),
      ]);
    }

    const tag = rows.tag('ops.people#x', 'pii', 'email', rows.listedAt(march(0), false));
    const prompt = (from: number, until?: number) =>
      all((number) => days[number].slice(from, until).map((day) => ({ rows: day.prompt })));
    await twins.arrive(FIRST_PRUNED, [...all(() => [{ rows: tag }]), ...prompt(0, FIRST_PRUNED + 1)]);
    const { tables } = await twins.prune({ days: 30 });
    expect(tables).toContainEqual(expect.objectContaining({ table: 'write_log' }));
    await compare('pruned', FIRST_PRUNED - 30);

    await twins.arrive(FIRST_PRUNED, merges(FIRST_PRUNED, STEPS, true));
    await compare('merged', FIRST_PRUNED - 15);

    await twins.arrive(LAST_DAY, [
      ...prompt(FIRST_PRUNED + 1),
      ...all((number) => {
        const { drop } = chains[number];
        const drops = drop ? [{ dataset: `farm.ops.t${drop.step}`, at: march(drop.day, 20) }] : [];
        return [{ rows: days[number].flatMap(({ late }) => late), facts: { drops } }];
      }),
    ]);
    await compare('late facts', LAST_DAY);

    await twins.prune({ days: 30 });
    await twins.arrive(LAST_DAY, merges(LAST_DAY, [1, 3], false));
    await compare('pruned again, and parted', LAST_DAY - 30);
    const { findings } = await twins.pruned.ask('pii', { limit: 10_000 });
    expect(findings.filter(({ status }) => status === 'residual').length).toBeGreaterThan(0);
  },
);
