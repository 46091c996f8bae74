import type { VisibleLineage } from '@/lib/access/gate';
import { foldCase } from '@/lib/model/names';
import { asking, type Asking } from './asking';
import { corpusOf } from './search/corpus';
import { searchNames } from './search/names';
import { nodeNames } from './search/node-names';
import { resultOf } from './search/results';
import { searchTexts } from './search/texts';
import { withoutTypos } from './search/typos';
import type { Search, SearchInput } from './shapes/search';

const MAX_WORDS = 8;
/** More that find nothing are a sentence, and each word to be mended costs a pass over every name. */
const MAX_WORDS_WITH_TYPOS = 3;

async function searchFor(question: Asking, words: string[], input: SearchInput): Promise<Search> {
  const { limit } = input;
  const byName = searchNames(question, words, limit + 1);
  const room = input.in === 'names' ? 0 : limit + 1 - byName.hits.length;
  const byText = room > 0 ? searchTexts(question, await corpusOf(question), words, byName, room) : [];
  const hits = [...byName.hits, ...byText];
  return {
    results: hits.slice(0, limit).map((hit) => resultOf(question, hit, words)),
    more: hits.length > limit,
  };
}

/** Finds what holds every word of the query: first by name, and then by a tag, owner, comment or expression. */
export async function search(viewed: VisibleLineage, input: SearchInput): Promise<Search> {
  await viewed.columns.loadAll();
  const question = await asking(viewed, input.at);
  if (viewed.nodes.size === 0) return { results: [], more: false, store_empty: true };
  const words = foldCase(input.q)
    .split(/[\s.`]+/)
    .filter(Boolean)
    .slice(0, MAX_WORDS);
  if (words.length === 0) return { results: [], more: false };
  const exact = await searchFor(question, words, input);
  if (exact.results.length > 0 || input.in === 'names' || words.length > MAX_WORDS_WITH_TYPOS) return exact;
  const meant = withoutTypos(question.lineage, words);
  if (!meant) return exact;
  const near = await searchFor(question, meant, input);
  return near.results.length > 0 ? { ...near, corrected: meant.join(' ') } : exact;
}

/** Reads the names and texts of the present, so that nobody waits for that while typing. */
export async function prepareSearch(lineage: VisibleLineage): Promise<void> {
  await corpusOf(await asking(lineage, undefined));
  nodeNames(lineage);
}
