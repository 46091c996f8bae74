/**
 * Who declared edges, and why. These are stored as attributes of the declaring process, in JSON, so they have a
 * history, share its mask, and are kept by pruning and backups, as any attribute is.
 */
import { hash } from 'node:crypto';
import { z } from 'zod';
import { columnSpelling, foldCase, nodeKey, splitMetastore } from './names';

export type DeclaredAttribute = 'declaration' | 'declared_file' | `notes:${string}`;

const text = z.string().nullable();

/** The attribute `declared_file`: one version of a CSV file, in brief. */
export const declaredFile = z.object({
  /** Who imported it. An `author` is only what a cell says. */
  by: text,
  authors: z.array(z.string()),
  /** Where all its rows that give one give the same. */
  reason: text,
  /** Whether this version has `pairNotes`. */
  noted: z.boolean(),
});
export type DeclaredFile = z.infer<typeof declaredFile>;

/** A file's attribute for two datasets: each author and reason, with the keys of the columns that it is about. */
export const pairNotes = z.array(
  z.object({ author: text, reason: text, edges: z.array(z.tuple([text, text])) }),
);
export type PairNotes = z.infer<typeof pairNotes>;

export function notesName(source: string, target: string): `notes:${string}` {
  const keys = [source, target].map((name) => nodeKey(splitMetastore(name).name));
  return `notes:${hash('sha256', JSON.stringify(keys)).slice(0, 16)}`;
}

export const noteKey = (column: string | null): string | null => column && foldCase(columnSpelling(column));

export const declaredInApp = (id: string): string => `declared://app/${id}`;
export const isDeclaredInApp = (name: string): boolean => name.startsWith(declaredInApp(''));
