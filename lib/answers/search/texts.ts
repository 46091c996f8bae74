import type { Asking } from '@/lib/answers/asking';
import { describersOf, standing } from '@/lib/answers/attributes';
import { mayReadGaps, seesAllOf } from '@/lib/answers/derivations';
import { SEARCHED_TEXTS, type SearchedText } from '@/lib/answers/shapes/search';
import { StatedNames } from '@/lib/answers/stated-names';
import type { Place } from '@/lib/graph/reach';
import { attributeNamed } from '@/lib/model/attributes';
import { isDefiner } from '@/lib/model/names';
import { Best, GONE_PENALTY, type Hit, NODE_BONUS, placeKey } from './best';
import type { Corpus, Description } from './corpus';
import type { Finder, Passages } from './lexicon';
import type { NameHits } from './names';

/** How closely the words stand counts most, then the kind of text, and then how short it is. */
const WEIGHT = { closeness: 100, kind: 20 };

/**
 * Finds tags, owners, comments and expressions. The corpus is not masked, so a passage counts only if `dataset`,
 * `process` or `expression` would show it. That is asked of the few that would be among the best.
 */
class TextSearch {
  readonly best: Best;
  private readonly find: Finder;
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
    this.find = corpus.lexicon.finder(words);
    this.names = new StatedNames(question.lineage);
    this.foundByName = new Set(byName.hits.map(placeKey));
  }

  inAttributes(): void {
    const { nodes } = this.question.lineage;
    for (const node of nodes.visible()) {
      for (const describer of describersOf(nodes, node)) {
        for (const each of this.corpus.descriptions.get(describer) ?? [])
          this.scan(node, each.in, each.passages, (column) => this.stands(node, each, column));
      }
    }
  }

  inExpressions(): void {
    const { lineage, moment, at } = this.question;
    const { link: links, from, to } = lineage.timeline.derivations;
    links.forEach((link, span) => {
      const node = moment.target(link);
      if (at < from[span] || to[span] <= at || !lineage.nodes.isShown(node)) return;
      for (const { datasets, gaps, passages } of this.corpus.expressions.get(link) ?? []) {
        let seesAll: boolean | undefined;
        if (mayReadGaps(lineage, gaps))
          this.scan(node, 'expression', passages, () => (seesAll ??= seesAllOf(lineage, link, datasets)));
      }
    });
  }

  private scan(
    node: number,
    kind: SearchedText,
    passages: Passages,
    shows: (column: string) => boolean,
  ): void {
    const base =
      -WEIGHT.kind * SEARCHED_TEXTS.indexOf(kind) - (this.question.moment.gone[node] ? GONE_PENALTY : 0);
    this.find(passages, this.byName.nodeWords[node], (position, closeness, pieces, isOfNode) => {
      const score = base + WEIGHT.closeness * closeness + (isOfNode ? NODE_BONUS : 0) + 1 / pieces;
      if (!this.best.admits(score, node)) return;
      const { column, text } = this.corpus.lexicon.read(passages, position);
      const place = shows(column) ? this.placeOf(node, column) : undefined;
      if (place && !this.foundByName.has(placeKey(place)))
        this.best.add({ ...place, score, passage: { in: kind, text } });
    });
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
    const { descriptions, lexicon } = this.corpus;
    const values = standing(
      describersOf(this.question.lineage.nodes, node).map((id) => descriptions.get(id) ?? []),
      ({ passages }) => passages.length === 0,
    );
    const name = attributeNamed(description.name);
    if (!values.get(name)?.includes(description)) return false;
    const [listed] = values.get('columns') ?? [];
    return name !== 'reported_columns' || !listed || lexicon.leavesBlank(listed.passages, column);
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
  const search = new TextSearch(question, corpus, words, byName, most);
  search.inAttributes();
  search.inExpressions();
  return search.best.trim();
}
