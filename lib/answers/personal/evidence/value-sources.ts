import type { Asking } from '@/lib/answers/asking';
import { readLinkEdges } from '@/lib/answers/link-edges';
import type { Findings } from '@/lib/answers/personal/findings';
import type { Gap } from '@/lib/answers/shapes/common';
import { PASSES } from '@/lib/graph/personal/bits';
import { stopsFlow } from '@/lib/graph/personal/marks';
import { compareNames, formatName } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import type { Flow } from './carrying';

const EXAMPLES = 20;

export interface ValueSources {
  /** By canonical column id, and whether every path from it is masked. */
  columns: Map<number, { node: number; hashed: boolean }>;
  /** The datasets that may hold the value, since a flow from them does not say which columns it takes. */
  possible: Set<number>;
  flows: Flow[];
}

/** Where a column's value came from. A count stops the search, as does an anonymised column. */
export async function sourcesOfValue(
  { lineage: { twins, columns, store }, moment }: Asking,
  findings: Findings,
  root: { node: number; column: number },
): Promise<ValueSources> {
  const start = twins.canonical(root.column);
  const found: ValueSources['columns'] = new Map([[start, { node: root.node, hashed: false }]]);
  const [possible, flows] = [new Set<number>(), [] as Flow[]];
  const linksInto = (node: number, kind: string): number[] =>
    moment.linksAt(node, 'up').filter((link) => moment.links.kind(link) === kind);
  function mayComeBy(link: number): void {
    possible.add(moment.source(link));
    flows.push([moment.source(link), moment.target(link)]);
  }
  function isAnonymous(node: number, column: number): boolean {
    const holder = findings.holderOf(node, column);
    return stopsFlow(holder === undefined ? undefined : findings.decisionOn(holder));
  }

  for (let frontier = isAnonymous(root.node, start) ? [] : [start]; frontier.length > 0;) {
    const ids = frontier.flatMap((column) => twins.of(column));
    const datasets = [...new Set(ids.map((id) => moment.canonical[columns.datasetOf[id]]))];
    datasets.flatMap((node) => linksInto(node, 'table')).forEach(mayComeBy);
    const links = datasets.flatMap((node) => linksInto(node, 'direct'));
    await columns.load(links.map((link) => moment.links.source[link]));
    frontier = [];
    for (const { link_id: link, source_column, target_column } of await readLinkEdges(
      store,
      links,
      [],
      ids,
    )) {
      const [node, column] = [moment.source(link), twins.canonical(source_column)];
      const passes = findings.passes(link, source_column, target_column);
      if (passes === PASSES.nothing || isAnonymous(node, column)) continue;
      flows.push([node, moment.target(link)]);
      const hashed = passes === PASSES.masked || found.get(twins.canonical(target_column))?.hashed === true;
      const known = found.get(column);
      if (known && (hashed || !known.hashed)) continue;
      found.set(column, { node, hashed });
      frontier.push(column);
    }
  }
  for (const node of possible) [...linksInto(node, 'table'), ...linksInto(node, 'direct')].forEach(mayComeBy);
  found.delete(start);
  return { columns: found, possible, flows };
}

/** A source may have passed the value on by another route too, and then the plan is not all that there is to erase. */
export async function otherCopiesGap(
  { lineage: { nodes, twins, columns, store }, moment }: Asking,
  findings: Findings,
  sources: ValueSources['columns'],
): Promise<Gap[]> {
  // Where else a hidden source goes is not told; the plan says that it is not complete.
  const shown = [...sources].filter(([column]) => columns.isShown(column));
  const datasets = new Set(shown.map(([, { node }]) => node));
  const links = [...datasets]
    .flatMap((node) => moment.linksAt(node, 'down'))
    .filter((link) => moment.links.kind(link) === 'direct');
  const ids = shown.flatMap(([column]) => twins.of(column));
  const forking = new Map<number, number>();
  for (const { link_id: link, source_column, target_column } of await readLinkEdges(store, links, ids)) {
    const holder = findings.holderOf(moment.target(link), target_column);
    const isPlanned =
      sources.has(twins.canonical(target_column)) || (holder !== undefined && findings.status(holder));
    if (!isPlanned && findings.passes(link, source_column, target_column) !== PASSES.nothing)
      forking.set(twins.canonical(source_column), moment.source(link));
  }
  if (forking.size === 0) return [];
  const examples = [...forking]
    .map(([column, node]) => formatName(nodes.name(node), columns.spelling(column)))
    .sort(compareNames)
    .slice(0, EXAMPLES)
    .map((source) => ({ source, target: null }));
  const message = `Copies were also made of ${counted(forking.size, 'source column')} by other routes, and are not in this plan. Ask for the plan of each.`;
  return [{ kind: 'other_copies', message, count: forking.size, examples }];
}
