import { z } from 'zod';
import type { Link } from '@/lib/graph/changes';
import type { Lineage } from '@/lib/graph/lineage';
import type { Nodes } from '@/lib/graph/nodes';
import { isFlow } from '@/lib/graph/timeline';
import { Problem } from '@/lib/model/errors';
import { formatTime } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { asking, stampOf } from './asking';
import { attributesOf } from './attributes';
import { refOf, refsOf, workspaceOf } from './describe';
import { locate } from './locate';
import { runState } from './shapes/common';
import type { ProcessDetails, ProcessInput } from './shapes/details';
import { processLink, runLink } from './workspace-links';

const ids = z.string().transform((list) => (list === '' ? [] : list.split(',').map(Number)));

const runRow = z.object({
  run_id: z.string(),
  started: z.number(),
  ended: z.number(),
  state: runState.nullable(),
  links: ids,
  datasets: ids,
});

function readsAndWrites(
  nodes: Nodes,
  links: Link[],
  alsoRead: number[] = [],
): Pick<ProcessDetails, 'reads' | 'writes'> {
  const datasets = (ends: number[]): number[] =>
    ends.map((id) => nodes.canonical[id]).filter((id) => nodes.role(id) === 'dataset');
  const sources = links
    .filter((link) => nodes.canonical[link.source_id] !== nodes.canonical[link.target_id])
    .map((link) => link.source_id);
  const targets = links.filter((link) => isFlow(link) || link.kind === 'write').map((link) => link.target_id);
  return {
    reads: refsOf(nodes, datasets([...sources, ...alsoRead])),
    writes: refsOf(nodes, datasets(targets)),
  };
}

/** What a job, pipeline or dashboard reads and writes: now, and run by run. */
export async function processDetails(lineage: Lineage, input: ProcessInput): Promise<ProcessDetails> {
  const question = await asking(lineage, input.at);
  const { moment, at } = question;
  const { nodes, store } = lineage;
  const { node } = await locate(lineage, input.node);
  if (nodes.role(node) === 'dataset')
    throw new Problem('bad_input', `${nodes.name(node)} is a dataset, not a process.`);

  const parameters = { process: node, at, limit: input.limit + 1, version: moment.version };
  const [attributes, runs] = await Promise.all([
    attributesOf(question, node),
    queryAll(store.engine, statement('queries/process-runs'), parameters, runRow),
  ]);
  const holding = moment.spans
    .filter((span) => span.process_id === node || moment.links[span.link_id].target_id === node)
    .map((span) => moment.links[span.link_id]);
  return {
    ...stampOf(question),
    process: refOf(nodes, node),
    workspace: workspaceOf(nodes, node) || null,
    owner: attributes.get('owner') ?? null,
    comment: attributes.get('comment') ?? null,
    deleted: attributes.get('deleted') === 'true',
    url: processLink(nodes, node),
    ...readsAndWrites(nodes, holding),
    runs: runs.slice(0, input.limit).map((run) => ({
      id: run.run_id,
      state: run.state,
      started: formatTime(run.started),
      ended: run.state === 'running' ? null : formatTime(run.ended),
      url: runLink(nodes, node, run.run_id),
      ...readsAndWrites(
        nodes,
        run.links.map((id) => moment.links[id]),
        run.datasets,
      ),
    })),
    more_runs: runs.length > input.limit,
  };
}
