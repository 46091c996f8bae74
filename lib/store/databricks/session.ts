import { type DBSQLClient, thrift } from '@databricks/sql';
import type IDBSQLSession from '@databricks/sql/dist/contracts/IDBSQLSession';
import type IOperation from '@databricks/sql/dist/contracts/IOperation';
import pRetry from 'p-retry';
import { quoteIdentifier } from '@/lib/model/names';
import type { Columns } from '@/lib/model/system-tables';
import type { Parameters, Row, StageSource, Statement, WriteSession } from '@/lib/store/engine';
import { statement } from '@/lib/store/statements';
import { debug } from './connection';
import { explain, isBusy, isConflict, isExpiredSession } from './failures';
import { localRows } from './local-rows';
import type { WarehouseSettings } from './settings';
import { typedColumns } from './typed-columns';
import { type Query, uploads } from './upload';
import { bind, withInstants } from './values';

const { TTypeId } = thrift.TCLIService_types;

/** About six minutes in all: a classic warehouse takes four to start. */
const RETRIES = { retries: 30, minTimeout: 100, maxTimeout: 15_000, randomize: true };

/** Tidying up after a statement or session must not hide how it went; the warehouse expires what is left. */
export const ignore = (): void => undefined;

/** A session in the store's schema, opened on first use and again when it has expired. Statements may overlap. */
export class WarehouseSession implements WriteSession {
  private opened: Promise<IDBSQLSession> | undefined;

  constructor(
    protected readonly client: DBSQLClient,
    protected readonly settings: WarehouseSettings,
  ) {}

  async run(query: Statement, parameters: Parameters = {}): Promise<void> {
    const operation = await this.execute(query, parameters);
    await operation.close().catch(ignore);
  }

  async *rows(query: Statement, parameters: Parameters = {}): AsyncGenerator<Row[]> {
    const operation = await this.execute(query, parameters);
    try {
      const timeColumns = ((await operation.getSchema())?.columns ?? [])
        .filter(({ typeDesc }) => typeDesc.types[0].primitiveEntry?.type === TTypeId.TIMESTAMP_TYPE)
        .map(({ columnName }) => columnName);
      do {
        const chunk = (await operation.fetchChunk({ disableBuffering: true })) as Row[];
        if (chunk.length > 0) yield withInstants(chunk, timeColumns);
      } while (await operation.hasMoreRows());
    } catch (failure) {
      throw explain(failure, query.name, this.settings);
    } finally {
      await operation.close().catch(ignore);
    }
  }

  async *integers(query: Statement, parameters?: Parameters): AsyncGenerator<Int32Array[]> {
    for await (const chunk of this.rows(query, parameters)) {
      yield Object.keys(chunk[0]).map((column) => Int32Array.from(chunk, (row) => row[column] as number));
    }
  }

  async append(table: string, columns: Columns, rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    for await (const upload of uploads(columns, [rows])) await this.insert(table, upload);
  }

  async stage(table: string, columns: Columns, source: StageSource): Promise<void> {
    if ('statement' in source) {
      return this.replace(table, columns, { text: source.statement.text, parameters: source.parameters });
    }
    let first = true;
    for await (const upload of uploads(
      columns,
      'rows' in source ? source.rows : localRows(source.fileQuery),
    )) {
      await (first ? this.replace(table, columns, upload) : this.insert(table, upload));
      first = false;
    }
  }

  /** Also cancels whatever the session is still running. */
  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.then((session) => session.close()).catch(ignore);
  }

  private insert(table: string, { text, parameters }: Query): Promise<void> {
    return this.run(
      statement('databricks/append', { table: quoteIdentifier(table), query: text }),
      parameters,
    );
  }

  private replace(table: string, columns: Columns, { text, parameters }: Query): Promise<void> {
    const splices = {
      table: quoteIdentifier(table),
      columns: typedColumns(columns, quoteIdentifier),
      query: text,
    };
    return this.run(statement('databricks/stage', splices), parameters);
  }

  /** Runs a statement to its end. It is sent again only when it is certain to have changed nothing. */
  private async execute(query: Statement, parameters: Parameters): Promise<IOperation> {
    const options = { namedParameters: bind(query.text, parameters), useCloudFetch: false };
    let retry = false;
    const attempt = async (attemptNumber: number): Promise<IOperation> => {
      const opening = (this.opened ??= this.open());
      let session: IDBSQLSession | undefined;
      let operation: IOperation | undefined;
      try {
        session = await opening;
        const sentAt = performance.now();
        operation = await session.executeStatement(query.text, options);
        await operation.finished();
        debug('%s took %i ms', query.name, performance.now() - sentAt);
        return operation;
      } catch (failure) {
        const expired = isExpiredSession(failure);
        if ((expired || !session) && this.opened === opening) this.opened = undefined;
        retry = isConflict(failure) || (!operation && (isBusy(failure) || (expired && attemptNumber < 3)));
        await operation?.close().catch(ignore);
        throw explain(failure, query.name, this.settings);
      }
    };
    return pRetry(attempt, { ...RETRIES, shouldRetry: () => retry });
  }

  private open(): Promise<IDBSQLSession> {
    return this.client.openSession({
      initialCatalog: this.settings.schema?.catalog,
      initialSchema: this.settings.schema?.name,
      configuration: { timezone: 'UTC', ansi_mode: 'true' },
    });
  }
}
