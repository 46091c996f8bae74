import { messageOf, Problem } from '@/lib/model/errors';
import { SYSTEM_TABLES, type SystemTable } from '@/lib/model/system-tables';
import type { Instant } from '@/lib/model/time';
import type { WarehouseSettings } from '@/lib/store/databricks/settings';
import type { Parameters, Row, StageSource } from '@/lib/store/engine';
import { recordSourceStatus, type SourceStatus } from '@/lib/store/source-status';
import { statement } from '@/lib/store/statements';
import type { Store, Transaction } from '@/lib/store/store';
import type { BatchReport, TableSource } from '@/lib/sync/batch';
import { fold } from '@/lib/sync/fold';
import { readStoredSql } from '@/lib/sync/sql/read-stored';
import { splitHistory } from '@/lib/sync/sql/statement-texts';
import { isKept } from './left-out';
import { SyncMemory } from './memory';
import type { Rereading } from './rereading';
import { noteRowLags } from './row-lags';
import type { SourceCatalog, SyncSettings } from './settings';
import { Source } from './source';
import { costOf, SOURCE_TABLES, type TableName } from './source-tables';

export interface SyncOptions {
  /** With either end, the sync is a replay of that range, and the next ordinary one goes on where it would have. */
  from?: Instant;
  to?: Instant;
  /** With a range: which parts of it are read, and who hears of each. Without this, all of it is read. */
  rereading?: Rereading;
  /** The Workflows job reads the system tables, so this pass does only what SQL cannot, and the faster signals. */
  besideJob?: boolean;
  /** Lists the catalogs even if that was done within the hour. */
  relist?: boolean;
  /** With it, the pass looks for changed tables, and leaves out what the last one did for it. */
  memory?: SyncMemory;
  /** Where dashboards and recent statements are read from. */
  workspace?: WarehouseSettings;
  progress?: (message: string) => void;
  /** Stops the sync before its next batch. */
  signal?: AbortSignal;
}

export const isRanged = ({ from, to }: SyncOptions): boolean => (from ?? to) !== undefined;

/** Queries on the source whose rows, together, are one staged table. */
export interface Reading {
  stage: SystemTable;
  queries: string[];
  parameters: Parameters;
}

export function readingText({ stage, queries }: Reading): string {
  const columns = Object.keys(SYSTEM_TABLES[stage]).join(', ');
  return statement('sync/source/select', { columns, relation: `(${queries.join(' UNION ALL ')})` }).text;
}

/** One pass over one source: what it has folded, and what it has learnt of each table. */
export class Pass {
  readonly batches: BatchReport[] = [];
  readonly memory: SyncMemory;
  /** Whether a status that it saved says something else than the one before. */
  hasNewMessages = false;

  constructor(
    readonly store: Store,
    readonly source: Source,
    readonly settings: SyncSettings,
    readonly options: SyncOptions,
    private readonly earlier: readonly SourceStatus[],
    readonly failures: unknown[] = [],
    private readonly unsaved = new Map<string, SourceStatus>(),
  ) {
    this.memory = options.memory ?? new SyncMemory();
  }

  /** A pass over another place, whose failures and notes are kept with this one's. */
  beside(place: SourceCatalog): Pass {
    const { store, settings, options, earlier, failures, unsaved } = this;
    return new Pass(
      store,
      new Source(this.source.engine, place),
      settings,
      options,
      earlier,
      failures,
      unsaved,
    );
  }

  /** The parameters of `@is_kept`, and the catalogs included. */
  get filters(): Parameters {
    const { included, excluded, storeSchema } = this.settings;
    return { included: included.join('/'), excluded: excluded.join('/'), store_schema: storeSchema ?? '' };
  }

  /** As it stood before this pass. */
  statusOf(table: TableName): SourceStatus | undefined {
    return this.statusOfSource(this.source.nameOf(table));
  }

  statusOfSource(name: string): SourceStatus | undefined {
    return this.earlier.find(({ source }) => source === name);
  }

