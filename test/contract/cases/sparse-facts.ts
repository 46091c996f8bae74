import { expect } from 'vitest';
import { MINUTE } from '@/lib/model/time';
import { march } from '@/test/support/notation';
import { lifecycle, newRunId, runEvent } from '@/test/support/run-events';
import { history, job, run, statementId, tables, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const UNTYPED = { source_type: null, target_type: null };
const FROM_A = 'raw.a#x -> mart.t#x';
const FROM_B = 'raw.b#x -> mart.t#x';
const several = { inputs: ['raw.a', 'raw.b'], outputs: ['mart.t', 'mart.u'] };
const [stepwise, outer] = [newRunId(), newRunId()];

/** Sources that leave out types, ids or pairs must not cost true edges. */
export const sparseFacts: Case[] = [
  {
    title: 'a view is redefined though only a later listing says that it is one',
    first: [write(march(1), FROM_A, UNTYPED), write(march(5), FROM_B, UNTYPED)],
    third: [tables(['raw.a', 'raw.b']), tables('mart.t', { table_type: 'VIEW' })],
    edges: [FROM_B],
    edgesOn: { 3: [FROM_A] },
  },
  {
    title: 'a row that names only a view does not redefine it',
    first: [
      write(march(1), FROM_A, { target_type: 'VIEW' }),
      run('ALTER', march(2), 'mart.t', { target_type: 'VIEW' }),
    ],
    edges: [FROM_A],
  },
  {
    title: 'rows of one refresh without ids are one write, by their run or their minute',
    first: [
      write(march(1), FROM_A, { ...job('1', 'r1'), target_type: 'MATERIALIZED_VIEW', event_id: null }),
      write(march(1) + 5 * MINUTE, FROM_B, {
        ...job('1', 'r1'),
        target_type: 'MATERIALIZED_VIEW',
        event_id: null,
      }),
      write(march(1), 'raw.a#x -> mart.v#x', { target_type: 'VIEW', event_id: null }),
      write(march(1) + 100, 'raw.b#x -> mart.v#x', { target_type: 'VIEW', event_id: null }),
    ],
    edges: [FROM_A, FROM_B, 'raw.a#x -> mart.v#x', 'raw.b#x -> mart.v#x'],
  },
  {
    title: 'a statement that is still running has replaced nothing',
    first: [
      write(march(1), FROM_A),
      write(march(2), FROM_B, statementId('running')),
      history(march(2), 'running', 'REPLACE', { execution_status: 'RUNNING' }),
    ],
    edges: [FROM_A, FROM_B],
  },
  {
    title: 'a table that took hours to create keeps the edges of the statement that made it',
    first: [write(march(5, 9), FROM_A)],
    third: [tables('raw.a'), tables('mart.t', { created: march(5, 12) })],
    edges: [FROM_A],
  },
  {
    title: 'an overwrite that does not pair its inputs ends only the edges from what it did not read',
    first: [write(march(1), [FROM_A, 'raw.c#x -> mart.t#x'])],
    third: [runEvent(march(2), [], { ...several, facets: lifecycle('OVERWRITE') })],
    edges: [FROM_A, 'raw.a ..> openlineage://farm/load', 'raw.b ..> openlineage://farm/load'],
  },
  {
    title: 'a run whose events each name one pair gives those pairs',
    first: [runEvent(march(1), 'raw.a => mart.t', { run: stepwise, type: 'RUNNING' })],
    third: [runEvent(march(1) + MINUTE, 'mart.t => mart.u', { run: stepwise })],
    edges: ['raw.a => mart.t', 'mart.t => mart.u'],
  },
  {
    title: 'a run that only creates a table keeps what another wrote meanwhile',
    first: [
      runEvent(march(1) + 2 * MINUTE, [], { run: outer, outputs: ['mart.t'], facets: lifecycle('CREATE') }),
      runEvent(march(1) + MINUTE, FROM_A, { job: 'fill' }),
    ],
    third: [runEvent(march(1), [], { run: outer, type: 'START' })],
    edges: [FROM_A],
  },
  {
    title: 'a row under an unknown view counts beside a table of unstated type',
    first: [
      write(march(1), 'raw.a#x -> clean.m#x', { ...job('2'), ...UNTYPED }),
      write(march(2), 'clean.m#x -> mart.t#x', UNTYPED),
      write(march(2), 'clean.v#y -> mart.t#y', { source_type: 'VIEW' }),
      write(march(2), 'raw.a#y -> mart.t#y', { direct_access: false }),
    ],
    down: { 'raw.a#y': ['1 mart.t#y'] },
  },
  {
    title: 'a table of unstated type is not taken for a view once it is known by a path',
    first: [
      write(march(1), 'raw.a => clean.m', { ...job('2'), ...UNTYPED, target_path: 's3://farm/m' }),
      write(march(2), 'clean.m#x -> mart.t#x', UNTYPED),
      write(march(2), 'raw.a#y -> mart.t#y', { direct_access: false }),
    ],
    down: { 'raw.a#y': ['1 mart.t#y'] },
  },
  {
    title: 'a gone column stays when its table feeds a live one by unknown columns',
    first: [
      write(march(1), 'raw.a#x -> tmp.g#x'),
      write(march(2), 'tmp.g => mart.t'),
      tables(['raw.a', 'mart.t']),
    ],
    async check({ trace }) {
      expect(await trace('down', 'raw.a#x')).toMatchObject({
        nodes: [{ column: 'x', gone: true }],
        gaps: [{ kind: 'table_only' }],
      });
    },
  },
];
