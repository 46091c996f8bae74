import { addTo } from '@/lib/model/multimap';
import type { Graph } from './walk';

/** Of the gone nodes, those from which no path leads to a node that is not gone. */
export function deadEnds(
  graph: Graph,
  gone: Iterable<number>,
  isGone: (node: number) => boolean,
  /** Whether a node leads to something live by an edge that the graph does not follow. */
  leadsAside: (node: number) => boolean = () => false,
): Set<number> {
  const dead = new Set(gone);
  const comesFrom = new Map<number, number[]>();
  const leadToLive: number[] = [];
  for (const node of dead) {
    if (leadsAside(node)) leadToLive.push(node);
    for (const twin of graph.twins.of(node)) addTo(comesFrom, twin, node);
    graph.adjacency.forEach(node, graph.holds, (next) => {
      if (isGone(next)) addTo(comesFrom, next, node);
      else leadToLive.push(node);
    });
  }
  for (const node of leadToLive) {
    if (dead.delete(node)) for (const earlier of comesFrom.get(node) ?? []) leadToLive.push(earlier);
  }
  return dead;
}
