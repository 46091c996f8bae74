import type { VisibleLineage } from '@/lib/access/gate';
import { chunksOf } from '@/lib/model/chunks';
import { groupBy } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { asking, type Asking } from './asking';
import { NO_COLUMNS, readColumnPairs, type ColumnPair } from './column-pairs';
import type { Edge, EdgesInput } from './shapes/edges';

/** About as many links are read by one statement, so that memory stays flat however many edges there are. */
export const LINKS_PER_PAGE = 2000;

async function columnPairsOf(
  { lineage, moment }: Asking,
  links: number[],
): Promise<Map<number, ColumnPair[]>> {
  const { store, columns, nodes } = lineage;
  const ids = links.filter((link) => moment.links.hasColumns(link));
  const ends = new Set(ids.flatMap((link) => [moment.source(link), moment.target(link)]));
  await columns.load([...ends].flatMap((dataset) => nodes.members(dataset)));
  return readColumnPairs(store, ids);
}

/** The distinct edges of some links that all join the same two datasets. */
export function edgesBetween(
  { lineage, moment }: Asking,
  links: number[],
  pairs: Map<number, ColumnPair[]>,
): Edge[] {
  const { nodes, columns, twins } = lineage;
  const names = new Map<number, string>();
  const datasetName = (column: number, node: number): string => {
    const id = nodes.canonical[column < 0 ? node : columns.datasetOf[column]];
    return names.get(id) ?? names.set(id, nodes.name(id)).get(id) ?? '';
  };
  const found: Edge[] = [];
  for (const link of links) {
    const kind = moment.links.edgeKind(link);
    if (!kind) continue;
    for (const pair of moment.links.hasColumns(link) ? (pairs.get(link) ?? []) : NO_COLUMNS) {
      const [source, target] = [twins.canonical(pair[0]), kind === 'read' ? -1 : twins.canonical(pair[1])];
      if (source === target && source >= 0) continue;
      found.push({
        source_dataset: datasetName(source, moment.source(link)),
        source_column: source < 0 ? null : columns.spelling(source),
        target_dataset: datasetName(target, moment.target(link)),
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

/** Whether a link has an end that the viewer sees, or lies on a path between two datasets that they see. */
function concernsViewer({ lineage: { nodes }, moment }: Asking): (link: number) => boolean {
  const [below, above] = (['down', 'up'] as const).map((direction) => {
    const { adjacency } = moment.datasetGraph(direction);
    const reached = new Set(nodes.visible());
    for (const node of reached) adjacency.forEach(node, moment.holds, (next) => reached.add(next));
    return reached;
  });
  return (link) => {
    const [source, target] = [moment.source(link), moment.target(link)];
    return nodes.isShown(source) || nodes.isShown(target) || (below.has(source) && above.has(target));
  };
}

/** The links that hold and that concern the viewer; without `gone`, not those that lead only to or from what is gone. */
export function listedLinks(question: Asking, gone: boolean): number[] {
  const { moment } = question;
  const isDangling = (link: number): boolean =>
    moment.isDeadEnd(moment.source(link), 'up') ||
    // A read carries nothing further, so it keeps no gone dataset in view.
    moment.isDeadEnd(moment.links.isFlow(link) ? moment.target(link) : moment.source(link), 'down');
  const concerns = concernsViewer(question);
  return moment.links.where(
    (link) => moment.holds[link] === 1 && (gone || !isDangling(link)) && concerns(link),
  );
}

/** Every edge that holds, by target and then source, a page at a time. */
export async function* edges(viewed: VisibleLineage, input: EdgesInput): AsyncIterable<Edge[]> {
  const question = await asking(viewed, input.at);
  const { lineage, moment } = question;
  const { rank } = lineage.nodes.inOrder();
  const byEnds = groupBy(
    listedLinks(question, input.gone),
    (link) => rank[moment.target(link)] * rank.length + rank[moment.source(link)],
  );
  const groups = [...byEnds].sort(([a], [b]) => a - b).map(([, links]) => links);
  for (const page of chunksOf(groups, LINKS_PER_PAGE)) {
    const pairs = await columnPairsOf(question, page.flat());
    yield page.flatMap((links) => edgesBetween(question, links, pairs));
  }
}
