/** Moves an embedded store whole. A backup is a DuckDB file followed by a seal: a mark, and the file's SHA-256. */
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { appendFile, chmod, mkdir, mkdtemp, open, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { AuditLog } from '@/lib/access/audit-log';
import { storeOwner } from '@/lib/access/viewer';
import { messageOf, Problem } from '@/lib/model/errors';
import { storeFile } from '@/lib/server/setup/data-folder';
import type { Settings } from '@/lib/server/setup/settings';
import { copyDatabase } from '@/lib/store/duckdb/copy';
import type { Engine } from '@/lib/store/engine';
import { Store, type Head } from '@/lib/store/store';

const MARK = '\nHeadwater backup, SHA-256 ';
const SEAL_BYTES = MARK.length + 64;
const OWNER_ONLY = 0o600;

export function embeddedFolder({ dataFolder }: Settings): string {
  if (dataFolder !== undefined) return dataFolder;
  throw new Problem(
    'bad_input',
    'backup and restore are for an embedded store, and HEADWATER_SCHEMA puts this one on a warehouse. ' +
      'Copy its Delta tables with DEEP CLONE, as docs/retention.md shows, or name a folder with --data.',
  );
}

async function sealOf(file: string, bytes: number): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file, { end: bytes - 1 }), hash);
  return MARK + hash.digest('hex');
}

async function flush(file: string): Promise<void> {
  const handle = await open(file, 'r+');
  await handle.sync().finally(() => handle.close());
}

/** The draft lies beside `file`, so that a rename puts it in place, in a folder that only the owner can enter. */
async function withDraft<Result>(file: string, work: (draft: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(path.join(path.dirname(file), '.headwater-draft-')).catch((error: unknown) => {
    throw new Problem('bad_input', `${file} cannot be written: ${messageOf(error)}`);
  });
  return work(storeFile(folder)).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Resolves to the size of the backup. */
export async function backUp(
  engine: Engine,
  folder: string,
  file: string,
  replace: boolean,
): Promise<number> {
  const found = await stat(file).catch(() => undefined);
  if (found && !found.isFile())
    throw new Problem('bad_input', `${file} is not a file. Name the file to write.`);
  const own = await Promise.all(['', '.wal'].map((end) => stat(storeFile(folder) + end).catch(() => null)));
  if (found && own.some((each) => each?.ino === found.ino && each.dev === found.dev))
    throw new Problem('bad_input', `${file} is the store itself.`);
  if (found && !replace) throw new Problem('bad_input', `${file} exists. Add --replace to write over it.`);
  return withDraft(file, async (draft) => {
    try {
      await copyDatabase(engine, draft);
      const { size } = await stat(draft);
      await appendFile(draft, await sealOf(draft, size));
      await chmod(draft, OWNER_ONLY);
      await flush(draft);
      await rename(draft, file);
      return size + SEAL_BYTES;
    } catch (error) {
      throw new Problem('unavailable', `No backup was written to ${file}: ${messageOf(error)}`);
    }
  });
}

/** Resolves to the size of the database in it. */
async function checkBackup(file: string): Promise<number> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile()) throw new Problem('bad_input', `${file}: there is no such file.`);
  const bytes = found.size - SEAL_BYTES;
  const seal = bytes > 0 ? String(await buffer(createReadStream(file, { start: bytes }))) : '';
  if (!seal.startsWith(MARK))
    throw new Problem('bad_input', `${file} was not written by \`headwater backup\`, or has been cut short.`);
  if (seal !== (await sealOf(file, bytes)))
    throw new Problem('bad_input', `${file} is damaged: it does not match its checksum.`);
  return bytes;
}

/** Migrates it, so that what is put in place is known to open. */
async function prepare(draft: string, backup: string): Promise<Head> {
  const { openDuckDb } = await import('@/lib/store/duckdb/engine');
  const store = await Store.open(await openDuckDb(draft)).catch((error: unknown) => {
    if (!(error instanceof Problem) || error.code !== 'store_too_new') throw error;
    throw new Problem('store_too_new', `${backup} was not restored. ${error.message}`);
  });
  try {
    await new AuditLog(store.engine).record(storeOwner(), 'restore', backup);
    await store.engine.run({ name: 'checkpoint', text: 'CHECKPOINT' });
    return await store.head();
  } finally {
    await store.close();
  }
}

async function requireFree(folder: string, replace: boolean): Promise<void> {
  if (!existsSync(storeFile(folder))) return;
  const { openDuckDb } = await import('@/lib/store/duckdb/engine');
  const engine = await openDuckDb(storeFile(folder)).catch((error: unknown) => {
    // One that is too damaged to open is in nobody's use.
    if (!(error instanceof Problem) || error.code !== 'store_busy') return undefined;
    throw new Problem('store_busy', `The store in ${folder} is in use. Stop its server first.`);
  });
  await engine?.close();
  if (!replace)
    throw new Problem('bad_input', `${folder} already holds a store. Add --replace to discard it.`);
}

/** Until the last step, a rename, the folder's own store is as it was. */
export async function restore(backup: string, folder: string, replace: boolean): Promise<Head> {
  const file = storeFile(folder);
  const bytes = await checkBackup(backup);
  await requireFree(folder, replace);
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new Problem('bad_input', `${folder} cannot be the data folder: ${messageOf(error)}`);
  });
  return withDraft(file, async (draft) => {
    await pipeline(
      createReadStream(backup, { end: bytes - 1 }),
      createWriteStream(draft, { mode: OWNER_ONLY }),
    );
    const head = await prepare(draft, backup);
    await flush(draft);
    // A server may have started meanwhile.
    await requireFree(folder, replace);
    // DuckDB would apply the old store's log to the new one.
    await rm(`${file}.wal`, { force: true });
    await rename(draft, file);
    return head;
  });
}
