import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Adjacency } from './adjacency';

test('edges added in any batches, while nodes grow, are all found from their near end', () => {
  const batch = fc.array(fc.tuple(fc.nat(9), fc.nat(9)), { maxLength: 60, size: 'max' });
  const property = fc.property(fc.array(batch, { maxLength: 8 }), (batches) => {
    let adjacency = Adjacency.EMPTY;
    const added: string[] = [];
    batches.forEach((pairs, round) => {
      // Later batches are smaller, so that some stay in the recent layer.
      const edges = pairs.slice(0, 60 >> round).map(([near, far]) => [near + round, far, added.push('') - 1]);
      for (const [near, far, link] of edges) added[link] = `${near}>${far}`;
      const [near, far, links] = [0, 1, 2].map((at) => Int32Array.from(edges, (edge) => edge[at]));
      adjacency = adjacency.with([{ near, far, links }], 10 + round);
    });
    const found: string[] = [];
    const holds = new Uint8Array(added.length).fill(1);
    let visits = 0;
    for (let node = 0; node < 20; node++) {
      adjacency.forEach(node, holds, (far, link) => {
        found[link] = `${node}>${far}`;
        visits++;
      });
    }
    expect([found, visits]).toEqual([added, added.length]);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
