import type { Asking } from '@/lib/answers/asking';
import { NO_COLUMNS, readColumnPairs, type ColumnPair } from '@/lib/answers/column-pairs';
import { LINKS_PER_PAGE } from '@/lib/answers/edges';
import type { Side } from '@/lib/answers/sides';
import type { Moment } from '@/lib/graph/moment';
import { chunksOf } from '@/lib/model/chunks';
import { addTo, groupBy } from '@/lib/model/multimap';

const EDGE_CHANGES = ['removed', 'added'] as const;
export type EdgeChange = (typeof EDGE_CHANGES)[number];

/** The walks of the earlier time, in which edges may have been removed, and those of the later. */
export type Comparison = Record<EdgeChange, Side[]>;

/** The edges from one dataset to another that came, or that went: canonical column ids by link, each edge once. */
export interface ChangedPair {
  change: EdgeChange;
  source: number;
  target: number;
  pairs: Map<number, ColumnPair[]>;
  count: number;
}

/** Whether a walk went along an edge of a link that it crossed. */
function walkedBy({ reach, maxDepth }: Side): (pair: ColumnPair) => boolean {
  const { root, ids, levelEnds, direction } = reach;
  if (root.column === null) return () => true;
  const expanded = new Set(ids.subarray(0, maxDepth === 1 ? 0 : levelEnds[maxDepth - 2])).add(root.column);
  return ([source, target]) => source < 0 || expanded.has(direction === 'down' ? source : target);
}

function metBy({ reach: { crossed, moment, direction }, fringe }: Side): number[] {
  return [...crossed, ...fringe.tableOnly].filter(
    (link) => moment.links.edgeKind(link) && !moment.isDeadEnd(moment.far(link, direction), direction),
  );
}

/**
 * The edges that a walk of one time meets and that do not hold at the other, by target and then source. They are
 * read a few thousand links at a time, since around a hub there may be millions.
 */
export async function* changedEdges(question: Asking, walks: Comparison): AsyncIterable<ChangedPair> {
  const { nodes, twins, store } = question.lineage;
  const { moment } = question;
  const { links } = moment;
  const { rank } = nodes.inOrder();
  const endsOf = (link: number): number =>
    rank[moment.target(link)] * rank.length + rank[moment.source(link)];
  const otherTime = (change: EdgeChange): Moment =>
    walks[change === 'added' ? 'removed' : 'added'][0].reach.moment;

  const met = EDGE_CHANGES.flatMap((change) =>
    walks[change].flatMap((side) => {
      const [walked, { holds }] = [walkedBy(side), otherTime(change)];
      return metBy(side).flatMap((link) => (holds[link] ? [] : { change, link, walked }));
    }),
  );
  const byEnds = groupBy(met, ({ link }) => endsOf(link));
  const [then, now] = [otherTime('added'), otherTime('removed')];
  const beside = groupBy(
    links.where((link) => (then.holds[link] === 1 || now.holds[link] === 1) && byEnds.has(endsOf(link))),
    endsOf,
  );

  const order = [...byEnds.keys()].sort((a, b) => a - b);
  for (const page of chunksOf(order, LINKS_PER_PAGE)) {
    const wanted = page.flatMap((ends) => beside.get(ends) ?? []).filter((link) => links.hasColumns(link));
    const stored = await readColumnPairs(store, wanted);
    const pairsOf = (link: number): ColumnPair[] =>
      (stored.get(link) ?? NO_COLUMNS).map(([from, to]) => [twins.canonical(from), twins.canonical(to)]);
    // A column is read once, however many metrics it feeds.
    const keyOf = (link: number, [from, to]: ColumnPair): string =>
      `${links.kind(link)} ${from} ${links.isFlow(link) ? to : ''}`;

    for (const ends of page) {
      for (const [change, own] of groupBy(byEnds.get(ends) ?? [], (each) => each.change)) {
        const held = (beside.get(ends) ?? []).filter((link) => otherTime(change).holds[link]);
        const known = new Set(held.flatMap((link) => pairsOf(link).map((pair) => keyOf(link, pair))));
        const before = known.size;
        const pairs = new Map<number, ColumnPair[]>();
        for (const { link, walked } of own) {
          for (const pair of pairsOf(link)) {
            if ((pair[0] === pair[1] && pair[0] >= 0) || !walked(pair) || known.has(keyOf(link, pair)))
              continue;
            known.add(keyOf(link, pair));
            addTo(pairs, link, pair);
          }
        }
        const [source, target] = [moment.source(own[0].link), moment.target(own[0].link)];
        if (pairs.size > 0) yield { change, source, target, pairs, count: known.size - before };
      }
    }
  }
}
