import { expect } from 'vitest';
import type { Unused } from '@/lib/answers/shapes/unused';
import { declare, declareAlias } from '@/test/support/export-files';
import type { Lakehouse } from '@/test/support/lakehouse';
import { atText, gapKinds, march, showEnd } from '@/test/support/notation';
import { update } from '@/test/support/quality-rows';
import { newRunId, runEvent } from '@/test/support/run-events';
import {
  columns,
  dashboard,
  job,
  jobRun,
  listedAt,
  pipeline,
  read,
  run,
  tables,
  write,
} from '@/test/support/system-rows';
import type { Case } from '../case';

const STREAM = newRunId();

/** The period starts with 15 March. All cases ask about one time, so that a warehouse reads its logs once. */
const ask = (lakehouse: Lakehouse, more = {}) =>
  lakehouse.ask('unused', { catalog: 'farm', at: atText(march(25)), days: 10, ...more });
const listed = ({ unused }: Unused) => unused.map(({ dataset, column }) => showEnd(dataset, column));
const unusedTables = async (lakehouse: Lakehouse) => listed(await ask(lakehouse)).sort();
const unusedColumns = async (lakehouse: Lakehouse) =>
  listed(await ask(lakehouse, { level: 'columns' })).sort();

const asView = { target_type: 'VIEW' };
const fromView = { source_type: 'VIEW' };
const longAgo = { ...listedAt(march(1), false), created: march(-400) };
const schema = (table: string, names: string[], day = 1) =>
  columns(table, names, listedAt(march(day), false));