  /** A query for each of the tables that can be read. The others are gaps, or if required, a failure. */
  async probe(tables: TableName[]): Promise<Map<TableName, string>> {
    const outcomes = await Promise.allSettled(
      tables.map((table) => this.memory.probed(this.source.nameOf(table), () => this.source.probe(table))),
    );
    const readable = new Map<TableName, string>();
    for (const [at, table] of tables.entries()) {
      const outcome = outcomes[at];
      if (outcome.status === 'rejected') {
        // Without a table that helps to read the others, they would be misread.
        if (!SOURCE_TABLES[table].cost) throw outcome.reason;
        if (SOURCE_TABLES[table].bestEffort) this.doWithout(table, outcome.reason);
        else this.fail([table], outcome.reason);
      } else if (!(outcome.value instanceof Problem)) readable.set(table, outcome.value);
      else if (SOURCE_TABLES[table].required) this.fail([table], outcome.value);
      else if (SOURCE_TABLES[table].cost) this.noteGap(table, outcome.value.message);
    }
    return readable;
  }

  /** `inBatch` lands with the rows, or not at all. With `ahead`, they are in memory before the writer's turn is taken. */
  async fold(
    readings: Reading[],
    inBatch?: (transaction: Transaction) => Promise<void>,
    { ahead = false } = {},
  ): Promise<void> {
    this.options.signal?.throwIfAborted();
    const systemTables = Object.fromEntries(
      readings.map((reading) => [reading.stage, this.sourceOf(reading)]),
    );
    for (const source of ahead ? Object.values(systemTables) : []) {
      if (!('rows' in source)) continue;
      const chunks: Row[][] = [];
      for await (const chunk of source.rows) chunks.push(chunk);
      source.rows = chunks;
    }
    const stages = readings.map(({ stage }) => stage);
    this.batches.push(
      await this.store.write(async (transaction) => {
        const report = await fold(transaction, { systemTables, live: true });
        await inBatch?.(transaction);
        // A pass reads all of them up to the same time.
        await noteRowLags(transaction, stages, this.statusOf('table_lineage'));
        return report;
      }),
    );
  }

  /** A failure holds up no lineage, and the next sync goes on where it stopped. */
  async readStoredSql(): Promise<void> {
    if (this.batches.length === 0 && this.memory.hasReadSql) return;
    try {
      this.batches.push(...(await readStoredSql(this.store, this.options)));
      this.memory.hasReadSql = true;
    } catch (error) {
      this.fail(['history'], error);
    }
  }

  noteRead(tables: Iterable<TableName>, until: Instant | null): void {
    for (const table of tables) this.note(table, 'ok', null, until);
  }

  noteGap(table: TableName, message: string): void {
    this.note(table, 'missing', message, null);
  }

  fail(tables: Iterable<TableName>, error: unknown): void {
    if (this.options.signal?.aborted) throw error;
    this.failures.push(error);
    // The work log has it. A table's status tells of the present.
    if (this.options.rereading) return;
    for (const table of tables) this.note(table, 'failing', messageOf(error), null);
  }

  /** As `fail`, for a table that is read as far as it can be: the sync still succeeds. */
  doWithout(table: TableName, error: unknown): void {
    if (this.options.signal?.aborted) throw error;
    const message = `${this.source.nameOf(table)} cannot be read, so ${costOf(table)}: ${messageOf(error)}`;
    this.note(table, 'failing', message, null);
  }

  /** For a source that is no table. */
  noteSource(
    source: string,
    state: SourceStatus['state'],
    message: string | null,
    until: Instant | null = null,
  ): void {
    this.unsaved.set(source, { source, state, message, checked_at: Date.now(), read_until: until });
  }

  async saveNotes(): Promise<void> {
    const statuses = [...this.unsaved.values()];
    this.unsaved.clear();
    this.hasNewMessages ||= statuses.some(
      ({ source, message }) => this.statusOfSource(source)?.message !== message,
    );
    if (statuses.length > 0) await recordSourceStatus(this.store.engine, statuses);
  }

  /** Rows stay in the engine where it is also the store's, and otherwise stream across. */
  private sourceOf(reading: Reading): TableSource {
    const { engine } = this.source;
    const { stage, parameters } = reading;
    const name = `sync/source: ${stage}`;
    const staged = (text: string): StageSource =>
      engine === this.store.engine
        ? { statement: { name, text }, parameters }
        : { rows: engine.rows({ name, text }, parameters) };
    if (stage !== 'query_history') return staged(readingText(reading));
    const { keyed, texts } = splitHistory(readingText(reading));
    return {
      ...staged(keyed),
      texts: {
        since: (earliest) => engine.rows({ name, text: texts(earliest) }, parameters),
        keeps: (table) => isKept(this.settings, table),
      },
    };
  }

  private note(
    table: TableName,
    state: SourceStatus['state'],
    message: string | null,
    until: Instant | null,
  ): void {
    this.noteSource(this.source.nameOf(table), state, message, until);
  }
}
