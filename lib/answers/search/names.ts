import type { Asking } from '@/lib/answers/asking';
import { isDefiner } from '@/lib/model/names';
import { Best, GONE_PENALTY, type Hit, NODE_BONUS } from './best';
import { wordsIn } from './dictionary';
import { nodeNames } from './node-names';

/** For a label that is just the words. A column scores for its own name and its dataset's, but never this much. */
const WHOLE_LABEL_BONUS = GONE_PENALTY / 2;

export interface NameHits {
  hits: Hit[];
  /** For each node, a bit for each word that its names hold. */
  nodeWords: Uint8Array;
}

const spaced = (text: string): string => text.replace(/[\s._-]/g, ' ');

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

  const names = nodeNames(lineage);
  const nodeWords = names.wordsByNode(words);
  const nodeQuality = new Float64Array(nodes.size);
  const typed = spaced(words.join(' '));
  let inSomeNode = 0;
  for (const node of nodes.visible()) {
    if (nodeWords[node] === 0) continue;
    inSomeNode |= nodeWords[node];
    const label = names.label(node);
    nodeQuality[node] = qualityOf(words, label);
    if (nodeWords[node] !== all) continue;
    const isWhole = label.length === typed.length && spaced(label) === typed;
    const bonus = NODE_BONUS + (isWhole ? WHOLE_LABEL_BONUS : 0);
    const score = nodeQuality[node] + bonus - gone[node] * GONE_PENALTY;
    if (best.admits(score, node) && !isDefiner(nodes.key(node))) best.add({ node, column: null, score });
  }

  const { datasetOf } = columns;
  columns.forEachMatch(
    (key) => {
      const held = wordsIn(words, key);
      return held !== 0 && (held | inSomeNode) === all ? { held, quality: qualityOf(words, key) } : undefined;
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
