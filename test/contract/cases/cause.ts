import { expect } from 'vitest';
import type { Cause, Provenance } from '@/lib/answers/shapes/cause';
import { declare } from '@/test/support/export-files';
import type { Lakehouse } from '@/test/support/lakehouse';
import { atText, fullName, gapKinds, march, showEnd } from '@/test/support/notation';
import { assertions, update } from '@/test/support/quality-rows';
import { lifecycle, runEvent } from '@/test/support/run-events';
import * as rows from '@/test/support/system-rows';
import { dashboard, job, jobRun, pipeline, read, run, write } from '@/test/support/system-rows';
import { anonymous } from '@/test/support/viewers';
import type { Case } from '../case';

const AT = march(15);

const causeOf = ({ ask }: Lakehouse, node: string, more = {}) =>
  ask('cause', { node: fullName(node), at: atText(AT), ...more });

/** Such as `failed_run clean.b, of 1`, with whatever is not fresh or not by value. */
const lines = ({ suspects }: Cause) =>
  suspects.map(({ trouble, change, dataset, standing, connection, symptom_of }) =>
    [
      `${trouble ? (trouble.kind ?? 'failing') : (change?.kind ?? 'changed')} ${showEnd(dataset.name)}`,
      ...[standing, connection].filter((word) => word !== 'fresh' && word !== 'value'),
      ...(symptom_of ? [`of ${symptom_of.rank}`] : []),
    ].join(', '),
  );

