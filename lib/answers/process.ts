import { z } from 'zod';
import type { Lineage } from '@/lib/graph/lineage';
import { Problem } from '@/lib/model/errors';
import { formatTime } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { asking, stampOf, type Asking } from './asking';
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
  { lineage: { nodes }, moment }: Asking,
  links: number[],
  alsoRead: number[] = [],
): Pick<ProcessDetails, 'reads' | 'writes'> {
  const sources = links
    .filter((link) => moment.source(link) !== moment.target(link))
    .map((link) => moment.source(link));
  const targets = links.map((link) => moment.target(link)).filter((node) => nodes.role(node) === 'dataset');
  return {
    reads: refsOf(nodes, [...sources, ...alsoRead.map((dataset) => moment.canonical[dataset])]),
    writes: refsOf(nodes, targets),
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
  return {
    ...stampOf(question),
    process: refOf(nodes, node),
    workspace: workspaceOf(nodes, node) || null,
    owner: attributes.get('owner') ?? null,
    comment: attributes.get('comment') ?? null,
    deleted: attributes.get('deleted') === 'true',
    url: processLink(nodes, node),
    ...readsAndWrites(question, moment.linksOf(node)),
    runs: runs.slice(0, input.limit).map((run) => ({
      id: run.run_id,
      state: run.state,
      started: formatTime(run.started),
      ended: run.state === 'running' ? null : formatTime(run.ended),
      url: runLink(nodes, node, run.run_id),
      ...readsAndWrites(question, run.links, run.datasets),
    })),
    more_runs: runs.length > input.limit,
  };
}
