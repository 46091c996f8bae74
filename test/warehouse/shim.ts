/** Lets the unmodified Databricks driver talk to open-source Spark: Thrift over HTTPS in, Thrift over TCP out. */
import { once } from 'node:events';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { thrift as hive } from '@databricks/sql';
import type * as Hive from '@databricks/sql/thrift/TCLIService_types';
import thrift from 'thrift';
import { quoteIdentifier } from '@/lib/model/names';
import { catalogApi, isCatalogPath } from '../support/catalog-api';
import { historyApi, isHistoryPath } from '../support/history-api';
import { isLakeviewPath, lakeviewApi } from '../support/lakeview';

const { TCLIService, TCLIService_types: types } = hive;

/** A warehouse's limits, so that a statement which would pass them fails here too. */
const MAX_PARAMETERS = 256;
const MAX_PARAMETER_CHARACTERS = 1_048_576;

type Call = <Response>(method: string, request: object) => Promise<Response>;

/** Spark answers one call at a time on a connection, so each call in flight has its own. */
function connectionPool(port: number): { call: Call; close(): void } {
  const all: thrift.Connection[] = [];
  const idle: thrift.Connection[] = [];
  const clients = new Map<thrift.Connection, Record<string, (request: object) => Promise<never>>>();
  return {
    async call(method, request) {
      let connection = idle.pop();
      if (!connection) {
        connection = thrift.createConnection('127.0.0.1', port, {});
        all.push(connection);
        clients.set(connection, thrift.createClient(TCLIService as never, connection));
      }
      const done = new AbortController();
      const lost = once(connection, 'close', done).then(() => Promise.reject(new Error('Spark has stopped')));
      const response = await Promise.race([clients.get(connection)![method](request), lost]);
      done.abort();
      idle.push(connection);
      return response;
    },
    close: () => all.forEach((connection) => connection.end()),
  };
}

export const literal = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

/** Spark's Thrift server knows no parameters, but its SQL can bind them. */
function withParameters(statement: string, parameters: Hive.TSparkParameter[]): string {
  const bindings = parameters.map(({ name, type, value }) => {
    const bound = type ? `CAST(${literal(value!.stringValue!)} AS ${type})` : 'NULL';
    return `${bound} AS ${quoteIdentifier(name!)}`;
  });
  return `EXECUTE IMMEDIATE ${literal(statement)} USING ${bindings.join(', ')}`;
}

/** The calls on which the two disagree. */
function translations(call: Call): Record<string, (request: never) => Promise<unknown>> {
  return {
    async OpenSession({ initialNamespace }: Hive.TOpenSessionReq) {
      const client_protocol = types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10;
      const opened = await call<Hive.TOpenSessionResp>(
        'OpenSession',
        new types.TOpenSessionReq({ client_protocol }),
      );
      // The driver drops parameters, silently, for any older server.
      opened.serverProtocolVersion = types.TProtocolVersion.SPARK_CLI_SERVICE_PROTOCOL_V8;
      if (initialNamespace?.schemaName) {
        const schema = [initialNamespace.catalogName!, initialNamespace.schemaName]
          .map(quoteIdentifier)
          .join('.');
        const use = new types.TExecuteStatementReq({
          sessionHandle: opened.sessionHandle!,
          statement: `USE ${schema}`,
        });
        opened.status = (await call<Hive.TExecuteStatementResp>('ExecuteStatement', use)).status;
      }
      return opened;
    },

    async ExecuteStatement({ sessionHandle, statement, parameters = [] }: Hive.TExecuteStatementReq) {
      const characters = parameters.reduce((sum, { value }) => sum + (value?.stringValue?.length ?? 0), 0);
      if (parameters.length > MAX_PARAMETERS || characters > MAX_PARAMETER_CHARACTERS) {
        throw new Error(
          `${parameters.length} parameters of ${characters} characters are more than a warehouse takes`,
        );
      }
      const bound = parameters.length > 0 ? withParameters(statement, parameters) : statement;
      return call(
        'ExecuteStatement',
        new types.TExecuteStatementReq({ sessionHandle, statement: bound, runAsync: true }),
      );
    },

    async GetOperationStatus(request: Hive.TGetOperationStatusReq) {
      const status = await call<Hive.TGetOperationStatusResp>('GetOperationStatus', request);
      status.displayMessage = status.errorMessage
        ?.split('\n\tat ', 1)[0]
        .replace(/^[\w.]+: Error running query: /, '');
      return status;
    },

    async GetResultSetMetadata(request: Hive.TGetResultSetMetadataReq) {
      const metadata = await call<Hive.TGetResultSetMetadataResp>('GetResultSetMetadata', request);
      metadata.resultFormat = types.TSparkRowSetType.COLUMN_BASED_SET;
      // Spark counts columns from 0 and the driver from 1.
      for (const column of metadata.schema?.columns ?? []) column.position++;
      return metadata;
    },
  };
}

/** One Thrift call. `forward` sends its request to Spark, and gives Spark's answer. */
export interface Exchange {
  method: string;
  request: Partial<Hive.TOpenSessionReq & Hive.TExecuteStatementReq>;
  token: string;
  response: ServerResponse;
  forward(): Promise<unknown>;
}

export interface ShimOptions {
  sparkPort: number;
  key: Buffer;
  cert: Buffer;
  path: string;
  answer(exchange: Exchange): Promise<unknown>;
  /** Gets every request for another path. */
  otherwise?: RequestListener;
}

/** Answers in HTTP in place of Thrift, and so never resolves. */
export function turnAway(response: ServerResponse, status: number, headers = {}): Promise<never> {
  response.writeHead(status, headers).end();
  return new Promise(() => {});
}

export async function startShim({ sparkPort, key, cert, path, answer, otherwise }: ShimOptions) {
  const pool = connectionPool(sparkPort);
  const translated = translations(pool.call);

  function processorFor({ headers }: IncomingMessage, response: ServerResponse) {
    const token = headers.authorization?.replace(/^Bearer /, '') ?? '';
    const handlerOf = (method: string) => (request: never) => {
      const forward = () => translated[method]?.(request) ?? pool.call(method, request);
      return answer({ method, request, token, response, forward });
    };
    return new TCLIService.Processor(
      new Proxy({}, { get: (_, method: string) => handlerOf(method) }) as never,
    );
  }

  const server = https.createServer({ key, cert }, async (request, response) => {
    if (isLakeviewPath(request.url)) return lakeviewApi({ dashboards: [] })(request, response);
    if (isCatalogPath(request.url)) return catalogApi({})(request, response);
    if (isHistoryPath(request.url)) return historyApi([])(request, response);
    if (request.url !== path) return otherwise ? otherwise(request, response) : response.writeHead(404).end();
    const reply = new thrift.TBufferedTransport(undefined, (bytes) => response.end(bytes));
    const receive = thrift.TBufferedTransport.receiver((input) => {
      processorFor(request, response).process(
        new thrift.TBinaryProtocol(input),
        new thrift.TBinaryProtocol(reply),
      );
    }, 0);
    await buffer(request)
      .then(receive)
      .catch(() => response.writeHead(400).end());
  });
  // A connection that the server closes for being idle would race with the driver's next request on it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    openConnections: promisify(server.getConnections.bind(server)),
    stop() {
      server.close().closeAllConnections();
      pool.close();
    },
  };
}
