import type { VisibleLineage } from '@/lib/access/gate';
import { NO_COLUMNS, readColumnPairs } from './column-pairs';
import type { Edge } from './shapes/edges';

/** The edges of some links under the names that they were stated with, which no alias has changed. */
export async function statedEdges(lineage: VisibleLineage, wanted: number[]): Promise<Map<number, Edge[]>> {
  const { nodes, columns, store } = lineage;
  const { links } = lineage.timeline;
  const withColumns = [...new Set(wanted)].filter((link) => links.hasColumns(link));
  await columns.load(new Set(withColumns.flatMap((link) => [links.source[link], links.target[link]])));
  const pairs = await readColumnPairs(store, withColumns);
  const spelling = (column: number): string | null => (column < 0 ? null : columns.spelling(column));

  function edgesOf(link: number): Edge[] {
    const kind = links.edgeKind(link);
    if (!kind) return [];
    const [source_dataset, target_dataset] = [nodes.name(links.source[link]), nodes.name(links.target[link])];
    return (pairs.get(link) ?? NO_COLUMNS).map(([source, target]) => ({
      source_dataset,
      source_column: spelling(source),
      target_dataset,
      target_column: spelling(target),
      kind,
    }));
  }
  return new Map(wanted.map((link) => [link, edgesOf(link)]));
}
