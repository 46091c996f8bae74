import { expect } from 'vitest';
import { march } from '@/test/support/notation';
import { runEvent } from '@/test/support/run-events';
import { dashboard, history, job, read, run, statementId, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const EDGE = 'raw.a#x -> mart.t#x';
const ENDS = ['raw.a#x', 'mart.t#x'] as const;
const noon = (day: number) => new Date(march(day)).toISOString();

export const evidence: Case[] = [
  {
    title: 'says who wrote an edge, first and last, as of any time',
    first: [
      write(march(5), EDGE, { ...job('1', 'r5'), ...statementId('last'), created_by: 'etl@example.com' }),
    ],
    second: [write(march(1), EDGE, job('1', 'r1')), write(march(3), EDGE, job('1', 'r3'))],
    third: [history(march(5), 'last', 'MERGE', { total_duration_ms: 4200, executed_by: 'etl@example.com' })],
    async check({ evidence }) {
      const [now] = await evidence(...ENDS);
      expect(now).toMatchObject({
        kind: 'direct',
        origin: 'unity_catalog',
        process: { name: 'job://farm/1', kind: 'job' },
        first_seen: noon(1),
        last_seen: noon(5),
        observations: 3,
        not_repeated: false,
        through_view: false,
        via: [],
        run: { id: 'r5' },
        statement: { id: 'farm-last', type: 'MERGE', duration_ms: 4200 },
        by: 'etl@example.com',
      });
      expect(Date.parse(now.learnt)).toBeGreaterThan(march(31));
      expect(await evidence(...ENDS, march(4))).toMatchObject([
        { last_seen: noon(3), observations: 2, run: { id: 'r3' } },
      ]);
    },
  },
  {
    title: 'counts a write once, whatever else it wrote and however its rows were split',
    first: [write(march(1), EDGE), write(march(2), [EDGE, 'raw.a#y -> mart.t#y'], statementId('s'))],
    second: [write(march(2), [EDGE, 'raw.a#z -> mart.t#z'], statementId('s'))],
    async check({ evidence }) {
      expect(await evidence(...ENDS)).toMatchObject([
        { observations: 2, first_seen: noon(1), last_seen: noon(2) },
      ]);
    },
  },
  {
    title: 'marks an edge that its own process has stopped repeating',
    first: [
      write(march(1), EDGE, job('1')),
      write(march(1), EDGE, job('2')),
      write(march(3), 'raw.b#x -> mart.t#x', job('1')),
    ],
    async check({ evidence }) {
      const marks = (await evidence(...ENDS)).map((item) => [item.process.name, item.not_repeated]);
      expect(Object.fromEntries(marks)).toEqual({ 'job://farm/1': true, 'job://farm/2': false });
    },
  },
  {
    title: 'has nothing for an edge that has ended, but has for the time that it held',
    first: [write(march(1), EDGE), run('REPLACE', march(3), 'raw.b#x -> mart.t#x')],
    async check({ evidence }) {
      expect(await evidence(...ENDS)).toEqual([]);
      expect(await evidence(...ENDS, march(2))).toMatchObject([{ observations: 1, not_repeated: false }]);
    },
  },
  {
    title: 'keeps each origin’s word, with the transformation and the path that it used',
    first: [
      runEvent(march(1), 's3://farm/a#x -> mart.t#x'),
      write(march(2), EDGE, { source_path: 's3://farm/a' }),
    ],
    async check({ evidence }) {
      const items = (await evidence(...ENDS)).toSorted((a, b) => a.origin.localeCompare(b.origin));
      expect(items).toMatchObject([
        {
          origin: 'openlineage',
          transforms: ['copied'],
          via: ['s3://farm/a'],
          process: { name: 'openlineage://farm/load' },
        },
        { origin: 'unity_catalog', transforms: [], via: [] },
      ]);
    },
  },
  {
    title: 'counts reads by day, and names the last reader',
    first: [read(march(1), 'mart.t#x', dashboard('d1')), read(march(1, 15), 'mart.t#x', dashboard('d1'))],
    second: [read(march(4), 'mart.t#x', { ...dashboard('d1'), created_by: 'finance@example.com' })],
    async check({ evidence }) {
      expect(await evidence('mart.t#x', 'dashboard://farm/d1')).toMatchObject([
        { kind: 'read', observations: 2, first_seen: noon(1), last_seen: noon(4), by: 'finance@example.com' },
      ]);
    },
  },
];
