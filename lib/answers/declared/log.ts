/** What is stored of declarations beside their edges. Not masked: `declaredBy` says what may be shown. */
import { z } from 'zod';
import { type DeclaredFile, declaredFile } from '@/lib/model/declared';
import { groupBy } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import { packedLists } from '@/lib/store/packed';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import type { Asking } from '@/lib/answers/asking';
import { type Revision, revisionRow } from '@/lib/answers/shapes/declared';

const attributeRow = z.object({
  node_id: z.number(),
  name: z.string(),
  value: z.string(),
  as_of: z.number(),
  version: z.number(),
});
type AttributeRow = z.infer<typeof attributeRow>;

/** Oldest first. */
export async function attributeHistory(
  store: Reader,
  version: number,
  wanted: string[],
  node = -1,
): Promise<AttributeRow[]> {
  const found: AttributeRow[][] = [];
  for (const names of packedLists(wanted))
    found.push(await queryAll(store, statement('queries/declared'), { names, version, node }, attributeRow));
  return found.flat().sort((a, b) => a.as_of - b.as_of || a.version - b.version);
}

export type Dated<Value> = Value & { at: Instant };

interface DeclaredLog {
  revisions: Map<number, Dated<Revision>[]>;
  /** A version that differs from the last only in its edges has no entry. */
  files: Map<number, Dated<DeclaredFile & { version: number }>[]>;
}

export function declaredLog({ lineage, moment: { version } }: Asking): Promise<DeclaredLog> {
  return lineage.shared(`declared ${version}`, async (store) => {
    const rows = await attributeHistory(store, version, ['declaration', 'declared_file']);
    const byNode = <Value>(name: string, read: (row: AttributeRow) => Value): Map<number, Dated<Value>[]> => {
      const groups = groupBy(
        rows.filter((row) => row.name === name),
        (row) => row.node_id,
      );
      return new Map(
        Array.from(groups, ([node, own]) => [node, own.map((row) => ({ ...read(row), at: row.as_of }))]),
      );
    };
    return {
      revisions: byNode('declaration', ({ value }) => revisionRow.parse(JSON.parse(value))),
      files: byNode('declared_file', (row) => ({
        ...declaredFile.parse(JSON.parse(row.value)),
        version: row.version,
      })),
    };
  });
}
