import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Moment } from '@/lib/graph/moment';
import type { Instant } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { History } from './history';
import { Holders } from './holders';
import type { LineageGraph } from './lineage-graph';
import { between, type Point } from './write-log';

/** What an audit takes from the graph in memory. It is taken in one go, since the next batch changes that. */
export interface Ground {
  lineage: LineageGraph;
  moment: Moment;
  history: History;
  holders: Holders;
  /** All of it that can change an audit. Processes, and what they only read, are left out: new ones come all day. */
  outline: object;
  /** The graph already had a batch that the moment lacks, so the outline may show more than an audit has read. */
  isOvertaken: boolean;
}

export function groundOf(lineage: LineageGraph, moment: Moment, at: Instant): Ground {
  const { nodes, timeline, head } = lineage;
  const { links, holds, gone } = moment;
  const history = new History(lineage, moment, at);
  const holders = new Holders(lineage, moment);
  const { link, from, to } = timeline.derivations;
  const isFlowOrUse = (each: number): boolean =>
    holds[each] === 1 && links.edgeKind(each) !== undefined && nodes.role(links.target[each]) !== 'process';
  const outline = {
    home: head.home_metastore,
    columns: holders.columnCount,
    history: history.outline,
    links: Int32Array.from(links.where(isFlowOrUse)),
    derivations: link.filter((_, span) => from[span] <= at && at < to[span]),
    gone: [...gone.keys()].filter((node) => gone[node] === 1),
  };
  return { lineage, moment, history, holders, outline, isOvertaken: head.version !== moment.version };
}

/** Whether nothing but writes has come from one point to another, of all that an audit rests on. */
export async function isSameGround(earlier: Ground, later: Ground, from: Point, to: Point): Promise<boolean> {
  if (earlier.isOvertaken || !isDeepStrictEqual(earlier.outline, later.outline)) return false;
  const { store, nodes } = later.lineage;
  const row = z.object({ node_id: z.number() });
  const restated = await queryAll(
    store.engine,
    statement('queries/personal/restated'),
    between(from, to),
    row,
  );
  return restated.every(({ node_id }) => nodes.role(node_id) === 'process');
}
