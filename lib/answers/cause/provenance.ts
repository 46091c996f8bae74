import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { refOf, rootOf } from '@/lib/answers/describe';
import { prunedGap, stubGap } from '@/lib/answers/horizon';
import type { ProducingWrite, Provenance, ProvenanceInput } from '@/lib/answers/shapes/cause';
import { runLink, statementLink } from '@/lib/answers/workspace-links';
import type { Span } from '@/lib/graph/spans';
import type { RunState } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { formatTime, type Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { climb } from './climb';
import { lastWrites, runStatesOf, type LastWrite } from './last-writes';
import type { Paths } from './paths';
import { subjectOf } from './wording';
import { isStored, writingSpans } from './writers';

/** A node on the way to the root, with the one that it fed and the link between them. */
interface Stage {
  node: number;
  depth: number;
  fed?: { stage: Stage; link: number };
  readAt: Instant;
  writes: LastWrite[];
  /** Which write it had, or one between it and the root, is lost to pruning. */
  isPruned?: boolean;
}

/** Nearest first. A node's first hit comes after that of the node it fed. */
function stagesOf({ at }: Asking, paths: Paths): Stage[] {
  const { touched, firstHit } = paths.upstream;
  const stages = new Map<number, Stage>();
  for (const node of touched) {
    const next = paths.onwards(firstHit(node));
    const stage = next && stages.get(next.node);
    const fed = stage && { stage, link: next.link };
    stages.set(node, { node, depth: stage ? stage.depth + 1 : 0, fed, readAt: at, writes: [] });
  }
  return [...stages.values()].sort((a, b) => a.depth - b.depth);
}

/** When a process that reads it last wrote what it fed; through a view, when that was read. */
function readAtOf({ moment }: Asking, { node, fed, readAt }: Stage): Instant {
  if (!fed) return readAt;
  // Which of several such links the walk took first depends on their ids.
  const isAlike = ({ link_id: link }: Span): boolean =>
    moment.source(link) === node && moment.links.kind(link) === moment.links.kind(fed.link);
  const readers = fed.stage.writes.filter(({ spans }) => spans.some(isAlike));
  return readers.length > 0 ? Math.max(...readers.map(({ written }) => written)) : fed.stage.readAt;
}

/** Fills in some stages and those between them and the root, a level at a time: each says when the next was read. */
async function findWrites(question: Asking, paths: Paths, listed: Stage[]): Promise<void> {
  const needed = new Set(listed);
  for (const { fed } of needed) if (fed) needed.add(fed.stage);
  const crossed = new Set(paths.upstream.crossed);
  for (const [, level] of [...groupBy([...needed], ({ depth }) => depth)].sort(([a], [b]) => a - b)) {
    for (const stage of level) stage.readAt = readAtOf(question, stage);
    const wanted = level
      .filter(({ node }) => isStored(question.lineage.nodes, node))
      .flatMap(({ node: dataset, readAt }) => {
        const spans = writingSpans(question, dataset, (link) => crossed.has(link)).map((span) =>
          question.moment.spans.at(span),
        );
        const byProcess = [...groupBy(spans, (span) => span.process_id)];
        return byProcess.map(([process, own]) => ({ dataset, process, spans: own, readAt }));
      });
    const found = groupBy(await lastWrites(question, wanted), ({ dataset }) => dataset);
    for (const stage of level) {
      const writes = found.get(stage.node) ?? [];
      stage.isPruned = writes.some(({ stands_for_many }) => stands_for_many) || stage.fed?.stage.isPruned;
      stage.writes = stage.isPruned ? [] : writes;
    }
  }
}

function describeWrite(nodes: VisibleNodes, write: LastWrite, state: RunState | null): ProducingWrite {
  const { process, dataset, run_id: run, statement_id: id } = write;
  const isTold = nodes.isShown(process) && nodes.isShown(dataset);
  return {
    process: refOf(nodes, process),
    written: formatTime(write.written),
    run: isTold && run ? { id: run, state, url: runLink(nodes, process, run) } : null,
    statement: isTold && id ? { id, url: statementLink(nodes, process, id) } : null,
  };
}

/** The run that wrote a root as it was at a time, the runs that wrote what that one read, and so on up. */
export async function provenance(viewed: VisibleLineage, input: ProvenanceInput): Promise<Provenance> {
  const question = await asking(viewed, input.at);
  const { nodes } = question.lineage;
  const { rank } = nodes.inOrder();
  const climbed = await climb(question, input.node);
  const stages = stagesOf(question, climbed.paths).filter(({ node }) => nodes.role(node) === 'dataset');
  const listed = stages.slice(input.offset, input.offset + input.limit);
  await findWrites(question, climbed.paths, listed);
  const writes = listed.flatMap((stage) => stage.writes);
  const stateOf = await runStatesOf(question, writes);
  const root = rootOf(question, climbed.root);
  const sources = stages.filter(({ fed }) => fed).length;
  const subject = subjectOf(nodes, climbed.root, root);
  return {
    ...stampOf(question, [
      ...climbed.gaps(writes.map(({ process }) => process)),
      ...(listed.some(({ isPruned }) => isPruned)
        ? prunedGap(question.lineage, -Infinity, 'Some writes')
        : []),
      ...stubGap(question.lineage, writes),
    ]),
    root,
    summary:
      sources === 0
        ? `No sources of ${subject} are recorded.`
        : `${subject} was made from ${counted(sources, 'dataset')}.`,
    total: stages.length,
    datasets: listed.map((stage) => ({
      dataset: refOf(nodes, stage.node),
      fed: stage.fed ? refOf(nodes, stage.fed.stage.node) : null,
      depth: stage.depth,
      as_of: formatTime(stage.readAt),
      writes: stage.writes
        .sort((a, b) => b.written - a.written || rank[a.process] - rank[b.process])
        .map((write) => describeWrite(nodes, write, stateOf(write))),
    })),
  };
}
