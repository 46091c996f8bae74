/** The outside datasets, and what lies near them. */
import type { Asking } from '@/lib/answers/asking';
import type { Moment } from '@/lib/graph/moment';
import type { Direction } from '@/lib/model/kinds';
import { isCatalogName } from '@/lib/model/names';

/** The visible datasets that are not gone, in order of name. */
export function liveDatasets({ lineage: { nodes }, moment }: Asking): { own: number[]; outside: number[] } {
  const live = nodes.visible().filter((id) => nodes.role(id) === 'dataset' && moment.gone[id] === 0);
  const isOwn = (id: number): boolean => isCatalogName(nodes.key(id));
  return { own: live.filter(isOwn), outside: live.filter((id) => !isOwn(id)) };
}

/** The datasets, and downstream their readers, that flows lead to from the roots: the nearest `limit`, or a few more. */
export function reached(
  moment: Moment,
  roots: number[],
  direction: Direction,
  limit = Infinity,
): Set<number> {
  const { adjacency } = moment.datasetGraph(direction);
  const found = new Set(roots);
  const ends = found.size + limit;
  for (const node of found) {
    if (found.size >= ends) break;
    adjacency.forEach(node, moment.holds, (_, link) => found.add(moment.far(link, direction)));
  }
  for (const root of roots) found.delete(root);
  return found;
}

/** How far a walk looks for a flow between two names. */
const NEAR = 2000;

/** What flows into a dataset, or out of it. Those are its copies, and joining it to one would hide the step. */
export function copiesOf(moment: Moment, dataset: number): (other: number) => boolean {
  const [up, down] = [reached(moment, [dataset], 'up', NEAR), reached(moment, [dataset], 'down', NEAR)];
  return (other) => up.has(other) || down.has(other);
}
