/** What the folders of an export say about its files. */
import path from 'node:path';
import { unescape } from 'node:querystring';

/** The columns that a partitioned export keeps in folder names, such as `workspace_id=7`, and not in its files. */
export function partitionsOf(file: string): Map<string, string> {
  const partitions = new Map<string, string>();
  for (const folder of path.dirname(file).split(path.sep)) {
    const [, column, value] = /^(\w+)=(.*)$/.exec(folder) ?? [];
    if (column) partitions.set(column, value === '__HIVE_DEFAULT_PARTITION__' ? '' : unescape(value));
  }
  return partitions;
}

export interface PlacedFile {
  realPath: string;
  isLineage: boolean;
  /** Those that its rows name. */
  metastores: string[];
}

interface Folder {
  hasLineage: boolean;
  hasOthers: boolean;
  metastores: Set<string>;
}

function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

/**
 * Finds the metastores of the lineage beside a file: in its folder, or else in the nearest folder above.
 * A folder with both lineage and other tables is an export of its own, so the search ends there.
 */
export function metastoresBeside(files: PlacedFile[]): (realPath: string) => string[] {
  const folders = new Map<string, Folder>();
  for (const { realPath, isLineage, metastores } of files) {
    for (const name of foldersAbove(realPath)) {
      const folder = folders.get(name) ?? { hasLineage: false, hasOthers: false, metastores: new Set() };
      folders.set(name, folder);
      folder[isLineage ? 'hasLineage' : 'hasOthers'] = true;
      if (isLineage) for (const metastore of metastores) folder.metastores.add(metastore);
    }
  }
  return (realPath) => {
    const nearest = foldersAbove(realPath)
      .map((name) => folders.get(name))
      .find((folder) => folder && (folder.metastores.size > 0 || (folder.hasLineage && folder.hasOthers)));
    return [...(nearest?.metastores ?? [])].sort();
  };
}
