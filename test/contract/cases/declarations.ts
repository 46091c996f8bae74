import { expect } from 'vitest';
import { declare } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { run, tables, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const KEPT = 'oracle://farm:1521/erp.sales.orders#amount -> raw.orders#amount';
const WITHDRAWN = 'oracle://farm:1521/erp.sales.orders#tax -> raw.orders#tax';

const credited = (note: object) =>
  declare('credited', ['raw.feed#tax -> raw.orders#tax']).map(({ file, row }) => ({
    file,
    row: { ...row, ...note },
  }));

export const declarations: Case[] = [
  {
    title: 'every kind of edge can be declared, and joins what was observed',
    first: [
      declare('erp', [KEPT, 'raw.rates#day ~> raw.orders', 'kafka://farm:9092/clicks => raw.clicks']),
      write(march(1), 'raw.orders#amount -> mart.orders#amount'),
    ],
    edges: [
      KEPT,
      'raw.rates#day ~> raw.orders',
      'kafka://farm:9092/clicks => raw.clicks',
      'raw.orders#amount -> mart.orders#amount',
    ],
    up: { 'mart.orders#amount': ['1 raw.orders#amount', '2 oracle://farm:1521/erp.sales.orders#amount'] },
    async check({ evidence }) {
      expect(await evidence('raw.rates#day', 'raw.orders')).toMatchObject([
        { origin: 'declared', kind: 'indirect' },
      ]);
    },
  },
  {
    title: 'an edge holds from its file’s import until a later version of the file lacks it',
    first: [declare('erp', [KEPT, WITHDRAWN])],
    third: [declare('erp', [KEPT])],
    edges: [KEPT],
    edgesOn: { 2: [], 15: [KEPT, WITHDRAWN] },
  },
  {
    title: 'its author and reason are those of the version that held',
    first: [credited({ author: 'Ana', reason: "The ERP's export" })],
    third: [credited({ author: 'Ben', reason: null })],
    async check({ ask, evidence }) {
      const notesAt = async (at?: number) =>
        (await evidence('raw.feed#tax', 'raw.orders#tax', at))[0].declared?.notes;
      expect(await notesAt(march(15))).toEqual([{ author: 'Ana', reason: "The ERP's export" }]);
      expect(await notesAt()).toEqual([{ author: 'Ben', reason: null }]);
      const { declarations } = await ask('declarations', { node: 'farm.raw.orders' });
      expect(declarations).toMatchObject([{ from: 'file', authors: ['Ben'], revision: 2 }]);
    },
  },
  {
    title: 'another file withdraws nothing, and a declaration ends nothing that was observed',
    first: [declare('erp', [WITHDRAWN]), write(march(1), 'raw.feed#tax -> raw.orders#tax')],
    third: [declare('other', [KEPT])],
    edges: [KEPT, WITHDRAWN, 'raw.feed#tax -> raw.orders#tax'],
  },
  {
    title: 'neither a replacement nor a re-creation ends it',
    first: [declare('erp', [KEPT])],
    second: [run('REPLACE', march(12), 'raw.feed#amount -> raw.orders#amount')],
    third: [tables('raw.orders', { created: march(14) }), tables('raw.feed')],
    edges: [KEPT],
  },
];
