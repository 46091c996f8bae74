import type { Asking } from '@/lib/answers/asking';
import { describersOf, standing } from '@/lib/answers/attributes';
import { mayReadGaps, seesAllOf } from '@/lib/answers/derivations';
import { SEARCHED_TEXTS } from '@/lib/answers/shapes/search';
import { StatedNames } from '@/lib/answers/stated-names';
import type { Place } from '@/lib/graph/reach';
import { attributeNamed } from '@/lib/model/attributes';
import { isDefiner } from '@/lib/model/names';
import { Best, GONE_PENALTY, type Hit, NODE_BONUS, placeKey } from './best';
import type { Corpus, Description, Text } from './corpus';
import { CLOSEST, type Finder } from './lexicon';
import type { NameHits } from './names';

/** How closely the words stand counts most, and then the kind of text. */
const WEIGHT = { closeness: 100, kind: 20 };

const meritOf = (text: Text): number =>
  (text.isOfColumns ? 0 : NODE_BONUS) - WEIGHT.kind * SEARCHED_TEXTS.indexOf(text.in);

function flagsOf(size: number, ids: Iterable<number>): Uint8Array {
  const flags = new Uint8Array(size);
  for (const id of ids) flags[id] = 1;
  return flags;
}

/**
 * Finds tags, owners, comments and expressions. The corpus is not masked, so a passage counts only if `dataset`,
 * `process` or `expression` would show it. That is asked of the few that would be among the best.
 */
class TextSearch {
  private readonly best: Best;
  private readonly finder: Finder;
  private readonly names: StatedNames;
  private readonly foundByName: Set<string>;

  constructor(
    private readonly question: Asking,
    private readonly corpus: Corpus,
    words: string[],
    private readonly byName: NameHits,
    most: number,
  ) {
    this.best = new Best(question.lineage, most);
    this.finder = corpus.index.lexicon.finder(words);
    this.names = new StatedNames(question.lineage);
    this.foundByName = new Set(byName.hits.map(placeKey));
  }

  hits(): Hit[] {
    const { lineage, moment, at } = this.question;
    const { links, derivations } = lineage.timeline;
    const { canonical } = moment;
    const { nodeWords } = this.byName;
    const visible = flagsOf(canonical.length, lineage.nodes.visible());
    const holding = flagsOf(
      links.size,
      derivations.link.filter((_, span) => derivations.from[span] <= at && at < derivations.to[span]),
    );
    this.corpus.index.forEachCandidate(
      this.finder,
      (node) => nodeWords[canonical[node]],
      (text, positions) => {
        const node = canonical[text.node];
        if (visible[node] && (!('link' in text) || holding[text.link])) this.weigh(node, text, positions);
      },
    );
    return this.best.trim();
  }

  private weigh(node: number, text: Text, positions: number[]): void {
    const { lineage, moment } = this.question;
    const least = meritOf(text) - (moment.gone[node] ? GONE_PENALTY : 0);
    if (!this.best.admits(least + WEIGHT.closeness * CLOSEST, node)) return;
    let mayRead: boolean | undefined;
    const isShown = (column: string): boolean =>
      'link' in text
        ? (mayRead ??= mayReadGaps(lineage, text.gaps) && seesAllOf(lineage, text.link, text.datasets))
        : this.stands(node, text, column);

    for (const position of positions) {
      const closeness = this.finder.closenessOf(text.passages, position, this.byName.nodeWords[node]);
      if (closeness === undefined) continue;
      const score = least + WEIGHT.closeness * closeness;
      if (!this.best.admits(score, node)) continue;
      const passage = this.corpus.index.lexicon.read(text.passages, position);
      const place = isShown(passage.column) && this.placeOf(node, passage.column);
      if (place && !this.foundByName.has(placeKey(place)))
        this.best.add({ ...place, score, passage: { in: text.in, text: passage.text } });
    }
  }

  private placeOf(node: number, name: string): Place | undefined {
    const { nodes, columns, twins } = this.question.lineage;
    if (name === '') return isDefiner(nodes.key(node)) ? undefined : { node, column: null };
    const column = this.names.columnIn(node, name);
    if (column === undefined || !twins.of(column).some(columns.existed)) return undefined;
    return { node: nodes.canonical[columns.datasetOf[column]], column };
  }

  /** Whether no other value takes its place. A reported comment fills in where the catalog lists a column without one. */
  private stands(node: number, description: Description, column: string): boolean {
    const { descriptions, index } = this.corpus;
    const values = standing(
      describersOf(this.question.lineage.nodes, node).map((id) => descriptions[id] ?? []),
      ({ passages }) => passages.length === 0,
    );
    const name = attributeNamed(description.name);
    if (!values.get(name)?.includes(description)) return false;
    const [listed] = values.get('columns') ?? [];
    return name !== 'reported_columns' || !listed || index.lexicon.leavesBlank(listed.passages, column);
  }
}

/** What holds some of the words in one text, and the rest in its names. `byName` must have every hit of names alone. */
export function searchTexts(
  question: Asking,
  corpus: Corpus,
  words: string[],
  byName: NameHits,
  most: number,
): Hit[] {
  return new TextSearch(question, corpus, words, byName, most).hits();
}
