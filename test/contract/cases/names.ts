import { expect } from 'vitest';
import { gapKinds, march, namesOf, showNodes } from '@/test/support/notation';
import { runEvent } from '@/test/support/run-events';
import { columns, job, write } from '@/test/support/system-rows';
import type { Case } from '../case';

export const names: Case[] = [
  {
    title: 'any letter case names one column, shown as the catalog spells it',
    first: [write(march(1), 'FARM.RAW.Keepers#postcode -> mart.map#zone')],
    third: [columns('raw.keepers', ['PostCode']), write(march(2), 'raw.forms#zip -> raw.keepers#POSTCODE')],
    edges: ['raw.forms#zip -> raw.keepers#PostCode', 'raw.keepers#PostCode -> mart.map#zone'],
    down: { 'Raw.KEEPERS#postCODE': ['1 mart.map#zone'] },
    up: { 'mart.map#zone': ['1 raw.keepers#PostCode', '2 raw.forms#zip'] },
  },
  {
    title: 'letters beyond ASCII match in any case too',
    first: [columns('raw.jars', ['Größe', 'ΟΔΟΣ']), write(march(1), 'raw.jars#GRÖßE -> mart.shelf#size')],
    second: [write(march(1), 'raw.jars#οδος -> mart.shelf#street')],
    edges: ['raw.jars#Größe -> mart.shelf#size', 'raw.jars#ΟΔΟΣ -> mart.shelf#street'],
    down: { 'raw.jars#οδοσ': ['1 mart.shelf#street'] },
  },
  {
    title: 'a dot stays inside a column name',
    first: [write(march(1), 'raw.probes#temp.max -> mart.heat#peak')],
    edges: ['raw.probes#temp.max -> mart.heat#peak'],
    async check({ ask }) {
      const trace = await ask('trace', { node: 'farm.raw.probes.`temp.max`' });
      expect(trace.root).toMatchObject({ name: 'farm.raw.probes.`temp.max`', column: 'temp.max' });
      expect(showNodes(trace)).toEqual(['1 mart.heat#peak']);
    },
  },
  {
    title: 'a struct field is not the flat column of the same spelling',
    first: [write(march(1), ['raw.sites#geo -> mart.pins#place', 'raw.sites#geo.lat -> mart.pins#flat'])],
    async check({ ask }) {
      const field = await ask('trace', { node: 'farm.raw.sites.geo.lat' });
      expect(showNodes(field)).toEqual(['1 mart.pins#place']);
      expect(gapKinds(field)).toContain('struct_field');
      const flat = await ask('trace', { node: 'farm.raw.sites.`geo.lat`' });
      expect(showNodes(flat)).toEqual(['1 mart.pins#flat']);
      expect(gapKinds(flat)).not.toContain('struct_field');
    },
  },
  {
    title: 'columns that share their last part stay apart',
    first: [
      write(march(1), 'raw.boxes#hive.code -> mart.hives#code'),
      write(march(1), 'raw.boxes#frame.code -> mart.frames#code'),
      write(march(1), 'raw.boxes#code -> mart.boxes#code'),
    ],
    down: {
      'raw.boxes#hive.code': ['1 mart.hives#code'],
      'raw.boxes#frame.code': ['1 mart.frames#code'],
      'raw.boxes#code': ['1 mart.boxes#code'],
    },
  },
  {
    title: 'backticks in a row are no part of the name',
    first: [
      columns('raw.jars', ['jar size']),
      write(march(1), '`farm`.`raw`.`jars`#`jar size` -> mart.stock#volume'),
    ],
    edges: ['raw.jars#jar size -> mart.stock#volume'],
    async check({ dataset }) {
      expect((await dataset('raw.jars')).columns).toMatchObject([{ column: 'jar size', unlisted: false }]);
    },
  },
  {
    title: 'quotes, commas, backslashes and SQL in a column name are only text',
    first: [write(march(1), `raw.odd#it's "5", a\\b -> mart.odd#x'); drop table node; --`)],
    second: [write(march(2), `mart.odd#x'); drop table node; -- -> mart.end#:version @ids(1) $1 %_`)],
    down: {
      [`raw.odd#it's "5", a\\b`]: [
        `1 mart.odd#x'); drop table node; --`,
        '2 mart.end#:version @ids(1) $1 %_',
      ],
    },
    recursive: true,
  },
  {
    title: 'paths keep their case, but not their scheme’s spelling or a last slash',
    first: [
      write(march(1), 's3a://farm/Inbox/#id -> raw.upper#id'),
      write(march(1), 's3://farm/inbox#id -> raw.lower#id'),
      write(march(1), 'dbfs:/Volumes/farm/raw/drop/day#id -> raw.dropped#id'),
    ],
    edges: [
      's3://farm/Inbox#id -> raw.upper#id',
      's3://farm/inbox#id -> raw.lower#id',
      '/Volumes/farm/raw/drop/day#id -> raw.dropped#id',
    ],
    down: { 's3://farm/Inbox#id': ['1 raw.upper#id'] },
  },
  {
    title: 'one name in two metastores is two tables, and only then shows its metastore',
    first: [write(march(1), 'raw.hives#kg -> mart.west#kg')],
    second: [write(march(1), 'raw.hives#kg -> mart.east#kg', { metastore_id: 'abroad' })],
    edges: ['home:farm.raw.hives#kg -> mart.west#kg', 'abroad:farm.raw.hives#kg -> mart.east#kg'],
    down: { 'abroad:farm.raw.hives#kg': ['1 mart.east#kg'], 'home:farm.raw.hives#kg': ['1 mart.west#kg'] },
    up: { 'mart.east#kg': ['1 abroad:farm.raw.hives#kg'] },
  },
  {
    title: 'facts without a metastore belong to the home one',
    first: [runEvent(march(1), 'postgres://farm:5432/crm.public.orders#id -> raw.orders#id')],
    second: [write(march(2), 'raw.orders#id -> mart.orders#id')],
    up: { 'mart.orders#id': ['1 raw.orders#id', '2 postgres://farm:5432/crm.public.orders#id'] },
  },
  {
    title: 'one job id in two workspaces is two jobs',
    first: [
      write(march(1), 'raw.a#x -> mart.a#x', job('7')),
      write(march(1), 'raw.a#x -> mart.b#x', { ...job('7'), workspace_id: 'farm-east' }),
    ],
    async check({ trace }) {
      expect(namesOf((await trace('down', 'raw.a#x')).processes)).toEqual([
        'job://farm-east/7',
        'job://farm/7',
      ]);
    },
  },
  {
    title: 'a name that is not there is an error with suggestions, never an empty answer',
    first: [write(march(1), 'raw.swarms#weight -> mart.swarms#weight')],
    async check({ trace }) {
      await expect(trace('down', 'raw.swarms#wieght')).rejects.toMatchObject({
        code: 'unknown_name',
        suggestions: expect.arrayContaining([expect.stringMatching(/\.raw\.swarms\.weight$/)]),
      });
    },
  },
];
