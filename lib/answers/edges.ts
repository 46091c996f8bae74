import type { Link } from '@/lib/graph/changes';
import type { Lineage } from '@/lib/graph/lineage';
import { isEdge, type EdgeLink } from '@/lib/graph/timeline';
import { addTo, groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { idLists } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { asking } from './asking';
import type { Edge, EdgesInput } from './shapes/edges';

/** About as many links are read by one statement, so that memory stays flat however many edges there are. */
const LINKS_PER_PAGE = 2000;

type ColumnPair = [source: number, target: number];

const NO_COLUMNS: ColumnPair[] = [[-1, -1]];

async function columnPairsOf(lineage: Lineage, links: Link[]): Promise<Map<number, ColumnPair[]>> {
  const { store, columns, nodes } = lineage;
  const withColumns = links.filter((link) => link.has_columns);
  const ends = withColumns.flatMap((link) => [link.source_id, link.target_id]);
  await columns.load([...new Set(ends)].flatMap((id) => nodes.members(nodes.canonical[id])));
  const ids = withColumns.map((link) => link.id).sort((a, b) => a - b);
  const pairs = new Map<number, ColumnPair[]>();
  for (const list of idLists(ids)) {
    const wanted = { links: list, first_link: ids[0], last_link: ids[ids.length - 1] };
    for await (const [link, source, target] of store.engine.integers(
      statement('queries/graph/edges-of-links'),
      wanted,
    )) {
      for (let row = 0; row < link.length; row++) addTo(pairs, link[row], [source[row], target[row]]);
    }
  }
  return pairs;
}

/** The distinct edges of some links that all join the same two datasets. */
function edgesBetween(lineage: Lineage, links: EdgeLink[], pairs: Map<number, ColumnPair[]>): Edge[] {
  const { nodes, columns, twins } = lineage;
  const names = new Map<number, string>();
  const datasetName = (column: number, node: number): string => {
    const id = nodes.canonical[column < 0 ? node : columns.datasetOf[column]];
    return names.get(id) ?? names.set(id, nodes.name(id)).get(id) ?? '';
  };
  const found: Edge[] = [];
  for (const { id, kind, has_columns, source_id, target_id } of links) {
    for (const pair of has_columns ? (pairs.get(id) ?? []) : NO_COLUMNS) {
      const [source, target] = [twins.canonical(pair[0]), twins.canonical(pair[1])];
      if (source === target && source >= 0) continue;
      found.push({
        source_dataset: datasetName(source, source_id),
        source_column: source < 0 ? null : columns.spelling(source),
        target_dataset: datasetName(target, target_id),
        target_column: target < 0 ? null : columns.spelling(target),
        kind,
      });
    }
  }
  const compare = (a: Edge, b: Edge): number =>
    compareNames(a.target_column ?? '', b.target_column ?? '') ||
    compareNames(a.source_column ?? '', b.source_column ?? '') ||
    compareNames(a.kind, b.kind) ||
    compareNames(a.source_dataset, b.source_dataset) ||
    compareNames(a.target_dataset, b.target_dataset);
  return found.sort(compare).filter((edge, index) => index === 0 || compare(found[index - 1], edge) !== 0);
}

/** Every edge that holds, by target and then source, a page at a time. */
export async function* edges(lineage: Lineage, input: EdgesInput): AsyncIterable<Edge[]> {
  const { moment } = await asking(lineage, input.at);
  const { canonical } = moment;
  const { rank } = lineage.nodes.inOrder();
  const isDangling = ({ kind, source_id, target_id }: Link): boolean =>
    moment.isDeadEnd(canonical[source_id], 'up') ||
    // A read carries nothing further, so it keeps no gone dataset in view.
    moment.isDeadEnd(canonical[kind === 'read' ? source_id : target_id], 'down');
  const isListed = (link: Link): link is EdgeLink =>
    moment.holds[link.id] === 1 && isEdge(link) && (input.gone || !isDangling(link));
  const byEnds = groupBy(
    moment.links.filter(isListed),
    (link) => rank[canonical[link.target_id]] * rank.length + rank[canonical[link.source_id]],
  );
  const groups = [...byEnds].sort(([a], [b]) => a - b).map(([, links]) => links);
  for (let start = 0; start < groups.length; start += LINKS_PER_PAGE) {
    const page = groups.slice(start, start + LINKS_PER_PAGE);
    const pairs = await columnPairsOf(lineage, page.flat());
    yield page.flatMap((links) => edgesBetween(lineage, links, pairs));
  }
}
