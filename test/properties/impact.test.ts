import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Impact } from '@/lib/answers/shapes/impact';
import { CHANGES, SEVERITIES } from '@/lib/model/kinds';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { fold } from '@/lib/sync/fold';
import { noFacts, type Flow } from '@/lib/model/facts';
import { allEdges, openHeadwater } from '@/test/support/headwater';
import { fullName, march } from '@/test/support/notation';
import { batchOf, columns, listedAt, tables } from '@/test/support/system-rows';
import { naiveImpact } from './naive-impact';
import { runs, timeout } from './settings';

const TABLES = Array.from({ length: 24 }, (_, number) => `farm.ops.t${number}`);
const COLUMNS = ['x', 'y', 'z'];
const AT = march(1);

const column = fc.constantFrom(...COLUMNS);
const flow = fc
  .record({
    from: fc.nat(TABLES.length - 1),
    distance: fc.integer({ min: -1, max: 3 }),
    kind: fc.constantFrom(
      'direct',
      'direct',
      'direct',
      'direct',
      'direct',
      'indirect',
      'table',
      'read',
      'read',
    ),
    ends: fc.tuple(column, column),
    whole: fc.boolean(),
  })
  .map(({ from, distance, kind, ends, whole }): Flow => ({
    kind,
    source: TABLES[from],
    sourceColumn: kind === 'table' || (kind === 'read' && whole) ? null : ends[0],
    target:
      kind === 'read' ? `dashboard://farm/${distance + 1}` : TABLES.at((from + distance) % TABLES.length)!,
    targetColumn: kind === 'direct' ? ends[1] : null,
    transform: null,
  }));
const root = fc
  .tuple(fc.constantFrom(...TABLES), fc.option(column, { freq: 4 }))
  .map(([table, name]) => (name === null ? table : `${table}#${name}`));
const question = fc.tuple(fc.array(root, { minLength: 1, maxLength: 3 }), fc.constantFrom(...CHANGES));

/** What the answer says of everything, with a dataset that is hit whole covering its unlisted columns. */
function severitiesIn({ affected, consumers }: Impact, roots: string[]) {
  const found = new Map(consumers.map(({ name, severity }) => [name, severity]));
  // Worst last, so that it stays.
  for (const { dataset, column, severity } of affected.toReversed()) {
    if (column === null) found.set(dataset, severity);
    for (const name of column === null ? COLUMNS : [column]) found.set(`${dataset}#${name}`, severity);
  }
  for (const name of roots) found.delete(name);
  return found;
}

test(
  'an impact agrees with its rules applied naively, and each path is made of edges',
  { timeout },
  async () => {
    const met = new Set<string>();
    const agrees = fc.asyncProperty(
      fc.array(flow, { minLength: 50, maxLength: 90 }),
      fc.subarray(TABLES, { minLength: 8 }),
      fc.array(question, { minLength: 30, maxLength: 30 }),
      async (flows, views, questions) => {
        const engine = await openDuckDb(':memory:');
        const indexed = await openHeadwater(engine, true);
        const listing = TABLES.flatMap((table) => [
          ...tables(table, { ...listedAt(AT), table_type: views.includes(table) ? 'VIEW' : 'MANAGED' }),
          ...columns(table, COLUMNS, listedAt(AT)),
        ]);
        const process = 'declared://file/edges';
        const write = {
          origin: 'declared',
          scope: process,
          process,
          key: '1',
          revision: 1,
          runId: null,
        } as const;
        const facts = {
          ...noFacts(),
          writes: [{ ...write, firstSeen: AT, lastSeen: AT, replaces: true, flows }],
        };
        await indexed.store.write((transaction) => fold(transaction, { ...batchOf(listing), facts }));
        await indexed.refresh();
        const unindexed = await openHeadwater(engine, false);
        try {
          const edges = await allEdges(indexed);
          const world = { edges, columns: COLUMNS, isView: (dataset: string) => views.includes(dataset) };
          for (const [roots, change] of questions) {
            const input = { node: roots.map(fullName), change, paths: true };
            const expected = naiveImpact(world, roots, change);
            for (const headwater of [unindexed, indexed]) {
              const answer = await headwater.ask('impact', input);
              expect(severitiesIn(answer, roots), JSON.stringify(input)).toEqual(expected);
              expect(answer.total.columns).toBe(
                [...expected.keys()].filter((name) => name.includes('#')).length,
              );
              for (const { dataset, column, from, via, path, depth, severity } of answer.affected) {
                met.add(severity);
                expect(path).toHaveLength(depth);
                expect(path!.at(-1)).toMatchObject(from);
                expect(roots.some((name) => name.split('#')[0] === path![0].dataset)).toBe(true);
                expect(edges).toContainEqual({
                  source_dataset: from.dataset,
                  source_column: via === 'table' ? null : from.column,
                  target_dataset: dataset,
                  target_column: via === 'statement' ? expect.any(String) : column,
                  kind: via === 'statement' ? 'direct' : via,
                });
              }
            }
          }
        } finally {
          await Promise.all([indexed.close(), unindexed.close()]);
          await engine.close();
        }
      },
    );
    await fc.assert(agrees, runs(2, 4));
    expect(met).toEqual(new Set(SEVERITIES));
  },
);
