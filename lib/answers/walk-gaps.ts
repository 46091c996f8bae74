import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Reach } from '@/lib/graph/reach';
import { counted } from '@/lib/model/wording';
import { hiddenGap } from './describe';
import type { Fringe } from './fringe';
import { PairGaps } from './pair-gaps';
import type { Gap } from './shapes/common';

/** What a walk could not see, or left out. */
export function gapsOf(nodes: VisibleNodes, reach: Reach, fringe: Fringe): Gap[] {
  const { moment, direction } = reach;
  const gaps = new PairGaps(nodes, moment, direction);
  const stoppedAt = [...fringe.tableOnly, ...fringe.indirect].map((link) => moment.far(link, direction));
  const depthLimit: Gap = { kind: 'depth_limit', message: 'More lies beyond the depth that was asked for.' };
  return [
    ...(reach.cutShort ? [depthLimit] : []),
    ...hiddenGap(nodes, reach.distinctDatasets, fringe.processes, fringe.consumers, stoppedAt),
    ...gaps.ofLinks(
      'table_only',
      fringe.tableOnly,
      (count) =>
        `The trace stops at ${counted(count, 'hop')} whose columns are unknown. Trace the table to cross.`,
    ),
    ...gaps.ofLinks(
      'indirect_use',
      fringe.indirect,
      (count) =>
        `Not followed: ${counted(count, 'use')} in a join, filter, grouping or sort, where no value flows.`,
    ),
    ...gaps.unpaired(fringe.unpaired),
    ...gaps.gone(reach.leftOut),
  ];
}
