import { z } from 'zod';
import type { VisibleLineage } from '@/lib/access/gate';
import { Problem } from '@/lib/model/errors';
import { RUNS_KEPT } from '@/lib/model/retention';
import { formatTime } from '@/lib/model/time';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { asking, stampOf, type Asking } from './asking';
import { attributesOf } from './attributes';
import { hiddenGap, refOf, refsOf, workspaceOf } from './describe';
import { prunedGap } from './horizon';
import { locate } from './locate';
import { widgetsOf } from './metrics/widgets';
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

interface Touched {
  reads: number[];
  writes: number[];
}

function touchedBy(
  { lineage: { nodes }, moment }: Asking,
  links: number[],
  alsoRead: number[] = [],
): Touched {
  const sources = links
    .filter((link) => moment.source(link) !== moment.target(link))
    .map((link) => moment.source(link));
  return {
    reads: [...sources, ...alsoRead.map((dataset) => moment.canonical[dataset])],
    writes: links.map((link) => moment.target(link)).filter((node) => nodes.role(node) === 'dataset'),
  };
}

/** What a job, pipeline or dashboard reads and writes: now, and run by run. */
export async function processDetails(viewed: VisibleLineage, input: ProcessInput): Promise<ProcessDetails> {
  const question = await asking(viewed, input.at);
  const { lineage, moment, at } = question;
  const { nodes, store } = lineage;
  const { node, gaps: unread } = await locate(lineage, input.node);
  if (nodes.role(node) === 'dataset')
    throw new Problem('bad_input', `${nodes.name(node)} is a dataset, not a process.`);

  const parameters = {
    process: node,
    at,
    limit: input.limit + 1,
    version: moment.version,
  };
  const [attributes, runs, { widgets, gaps }] = await Promise.all([
    attributesOf(question, node),
    queryAll(store, statement('queries/process-runs'), parameters, runRow),
    widgetsOf(question, node),
  ]);
  const whole = runs.filter((run, place) => place < RUNS_KEPT || run.started >= (lineage.head.cut ?? 0));
  const listed = whole.slice(0, input.limit);
  const lacksRuns = listed.length < Math.min(input.limit, runs.length);
  const now = touchedBy(question, moment.linksOf(node));
  const byRun = listed.map((run) => touchedBy(question, run.links, run.datasets));
  const named = ({ reads, writes }: Touched): Pick<ProcessDetails, 'reads' | 'writes'> => ({
    reads: refsOf(nodes, reads),
    writes: refsOf(nodes, writes),
  });
  return {
    ...stampOf(question, [
      ...unread,
      ...gaps,
      ...(lacksRuns ? prunedGap(lineage, -Infinity, 'Further runs') : []),
      ...hiddenGap(nodes, ...[now, ...byRun].flatMap(({ reads, writes }) => [reads, writes])),
    ]),
    process: refOf(nodes, node),
    workspace: workspaceOf(nodes, node) || null,
    owner: attributes.get('owner') ?? null,
    comment: attributes.get('comment') ?? null,
    deleted: attributes.get('deleted') === 'true',
    url: processLink(nodes, node),
    ...named(now),
    runs: listed.map((run, index) => ({
      id: run.run_id,
      state: run.state,
      started: formatTime(run.started),
      ended: run.state === 'running' ? null : formatTime(run.ended),
      url: runLink(nodes, node, run.run_id),
      ...named(byRun[index]),
    })),
    more_runs: !lacksRuns && runs.length > input.limit,
    widgets,
  };
}
