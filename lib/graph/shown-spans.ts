import type { Instant } from '@/lib/model/time';
import type { Nodes } from './nodes';
import type { Spans } from './spans';
import type { Timeline } from './timeline';
import { viewShortcuts } from './view-shortcuts';

/** The spans that hold at a time, less those that better evidence from the same process makes redundant. */
export function shownSpans(nodes: Nodes, { links, spans, unexplained }: Timeline, at: Instant): Spans {
  const { canonical } = nodes;
  const shown = new Uint8Array(spans.length);
  const targets = new Int32Array(spans.length);
  for (let span = 0; span < spans.length; span++) {
    const link = spans.link[span];
    const kind = links.kind(link);
    targets[span] = canonical[links.target[link]];
    const isLoop = canonical[links.source[link]] === targets[span];
    // Only `direct` edges may join a table to itself, and only between two of its columns.
    const isHidden = kind === 'listed' || (isLoop && kind !== 'direct' && links.isFlow(link));
    shown[span] = Number(!isHidden && spans.from[span] <= at && at < spans.to[span]);
  }
  for (const span of viewShortcuts(nodes, links, spans, at, (each) => shown[each] === 1)) shown[span] = 0;

  // The column edges of a statement with gaps are no better evidence: they may not be all.
  const flowOf = (link: number, process: number): string =>
    `${canonical[links.source[link]]} ${canonical[links.target[link]]} ${process}`;
  const inDoubt = new Set<string>();
  for (let span = 0; span < unexplained.length; span++) {
    if (unexplained.from[span] <= at && at < unexplained.to[span])
      inDoubt.add(flowOf(unexplained.link[span], unexplained.process[span]));
  }

  // For one source at a time: until when it fed each process, and its spans to each target as a chain.
  const outOf = spans.groupedBy(nodes.size, (link) => canonical[links.source[link]]);
  const fedUntil = new Float64Array(nodes.size).fill(-Infinity);
  const firstTo = new Int32Array(nodes.size).fill(-1);
  const next = new Int32Array(spans.length);
  /** By process, the last chain in which it had a span with columns. */
  const hadColumnsIn = new Int32Array(nodes.size).fill(-1);

  const isObserved = new Array<boolean | undefined>(nodes.size);

  function hideRedundant(chain: number): void {
    for (let span = chain; span >= 0; span = next[span])
      if (shown[span] && links.hasColumns(spans.link[span])) hadColumnsIn[spans.process[span]] = chain;
    for (let span = chain; span >= 0; span = next[span]) {
      const link = spans.link[span];
      const process = spans.process[span];
      if (links.hasColumns(link) || !links.edgeKind(link)) continue;
      const fedWrite = !links.isFlow(link) && spans.from[span] < fedUntil[process];
      const isExplained =
        hadColumnsIn[process] === chain && !(inDoubt.size > 0 && inDoubt.has(flowOf(link, process)));
      if ((fedWrite || isExplained) && (isObserved[process] ??= nodes.kind(process) !== 'declaration'))
        shown[span] = 0;
    }
  }

  for (let source = 0; source < nodes.size; source++) {
    const leaving = outOf(source);
    if (leaving.length < 2) continue;
    for (let place = 0; place < leaving.length; place++) {
      const span = leaving[place];
      next[span] = firstTo[targets[span]];
      firstTo[targets[span]] = span;
      if (links.isFlow(spans.link[span]) && spans.from[span] <= at)
        fedUntil[spans.process[span]] = Math.max(spans.to[span], fedUntil[spans.process[span]]);
    }
    for (let place = 0; place < leaving.length; place++) {
      hideRedundant(firstTo[targets[leaving[place]]]);
      firstTo[targets[leaving[place]]] = -1;
    }
    for (let place = 0; place < leaving.length; place++) fedUntil[spans.process[leaving[place]]] = -Infinity;
  }
  return spans.filter((span) => shown[span] === 1);
}
