import { z } from 'zod';
import type { Lineage } from '@/lib/graph/lineage';
import type { Moment } from '@/lib/graph/moment';
import type { Nodes } from '@/lib/graph/nodes';
import { isFlow } from '@/lib/graph/timeline';
import type { Direction, Role } from '@/lib/model/kinds';
import { addTo } from '@/lib/model/multimap';
import { formatTime, type Instant } from '@/lib/model/time';
import { isSample } from '@/lib/store/labels';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Span } from '@/lib/graph/changes';
import { asking, stampOf, type Asking } from './asking';
import { placeTextOf, refOf } from './describe';
import type { Stamp } from './shapes/common';
import type { Overview } from './shapes/overview';

const LISTED = 8;

const failingRow = z.object({ process_id: z.number(), failed_at: z.number() });

/** Open pages ask every few seconds, and nothing here changes within a moment. */
const known = new WeakMap<Moment, Omit<Overview, keyof Stamp>>();

function busiest(nodes: Nodes, moment: Moment, datasets: number[]): Overview['busiest'] {
  function neighbours(dataset: number, direction: Direction): number {
    const found = new Set([dataset]);
    moment.datasetGraph(direction).adjacency.forEach(dataset, moment.holds, (next) => found.add(next));
    return found.size - 1;
  }
  return datasets
    .map((id) => ({ id, sources: neighbours(id, 'up'), dependants: neighbours(id, 'down') }))
    .filter(({ sources, dependants }) => sources + dependants > 0)
    .sort((a, b) => b.sources + b.dependants - a.sources - a.dependants)
    .slice(0, LISTED)
    .map(({ id, ...counts }) => ({ ...refOf(nodes, id), place: placeTextOf(nodes, id), ...counts }));
}

function changed({ lineage: { nodes, timeline }, moment, at }: Asking): Overview['changed'] {
  const { links, canonical } = moment;
  const sourceOf = (span: Span): number => canonical[links[span.link_id].source_id];
  const into = new Map<number, Span[]>();
  for (const span of timeline.spans) {
    const link = links[span.link_id];
    const target = canonical[link.target_id];
    if (isFlow(link) && !link.through_view && sourceOf(span) !== target && !moment.gone[target])
      addTo(into, target, span);
  }

  const changes = [...into].flatMap(([id, spans]) => {
    const sourcesAt = (time: Instant): number[] => [
      ...new Set(spans.filter((span) => span.valid_from <= time && time < span.valid_to).map(sourceOf)),
    ];
    const times = spans.flatMap((span) => [span.valid_from, span.valid_to]).filter((time) => time <= at);
    const last = times.reduce((latest, time) => Math.max(latest, time), -Infinity);
    const [before, after] = [new Set(sourcesAt(last - 1)), sourcesAt(last)];
    const added = after.filter((source) => !before.has(source)).length;
    const removed = before.size + added - after.length;
    // A dataset's first lineage is where the record starts, not a change.
    return before.size > 0 && added + removed > 0 ? [{ id, last, added, removed }] : [];
  });
  return changes
    .sort((a, b) => b.last - a.last)
    .slice(0, LISTED)
    .map(({ id, last, ...counts }) => ({
      ...refOf(nodes, id),
      place: placeTextOf(nodes, id),
      at: formatTime(last),
      ...counts,
    }));
}

async function survey(question: Asking): Promise<Omit<Overview, keyof Stamp>> {
  const { lineage, moment } = question;
  const { nodes, store } = lineage;
  const { version } = moment;
  const [sample, failing] = await Promise.all([
    isSample(store.engine),
    queryAll(store.engine, statement('queries/failing'), { version }, failingRow),
  ]);
  const all = (role: Role): number[] =>
    nodes.inOrder().ids.filter((id) => nodes.role(id) === role && !moment.gone[id]);
  const datasets = all('dataset');
  return {
    version,
    sample,
    engine: store.engine.name,
    total: { datasets: datasets.length, processes: all('process').length, consumers: all('consumer').length },
    busiest: busiest(nodes, moment, datasets),
    changed: changed(question),
    failing: failing
      .sort((a, b) => b.failed_at - a.failed_at)
      .slice(0, LISTED)
      .map(({ process_id, failed_at }) => ({ ...refOf(nodes, process_id), at: formatTime(failed_at) })),
  };
}

/** What the store holds, and where to start looking. */
export async function overview(lineage: Lineage): Promise<Overview> {
  const question = await asking(lineage, undefined);
  const found = known.get(question.moment) ?? (await survey(question));
  known.set(question.moment, found);
  return { ...stampOf(question), ...found };
}
