import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Asking } from '@/lib/answers/asking';
import { isDefiner } from '@/lib/model/names';
import { Best, GONE_PENALTY, type Hit, NODE_BONUS } from './best';

export interface NameHits {
  hits: Hit[];
  /** For each node, a bit for each word that its names hold. */
  nodeWords: Uint8Array;
}

type Named = ReturnType<VisibleNodes['searchText']> & { node: number };

const named = new WeakMap<number[], Named[]>();

/** Kept until the store changes, since gathering them takes longer than searching them. */
export function visibleNames(nodes: VisibleNodes): Named[] {
  const visible = nodes.visible();
  const all = named.get(visible) ?? visible.map((node) => ({ node, ...nodes.searchText(node) }));
  named.set(visible, all);
  return all;
}

/** A bit for each word that the text holds. */
export function wordsIn(words: string[], text: string): number {
  let held = 0;
  for (let index = 0; index < words.length; index++) if (text.includes(words[index])) held |= 1 << index;
  return held;
}

/** Higher where a word is all of the label, or begins it. */
function qualityOf(words: string[], label: string): number {
  let quality = 0;
  for (const word of words) {
    const at = label.indexOf(word);
    if (at >= 0)
      quality +=
        (at === 0 ? 20 : /[^a-z0-9]/.test(label[at - 1]) ? 15 : 5) + (40 * word.length) / label.length;
  }
  return quality;
}

/** Finds what holds every word: in its name, an alias, or for a column its dataset's name. */
export function searchNames({ lineage, moment }: Asking, words: string[], most: number): NameHits {
  const { nodes, columns, twins } = lineage;
  const { canonical, gone } = moment;
  const all = (1 << words.length) - 1;
  const best = new Best(lineage, most);

  const nodeWords = new Uint8Array(nodes.size);
  const nodeQuality = new Float64Array(nodes.size);
  for (const { node, names, label } of visibleNames(nodes)) {
    nodeWords[node] = wordsIn(words, names) | wordsIn(words, label);
    if (nodeWords[node] === 0) continue;
    nodeQuality[node] = qualityOf(words, label);
    const score = nodeQuality[node] + NODE_BONUS - gone[node] * GONE_PENALTY;
    if (nodeWords[node] === all && best.admits(score, node) && !isDefiner(nodes.key(node)))
      best.add({ node, column: null, score });
  }

  const { datasetOf } = columns;
  columns.forEachMatch(
    (key) => {
      const held = wordsIn(words, key);
      return held === 0 ? undefined : { held, quality: qualityOf(words, key) };
    },
    (column, { held, quality }) => {
      const node = canonical[datasetOf[column]];
      if ((held | nodeWords[node]) !== all) return;
      // Words that the column holds are not counted again for its dataset.
      const score = quality + (held === all ? 0 : nodeQuality[node]) - gone[node] * GONE_PENALTY;
      if (best.admits(score, node) && twins.canonical(column) === column) best.add({ node, column, score });
    },
  );
  return { hits: best.trim(), nodeWords };
}
