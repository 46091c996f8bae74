import { describe, expect, it } from 'vitest';
import { readWith } from '@/test/support/fuzz-files';
import { derivationsOf, edgesOf, oracle, TRANSFORMER, list } from './fixtures';
import { datastage } from './source';
import { dsxHeader, dsxJob, type JobSketch, type LinkSketch, type StageSketch } from './write-dsx';

const read = (job: Omit<JobSketch, 'name'>, more = '') =>
  readWith(datastage, { 'a.dsx': dsxHeader('P') + dsxJob({ name: 'J', ...job }) + more });

type Side = Omit<LinkSketch, 'from' | 'to'>;

/** Each link comes from, or goes to, a table of its name in capitals. */
function around(stage: StageSketch, inputs: Record<string, Side>, outputs: Record<string, Side>) {
  const tables = Object.keys({ ...inputs, ...outputs }).map((name) => [name, oracle(name.toUpperCase())]);
  const links = [
    ...Object.entries(inputs).map(([name, side]) => [name, { from: name, to: 'X', ...side }]),
    ...Object.entries(outputs).map(([name, side]) => [name, { from: 'X', to: name, ...side }]),
  ];
  return { stages: { X: stage, ...Object.fromEntries(tables) }, links: Object.fromEntries(links) };
}

const a = { columns: ['K', 'V', 'W'] };
const key = list('key', 'K');
const CASES: Record<string, [Omit<JobSketch, 'name'>, string[]]> = {
  'a Transformer, whose conditions steer and whose strings and parameters are no columns': [
    around(
      TRANSFORMER,
      { a },
      { t: { columns: ['X = If a.K = "a.W" Then Trim(a.V) : Limit Else @NULL', 'Y = a.V'] } },
    ),
    ['A.K > T condition', 'A.V > T.X transformed', 'A.V > T.Y copied'],
  ],
  'variables that read themselves and later ones, and a loop': [
    around(
      {
        ...TRANSFORMER,
        variables: { sum: 'sum + last', last: 'a.V' },
        fields: { LoopCondition: '@ITERATION <= a.K' },
      },
      { a },
      { t: { columns: ['X = sum', 'Y = LAST'] } },
    ),
    ['A.K > T filter', 'A.V > T.X transformed', 'A.V > T.Y copied'],
  ],
  'constraints, and the link that takes the rest': [
    around(
      TRANSFORMER,
      { a },
      {
        t: { output: { Constraint: 'a.K > 0' } },
        u: { output: { Reject: '1' } },
        v: { columns: ['X = a.V'] },
      },
    ),
    ['A.K > T filter', 'A.K > U filter', 'A.V > V.X copied'],
  ],
  'a Lookup, whose key is no value, and whose rejects have a stale derivation': [
    around(
      { type: 'PxLookup' },
      {
        a: { columns: ['K'] },
        b: { role: 'reference', columns: [{ Name: 'ID', KeyExpression: 'Trim(a.K)' }, 'N'] },
      },
      { t: { columns: ['N = b.N'] }, u: { role: 'reject', columns: ['K = old.K'] } },
    ),
    [
      'A.K > T join',
      'A.K > U join',
      'A.K > U.K copied',
      'B.ID > T join',
      'B.ID > U join',
      'B.N > T.N copied',
    ],
  ],
  'a Lookup by a range on its stream, which also has the stale key of another': [
    around(
      { type: 'PxLookup' },
      {
        a: {
          columns: [
            { Name: 'K', KeyExpression: 'a.K >= b.LOW' },
            { Name: 'V', KeyExpression: 'old.V' },
          ],
        },
        b: { role: 'reference', columns: ['LOW'] },
      },
      { t: {} },
    ),
    ['A.K > T join', 'B.LOW > T join'],
  ],
  'a Column Import': [
    around(
      { type: 'PxColumnImport', properties: { field: 'V', schema: list('schema', 'X', 'Y') } },
      { a },
      { t: { columns: ['X', 'Y', 'K = a.K'] } },
    ),
    ['A.K > T.K copied', 'A.V > T.X transformed', 'A.V > T.Y transformed'],
  ],
  'a Column Export': [
    around(
      { type: 'PxColumnExport', properties: { field: 'X', schema: list('schema', 'V', 'W') } },
      { a },
      { t: { columns: ['X'] } },
    ),
    ['A.V > T.X transformed', 'A.W > T.X transformed'],
  ],
  'a Join': [
    around({ type: 'PxJoin', properties: { key } }, { a, b: a }, { t: { columns: ['V = b.V'] } }),
    ['A.K > T join', 'B.K > T join', 'B.V > T.V copied'],
  ],
  'a Merge, which rejects rows of its update link': [
    around({ type: 'PxMerge' }, { a, b: { columns: ['N'] } }, { t: { role: 'reject' } }),
    ['A > T table', 'B.N > T.N copied'],
  ],
  'an Aggregator': [
    around(
      { type: 'PxAggregator', properties: { key, reduce: list('reduce', ['W', { max: 'W' }]) } },
      { a },
      { t: { columns: ['S = Sum(a.V)', 'C = Count(a.V)', 'N = RecCount()', 'W'] } },
    ),
    ['A.K > T group', 'A.V > T.C counted', 'A.V > T.S aggregated', 'A.W > T.W aggregated'],
  ],
  'a Sort, its flag, and a sort on a link': [
    around(
      { type: 'PxSort', properties: { key } },
      { a: { ...a, meta: { Sort: 'tsort -key W -asc' } } },
      { t: { columns: ['F = KeyChange()'] } },
    ),
    ['A.K > T condition', 'A.K > T sort', 'A.W > T sort'],
  ],
  'the removal of duplicates': [
    around({ type: 'PxRemDup', properties: { key } }, { a }, { t: { columns: ['V'] } }),
    ['A.K > T group', 'A.V > T.V copied'],
  ],
  'a Filter, with a clause for each output': [
    around(
      {
        type: 'PxFilter',
        properties: {
          where: list('where', ["k like 'W'", { target: '1' }], ['V is not null', { target: '0' }]),
        },
      },
      { a },
      { t: {}, u: {} },
    ),
    ['A.K > U filter', 'A.V > T filter'],
  ],
  'a Funnel': [
    around({ type: 'PxFunnel' }, { a, b: a }, { t: { columns: ['X = V'] } }),
    ['A.V > T.X copied', 'B.V > T.X copied'],
  ],
  'a Modify': [
    around(
      {
        type: 'PxModify',
        properties: { modifyspec: list('modifyspec', 'X:int32 = lookup[1;2](V); K = W', 'DROP V') },
      },
      { a: { columns: ['K', 'V', 'W', 'Z'] } },
      { t: { columns: ['X', 'K', 'Z'] } },
    ),
    ['A.V > T.X transformed', 'A.W > T.K copied', 'A.Z > T.Z copied'],
  ],
  'a Pivot': [
    around({ type: 'PivotPX' }, { a }, { t: { columns: ['X = V, W'] } }),
    ['A.V > T.X copied', 'A.W > T.X copied'],
  ],
  'a Pivot Enterprise': [
    around(
      { type: 'PxPivot', properties: { derive: list('derive', ['X', { from: 'V' }]) } },
      { a },
      { t: { columns: ['X', 'K'] } },
    ),
    ['A.K > T.K copied', 'A.V > T.X copied'],
  ],
  'a Change Capture': [
    around(
      { type: 'PxChangeCapture', properties: { key, value: list('value', 'V') } },
      { a, b: a },
      { t: { columns: ['W = b.W'] } },
    ),
    [
      'A.K > T filter',
      'A.K > T join',
      'A.V > T filter',
      'B.K > T filter',
      'B.K > T join',
      'B.V > T filter',
      'B.W > T.W copied',
    ],
  ],
  'a slowly changing dimension': [
    around(
      { type: 'PxSCD' },
      { a, d: { role: 'reference', columns: [{ Name: 'BK', KeyExpression: 'a.K' }, 'SK'] } },
      { t: { columns: ['SK = d.SK', 'V = a.V', 'NEW = NextSurrogateKey()'] } },
    ),
    ['A.K > T join', 'A.V > T.V copied', 'D.BK > T join', 'D.SK > T.SK copied'],
  ],
  'a Checksum': [
    around(
      { type: 'PxChecksum', properties: { dropcol: list('dropcol', 'K') } },
      { a },
      { t: { columns: ['C = Checksum()'] } },
    ),
    ['A.V > T.C transformed', 'A.W > T.C transformed'],
  ],
  'a server Aggregator': [
    around(
      { type: 'AGGREGATOR' },
      { a },
      { t: { columns: [{ Name: 'K', Derivation: 'a.K', Group: '1' }, 'S = Sum(a.V)'] } },
    ),
    ['A.K > T group', 'A.K > T.K copied', 'A.V > T.S aggregated'],
  ],
  'a job that only looks': [
    { stages: { A: oracle('A'), P: { type: 'PxPeek' } }, links: { a: { from: 'A', to: 'P', ...a } } },
    ['A > process://datastage/P/J read'],
  ],
  'a hashed file that is written and read, and a target’s rejects': [
    {
      stages: {
        A: oracle('A'),
        H: { type: 'CHashedFileStage', fields: { Directory: '/h' } },
        T: oracle('T'),
        U: oracle('U'),
      },
      links: {
        a: { from: 'A', to: 'H', columns: ['K'], input: { FileName: 'f' } },
        h: { from: 'H', to: 'T', columns: ['K'], output: { FileName: 'f' } },
        r: { from: 'T', to: 'U', columns: ['K', 'RejectERRORCODE'], role: 'reject' },
      },
    },
    ['A.K > file:///h/f.K copied', 'file:///h/f.K > T.K copied', 'file:///h/f.K > U.K copied'],
  ],
};

