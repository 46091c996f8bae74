/** The workspace's REST API, with the warehouse's credentials and certificates. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { setTimeout } from 'node:timers/promises';
import pRetry from 'p-retry';
import { MINUTE } from '@/lib/model/time';
import type { Connection } from './connection';
import type { WarehouseSettings } from './settings';

const MAX_BYTES = 32 * 1024 * 1024;
const RETRIES = { retries: 3, minTimeout: 200, randomize: true };
const MAX_PAUSE_SECONDS = 30;
const ABSENT = /"error_code"\s*:\s*"(?:ENDPOINT_NOT_FOUND|FEATURE_DISABLED)"/;

export interface RestResponse {
  headers: IncomingMessage['headers'];
  body: string;
}

/** It holds no text of the body, which may repeat what was sent. */
export class RestError extends Error {
  constructor(
    readonly status: number,
    readonly pauseSeconds = 0,
    /** Whether the workspace lacks what was asked for, or has it turned off. */
    readonly isAbsent = false,
  ) {
    super(`HTTP ${status}`);
  }
}

/** Whether asking again would change nothing until someone gives a right or turns a feature on. */
export function isRefused(error: unknown): boolean {
  return error instanceof RestError && (error.isAbsent || [401, 403].includes(error.status));
}

export type RestGet = (path: string, signal?: AbortSignal) => Promise<RestResponse>;

async function getOnce(connection: Connection, path: string, signal?: AbortSignal): Promise<RestResponse> {
  const { settings, agent } = connection;
  // No redirect is followed, so the token goes to no other host.
  const request = https.get({
    host: settings.host,
    port: settings.port,
    path,
    agent,
    headers: {
      authorization: await connection.authorization(),
      accept: 'application/json',
      'user-agent': 'Headwater',
    },
    signal: AbortSignal.any([AbortSignal.timeout(MINUTE), signal ?? []].flat()),
  });
  // An error after the response has begun also fails the reading of its body.
  request.on('error', () => undefined);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > MAX_BYTES) throw new RestError(413);
    chunks.push(chunk);
  }
  const { statusCode = 0, headers } = response;
  const body = Buffer.concat(chunks).toString();
  if (statusCode === 200) return { headers, body };
  throw new RestError(
    statusCode,
    Number(headers['retry-after']) || 0,
    statusCode === 404 || ABSENT.test(body),
  );
}

async function mayPass(error: Error, signal?: AbortSignal): Promise<boolean> {
  if (!(error instanceof RestError)) return 'code' in error && error.code === 'ECONNRESET';
  if (error.status !== 429 && error.status < 500) return false;
  await setTimeout(1000 * Math.min(error.pauseSeconds, MAX_PAUSE_SECONDS), undefined, { signal });
  return true;
}

function restOf(connection: Connection): RestGet {
  return (path, signal) =>
    pRetry(() => getOnce(connection, path, signal), {
      ...RETRIES,
      signal,
      shouldRetry: ({ error }) => mayPass(error, signal),
    });
}

export async function withRest<Result>(
  workspace: WarehouseSettings,
  work: (get: RestGet) => Promise<Result>,
): Promise<Result> {
  // The driver is slow to load.
  const connection = await (await import('./connection')).connect(workspace);
  return work(restOf(connection)).finally(() => connection.close());
}
