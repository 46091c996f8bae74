import { type DeclaredFile, noteKey, notesName, type PairNotes } from '@/lib/model/declared';
import { Problem } from '@/lib/model/errors';
import type { Attribute, Flow } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';

const LISTED_AUTHORS = 5;
/** A warehouse takes about a million characters in one statement. */
const MAX_PAIR_NOTES = 500_000;

export type DeclaredEdge = Flow & { author?: string; reason?: string };

function notesOf(edges: DeclaredEdge[]): string {
  const noted = edges.filter(({ author, reason }) => author ?? reason);
  const notes: PairNotes = Array.from(
    groupBy(noted, ({ author, reason }) => JSON.stringify([author, reason])).values(),
    (alike) => ({
      author: alike[0].author ?? null,
      reason: alike[0].reason ?? null,
      edges: alike.map(({ sourceColumn, targetColumn }) => [noteKey(sourceColumn), noteKey(targetColumn)]),
    }),
  );
  const value = JSON.stringify(notes);
  if (value.length <= MAX_PAIR_NOTES) return value;
  throw new Problem(
    'too_large',
    `The rows from ${edges[0].source} to ${edges[0].target} that have an author or reason come to over ${MAX_PAIR_NOTES} characters. Split the file.`,
  );
}

/** Who imported one version of a file, and who and what its rows credit. */
export function noteAttributes(node: string, edges: DeclaredEdge[], at: Instant, by?: string): Attribute[] {
  const [authors, reasons] = (['author', 'reason'] as const).map((field) => [
    ...new Set(edges.flatMap((edge) => edge[field] ?? [])),
  ]);
  const file: DeclaredFile = {
    by: by ?? null,
    authors: authors.slice(0, LISTED_AUTHORS),
    reason: reasons.length === 1 ? reasons[0] : null,
    noted: authors.length + reasons.length > 0,
  };
  // Pairs without notes too, or they would keep those of an earlier version.
  const pairs = groupBy(file.noted ? edges : [], ({ source, target }) => notesName(source ?? target, target));
  return [
    { node, name: 'declared_file', value: JSON.stringify(file), at },
    ...Array.from(pairs, ([name, own]) => ({ node, name, value: notesOf(own), at })),
  ];
}
