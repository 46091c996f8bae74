/** A sync keeps a digest of what it stored as a node's `definition`, and so stores nothing twice. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { queryAll } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Store } from '@/lib/store/store';

const storedRow = z.object({ name: z.string(), value: z.string() });

export const digestOf = (...values: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 16);

/** Of the nodes under a prefix that a sync has stored and not ended, by name. Each is some digests. */
export async function storedFingerprints(store: Store, prefix: string): Promise<Map<string, string[]>> {
  const parameters = { prefix, version: (await store.head()).version };
  const rows = await queryAll(store.engine, statement('sync/source/fingerprints'), parameters, storedRow);
  return new Map(rows.map(({ name, value }) => [name, value.split(' ')]));
}
