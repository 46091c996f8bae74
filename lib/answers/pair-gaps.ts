import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Moment } from '@/lib/graph/moment';
import type { Direction } from '@/lib/model/kinds';
import { counted } from '@/lib/model/wording';
import type { Gap } from './shapes/common';

const EXAMPLES = 20;

type Wording = (count: number) => string;

/** Gaps that count links or nodes, and name the first few. Each method gives none for an empty list. */
export class PairGaps {
  constructor(
    private readonly nodes: VisibleNodes,
    private readonly moment: Moment,
    private readonly direction: Direction,
  ) {}

  /** `ends` gives a source and a target, or -1 for an end that there is not. */
  private gapOf(
    kind: Gap['kind'],
    items: number[],
    ends: (item: number) => number[],
    message: Wording,
  ): Gap[] {
    if (items.length === 0) return [];
    // A pair of nodes is one number, which sorts by their names. 0 stands for no node.
    const { ids, rank } = this.nodes.inOrder();
    const base = ids.length + 1;
    const placeOf = (node: number): number => (node < 0 ? 0 : rank[node] + 1);
    const nameAt = (place: number): string | null => (place === 0 ? null : this.nodes.name(ids[place - 1]));
    const distinct = new Float64Array(items)
      .map((item) => {
        const [source, target] = ends(item);
        return placeOf(source) * base + placeOf(target);
      })
      .sort()
      .filter((pair, index, sorted) => pair !== sorted[index - 1]);
    const examples = Array.from(distinct.subarray(0, EXAMPLES), (pair) => ({
      source: nameAt(Math.floor(pair / base)),
      target: nameAt(pair % base),
    }));
    return [{ kind, message: message(distinct.length), count: distinct.length, examples }];
  }

  ofLinks(kind: Gap['kind'], links: number[], message: Wording): Gap[] {
    return this.gapOf(kind, links, (link) => [this.moment.source(link), this.moment.target(link)], message);
  }

  ofNodes(kind: Gap['kind'], nodes: number[], message: Wording): Gap[] {
    return this.gapOf(kind, nodes, (node) => (this.direction === 'down' ? [-1, node] : [node, -1]), message);
  }

  unpaired(processes: number[]): Gap[] {
    return this.ofNodes(
      'unpaired_run',
      processes,
      (count) => `Not followed: ${counted(count, 'job')} whose runs do not say which input fed which output.`,
    );
  }

  gone(datasets: number[]): Gap[] {
    return this.ofNodes(
      'gone',
      datasets,
      (count) => `Left out: ${counted(count, 'dropped dataset')} with nothing live beyond.`,
    );
  }
}
