/** Narrows what a short name may mean by what is asked of it. */
import type { Asking } from '@/lib/answers/asking';
import type { Place } from '@/lib/graph/reach';
import { foldCase, prefixesOf } from '@/lib/model/names';
import type { Intent } from './intents';
import type { Mention } from './mentions';

const OF_A_COLUMN: Intent[] = ['derivation', 'erasure'];
const OF_A_PROCESS: Intent[] = ['runs', 'writes'];
const OF_A_WHOLE: Intent[] = [
  ...OF_A_PROCESS,
  'writers',
  'readers',
  'owner',
  'columns',
  'quality',
  'missing',
  'unused',
];
const OF_A_CATALOG: Intent[] = ['unused', 'failing', 'changes', 'personal', 'quality', 'cause'];

/** Those that pass; all, if none does. */
function preferring(places: Place[], test: (place: Place) => boolean): Place[] {
  return places.some(test) ? places.filter(test) : places;
}

function likeliest({ lineage: { nodes }, moment }: Asking, intent: Intent, places: Place[]): Place[] {
  const wholes = new Set(places.filter(({ column }) => column === null).map(({ node }) => node));
  const tests = [
    ({ column }: Place) => column !== null || !OF_A_COLUMN.includes(intent),
    ({ column, node }: Place) => column === null || !(OF_A_WHOLE.includes(intent) || wholes.has(node)),
    ({ node }: Place) => (nodes.role(node) === 'process') === OF_A_PROCESS.includes(intent),
    ({ node }: Place) => moment.gone[node] === 0,
  ];
  const { rank } = nodes.inOrder();
  return tests
    .reduce(preferring, places)
    .toSorted((a, b) => Number(a.column !== null) - Number(b.column !== null) || rank[a.node] - rank[b.node]);
}

/** For each subject, what it may still mean. In "drop amount and tax from orders", the table is that of both. */
export function narrowed(question: Asking, intent: Intent, subjects: Mention[]): Place[][] {
  const lists = subjects.map(({ places }) => likeliest(question, intent, places));
  const certain = new Set(lists.filter((list) => list.length === 1).map(([{ node }]) => node));
  return lists.map((list) => preferring(list, ({ node }) => certain.has(node)));
}

/** Whether a subject's text is a catalog or schema that holds something visible. */
export function isCatalog({ lineage: { nodes } }: Asking, subject: Mention, text: string): boolean {
  if (subject.cost === 0 && subject.places.some(({ column }) => column === null)) return false;
  const wanted = foldCase(text);
  const liesIn = (key: string): boolean =>
    key.startsWith(wanted) && prefixesOf(key).slice(0, -1).includes(wanted);
  return nodes.visible().some((node) => nodes.role(node) === 'dataset' && liesIn(nodes.key(node)));
}

/** The catalog or schema that a subject's text is, as in "what is unused in the crm catalog?". */
export function catalogNamed(
  question: Asking,
  intent: Intent,
  subject: Mention,
  text: string,
): string | undefined {
  return OF_A_CATALOG.includes(intent) && isCatalog(question, subject, text) ? foldCase(text) : undefined;
}
