import { expect } from 'vitest';
import { declare, declareAlias } from '@/test/support/export-files';
import type { Lakehouse } from '@/test/support/lakehouse';
import { march, namesOf, showEnd, showNodes } from '@/test/support/notation';
import { columns, dashboard, job, read, tables, tag, write } from '@/test/support/system-rows';
import { anonymous } from '@/test/support/viewers';
import type { Case } from '../case';

/** Its name starts with that of the catalog that viewers are granted. */
const PAY = 'farm_vault.hr.pay';
const BONUS = 'farm_vault.hr.bonus';
const ABROAD = { metastore_id: 'abroad' };

const through = [
  write(march(1), `raw.staff#id -> ${PAY}#ssn`, job('1')),
  write(march(1), [`${PAY}#ssn -> ${BONUS}#iban`, `${PAY}#ssn -> ${BONUS}#tin`], job('2')),
  write(march(1), `${BONUS}#iban -> mart.costs#id`, job('3')),
  write(march(1), 'mart.costs#id -> mart.totals#id', job('4')),
];

const walk = async ({ trace }: Lakehouse, ...where: Parameters<Lakehouse['trace']>) =>
  showNodes(anonymous(await trace(...where))).sort();

/** What is said against a name, without the name itself and the case's own catalog. */
const refusal = (asked: Promise<unknown>, word: string) =>
  asked.then(
    () => expect.unreachable(`${word} was answered`),
    ({ code, message, suggestions }) => JSON.stringify([code, message, suggestions]).replaceAll(word, ''),
  );

