import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { laneId, type Layout, layOut, settle } from './layout';
import { BOX_WIDTH, type Plan } from './plan';

function plan(links: string[][], heights: number[] = []): Plan {
  const ids = [...new Set(links.flat())];
  return {
    root: ids[0],
    packed: false,
    boxes: ids.map((id, index) => ({ id, height: heights[index] ?? 46 })),
    links: links.map(([source, target]) => ({ source, target, columns: 1 })),
  };
}

function overlaps(layout: Layout) {
  const slots = [...layout];
  return slots.flatMap(([id, a], index) =>
    slots
      .slice(index + 1)
      .filter(([, b]) => Math.abs(a.x - b.x) < BOX_WIDTH && a.y < b.y + b.height && b.y < a.y + a.height)
      .map(([other]) => [id, other]),
  );
}

/** Connected, with cycles and lines that skip columns. */
const plans = fc
  .array(fc.record({ parent: fc.nat(), other: fc.nat(), rows: fc.nat(6) }), { minLength: 2, maxLength: 14 })
  .map((nodes) => {
    const links = nodes.flatMap(({ parent, other }, index) => [
      [`n${parent % (index + 1)}`, `n${index + 1}`],
      [`n${other % nodes.length}`, `n${index + 1}`],
    ]);
    return plan(
      links.filter(([source, target]) => source !== target),
      nodes.map(({ rows }) => 46 + 24 * rows),
    );
  });

describe('layOut', () => {
  it('reads left to right from the root, and gives a long line a lane in the column it crosses', () => {
    const layout = layOut(
      plan([
        ['constructor', '__proto__'],
        ['__proto__', 'c'],
        ['constructor', 'c'],
      ]),
    );
    expect(layout.get('constructor')).toMatchObject({ x: 0, y: 0 });
    expect(layout.get('__proto__')!.x).toBeGreaterThan(BOX_WIDTH);
    expect(layout.get('c')!.x).toBe(2 * layout.get('__proto__')!.x);
    expect(layout.get(laneId('constructor', 'c', 0))!.x).toBe(layout.get('__proto__')!.x);
  });

  it('puts no box on another box or on a lane, also when packed or settled', () => {
    fc.assert(
      fc.property(plans, plans, (before, after) => {
        expect(overlaps(layOut(after))).toEqual([]);
        expect(overlaps(layOut({ ...after, packed: true }))).toEqual([]);
        expect(overlaps(settle(layOut(after), layOut(before), 'n1'))).toEqual([]);
      }),
      { seed: 7, numRuns: 60 },
    );
  });
});

describe('settle', () => {
  it('puts the members where their group was, and moves only what lies below', () => {
    const fan = (...children: string[]) => layOut(plan(children.map((child) => ['root', child])));
    const before = fan('a', 'group', 'z');
    const after = settle(fan('a', 'z', 'm1', 'm2', 'm3'), before, 'group');

    const [above, below] = ['a', 'z'].sort((a, b) => before.get(a)!.y - before.get(b)!.y);
    const members = ['m1', 'm2', 'm3'].map((id) => after.get(id)!.y);
    expect(after.get('root')).toEqual(before.get('root'));
    expect(after.get(above)).toEqual(before.get(above));
    expect(Math.min(...members)).toBe(before.get('group')!.y);
    expect(after.get(below)!.y).toBeGreaterThan(Math.max(...members));
  });
});
