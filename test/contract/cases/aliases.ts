import { expect } from 'vitest';
import { declareAlias } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { renamedFrom, runEvent, symlinkTo } from '@/test/support/run-events';
import { listedAt, run, tables, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const storedAt = (table: string, storage_path: string, at = march(1, 0)) =>
  tables(table, { storage_path, ...listedAt(at, false) });

const monday = write(march(2), 'raw.yield#kg -> clean.crop#kg');
const wednesday = write(march(4), 'clean.harvest#kg -> mart.season#kg');
const rename = runEvent(march(3), [], { outputs: ['clean.harvest'], facets: renamedFrom('clean.crop') });
const acrossTheRename = { 'raw.yield#kg': ['1 clean.harvest#kg', '2 mart.season#kg'] };

const oldNames = Array.from({ length: 16 }, (_, step) => `old.name${step}`);

export const aliases: Case[] = [
  {
    title:
      'a path at or under a location is that table, though the location comes later; a mere prefix is not',
    first: [
      write(march(2), 's3://farm/hives#mass -> clean.hives#mass'),
      write(march(2), 's3://farm/hives/year=2026#mass -> clean.recent#mass'),
      write(march(2), 's3://farm/hives_old#mass -> clean.hives#mass'),
    ],
    second: [storedAt('raw.hives', 's3://farm/hives')],
    third: [write(march(3), 's3a://farm/hives/year=2025/#mass -> clean.older#mass')],
    edges: [
      'raw.hives#mass -> clean.hives#mass',
      'raw.hives#mass -> clean.older#mass',
      'raw.hives#mass -> clean.recent#mass',
      's3://farm/hives_old#mass -> clean.hives#mass',
    ],
    down: { 's3://farm/hives#mass': ['1 clean.hives#mass', '1 clean.older#mass', '1 clean.recent#mass'] },
    recursive: true,
  },
  {
    title: 'a lineage row that gives a name and a path is evidence of the location',
    first: [write(march(1), 'raw.feed#id -> s3://farm/combs#id')],
    third: [write(march(2), 'clean.combs#id -> mart.combs#id', { source_path: 's3://farm/combs' })],
    edges: ['raw.feed#id -> clean.combs#id', 'clean.combs#id -> mart.combs#id'],
  },
  {
    title: 'the longest location wins, even when it is learnt last',
    first: [
      write(march(2), 'raw.outer#id -> mart.a#id', { source_path: 's3://farm/lake' }),
      write(march(2), 's3://farm/lake/inner/part-1#id -> mart.b#id'),
    ],
    second: [storedAt('raw.inner', 's3://farm/lake/inner')],
    edges: ['raw.outer#id -> mart.a#id', 'raw.inner#id -> mart.b#id'],
  },
  {
    title: 'a write to the path and a write to the table share one timeline',
    first: [
      run('INSERT', march(1), 'raw.a#x -> clean.t#x'),
      run('REPLACE', march(3), 'raw.b#x -> s3://farm/t#x'),
    ],
    second: [storedAt('clean.t', 's3://farm/t')],
    edges: ['raw.b#x -> clean.t#x'],
    edgesOn: { 2: ['raw.a#x -> clean.t#x'] },
  },
  {
    title: 'replacing a path under the location does not replace the table',
    first: [
      run('INSERT', march(1), 'raw.a#x -> clean.t#x'),
      run('REPLACE', march(3), 'raw.b#x -> s3://farm/t/day=3#x'),
    ],
    second: [storedAt('clean.t', 's3://farm/t')],
    edges: ['raw.a#x -> clean.t#x', 'raw.b#x -> clean.t#x'],
  },
  {
    title: 'a copy from a table’s own path is no loop',
    first: [write(march(1), ['s3://farm/t#x -> clean.t#x', 's3://farm/t#x -> clean.t#y'])],
    second: [storedAt('clean.t', 's3://farm/t')],
    edges: ['clean.t#x -> clean.t#y'],
    down: { 'clean.t': [] },
  },
  {
    title: 'a symlink joins a managed folder to its table, under the table’s name',
    first: [write(march(2), 'clean.queens#age -> mart.breeding#age')],
    third: [
      runEvent(march(1), 'raw.queens#age -> s3://farm/managed/t-41#age', {
        facets: symlinkTo('clean.queens'),
      }),
    ],
    edges: ['raw.queens#age -> clean.queens#age', 'clean.queens#age -> mart.breeding#age'],
    down: { 'raw.queens#age': ['1 clean.queens#age', '2 mart.breeding#age'] },
  },
  {
    title: 'a foreign table is the outside table behind it',
    third: [runEvent(march(1), 'raw.a#x -> mysql://farm/app.t#x', { facets: symlinkTo('foreign.t') })],
    edges: ['raw.a#x -> foreign.t#x'],
  },
  {
    title: 'a rename shows as a second table at one location, and the old name leads to the new',
    first: [write(march(4), 'clean.harvest#kg -> mart.season#kg', { source_path: 's3://farm/t-7' })],
    third: [write(march(2), 'raw.yield#kg -> clean.crop#kg', { target_path: 's3://farm/t-7' })],
    down: acrossTheRename,
    async check({ trace }) {
      expect((await trace('down', 'clean.crop#kg')).root.name).toBe('farm.clean.harvest.kg');
    },
  },
  {
    title: 'an OpenLineage rename joins the two names',
    first: [monday, wednesday],
    third: [rename],
    down: acrossTheRename,
  },
  {
    title: 'an OpenLineage rename lapses when the old name is written again',
    first: [monday, wednesday, rename],
    second: [write(march(6), 'raw.seed#kg -> clean.crop#kg')],
    down: { 'raw.seed#kg': ['1 clean.crop#kg'] },
  },
  {
    title: 'a name declared to be two tables at once joins all three',
    first: [
      write(march(1), ['raw.a#x -> clean.one#x', 'clean.two#x -> mart.t#x']),
      declareAlias('clean.both', 'clean.one'),
      declareAlias('clean.both', 'clean.two'),
    ],
    down: { 'raw.a#x': ['1 clean.one#x', '2 mart.t#x'] },
  },
  {
    title: 'a declared alias joins two tables',
    first: [declareAlias('clean.crop', 'clean.harvest')],
    second: [monday, wednesday],
    down: acrossTheRename,
  },
  {
    title: 'a declared alias joins two columns, and leaves the others alone',
    first: [
      write(march(2), ['raw.yield#kg -> clean.crop#kg', 'raw.yield#plot -> clean.crop#plot']),
      write(march(4), 'clean.crop#mass -> mart.season#mass'),
    ],
    third: [declareAlias('clean.crop#kg', 'clean.crop#mass')],
    down: {
      'raw.yield#kg': ['1 clean.crop#mass', '2 mart.season#mass'],
      'raw.yield#plot': ['1 clean.crop#plot'],
    },
    up: { 'mart.season#mass': ['1 clean.crop#mass', '2 raw.yield#kg'] },
    recursive: true,
  },
  {
    title: 'a column takes its declared new name though nothing else has used that yet',
    first: [monday, declareAlias('clean.crop#kg', 'clean.crop#mass')],
    edges: ['raw.yield#kg -> clean.crop#mass'],
  },
  {
    title: 'declaring a name to be itself undoes its alias',
    first: [monday, wednesday, declareAlias('clean.crop', 'clean.harvest')],
    third: [declareAlias('clean.crop', 'clean.crop')],
    down: { 'raw.yield#kg': ['1 clean.crop#kg'] },
  },
  {
    title: 'without evidence a renamed table is two, and the old one is gone',
    first: [monday, wednesday, tables(['raw.yield', 'clean.harvest', 'mart.season'])],
    down: { 'raw.yield#kg': [] },
    up: { 'mart.season#kg': ['1 clean.harvest#kg'] },
    async check({ trace }) {
      expect((await trace('up', 'clean.crop#kg')).root).toMatchObject({
        name: 'farm.clean.crop.kg',
        gone: true,
      });
    },
  },
  {
    title: 'a table is not gone because its old name is no longer listed',
    first: [monday, wednesday, tables(['raw.yield', 'clean.harvest', 'mart.season'])],
    third: [rename],
    down: acrossTheRename,
  },
  {
    title: 'a chain of 16 aliases is followed',
    first: [
      write(march(1), ['raw.a#x -> old.name0#x', 'clean.t#x -> mart.b#x']),
      ...oldNames.map((name, step) => declareAlias(name, oldNames[step + 1] ?? 'clean.t')),
    ],
    edges: ['raw.a#x -> clean.t#x', 'clean.t#x -> mart.b#x'],
  },
  {
    title: 'a ring of aliases is one dataset, named by the table whose own evidence is oldest',
    first: [
      write(march(1), ['raw.in#x -> ring.a#x', 'ring.b#x -> mart.one#x', 'ring.c#x -> mart.two#x']),
      declareAlias('ring.b', 'ring.c'),
    ],
    third: [declareAlias('ring.a', 'ring.b'), declareAlias('ring.c', 'ring.a')],
    down: { 'raw.in#x': ['1 ring.b#x', '2 mart.one#x', '2 mart.two#x'] },
  },
];
