import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Reach } from '@/lib/graph/reach';

/** What a walk touches without following it. */
export interface Fringe {
  /** Those that wrote what was walked or, downstream, read it. */
  processes: number[];
  consumers: number[];
  /** Links of flows and of consumers' reads whose columns are unknown, at which a column walk stops. */
  tableOnly: number[];
  /** Links that use the columns walked in a join or filter. */
  indirect: number[];
  /** Processes whose runs do not say which input fed which output. */
  unpaired: number[];
}

export function fringeOf(nodes: VisibleNodes, reach: Reach): Fringe {
  const { moment, direction, crossed, root } = reach;
  const { links, spans, withoutColumns } = moment;
  const fringe: Fringe = { processes: [], consumers: [], tableOnly: [], indirect: [], unpaired: [] };
  const met = new Uint8Array(nodes.size);
  met[root.node] = 1;
  for (const dataset of reach.distinctDatasets) met[dataset] = 1;

  const involved = new Uint8Array(nodes.size);
  involved[root.node] = 1;
  function involve(actor: number): void {
    if (!involved[actor])
      (nodes.role(actor) === 'consumer' ? fringe.consumers : fringe.processes).push(actor);
    involved[actor] = 1;
  }
  for (const link of crossed) {
    if (!met[moment.near(link, direction)]) continue;
    const kind = links.kind(link);
    const far = moment.far(link, direction);
    if (kind === 'read') {
      involve(links.target[link]);
      continue;
    }
    const isUse = kind === 'indirect' && root.column !== null;
    if (isUse ? moment.isDeadEnd(far, direction) : !met[far]) continue;
    if (isUse) fringe.indirect.push(link);
    for (let span = moment.firstSpan[link]; span >= 0; span = moment.nextSpan[span])
      involve(spans.process[span]);
  }

  // A definition's scope is its process, so only its writes tell which datasets its unpaired inputs may feed.
  const [defined, writers] = [new Set<number>(), new Set<number>()];
  for (let span = 0; span < withoutColumns.length; span++) {
    const link = withoutColumns.link[span];
    const kind = links.kind(link);
    if (kind === 'write' && direction === 'up' && met[moment.target(link)])
      writers.add(withoutColumns.scope[span]);
    if (kind === 'unpaired') {
      const end = direction === 'down' ? moment.source(link) : withoutColumns.scope[span];
      if (met[end]) fringe.unpaired.push(withoutColumns.process[span]);
      else if (end === withoutColumns.process[span]) defined.add(end);
    } else if (root.column !== null && kind !== 'write' && met[moment.near(link, direction)]) {
      // The walk is from a metric, and its dashboard's other reads are not that metric's.
      if (kind === 'read' && direction === 'up') continue;
      const far = moment.far(link, direction);
      if (nodes.role(far) !== 'process' && !moment.isDeadEnd(far, direction)) fringe.tableOnly.push(link);
    }
  }
  for (const process of defined) if (writers.has(process)) fringe.unpaired.push(process);
  return fringe;
}
