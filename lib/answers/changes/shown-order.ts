import type { VisibleLineage } from '@/lib/access/gate';
import { CHANGE_KINDS } from '@/lib/answers/shapes/changes';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { describeRewrites } from './describe-rewrites';
import type { RecordedChange } from './recorded';

/**
 * Orders those of some changes that are to one dataset. Two expressions of a column can change at once, and are
 * recorded in an order that follows hidden names, so they go by what the viewer is told of them.
 */
export async function shownOrderOf(
  lineage: VisibleLineage,
  changes: RecordedChange[],
): Promise<(a: RecordedChange, b: RecordedChange) => number> {
  const alike = groupBy(
    changes.filter(({ rewritten }) => rewritten),
    ({ node, at, column }) => `${node} ${at} ${column}`,
  );
  const rewrites = await describeRewrites(
    lineage,
    [...alike.values()].filter(({ length }) => length > 1).flat(),
  );
  const told = new Map(
    [...rewrites].map(([change, rewrite]) => [change, JSON.stringify([change.evidence, rewrite])]),
  );
  return (a, b) =>
    CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind) ||
    compareNames(a.column ?? '', b.column ?? '') ||
    compareNames(told.get(a) ?? '', told.get(b) ?? '');
}