const short = (name = 'none') => showEnd(name).replace(/^\w+:\/\/farm\//, '');

const steps = ({ run_again }: Cause) =>
  run_again.map(({ step, process, writes, again, cycle }) =>
    [
      `${step} ${short(process?.name)}:`,
      ...writes.map(({ name }) => short(name)),
      again && 'again',
      cycle && 'cycle',
    ]
      .filter(Boolean)
      .join(' '),
  );

const made = ({ datasets }: Provenance) =>
  datasets.map(({ dataset, writes }) => [short(dataset.name), ...writes.map(({ run }) => run?.id)].join(' '));

/** The type of one column of a table changes between listings on the 13th and the 14th. */
const retyped = (table: string, column: string, others: string[] = []) =>
  [13, 14].flatMap((day) => {
    const listing = rows.listedAt(march(day), false);
    return [
      ...rows.tables(table, listing),
      ...rows.columns(table, [column], { ...listing, full_data_type: day === 13 ? 'bigint' : 'string' }),
      ...rows.columns(table, others, listing),
    ];
  });

const tested = (at: number, table: string, success: boolean, column?: string) =>
  assertions(at, table, [{ assertion: 'not_null', success, column }]);

const failedRun = (id: string, start: number, end: number, state = 'FAILED') =>
  jobRun(end, id, 'bad', state).map(({ table, row }) => ({
    table,
    row: { ...row, period_start_time: start, period_end_time: end },
  }));

export const cause: Case[] = [
  {
    title: 'a failed run ranks above the lateness of its table, though it ended after the write was due',
    first: [
      ...Array.from({ length: 13 }, (_, day) =>
        write(march(day + 1, 1, 10), 'raw.a#x -> clean.b#x', job('1', `r${day}`)),
      ),
      write(march(13, 2), 'clean.b#x -> mart.c#x', job('2')),
      // It did not even start on time.
      failedRun('1', march(14, 4), march(14, 5)),
      failedRun('2', march(14, 2), march(14, 3)),
      write(march(15, 11), 'ops.y#x -> ops.z#x', job('3')),
    ],
    async check(lakehouse) {
      expect(lines(await causeOf(lakehouse, 'mart.c'))).toEqual([
        'failed_run clean.b',
        'failed_run mart.c, of 1',
        'late clean.b, of 1',
      ]);
    },
  },
  {
    title: 'a run that hung explains what failed below it meanwhile, but a stream only what failed after it',
    first: [
      write(march(1), 'raw.a#x -> clean.hung#x', job('1')),
      write(march(1), 'raw.a#x -> clean.stream#x', job('2')),
      write(march(1), ['clean.hung#x -> mart.c#x', 'clean.stream#x -> mart.c#y'], job('3')),
      failedRun('1', march(14, 1), march(14, 5), 'TIMED_OUT'),
      failedRun('2', march(10), march(14, 5)),
      failedRun('3', march(14, 3), march(14, 3, 5)),
    ],
    async check(lakehouse) {
      const answer = await causeOf(lakehouse, 'mart.c#x');
      expect(lines(answer)).toEqual(['failed_run clean.hung', 'failed_run mart.c, of 1']);
      expect(answer.suspects[0]).toMatchObject({
        earliest: atText(march(14, 1)),
        began: atText(march(14, 5)),
      });
      expect(steps(answer)).toEqual(['1 1: clean.hung', '2 3: mart.c']);
      expect(lines(await causeOf(lakehouse, 'mart.c#y'))).toEqual([
        'failed_run mart.c',
        'failed_run clean.stream',
      ]);
      const masked = await causeOf(lakehouse.seenWith(['farm.mart']), 'mart.c#x');
      expect(JSON.stringify(masked)).not.toContain(atText(march(14, 1)));
    },
  },
  {
    title: 'a cause stays above its symptom when the period has moved past its start',
    first: [
      write(march(1), 'raw.a#x -> clean.b#x', job('1')),
      write(march(1), 'clean.b#x -> mart.c#x', job('2')),
      jobRun(march(7), '1', 'bad', 'FAILED'),
      jobRun(march(12), '2', 'bad', 'FAILED'),
    ],
    async check(lakehouse) {
      const answer = await causeOf(lakehouse, 'mart.c');
      expect(lines(answer)).toEqual(['failed_run clean.b, chronic', 'failed_run mart.c, of 1']);
      expect(answer.summary).toMatch(
        /^The likeliest cause for `c`: `b`: .* That explains 1 other suspect\.$/,
      );
      expect(answer.total.causes).toBe(1);
      expect(steps(answer)).toEqual(['1 1: clean.b', '2 2: mart.c']);
      expect(lines(await causeOf(lakehouse, 'mart.c', { days: 4 }))).toEqual([
        'failed_run mart.c',
        'failed_run clean.b, chronic',
      ]);
    },
  },
  {
    title: 'a declared source does not hide the job that writes a table',
    first: [
      write(march(1), 'raw.a', job('1', 'good')),
      declare('feeds', ['kafka://farm:9092/in#x -> raw.a#x']),
      jobRun(march(14), '1', 'bad', 'FAILED'),
    ],
    async check(lakehouse) {
      expect(steps(await causeOf(lakehouse, 'raw.a'))).toEqual(['1 1: raw.a']);
      const answer = await lakehouse.ask('provenance', { node: fullName('raw.a'), at: atText(AT) });
      expect(made(answer)[0]).toBe('raw.a good');
    },
  },
  {
    title: 'a change or check of a struct concerns a field that lineage names',
    first: [write(march(1), 'raw.a#addr.city -> mart.b#x'), tested(march(14), 'raw.a', false, 'addr')],
    second: [retyped('raw.a', 'addr')],
    async check(lakehouse) {
      expect(lines(await causeOf(lakehouse, 'mart.b#x'))).toEqual([
        'column_retyped raw.a',
        'failed_check raw.a, of 1',
      ]);
    },
  },
  {
    title: 'a retyped column ranks above the failures below it, though a later listing first showed it',
    first: [
      write(march(1), ['raw.a#x -> clean.b#x', 'raw.a#y -> clean.b#y'], pipeline('p', 'u1')),
      write(march(1), ['clean.b#x -> mart.c#x', 'clean.b#y -> mart.c#y'], job('2', 'r1')),
      read(march(2), 'mart.c#x', dashboard('7')),
      read(march(2), 'mart.c#y', dashboard('8')),
      jobRun(march(13, 20), '2', 'r2', 'FAILED'),
    ],
    second: [
      retyped('raw.a', 'x', ['y']),
      update('p', 'u2').progress(march(13, 18), 'b', { expectations: { whole: [10, 90] }, dropped: 90 }),
    ],
    async check(lakehouse) {
      const answer = await causeOf(lakehouse, 'dashboard://farm/7');
      expect(lines(answer)).toEqual([
        'column_retyped raw.a',
        'failed_check clean.b, of 1',
        'failed_run mart.c, of 1',
      ]);
      expect(answer.summary).toBe(
        'The likeliest cause for `Dashboard 7`: `a.x` changed type from `bigint` to `string`. ' +
          'That explains 2 other suspects.',
      );
      const [top, check, failure] = answer.suspects;
      expect(top).toMatchObject({ earliest: atText(march(13)), began: atText(march(14)) });
      expect(top.path.map(({ dataset, column, via }) => `${via} ${showEnd(dataset, column)}`)).toEqual([
        'null raw.a#x',
        'direct clean.b#x',
        'direct mart.c#x',
        'read dashboard://farm/7',
      ]);
      expect(check.trouble?.check).toMatchObject({ name: 'whole', failed_rows: 90 });
      expect(failure.trouble?.run?.id).toBe('r2');
      expect(steps(answer)).toEqual(['1 p: clean.b', '2 2: mart.c']);

      const ofOtherColumn = ['failed_check clean.b', 'failed_run mart.c, of 1'];
      expect(lines(await causeOf(lakehouse, 'dashboard://farm/8'))).toEqual(ofOtherColumn);
      expect(lines(await causeOf(lakehouse, 'mart.c#y'))).toEqual(ofOtherColumn);
      expect(lines(await causeOf(lakehouse, 'mart.c'))).toEqual(lines(answer));

      const page = await causeOf(lakehouse, 'mart.c', { offset: 2, limit: 1, fix: fullName('mart.c') });
      expect(page).toMatchObject({ total: { datasets: 3, suspects: 3, causes: 1 }, suspects: [{ rank: 3 }] });
      expect(steps(page)).toEqual(['1 2: mart.c']);

      const before = await causeOf(lakehouse, 'mart.c', { at: atText(march(13)) });
      expect(before).toMatchObject({ suspects: [], fixed: null, run_again: [] });
      expect(before.summary).toMatch(/\(3 datasets examined\)\. That does not show that it is right\.$/);
      await expect(causeOf(lakehouse, 'job://farm/2')).rejects.toThrow('Ask about what it writes');

      const masked = anonymous(await causeOf(lakehouse.seenWith(['farm.mart']), 'mart.c#x'));
      expect(lines(masked)).toEqual(['changed ?', 'failing ?, of 1', 'failed_run mart.c, of 1']);
      expect(JSON.stringify(masked)).not.toMatch(/bigint|whole|"r2"|"u2"/);
    },
    recursive: true,
  },
  {
    title: 'joins and hops without columns lead upstream too, and a check of another column is no suspect',
    first: [
      runEvent(march(1), ['raw.trips#km -> mart.visits#km', 'raw.vans#ref ~> mart.visits']),
      write(march(1), 'raw.fleet#ref -> raw.vans#ref'),
      write(march(1), 'raw.depots => mart.visits'),
      write(march(1), 'raw.maps#zone -> raw.depots#zone'),
      write(march(1), 'raw.trips#km -> mart.days#km'),
      tested(march(11), 'raw.maps', false, 'zone'),
      tested(march(12), 'raw.fleet', false, 'ref'),
      tested(march(13), 'raw.trips', false, 'km'),
      tested(march(10), 'raw.vans', false, 'colour'),
    ],
    second: [rows.columns('mart.days', ['km', 'trips'], rows.listedAt(march(2), false))],
    async check(lakehouse) {
      const answer = await causeOf(lakehouse, 'mart.visits#km');
      expect(lines(answer)).toEqual([
        'failed_check raw.trips',
        'failed_check raw.fleet, rows',
        'failed_check raw.maps, possible',
      ]);
      expect(gapKinds(answer)).toContain('table_only');
      // A count of rows comes from no column.
      expect(lines(await causeOf(lakehouse, 'mart.days#trips'))).toEqual([
        'failed_check raw.trips, possible',
      ]);
    },
    recursive: true,
  },
  {
    title:
      'a source that was dropped and cut out is found, but not what befell a source after it was cut out',
    first: [
      run('REPLACE', march(1), [
        'raw.web#n -> mart.all#n',
        'raw.shop#n -> mart.all#n',
        'raw.post#n -> mart.all#n',
      ]),
      write(march(1), 'raw.tills#n -> raw.shop#n'),
      runEvent(march(12), [], { outputs: ['raw.shop'], facets: lifecycle('DROP') }),
      run('REPLACE', march(13), 'raw.web#n -> mart.all#n'),
      tested(march(14), 'raw.post', false),
    ],
    async check(lakehouse) {
      const answer = await causeOf(lakehouse, 'mart.all#n');
      expect(lines(answer)).toEqual(['table_dropped raw.shop, former', 'lineage_changed mart.all, of 1']);
      expect(answer.suspects[0].path.map(({ removed }) => removed)).toEqual([false, true]);
      expect(lines(await causeOf(lakehouse, 'mart.all#n', { days: 1 }))).toEqual([]);
    },
    recursive: true,
  },
  {
    title: 'chronic trouble, and trouble that has healed all the way down, rank below a fresh cause',
    first: [
      ...[1, 13].map((day) => write(march(day), ['raw.old#n -> mart.sum#n', 'raw.well#n -> mart.sum#n'])),
      write(march(1), ['raw.new#n -> clean.new#n']),
      ...[1, 13].map((day) => write(march(day), 'clean.new#n -> mart.sum#n')),
      tested(march(3), 'raw.old', false),
      ...[10, 11].map((day) => tested(march(day), 'raw.well', day === 11)),
      // Over, but `clean.new` still holds what it read.
      ...[11, 12].map((day) => tested(march(day), 'raw.new', day === 12)),
      tested(march(14), 'mart.sum', false),
    ],
    async check(lakehouse) {
      expect(lines(await causeOf(lakehouse, 'mart.sum'))).toEqual([
        'failed_check raw.new',
        'failed_check mart.sum, of 1',
        'failed_check raw.old, chronic',
        'failed_check raw.well, healed',
      ]);
      expect((await causeOf(lakehouse, 'raw.old')).summary).toMatch(/^Nothing new .* began earlier/);
    },
  },
  {
    title: 'what to run again skips views, repeats a job only where it must, and gives a cycle one step',
    first: [
      write(march(1), ['raw.a#x -> ops.b#x', 'ops.b#x -> ops.c#x'], job('1')),
      write(march(1), 'ops.c#x -> ops.v#x', { ...job('9'), target_type: 'VIEW' }),
      write(march(1), 'ops.v#x -> ops.d#x', { ...job('2'), source_type: 'VIEW' }),
      write(march(1), ['ops.d#x -> ops.e#x', 'ops.b#x -> ops.e#x'], job('1')),
      write(march(1), ['ops.e#x -> ops.f#x', 'ops.g#x -> ops.f#x'], job('3')),
      write(march(1), 'ops.f#x -> ops.g#x', job('4')),
      write(march(1), 'ops.b#x -> ops.aside#x', job('5')),
      // Nothing needs this before job 6 has to run anyway.
      write(march(1), 'raw.a#x -> ops.early#x', job('6')),
      write(march(1), ['ops.early#x -> ops.last#x', 'ops.d#x -> ops.last#x'], job('6')),
      declare('edges', ['ops.g#x -> mart.h#x', 'ops.last#x -> mart.h#x']),
      tested(march(12), 'raw.a', false),
      tested(march(13), 'ops.g', false),
      tested(march(14), 'ops.f', false),
    ],
    async check(lakehouse) {
      expect(steps(await causeOf(lakehouse, 'mart.h#x'))).toEqual([
        '1 1: ops.b ops.c',
        '2 2: ops.d',
        '3 1: ops.e again',
        '3 6: ops.early ops.last',
        '4 3: ops.f cycle',
        '4 4: ops.g cycle',
        '5 none: mart.h',
      ]);
      expect(lines(await causeOf(lakehouse, 'mart.h#x', { days: 3 }))).toEqual([
        'failed_check raw.a, chronic',
        'failed_check ops.g, of 1',
        'failed_check ops.f, of 1',
      ]);
    },
  },
  {
    title: 'each write was fed by the last one before it, not by the latest',
    first: [
      ...[2, 12, 14].map((day) => write(march(day, 1), 'raw.a#x -> clean.b#x', job('1', `b${day}`))),
      ...[3, 13].map((day) =>
        write(march(day, 2), 'ops.v#x -> mart.c#x', { ...job('2', `c${day}`), source_type: 'VIEW' }),
      ),
      write(march(1), 'clean.b#x -> ops.v#x', { ...job('9'), target_type: 'VIEW' }),
      ...[1, 13].map((day) => write(march(day), 'raw.a', job('3', `a${day}`))),
      jobRun(march(12, 1), '1', 'b12', 'FAILED'),
      read(march(4), 'mart.c#x', dashboard('7')),
    ],
    async check(lakehouse) {
      const asked = (more = {}, { ask } = lakehouse) =>
        ask('provenance', { node: 'dashboard://farm/7', at: atText(AT), ...more });
      const answer = await asked();
      expect(made(answer)).toEqual(['mart.c c13', 'ops.v', 'clean.b b12', 'raw.a a1']);
      expect(answer.datasets[2]).toMatchObject({
        as_of: atText(march(13, 2)),
        writes: [{ run: { state: 'failed' } }],
      });
      expect(made(await asked({ at: atText(march(5)) }))).toEqual([
        'mart.c c3',
        'ops.v',
        'clean.b b2',
        'raw.a a1',
      ]);
      expect(await asked({ offset: 3 })).toMatchObject({ total: 4, datasets: [answer.datasets[3]] });
      const masked = await asked({}, lakehouse.seenWith(['farm.mart', 'farm.ops']));
      expect(made(anonymous(masked))).toEqual(['mart.c c13', 'ops.v', '? ', '? ']);
    },
    recursive: true,
  },
  {
    title: 'a stream that failed long after its last write is shown as failed from then on',
    first: [
      write(march(2), 'raw.a#x -> mart.b#x', job('1', 'on')),
      jobRun(march(2), '1', 'on', null),
      jobRun(march(12), '1', 'on', 'FAILED'),
    ],
    async check({ ask }) {
      const stateAt = async (at: number) =>
        (await ask('provenance', { node: fullName('mart.b'), at: atText(at) })).datasets[0].writes[0].run
          ?.state;
      expect([await stateAt(march(10)), await stateAt(AT)]).toEqual(['running', 'failed']);
    },
  },
];
