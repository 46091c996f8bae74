/** The author and reason of each declared edge. */
import type { Place } from '@/lib/graph/reach';
import { noteKey, notesName, type PairNotes, pairNotes } from '@/lib/model/declared';
import type { Asking } from '@/lib/answers/asking';
import type { Note } from '@/lib/answers/shapes/declared';
import type { Edge } from '@/lib/answers/shapes/edges';
import { type Declared, declaredAmong, latestOf } from './declared';
import { attributeHistory } from './log';

const NOTES_OF_EVIDENCE = 5;

/** For each of the links, a file's notes on the two datasets that it joins. */
async function notesOnLinks(
  { lineage, moment, at }: Asking,
  { node, file }: Declared,
  links: number[],
): Promise<(link: number) => PairNotes> {
  const { nodes, store } = lineage;
  const nameOf = (link: number): string =>
    notesName(nodes.key(moment.links.source[link]), nodes.key(moment.links.target[link]));
  const names = file?.noted ? [...new Set(links.map(nameOf))] : [];
  const rows = await attributeHistory(store, moment.version, names, node);
  const values = new Map(rows.filter((row) => row.as_of <= at).map((row) => [row.name, row.value]));
  return (link) => pairNotes.parse(JSON.parse(values.get(nameOf(link)) ?? '[]'));
}

/** What holds for a row that credits nobody. */
function ownNote(declared: Declared): Note {
  const { claim } = latestOf(declared);
  return { author: claim?.author ?? null, reason: claim?.reason ?? null };
}

export async function withNotes(
  question: Asking,
  declared: Declared,
  edges: Map<number, Edge[]>,
): Promise<(Edge & Note)[]> {
  const notesOn = await notesOnLinks(question, declared, [...edges.keys()]);
  return [...edges].flatMap(([link, own]) => {
    const byColumns = new Map(
      notesOn(link).flatMap(({ edges: keys, ...note }) => keys.map((key) => [JSON.stringify(key), note])),
    );
    return own.map((edge) => {
      const key = JSON.stringify([edge.source_column, edge.target_column].map(noteKey));
      return { ...edge, ...(byColumns.get(key) ?? ownNote(declared)) };
    });
  });
}

/** Who declared the edges of some links between two places, and why. Null unless the process is a declaration. */
export async function notesBetween(
  question: Asking,
  process: number,
  links: number[],
  places: [source: Place, target: Place],
): Promise<{ imported_by: string | null; notes: Note[] } | null> {
  const [declared] = await declaredAmong(question, [process]);
  if (!declared) return null;
  if (!declared.file) return { imported_by: null, notes: [ownNote(declared)] };
  const { twins, columns } = question.lineage;
  const isAbout = (keys: (string | null)[]): boolean =>
    places.every(
      ({ column }, end) => column === null || twins.of(column).some((id) => columns.key(id) === keys[end]),
    );
  const notes = links
    .flatMap(await notesOnLinks(question, declared, links))
    .filter(({ edges }) => edges.some(isAbout))
    .map(({ author, reason }) => ({ author, reason }));
  const distinct = new Map(notes.map((note) => [JSON.stringify(note), note]));
  return { imported_by: declared.file.by, notes: [...distinct.values()].slice(0, NOTES_OF_EVIDENCE) };
}
