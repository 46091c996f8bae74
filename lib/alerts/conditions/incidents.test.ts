/** Alerts are judged once for all viewers, so a tie that went by name would tell how a hidden name sorts. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Gate } from '@/lib/access/gate';
import { unrestricted } from '@/lib/access/viewer';
import type { Finding } from '@/lib/alerts/life-cycle';
import { nodeOf } from '@/lib/alerts/records';
import { askingAt, type Asking } from '@/lib/answers/asking';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { fold } from '@/lib/sync/fold';
import { march } from '@/test/support/notation';
import { Headwater } from '@/test/support/open-store';
import { batchOf, HOME_METASTORE, job, jobRun, write } from '@/test/support/system-rows';
import { incidents } from './incidents';

const TIES = Array.from({ length: 16 }, (_, place) => place + 10);
let headwater: Headwater;
let question: Asking;
let findings: Finding[];

const failing = (name: string, edges: string | string[], hour = 0) => [
  ...write(march(1), edges, job(name)),
  ...jobRun(march(2, hour), name, 'failed', 'FAILED'),
];
const namesOf = (members: string[]) => members.map((member) => question.lineage.nodes.name(nodeOf(member)!));
const about = (schema: string) => findings.filter(({ members }) => namesOf(members).join().includes(schema));

beforeAll(async () => {
  const engine = await openDuckDb(':memory:');
  headwater = await Headwater.open({ engine, index: false, homeMetastore: HOME_METASTORE });
  const facts = [
    ...TIES.flatMap((tie) => [
      failing(`early-${tie}`, `in.a => shared.t${tie}`),
      failing(`late-${tie}`, `in.b => shared.t${tie}`),
      failing(`a-${tie}`, `above.a${tie}`),
      failing(`z-${tie}`, `above.z${tie}`),
      failing(`below-${tie}`, [`above.a${tie} => below.t${tie}`, `above.z${tie} => below.t${tie}`], 1),
    ]),
    failing(
      'wide',
      TIES.map((tie) => `in.a => wide.t${tie}`),
    ),
  ];
  await headwater.store.write((batch) => fold(batch, batchOf(facts.flat())));
  await headwater.refresh();
  const whole = new Gate(headwater.lineage, 'a seed').open(unrestricted('test', 'owner'));
  question = await askingAt(whole, march(3));
  const critical = new Set(whole.nodes.visible().filter((node) => whole.nodes.role(node) === 'dataset'));
  findings = await incidents(question, { critical, breakages: [], isNews: () => true, isSyncDown: false });
});

afterAll(() => headwater.close());

test('of two writers that fail at once, the lot says which is told of', () => {
  const { nodes } = question.lineage;
  const drawn = TIES.map(
    (tie) =>
      ['early', 'late'].flatMap((name) => nodes.find(`job://farm/${name}-${tie}`)).sort(nodes.byLot)[0],
  );
  expect(about('.shared.').map(({ notes }) => notes![0].tells[1])).toEqual(drawn);
});

test('of two causes that begin at once, either may get their symptom', () => {
  const blamed = about('.below.').map(({ causes }) => namesOf(causes)[0].replace(/\d+$/, ''));
  expect(blamed).toHaveLength(TIES.length);
  expect(new Set(blamed)).toEqual(new Set(['farm.above.a', 'farm.above.z']));
});

test('any ten of a job’s tables may keep their evidence, and they lead by name', () => {
  const [{ members, causes, notes }] = about('.wide.');
  const all = TIES.map((tie) => `farm.wide.t${tie}`);
  const noted = namesOf(notes!.map(({ member }) => member));
  expect(namesOf(members)).toEqual(all);
  expect(noted).not.toEqual(all.slice(0, 10));
  expect(namesOf(causes).slice(0, 10)).toEqual(noted.toSorted());
});
