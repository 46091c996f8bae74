import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { stampOf } from '@/lib/answers/asking';
import { ownersOf } from '@/lib/answers/owners';
import type { Gap } from '@/lib/answers/shapes/common';
import { TROUBLED, type Failing, type FailingInput, type Troubled } from '@/lib/answers/shapes/quality';
import { foldCase } from '@/lib/model/names';
import { counted, inWords, formatCount } from '@/lib/model/wording';
import { badgeOf, judging, judgingGaps, statusOf, type Judging } from './judging';
import type { Outcomes } from './outcomes';
import { lasts, type Trouble } from './trouble';

const PHRASES: Record<Troubled, string> = { failed: 'failed', late: 'late', warned: 'with warnings' };

/** The visible processes whose latest result is a failure, the latest to fail first. */
export function failingProcesses(nodes: VisibleNodes, outcomes: Outcomes): Trouble[] {
  const { rank } = nodes.inOrder();
  return [...outcomes.failedRuns]
    .filter(([process]) => nodes.isShown(process))
    .map(([, runs]) => outcomes.failureOf(runs[runs.length - 1]))
    .filter(lasts)
    .sort((a, b) => b.began - a.began || rank[a.node] - rank[b.node]);
}

function summaryOf(total: Failing['total']): string {
  const troubled = TROUBLED.reduce((sum, status) => sum + total[status], 0);
  if (troubled === 0)
    return `No dataset is known to be in trouble: ${formatCount(total.passed)} passed, and nothing vouches for ${formatCount(total.unknown)}.`;
  const parts = TROUBLED.filter((status) => total[status] > 0).map(
    (status) => `${formatCount(total[status])} ${PHRASES[status]}`,
  );
  return `${counted(troubled, 'dataset')} ${troubled === 1 ? 'is' : 'are'} in trouble: ${inWords.format(parts)}.`;
}

export function untiedGap({ lineage, troubles }: Judging, processes: Iterable<number>): Gap[] {
  const shown = [...processes].filter((id) => troubles.findings.untied.has(id) && lineage.nodes.isShown(id));
  const { rank } = lineage.nodes.inOrder();
  const message = `Rows fail expectations that could not be tied to a table, in ${counted(shown.length, 'pipeline')}.`;
  const examples = shown
    .sort((a, b) => rank[a] - rank[b])
    .slice(0, 10)
    .map((id) => ({ source: lineage.nodes.name(id), target: null }));
  return shown.length === 0 ? [] : [{ kind: 'no_quality', message, count: shown.length, examples }];
}

/** What is in trouble, ranked by how much depends on it. */
export async function failing(lineage: VisibleLineage, input: FailingInput): Promise<Failing> {
  const question = await judging(lineage, input.at);
  const { troubles, upstream, moment } = question;
  const { nodes } = question.lineage;
  const ownerOf = await ownersOf(question);
  const total = { failed: 0, late: 0, warned: 0, unknown: 0, passed: 0 };
  for (const node of nodes.visible())
    if (nodes.role(node) === 'dataset' && !moment.gone[node]) total[statusOf(question, node)]++;

  const wanted = foldCase(input.filter?.trim() ?? '');
  const matches = (node: number): boolean =>
    wanted === '' ||
    foldCase(`${nodes.name(node)}\n${nodes.label(node)}\n${ownerOf(node) ?? ''}`).includes(wanted);
  const { rank } = nodes.inOrder();
  const ranked = [...upstream.dependants]
    .filter(([node]) => nodes.isShown(node) && matches(node))
    .map(([node, dependants]) => ({ node, dependants, status: troubles.lastingOf(node)[0].status }))
    .filter(({ status }) => status === (input.status ?? status))
    .sort(
      (a, b) =>
        b.dependants.datasets + b.dependants.consumers - a.dependants.datasets - a.dependants.consumers ||
        TROUBLED.indexOf(a.status) - TROUBLED.indexOf(b.status) ||
        rank[a.node] - rank[b.node],
    );
  const processes = failingProcesses(nodes, troubles.outcomes).filter(
    ({ node, status }) => matches(node) && status === (input.status ?? status),
  );
  return {
    ...stampOf(question, [
      ...untiedGap(question, troubles.findings.untied.keys()),
      ...judgingGaps(question, troubles),
    ]),
    summary: summaryOf(total),
    total,
    matched: ranked.length,
    datasets: ranked
      .slice(input.offset, input.offset + (input.limit ?? Infinity))
      .map(({ node, dependants }) => ({ ...badgeOf(question, node), owner: ownerOf(node), dependants })),
    total_processes: processes.length,
    processes: processes.slice(0, input.limit).map(({ node }) => badgeOf(question, node)),
  };
}