export const unused: Case[] = [
  {
    title: 'a table is unused unless it was read or derived from in the period, and written ones come first',
    first: [
      ...[1, 20].map((day) => write(march(day), 'raw.a#x -> mart.costly#x')),
      write(march(2), 'raw.idle#x -> mart.read#x', job('2')),
      read(march(15, 0), 'mart.read#x', dashboard('7')),
      read(march(14, 23), 'mart.costly#x', dashboard('7')),
      read(march(26), 'raw.idle#x', dashboard('7')),
    ],
    second: [tables('mart.costly', { ...longAgo, table_owner: 'growth' }), tables('ops.never', longAgo)],
    async check(lakehouse) {
      const answer = await ask(lakehouse);
      expect(answer).toMatchObject({
        since: '2026-03-15',
        total: { judged: 5, unused: 3, still_written: 1 },
        unused: [
          { dataset: 'farm.mart.costly', owner: 'growth', last_use: '2026-03-14', last_write: '2026-03-20' },
          {
            dataset: 'farm.ops.never',
            last_use: null,
            last_write: null,
            still_written: false,
            dependants: 0,
          },
          { dataset: 'farm.raw.idle', last_use: '2026-03-02', dependants: 1 },
        ],
      });
      expect(answer.summary).toMatch(/^No use was seen in .* for 3 of 5 tables. Still written: 1.$/);
      expect(listed(await ask(lakehouse, { written: true }))).toEqual(['mart.costly']);
      expect(listed(await ask(lakehouse, { filter: 'GROWTH' }))).toEqual(['mart.costly']);
      expect(await ask(lakehouse, { offset: 1, limit: 1 })).toMatchObject({
        matched: 3,
        unused: [answer.unused[1]],
      });
      expect(listed(await ask(lakehouse, { days: 11 }))).toEqual(['ops.never', 'raw.idle']);
      await expect(ask(lakehouse, { catalog: 'farm_none' })).rejects.toThrow(
        'No table is known in a catalog',
      );
    },
  },
  {
    title: 'the part of the period that lineage covers is stated, and without any nothing is listed',
    first: [write(march(1), 'raw.a#x -> mart.b#x')],
    second: [tables('ops.never', longAgo)],
    async check(lakehouse) {
      const long = await ask(lakehouse, { days: 300 });
      expect(listed(long)).toEqual(['ops.never']);
      expect(long.summary).toMatch(/in the \d+ days that lineage covers/);
      expect(long.gaps[0].message).toMatch(/^Lineage covers only \d+ days of this period/);
      expect(await ask(lakehouse, { at: '2060-01-01' })).toMatchObject({ covered: null, unused: [] });
    },
  },
  {
    title:
      'a view in use keeps all that it is defined on, through other views, and an idle one keeps nothing',
    first: [
      write(march(1), ['raw.a#x -> mart.inner#x', 'raw.a#y -> mart.inner#y'], asView),
      write(march(1), 'raw.former#x -> mart.outer#x', asView),
      write(march(2), 'mart.inner#x -> mart.outer#x', { ...fromView, ...asView }),
      write(march(1), 'raw.b#x -> mart.idle#x', asView),
      read(march(20), 'mart.outer#x', { ...dashboard('7'), ...fromView }),
      read(march(20), 'raw.under#x', { ...dashboard('7'), direct_access: false }),
    ],
    second: [schema('raw.a', ['x', 'y', 'z']), tables('raw.under', longAgo)],
    async check(lakehouse) {
      expect(await unusedTables(lakehouse)).toEqual(['mart.idle', 'raw.b', 'raw.former']);
      expect(await unusedColumns(lakehouse)).toEqual(['mart.inner#y', 'raw.a#z']);
    },
  },
  {
    title: 'use under an alias, a path or a staging name counts, and a table is no use to itself',
    first: [
      ...['raw.a', 'raw.b', 'raw.c'].map((name) =>
        write(march(1), [`ops.s#x -> ${name}#x`, `ops.s#y -> ${name}#y`]),
      ),
      declareAlias('raw.old_a', 'raw.a'),
      read(march(20), 'raw.old_a#x', dashboard('7')),
      read(march(20), 's3://farm/b/day=1#y', dashboard('7')),
      write(march(20), 'raw.c#x -> mart.d__dbt_tmp#x'),
      ...[1, 20].map((day) => write(march(day, 13), 'mart.d__dbt_tmp#x -> mart.d#x')),
      ...[1, 20].map((day) => run('MERGE', march(day), 'mart.merged#x -> mart.merged#x')),
      ...[1, 20].map((day) => runEvent(march(day), 'mart.outside => mart.outside')),
    ],
    second: [tables('raw.b', { ...longAgo, table_type: 'EXTERNAL', storage_path: 's3://farm/b' })],
    async check(lakehouse) {
      expect(await unusedTables(lakehouse)).toEqual(['mart.d', 'mart.merged', 'mart.outside', 'ops.s']);
      expect(await unusedColumns(lakehouse)).toEqual(['raw.a#y', 'raw.b#x', 'raw.c#y']);
    },
  },
  {
    title: 'joins count, and use without column lineage proves nothing of any column',
    first: [
      runEvent(march(20), ['raw.trips#km -> mart.visits#km', 'raw.vans#ref ~> mart.visits']),
      write(march(20), 'raw.copied => mart.copy'),
      write(march(20), 'raw.copied#ref -> mart.copy#ref', job('2')),
      read(march(20), 'raw.scanned', dashboard('7')),
      read(march(21), 'raw.scanned#ref', dashboard('7')),
      read(march(3), 'raw.trips', dashboard('7')),
      runEvent(march(20), [], { job: 'export', inputs: ['raw.exported'] }),
      runEvent(march(20), [], { job: 'mix', inputs: ['raw.mixed', 'ops.i'], outputs: ['ops.o', 'ops.p'] }),
    ],
    second: ['trips', 'vans', 'copied', 'scanned', 'exported', 'mixed'].flatMap((name) => [
      tables(`raw.${name}`, longAgo),
      schema(`raw.${name}`, ['km', 'ref']),
    ]),
    async check(lakehouse) {
      const answer = await ask(lakehouse, { level: 'columns' });
      expect(listed(answer)).toEqual(['raw.trips#ref', 'raw.vans#km']);
      expect(answer.gaps.find(({ kind }) => kind === 'table_only')).toMatchObject({ count: 4 });
      expect(gapKinds(answer)).toContain('join_use_unknown');
      expect(listed(await ask(lakehouse, { level: 'columns', filter: 'vans.`K' }))).toEqual(['raw.vans#km']);
    },
  },
  {
    title: 'what is younger than the period or no longer there is not listed',
    first: [
      write(march(1), ['raw.a#kept -> mart.dropped#x', 'raw.a#dropped -> mart.dropped#y']),
      write(march(20), 'raw.a#x -> mart.young#x'),
    ],
    second: [
      tables(['raw.a', 'mart.young'], listedAt(march(22))),
      schema('raw.a', ['x', 'Kept', 'dropped']),
      schema('raw.a', ['x', 'Kept', 'added'], 22),
    ],
    async check(lakehouse) {
      const answer = await ask(lakehouse);
      expect(answer.unused).toEqual([]);
      expect(answer.gaps).toContainEqual(
        expect.objectContaining({ examples: [{ source: 'farm.mart.young', target: null }] }),
      );
      expect((await ask(lakehouse, { level: 'columns' })).unused).toMatchObject([
        { dataset: 'farm.raw.a', column: 'Kept', last_use: '2026-03-01' },
      ]);
    },
  },
  {
    title: 'a struct is in use if a field is, under any name, but not for a flat column with a dot',
    first: [
      write(march(20), ['raw.a#Addr.city.zip -> mart.b#x', 'raw.a#geo.lat -> mart.b#y']),
      declareAlias('raw.old_a', 'raw.a'),
      read(march(20), 'raw.old_a#tags.first', dashboard('7')),
      read(march(2), ['raw.c#whole.part', 'raw.c#some', 'raw.c#some.idle'], dashboard('7')),
      read(march(20), ['raw.c#whole', 'raw.c#some.busy'], dashboard('7')),
    ],
    second: [tables('raw.a', longAgo), schema('raw.a', ['addr', 'add', 'tags', 'geo', 'geo.lat'])],
    async check(lakehouse) {
      expect(await unusedColumns(lakehouse)).toEqual(['raw.a#add', 'raw.a#geo', 'raw.c#some.idle']);
    },
  },
  {
    title: 'a stream that stated its lineage once uses and writes for as long as its run is reported',
    first: [
      write(march(2), 'raw.live#x -> mart.live#x', job('1', 'on')),
      write(march(2), 'raw.former#x -> mart.former#x', job('1', 'off')),
      ...[3, 20].map((day) => jobRun(march(day), '1', 'on', null)),
      ...[2, 4].map((day) => jobRun(march(day), '1', 'off', null)),
      jobRun(march(26), '1', 'off', null),
      read(march(20), 'mart.former#x', dashboard('7')),
    ],
    async check(lakehouse) {
      expect((await ask(lakehouse)).unused).toMatchObject([
        { dataset: 'farm.mart.live', last_write: '2026-03-20', still_written: true },
        { dataset: 'farm.raw.former', last_use: '2026-03-04' },
      ]);
    },
  },
  {
    title:
      'so does a stream that only an event log or OpenLineage reports, and a run that ended soon does not',
    first: [
      write(march(2), 'raw.flow#x -> mart.flow#x', pipeline('p', 'u')),
      update('p', 'u').created(march(2), { continuous: true }),
      runEvent(march(2), 'raw.topic#x -> mart.topic#x', { type: 'START', job: 'on', run: STREAM }),
      runEvent(march(2), 'raw.batch#x -> mart.batch#x', { job: 'off' }),
      ...['flow', 'topic', 'batch'].map((name) => read(march(20), `mart.${name}#x`, dashboard('7'))),
    ],
    third: [
      update('p', 'u').state(march(20), 'RUNNING'),
      runEvent(march(20), [], { type: 'RUNNING', job: 'on', run: STREAM }),
    ],
    async check(lakehouse) {
      expect(await unusedTables(lakehouse)).toEqual(['raw.batch']);
    },
  },
  {
    title: 'a declared edge is use for as long as it holds',
    first: [declare('erp', ['raw.a#x -> kafka://farm:9092/out#x', 'raw.b => kafka://farm:9092/out'])],
    second: [schema('raw.a', ['x', 'y'])],
    third: [
      declare('erp', ['raw.a#x -> kafka://farm:9092/out#x']),
      read(march(25), 'ops.z#x', dashboard('7')),
    ],
    async check(lakehouse) {
      expect(await unusedTables(lakehouse)).toEqual([]);
      expect(await unusedColumns(lakehouse)).toEqual(['raw.a#y']);
      expect((await ask(lakehouse, { days: 4 })).unused).toMatchObject([
        { dataset: 'farm.raw.b', last_use: '2026-03-19' },
      ]);
    },
  },
  {
    title: 'use by what is hidden counts, and nothing hidden is listed',
    first: [
      write(march(1), ['raw.a#x -> raw.idle#x', 'raw.a#x -> farm_vault.hr.idle#x']),
      write(march(20), 'raw.a#x -> farm_vault.hr.pay#x', job('2')),
    ],
    async check({ seenWith }) {
      const viewer = seenWith(['farm']);
      const answer = await ask(viewer, { catalog: undefined });
      expect([listed(answer), answer.catalogs, answer.total.judged]).toEqual([['raw.idle'], ['farm'], 2]);
      await expect(ask(viewer, { catalog: 'farm_vault' })).rejects.toThrow('No table is known in a catalog');
    },
  },
];
