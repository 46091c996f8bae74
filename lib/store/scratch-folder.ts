/** Folders in the system's temporary one. They may hold a customer's names and SQL, so none outlasts its work. */
import { rmSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { messageOf, Problem } from '@/lib/model/errors';
import { isNoRoom } from './duckdb/failures';

const WHOLLY = { recursive: true, force: true, maxRetries: 5 };
const inUse = new Set<string>();

function temporaryFolderFull(cause: unknown): Problem {
  const message =
    'The disk of the temporary folder is full. Free some space, or point TMPDIR at a larger disk.';
  return Object.assign(new Problem('unavailable', message), { cause });
}

/** For a write of Node's to a scratch file, whose failure does not say where it was. */
export function failedInScratch(error: unknown): never {
  throw isNoRoom(error) ? temporaryFolderFull(error) : error;
}

/** For a process that ends while the work goes on. */
export function removeScratchFolders(): void {
  for (const folder of inUse) rmSync(folder, WHOLLY);
}

/** `work` is given a real path. */
export async function withScratchFolder<Result>(
  prefix: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await realpath(tmpdir())
    .then((parent) => mkdtemp(path.join(parent, prefix)))
    .catch((error: NodeJS.ErrnoException) => {
      if (isNoRoom(error)) throw temporaryFolderFull(error);
      throw new Problem('unavailable', `The temporary folder cannot be used (${error.code}). Check TMPDIR.`);
    });
  inUse.add(folder);
  try {
    return await work(folder);
  } catch (error) {
    // By now the fault may have been laid on a file, or on the store's disk.
    const fault = (error instanceof Problem && error.cause) || error;
    throw isNoRoom(fault) && messageOf(fault).includes(folder) ? temporaryFolderFull(fault) : error;
  } finally {
    await rm(folder, WHOLLY);
    inUse.delete(folder);
  }
}
