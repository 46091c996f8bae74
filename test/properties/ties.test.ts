/** Each tie is stored twice, with hidden names that sort before the visible ones and after them. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Flow } from '@/lib/model/facts';
import { openDuckDb } from '@/lib/store/duckdb/engine';
import { atText, march, parseEdge } from '@/test/support/notation';
import { Headwater } from '@/test/support/open-store';
import * as rows from '@/test/support/system-rows';
import { anonymous, restrictedTo } from '@/test/support/viewers';
import { aliasPiece, deliver, type Piece } from './delivery';

const viewer = restrictedTo(['farm']);
const at = atText(march(6));
/** `hidden` sorts on one side of `farm`, and `other` on the other side. */
const SIDES = [
  { hidden: 'attic', other: 'vault' },
  { hidden: 'vault', other: 'attic' },
];
let headwater: Headwater;

/** A run that overwrites the targets of some edges. */
function overwrite(day: number, job: string, edges: string[]): Piece[] {
  const flows = edges.map(parseEdge).map(({ kind, source, target }): Flow => ({
    kind,
    source: source.dataset,
    sourceColumn: source.column,
    target: target.dataset,
    targetColumn: target.column,
    transform: null,
  }));
  const [time, key] = [march(day), `${job} ${day}`];
  const run = {
    origin: 'openlineage',
    process: `openlineage://farm/${job}`,
    key,
    revision: 1,
    runId: key,
  } as const;
  const writes = [...new Set(flows.map(({ target }) => target))].map((scope) => ({
    ...run,
    scope,
    firstSeen: time,
    lastSeen: time,
    replaces: true,
    flows: flows.filter(({ target }) => target === scope),
  }));
  return [{ facts: { writes } }];
}

function tiesOf({ hidden, other }: (typeof SIDES)[number]): Piece[] {
  const [open, one, two] = ['farm', hidden, other].map((catalog) => `${catalog}.by_${hidden}`);
  const run = (day: number, job: string, ...edges: string[]) => overwrite(day, `${hidden}-${job}`, edges);
  const alias = (table: string) => aliasPiece('declared', `${one}.${table}`, `${open}.${table}`);
  return [
    run(1, 'split', `${open}.split#x -> ${one}.copied#x`, `${open}.split#x ~> ${two}.joined`),

    // Enough tables for a picture to fold them.
    run(
      1,
      'hub',
      `${open}.hub#x ~> ${two}.spoke`,
      ...Array.from({ length: 11 }, (_, n) => `${open}.hub#x -> ${one}.spoke${n}#x`),
    ),

    alias('both'),
    run(1, 'copy', `${open}.used#x -> ${open}.both#x`),
    run(1, 'join', `${open}.used#x ~> ${one}.both`),

    alias('middle'),
    run(1, 'fan', `${open}.top#x -> ${open}.middle#x`, `${open}.top#x -> ${one}.middle#y`),
    run(1, 'gather', `${open}.middle#x -> ${open}.bottom#x`, `${one}.middle#y -> ${open}.bottom#x`),

    alias('lost'),
    run(1, 'rewired', `${open}.lost#x -> ${open}.rewired#x`, `${one}.lost#x ~> ${open}.rewired`),
    run(4, 'rewired', `${open}.new#x -> ${open}.rewired#x`),
    run(1, 'lost', `${open}.first#x -> ${open}.lost#x`),
    run(3, 'lost', `${open}.second#x -> ${open}.lost#x`),

    alias('source'),
    { rows: rows.write(march(2), `${open}.source#x -> ${open}.made#x`, rows.job(`${hidden}-early`)) },
    { rows: rows.write(march(3), `${one}.source#x -> ${open}.made#x`, rows.job(`${hidden}-late`)) },

    [2, 4].flatMap((day) =>
      [one, open].map((schema) => {
        const text = `INSERT INTO ${open}.rewritten (x) SELECT ${day === 2 ? 'abs' : 'sqrt'}(x) FROM ${schema}.input`;
        const edge = `${schema}.input#x -> ${open}.rewritten#x`;
        return { rows: rows.ran(march(day), text, edge, rows.job(`${hidden}-rewriter`)) };
      }),
    ),

    // The first reads what is hidden, and so is hidden itself.
    [`${one}.feed`, `${open}.feed`].map((source, place) => {
      const job = `${[hidden, other][place]}-by-${hidden}`;
      const written = rows.write(march(1), `${source} => ${open}.failing`, rows.job(job));
      return { rows: [...written, ...rows.jobRun(march(2), job, 'failed', 'FAILED')] };
    }),
  ].flat();
}

