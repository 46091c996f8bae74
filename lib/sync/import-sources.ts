/** The files of other systems in an import, each read by its source. */
import { deserialize, serialize } from 'node:v8';
import type { Facts, SchemaColumn as StatedColumn } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { nodeKey } from '@/lib/model/names';
import { pause } from '@/lib/model/turns';
import { formatCount } from '@/lib/model/wording';
import type { InputFile } from '@/lib/sources/files/walk';
import type { Context, Reading, SourceFile } from '@/lib/sources/source';
import { SOURCES } from '@/lib/sources/sources';
import type { SchemaColumn } from '@/lib/sql-lineage/lineage';
import { inWorker } from '@/lib/sql-reader/pool';
import type { Offered, Recognised } from './import-file';
import type { ImportSchemas } from './import-schemas';
import type { Spool } from './spool';

/** Of one file. The rest are counted. */
const MAX_UNREAD = 10_000;

export interface ReadSources {
  /** Where each reading's facts are in the spool. */
  places: number[];
  files: Map<InputFile, Pick<Reading, 'records' | 'unread' | 'skipped'>>;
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
  spool: Spool,
  given: Pick<Context, 'at' | 'isDated' | 'defaults' | 'progress'>,
  admit?: (file: Offered) => void,
): Promise<ReadSources> {
  /** Where the spool has the last schema that a reading gave each dataset. */
  const stated = new Map<string, number>();
  const contextOf = ({ input }: SourceFile): Context => ({
    ...given,
    async schemasOf(datasets) {
      admit?.({ input, format: 'schemas', names: datasets });
      const { schemas, listed } = await known.of(datasets);
      for (const key of datasets.map(nodeKey)) {
        const place = stated.get(key);
        if (place !== undefined && !listed.has(key)) schemas[key] = deserialize(spool.at(place));
      }
      return schemas;
    },
    definitionsOf(node, at) {
      admit?.({ input, format: 'schemas', names: [node] });
      return known.definitionsOf(node, at);
    },
    readSql: (text, options) => inWorker('readSql', text, options),
    tablesIn: (text, options) => inWorker('tablesIn', text, options),
  });
  const read: ReadSources = { places: [], files: new Map() };
  const tallies = new Map<
    InputFile,
    { records: number; unread: Set<string>; more: number; skipped?: string }
  >();
  for (const source of SOURCES) {
    const files = recognised.flatMap((each) => (each.source === source ? [each.file] : []));
    if (files.length === 0) continue;
    for await (const { input, records, facts, unread, skipped } of source.read(files, contextOf(files[0]))) {
      admit?.({ input, format: 'reading', facts });
      const tally = tallies.get(input) ?? { records: 0, unread: new Set(), more: 0 };
      tallies.set(input, tally);
      tally.records += records;
      tally.skipped ??= skipped;
      for (const sentence of unread) {
        if (tally.unread.size < MAX_UNREAD) tally.unread.add(structuredClone(sentence));
        else if (!tally.unread.has(sentence)) tally.more++;
      }
      // Unlike JSON, this keeps an array of flows that several writes share as one.
      read.places.push(spool.add(serialize(facts)));
      // A copy, since a name that was cut out of a text keeps all of that text alive.
      for (const [key, columns] of schemasIn(facts.columns ?? []))
        stated.set(structuredClone(key), spool.add(serialize(columns)));
    }
  }
  for (const [input, { records, unread, more, skipped }] of tallies) {
    if (more > 0) unread.add(`${formatCount(more)} more parts could not be read.`);
    read.files.set(input, { records, unread: [...unread], skipped });
  }
  return read;
}

/** The batch's version lets an edited definition replace what it said under the same date. */
export async function* sourceFacts(
  { places }: ReadSources,
  spool: Spool,
  revision: number,
): AsyncGenerator<Partial<Facts>> {
  for (const place of places) {
    const facts: Partial<Facts> = deserialize(spool.at(place));
    for (const write of facts.writes ?? []) if (write.scope === write.process) write.revision = revision;
    yield facts;
    await pause();
  }
}
