import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { requireModestExpansion } from './expansion';

/** How much of a file is read to tell what it is. */
const HEAD_BYTES = 256 * 1024;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
const UTF_16 = new Map<string, TextFile['encoding']>([
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
]);

/** The longest row or event, in characters. */
export const MAX_RECORD = 32 * 1024 * 1024;

export interface TextFile {
  path: string;
  gzip: boolean;
  /** UTF-16 is known by its byte-order mark, and read only as SQL. */
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
}

export interface Head {
  file: TextFile;
  /** The first bytes, after decompression, as text. Bytes that are none are refused when the file is read. */
  start: string;
}

export async function* bytesOf(path: string, gzip: boolean): AsyncGenerator<Buffer> {
  const stream = createReadStream(path);
  try {
    if (!gzip) return yield* stream;
    // The pipeline hands a failure to its last stream, which throws it here.
    const unpacked = pipeline(stream, createGunzip({ chunkSize: 2 ** 16 }), () => undefined);
    let bytes = 0;
    for await (const chunk of unpacked as AsyncIterable<Buffer>) {
      requireModestExpansion(unpacked.bytesWritten, (bytes += chunk.length));
      yield chunk;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new Error('the gzip data is damaged or cut short.', { cause: error });
  }
}

/** For a file that DuckDB will read, which would unpack anything. */
export async function requireModestGzip({ path, gzip }: TextFile): Promise<void> {
  if (gzip) for await (const chunk of bytesOf(path, gzip)) void chunk;
}

export async function readHead(path: string, gzip = false): Promise<Head> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of bytesOf(path, gzip)) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= HEAD_BYTES) break;
  }
  if (!gzip && bytes.subarray(0, 2).equals(GZIP_MAGIC)) return readHead(path, true);
  const encoding = UTF_16.get(bytes.toString('hex', 0, 2)) ?? 'utf-8';
  return { file: { path, gzip, encoding }, start: new TextDecoder(encoding).decode(bytes) };
}

/** Such files quote column names, example rows and statements. */
export function isProseOrCode(name: string): boolean {
  return /^readme|\.(?:md|rst|html?|sql|py|scala|r|sh|[jt]s|ipynb|ya?ml|toml|log)$/i.test(name);
}

/** After a readable first line, a NUL is damage to text, which whoever reads the file reports. */
export function isBinary(start: string): boolean {
  return start.includes('\0') && !/^[\P{Cc}\t]{16,}[\r\n]/u.test(start);
}

/** The whole text, a piece at a time, without its byte-order mark. */
export function textOf({ path, gzip, encoding }: TextFile): AsyncGenerator<string> {
  return decoded(bytesOf(path, gzip), encoding);
}

export async function* decoded(bytes: AsyncIterable<Buffer>, encoding = 'utf-8'): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const cause = `some of its bytes are not ${encoding.toUpperCase()} text. Save it as UTF-8.`;
    throw new Error(cause, { cause: error });
  }
}
