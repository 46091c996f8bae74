import { expect } from 'vitest';
import { march, namesOf } from '@/test/support/notation';
import {
  columns,
  dashboard,
  job,
  jobRun,
  listedAt,
  read,
  run,
  systemRow,
  tables,
  tag,
  write,
} from '@/test/support/system-rows';
import type { Case } from '../case';

const jobVersion = (day: number, name: string, overrides = {}) => [
  systemRow('jobs', { workspace_id: 'farm', job_id: '1', name, change_time: march(day), ...overrides }),
];

export const details: Case[] = [
  {
    title: 'a table has its catalog’s owner, comment, storage, columns and tags',
    first: [
      tables('clean.keepers', {
        table_owner: 'data-platform',
        comment: 'One row a keeper',
        storage_path: 's3://farm/keepers',
      }),
      tables('raw.forms', { table_type: 'VIEW' }),
      columns('clean.keepers', ['id', 'Email']),
      tag('clean.keepers', 'tier', 'silver'),
      tag('clean.keepers#email', 'pii', 'email'),
      write(march(1), 'raw.forms#fax -> clean.keepers#fax'),
    ],
    async check({ ask, dataset }) {
      expect((await ask('search', { q: 'farm keepers silv' })).results).toMatchObject([
        { name: 'farm.clean.keepers', match: { in: 'tag', excerpt: 'tier=silver' } },
      ]);
      expect(await dataset('clean.keepers')).toMatchObject({
        root: { kind: 'table', gone: false },
        owner: 'data-platform',
        comment: 'One row a keeper',
        storage: 's3://farm/keepers',
        tags: [{ name: 'tier', value: 'silver' }],
        columns: [
          { column: 'id', type: 'string', tags: [], unlisted: false },
          { column: 'Email', tags: [{ name: 'pii', value: 'email' }], unlisted: false },
          { column: 'fax', unlisted: true },
        ],
      });
      expect((await dataset('raw.forms')).root.kind).toBe('view');
    },
  },
  {
    title: 'schemas are kept in versions, in whatever order they come',
    first: [columns('clean.t', ['id', 'middle'])],
    second: [columns('clean.t', ['id', 'early'], listedAt(march(3)))],
    third: [columns('clean.t', ['id', 'late'])],
    async check({ dataset }) {
      const listed = async (at?: number) =>
        (await dataset('clean.t', at)).columns.filter((each) => !each.unlisted).map((each) => each.column);
      expect(await listed(march(4))).toEqual(['id', 'early']);
      expect(await listed(march(15))).toEqual(['id', 'middle']);
      expect(await listed()).toEqual(['id', 'late']);
    },
  },
  {
    title: 'a table names its writers and readers, newest first',
    first: [
      run('REPLACE', march(1), 'raw.a#x -> mart.t#x', job('old')),
      run('REPLACE', march(3), 'raw.b#x -> mart.t#x', { ...job('new'), created_by: 'etl@example.com' }),
      write(march(4), 'mart.t#x -> mart.next#x', job('next')),
      read(march(5), 'mart.t#x', dashboard('d1')),
    ],
    async check({ dataset }) {
      expect(await dataset('mart.t')).toMatchObject({
        writers: [
          { process: { name: 'job://farm/new' }, current: true, by: 'etl@example.com' },
          { process: { name: 'job://farm/old' }, current: false, last_seen: '2026-03-01T12:00:00.000Z' },
        ],
        readers: [{ process: { name: 'dashboard://farm/d1' } }, { process: { name: 'job://farm/next' } }],
        total_writers: 2,
        total_readers: 2,
      });
    },
  },
  {
    title: 'a job has its latest name, and shows what each run read and wrote',
    first: [
      jobVersion(2, 'Nightly load', { run_as_user_name: 'etl@example.com' }),
      run('REPLACE', march(1), 'raw.a#x -> mart.t#x', job('1', '11')),
      run('REPLACE', march(3), 'raw.b#x -> mart.t#x', job('1', '12')),
      jobRun(march(3), '1', '12', null),
    ],
    second: [
      jobVersion(1, 'Untitled'),
      jobRun(march(1), '1', '11', 'SUCCEEDED'),
      jobRun(march(3, 13), '1', '12', 'FAILED'),
      [
        systemRow('workspaces', {
          workspace_id: 'farm',
          workspace_name: 'production',
          workspace_url: 'https://farm.example.com',
        }),
      ],
    ],
    async check({ ask }) {
      const details = await ask('process', { node: 'job://farm/1' });
      expect(details).toMatchObject({
        process: { label: 'Nightly load', kind: 'job' },
        workspace: 'production',
        owner: 'etl@example.com',
        deleted: false,
        url: expect.stringMatching(/^https:\/\/farm\.example\.com\/.*jobs\/1/),
      });
      expect([namesOf(details.reads), namesOf(details.writes)]).toEqual([['raw.b'], ['mart.t']]);
      expect(details.runs.map((run) => [run.id, run.state, namesOf(run.reads), namesOf(run.writes)])).toEqual(
        [
          ['12', 'failed', ['raw.b'], ['mart.t']],
          ['11', 'succeeded', ['raw.a'], ['mart.t']],
        ],
      );
    },
  },
  {
    title: 'a deleted job says so, and its edges stay',
    first: [
      jobVersion(1, 'Backfill'),
      jobVersion(4, 'Backfill', { delete_time: march(4) }),
      write(march(2), 'raw.a#x -> mart.t#x'),
    ],
    edges: ['raw.a#x -> mart.t#x'],
    async check({ ask }) {
      expect((await ask('process', { node: 'job://farm/1' })).deleted).toBe(true);
    },
  },
  {
    title: 'search finds tables, columns and jobs by any part, in any case, and every result opens',
    first: [
      write(march(1), [
        'raw.nectar#sugar.pct -> mart.nectar_daily#sugar',
        'raw.nectar#sugar.pct -> tmp.nectar_old#sugar',
      ]),
      jobVersion(1, 'Nectar rollup'),
      tables(['raw.nectar', 'mart.nectar_daily']),
    ],
    async check({ ask }) {
      const search = async (q: string) => (await ask('search', { q })).results;
      const nectar = await search('NECTAR');
      expect(nectar[0]).toMatchObject({ name: 'farm.raw.nectar', kind: 'table' });
      expect(nectar).toContainEqual(
        expect.objectContaining({ name: 'job://farm/1', label: 'Nectar rollup' }),
      );
      expect(nectar).toContainEqual(expect.objectContaining({ name: 'farm.tmp.nectar_old', gone: true }));

      const [column] = await search('nectar pct');
      expect(column).toMatchObject({ name: 'farm.raw.nectar.`sugar.pct`', kind: 'column' });
      expect((await ask('trace', { node: column.name })).total.columns).toBe(1);
      expect(await search('nec%r_%')).toEqual([]);
    },
    recursive: true,
  },
];
