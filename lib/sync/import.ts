import { messageOf, Problem } from '@/lib/model/errors';
import type { Alias, Facts } from '@/lib/model/facts';
import type { Stitch } from '@/lib/model/stitch';
import type { Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { declaredFileFacts } from '@/lib/sources/declared/edges';
import { importAllowance } from '@/lib/sources/files/allowance';
import { MAX_RECORD } from '@/lib/sources/files/text';
import { inFile, listFiles, outside } from '@/lib/sources/files/walk';
import { dashboardFacts } from '@/lib/sources/lakeview/facts';
import type { SqlDefaults } from '@/lib/sources/sql/defaults';
import { FileReader } from '@/lib/store/duckdb/file-reader';
import type { Store, Transaction } from '@/lib/store/store';
import { totalOf, type BatchReport } from './batch';
import { fold } from './fold';
import { readDashboards, type ReadDashboard } from './import-dashboards';
import { ImportEvents } from './import-events';
import type { ExportFile } from './import-export';
import { readFile, type Offered, type ReadFile } from './import-file';
import { reportOn, requireSomething, type ImportReport } from './import-report';
import { ImportSchemas } from './import-schemas';
import { readSources, sourceFacts, type ReadSources } from './import-sources';
import { readSqlFiles, sqlFacts, type ReadSql } from './import-sql';
import { exportedTables, type ImportTime } from './import-tables';
import { oldFactsWarning } from './retention/old-facts';
import { Spool } from './spool';
import { readStoredSql } from './sql/read-stored';
import { keepingRefused } from './unread/events';

/** A smaller file is read too quickly to be worth a line of progress. */
const NOTABLE_BYTES = 16 * 1024 * 1024;

export interface ImportOptions {
  /** When listings were taken and declarations made. */
  asOf?: Instant;
  defaults?: SqlDefaults;
  progress?: (message: string) => void;
  /**
   * For uploaded files: the real path of the folder that stands for the root of the sender's disk. It is left
   * out of every path that is shown, and of the path by which a declared file is known.
   */
  under?: string;
  /** Throws, before anything is stored, if the sender may not import the file. */
  admit?: (file: Offered) => void;
  /** Likewise if these aliases and rules may not be added, whoever sends them. */
  admitAliases?: (aliases: Alias[], rules: Stitch[]) => Promise<void>;
  /** Lets them take a name from those who are granted it. */
  hide?: boolean;
  /** Who imports. */
  by?: string;
  /** For files from a browser, which have no real path: whose they are. */
  sender?: string;
  /** For a preview: the files are read against the store as ever, but stored in what this opens. */
  into?: () => Promise<Store>;
}

const exportsOf = (read: ReadFile[]): ExportFile[] =>
  read.flatMap((one) => (one.format === 'export' ? [one.file] : []));

/** All that an import has read, in memory or on disk. */
interface Read {
  reader: FileReader;
  spool: Spool;
  files: ReadFile[];
  events: ImportEvents;
  sql: ReadSql;
  dashboards: ReadDashboard[];
  sources: ReadSources;
}

/** The batch's version lets an edited file replace what it said under the same date. */
async function* factsOf(
  transaction: Transaction,
  { files, events, dashboards, sources, spool }: Read,
  code: Facts,
  at: Instant,
  by?: string,
): AsyncGenerator<Partial<Facts>> {
  const { version } = transaction;
  yield* events.take(transaction);
  for (const one of files) {
    if (one.format === 'declared_aliases') yield { aliases: one.records, stitches: one.rules };
    if (one.format === 'declared_edges')
      yield declaredFileFacts(one.input.identity, one.records, at, version, by);
  }
  yield code;
  yield dashboardFacts(dashboards, at, version);
  yield* sourceFacts(sources, spool, version);
}

async function storeFiles(
  store: Store,
  read: Read,
  time: ImportTime,
  by?: string,
): Promise<BatchReport & Pick<ImportReport, 'kept' | 'warning'>> {
  const { reader, files, sql } = read;
  const exported = exportsOf(files);
  const at = time.asOf ?? time.now;
  try {
    return await store.write(async (transaction) => {
      const { facts, kept } = await sqlFacts(transaction, transaction.version, sql, time);
      const report = await fold(transaction, {
        facts: factsOf(transaction, read, facts, at, by),
        systemTables: await exportedTables(transaction, exported, time),
      });
      return { kept, warning: await oldFactsWarning(transaction), ...report };
    });
  } catch (error) {
    // DuckDB does not always say which file has a damaged page.
    if (!(error instanceof Problem)) {
      for (const file of exported) await inFile(file.input.path, () => reader.scan(file));
    }
    throw error;
  }
}

const withScratch = <Result>(work: (reader: FileReader, spool: Spool) => Promise<Result>): Promise<Result> =>
  FileReader.use(MAX_RECORD, (reader) => Spool.use(reader.scratchFile(), (spool) => work(reader, spool)));

/** Imports the files at and under the paths as one batch: all of them, or nothing. */
export async function importPaths(
  store: Store,
  paths: string[],
  { asOf, defaults = {}, progress, under = '', admit, admitAliases, by, sender, into }: ImportOptions = {},
): Promise<ImportReport> {
  const inputs = await listFiles(paths, under, sender);
  const now = Date.now();
  return withScratch(async (reader, spool) => {
    reader.stopAt(store.engine.interrupted);
    progress?.(`Reading ${counted(inputs.length, 'file')}`);
    const read: ReadFile[] = [];
    const hold = importAllowance('declared rows, SQL and dashboards', 'Import them in parts.');
    const events = new ImportEvents(reader.session(), spool, progress);
    for (const input of inputs) {
      if (input.bytes >= NOTABLE_BYTES) progress?.(`Reading ${input.path}`);
      // What a steward may not import must not come in by a retry.
      const keptAs = admit || into ? undefined : input.path;
      const file = await keepingRefused(store.engine, keptAs, (refuse) =>
        inFile(input.path, () => readFile(reader, input, asOf ?? now, hold, events, refuse)),
      );
      store.engine.interrupted?.throwIfAborted();
      if (file.format !== 'sql' && file.format !== 'dashboard') admit?.(file);
      if (file.format === 'declared_aliases')
        await inFile(input.path, async () => admitAliases?.(file.records, file.rules));
      read.push(file);
    }
    const schemas = new ImportSchemas(store, reader, exportsOf(read), asOf ?? now);
    const texts = read.filter((one) => one.format === 'sql');
    const sql = await readSqlFiles(texts, schemas, defaults, (input, names) =>
      admit?.({ input, format: 'sql', names }),
    );
    const defined = read.filter((one) => one.format === 'dashboard');
    const dashboards = await readDashboards(defined, schemas, sql, defaults, admit);
    const sources = await readSources(
      read.filter((one) => one.format === 'source'),
      schemas,
      spool,
      {
        at: asOf ?? now,
        isDated: asOf !== undefined,
        defaults,
        progress: (message) => progress?.(message),
      },
      admit,
    );
    const report = reportOn(read, sql, dashboards, sources);
    requireSomething(
      paths.map((path) => outside(under, path)),
      report,
    );
    progress?.(into ? 'Trying them in a temporary store' : 'Storing');
    const target = (await into?.()) ?? store;
    const stored = await storeFiles(
      target,
      { reader, spool, files: read, events, sql, dashboards, sources },
      { asOf, now },
      by,
    );
    const readings = await readStoredSql(target, { progress }).catch((error: unknown) => {
      throw new Problem(
        'unavailable',
        `The files are stored, but the statements and views in the store are not all read: ${messageOf(error)}\nThe next import or sync goes on with them.`,
      );
    });
    return { ...report, ...stored, ...totalOf([stored, ...readings]) };
  });
}
