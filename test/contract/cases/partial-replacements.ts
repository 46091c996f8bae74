import { march } from '@/test/support/notation';
import { lifecycle, runEvent } from '@/test/support/run-events';
import { dashboard, job, read, run, tables, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const OVERWRITE = { facets: lifecycle('OVERWRITE') };
const FROM_A = 'raw.a#x -> mart.t#x';
const FROM_B = 'raw.b#y -> mart.t#y';

export const partialReplacements: Case[] = [
  {
    title:
      'with columns, it ends the columns that it does not repeat, even from a source that it still reads',
    first: [run('REPLACE', march(1), [FROM_A, 'raw.a#z -> mart.t#z']), run('REPLACE', march(3), FROM_A)],
    edges: [FROM_A],
  },
  {
    title: 'without columns, it leaves the column edges from the sources that it still reads',
    first: [run('REPLACE', march(1), [FROM_A, FROM_B])],
    second: [run('REPLACE', march(3), ['raw.a => mart.t', 'raw.c => mart.t'])],
    edges: [FROM_A, 'raw.c => mart.t'],
  },
  {
    title: 'it still reads a source that only later evidence shows to be the same',
    first: [run('REPLACE', march(1), FROM_A), run('REPLACE', march(3), 's3://farm/a => mart.t')],
    third: [write(march(9), 'raw.a', { target_path: 's3://farm/a' })],
    edges: [FROM_A],
  },
  {
    title: 'an edge that was left so ends with its source, and does not come back with it',
    first: [run('REPLACE', march(1), FROM_A), run('REPLACE', march(3), 'raw.a => mart.t')],
    second: [run('REPLACE', march(7), 'raw.a => mart.t')],
    third: [run('REPLACE', march(5), 'raw.c => mart.t')],
    edges: ['raw.a => mart.t'],
    edgesOn: { 4: [FROM_A], 6: ['raw.c => mart.t'] },
  },
  {
    title: 'Unity Catalog reports no indirect edges, so it leaves those from the sources that it still reads',
    first: [runEvent(march(1), [FROM_A, 'raw.a#key ~> mart.t', 'raw.b#key ~> mart.t'], OVERWRITE)],
    second: [run('REPLACE', march(3), 'raw.a#z -> mart.t#x')],
    edges: ['raw.a#z -> mart.t#x', 'raw.a#key ~> mart.t'],
  },
  {
    title: 'with indirect edges of its own, it ends the others',
    first: [runEvent(march(1), [FROM_A, 'raw.a#old_key ~> mart.t'], OVERWRITE)],
    third: [runEvent(march(3), [FROM_A, 'raw.a#new_key ~> mart.t'], OVERWRITE)],
    edges: [FROM_A, 'raw.a#new_key ~> mart.t'],
  },
  {
    title: 'REPLACE from no source ends every edge into the table, and none out of it, and no read',
    first: [
      write(march(1), [FROM_A, 'raw.b => mart.t', 'mart.t#x -> mart.next#x']),
      read(march(1), 'mart.t#x', dashboard('d1')),
      run('REPLACE', march(3), 'mart.t', job('2')),
    ],
    edges: ['mart.t#x -> mart.next#x', 'mart.t#x ..> dashboard://farm/d1'],
  },
  {
    title: 'a drop and a later write end every earlier edge, though the source is still read',
    first: [write(march(1), [FROM_A, FROM_B]), write(march(5), 'raw.a => mart.t')],
    third: [runEvent(march(3), [], { outputs: ['mart.t'], facets: lifecycle('DROP') })],
    edges: ['raw.a => mart.t'],
    edgesOn: { 2: [FROM_A, FROM_B], 4: [] },
  },
  {
    title: 'a drop and a later write end what was written by the table’s path too',
    first: [
      write(march(1), ['raw.a#x -> s3://farm/t#x', 'raw.c#x -> s3://farm/t/day=1#x']),
      run('DROP', march(3), 'mart.t'),
    ],
    second: [write(march(5), FROM_B, { target_path: 's3://farm/t' })],
    edges: [FROM_B],
  },
  {
    title: 'a table that is created over a path keeps what was written there before',
    first: [write(march(1), 'raw.a#x -> s3://farm/t#x')],
    third: [tables('raw.a'), tables('mart.t', { created: march(5), storage_path: 's3://farm/t' })],
    edges: [FROM_A],
  },
  {
    title: 'a DROP statement is such a drop',
    first: [write(march(1), FROM_A), run('DROP', march(3), 'mart.t')],
    second: [write(march(5), FROM_B)],
    edges: [FROM_B],
  },
  {
    title:
      'a listing’s creation time ends earlier edges, but not those of the statement that created the table',
    first: [write(march(1), FROM_A), write(march(5, 11, 55), FROM_B)],
    third: [tables(['raw.a', 'raw.b']), tables('mart.t', { created: march(5, 12) })],
    edges: [FROM_B],
    edgesOn: { 2: [FROM_A] },
  },
];
