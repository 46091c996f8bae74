import { expect } from 'vitest';
import { definitionWrite } from '@/lib/sources/source';
import { declare, declareAlias, declareRule } from '@/test/support/export-files';
import { march, namesOf, showNodes } from '@/test/support/notation';
import { runEvent, symlinkTo } from '@/test/support/run-events';
import { columns, dashboard, read, tables, write } from '@/test/support/system-rows';
import { anonymous } from '@/test/support/viewers';
import type { Case } from '../case';

const JOB = 'process://datastage/farm/Load';

// The rules come in the last batch, so that a warehouse applies them only once.
export const stitching: Case[] = [
  {
    title: 'a rule without a scheme joins both spellings of a server’s tables, and renames their columns',
    first: [
      declare('oracle', [
        'oracle://FARM/SALES.ORDERS#AMT -> mart.a#x',
        'oracle://host:1521/FARM.SALES.ORDERS#CUST -> mart.b#x',
        'oracle://FARM/SALES.REFUNDS#AMT -> mart.c#x',
        'oracle://FARM/SALES_OLD.ORDERS#AMT -> mart.d#x',
        'oracle://FARM/SALES.UNKNOWN#AMT -> mart.e#x',
      ]),
      write(march(1), ['raw.a#x -> sales.orders#amount', 'raw.a#y -> sales.orders#customer']),
    ],
    third: [
      write(march(2), 'raw.a#z -> sales.refunds#total'),
      declareRule('FARM.SALES.*', 'farm.sales.*', { AMT: 'total', 'ORDERS.AMT': 'amount', CUST: 'customer' }),
    ],
    edges: [
      'raw.a#x -> sales.orders#amount',
      'raw.a#y -> sales.orders#customer',
      'raw.a#z -> sales.refunds#total',
      'sales.orders#amount -> mart.a#x',
      'sales.orders#customer -> mart.b#x',
      'sales.refunds#total -> mart.c#x',
      'oracle://FARM/SALES_OLD.ORDERS#AMT -> mart.d#x',
      'oracle://FARM/SALES.UNKNOWN#AMT -> mart.e#x',
    ],
    down: { 'raw.a#x': ['1 sales.orders#amount', '2 mart.a#x'] },
    recursive: true,
    async check({ ask, dataset, previewRule }) {
      expect((await dataset('sales.refunds')).other_names).toMatchObject([
        { name: 'oracle://FARM/SALES.REFUNDS', evidence: 'rule', rule: 'FARM.SALES.*' },
      ]);
      expect((await ask('stitches', { filter: 'farm.sales' })).entries).toMatchObject([
        { state: 'standing', joins: 3 },
      ]);
      const { names } = await previewRule({ prefix: 'oracle://farm/*', target: 'farm.*' });
      expect(names.map(({ outcome }) => outcome)).toEqual(['waits', 'outranked', 'outranked', 'outranked']);
    },
  },
  {
    title:
      'the longest prefix wins, and evidence, the catalog and a name declared to be itself beat any rule',
    first: [
      declare(
        'odbc',
        ['a.t', 'b.t', 'b.apart', 'b.linked'].map(
          (name) => `odbc://farm/${name} => mart.${name.replace('.', '_')}`,
        ),
      ),
      tables([
        'a.t',
        'b.t',
        'long.t',
        'long.apart',
        'long.linked',
        'own.linked',
        'mart.a_t',
        'mart.b_t',
        'mart.b_apart',
        'mart.b_linked',
      ]),
      declareAlias('odbc://farm/b.apart', 'odbc://farm/b.apart'),
      declareAlias('odbc://farm/b.linked', 'own.linked'),
    ],
    third: [declareRule('odbc://farm/*', 'farm.*'), declareRule('farm.b.*', 'farm.long.*')],
    edges: [
      'a.t => mart.a_t',
      'long.t => mart.b_t',
      'odbc://farm/b.apart => mart.b_apart',
      'own.linked => mart.b_linked',
    ],
    async check({ dataset }) {
      expect((await dataset('b.t')).root.dataset).toBe('farm.b.t');
      expect((await dataset('own.linked')).other_names).toMatchObject([{ evidence: 'declared' }]);
    },
  },
  {
    title: 'renames apply to the outside side alone, through its own aliases and a second rule',
    first: [
      write(march(1), ['clean.t#id -> mart.t#id', 'clean.t#key -> mart.t#key']),
      runEvent(march(1), 'raw.a#x -> s3://farm/t#id', { facets: symlinkTo('mysql://farm/app.t') }),
      declare('dsn', ['raw.a#y -> odbc://farm/t#no']),
    ],
    third: [
      declareRule('mysql://farm/app.*', 'farm.clean.*', { id: 'key', key: 'id' }),
      declareRule('odbc://farm/*', 'mysql://farm/app.*', { no: 'key' }),
    ],
    down: {
      'raw.a#x': ['1 clean.t#key', '2 mart.t#key'],
      'raw.a#y': ['1 clean.t#id', '2 mart.t#id'],
      'clean.t#id': ['1 mart.t#id'],
      'clean.t#key': ['1 mart.t#key'],
      's3://farm/t#id': ['1 mart.t#key'],
    },
  },
  {
    title:
      'a join shows neither the outside name, its columns nor its readers to those granted only the table',
    first: [
      columns('clean.t', ['id']),
      write(march(1), 'clean.t#id -> s3://farm/own#id'),
      write(march(1), ['s3://farm_vault/t#id -> mart.a#id', 's3://farm_vault/t#ssn -> mart.a#x']),
      read(march(1), 's3://farm_vault/t#ssn', dashboard('pay')),
      write(march(1), 'raw.a#x -> clean.t__dbt_tmp#staged'),
    ],
    third: [declareRule('s3://farm_vault/*', 'farm.clean.*')],
    async check({ seenWith }) {
      const viewer = seenWith(['farm.clean.t', 'farm.mart']);
      const table = await viewer.dataset('clean.t');
      expect([table.columns.map(({ column }) => column), table.other_names]).toEqual([['id', 'staged'], []]);
      expect(showNodes(anonymous(await viewer.trace('up', 'mart.a#x')))).toEqual(['1 clean.t#?']);
      expect(namesOf(anonymous(await viewer.trace('down', 'clean.t')).consumers)).toEqual(['?']);
      expect((await viewer.ask('stitches', {})).entries).toEqual([]);
    },
  },
  {
    title: 'other systems are granted by prefix, and their jobs show with all their datasets',
    first: [
      declare('report', [
        'mart.t#x -> powerbi://farm/Orders#Total',
        'mart.t#x -> powerbi://farm_hr/Pay#Total',
      ]),
      declare('etl', ['oracle://farm/HR.PAY#SSN -> mart.t#x']),
    ],
    defined: [
      definitionWrite(
        JOB,
        [
          {
            kind: 'direct',
            source: 'oracle://farm/SALES.ORDERS',
            sourceColumn: 'AMT',
            target: 'farm.mart.t',
            targetColumn: 'x',
            transform: null,
          },
        ],
        march(1),
      ),
    ],
    async check({ seenWith }) {
      const [inside, viewer] = [
        seenWith(['farm']),
        seenWith(['farm', 'oracle://farm/sales', 'powerbi://farm']),
      ];
      expect(showNodes(anonymous(await inside.trace('up', 'mart.t#x')))).toEqual(['1 ?#?', '1 ?#?']);
      expect(showNodes(anonymous(await viewer.trace('up', 'mart.t#x')))).toEqual([
        '1 ?#?',
        '1 oracle://farm/SALES.ORDERS#AMT',
      ]);
      expect(showNodes(anonymous(await viewer.trace('down', 'mart.t#x')))).toEqual([
        '1 ?#?',
        '1 powerbi://farm/Orders#Total',
      ]);

      const job = { node: JOB };
      expect(namesOf((await viewer.ask('process', job)).writes)).toEqual(['mart.t']);
      await expect(inside.ask('process', job)).rejects.toMatchObject({ code: 'unknown_name' });

      expect((await viewer.dataset('farm.sales.orders.amt')).root.column).toBe('AMT');
      await expect(viewer.dataset('farm.hr.pay.ssn')).rejects.toMatchObject({ code: 'unknown_name' });
      const { systems } = await viewer.ask('loose-ends', {});
      expect(systems.map(({ system, datasets }) => [system, datasets])).toEqual([
        ['Oracle', 1],
        ['Power BI', 1],
      ]);
    },
  },
];
