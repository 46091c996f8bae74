import type { Link } from '@/lib/graph/changes';
import type { Nodes } from '@/lib/graph/nodes';
import type { Reach } from '@/lib/graph/reach';
import { counted } from './describe';
import type { Gap } from './shapes/common';

const EXAMPLES = 20;

/** What a walk touches without following it. */
export interface Fringe {
  /** Those that wrote what was walked or, downstream, read it. */
  processes: Set<number>;
  consumers: Set<number>;
  /** Flows and consumers' reads whose columns are unknown, at which a column walk stops. */
  tableOnly: Link[];
  /** Join and filter use of the columns walked. */
  indirect: Link[];
  /** Runs that do not say which input fed which output. */
  unpaired: Set<number>;
}

export function fringeOf(nodes: Nodes, reach: Reach): Fringe {
  const { moment, direction, crossed, root } = reach;
  const { links } = moment;
  const met = new Uint8Array(nodes.size);
  met[root.node] = 1;
  for (const dataset of reach.distinctDatasets) met[dataset] = 1;

  const fringe: Fringe = {
    processes: new Set(),
    consumers: new Set(),
    tableOnly: [],
    indirect: [],
    unpaired: new Set(),
  };
  const involve = (id: number): void => {
    if (id !== root.node) (nodes.role(id) === 'consumer' ? fringe.consumers : fringe.processes).add(id);
  };
  for (const span of moment.spansCrossing(crossed)) {
    const link = links[span.link_id];
    const far = moment.far(link, direction);
    if (!met[moment.near(link, direction)]) continue;
    if (link.kind === 'read') involve(link.target_id);
    else if (link.kind === 'indirect' && root.column !== null) {
      if (moment.isDeadEnd(far, direction)) continue;
      fringe.indirect.push(link);
      involve(span.process_id);
    } else if (met[far]) involve(span.process_id);
  }

  if (root.column !== null) {
    const reads = direction === 'down' ? moment.spansOf('read') : [];
    for (const spans of [moment.spansOf('table'), reads]) {
      for (const { link_id } of spans) {
        const link = links[link_id];
        if (link.has_columns || !met[moment.near(link, direction)]) continue;
        const far = moment.far(link, direction);
        if (nodes.role(far) !== 'process' && !moment.isDeadEnd(far, direction)) fringe.tableOnly.push(link);
      }
    }
  }
  for (const span of moment.spansOf('unpaired')) {
    const end = direction === 'down' ? moment.canonical[links[span.link_id].source_id] : span.scope_id;
    if (met[end]) fringe.unpaired.add(span.process_id);
  }
  return fringe;
}

type Pair = [source: number | null, target: number | null];

function gapOf(nodes: Nodes, kind: Gap['kind'], pairs: Pair[], message: (count: number) => string): Gap[] {
  if (pairs.length === 0) return [];
  const { rank } = nodes.inOrder();
  const placeOf = (id: number | null): number => (id === null ? 0 : rank[id]);
  const distinct = new Map(pairs.map((pair) => [placeOf(pair[0]) * nodes.size + placeOf(pair[1]), pair]));
  const name = (id: number | null | undefined): string | null =>
    typeof id === 'number' ? nodes.name(id) : null;
  const examples = Array.from(Float64Array.from(distinct.keys()).sort().subarray(0, EXAMPLES), (key) => ({
    source: name(distinct.get(key)?.[0]),
    target: name(distinct.get(key)?.[1]),
  }));
  return [{ kind, message: message(distinct.size), count: distinct.size, examples }];
}

export function gapsOf(nodes: Nodes, reach: Reach, fringe: Fringe): Gap[] {
  const { canonical } = reach.moment;
  const ends = (links: Link[]): Pair[] =>
    links.map((link) => [canonical[link.source_id], canonical[link.target_id]]);
  const alone = (ids: Iterable<number>): Pair[] =>
    [...ids].map((id) => (reach.direction === 'down' ? [null, id] : [id, null]));
  const depthLimit: Gap = { kind: 'depth_limit', message: 'More lies beyond the depth that was asked for.' };
  return [
    ...(reach.cutShort ? [depthLimit] : []),
    ...gapOf(
      nodes,
      'table_only',
      ends(fringe.tableOnly),
      (count) =>
        `The trace stops at ${counted(count, 'hop')} whose columns are unknown. Trace the table to cross.`,
    ),
    ...gapOf(
      nodes,
      'indirect_use',
      ends(fringe.indirect),
      (count) =>
        `Not followed: ${counted(count, 'use')} in a join, filter, grouping or sort, where no value flows.`,
    ),
    ...gapOf(
      nodes,
      'unpaired_run',
      alone(fringe.unpaired),
      (count) => `Not followed: ${counted(count, 'job')} whose runs do not say which input fed which output.`,
    ),
    ...gapOf(
      nodes,
      'gone',
      alone(reach.leftOut),
      (count) => `Left out: ${counted(count, 'dropped dataset')} with nothing live beyond.`,
    ),
  ];
}
