import { expect, test } from 'vitest';
import { columnNames, nameOf, scoreOf } from './likeness';

const side = (key: string) => ({ name: nameOf(key), columns: columnNames(['id', 'code', 'name']) });

test.each([
  ['odbc://dwh/ref.lands', 'farm.ref.lands', 1],
  ['file:///mnt/ref/lands', '/Volumes/farm/landing/ref/lands', 1],
  ['odbc://dwh/ref.lands', '/Volumes/farm/landing/ref/lands', 0],
  ['/Volumes/farm/landing/ref/lands', 'farm.ref.lands', 0],
])('%s and %s score %d, since no table lies in a volume', (outside, other, score) => {
  expect(scoreOf(side(outside), side(other), true)).toBe(score);
});
