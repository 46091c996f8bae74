import { expect } from 'vitest';
import { gapKinds, march, namesOf, showNodes } from '@/test/support/notation';
import { runEvent } from '@/test/support/run-events';
import { dashboard, job, noEntity, notebook, read, run, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const withMetadata = (metadata: object) => ({ ...noEntity, entity_metadata: JSON.stringify(metadata) });

export const edgeKinds: Case[] = [
  {
    title: 'the statements of one run are not paired with each other',
    first: [
      write(march(1), 'ops.a#x -> ops.b#x', job('1', 'r1')),
      write(march(1), 'ops.b#x -> ops.c#x', job('1', 'r1')),
    ],
    edges: ['ops.a#x -> ops.b#x', 'ops.b#x -> ops.c#x'],
  },
  {
    title: 'a stream that reads its own table makes no loop, but keeps an edge between two columns',
    first: [
      write(march(1), [
        'clean.swarm#state -> clean.swarm#state',
        'clean.swarm#state -> clean.swarm#prior_state',
        'raw.feed#state -> clean.swarm#state',
      ]),
      write(march(2), 'clean.swarm => clean.swarm', job('2')),
    ],
    edges: ['clean.swarm#state -> clean.swarm#prior_state', 'raw.feed#state -> clean.swarm#state'],
    down: { 'raw.feed#state': ['1 clean.swarm#state', '2 clean.swarm#prior_state'] },
    async check({ trace }) {
      expect(await trace('down', 'clean.swarm')).toMatchObject({ nodes: [], cycle: false });
    },
  },
  {
    title: 'a column trace stops at a table edge and says so; a table trace crosses it',
    first: [write(march(1), 'raw.scale#g -> clean.scale#g'), write(march(1), 'clean.scale => mart.jars')],
    edges: ['raw.scale#g -> clean.scale#g', 'clean.scale => mart.jars'],
    down: { 'raw.scale': ['1 clean.scale', '2 mart.jars'] },
    async check({ trace }) {
      const down = await trace('down', 'raw.scale#g');
      expect(showNodes(down)).toEqual(['1 clean.scale#g']);
      expect(down.gaps.find((gap) => gap.kind === 'table_only')).toMatchObject({
        count: 1,
        examples: [{ source: 'farm.clean.scale', target: 'farm.mart.jars' }],
      });
      expect(gapKinds(await trace('up', 'clean.scale#g'))).not.toContain('table_only');
    },
    recursive: true,
  },
  {
    title: 'a table edge yields to its process’s column edges, whichever came first',
    first: [write(march(1), 'raw.a => mart.a'), write(march(1), 'raw.b#x -> mart.b#x')],
    second: [write(march(3), 'raw.a#x -> mart.a#x'), write(march(3), 'raw.b => mart.b')],
    edges: ['raw.a#x -> mart.a#x', 'raw.b#x -> mart.b#x'],
    edgesOn: { 2: ['raw.a => mart.a', 'raw.b#x -> mart.b#x'] },
  },
  {
    title: 'a table edge does not yield to another process’s column edges',
    first: [write(march(1), 'raw.a => mart.a', job('1')), write(march(1), 'raw.a#x -> mart.a#x', job('2'))],
    edges: ['raw.a => mart.a', 'raw.a#x -> mart.a#x'],
  },
  {
    title: 'a join key decides rows, but its value does not flow',
    first: [runEvent(march(1), ['raw.trips#km -> mart.visits#km', 'raw.vans#ref ~> mart.visits'])],
    edges: ['raw.trips#km -> mart.visits#km', 'raw.vans#ref ~> mart.visits'],
    up: { 'mart.visits#km': ['1 raw.trips#km'], 'mart.visits': ['1 raw.trips', '1 raw.vans'] },
    down: { 'raw.vans#ref': [] },
  },
  {
    title: 'a run with several inputs, several outputs and no columns gives a gap, not edges',
    first: [runEvent(march(1), [], { inputs: ['raw.a', 'raw.b'], outputs: ['mart.c', 'mart.d'] })],
    async check({ edges, trace }) {
      expect((await edges()).filter((edge) => !edge.includes('..>'))).toEqual([]);
      for (const answer of [await trace('down', 'raw.a'), await trace('up', 'mart.d')]) {
        expect(answer.nodes).toEqual([]);
        expect(gapKinds(answer)).toContain('unpaired_run');
      }
    },
  },
  {
    title: 'a write from no source gives no edge',
    first: [write(march(1), ['mart.constants', 'mart.constants#rate'])],
    edges: [],
    up: { 'mart.constants': [] },
  },
  {
    title: 'a dashboard is a consumer of the columns that it reads, and of no others',
    first: [
      write(march(1), ['raw.sales#eur -> mart.sales#eur', 'raw.sales#note -> mart.sales#note']),
      read(march(3), 'mart.sales#eur', dashboard('d1')),
    ],
    edges: [
      'raw.sales#eur -> mart.sales#eur',
      'raw.sales#note -> mart.sales#note',
      'mart.sales#eur ..> dashboard://farm/d1',
    ],
    edgesOn: { 2: ['raw.sales#eur -> mart.sales#eur', 'raw.sales#note -> mart.sales#note'] },
    up: { 'dashboard://farm/d1': ['1 mart.sales', '2 raw.sales'] },
    async check({ trace }) {
      const down = await trace('down', 'raw.sales#eur');
      expect(namesOf(down.consumers)).toEqual(['dashboard://farm/d1']);
      expect(down.total).toEqual({ datasets: 1, columns: 1 });
      expect((await trace('down', 'raw.sales#note')).consumers).toEqual([]);
    },
    recursive: true,
  },
  {
    title: 'a dataset’s read shows only without a column read or a flow by that process',
    first: [
      read(march(1), 'raw.a', job('1')),
      read(march(1), 'raw.a', job('2')),
      read(march(1), 'raw.a', job('3')),
    ],
    second: [read(march(2), 'raw.a#x', job('2')), write(march(2), 'raw.a#x -> mart.b#x', job('3'))],
    edges: ['raw.a ..> job://farm/1', 'raw.a#x ..> job://farm/2', 'raw.a#x -> mart.b#x'],
  },
  {
    title: 'a read that begins after the process’s flow has ended shows',
    first: [
      write(march(1), 'raw.a => mart.t', job('1')),
      run('REPLACE', march(2), 'raw.b => mart.t', job('2')),
    ],
    second: [read(march(3), 'raw.a', job('1'))],
    edges: ['raw.b => mart.t', 'raw.a ..> job://farm/1'],
  },
  {
    title: 'each kind of reader has its own name',
    first: [
      read(march(1), 'mart.a', notebook('5')),
      read(march(1), 'mart.a', noEntity),
      read(march(1), 'mart.a', withMetadata({ genie_space_id: 'g1' })),
      read(march(1), 'mart.a', withMetadata({ alert_id: 'a1' })),
    ],
    edges: ['notebook://farm/5', 'query://farm/adhoc', 'genie://farm/g1', 'alert://farm/a1'].map(
      (reader) => `mart.a ..> ${reader}`,
    ),
    async check({ trace }) {
      const { consumers } = await trace('down', 'mart.a');
      expect(consumers.map((consumer) => consumer.kind).sort()).toEqual(['alert', 'genie_space']);
    },
  },
  {
    title: 'a dashboard that a job refreshes is still a consumer',
    first: [
      read(march(1), 'mart.a#x', {
        ...job('1', 'r1'),
        entity_metadata: JSON.stringify({ dashboard_id: 'd1', job_info: { job_id: '1', job_run_id: 'r1' } }),
      }),
    ],
    async check({ trace }) {
      expect(namesOf((await trace('down', 'mart.a#x')).consumers)).toEqual(['dashboard://farm/d1']);
    },
  },
];
