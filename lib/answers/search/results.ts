import type { Asking } from '@/lib/answers/asking';
import { placeTextOf } from '@/lib/answers/describe';
import type { SearchResult } from '@/lib/answers/shapes/search';
import { foldCase, formatName } from '@/lib/model/names';
import type { Hit } from './best';
import { offsetOf } from './lexicon';
import { tagIn } from './passages';

const EXCERPT_LENGTH = 100;
/** Little enough that the match still shows where a narrow list cuts the line. */
const LEAD_IN = 24;
const HALF_A_CHARACTER = /\p{Cs}/gu;

/** One line of the text, from shortly before the first word that it holds. */
function excerptOf(text: string, words: string[]): string {
  const line = text.replace(/\s+/g, ' ').trim();
  const first = offsetOf(foldCase(line), words);
  const isShort = line.length <= EXCERPT_LENGTH / 2;
  const start =
    isShort || first <= LEAD_IN ? 0 : Math.min(first, line.indexOf(' ', first - LEAD_IN) + 1 || first);
  const end = start + EXCERPT_LENGTH;
  return `${start > 0 ? '…' : ''}${line.slice(start, end).replace(HALF_A_CHARACTER, '')}${end < line.length ? '…' : ''}`;
}

function named({ lineage: { nodes, columns } }: Asking, { node, column }: Hit): Omit<SearchResult, 'gone'> {
  const dataset = nodes.name(node);
  if (column === null)
    return {
      name: dataset,
      label: nodes.label(node),
      place: placeTextOf(nodes, node),
      kind: nodes.kind(node),
    };
  const label = columns.spelling(column);
  const place = nodes.role(node) === 'dataset' ? dataset : nodes.label(node);
  return { name: formatName(dataset, label), label, place, kind: 'column' };
}

export function resultOf(question: Asking, hit: Hit, words: string[]): SearchResult {
  const result = { ...named(question, hit), gone: question.moment.gone[hit.node] === 1 };
  if (!hit.passage) return result;
  const { in: kind, text } = hit.passage;
  return {
    ...result,
    match: { in: kind, excerpt: excerptOf(text, words), ...(kind === 'tag' && { tag: tagIn(text) }) },
  };
}
