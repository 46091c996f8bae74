import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf } from '@/lib/model/errors';
import { MAX_FILES } from '@/lib/model/import-limits';
import { requireModestExpansion } from './expansion';

export interface ZipEntry {
  name: string;
  /** It can be read until the next entry is asked for. */
  bytes(): AsyncIterable<Buffer>;
}

function damaged(error: unknown): Error {
  return new Error(`the zip archive is damaged, encrypted or cut short: ${messageOf(error)}`, {
    cause: error,
  });
}

async function* contentOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  try {
    yield* await zip.openReadStreamPromise(entry);
  } catch (error) {
    throw damaged(error);
  }
}

export async function* zipEntries(path: string): AsyncGenerator<ZipEntry> {
  let unpacked = 0;
  try {
    const zip = await yauzl.openPromise(path);
    if (zip.entryCount > MAX_FILES) {
      zip.close();
      throw new Error(`it has over ${MAX_FILES} entries.`);
    }
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/')) continue;
      yield {
        name: entry.fileName,
        bytes() {
          // The library holds an entry to its stated size. They are summed, since entries can overlap.
          requireModestExpansion(zip.fileSize, (unpacked += entry.uncompressedSize));
          return contentOf(zip, entry);
        },
      };
    }
  } catch (error) {
    throw damaged(error);
  }
}
