import { pause } from '@/lib/model/turns';
import type { Holders } from './holders';

const NONE = -1;
const EXPANSIONS_BETWEEN_PAUSES = 512;

/** Holders that wait to be expanded. Taken a node at a time in the order of the flows, most are expanded once. */
export class Worklist {
  /** A chain for each node. `next` is 0 for a holder that is not waiting, or else two more than its successor. */
  private readonly first: Int32Array;
  private readonly next: Int32Array;
  private readonly nodeOf: Int32Array;
  private waiting = 0;

  constructor(holders: Holders) {
    this.first = new Int32Array(holders.nodeCount).fill(NONE);
    this.next = new Int32Array(holders.size);
    this.nodeOf = holders.nodeOf;
  }

  add(holder: number): void {
    if (this.next[holder] !== 0) return;
    const node = this.nodeOf[holder];
    this.next[holder] = this.first[node] + 2;
    this.first[node] = holder;
    this.waiting++;
  }

  /** Until none waits. `order` has the nodes of a cycle together. */
  async drain(order: number[][], expand: (holder: number, node: number) => void): Promise<void> {
    const { first, next } = this;
    let expanded = 0;
    // Edges that have ended, and renames between datasets, may lead back in that order.
    while (this.waiting > 0) {
      for (const cycle of order) {
        for (let changed = true; changed;) {
          changed = false;
          for (const node of cycle) {
            for (let holder = first[node]; holder !== NONE; holder = first[node]) {
              first[node] = next[holder] - 2;
              next[holder] = 0;
              this.waiting--;
              changed = true;
              expand(holder, node);
              if (++expanded % EXPANSIONS_BETWEEN_PAUSES === 0) await pause();
            }
          }
        }
      }
    }
  }
}
