/** What docs/lineage.md says of traces and gone datasets, by the plainest means. */
import type { Edge } from '@/lib/answers/shapes/edges';
import type { Direction } from '@/lib/model/kinds';
import { type End, showEdge, showEnd, showNodes } from '@/test/support/notation';

/** The graph at one time, with the edges of gone datasets. */
export interface NaiveGraph {
  edges: Edge[];
  isGone(dataset: string): boolean;
}

const same = (a: End, b: End) => a.dataset === b.dataset && a.column === b.column;

function neighbours({ edges }: NaiveGraph, from: End, direction: Direction): End[] {
  const byColumn = from.column !== null;
  return edges
    .filter((edge) => (byColumn ? edge.kind === 'direct' : edge.kind !== 'read'))
    .flatMap((edge) => {
      const source = { dataset: edge.source_dataset, column: byColumn ? edge.source_column : null };
      const target = { dataset: edge.target_dataset, column: byColumn ? edge.target_column : null };
      const [near, far] = direction === 'down' ? [source, target] : [target, source];
      return same(near, from) ? [far] : [];
    });
}

/** The start and all beyond it, with the fewest hops. */
function search(graph: NaiveGraph, start: End, direction: Direction) {
  const found = new Map([[showEnd(start.dataset, start.column), { ...start, depth: 0 }]]);
  for (const node of found.values()) {
    for (const next of neighbours(graph, node, direction)) {
      const key = showEnd(next.dataset, next.column);
      if (!found.has(key)) found.set(key, { ...next, depth: node.depth + 1 });
    }
  }
  return [...found.values()];
}

function leadsToLife(graph: NaiveGraph, start: End, direction: Direction): boolean {
  return search(graph, start, direction).some(
    (node) => !graph.isGone(node.dataset) || (node.column !== null && leadsAside(graph, node, direction)),
  );
}

/** By an edge at which a column trace stops. */
function leadsAside(graph: NaiveGraph, { dataset, column }: End, direction: Direction): boolean {
  return graph.edges.some(({ kind, source_dataset, source_column, target_dataset }) => {
    const [near, far] =
      direction === 'down' ? [source_dataset, target_dataset] : [target_dataset, source_dataset];
    const stops =
      kind === 'table' || (kind === 'indirect' && direction === 'down' && source_column === column);
    return stops && near === dataset && leadsToLife(graph, { dataset: far, column: null }, direction);
  });
}

export function naiveTrace(graph: NaiveGraph, direction: Direction, root: End, depth = Infinity): string[] {
  const nodes = search(graph, root, direction)
    .filter((node) => node.depth > 0 && node.depth <= depth && leadsToLife(graph, node, direction))
    .map((node) => ({ ...node, gone: graph.isGone(node.dataset) }));
  return showNodes({ nodes });
}

export function naiveEdges(graph: NaiveGraph, { gone = false } = {}): string[] {
  const lives = (dataset: string, direction: Direction) =>
    leadsToLife(graph, { dataset, column: null }, direction);
  const shown = graph.edges.filter(
    (edge) =>
      gone ||
      (lives(edge.source_dataset, 'up') &&
        lives(edge.kind === 'read' ? edge.source_dataset : edge.target_dataset, 'down')),
  );
  return [...new Set(shown.map(showEdge))].sort();
}
