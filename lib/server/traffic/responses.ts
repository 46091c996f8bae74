import type { ServerResponse } from 'node:http';
import { once } from 'node:events';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from '@/lib/answers/shapes/common';
import { Problem, type ProblemCode } from '@/lib/model/errors';
import type { Visit } from './visit';

const STATUS: Record<ProblemCode, number> = {
  bad_input: 400,
  signed_out: 401,
  forbidden: 403,
  unknown_name: 404,
  too_slow: 408,
  ambiguous_name: 409,
  conflict: 409,
  too_large: 413,
  too_many: 429,
  missing_grant: 502,
  store_busy: 503,
  store_too_new: 503,
  warehouse_starting: 503,
  unavailable: 503,
};

/** In seconds, with 429 and 503. */
const RETRY_AFTER = '5';
/** How long a sender that was refused may go on sending. */
const LINGER = 5000;

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | AsyncIterable<string>;
}

const JSON_HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };

const MEDIA_TYPES: Record<string, string> = {
  '.csv': 'text/csv; charset=utf-8',
  '.json': 'application/json',
  '.sql': 'text/plain; charset=utf-8',
  '.md': 'text/markdown; charset=utf-8',
};

type WholeReply = Reply & { body: string };

export function json(value: unknown, status = 200): WholeReply {
  const isPassing = status === STATUS.too_many || status === STATUS.unavailable;
  const headers = isPassing ? { ...JSON_HEADERS, 'retry-after': RETRY_AFTER } : JSON_HEADERS;
  return { status, headers, body: JSON.stringify(value) };
}

/** Only a `Problem` has words that are meant for the caller. */
export function failureOf(error: unknown, request_id?: string): Failure {
  const { code, message, suggestions } =
    error instanceof Problem
      ? error
      : {
          code: 'internal',
          message: `Headwater failed to answer. The server's log has the cause${request_id ? `, under ${request_id}` : ''}.`,
          suggestions: [],
        };
  return { error: { code, message, suggestions, request_id } };
}

export function failed(error: unknown, request_id?: string): WholeReply {
  return json(failureOf(error, request_id), error instanceof Problem ? STATUS[error.code] : 500);
}

/** Waits for the first piece, so that bad input is still refused with a status. */
export async function streamed(pieces: AsyncIterable<string>, fileName?: string): Promise<Reply> {
  const rest = pieces[Symbol.asyncIterator]();
  const first = await rest.next();
  async function* body(): AsyncIterable<string> {
    if (!first.done) yield first.value;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  const asFile = fileName && {
    'content-type': MEDIA_TYPES[path.extname(fileName)],
    'content-disposition': `attachment; filename="${fileName}"`,
  };
  return { status: 200, headers: { ...JSON_HEADERS, ...asFile }, body: body() };
}

/** A reader that keeps up never makes a stream wait, which would keep every other request waiting instead. */
async function* inTurns(pieces: AsyncIterable<string>): AsyncIterable<string> {
  for await (const piece of pieces) {
    yield piece;
    await setImmediate();
  }
}

/**
 * What is left of a refused body is not worth reading. But closing on it resets the connection, and a client that
 * sends all before it reads would never see why, so it is thrown away for a while.
 */
async function refuseMidway(response: ServerResponse, { status, headers, body }: WholeReply): Promise<void> {
  response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body), connection: 'close' });
  response.write(body);
  const { req: request } = response;
  const ended = [once(request.resume(), 'end'), once(response, 'close'), sleep(LINGER, null, { ref: false })];
  await Promise.race(ended).catch(() => undefined);
  response.end();
}

export async function send(response: ServerResponse, { status, headers, body }: Reply): Promise<void> {
  if (typeof body !== 'string') return pipeline(inTurns(body), response.writeHead(status, headers));
  if (response.headersSent) {
    // After lines of progress, the status is only for the log and the metrics.
    response.statusCode = status;
    return void response.end(`${body}\n`);
  }
  const { complete, headers: asked } = response.req;
  const isSending = !complete && ('content-length' in asked || 'transfer-encoding' in asked);
  if (isSending && status >= 400) return refuseMidway(response, { status, headers, body });
  response.writeHead(status, headers).end(body);
}

export async function refuse(visit: Visit, error: unknown): Promise<void> {
  if (visit.gone.aborted) return;
  visit.problem = error instanceof Problem ? error.code : 'internal';
  return send(visit.response, failed(error, visit.id));
}
