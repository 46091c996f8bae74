import { expect } from 'vitest';
import type { Write } from '@/lib/model/facts';
import type { Fact } from '@/test/support/export-files';
import type { Lakehouse } from '@/test/support/lakehouse';
import { march, showNodes } from '@/test/support/notation';
import type { SystemRow } from '@/test/support/system-rows';

/** The dates of the two imports, and so of their listings and declarations. */
export const FIRST_IMPORT = march(10, 0);
export const THIRD_IMPORT = march(20, 0);

/** Facts, by the batch that brings them, and what must then be true. */
export interface Case {
  title: string;
  /** Imported as files. */
  first?: Fact[][];
  /** Staged as a sync stages them, so a listing here has its own time and may be incomplete. */
  second?: SystemRow[][];
  /** Definitions of other systems' jobs, which come in the second batch too. */
  defined?: Write[];
  /** A steward's decision, made before the third batch. Each is a small batch of its own, so keep them few. */
  decided?: object;
  /** Imported as files, from the same paths as the first. */
  third?: Fact[][];
  /** Every edge that holds now. */
  edges?: string[];
  /** Every edge that held at the end of a day of March. */
  edgesOn?: Record<number, string[]>;
  /** Every node that a trace reaches now, by its root. */
  down?: Record<string, string[]>;
  up?: Record<string, string[]>;
  check?(lakehouse: Lakehouse): Promise<void>;
  /** Worth its time through the recursive CTE on a warehouse too. On DuckDB every case goes both ways. */
  recursive?: true;
}

export async function verify(expected: Case, lakehouse: Lakehouse): Promise<void> {
  expect.hasAssertions();
  if (expected.edges) expect(await lakehouse.edges(), 'edges now').toEqual(expected.edges.toSorted());
  for (const [day, edges] of Object.entries(expected.edgesOn ?? {})) {
    expect(await lakehouse.edges(march(Number(day), 23)), `edges on ${day} March`).toEqual(edges.toSorted());
  }
  for (const direction of ['down', 'up'] as const) {
    for (const [root, nodes] of Object.entries(expected[direction] ?? {})) {
      expect(showNodes(await lakehouse.trace(direction, root)), `${direction} from ${root}`).toEqual(
        nodes.toSorted(),
      );
    }
  }
  await expected.check?.(lakehouse);
}
