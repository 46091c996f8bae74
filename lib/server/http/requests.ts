import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import { flagInput } from '@/lib/answers/shapes/common';
import { messageOf, Problem } from '@/lib/model/errors';
import { parseBoundedJson } from '@/lib/model/json';
import { parseTime, timeText } from '@/lib/model/time';
import type { Place } from '@/lib/server/traffic/lane';
import { MAX_JSON_BYTES, SENDING, SMALL_BODY_BYTES } from '@/lib/server/traffic/limits';
import { Visit } from '@/lib/server/traffic/visit';
import { defaultsOf, sqlFlags } from '@/lib/sources/sql/defaults';
import type { ImportOptions } from '@/lib/sync/import';

/** Of a body that is not events. The longest is a list of files to import. */
const MAX_OBJECT_VALUES = 200_000;

const instant = timeText.transform(parseTime).optional();

const importOptions = sqlFlags.extend({
  as_of: instant,
  hide: flagInput
    .default(false)
    .describe('Go on although an alias takes a name from those who are granted it'),
});
export const importQuery = importOptions.extend({
  path: z
    .preprocess((value) => [value ?? []].flat(), z.array(z.string()).min(1))
    .describe('What to import of the archive'),
  own: flagInput
    .default(false)
    .describe("Know the files by the caller as well as by their paths, so that they replace nobody else's"),
});
export const localImport = importOptions.extend({ paths: z.array(z.string()).min(1) });

export function importOptionsOf({ as_of, hide, ...flags }: z.output<typeof importOptions>): ImportOptions {
  return { asOf: as_of, hide, defaults: defaultsOf(flags) };
}

export const syncQuery = z.object({ from: instant, to: instant });

/** The query string, with a list for a parameter that is repeated. An empty parameter counts as left out. */
export function queryOf({ searchParams: query }: URL): Record<string, string | string[]> {
  return Object.fromEntries(
    [...new Set(query.keys())].flatMap((name) => {
      const values = query.getAll(name);
      // A schema's name is empty where a system has no schemas.
      if (values.join('') === '' && name !== 'schema' && name !== 'system') return [];
      return [[name, values.length > 1 ? values : values[0]]];
    }),
  );
}

function tooLarge(bytes: number): Problem {
  return new Problem('too_large', `The body is larger than the limit of ${bytes / 2 ** 20} MB.`);
}

function tooSlow(): never {
  const rate = `${SENDING.bytesPerSecond / 1024} KB a second`;
  throw new Problem('too_slow', `The body stopped coming, or came at less than ${rate}.`);
}

export async function* bodyOf(request: IncomingMessage, maxBytes: number): AsyncIterable<Uint8Array> {
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  // Destroying the request would take the refusal with it.
  const chunks: AsyncIterator<Buffer> = request.iterator({ destroyOnReturn: false });
  try {
    for (let bytes = 0, credit = SENDING.grace; ;) {
      const askedAt = performance.now();
      const next = await pTimeout(chunks.next(), { milliseconds: Math.max(credit, 1), fallback: tooSlow });
      if (next.done) return;
      if ((bytes += next.value.length) > maxBytes) throw tooLarge(maxBytes);
      const earned = (1000 * next.value.length) / SENDING.bytesPerSecond;
      credit = Math.min(credit - (performance.now() - askedAt) + earned, SENDING.longestPause);
      yield next.value;
    }
  } finally {
    // Not awaited: it comes after a chunk that may never come.
    void chunks.return?.();
  }
}

const unzip = (body: Buffer, maxOutputLength: number): Promise<Buffer> =>
  promisify(gunzip)(body, { maxOutputLength });

/** The whole body, unzipped. Once it turns out large, it waits for as much room as it may need. */
async function bytesOf(request: IncomingMessage): Promise<Buffer> {
  const zipped = request.headers['content-encoding'] === 'gzip';
  const atMost = (!zipped && Number(request.headers['content-length'])) || MAX_JSON_BYTES;
  const visit = Visit.on(request.socket);
  let room: Promise<Place> | undefined;
  const makeRoom = (): Promise<Place> | undefined => (room ??= visit?.enter('largeBodies', atMost));

  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of bodyOf(request, MAX_JSON_BYTES)) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > SMALL_BODY_BYTES) await makeRoom();
  }
  const sent = Buffer.concat(chunks.splice(0));
  const body = zipped
    ? await unzip(sent, SMALL_BODY_BYTES).catch(async (error: unknown) => {
        if (!(error instanceof RangeError)) throw error;
        await makeRoom();
        return unzip(sent, MAX_JSON_BYTES);
      })
    : sent;
  (await room)?.keep(body.length);
  return body;
}

export async function jsonOf(request: IncomingMessage, maxValues?: number): Promise<unknown> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await bytesOf(request));
    return parseBoundedJson(text, 'The body', maxValues);
  } catch (error) {
    if (error instanceof Problem) throw error;
    if (error instanceof RangeError) throw tooLarge(MAX_JSON_BYTES);
    throw new Problem('bad_input', `The body is not JSON: ${messageOf(error)}`);
  }
}

export async function objectOf(request: IncomingMessage): Promise<object> {
  const body = z.looseObject({}).safeParse(await jsonOf(request, MAX_OBJECT_VALUES));
  if (body.success) return body.data;
  throw new Problem('bad_input', 'The body must be a JSON object.');
}
