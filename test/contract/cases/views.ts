import { expect } from 'vitest';
import { march } from '@/test/support/notation';
import { dashboard, job, read, run, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const VIEW = { source_type: 'VIEW' };
const UNDER = { direct_access: false };

const define = (edge: string, overrides = {}) =>
  write(march(1), edge, { ...job('9'), target_type: 'VIEW', ...overrides });

/** One statement that selects from `clean.prices`, a view over `raw.list`. */
function selectFromView(type = 'INSERT', at = march(2)) {
  const rows = run(type, at, 'clean.prices#eur -> mart.offer#eur', VIEW);
  const { event_id, statement_id } = rows[0].row;
  return [...rows, ...write(at, 'raw.list#eur -> mart.offer#eur', { ...UNDER, event_id, statement_id })];
}

const showView = [
  ...read(march(2), 'clean.prices#eur', { ...dashboard('d1'), ...VIEW }),
  ...read(march(2), 'raw.list#eur', { ...dashboard('d1'), ...UNDER }),
];

export const views: Case[] = [
  {
    title: 'make no shortcut once the view’s definition is known, however late',
    first: [selectFromView()],
    third: [define('raw.list#eur -> clean.prices#eur')],
    edges: ['raw.list#eur -> clean.prices#eur', 'clean.prices#eur -> mart.offer#eur'],
    down: { 'raw.list#eur': ['1 clean.prices#eur', '2 mart.offer#eur'] },
    up: { 'mart.offer': ['1 clean.prices', '2 raw.list'] },
    recursive: true,
  },
  {
    title: 'make no shortcut past a view on a view',
    first: [define('raw.list#eur -> clean.base#eur'), define('clean.base#eur -> clean.prices#eur', VIEW)],
    second: [selectFromView()],
    up: { 'mart.offer#eur': ['1 clean.prices#eur', '2 clean.base#eur', '3 raw.list#eur'] },
  },
  {
    title: 'count, and are marked, where the view’s own lineage is unknown',
    first: [selectFromView()],
    edges: ['raw.list#eur -> mart.offer#eur', 'clean.prices#eur -> mart.offer#eur'],
    down: { 'raw.list#eur': ['1 mart.offer#eur'] },
    async check({ evidence }) {
      expect(await evidence('raw.list#eur', 'mart.offer#eur')).toMatchObject([{ through_view: true }]);
    },
  },
  {
    title: 'count where the only known view over them is one that the process did not read',
    first: [selectFromView(), define('raw.list#eur -> clean.other#eur')],
    down: { 'raw.list#eur': ['1 clean.other#eur', '1 mart.offer#eur'] },
  },
  {
    title: 'count though the write also reads its own target, as a MERGE does',
    first: [selectFromView('MERGE'), write(march(2), 'mart.offer#eur -> mart.offer#eur')],
    down: { 'raw.list#eur': ['1 mart.offer#eur'] },
  },
  {
    title: 'count though the process also reads a plain table that was built from them',
    first: [
      selectFromView(),
      write(march(1), 'raw.list#code -> clean.codes#code', job('2')),
      write(march(2), 'clean.codes#code -> mart.offer#code'),
    ],
    down: { 'raw.list#eur': ['1 mart.offer#eur'] },
  },
  {
    title: 'keep the edge of a process that also reads the table itself',
    first: [
      selectFromView(),
      define('raw.list#eur -> clean.prices#eur'),
      write(march(3), 'raw.list#eur -> mart.offer#eur'),
    ],
    up: { 'mart.offer#eur': ['1 clean.prices#eur', '1 raw.list#eur'] },
  },
  {
    title: 'are not read by a dashboard that reads the view',
    first: [showView],
    second: [define('raw.list#eur -> clean.prices#eur')],
    edges: ['raw.list#eur -> clean.prices#eur', 'clean.prices#eur ..> dashboard://farm/d1'],
  },
  {
    title: 'are read by it where the view’s lineage is unknown',
    first: [showView],
    edges: ['raw.list#eur ..> dashboard://farm/d1', 'clean.prices#eur ..> dashboard://farm/d1'],
  },
  {
    title: 'end with a replacement like any other edge',
    first: [selectFromView('REPLACE'), run('REPLACE', march(3), 'raw.quotes#eur -> mart.offer#eur')],
    edges: ['raw.quotes#eur -> mart.offer#eur'],
  },
];