it.each(Object.entries(CASES))('follows %s', async (_, [job, edges]) => {
  const facts = await read(job);
  expect([edgesOf(facts), facts.unread]).toEqual([edges, []]);
});

it('makes a step of each expression, and keeps the columns that are read to no effect', async () => {
  const stage = { ...TRANSFORMER, variables: { sv: 'UpCase(a.V)' } };
  const [{ columns, steps, idle }] = derivationsOf(
    await read(around(stage, { a }, { t: { columns: ['X = sv : "!"', 'K = a.K'] } })),
  );
  expect(columns.map((column) => column.steps)).toEqual([[0], []]);
  expect(steps).toEqual([
    { name: 'X', within: 'X', expression: 'sv : "!"', steps: [1], columns: [] },
    {
      name: 'sv',
      within: 'X',
      expression: 'UpCase(a.V)',
      steps: [],
      columns: [{ dataset: 'oracle://ORCL/A', column: 'V' }],
    },
  ]);
  expect(idle).toEqual([{ dataset: 'oracle://ORCL/A', column: 'W' }]);
});

describe('what cannot be followed', () => {
  const copy = { type: 'PxCopy' };
  it.each<[string, Omit<JobSketch, 'name'>, string[]]>([
    ['type JavaStagePX', around({ type: 'JavaStagePX' }, { a }, { t: { columns: ['K'] } }), []],
    ['uses gone.K', around(TRANSFORMER, { a }, { t: { columns: ['K = gone.K'] } }), []],
    [
      'where V comes from',
      around({ type: 'PxJoin' }, { a, b: a }, { t: { columns: ['V'] } }),
      ['B > T table'],
    ],
    [
      'only when the job runs',
      around({ type: 'PxModify', properties: { modifyspec: '#Spec#' } }, { a }, { t: a }),
      [],
    ],
    [
      'Runtime column propagation',
      around(copy, { a }, { t: { columns: ['K = a.K'], meta: { RTColumnProp: '1' } } }),
      ['A.K > T.K copied'],
    ],
    [
      'container Gone, which is not',
      around({ type: 'CContainerStage', fields: { ContainerName: 'Gone' } }, { a }, { t: a }),
      ['A > process://datastage/P/J unpaired'],
    ],
  ])('is a gap that says "%s", with an edge between tables', async (words, job, edges) => {
    const facts = await read(job);
    expect(edgesOf(facts)).toEqual(['A > T table', ...edges].sort());
    expect(facts.unread).toEqual([expect.stringContaining(words)]);
    expect(derivationsOf(facts)[0].gaps).toEqual([expect.stringContaining(words)]);
  });

  it('does not include a column that propagates unlisted until a stage names it', async () => {
    const facts = await read({
      stages: { A: oracle('A'), S: { type: 'PxSort' }, X: TRANSFORMER, T: oracle('T') },
      links: {
        a: { from: 'A', to: 'S', ...a },
        s: { from: 'S', to: 'X', meta: { RTColumnProp: '1' } },
        t: { from: 'X', to: 'T', columns: ['V = s.V'] },
      },
    });
    expect(edgesOf(facts)).toEqual(['A > T table', 'A.V > T.V copied']);
  });

  it('includes a ring of links', async () => {
    const links = { a: { from: 'A', to: 'B' }, b: { from: 'B', to: 'A' }, t: { from: 'B', to: 'T' } };
    expect((await read({ stages: { A: copy, B: copy, T: oracle('T') }, links })).unread).toEqual([
      expect.stringContaining('leads back to itself'),
    ]);
  });
});

