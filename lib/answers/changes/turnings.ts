import type { VisibleLineage } from '@/lib/access/gate';
import { addTo, groupBy } from '@/lib/model/multimap';
import { DAY, OPEN_END, type Instant } from '@/lib/model/time';

/** The links from one source into a dataset, just before a time and at it. */
export interface Turn {
  source: number;
  before: number[];
  after: number[];
}

export interface Flow {
  link: number;
  source: number;
  process: number;
  from: Instant;
  to: Instant;
}

export interface Turning {
  at: Instant;
  turns: Turn[];
}

const NO_FLOWS: Flow[] = [];

/** Gives the spans of the flows into a dataset from others; none if they all began together and still hold. */
export function flowsInto({
  nodes: { canonical },
  timeline: { links, spans },
}: VisibleLineage): (node: number) => Flow[] {
  const into = spans.groupedBy(canonical.length, (link) => canonical[links.target[link]]);
  const sourceOf = (span: number): number => canonical[links.source[spans.link[span]]];
  return (node) => {
    const own: number[] = [];
    let isSteady = true;
    for (const span of into(node)) {
      const link = spans.link[span];
      if (!links.isFlow(link) || links.isThroughView(link) || sourceOf(span) === node) continue;
      if (spans.from[span] >= spans.to[span]) continue;
      own.push(span);
      isSteady &&= spans.from[span] === spans.from[own[0]] && spans.to[span] === OPEN_END;
    }
    if (isSteady) return NO_FLOWS;
    return own.map((span) => ({
      link: spans.link[span],
      source: sourceOf(span),
      process: spans.process[span],
      from: spans.from[span],
      to: spans.to[span],
    }));
  };
}

/** The times at which those links changed. A dataset's first lineage is where the record starts, not a change. */
export function turningsOf(flows: Flow[]): Turning[] {
  const events = new Map<Instant, Flow[]>();
  for (const flow of flows) for (const time of [flow.from, flow.to]) addTo(events, time, flow);
  events.delete(OPEN_END);
  const times = [...events.keys()].sort((a, b) => a - b);
  const holding = new Map<number, Flow[]>();
  const writers = new Set<number>();
  const linksOf = (some: Flow[]): number[] => [...new Set(some.map(({ link }) => link))];
  return times.flatMap((at) => {
    const moved = events.get(at) ?? [];
    // Each of a dataset's writers has to run once before the record is whole.
    const isOpening = at < times[0] + DAY && moved.every(({ process }) => !writers.has(process));
    const turns = [...groupBy(moved, ({ source }) => source)].map(([source, own]) => {
      const before = holding.get(source) ?? [];
      const after = [...before, ...own].filter(({ to }) => to > at);
      holding.set(source, after);
      return { source, before: linksOf(before), after: linksOf(after) };
    });
    for (const { process } of moved) writers.add(process);
    return isOpening ? [] : { at, turns };
  });
}
