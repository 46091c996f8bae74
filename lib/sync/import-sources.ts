/** The files of other systems in an import, each read by its source. */
import type { Facts, SchemaColumn as StatedColumn } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { nodeKey } from '@/lib/model/names';
import type { InputFile } from '@/lib/sources/files/walk';
import type { Context, Reading, Source, SourceFile } from '@/lib/sources/source';
import { SOURCES } from '@/lib/sources/sources';
import type { SchemaColumn } from '@/lib/sql-lineage/lineage';
import { inWorker } from '@/lib/sql-reader/pool';
import type { Offered } from './import-file';
import type { ImportSchemas } from './import-schemas';

export interface Recognised {
  source: Source;
  file: SourceFile;
}

export interface ReadSources {
  parts: Partial<Facts>[];
  files: Map<InputFile, Pick<Reading, 'records' | 'unread'>>;
}

function schemasIn(columns: StatedColumn[]): [string, SchemaColumn[]][] {
  return Array.from(
    groupBy(columns, ({ dataset }) => nodeKey(dataset)),
    ([key, own]) => [key, own.map(({ column, type }) => ({ name: column, type: type ?? undefined }))],
  );
}

export async function readSources(
  recognised: Recognised[],
  known: ImportSchemas,
  given: Pick<Context, 'at' | 'defaults' | 'progress'>,
  admit?: (file: Offered) => void,
): Promise<ReadSources> {
  const stated = new Map<string, SchemaColumn[]>();
  const contextOf = ({ input }: SourceFile): Context => ({
    ...given,
    async schemasOf(datasets) {
      admit?.({ input, format: 'schemas', names: datasets });
      const { schemas, listed } = await known.of(datasets);
      for (const key of datasets.map(nodeKey)) {
        const columns = stated.get(key);
        if (columns && !listed.has(key)) schemas[key] = columns;
      }
      return schemas;
    },
    readSql: (text, options) => inWorker('readSql', text, options),
    tablesIn: (text, options) => inWorker('tablesIn', text, options),
  });
  const read: ReadSources = { parts: [], files: new Map() };
  for (const source of SOURCES) {
    const files = recognised.flatMap((each) => (each.source === source ? [each.file] : []));
    if (files.length === 0) continue;
    for await (const { input, records, facts, unread } of source.read(files, contextOf(files[0]))) {
      admit?.({ input, format: 'reading', facts });
      const tally = read.files.get(input) ?? { records: 0, unread: [] };
      tally.records += records;
      for (const sentence of unread) tally.unread.push(sentence);
      read.files.set(input, tally);
      read.parts.push(facts);
      for (const [key, columns] of schemasIn(facts.columns ?? [])) stated.set(key, columns);
    }
  }
  return read;
}

/** The batch's version lets an edited definition replace what it said under the same date. */
export function sourceFacts({ parts }: ReadSources, revision: number): Partial<Facts>[] {
  return parts.map(({ writes = [], ...rest }) => ({
    ...rest,
    writes: writes.map((write) => (write.scope === write.process ? { ...write, revision } : write)),
  }));
}
