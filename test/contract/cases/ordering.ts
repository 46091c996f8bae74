import { expect } from 'vitest';
import { march } from '@/test/support/notation';
import { lifecycle, newRunId, runEvent } from '@/test/support/run-events';
import { history, pipeline, pipelineUpdate, run, statementId, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const FROM_A = 'raw.a#x -> mart.t#x';
const FROM_B = 'raw.b#x -> mart.t#x';
const FROM_C = 'raw.c#x -> mart.t#x';

const [reversed, spread, finishedLate] = [newRunId(), newRunId(), newRunId()];
const repeatedRows = run('REPLACE', march(1), 'raw.wax#g -> mart.candle#g');
const repeatedEvent = runEvent(march(1), 'raw.wick#cm -> mart.lamp#cm');

export const ordering: Case[] = [
  {
    title: 'a statement’s type may come after its rows',
    first: [write(march(1), FROM_A), write(march(3), FROM_B, statementId('s'))],
    third: [history(march(3), 's', 'REPLACE')],
    edges: [FROM_B],
  },
  {
    title: 'or before them',
    first: [write(march(1), FROM_A), history(march(3), 's', 'REPLACE')],
    third: [write(march(3), FROM_B, statementId('s'))],
    edges: [FROM_B],
  },
  {
    title: 'a full refresh may be reported after its rows',
    first: [write(march(1), FROM_A), write(march(3), FROM_B, pipeline('p1', 'u1'))],
    second: [pipelineUpdate(march(3), 'p1', 'u1', { update_type: 'FULL_REFRESH' })],
    edges: [FROM_B],
  },
  {
    title: 'news that a view’s definition failed brings back what it had ended',
    first: [
      write(march(1), FROM_A, { target_type: 'VIEW' }),
      write(march(3), FROM_B, { target_type: 'VIEW', ...statementId('s') }),
    ],
    second: [history(march(3), 's', 'REPLACE', { execution_status: 'FAILED' })],
    edges: [FROM_A, FROM_B],
  },
  {
    title: 'a replacement whose rows come in several batches, with several times, is one write',
    first: [write(march(1), FROM_A), write(march(3, 12, 9), FROM_B, statementId('s'))],
    second: [history(march(3), 's', 'REPLACE')],
    third: [write(march(3, 12, 0), FROM_C, statementId('s'))],
    edges: [FROM_B, FROM_C],
  },
  {
    title: 'a replacement’s column rows may follow its table rows',
    first: [
      write(march(1), FROM_A),
      write(march(3), 'raw.a => mart.t', statementId('s')),
      history(march(3), 's', 'REPLACE'),
    ],
    second: [write(march(3), 'raw.a#y -> mart.t#x', statementId('s'))],
    edges: ['raw.a#y -> mart.t#x'],
  },
  {
    title: 'an old append that comes late is already ended',
    first: [run('REPLACE', march(3), FROM_B)],
    third: [write(march(-200), FROM_A)],
    edges: [FROM_B],
    edgesOn: { 2: [FROM_A] },
  },
  {
    title: 'a run’s start that follows its completion does not reopen it',
    first: [
      write(march(1), FROM_A),
      runEvent(march(3, 12, 5), FROM_B, { run: reversed, facets: lifecycle('OVERWRITE') }),
    ],
    third: [runEvent(march(3, 12, 0), FROM_B, { run: reversed, type: 'START' })],
    edges: [FROM_B],
    async check({ ask }) {
      expect((await ask('process', { node: 'openlineage://farm/load' })).runs).toMatchObject([
        {
          id: reversed,
          state: 'succeeded',
          started: '2026-03-03T12:00:00.000Z',
          ended: '2026-03-03T12:05:00.000Z',
        },
      ]);
    },
  },
  {
    title: 'a run’s overwrite counts once its completion comes',
    first: [
      write(march(1), FROM_A),
      runEvent(march(3), FROM_B, { run: finishedLate, type: 'START', facets: lifecycle('OVERWRITE') }),
    ],
    third: [runEvent(march(3, 13), [], { run: finishedLate })],
    edges: [FROM_B],
  },
  {
    title: 'what a run’s events say is put together, and an empty list erases nothing',
    first: [
      runEvent(march(1, 12, 0), [], { run: spread, type: 'START' }),
      runEvent(march(1, 12, 1), [], { run: spread, type: 'RUNNING', inputs: ['raw.pollen'] }),
    ],
    third: [runEvent(march(1, 12, 2), [], { run: spread, outputs: ['clean.pollen'] })],
    edges: ['raw.pollen => clean.pollen'],
  },
  {
    title: 'what is delivered again is observed once',
    first: [repeatedRows, repeatedRows, repeatedEvent, repeatedEvent],
    second: [repeatedRows],
    third: [repeatedRows, repeatedEvent],
    edges: ['raw.wax#g -> mart.candle#g', 'raw.wick#cm -> mart.lamp#cm'],
    async check({ evidence }) {
      expect(await evidence('raw.wax#g', 'mart.candle#g')).toMatchObject([{ observations: 1 }]);
      expect(await evidence('raw.wick#cm', 'mart.lamp#cm')).toMatchObject([{ observations: 1 }]);
    },
  },
];
