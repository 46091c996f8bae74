import { expect, it } from 'vitest';
import type { Picture } from '@/lib/answers/shapes/picture';
import { layOut } from './layout';
import { planOf } from './plan';

/** `root` feeds `a` and the group, `a` feeds the group too, and no line is drawn to `far`. */
function picture(members: number, gone = false) {
  const card = (name: string, depth: number) => ({ name, depth, gone, columns: [], other_columns: 0 });
  return {
    root: { dataset: 'root' },
    cards: [card('root', 0), card('a', 1), card('far', 2)],
    groups: [{ id: 'group', depth: 1, members }],
    lines: [
      { source: 'root', target: 'a' },
      { source: 'root', target: 'group' },
      { source: 'a', target: 'group' },
    ],
  } as unknown as Picture;
}

it('orders a narrow picture by its flow', () => {
  const layout = layOut(planOf(picture(2)));
  expect(layout.get('group')!.x).toBe(2 * layout.get('a')!.x);
});

it('gives each hop of a wide picture one column', () => {
  const layout = layOut(planOf(picture(100)));
  const { x } = layout.get('a')!;
  expect(['root', 'group', 'far'].map((id) => layout.get(id)!.x)).toEqual([0, x, 2 * x]);
});

it('is not changed by a badge, or by the order of the lines', () => {
  const other = picture(2, true);
  expect(planOf({ ...other, lines: other.lines.toReversed() })).toEqual(planOf(picture(2)));
});