export const visibility: Case[] = [
  {
    title: 'a hidden node keeps its place and depth, and the answer counts them',
    first: [...through, read(march(2), `${PAY}#ssn`, dashboard('d1'))],
    async check({ seenWith, trace }) {
      const viewer = seenWith(['farm']);
      const down = await viewer.trace('down', 'raw.staff#id');
      expect(showNodes(anonymous(down))).toEqual([
        '1 ?#?',
        '2 ?#?',
        '2 ?#?',
        '3 mart.costs#id',
        '4 mart.totals#id',
      ]);
      expect(new Set(down.nodes.map((node) => node.dataset)).size).toBe(4);
      expect(new Set(down.nodes.map((node) => `${node.dataset} ${node.column}`)).size).toBe(5);
      expect(namesOf(anonymous(down.processes))).toEqual(['?', '?', '?', 'job://farm/4']);
      expect(anonymous(down.consumers)).toMatchObject([{ name: '?', kind: 'dashboard' }]);
      expect(down.gaps.filter((gap) => gap.kind === 'hidden')).toMatchObject([{ count: 2 + 3 + 1 }]);

      const { total, total_processes, total_consumers, summary } = await trace('down', 'raw.staff#id');
      expect(down).toMatchObject({ total, total_processes, total_consumers, summary });
      expect(await walk(viewer, 'up', 'mart.totals')).toEqual(['1 mart.costs', '2 ?', '3 ?', '4 raw.staff']);
      const near = await viewer.trace('up', 'mart.totals', { depth: 1 });
      expect(near.gaps.map((gap) => gap.kind)).toEqual(['depth_limit']);
    },
    recursive: true,
  },
  {
    title:
      'a hidden name and an unknown one get the same reply, and neither is found, suggested or filtered by',
    first: through,
    async check({ seenWith }) {
      const { ask, trace, dataset, evidence } = seenWith(['farm']);
      const questions = (table: string) => [
        () => trace('down', `farm_vault.hr.${table}`),
        () => trace('up', `farm_vault.hr.${table}#ssn`),
        () => dataset(`farm_vault.hr.${table}`),
        () => evidence('raw.staff', `farm_vault.hr.${table}`),
        () => ask('picture', { node: 'farm.raw.staff', show: `farm_vault.hr.${table}` }),
      ];
      const replies = (table: string) => Promise.all(questions(table).map((each) => refusal(each(), table)));
      const hidden = await replies('pay');
      expect(hidden).toEqual(await replies('pax'));
      expect(hidden.join()).not.toContain('bonus');

      for (const word of ['vault', 'ssn']) {
        expect(await ask('search', { q: word })).toEqual({ results: [], more: false });
        expect((await ask('trace', { node: 'farm.raw.staff.id', filter: word })).matched).toBe(0);
      }
      const [{ dataset: token }] = (await trace('down', 'raw.staff')).nodes;
      await expect(dataset(token)).rejects.toMatchObject({ code: 'unknown_name' });
    },
  },
  {
    title: 'the export has what touches or joins visible datasets, and nothing else',
    first: [
      ...through,
      write(march(1), `${BONUS}#tin -> farm_vault.hr.taxes#tin`, job('5')),
      write(march(1), 'farm_vault.legal.a#x -> farm_vault.legal.b#x', job('6')),
    ],
    async check({ seenWith }) {
      expect(anonymous(await seenWith(['farm']).edges()).sort()).toEqual([
        '?#? -> ?#?',
        '?#? -> ?#?',
        '?#? -> mart.costs#id',
        'mart.costs#id -> mart.totals#id',
        'raw.staff#id -> ?#?',
      ]);
    },
    recursive: true,
  },
  {
    title: 'someone who is granted nothing sees nothing',
    first: through,
    async check({ seenWith }) {
      const { ask, edges, trace } = seenWith([]);
      expect(await edges()).toEqual([]);
      expect(await ask('tree', {})).toEqual({ matched: 0, branches: [], datasets: [] });
      expect(await ask('search', { q: 'a' })).toEqual({ results: [], more: false });
      expect(await ask('overview', {})).toMatchObject({
        total: { datasets: 0, processes: 0, consumers: 0 },
        busiest: [],
        changed: [],
        failing: [],
      });
      await expect(trace('down', 'raw.staff')).rejects.toMatchObject({
        code: 'unknown_name',
        suggestions: [],
      });
    },
  },
  {
    title: 'a gone table is visible to those who own or may browse its catalog',
    first: [
      write(march(1), ['raw.bees#n -> tmp.trial#n', 'tmp.trial#n -> mart.census#n']),
      tables(['raw.bees', 'mart.census']),
    ],
    async check({ seenWith }) {
      const browser = seenWith([], { catalogs: ['farm'] });
      expect(await walk(browser, 'down', 'raw.bees#n')).toEqual(['1 tmp.trial#n (gone)', '2 mart.census#n']);
      const reader = seenWith([], { tables: ['farm.raw.bees', 'farm.mart.census'] });
      expect(await walk(reader, 'down', 'raw.bees#n')).toEqual(['1 ?#? (gone)', '2 mart.census#n']);
      expect((await reader.ask('search', { q: 'trial' })).results).toEqual([]);
    },
  },
  {
    title: 'paths and outside systems are hidden unless granted, and a prefix matches whole parts only',
    first: [
      declare(
        'feeds',
        [
          'farm_vault.raw.a',
          'farm.raw.b',
          'farm.raw_eu.c',
          's3://farm/in/d',
          's3://farm/inbox/e',
          's3://farm/IN/f',
          's3://farm.eu/in/g',
          'postgres://farm/shop.public.h',
          'postgres://farm.example.com/shop.public.i',
        ].map((source) => `${source} => mart.all`),
      ),
    ],
    async check({ seenWith }) {
      const named = async (viewer: Lakehouse) =>
        (await walk(viewer, 'up', 'mart.all')).map((node) => node.slice(2)).filter((name) => name !== '?');
      expect(await named(seenWith([], { catalogs: ['farm'] }))).toEqual(['raw.b', 'raw_eu.c']);
      expect(
        await named(seenWith(['farm.mart.all', '`FARM`.Raw.*', 's3a://farm/in/', 'postgres://FARM'])),
      ).toEqual(['postgres://farm/shop.public.h', 'raw.b', 's3://farm/in/d']);
    },
  },
  {
    title: 'another metastore is hidden unless granted, and its namesake does not show in a name',
    first: [
      write(march(1), 'raw.a#x -> mart.t#x'),
      write(march(1), 'raw.a#secret -> mart.far#secret', { ...ABROAD, ...job('2') }),
    ],
    async check({ seenWith }) {
      for (const viewer of [seenWith(['farm']), seenWith([], { catalogs: ['farm'] })]) {
        expect((await viewer.trace('down', 'raw.a')).root.name).toBe('farm.raw.a');
        expect(await viewer.edges()).toEqual(['raw.a#x -> mart.t#x']);
        expect(await refusal(viewer.trace('down', 'abroad:farm.raw.a'), 'abroad')).toEqual(
          await refusal(viewer.trace('down', 'aboard:farm.raw.a'), 'aboard'),
        );
      }
      expect(await seenWith(['abroad:farm']).edges()).toEqual(['raw.a#secret -> mart.far#secret']);
      await expect(seenWith(['farm', 'abroad:farm']).trace('down', 'raw.a')).rejects.toMatchObject({
        code: 'ambiguous_name',
      });
    },
  },
  {
    title: 'a visible table does not tell its hidden names, nor answer to them',
    first: [
      write(march(1), `raw.staff#id -> ${PAY}#id`),
      tables('mart.pay', { storage_path: 's3://farm/pay' }),
      tables('raw.staff'),
      columns('mart.pay', ['id']),
      declareAlias(PAY, 'mart.pay'),
    ],
    async check({ seenWith }) {
      const viewer = seenWith(['farm']);
      expect(await walk(viewer, 'down', 'raw.staff#id')).toEqual(['1 mart.pay#id']);
      expect(await viewer.dataset('mart.pay')).toMatchObject({ aliases: [], storage: null });
      expect(await viewer.evidence('raw.staff', 'mart.pay')).toMatchObject([{ via: [] }]);
      expect((await viewer.ask('search', { q: 'vault' })).results).toEqual([]);
      for (const name of [PAY, 's3://farm/pay'])
        await expect(viewer.trace('up', name)).rejects.toMatchObject({ code: 'unknown_name' });

      expect(await seenWith(['farm', 'farm_vault', 's3://farm']).dataset(PAY)).toMatchObject({
        aliases: [PAY, 's3://farm/pay'],
        storage: 's3://farm/pay',
      });
    },
  },
  {
    title: 'nor does it take the owner, comment, tags or schema of a hidden name',
    first: [
      tables(PAY, { table_owner: 'secret-team', comment: 'secret' }),
      columns(PAY, ['id'], { comment: 'secret' }),
      tag(PAY, 'secret', 'yes'),
      tag(`${PAY}#id`, 'secret', 'yes'),
      write(march(1), 'raw.staff#id -> mart.pay#id'),
      declareAlias(PAY, 'mart.pay'),
    ],
    async check({ seenWith, dataset }) {
      expect((await dataset('mart.pay')).owner).toBe('secret-team');
      expect(JSON.stringify(await seenWith(['farm']).dataset('mart.pay'))).not.toContain('secret');
    },
  },
  {
    title: 'a table that takes the location of a hidden one shows none of its columns; by path alone it does',
    first: [
      write(march(1), `raw.staff#id -> ${PAY}#secret`, { target_path: 's3://farm/slot' }),
      write(march(1), 'raw.staff#id -> s3://farm/slot#secret_too'),
      write(march(5), 'raw.staff#id -> mart.crops#crop', { target_path: 's3://farm/slot' }),
      write(march(5), 'raw.seeds#id -> mart.yield#kg', { target_path: 's3://farm/own' }),
      write(march(5), 'raw.seeds#id -> s3://farm/own#by_path'),
    ],
    async check({ seenWith }) {
      const viewer = seenWith(['farm']);
      const namesIn = async (table: string) =>
        (await viewer.dataset(table)).columns.map(({ column }) => column);
      expect(await namesIn('mart.crops')).toEqual(['crop']);
      expect(await walk(viewer, 'down', 'raw.staff#id')).toEqual([
        '1 mart.crops#?',
        '1 mart.crops#?',
        '1 mart.crops#crop',
      ]);
      expect((await viewer.ask('search', { q: 'crops secret' })).results).toEqual([]);
      expect(await namesIn('mart.yield')).toEqual(['by_path', 'kg']);
    },
  },
  {
    title: 'a granted name does not open the hidden table that it stands for',
    first: [
      write(march(1), ['raw.staff#id -> mart.old#id', `raw.staff#id -> ${PAY}#ssn`]),
      tables(PAY, { storage_path: 's3://farm/pay' }),
      declareAlias('mart.old', PAY),
    ],
    async check({ seenWith }) {
      const viewer = seenWith(['farm', 's3://farm']);
      expect(await walk(viewer, 'down', 'raw.staff#id')).toEqual(['1 ?#?', '1 ?#?']);
      for (const name of ['mart.old', 's3://farm/pay'])
        await expect(viewer.trace('up', name)).rejects.toMatchObject({ code: 'unknown_name' });
    },
  },
  {
    title: 'a column that was renamed into a hidden table is still known by its visible name',
    first: [
      write(march(1), ['raw.a#x -> mart.t#code', `raw.b#x -> ${PAY}#ssn`]),
      declareAlias('mart.t#code', `${PAY}#ssn`),
    ],
    async check({ seenWith }) {
      const viewer = seenWith(['farm']);
      expect((await viewer.dataset('mart.t')).columns).toMatchObject([{ column: 'code' }]);
      const up = await viewer.trace('up', 'mart.t#code');
      expect(showEnd(up.root.dataset, up.root.column)).toBe('mart.t#code');
      expect(showNodes(up)).toEqual(['1 raw.a#x', '1 raw.b#x']);
      expect((await viewer.ask('search', { q: 'code' })).results).toMatchObject([
        { name: 'farm.mart.t.code' },
      ]);
      await expect(viewer.trace('up', 'mart.t#ssn')).rejects.toMatchObject({ code: 'unknown_name' });
    },
  },
];
