import { createTarPacker } from 'modern-tar';
import { Problem } from '@/lib/model/errors';
import { MAX_FILES, MAX_UPLOAD_BYTES } from '@/lib/model/import-limits';
import { isLitter } from '@/lib/model/litter';
import { formatCount } from '@/lib/model/wording';

/** By path, from the folder or file that was chosen. */
export type Chosen = ReadonlyMap<string, File>;

export function pickedFiles(files: FileList | null): Chosen {
  const named = Array.from(files ?? [], (file) => [file.webkitRelativePath || file.name, file] as const);
  return new Map(named.filter(([path]) => !path.split('/').some(isLitter)));
}

async function* filesUnder(entry: FileSystemEntry): AsyncIterable<[string, File]> {
  if (isLitter(entry.name)) return;
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    yield [entry.fullPath.slice(1), file];
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder comes a hundred entries at a time.
  for (
    let some;
    (some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends))).length > 0;
  )
    for (const inner of some) yield* filesUnder(inner);
}

export async function droppedFiles({ items, files }: DataTransfer): Promise<Chosen> {
  // These are gone after the first `await`.
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return pickedFiles(files);
  const found = new Map<string, File>();
  for (const entry of entries)
    for await (const [path, file] of filesUnder(entry))
      if (found.set(path, file).size > MAX_FILES) return found;
  return found;
}

export const bytesOf = (chosen: Chosen): number =>
  [...chosen.values()].reduce((sum, { size }) => sum + size, 0);

/** A tar archive, which the browser keeps on disk if it is large. */
export async function archiveOf(
  chosen: Chosen,
  signal: AbortSignal,
  progress: (share: number) => void,
): Promise<Blob> {
  const total = bytesOf(chosen);
  if (chosen.size > MAX_FILES || total > MAX_UPLOAD_BYTES)
    throw new Problem(
      'too_large',
      `One upload takes at most ${formatCount(MAX_FILES)} files and ${MAX_UPLOAD_BYTES / 2 ** 30} GB.`,
    );
  const { readable, controller } = createTarPacker();
  async function pack(): Promise<void> {
    let packed = 0;
    for (const [name, file] of chosen) {
      await file
        .stream()
        .pipeTo(controller.add({ name, size: file.size, type: 'file' }), { signal, preventAbort: true })
        .catch(() => {
          throw new Problem(
            'bad_input',
            `${name} cannot be read. If it has changed since you chose it, choose it again.`,
          );
        });
      progress((packed += file.size) / (total || 1));
    }
    controller.finalize();
  }
  const [, archive] = await Promise.all([pack(), new Response(readable).blob()]);
  return archive;
}
