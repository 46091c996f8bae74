import fc from 'fast-check';
import { expect, test } from 'vitest';
import { losersOf } from '@/lib/access/losses';
import { Sight } from '@/lib/access/sight';
import { noFacts, type Facts } from '@/lib/model/facts';
import { prefixesOf } from '@/lib/model/names';
import { readRule, type Stitch } from '@/lib/model/stitch';
import { shortNamesOf } from '@/lib/model/systems';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { fold } from '@/lib/sync/fold';
import { openHeadwater } from '@/test/support/headwater';
import { runs, timeout } from './settings';

const word = fc.constantFrom('a', 'b', '#p#');
const spelled = (...forms: string[]) =>
  fc
    .tuple(fc.constantFrom(...forms), word, word, word)
    .map(([form, ...words]) => form.replace(/\?/g, () => words.pop()!));

const name = spelled('x://?/?.?', 'y://?/?.?', 'x://h:1/?.?.?', 's3://?/?/?');
const prefix = spelled('?.*', '?.?.*', '?/?.*', 'x://?/*', 'x://?/?.*', 'x://h:1/?.?.*', 's3://?/?/*');
const rule = fc
  .tuple(prefix, spelled('main.?.*', 'main.*'), fc.nat(3), fc.nat(4))
  .map(([from, to, at, fate]): Stitch => ({
    ...readRule(from, to),
    renames: [],
    stands: fate > 0,
    reason: '',
    actor: null,
    at,
  }));

/** The least that follows the rule's prefix in the name, if it has it. */
function restOf(name: string, { name: prefix }: Stitch): string | undefined {
  const start = prefix.slice(0, -1);
  return [name, ...shortNamesOf(name)].findLast((form) => form.startsWith(start))?.slice(start.length);
}

function expectedOf(name: string, rules: Stitch[], tables: string[]): string {
  const [best] = rules
    .filter((each) => each.stands && !rules.some((later) => later.name === each.name && later.at > each.at))
    .flatMap((each) => [restOf(name, each) ?? []].flat().map((rest) => ({ ...each, rest })))
    .sort(
      (a, b) => a.rest.length - b.rest.length || b.name.length - a.name.length || (a.name < b.name ? -1 : 1),
    );
  const wanted = best && best.sameAs.slice(0, -1) + best.rest;
  return tables.includes(wanted) ? wanted : name;
}

const inBatches = <Value>(each: fc.Arbitrary<Value>, count: number, selector: (value: Value) => string) =>
  fc.uniqueArray(fc.tuple(each, fc.nat(2)), {
    minLength: count,
    maxLength: count,
    selector: ([value]) => selector(value),
  });

test('rules and names give the same datasets in whatever batches they come', { timeout }, async () => {
  const story = fc.tuple(
    inBatches(name, 50, String),
    inBatches(spelled('main.?.?'), 7, String),
    inBatches(rule, 20, ({ name, at }) => `${name} ${at}`),
  );
  let joined = 0;
  const property = fc.asyncProperty(story, async ([names, tables, rules]) => {
    const engine = await openDuckDb(':memory:');
    const headwater = await openHeadwater(engine, false);
    for (const batch of [0, 1, 2]) {
      const among = <Value>(all: [Value, number][]) =>
        all.filter(([, own]) => own === batch).map(([value]) => value);
      const attributes: Facts['attributes'] = among([...names, ...tables]).map((node) => ({
        node,
        name: 'owner',
        value: 'ops',
        at: 0,
      }));
      await headwater.store.write((transaction) =>
        fold(transaction, { facts: { ...noFacts(), attributes, stitches: among(rules) } }),
      );
      await headwater.refresh();
    }
    const { nodes } = headwater.visible();
    const found = names.map(([each]) => nodes.name(nodes.find(each)[0]));
    const [allRules, allTables] = [rules.map(([each]) => each), tables.map(([each]) => each)];
    expect(found).toEqual(names.map(([each]) => expectedOf(each, allRules, allTables)));
    joined += found.filter((each) => each.startsWith('main.')).length;
    await headwater.close();
    await engine.close();
  });
  await fc.assert(property, runs(1));
  expect(joined).toBeGreaterThan(0);
});

test('whoever a rule could take a name from is found before that name arrives', () => {
  let losses = 0;
  const property = fc.property(
    name,
    rule,
    fc.nat(),
    spelled('main', 'main.?', 'main.?.?'),
    (name, rule, cut, table) => {
      const granted = prefixesOf(name).slice(1);
      const sees = [granted[cut % granted.length], table];
      const rest = restOf(name, rule);
      if (rest === undefined || new Sight(sees).seesDataset(rule.sameAs.slice(0, -1) + rest, '', '')) return;
      losses++;
      expect(losersOf([{ holder: 'sales', roles: [], sees }], rule, '')).toEqual(['sales']);
    },
  );
  fc.assert(property, { ...runs(1), numRuns: 2000 });
  expect(losses).toBeGreaterThan(0);
});
