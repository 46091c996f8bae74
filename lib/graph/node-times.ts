/** Ascending times for each node. There are millions of them, so they are kept as arrays. */
import { DAY } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';

export const NO_TIMES: Float64Array = new Float64Array(0);

/** From rows of a node, a UTC day and the milliseconds into it. */
export async function readNodeTimes(rows: AsyncIterable<Int32Array[]>): Promise<Map<number, Float64Array>> {
  const chunks: Int32Array[][] = [];
  const unfilled: number[] = [];
  for await (const chunk of rows) {
    chunks.push(chunk);
    for (const node of chunk[0]) {
      while (unfilled.length <= node) unfilled.push(0);
      unfilled[node]++;
    }
    await pause();
  }
  const times = unfilled.map((count) => (count === 0 ? NO_TIMES : new Float64Array(count)));
  for (const [nodes, days, timesOfDay] of chunks) {
    for (let row = 0; row < nodes.length; row++)
      times[nodes[row]][--unfilled[nodes[row]]] = days[row] * DAY + timesOfDay[row];
    await pause();
  }
  const byNode = new Map<number, Float64Array>();
  for (const [node, own] of times.entries()) {
    if (own.length === 0) continue;
    byNode.set(node, own.sort());
    await pause();
  }
  return byNode;
}

export function joinedTimes(lists: Float64Array[]): Float64Array {
  const filled = lists.filter(({ length }) => length > 0);
  if (filled.length <= 1) return filled[0] ?? NO_TIMES;
  const all = new Float64Array(filled.reduce((sum, { length }) => sum + length, 0));
  filled.reduce((start, times) => (all.set(times, start), start + times.length), 0);
  return all.sort();
}
