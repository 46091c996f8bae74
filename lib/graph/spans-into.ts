import { EDGE_KINDS, type EdgeKind } from '@/lib/model/kinds';
import { Adjacency, edgeList } from './adjacency';
import type { Moment } from './moment';
import type { Span } from './spans';

type LinksByKind = Record<EdgeKind, Adjacency>;

const grouped = new WeakMap<Moment, (node: number) => Int32Array>();
const byKind = new WeakMap<Moment, LinksByKind>();

/** The positions of a moment's spans that end at a node: a dataset's writes and flows, or a reader's reads. */
export function spansInto(moment: Moment, node: number): Int32Array {
  let into = grouped.get(moment);
  if (!into) {
    into = moment.spans.groupedBy(moment.canonical.length, (link) => moment.target(link));
    grouped.set(moment, into);
  }
  return into(node);
}

function linksUp(moment: Moment, kind: EdgeKind): Adjacency {
  const links = moment.spans.link;
  const edges = { ...edgeList(links.length), links };
  for (let edge = 0; edge < links.length; edge++) {
    edges.near[edge] = moment.links.kind(links[edge]) === kind ? moment.target(links[edge]) : -1;
    edges.far[edge] = moment.source(links[edge]);
  }
  return Adjacency.EMPTY.with([edges], moment.canonical.length);
}

/** From each node to its sources, for each kind of link. A link comes once for each process that states it. */
export function linksInto(moment: Moment): LinksByKind {
  const known =
    byKind.get(moment) ??
    (Object.fromEntries(EDGE_KINDS.map((kind) => [kind, linksUp(moment, kind)])) as LinksByKind);
  byKind.set(moment, known);
  return known;
}

/** One for each process that states the link. */
export function spansOf({ spans, firstSpan, nextSpan }: Moment, link: number): Span[] {
  const found: Span[] = [];
  for (let span = firstSpan[link]; span >= 0; span = nextSpan[span]) found.push(spans.at(span));
  return found;
}
