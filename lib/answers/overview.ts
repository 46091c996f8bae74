import type { VisibleLineage } from '@/lib/access/gate';
import type { Moment } from '@/lib/graph/moment';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Direction, Role } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { isDefiner } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { isSample } from '@/lib/store/labels';
import { asking, stampOf, type Asking } from './asking';
import { changeLogOf, type ChangeLog } from './changes/change-log';
import { placeTextOf, refOf } from './describe';
import { failingProcesses } from './quality/failing';
import { outcomesOf } from './quality/outcomes';
import type { Stamp } from './shapes/common';
import type { Overview, OverviewInput } from './shapes/overview';

const LISTED = 8;

/** Open pages ask every few seconds, and nothing here changes within a moment. */
const known = new WeakMap<Moment, WeakMap<VisibleNodes, Omit<Overview, keyof Stamp>>>();

function busiest(nodes: VisibleNodes, moment: Moment, datasets: number[]): Overview['busiest'] {
  const metIn = new Int32Array(moment.canonical.length);
  let round = 0;
  function neighbours(dataset: number, direction: Direction): number {
    let count = 0;
    metIn[dataset] = ++round;
    moment.datasetGraph(direction).adjacency.forEach(dataset, moment.holds, (next) => {
      if (metIn[next] !== round) count++;
      metIn[next] = round;
    });
    return count;
  }
  return datasets
    .map((id) => ({ id, sources: neighbours(id, 'up'), dependants: neighbours(id, 'down') }))
    .filter(({ sources, dependants }) => sources + dependants > 0)
    .sort((a, b) => b.sources + b.dependants - a.sources - a.dependants)
    .slice(0, LISTED)
    .map(({ id, ...counts }) => ({ ...refOf(nodes, id), place: placeTextOf(nodes, id), ...counts }));
}

/** The entries of the feed of changes in which a dataset gained or lost a source: its latest, for each. */
function changed({ lineage: { nodes }, moment, at }: Asking, log: ChangeLog): Overview['changed'] {
  const { rank } = nodes.inOrder();
  const rewired = log
    .all(-Infinity, at)
    .filter(
      ({ node, gained, lost }) =>
        (gained?.sources.length || lost?.sources.length) && nodes.isShown(node) && !moment.gone[node],
    )
    .sort((a, b) => b.at - a.at || rank[a.node] - rank[b.node]);
  return [...groupBy(rewired, ({ node }) => node)].slice(0, LISTED).map(([node, [latest]]) => ({
    ...refOf(nodes, node),
    place: placeTextOf(nodes, node),
    at: formatTime(latest.at),
    added: latest.gained?.sources.length ?? 0,
    removed: latest.lost?.sources.length ?? 0,
  }));
}

async function survey(question: Asking): Promise<Omit<Overview, keyof Stamp>> {
  const { lineage, moment } = question;
  const { nodes, store } = lineage;
  const { version } = moment;
  const [sample, log, outcomes] = await Promise.all([
    isSample(store),
    changeLogOf(question),
    outcomesOf(question),
  ]);
  const all = (role: Role): number[] =>
    nodes.visible().filter((id) => nodes.role(id) === role && !moment.gone[id] && !isDefiner(nodes.key(id)));
  const datasets = all('dataset');
  return {
    version,
    sample,
    engine: lineage.engineName,
    total: { datasets: datasets.length, processes: all('process').length, consumers: all('consumer').length },
    busiest: busiest(nodes, moment, datasets),
    changed: changed(question, log),
    failing: failingProcesses(nodes, outcomes)
      .slice(0, LISTED)
      .map(({ node, began }) => ({ ...refOf(nodes, node), at: formatTime(began) })),
  };
}

/** What the store holds, and where to start looking. */
export async function overview(lineage: VisibleLineage, input: OverviewInput): Promise<Overview> {
  const question = await asking(lineage, input.at);
  const bySight = known.get(question.moment) ?? new WeakMap();
  const found = bySight.get(question.lineage.nodes) ?? (await survey(question));
  known.set(question.moment, bySight.set(question.lineage.nodes, found));
  return { ...stampOf(question), ...found };
}