beforeAll(async () => {
  const engine = await openDuckDb(':memory:');
  headwater = await Headwater.open({ engine, index: true, homeMetastore: rows.HOME_METASTORE });
  await deliver(headwater, SIDES.flatMap(tiesOf));
});

afterAll(() => headwater.close());

describe.each(SIDES)('with hidden names in $hidden', ({ hidden, other }) => {
  const open = `farm.by_${hidden}`;
  const impact = (node: string, change: string) =>
    headwater.ask('impact', { node: `${open}.${node}`, change }, viewer);

  test('a job that both copies a column and joins on it is hit by the copy', async () => {
    expect((await impact('split.x', 'values')).processes).toMatchObject([{ via: 'direct' }]);
  });

  test('a picture draws both to a group of tables', async () => {
    const { lines } = await headwater.ask('picture', { node: `${open}.hub.x` }, viewer);
    expect(lines.filter(({ source_column }) => source_column === 'x')).toMatchObject([
      { target: '1:hidden', kind: 'direct' },
      { target: '1:hidden', kind: 'indirect' },
    ]);
  });

  test('a table that does both, under two names, breaks by its statement', async () => {
    expect((await impact('used.x', 'drop')).affected[0]).toMatchObject({ column: null, via: 'statement' });
  });

  test('a path takes a table’s own column before one of its hidden alias', async () => {
    const { affected } = await impact('top.x', 'values');
    expect(affected.find(({ dataset }) => dataset === `${open}.bottom`)?.from.column).toBe('x');
  });

  test('of two removed edges from one column, that of its value explains a suspect', async () => {
    const { suspects } = await headwater.ask('cause', { node: `${open}.rewired.x`, at }, viewer);
    const { path } = suspects.find(({ dataset }) => dataset.name === `${open}.lost`)!;
    expect(path.at(-1)).toMatchObject({ via: 'direct', removed: true });
  });

  test('a source that two jobs copy is taken as the later one read it', async () => {
    const { datasets } = await headwater.ask('provenance', { node: `${open}.made.x`, at }, viewer);
    expect(Date.parse(datasets[1].as_of)).toBe(march(3));
  });

  test('of two expressions that change at once, the one that may be read comes first', async () => {
    const input = { node: `${open}.rewritten.x`, at };
    const { suspects } = await headwater.ask('cause', input, viewer);
    const { changes } = await headwater.ask('changes', input, viewer);
    for (const listed of [suspects.map(({ change }) => change), changes])
      expect(listed.map((change) => change?.to)).toEqual(['sqrt(x)', null]);
  });

  test('of two writers that fail at once, the hidden one comes last', async () => {
    const { suspects } = await headwater.ask('cause', { node: `${open}.failing`, at }, viewer);
    const names = suspects.map(({ trouble }) => trouble?.process?.name);
    expect(anonymous(names)).toEqual([`job://farm/${other}-by-${hidden}`, '?']);
    const { troubles, badge } = await headwater.ask('quality', { node: `${open}.failing`, at }, viewer);
    expect(troubles.map(({ process }) => process?.name)).toEqual(names);
    expect(badge.reason).toContain(`${other}-by-${hidden}`);
  });
});
