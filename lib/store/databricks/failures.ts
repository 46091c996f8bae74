import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import type { WarehouseSettings } from './settings';

/** What the driver throws. Its `StatusError` is no `Error`; HTTP failures have a status, network ones a type. */
const thrown = z
  .object({
    message: z.string().default(''),
    statusCode: z.number().optional(),
    type: z.unknown().optional(),
  })
  .catch(({ value }) => ({ message: String(value) }));

export function isExpiredSession(failure: unknown): boolean {
  return /Invalid SessionHandle/i.test(thrown.parse(failure).message);
}

/** Whether the statement is known to have changed nothing, and may well succeed if it is sent again. */
export function isConflict(failure: unknown): boolean {
  return /\[DELTA_(CONCURRENT_\w+|METADATA_CHANGED|PROTOCOL_CHANGED)[\].]/.test(
    thrown.parse(failure).message,
  );
}

/** Whether the request was turned away unread, as it is while a warehouse starts. */
export function isBusy(failure: unknown): boolean {
  const { statusCode } = thrown.parse(failure);
  return statusCode === 429 || statusCode === 503;
}

/** The driver's failure as an `Error`, and as a `Problem` where the cause is the user's to mend. */
export function explain(failure: unknown, statementName: string, settings: WarehouseSettings): Error {
  const { message, statusCode, type } = thrown.parse(failure);
  const { host, path, credentials, schema } = settings;
  if (statusCode === 401 || statusCode === 403) {
    const names = 'token' in credentials ? 'DATABRICKS_TOKEN' : 'DATABRICKS_CLIENT_ID and its secret';
    return new Problem(
      'forbidden',
      `${host} refused the credentials (HTTP ${statusCode}). Check ${names}, and that they have CAN USE on the warehouse.`,
    );
  }
  if (statusCode === 404) {
    return new Problem('bad_input', `${host} has no warehouse at ${path}. Check DATABRICKS_WAREHOUSE_ID.`);
  }
  if (isBusy(failure)) {
    return new Problem(
      'warehouse_starting',
      `The warehouse is starting or busy (HTTP ${statusCode}). Try again soon.`,
    );
  }
  if (statusCode !== undefined || type === 'system' || type === 'request-timeout') {
    return new Problem('unavailable', `Could not reach the warehouse at ${host}: ${message}`);
  }
  if (
    schema &&
    /\[(SCHEMA_NOT_FOUND|NO_SUCH_CATALOG_EXCEPTION)\]/.test(message) &&
    message.includes(schema.name)
  ) {
    return new Problem(
      'bad_input',
      `HEADWATER_SCHEMA names ${schema.catalog}.${schema.name}, which does not exist or is not granted. Create it first.`,
    );
  }
  return new Error(`${statementName}: ${message}`, { cause: failure });
}
