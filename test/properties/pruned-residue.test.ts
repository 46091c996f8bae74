/** Personal data flows into a chain of tables for a few days, long before the horizon. */
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { formatTime } from '@/lib/model/time';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { prune } from '@/lib/sync/retention/prune';
import { openHeadwater } from '@/test/support/headwater';
import { Namespace } from '@/test/support/namespace';
import { march } from '@/test/support/notation';
import * as rows from '@/test/support/system-rows';
import { deliver } from './delivery';
import { runs, timeout } from './settings';

const LAST_DAY = 330;

const job = fc.record({
  from: fc.oneof(fc.constant(0), fc.nat(250)),
  until: fc.oneof(fc.constant(LAST_DAY), fc.nat(LAST_DAY)),
  every: fc.constantFrom(1, 1, 2, 9),
  /** After its first run, a job that loses its columns is known by table alone. */
  does: fc.constantFrom('append', 'append', 'replace', 'replace', 'lose columns'),
});
const chain = fc.record({
  leak: fc.nat(240),
  jobs: fc.array(fc.array(job, { minLength: 1, maxLength: 2 }), { minLength: 3, maxLength: 3 }),
});

function rowsOf({ leak, jobs }: typeof chain extends fc.Arbitrary<infer Value> ? Value : never) {
  return Array.from({ length: LAST_DAY + 1 }, (_, day) => {
    const source = day >= leak && day < leak + 2 ? 'people' : 'weather';
    const copies = jobs.flatMap((own, step) =>
      own.flatMap(({ from, until, every, does }, number) => {
        if (day < from || day > until || (day - from) % every !== 0) return [];
        const [near, far] = [`ops.t${step}`, `ops.t${step + 1}`];
        const edge = does === 'lose columns' && day > from ? `${near} => ${far}` : `${near}#x -> ${far}#x`;
        const type = does === 'append' ? 'MERGE' : 'REPLACE';
        return rows.run(type, march(day, step + 1, number), edge, rows.job(`${step}${number}`, `${day}`));
      }),
    );
    return [
      ...rows.run('REPLACE', march(day, 0), `ops.${source}#x -> ops.t0#x`, rows.job('0', `${day}`)),
      ...copies,
    ];
  }).flat();
}

test('pruning changes no finding, nor any date on its path', { timeout }, async () => {
  const { numRuns, ...settings } = runs(2);
  const chains = fc.sample(chain, { ...settings, numRuns: 15 * numRuns });
  const engine = await openDuckDb(':memory:');
  const headwater = await openHeadwater(engine, true);
  onTestFinished(() => headwater.close().then(() => engine.close()));
  const tag = rows.tag('ops.people#x', 'pii', 'email', rows.listedAt(march(0), false));
  await deliver(
    headwater,
    chains.map((each, number) => new Namespace(number).enter({ rows: [...tag, ...rowsOf(each)] })),
  );
  async function residue() {
    const fresh = await openHeadwater(engine, false);
    const answers = [];
    for (const at of [formatTime(march(LAST_DAY - 30)), undefined])
      answers.push(...(await fresh.ask('pii', { at, limit: 10_000 })).findings);
    await fresh.close();
    return answers;
  }

  const before = await residue();
  expect(before.filter(({ status }) => status === 'residual').length).toBeGreaterThan(numRuns);
  expect((await prune(headwater.store, { days: 30 })).tables).toContainEqual(
    expect.objectContaining({ table: 'write_log' }),
  );
  expect(await residue()).toEqual(before);
});
