import type { Asking } from '@/lib/answers/asking';
import type { Located } from '@/lib/answers/locate';
import type { Gap } from '@/lib/answers/shapes/common';
import { sidesOf } from '@/lib/answers/sides';
import { gapsOf } from '@/lib/answers/walk-gaps';
import { addTo } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { touchesColumn, type ChangeLog } from './change-log';
import type { RecordedChange } from './recorded';

interface Upstream {
  datasets: number[];
  /** Newest first. */
  changes: RecordedChange[];
  gaps: Gap[];
}

/** The changes to a root and to what lies upstream of it at either end of the period; of a column, to its columns. */
export async function upstreamOf(
  question: Asking,
  root: Located,
  log: ChangeLog,
  since: Instant,
): Promise<Upstream> {
  const { lineage, moment, at } = question;
  const { nodes, columns } = lineage;
  const moments = since === -Infinity ? [moment] : [moment, await lineage.momentAt(since)];
  const sides = (
    await Promise.all(moments.map((each) => sidesOf(lineage, root, each, { direction: 'up' })))
  ).flat();
  const reached = new Map([[root.node, root.column === null ? [] : [root.column]]]);
  for (const { ids, datasets } of sides.map(({ reach }) => reach))
    ids.forEach((id, position) => addTo(reached, datasets[position], id));
  // A dropped source is left out of a trace, and is just what is looked for here.
  const whole = new Set(sides.flatMap(({ reach }) => reach.leftOut));
  const datasets = [...new Set([...reached.keys(), ...whole])];

  const all = datasets.flatMap((node) => log.of(node, since, at)).sort((a, b) => b.at - a.at);
  if (root.column !== null) await columns.load(all.flatMap(({ node }) => nodes.members(node)));
  const changes = all.filter(
    (change) =>
      root.column === null ||
      whole.has(change.node) ||
      reached.get(change.node)?.some((column) => touchesColumn(question, change, column)),
  );
  const count = datasets.filter((node) => !nodes.isShown(node)).length;
  const message = `Changes to ${counted(count, 'upstream dataset')} that you may not see are not listed.`;
  const gaps: Gap[] = [
    ...root.gaps,
    ...(count > 0 ? [{ kind: 'hidden' as const, message, count }] : []),
    ...gapsOf(nodes, sides[0].reach, sides[0].fringe).filter(
      ({ kind }) => kind !== 'hidden' && kind !== 'gone',
    ),
  ];
  return { datasets, changes, gaps };
}
