import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Reach } from '@/lib/graph/reach';
import { counted } from '@/lib/model/wording';
import { asking, stampOf } from './asking';
import { asCode, countedByKind, refsOf, rootOf } from './describe';
import { fringeOf } from './fringe';
import { locate } from './locate';
import { traceGaps } from './metrics/root';
import type { Root, Trace, TraceInput } from './shapes/trace';
import { pageOf } from './trace-page';
import { gapsOf } from './walk-gaps';

function summarise(nodes: VisibleNodes, root: Root, reached: Reach, consumers: number[]): string {
  const subject = asCode(
    root.column === null ? root.label : `${nodes.label(reached.root.node)}.${root.column}`,
  );
  const datasets = counted(reached.distinctDatasets.length, 'dataset');
  const found = root.column === null ? datasets : `${counted(reached.ids.length, 'column')} in ${datasets}`;
  const isDown = reached.direction === 'down';
  const clauses = [
    ...(reached.ids.length > 0 ? [`${isDown ? 'feeds' : 'comes from'} ${found}`] : []),
    ...(consumers.length > 0 ? [`reaches ${countedByKind(nodes, consumers)}`] : []),
  ];
  if (clauses.length === 0) return `No ${isDown ? 'dependants' : 'sources'} of ${subject} are recorded.`;
  return `${subject} ${clauses.join(', and ')}.`;
}

export async function trace(viewed: VisibleLineage, input: TraceInput): Promise<Trace> {
  const question = await asking(viewed, input.at);
  const { lineage } = question;
  const located = await locate(lineage, input.node);
  const reached = await lineage.reach(located, input.direction, question.moment, input.depth);
  const { nodes } = lineage;
  const fringe = fringeOf(nodes, reached);
  const root = rootOf(question, located);
  return {
    ...stampOf(question, [
      ...located.gaps,
      ...(await traceGaps(question, located)),
      ...gapsOf(nodes, reached, fringe),
    ]),
    root,
    direction: input.direction,
    summary: summarise(nodes, root, reached, fringe.consumers),
    total: {
      datasets: reached.distinctDatasets.length,
      columns: root.column === null ? 0 : reached.ids.length,
    },
    ...(await pageOf(lineage, reached, input)),
    cycle: reached.cycle,
    processes: refsOf(nodes, fringe.processes, input.limit),
    consumers: refsOf(nodes, fringe.consumers, input.limit),
    total_processes: fringe.processes.length,
    total_consumers: fringe.consumers.length,
  };
}
