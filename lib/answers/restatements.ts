/** The edges that `edges` lists, with their transforms, by target and process. */
import type { VisibleLineage } from '@/lib/access/gate';
import { DIRECTIONS, type Direction } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { compareNames, withMetastore } from '@/lib/model/names';
import type { RestatedDataset, RestatedEdge, Restatement } from '@/lib/model/restatement';
import { asking, type Asking } from './asking';
import { LINKS_PER_PAGE, listedLinks } from './edges';
import { readLinkEdges, type LinkEdge } from './link-edges';
import { columnsOf, locate } from './locate';
import type { OpenLineageInput } from './shapes/edges';

const WHOLE_DATASET = [{ source_column: -1, target_column: -1, transform: null }];

/** The links within some steps of a dataset. The first step from a process or consumer is its own links. */
function linksAround(
  { lineage, moment }: Asking,
  node: number,
  direction: Direction,
  depth: number,
): Set<number> {
  const found = new Set<number>();
  let next = lineage.nodes.role(node) === 'dataset' ? moment.linksAt(node, direction) : moment.linksOf(node);
  const met = new Set([node]);
  for (let step = 0; step < depth && next.length > 0; step++) {
    for (const link of next) found.add(link);
    const ends = next
      .filter((link) => moment.links.edgeKind(link))
      .map((link) => moment.far(link, direction));
    next = ends
      .filter((end) => !met.has(end) && met.add(end))
      .flatMap((end) => moment.linksAt(end, direction));
  }
  return found;
}

async function wantedLinks(question: Asking, input: OpenLineageInput): Promise<number[]> {
  const listed = listedLinks(question, input.gone).filter((link) => question.moment.links.edgeKind(link));
  if (input.node === undefined) return listed;
  const { node } = await locate(question.lineage, input.node);
  const sides = (input.direction === 'both' ? DIRECTIONS : [input.direction]).map((direction) =>
    linksAround(question, node, direction, input.depth ?? Infinity),
  );
  return listed.filter((link) => sides.some((side) => side.has(link)));
}

/** The spans of the links, a group for each target and process, in order of their names. */
function spanGroups({ lineage, moment }: Asking, links: number[]): number[][] {
  const { rank } = lineage.nodes.inOrder();
  const spans: number[] = [];
  for (const link of links)
    for (let span = moment.firstSpan[link]; span >= 0; span = moment.nextSpan[span]) spans.push(span);
  const groups = groupBy(spans, (span) => {
    const [link, process] = [moment.spans.link[span], moment.spans.process[span]];
    return 2 * (rank[moment.target(link)] * rank.length + rank[process]) + Number(moment.links.isFlow(link));
  });
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}

function* pagesOf(groups: number[][]): Generator<number[][]> {
  for (let start = 0, end = 0; start < groups.length; start = end) {
    for (let links = 0; end < groups.length && links < LINKS_PER_PAGE;) links += groups[end++].length;
    yield groups.slice(start, end);
  }
}

async function describe(lineage: VisibleLineage, dataset: number): Promise<RestatedDataset> {
  const { nodes, columns } = lineage;
  const abroad = nodes.metastoreAbroad(dataset);
  const own = nodes.metastore(dataset) ? nodes.name(dataset) : nodes.spelling(dataset);
  return {
    name: abroad ? withMetastore(abroad, nodes.spelling(dataset)) : own,
    host: nodes.homeHostOf(dataset),
    columns: (await columnsOf(lineage, dataset))
      .filter((id) => columns.isShown(id))
      .map((id) => columns.spelling(id))
      .sort(compareNames),
  };
}

const compare = (a: RestatedEdge, b: RestatedEdge): number =>
  compareNames(a.source.name, b.source.name) ||
  compareNames(a.targetColumn ?? '', b.targetColumn ?? '') ||
  compareNames(a.sourceColumn ?? '', b.sourceColumn ?? '') ||
  compareNames(a.transform ?? '', b.transform ?? '');

async function* restate(
  { lineage, moment, at }: Asking,
  spans: number[],
  stored: Map<number, LinkEdge[]>,
  described: (dataset: number) => Promise<RestatedDataset>,
): AsyncGenerator<Restatement> {
  const { nodes, columns, twins } = lineage;
  // A column that is an alias of another dataset's takes its edges there.
  const datasetOf = (column: number, node: number): number =>
    column < 0 ? node : nodes.canonical[columns.datasetOf[column]];
  const found = spans.flatMap((span) => {
    const link = moment.spans.link[span];
    const kind = moment.links.edgeKind(link);
    const pairs = moment.links.hasColumns(link) ? (stored.get(link) ?? []) : WHOLE_DATASET;
    return pairs.flatMap(({ source_column, target_column, transform }) => {
      const [from, to] = [
        twins.canonical(source_column),
        kind === 'read' ? -1 : twins.canonical(target_column),
      ];
      if (!kind || (from === to && from >= 0)) return [];
      return {
        kind,
        from,
        to,
        transform,
        source: datasetOf(from, moment.source(link)),
        target: datasetOf(to, moment.target(link)),
      };
    });
  });
  const process = moment.spans.process[spans[0]];
  const isShown = nodes.isShown(process);
  for (const [target, own] of groupBy(found, (edge) => edge.target)) {
    const edges: RestatedEdge[] = [];
    for (const [id, fromSource] of groupBy(own, (edge) => edge.source)) {
      const source = await described(id);
      const isOpen = nodes.showsColumnsOf(id) && (own[0].kind === 'read' || nodes.showsColumnsOf(target));
      for (const { kind, from, to, transform } of fromSource) {
        const [sourceColumn, targetColumn] = [from, to].map((each) =>
          each < 0 ? null : columns.spelling(each),
        );
        edges.push({
          kind,
          source,
          sourceColumn,
          targetColumn,
          transform: isOpen && kind !== 'read' ? transform : null,
        });
      }
    }
    yield {
      at,
      process: nodes.name(process),
      label: isShown ? nodes.label(process) : undefined,
      defines: isShown && spans.every((span) => moment.spans.scope[span] === process),
      target: own[0].kind === 'read' ? nodes.name(target) : await described(target),
      edges: edges
        .sort(compare)
        .filter((edge, place) => place === 0 || compare(edges[place - 1], edge) !== 0),
    };
  }
}

async function* restateAll(question: Asking, wanted: number[]): AsyncIterable<Restatement> {
  const { lineage, moment } = question;
  for (const page of pagesOf(spanGroups(question, wanted))) {
    const links = page.flat().map((span) => moment.spans.link[span]);
    const ends = new Set(links.flatMap((link) => [moment.source(link), moment.target(link)]));
    await lineage.columns.load([...ends].flatMap((dataset) => lineage.nodes.members(dataset)));
    const stored = groupBy(
      await readLinkEdges(
        lineage.store,
        links.filter((link) => moment.links.hasColumns(link)),
      ),
      ({ link_id }) => link_id,
    );
    const datasets = new Map<number, RestatedDataset>();
    const described = async (id: number): Promise<RestatedDataset> => {
      const dataset = datasets.get(id) ?? (await describe(lineage, id));
      datasets.set(id, dataset);
      return dataset;
    };
    for (const spans of page) yield* restate(question, spans, stored, described);
  }
}

/** Rejects a bad name or time before anything is sent or audited. */
export async function restatements(
  viewed: VisibleLineage,
  input: OpenLineageInput,
): Promise<AsyncIterable<Restatement>> {
  const question = await asking(viewed, input.at);
  return restateAll(question, await wantedLinks(question, input));
}
