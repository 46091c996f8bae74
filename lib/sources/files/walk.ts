import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, Problem } from '@/lib/model/errors';
import { MAX_FILES } from '@/lib/model/import-limits';
import { isLitter } from '@/lib/model/litter';

export interface InputFile {
  /** As the user gave it, for messages. */
  path: string;
  /** Absolute, with links resolved. */
  realPath: string;
  /** Its real path on the machine that it came from; from a browser, its sender and its path in the upload. */
  identity: string;
  bytes: number;
  /** Whether the user named this file, and not just a folder above it. */
  named: boolean;
}

const DBT_STATE = /^(?:graph\.gpickle|partial_parse\.\w+|run_results\.json|semantic_manifest\.json)$/;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such file or folder',
  EACCES: 'permission to read it is denied',
  ELOOP: 'it is a link that leads back to itself',
};

/** Runs `work`, and puts the file's path in front of whatever goes wrong. */
export async function inFile<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new Problem(error instanceof Problem ? error.code : 'bad_input', `${file}: ${cause}`);
  }
}

/** Where files alter one table, V2 comes before V10. */
export const comparePaths = new Intl.Collator('en', { numeric: true }).compare;

async function entriesOf(folder: string): Promise<string[]> {
  const names = await readdir(folder);
  if (names.includes('_delta_log')) {
    throw new Error('this is a Delta table, whose files may hold deleted rows. Export it as plain Parquet.');
  }
  // dbt's target folder has copies of the SQL in its manifest, and keeps those of models long removed.
  const isTarget = names.includes('manifest.json') && names.some((name) => DBT_STATE.test(name));
  const copies = isTarget ? ['compiled', 'run'] : [];
  return names.filter((name) => !isLitter(name) && !copies.includes(name)).sort(comparePaths);
}

/** The path as its sender knows it, where the folder `under` stands for the root of their disk. */
export function outside(under: string, file: string): string {
  return file.startsWith(under + path.sep) ? file.slice(under.length) : file;
}

/** Every file at or under the paths, once each, however many paths or links lead to it. */
export async function listFiles(paths: string[], under: string, sender?: string): Promise<InputFile[]> {
  const files = new Map<string, InputFile>();
  const folders = new Set<string>();
  // No path starts so, and no name can end it early.
  const whose = sender === undefined ? '' : `from:${encodeURIComponent(sender)}`;

  async function visit(given: string, named: boolean): Promise<void> {
    const shown = outside(under, given);
    const entry = await inFile(shown, () => stat(given));
    if (!entry.isFile() && !entry.isDirectory()) {
      if (named)
        throw new Problem('bad_input', `${shown}: a pipe or device cannot be imported. Save it first.`);
      return;
    }
    const realPath = await realpath(given);
    if (entry.isFile()) {
      const identity = whose + outside(under, realPath);
      const file = { path: shown, realPath, identity, bytes: entry.size, named };
      if (named || !files.has(realPath)) files.set(realPath, file);
      if (files.size > MAX_FILES)
        throw new Problem('too_large', `One import takes ${MAX_FILES} files at most.`);
    } else if (!folders.has(realPath)) {
      folders.add(realPath);
      for (const name of await inFile(shown, () => entriesOf(given)))
        await visit(path.join(given, name), false);
    }
  }

  for (const given of paths) await visit(given, true);
  return [...files.values()];
}

/** As `inFile`, for a file that is read piece by piece. What the caller throws between pieces is left as it is. */
export async function* eachInFile<Item>(file: string, items: AsyncGenerator<Item>): AsyncGenerator<Item> {
  try {
    for (;;) {
      const next = await inFile(file, () => items.next());
      if (next.done) return;
      yield next.value;
    }
  } finally {
    await items.return(undefined);
  }
}
