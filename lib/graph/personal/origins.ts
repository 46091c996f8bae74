/** Only tables of Unity Catalog carry tags, so the systems that their personal data comes from lie upstream of any finding. */
import type { Moment } from '@/lib/graph/moment';
import { pause } from '@/lib/model/turns';
import type { Graph } from '@/lib/graph/walk';
import { isOutside } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { PASSES } from './bits';
import type { Holdings } from './holdings';

/** Further up, what goes into a marked column says little about its own sources. */
const MOST_HOPS = 4;
const FAR = MOST_HOPS + 1;
const NONE = new Set<number>();

/** An outside dataset that feeds a marked column or table of `target`. Both are canonical nodes. */
export interface Origin {
  source: number;
  target: number;
  className: string;
}

/** For each dataset, how many hops it lies below an outside one, up to `FAR`. */
function hopsFromOutside(moment: Moment, isOutsider: (node: number) => boolean): Uint8Array {
  const below = Uint8Array.from(moment.canonical, (node) => (isOutsider(node) ? 0 : FAR));
  const { adjacency, holds } = moment.datasetGraph('down');
  for (let hops = 0; hops < MOST_HOPS; hops++) {
    below.forEach((own, node) => {
      if (own === hops)
        adjacency.forEach(node, holds, (next) => (below[next] = Math.min(below[next], hops + 1)));
    });
  }
  return below;
}

async function trace(holdings: Holdings, { adjacency }: Graph, met?: Set<number>): Promise<Origin[]> {
  const { network, seeds } = holdings.audit;
  const { lineage, moment, holders, treatments } = network.basis;
  const isOutsider = (node: number): boolean => isOutside(lineage.nodes.kind(node));
  const below = hopsFromOutside(moment, isOutsider);
  /** Whether a search by column, so many hops up, can still come to an outside dataset. */
  const isNear = (holder: number, hops: number): boolean =>
    hops + below[holders.nodeOf[holder]] <= MOST_HOPS || holders.twinsOf(holder) !== undefined;
  const marked = seeds.filter(
    ({ holder, className, until }) =>
      until === Infinity && isNear(holder, 0) && holdings.has(holder, className),
  );

  const vague = new Map<number, number[]>();
  /** The outside datasets that feed its dataset in a way that names no column, or none that could be followed. */
  function vagueSources(holder: number): number[] {
    const node = holders.nodeOf[holder];
    const key = holders.isWhole(holder) ? -1 - node : node;
    const sources =
      vague.get(key) ??
      moment
        .linksAt(node, 'up')
        .filter(
          (link) => moment.links.kind(link) === 'table' || (key < 0 && moment.links.kind(link) === 'direct'),
        )
        .map((link) => moment.source(link))
        .filter((source) => isOutsider(source) && !holdings.has(holders.whole(source)));
    vague.set(key, sources);
    return sources;
  }

  const origins: Origin[] = [];
  for (const [className, ofClass] of groupBy(marked, (seed) => seed.className)) {
    const known = new Map<number, Set<number>>();
    /** The furthest on each path. A column that holds the class has its own flow, and ends the search. */
    const outsidersAbove = (holder: number, hops: number): Set<number> => {
      if (hops === MOST_HOPS || !isNear(holder, hops)) return NONE;
      const key = holder * MOST_HOPS + hops;
      const found = known.get(key) ?? new Set(vagueSources(holder));
      if (known.has(key)) return found;
      known.set(key, found);
      for (const column of holder < holders.columnCount ? (holders.twinsOf(holder) ?? [holder]) : []) {
        met?.add(column);
        adjacency.forEach(column, network.now, (source, link) => {
          if (source >= holders.columnCount || moment.links.kind(link) !== 'direct') return;
          const above = holders.canonical(source);
          if (!isNear(above, hops + 1) || holdings.has(above, className)) return;
          if ((treatments.passes(link, source, column) & network.admits(above)) === PASSES.nothing) return;
          const further = outsidersAbove(above, hops + 1);
          for (const node of further) found.add(node);
          if (further.size === 0 && isOutsider(moment.source(link))) found.add(moment.source(link));
        });
      }
      return found;
    };
    for (const { holder } of ofClass) {
      for (const source of outsidersAbove(holder, 0))
        origins.push({ source, target: holders.nodeOf[holder], className });
      await pause();
    }
  }
  return origins;
}

async function search(holdings: Holdings): Promise<Origin[]> {
  const { lineage, moment } = holdings.audit.network.basis;
  const graph = await lineage.columnGraph({
    met: async (partial) => {
      const met = new Set<number>();
      await trace(holdings, partial, met);
      return Int32Array.from(met);
    },
    direction: 'up',
    moment,
    maxDepth: MOST_HOPS,
    store: lineage.store.engine,
  });
  return trace(holdings, graph);
}

const kept = new WeakMap<Holdings, Promise<Origin[]>>();

/** The same for every viewer. */
export function originsOf(holdings: Holdings): Promise<Origin[]> {
  const origins = kept.get(holdings) ?? search(holdings);
  kept.set(holdings, origins);
  origins.catch(() => kept.delete(holdings));
  return origins;
}
