import type { Lineage } from '@/lib/graph/lineage';
import { compareNames, foldCase, formatName } from '@/lib/model/names';
import { asking } from './asking';
import { placeTextOf } from './describe';
import type { Search, SearchInput, SearchResult } from './shapes/search';

const MAX_WORDS = 8;

/** What a name makes of the query's words. */
interface Match {
  /** A bit for each word that it holds. */
  words: number;
  /** Higher where a word is all of it, or begins it. */
  quality: number;
}

interface Hit {
  node: number;
  column: number | null;
  score: number;
}

function matchOf(words: string[], whole: string, last: string): Match {
  const match = { words: 0, quality: 0 };
  words.forEach((word, index) => {
    if (!whole.includes(word) && !last.includes(word)) return;
    match.words |= 1 << index;
    const at = last.indexOf(word);
    if (at >= 0)
      match.quality +=
        (at === 0 ? 20 : /[^a-z0-9]/.test(last[at - 1]) ? 15 : 5) + (40 * word.length) / last.length;
  });
  return match;
}

/** Keeps the best few of very many, without sorting them all. */
class Best {
  hits: Hit[] = [];
  /** A lower score cannot get in. */
  floor = -Infinity;

  constructor(
    private readonly size: number,
    private readonly compare: (a: Hit, b: Hit) => number,
  ) {}

  add(hit: Hit): void {
    if (this.hits.push(hit) >= 4 * this.size) this.trim();
  }

  trim(): Hit[] {
    this.hits = this.hits.sort(this.compare).slice(0, this.size);
    this.floor = this.hits[this.size - 1]?.score ?? -Infinity;
    return this.hits;
  }
}

/** Finds what holds every word of the query: in its name, an alias, or for a column its dataset's name. */
export async function search(lineage: Lineage, { q, limit }: SearchInput): Promise<Search> {
  const { nodes, columns, twins } = lineage;
  await columns.loadAll();
  const { moment } = await asking(lineage, undefined);
  const words = foldCase(q)
    .split(/[\s.`]+/)
    .filter(Boolean)
    .slice(0, MAX_WORDS);
  if (words.length === 0) return { results: [], more: false };
  const all = (1 << words.length) - 1;
  const { ids, rank } = nodes.inOrder();
  const keyOf = (hit: Hit): string => (hit.column === null ? '' : columns.key(hit.column));
  const best = new Best(
    limit + 1,
    (a, b) => b.score - a.score || rank[a.node] - rank[b.node] || compareNames(keyOf(a), keyOf(b)),
  );

  const nameWords = new Uint8Array(columns.keys.length);
  const nameQuality = new Float64Array(columns.keys.length);
  columns.keys.forEach((key, name) => {
    if (!words.some((word) => key.includes(word))) return;
    ({ words: nameWords[name], quality: nameQuality[name] } = matchOf(words, key, key));
  });
  const anyColumn = nameWords.some(Boolean);

  // In order of name, so that of equal scores the first come are the ones to keep.
  for (const node of ids) {
    const members = nodes.members(node);
    const names =
      members.length === 1 ? nodes.key(node) : members.map((member) => nodes.key(member)).join(' ');
    const match = matchOf(words, foldCase(names), foldCase(nodes.label(node)));
    const base = match.quality - (moment.gone[node] ? 1000 : 0);
    if (match.words === all && base + 10 > best.floor) best.add({ node, column: null, score: base + 10 });
    for (const member of anyColumn ? members : []) {
      for (const column of columns.of(member)) {
        const name = columns.nameOf[column];
        if (nameWords[name] === 0 || (nameWords[name] | match.words) !== all) continue;
        // Words that the column holds are not counted again for its dataset.
        const score = nameQuality[name] + (nameWords[name] === all ? base - match.quality : base);
        if (score >= best.floor && twins.canonical(column) === column) best.add({ node, column, score });
      }
    }
  }

  const hits = best.trim();
  const results = hits.slice(0, limit).map(({ node, column }): SearchResult => {
    const gone = moment.gone[node] === 1;
    const dataset = nodes.name(node);
    if (column === null) {
      return {
        name: dataset,
        label: nodes.label(node),
        place: placeTextOf(nodes, node),
        kind: nodes.kind(node),
        gone,
      };
    }
    const label = columns.spelling(column);
    return { name: formatName(dataset, label), label, place: dataset, kind: 'column', gone };
  });
  return { results, more: hits.length > limit };
}
