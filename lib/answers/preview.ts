/** Compares a trial store, which holds just one import, with the lineage that its sender sees. */
import type { VisibleLineage } from '@/lib/access/gate';
import { noteKey } from '@/lib/model/declared';
import type { ImportReport } from '@/lib/model/import-report';
import { groupBy } from '@/lib/model/multimap';
import {
  catalogNodeOf,
  compareNames,
  isCatalogName,
  isDefiner,
  isPath,
  nodeKey,
  prefixesOf,
  withMetastore,
} from '@/lib/model/names';
import { systemOf } from '@/lib/model/systems';
import { formatTime, type Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import type { Asking } from './asking';
import { declaredLog } from './declared/log';
import { refOf } from './describe';
import { edges, LINKS_PER_PAGE } from './edges';
import type { Edge } from './shapes/edges';
import type { ImportPreview } from './shapes/preview';
import { statedEdges } from './stated-edges';

const LISTED = 100;
/** So that one wide table does not fill the sample. */
const SAMPLED_OF_PAIR = 5;

export interface Comparison {
  trial: Asking;
  known: Asking;
  /** When the import's definitions would take over. */
  from: Instant;
  /**
   * Past the mask, since a file that once named something hidden stays hidden. The import's own check has refused
   * any whose present edges are.
   */
  storedAs(definition: string): number | undefined;
}

/** The node of `other` that has the name of one of `own`. */
function counterpart(own: VisibleLineage, id: number, other: VisibleLineage): number | undefined {
  const [key, metastore] = [own.nodes.key(id), own.nodes.metastore(id)];
  const isAbroad = isCatalogName(key) && metastore !== '' && Boolean(other.head.home_metastore);
  return other.nodes.find(isAbroad ? withMetastore(metastore, key) : key)[0];
}

function meeting({ trial, known }: Comparison, dataset: number): number | undefined {
  const { nodes } = known.lineage;
  const tableAbove = (key: string): number | undefined =>
    (isPath(key) ? prefixesOf(key).reverse() : [])
      .flatMap((prefix) => nodes.find(prefix))
      .find((id) => !isPath(nodes.key(id)));
  return trial.lineage.nodes
    .members(dataset)
    .map((id) => counterpart(trial.lineage, id, known.lineage) ?? tableAbove(trial.lineage.nodes.key(id)))
    .find((id) => id !== undefined);
}

function systemsOf({ nodes }: VisibleLineage): ImportPreview['systems'] {
  const named = nodes.visible().filter((id) => nodes.kind(id) !== 'declaration');
  return Array.from(
    groupBy(named, (id) => systemOf(nodes.key(id)) ?? 'Databricks'),
    ([system, ids]) => {
      const count = (role: string): number => ids.filter((id) => nodes.role(id) === role).length;
      return { system, datasets: count('dataset'), jobs: count('process'), consumers: count('consumer') };
    },
  ).sort((a, b) => b.datasets - a.datasets || compareNames(a.system, b.system));
}

async function sampleOf({ lineage, at }: Asking): Promise<{ count: number; sample: Edge[] }> {
  const sample: Edge[] = [];
  let count = 0;
  for await (const page of edges(lineage, { at: formatTime(at), gone: false })) {
    count += page.length;
    if (sample.length >= LISTED) continue;
    for (const alike of groupBy(page, (edge) => `${edge.source_dataset}\n${edge.target_dataset}`).values())
      sample.push(...alike.slice(0, SAMPLED_OF_PAIR));
  }
  return { count, sample: sample.slice(0, LISTED) };
}

/** By scope, the links that hold at a time. A scope that states nothing has a link too. */
function linksByDefinition(
  { nodes, timeline: { spans } }: VisibleLineage,
  at: Instant,
): Map<number, number[]> {
  const holding = [...spans.scope.keys()].filter((span) => {
    const scope = spans.scope[span];
    return (
      scope === spans.process[span] &&
      nodes.role(scope) !== 'container' &&
      spans.from[span] <= at &&
      at < spans.to[span]
    );
  });
  const groups = groupBy(holding, (span) => spans.scope[span]);
  return new Map(Array.from(groups, ([scope, own]) => [scope, own.map((span) => spans.link[span])]));
}

/** For some definitions' links, the edges of each definition as keys that two stores agree on. */
async function edgeKeys(lineage: VisibleLineage, definitions: number[][]): Promise<Set<string>[]> {
  const stated = await statedEdges(lineage, definitions.flat());
  const keyOf = (edge: Edge): string =>
    JSON.stringify([
      edge.kind,
      ...[edge.source_dataset, edge.target_dataset].map(nodeKey),
      ...[edge.source_column, edge.target_column].map(noteKey),
    ]);
  return definitions.map((links) => new Set(links.flatMap((link) => stated.get(link) ?? []).map(keyOf)));
}

async function replacedBy({ trial, known, from, storedAs }: Comparison): Promise<ImportPreview['replaces']> {
  const { nodes } = trial.lineage;
  const earlier = linksByDefinition(known.lineage, from);
  const pending = [...linksByDefinition(trial.lineage, trial.at)].flatMap(([node, links]) => {
    const stored = storedAs(nodes.key(node)) ?? -1;
    const before = earlier.get(stored);
    return before && !isDefiner(nodes.key(node)) ? [{ node, links, stored, before }] : [];
  });
  const files = pending.length > 0 ? (await declaredLog(known)).files : undefined;
  const replaced: ImportPreview['replaces'] = [];
  while (pending.length > 0) {
    let size = 0;
    const end = pending.findIndex(
      ({ links, before }) => (size += links.length + before.length) > LINKS_PER_PAGE,
    );
    const page = pending.splice(0, end < 0 ? Infinity : end + 1);
    const [olds, news] = await Promise.all([
      edgeKeys(
        known.lineage,
        page.map(({ before }) => before),
      ),
      edgeKeys(
        trial.lineage,
        page.map(({ links }) => links),
      ),
    ]);
    page.forEach(({ node, stored }, place) => {
      const by = known.lineage.nodes.isShown(stored) ? files?.get(stored)?.at(-1)?.by : null;
      const ending = [...olds[place]].filter((key) => !news[place].has(key)).length;
      if (olds[place].size > 0)
        replaced.push({ ...refOf(nodes, node), by: by ?? null, edges: olds[place].size, ending });
    });
  }
  return replaced.sort((a, b) => b.ending - a.ending || compareNames(a.label, b.label));
}

/** When each catalog was last listed whole, by its metastore and name. */
function lastListings({ nodes, timeline }: VisibleLineage): Map<string, Instant> {
  const times = new Map<string, Instant>();
  for (const [node, events] of timeline.lifecycle) {
    const key = withMetastore(nodes.metastore(node), nodes.key(node));
    for (const { event, happened_at } of events)
      if (event === 'listed') times.set(key, Math.max(happened_at, times.get(key) ?? 0));
  }
  return times;
}

function wouldGo({ trial, known }: Comparison): number[] {
  if (trial.lineage.timeline.lifecycle.size === 0) return [];
  const { nodes } = known.lineage;
  const [listed, listedBefore] = [trial, known].map(({ lineage }) => lastListings(lineage));
  return nodes.visible().filter((id) => {
    if (nodes.role(id) !== 'dataset' || known.moment.gone[id]) return false;
    const catalog = withMetastore(nodes.metastore(id), catalogNodeOf(nodes.key(id)));
    const [time = -1, before = -1] = [listed, listedBefore].map((times) => times.get(catalog));
    const inTrial = counterpart(known.lineage, id, trial.lineage);
    if (inTrial !== undefined) return trial.moment.gone[inTrial] === 1 && (time < 0 || time > before);
    return isCatalogName(nodes.key(id)) && time > before;
  });
}

function summaryOf(
  files: number,
  { datasets, known, edges: count, ending, gone }: ImportPreview['total'],
): string {
  return [
    datasets + count === 0
      ? `${counted(files, 'file')} would give no edge and no dataset.`
      : `${counted(files, 'file')} would give ${counted(count, 'edge')} among ${counted(datasets, 'dataset')}, ${known || 'none'} of them known already.`,
    ending > 0 && `${counted(ending, 'edge')} would end.`,
    gone > 0 && `${counted(gone, 'table')} would be taken as gone.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export async function previewOf(report: ImportReport, comparison: Comparison): Promise<ImportPreview> {
  const { trial, known } = comparison;
  const { nodes, timeline } = trial.lineage;
  const datasets = nodes
    .visible()
    .filter((id) => nodes.role(id) === 'dataset')
    .map((id) => ({ id, meets: meeting(comparison, id) }));
  const [met, others] = [true, false].map((isMet) =>
    datasets.filter(({ meets }) => (meets !== undefined) === isMet),
  );
  const { count, sample } = await sampleOf(trial);
  const replaced = await replacedBy(comparison);
  const gone = wouldGo(comparison);
  const total = {
    datasets: datasets.length,
    known: met.length,
    edges: count,
    replaced: replaced.length,
    ending: replaced.reduce((sum, { ending }) => sum + ending, 0),
    gone: gone.length,
  };
  const { files, skipped, failures, gaps, unread, dashboards } = report;
  return {
    summary: summaryOf(files.length, total),
    total,
    systems: systemsOf(trial.lineage),
    datasets: [...met.slice(0, LISTED), ...others.slice(0, LISTED)].map(({ id, meets }) => ({
      ...refOf(nodes, id),
      meets: meets === undefined ? null : known.lineage.nodes.name(meets),
      aliases: nodes
        .aliases(id)
        .slice(0, SAMPLED_OF_PAIR)
        .map((alias) => nodes.name(alias)),
    })),
    edges: sample,
    replaces: replaced.slice(0, LISTED),
    gone: gone.slice(0, LISTED).map((id) => known.lineage.nodes.name(id)),
    has_runs: timeline.spans.scope.some((scope) => scope >= 0 && nodes.role(scope) === 'dataset'),
    ...{ files, skipped, failures, gaps, unread, dashboards },
  };
}
