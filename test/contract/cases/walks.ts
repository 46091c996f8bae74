import { expect } from 'vitest';
import { gapKinds, march, showNodes } from '@/test/support/notation';
import { columns, write } from '@/test/support/system-rows';
import type { Case } from '../case';

const hops = Array.from({ length: 20 }, (_, hop) => hop + 1);
const chain = write(
  march(1),
  hops.map((hop) => `line.t${hop - 1}#x -> line.t${hop}#x`),
);

const HUB_CHILDREN = 5000;
const children = Array.from({ length: HUB_CHILDREN }, (_, child) => `s${child % 50}.t${child}`);

export const walks: Case[] = [
  {
    title: 'a cycle lists each column once, never the root, and is flagged',
    first: [
      write(march(1), ['ops.plan#qty -> ops.order#qty', 'ops.order#qty -> ops.stock#qty']),
      write(march(1), ['ops.stock#qty -> ops.plan#qty', 'ops.stock#qty -> mart.shelf#qty']),
    ],
    async check({ trace }) {
      const down = await trace('down', 'ops.plan#qty');
      expect(showNodes(down)).toEqual(['1 ops.order#qty', '2 ops.stock#qty', '3 mart.shelf#qty']);
      expect(down).toMatchObject({ cycle: true, total: { datasets: 3, columns: 3 } });
      expect((await trace('up', 'mart.shelf#qty')).cycle).toBe(false);
    },
    recursive: true,
  },
  {
    title: 'depth is the fewest hops',
    first: [
      write(march(1), [
        'ops.a#x -> ops.b#x',
        'ops.b#x -> ops.c#x',
        'ops.a#x -> ops.c#x',
        'ops.c#x -> ops.d#x',
      ]),
    ],
    down: { 'ops.a#x': ['1 ops.b#x', '1 ops.c#x', '2 ops.d#x'] },
  },
  {
    title: 'a column trace keeps to its columns, where a table trace goes table by table',
    first: [write(march(1), ['ops.a#x -> ops.b#x', 'ops.b#y -> ops.c#y'])],
    down: { 'ops.a#x': ['1 ops.b#x'], 'ops.a': ['1 ops.b', '2 ops.c'] },
  },
  {
    title: 'a chain is followed to its end, however many statements that takes',
    first: [chain],
    down: { 'line.t0#x': hops.map((hop) => `${hop} line.t${hop}#x`) },
    up: { 'line.t20': hops.map((hop) => `${hop} line.t${20 - hop}`) },
    recursive: true,
  },
  {
    title: 'a depth limit is a gap only when it cuts something off',
    first: [chain],
    async check({ trace }) {
      const cut = await trace('down', 'line.t17#x', { depth: 2 });
      expect(showNodes(cut)).toEqual(['1 line.t18#x', '2 line.t19#x']);
      expect(gapKinds(cut)).toContain('depth_limit');
      expect(gapKinds(await trace('down', 'line.t17#x', { depth: 3 }))).not.toContain('depth_limit');
    },
  },
  {
    title: 'an empty trace says that nothing is recorded, not that nothing depends on it',
    first: [columns('raw.lonely', ['id'])],
    async check({ trace }) {
      const down = await trace('down', 'raw.lonely#id');
      expect(down.nodes).toEqual([]);
      expect(down.summary).toMatch(/^No dependants of .* are recorded/);
    },
  },
  {
    title: 'a hub is counted exactly, listed whole and drawn in bounded groups',
    first: [
      write(
        march(28),
        children.map((child) => `ref.calendar#day -> ${child}#day`),
      ),
    ],
    async check({ ask }) {
      const node = 'farm.ref.calendar.day';
      const total = { datasets: HUB_CHILDREN, columns: HUB_CHILDREN };
      const page = await ask('trace', { node, limit: 10 });
      expect([page.total, page.nodes.length]).toEqual([total, 10]);
      expect(showNodes(await ask('trace', { node }))).toEqual(
        children.map((child) => `1 ${child}#day`).sort(),
      );

      const { cards, groups } = await ask('picture', { node });
      expect(cards.length + groups.length).toBeLessThan(100);
      const grouped = groups.reduce((sum, group) => sum + group.members, 0);
      expect(grouped + cards.filter((card) => card.depth > 0).length).toBe(HUB_CHILDREN);
    },
  },
];