describe('containers', () => {
  const inside = {
    stages: { V1: { type: 'CContainerView' }, Up: TRANSFORMER, Log: oracle('#Table#') },
    links: {
      in: { from: 'V1', to: 'Up', columns: ['V'] },
      out: { from: 'Up', to: 'V1', columns: ['X = UpCase(in.V)'] },
      log: { from: 'Up', to: 'Log', columns: ['V = in.V'] },
    },
  };
  const outside = (stage: Omit<StageSketch, 'type'>) =>
    around(
      { type: 'CContainerStage', ...stage },
      { a: { ...a, input: { PartnerLink: 'in' } } },
      { t: { columns: ['X'], output: { PartnerLink: 'out' } } },
    );

  it('follows a local one', async () => {
    const { stages, links } = outside({ fields: { View: 'V1' } });
    const facts = await read({
      stages: { ...stages, ...inside.stages },
      links: { ...links, ...inside.links },
    });
    expect([edgesOf(facts), facts.unread]).toEqual([['A.V > #Table#.V copied', 'A.V > T.X transformed'], []]);
  });

  it('follows a shared one from a later file, with the values that the job gives it', async () => {
    const job = outside({ fields: { ContainerName: 'Shared' }, arguments: { Table: '#Schema#.LOG' } });
    const shared = { name: 'Shared', parameters: { Table: 'OTHER' }, rootFields: { View: 'V1' }, ...inside };
    const facts = await readWith(datastage, {
      'a.dsx': dsxHeader('P') + dsxJob({ name: 'J', parameters: { Schema: 'AUDIT' }, ...job }),
      'b.dsx': dsxHeader('P') + dsxJob(shared, 'DSSHAREDCONTAINER'),
    });
    expect([edgesOf(facts), facts.unread]).toEqual([
      ['A.V > AUDIT.LOG.V copied', 'A.V > T.X transformed'],
      [],
    ]);
    expect(derivationsOf(facts).flatMap(({ steps }) => steps.map(({ within }) => within))).toEqual(['X.Up']);
  });

  it.each([
    ['uses itself', () => 0],
    ['doubles at each of 30 levels', (level: number) => level + 1],
  ])('gives up on one that %s', async (_, next) => {
    const user = (level: number) => {
      const stage = { type: 'CContainerStage', fields: { ContainerName: `C${level}` } };
      return { stages: { One: stage, Two: stage }, links: {} };
    };
    const levels = Array.from({ length: 30 }, (_, level) =>
      dsxJob({ name: `C${level}`, ...user(next(level)) }, 'DSSHAREDCONTAINER'),
    );
    const { writes, unread } = await read(user(0), levels.join(''));
    expect([writes, unread]).toEqual([[], [expect.stringContaining('too many')]]);
  });
});
