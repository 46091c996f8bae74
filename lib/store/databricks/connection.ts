import { readFile } from 'node:fs/promises';
import { debuglog } from 'node:util';
import { DBSQLClient, LogLevel } from '@databricks/sql';
import { messageOf, Problem } from '@/lib/model/errors';
import type { WarehouseSettings } from './settings';

/** Prints under `NODE_DEBUG=databricks`. */
export const debug = debuglog('databricks');

async function readCertificates(file: string): Promise<Buffer> {
  try {
    return await readFile(file);
  } catch (error) {
    throw new Problem('bad_input', `HEADWATER_CA_FILE cannot be read: ${messageOf(error)}`);
  }
}

/** Sends nothing: the first request opens a session. */
export async function connect({
  host,
  port,
  path,
  credentials,
  caFile,
}: WarehouseSettings): Promise<DBSQLClient> {
  // The driver's own logger prints to standard output and takes over the process's uncaught exceptions.
  const client = new DBSQLClient({
    logger: { log: (level, message) => level !== LogLevel.debug && debug('%s', message) },
  });
  await client.connect({
    host,
    port,
    path,
    userAgentEntry: 'Headwater',
    telemetryEnabled: false,
    customCaCert: caFile === undefined ? undefined : await readCertificates(caFile),
    ...('token' in credentials
      ? { token: credentials.token }
      : {
          authType: 'databricks-oauth',
          oauthClientId: credentials.clientId,
          oauthClientSecret: credentials.clientSecret,
          useDatabricksOAuthInAzure: true,
        }),
  });
  return client;
}
