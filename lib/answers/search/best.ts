import type { VisibleLineage } from '@/lib/access/gate';
import type { SearchedText } from '@/lib/answers/shapes/search';
import type { Place } from '@/lib/graph/reach';
import { compareNames } from '@/lib/model/names';

/** A table or job comes before a column that matches as well, and whatever is gone comes last. */
export const NODE_BONUS = 10;
export const GONE_PENALTY = 1000;

export interface Hit extends Place {
  score: number;
  /** Where it is not the name that matches. */
  passage?: { in: SearchedText; text: string };
}

export const placeKey = ({ node, column }: Place): string => `${node} ${column}`;

/** Keeps the best few of very many, each place once, without sorting them all. */
export class Best {
  private hits: Hit[] = [];
  private worst: Hit | undefined;
  private readonly rank: Int32Array;

  constructor(
    private readonly lineage: VisibleLineage,
    private readonly size: number,
  ) {
    this.rank = lineage.nodes.inOrder().rank;
  }

  /** Whether a hit could be among the best, which is cheaper to ask than to make it. */
  admits(score: number, node: number): boolean {
    const { worst, rank } = this;
    return !worst || score > worst.score || (score === worst.score && rank[node] <= rank[worst.node]);
  }

  add(hit: Hit): void {
    if (this.hits.push(hit) >= 4 * this.size) this.trim();
  }

  trim(): Hit[] {
    const { rank, lineage } = this;
    const keyOf = ({ column }: Hit): string => (column === null ? '' : lineage.columns.key(column));
    const met = new Set<string>();
    this.hits = this.hits
      .sort(
        (a, b) =>
          b.score - a.score ||
          rank[a.node] - rank[b.node] ||
          compareNames(keyOf(a), keyOf(b)) ||
          compareNames(a.passage?.text ?? '', b.passage?.text ?? ''),
      )
      .filter((hit) => !met.has(placeKey(hit)) && met.add(placeKey(hit)))
      .slice(0, this.size);
    this.worst = this.hits[this.size - 1];
    return this.hits;
  }
}
