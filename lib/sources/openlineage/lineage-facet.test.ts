import { expect, it } from 'vitest';
import { edgesIn } from '@/test/support/fuzz-files';
import { readEvent } from './event';
import { event, field, sent, table } from './fixtures';
import { RunFacts } from './run-facts';
import { scrubbed } from './scrub';

const dataset = (given: object) => ({ ...given, type: 'DATASET' });
const withFacets = (facets: unknown) => ({ job: { namespace: 'farm', name: 'Load', facets } });
const twoByTwo = { inputs: [table('a'), table('b')], outputs: [table('c'), table('d')] };

function edgesOf(parts: object) {
  const facts = new RunFacts();
  facts.add([event('COMPLETE', 0, parts)]);
  return edgesIn(facts.all()).map((edge) => edge.replaceAll('farm.main.', ''));
}

const entries = [
  {
    ...dataset(table('c')),
    inputs: [dataset(table('a')), { type: 'JOB', namespace: 'farm', name: 'Other' }],
  },
  {
    ...dataset(table('d')),
    inputs: [dataset(field('b.k', 'INDIRECT JOIN'))],
    fields: { y: { inputs: [dataset(field('b.x', 'DIRECT IDENTITY'))] } },
  },
  { ...dataset(table('unlisted')), inputs: [dataset(table('c'))] },
  { type: 'JOB', inputs: [dataset(field('a.flag'))] },
  { type: 'JOB', namespace: 'farm', name: 'Other', inputs: [dataset(table('b'))] },
];

it('says which of several inputs fed which output', () => {
  expect(edgesOf({ ...twoByTwo, ...withFacets({ lineage: { entries } }) })).toEqual([
    'direct b.x -> d.y',
    'indirect b.k -> d',
    'read a.flag -> openlineage://farm/Load',
    'table a -> c',
    'table b -> d',
    'table c -> unlisted',
  ]);
});

it('is kept of an event that is refused', () => {
  const whole = sent('COMPLETE', 0, { ...twoByTwo, ...withFacets({ lineage: { entries } }) });
  expect(readEvent(scrubbed(whole))).toEqual(readEvent(whole));
});

it('on a dataset takes the place of the pairing, even when it is empty', () => {
  const outputs = [table('c', { lineage: { inputs: [] } }), table('d', { lineage: { fields: {} } })];
  expect(edgesOf({ inputs: [table('a')], outputs })).toEqual(['table a -> d']);
});

it.each([[{ lineage: { entries: 'ours' } }], [{ lineage: 7 }], [[]], ['none']])(
  'is passed over as %j',
  (facets) => {
    expect(edgesOf({ inputs: [table('a')], outputs: [table('c')], ...withFacets(facets) })).toEqual([
      'table a -> c',
    ]);
  },
);

it('of an export may not pass a dataset or a placeholder off as a process, or replace anything', () => {
  const restating = (process: string) => ({
    inputs: [table('a')],
    outputs: [table('c', { lifecycleStateChange: { lifecycleStateChange: 'OVERWRITE' } })],
    ...withFacets({ headwater_restatement: { process, defines: true } }),
  });
  expect(() => event('COMPLETE', 0, { ...restating('job://1/2'), ...twoByTwo })).toThrow('one output');
  expect(() => event('COMPLETE', 0, restating('farm.main.c'))).toThrow('not a process or consumer');
  expect(() => event('COMPLETE', 0, restating('openlineage://headwater/hidden-0123456789ab'))).toThrow(
    'placeholder',
  );
  const facts = new RunFacts();
  facts.add([event('COMPLETE', 0, restating('declared://file/0'))]);
  expect(facts.all()).toMatchObject({
    writes: [{ origin: 'declared', replaces: false }],
    runs: [],
    reads: [],
  });
});
