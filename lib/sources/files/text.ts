import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

/** How much of a file is read to tell what it is. */
const HEAD_BYTES = 256 * 1024;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

/** The longest row or event, in characters. */
export const MAX_RECORD = 32 * 1024 * 1024;

export interface TextFile {
  path: string;
  gzip: boolean;
}

export interface Head {
  file: TextFile;
  /** The first bytes, after decompression, as UTF-8. Bytes that are not are refused when the file is read. */
  start: string;
}

async function* bytesOf(path: string, gzip: boolean): AsyncGenerator<Buffer> {
  const stream = createReadStream(path);
  try {
    // The pipeline hands a failure to its last stream, which throws it here.
    yield* gzip ? pipeline(stream, createGunzip(), () => undefined) : stream;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new Error('the gzip data is damaged or cut short.', { cause: error });
  }
}

export async function readHead(path: string, gzip = false): Promise<Head> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of bytesOf(path, gzip)) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= HEAD_BYTES) break;
  }
  if (!gzip && bytes.subarray(0, 2).equals(GZIP_MAGIC)) return readHead(path, true);
  return { file: { path, gzip }, start: new TextDecoder().decode(bytes) };
}

/** After a readable first line, a NUL is damage to text, which whoever reads the file reports. */
export function isBinary(start: string): boolean {
  return start.includes('\0') && !/^[\P{Cc}\t]{16,}[\r\n]/u.test(start);
}

/** The whole text, a piece at a time, without its byte-order mark. */
export async function* textOf({ path, gzip }: TextFile): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const chunk of bytesOf(path, gzip)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new Error('some of its bytes are not UTF-8 text. Save it as UTF-8.', { cause: error });
  }
}
