import { readdir } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { extract } from 'tar';
import { messageOf, Problem } from '@/lib/model/errors';
import { MAX_FILES, MAX_UPLOAD_BYTES } from '@/lib/model/import-limits';
import { formatCount } from '@/lib/model/wording';
import { expandsTooFar, MAX_EXPANSION } from '@/lib/sources/files/expansion';
import { isNoRoom } from '@/lib/store/duckdb/failures';
import { withScratchFolder } from '@/lib/store/scratch-folder';
import { bodyOf } from './requests';

const NAMES_SHOWN = 20;

/** Folders count too. */
const MAX_ENTRIES = 2 * MAX_FILES;

function refusalOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (/decompression ratio/.test(messageOf(error))) return expandsTooFar('The archive');
  if (isNoRoom(error))
    return new Problem('unavailable', "The disk of the server's temporary folder is full.");
  return new Problem('bad_input', `The body is not a tar archive: ${messageOf(error)}`);
}

async function unpack(request: IncomingMessage, folder: string): Promise<void> {
  let [bytes, entries] = [0, 0];
  const archive = extract({
    cwd: folder,
    strict: true,
    preserveOwner: false,
    maxDecompressionRatio: MAX_EXPANSION,
    // Each piece is unpacked whole before it is measured, and a piece of zstd can come to gigabytes.
    zstd: false,
    filter(_, entry) {
      if ((bytes += entry.size) > MAX_UPLOAD_BYTES || ++entries > MAX_ENTRIES) {
        const limits = `8 GB, and ${formatCount(MAX_ENTRIES)} files and folders`;
        archive.abort(new Problem('too_large', `An upload may unpack to at most ${limits}.`));
        return false;
      }
      // No links, which could lead to the server's own files.
      return 'type' in entry && ['File', 'Directory'].includes(entry.type);
    },
  });
  // Entries that were under way may fail after the first, when the pipeline no longer listens.
  archive.on('error', () => undefined);
  // As a stream: fed by an iterator, `pipeline` misses a finish that comes at once, and waits for ever.
  await pipeline(Readable.from(bodyOf(request, MAX_UPLOAD_BYTES)), archive).catch((error: unknown) => {
    throw refusalOf(error);
  });
}

interface Upload {
  /** The folder that stands for the root of the sender's disk. */
  under: string;
  paths: string[];
  /** Where all of the archive is meant: the first few names at its top. */
  shown: string[] | undefined;
}

/** Unpacks a tar archive for as long as `use` takes. `wanted` are paths in it. */
export function withUpload<Result>(
  request: IncomingMessage,
  wanted: string[],
  use: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder('headwater-upload-', async (under) => {
    await unpack(request, under);
    const rooted = wanted.map((each) => path.posix.resolve('/', each.replaceAll('\\', '/')));
    const shown = rooted.includes('/') ? (await readdir(under)).slice(0, NAMES_SHOWN) : undefined;
    return use({ under, paths: rooted.map((each) => path.join(under, each)), shown });
  });
}
