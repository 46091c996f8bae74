import { z } from 'zod';
import { nodeKey } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { queryAll, type Reader } from './query';
import { statement } from './statements';

const definitionRow = z.object({ as_of: z.number(), value: z.string() });

/** A node's `definition` attribute at a time, and its next few values, oldest first. It is not masked. */
export async function readDefinitions(
  store: Reader,
  version: number,
  node: string,
  at: Instant,
): Promise<{ at: Instant; value: string }[]> {
  const parameters = { name: nodeKey(node), at, version };
  const rows = await queryAll(store, statement('queries/definitions'), parameters, definitionRow);
  return rows.map(({ as_of, value }) => ({ at: as_of, value }));
}
