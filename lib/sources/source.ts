/** What a format of another system gives an import. Each is a folder here, and a line in `sources.ts`. */
import type { Facts, Flow, Write } from '@/lib/model/facts';
import type { Origin } from '@/lib/model/kinds';
import type { Instant } from '@/lib/model/time';
import type { SchemaColumn, SqlLineage, SqlOptions, SqlTables } from '@/lib/sql-lineage/lineage';
import type { Head } from './files/text';
import type { InputFile } from './files/walk';
import { datasetFlow } from './mappings';
import type { SqlDefaults } from './sql/defaults';

export interface SourceFile extends Head {
  input: InputFile;
  /** The names in it, if it is a zip archive; none if that is damaged, which reading it will report. */
  entries?: string[];
}

export interface Context {
  /** `--as-of`, or the time of the import. */
  at: Instant;
  /** Set where `at` was given, and so outweighs a date in the file. */
  isDated?: boolean;
  defaults: SqlDefaults;
  /** By `nodeKey`: as the store has them, or as this import has stated them so far. */
  schemasOf(datasets: string[]): Promise<Record<string, SchemaColumn[]>>;
  /** The stored `definition` attribute of a node at a time, and its next few values, oldest first. */
  definitionsOf(node: string, at: Instant): Promise<{ at: Instant; value: string }[]>;
  /** These two run in a worker thread. */
  readSql(text: string, options: SqlOptions): Promise<SqlLineage>;
  tablesIn(text: string, options: SqlOptions): Promise<SqlTables>;
  progress(message: string): void;
}

/** A part of what a file says. A large file gives many, so that none has to hold it all. */
export interface Reading {
  input: InputFile;
  /** Jobs, models, entities or rows. */
  records: number;
  facts: Partial<Facts>;
  /** What could not be read: a sentence each, which says where. */
  unread: string[];
  /** Why the file gives less than may be expected of it, though no lineage is missing. */
  skipped?: string;
}

export interface Source {
  format: string;
  recognises(file: SourceFile): boolean;
  /** Takes all the files of one import, since they may depend on each other. Throws through `inFile`. */
  read(files: SourceFile[], context: Context): AsyncIterable<Reading>;
}

/** One version of all that a process or consumer is defined to do. It ends what earlier versions said. */
export function definitionWrite(process: string, flows: Flow[], at: Instant, origin: Origin = 'code'): Write {
  return {
    origin,
    scope: process,
    process,
    key: String(at),
    revision: 0,
    runId: null,
    firstSeen: at,
    lastSeen: at,
    replaces: true,
    flows: flows.length > 0 ? flows : [datasetFlow('write', null, process)],
  };
}
