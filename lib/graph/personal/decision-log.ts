import { z } from 'zod';
import { VERDICTS } from '@/lib/model/personal';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Transaction } from '@/lib/store/store';
import { fingerprint } from './fingerprints';
import type { LineageGraph } from './lineage-graph';

const COLUMNS = {
  node_id: 'bigint',
  column_name: 'string',
  verdict: 'string',
  value: 'string',
  reason: 'string',
  fingerprint: 'string',
  actor: 'string',
  decided_at: 'bigint',
  version: 'bigint',
} as const;

const said = z.object({
  node_id: z.number(),
  value: z.string(),
  reason: z.string(),
  actor: z.string(),
  decided_at: z.number(),
  version: z.number(),
});
const columnEntry = said.extend({
  column_name: z.string(),
  verdict: z.enum([...VERDICTS, 'withdraw']),
  fingerprint: z.string().transform((text) => fingerprint.parse(JSON.parse(text))),
});
const datasetEntry = said.extend({ column_name: z.null(), verdict: z.enum(['purpose', 'legal_basis']) });
const entry = z.discriminatedUnion('verdict', [columnEntry, datasetEntry]);

export type ColumnEntry = z.output<typeof columnEntry>;
export type Entry = z.output<typeof entry>;
export type NewEntry = Omit<z.input<typeof entry>, 'decided_at' | 'version'> & { fingerprint?: string };

const known = new WeakMap<LineageGraph, { version: number; entries: Entry[] }>();

/** All that stewards had said by a version, oldest first. Only what is new since the last time is read. */
export async function decisionLog(lineage: LineageGraph, version: number, store: Reader): Promise<Entry[]> {
  const { version: since, entries } = known.get(lineage) ?? { version: 0, entries: [] };
  if (version <= since) return entries.filter((each) => each.version <= version);
  const added = await queryAll(store, statement('queries/personal/decisions'), { since, version }, entry);
  const all = entries.concat(added.sort((a, b) => a.version - b.version));
  known.set(lineage, { version, entries: all });
  return all;
}

export function appendEntries(batch: Transaction, entries: NewEntry[], decided_at: number): Promise<void> {
  const rows = entries.map((each) => ({ ...each, decided_at, version: batch.version }));
  return batch.append('decision', COLUMNS, rows);
}
