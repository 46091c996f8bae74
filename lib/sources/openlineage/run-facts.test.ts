import { describe, expect, it } from 'vitest';
import type { Write } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { readEvent, type LineageEvent } from './event';
import { change, event, field, lineage, minute, table } from './fixtures';
import { RunFacts } from './run-facts';

function factsOf(events: LineageEvent[]) {
  const facts = new RunFacts();
  for (const run of groupBy(events, ({ runId }) => runId).values()) facts.add(run);
  return facts.all();
}

const PROCESS = 'openlineage://farm/Load';

function flowsOf({ flows }: Write) {
  const end = (dataset: string | null, column: string | null) =>
    [dataset?.replace('farm.main.', ''), column].filter(Boolean).join('|');
  return flows
    .map((flow) =>
      [
        flow.kind,
        end(flow.source, flow.sourceColumn),
        '>',
        end(flow.target, flow.targetColumn),
        flow.transform,
      ]
        .filter(Boolean)
        .join(' '),
    )
    .sort();
}
const flowsIn = (...events: LineageEvent[]) => factsOf(events).writes.flatMap(flowsOf);
const completed = (inputs: object[], outputs: object[]) => event('COMPLETE', 5, { inputs, outputs });

describe('a run', () => {
  it('is merged from its events, and an empty list erases nothing', () => {
    const facts = factsOf([
      event('COMPLETE', 5, { inputs: [], outputs: [table('b')] }),
      event('START', 0),
      event('RUNNING', 2, { inputs: [table('a')] }),
      event('RUNNING', 3, { inputs: [table('a')] }),
    ]);
    expect(facts.writes).toMatchObject([
      {
        scope: 'farm.main.b',
        process: PROCESS,
        key: 'run-1',
        revision: 3,
        firstSeen: minute(0),
        lastSeen: minute(5),
        replaces: false,
      },
    ]);
    expect(flowsOf(facts.writes[0])).toEqual(['table a > b']);
    expect(facts.reads.map(({ at }) => at)).toEqual([minute(2), minute(3)]);
    expect(facts.attributes).toMatchObject([{ node: PROCESS, name: 'label', value: 'Load' }]);
  });

  it.each([
    [['START'], 'running', false],
    [['COMPLETE', 'START'], 'succeeded', true],
    [['COMPLETE', 'OTHER'], 'succeeded', true],
    [['FAIL', 'COMPLETE'], 'failed', false],
    [['COMPLETE', 'ABORT'], 'cancelled', false],
  ])('with %j is %s', (types, state, replaces) => {
    const facts = factsOf(
      types.map((type, at) => event(type, at, { outputs: [table('b', change('OVERWRITE'))] })),
    );
    expect(facts.runs).toMatchObject([{ runId: 'run-1', state }]);
    expect(facts.writes).toMatchObject([{ replaces }]);
  });

  it('is kept apart from another run of its job', () => {
    const other = event('COMPLETE', 5, { run: { runId: 'run-2' }, outputs: [table('b')] });
    expect(flowsIn(event('START', 0, { inputs: [table('a')] }), other)).toEqual(['write > b']);
  });

  it('stays one run when its job changes name', () => {
    const renamed = event('COMPLETE', 5, {
      job: { namespace: 'farm', name: 'Load.b' },
      outputs: [table('b')],
    });
    expect(flowsIn(event('START', 0, { inputs: [table('a')] }), renamed)).toEqual(['table a > b']);
  });
});

describe('pairing', () => {
  it('pairs many inputs with one output, and one input with many outputs', () => {
    expect(flowsIn(completed([table('a'), table('b')], [table('c')]))).toEqual([
      'table a > c',
      'table b > c',
    ]);
    expect(flowsIn(completed([table('a')], [table('b'), table('c')]))).toEqual([
      'table a > b',
      'table a > c',
    ]);
  });

  it('lets only column lineage pair several inputs with several outputs', () => {
    const outputs = [table('c', lineage({ y: [field('a.x')] })), table('d')];
    expect(flowsIn(completed([table('a'), table('b')], outputs))).toEqual([
      'direct a|x > c|y',
      `unpaired a > ${PROCESS}`,
      `unpaired b > ${PROCESS}`,
      'write > d',
    ]);
  });

  it('counts two spellings of a dataset once', () => {
    expect(flowsIn(completed([table('a'), table('A')], [table('b'), table('c')]))).toHaveLength(2);
  });
});

describe('column lineage', () => {
  const flowsFrom = (facet: object, ...more: object[]) =>
    flowsIn(completed([], [table('b', facet, ...more)]));

  it('tells values that flow from columns that decide rows', () => {
    const masked = {
      ...field('a.m'),
      transformations: [{ type: 'DIRECT', subtype: 'TRANSFORMATION', masking: true }],
    };
    const fields = {
      y: [field('a.x', 'DIRECT IDENTITY', 'INDIRECT JOIN'), masked],
      z: [
        field('a.n', 'DIRECT AGGREGATION'),
        field('a.x', 'INDIRECT JOIN'),
        field('a.c', 'INDIRECT CONDITIONAL'),
      ],
    };
    expect(flowsFrom(lineage(fields, [field('a.f', 'INDIRECT FILTER'), field('a.g')]))).toEqual([
      'direct a|m > b|y masked',
      'direct a|n > b|z aggregated',
      'direct a|x > b|y copied',
      'indirect a|c > b condition',
      'indirect a|f > b filter',
      'indirect a|g > b',
      'indirect a|x > b join',
    ]);
  });

  it('reads the older transformationType', () => {
    const fields = { y: { inputFields: [field('a.x')], transformationType: 'MASKED' } };
    expect(flowsFrom({ columnLineage: { fields } })).toEqual(['direct a|x > b|y masked']);
  });

  it('does not call a value masked if it is also copied', () => {
    const transformations = [
      { type: 'DIRECT', masking: true },
      { type: 'DIRECT', subtype: 'IDENTITY' },
    ];
    expect(flowsFrom(lineage({ y: [{ ...field('a.x'), transformations }] }))).toEqual([
      'direct a|x > b|y copied',
    ]);
  });

  it("folds a struct's field into its column by a schema from any event, and keeps a flat dotted column", () => {
    const fields = [
      { name: 'Geo', fields: [{ name: 'lat' }, { name: 'lon' }] },
      { name: 'geo.lat' },
      { name: 'temp', type: 'int' },
    ];
    const start = event('START', 0, { inputs: [table('a', { schema: { fields } })] });
    const uses = lineage({
      'at.lon': [field('a.geo.lon')],
      y: [field('a.geo.lat')],
      z: [field('a.temp.max')],
    });
    const output = table('b', uses, { schema: { fields: [{ name: 'at', type: 'struct<lon:double>' }] } });
    expect(flowsIn(start, completed([], [output]))).toEqual([
      'direct a|Geo > b|at',
      'direct a|geo.lat > b|y',
      'direct a|temp.max > b|z',
      'table a > b',
    ]);
  });
});

describe('lifecycle', () => {
  const dropping = { inputs: [table('b')], outputs: [table('b', change('DROP'))] };

  it('drops a table only once the run has completed, and neither writes nor reads it', () => {
    expect(factsOf([event('START', 0, dropping), event('FAIL', 1, dropping)]).drops).toEqual([]);
    expect(factsOf([event('COMPLETE', 1, dropping)])).toMatchObject({
      drops: [{ dataset: 'farm.main.b', at: minute(1) }],
      writes: [],
      reads: [],
    });
  });

  it('takes back the write that was told before the drop was known', () => {
    const start = event('START', 0, { inputs: [table('a')], outputs: [table('b')] });
    expect(flowsIn(start, event('COMPLETE', 1, dropping))).toEqual(['write > b']);
  });

  it('joins the names of a renamed table', () => {
    const facts = factsOf([completed([], [table('harvest', change('RENAME', table('crop')))])]);
    expect(facts.aliases).toMatchObject([
      { evidence: 'rename', name: 'farm.main.crop', sameAs: 'farm.main.harvest' },
    ]);
    expect(facts.writes.flatMap(flowsOf)).toEqual(['table crop > harvest']);
  });
});

describe('symlinks', () => {
  const path = { namespace: 's3://lake', name: 'raw/hives' };
  const hive = { namespace: 'hive://meta:9083', name: 'raw.hives' };
  const aliasesOf = (dataset: object, ...identifiers: object[]) =>
    factsOf([completed([{ ...dataset, facets: { symlinks: { identifiers } } }], [])]).aliases.map(
      ({ evidence, name, sameAs }) => `${evidence} ${name} > ${sameAs}`,
    );

  it("lead from the path to the table, in Spark's direction and in Hive's", () => {
    const expected = ['location s3://lake/raw/hives > hive://meta:9083/raw.hives'];
    expect(aliasesOf(path, { ...hive, type: 'TABLE' })).toEqual(expected);
    expect(aliasesOf(hive, { ...path, type: 'LOCATION' })).toEqual(expected);
  });

  it("all lead to Unity Catalog's name where there is one", () => {
    expect(aliasesOf(path, { ...hive, type: 'TABLE' }, { ...table('hives'), type: 'TABLE' })).toEqual([
      'symlink hive://meta:9083/raw.hives > farm.main.hives',
      'location s3://lake/raw/hives > farm.main.hives',
    ]);
  });
});

describe('events outside a run', () => {
  const eventTime = '2026-03-05T12:00:00Z';

  it('take a job event as one finished write without a run', () => {
    const job = { namespace: 'farm', name: 'Load' };
    const facts = factsOf([
      readEvent({ eventTime, job, inputs: [table('a')], outputs: [table('b', change('CREATE'))] }),
    ]);
    expect(facts).toMatchObject({
      runs: [],
      writes: [{ process: PROCESS, runId: null, replaces: true }],
      reads: [{ runId: null }],
    });
  });

  it('take a dataset event as a write only if it has lineage', () => {
    const schema = { schema: { fields: [{ name: 'y', type: 'int', description: 'Why' }] } };
    expect(factsOf([readEvent({ eventTime, dataset: table('b', schema) })])).toMatchObject({
      writes: [],
      columns: [{ dataset: 'farm.main.b', column: 'y', type: 'int', comment: 'Why', at: minute(0) }],
    });
    expect(flowsIn(readEvent({ eventTime, dataset: table('b', lineage({ y: [field('a.x')] })) }))).toEqual([
      'direct a|x > b|y',
    ]);
  });
});
