import type { VisibleNodes } from '@/lib/access/visible-nodes';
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
import { CLOSEST, type Finder, hasNone, type Passages } from './lexicon';
import type { NameHits } from './names';

/** How closely the words stand counts most, and then the kind of text. */
const WEIGHT = { closeness: 100, kind: 20 };

const meritOf = (kind: SearchedText): number => -WEIGHT.kind * SEARCHED_TEXTS.indexOf(kind);
const EXPRESSION_MERIT = meritOf('expression');

interface Described {
  node: number;
  merit: number;
  passages: Passages;
  description: Description;
}

const described = new WeakMap<number[], { of: Corpus['descriptions']; all: Described[] }>();

/** Those of visible nodes and their aliases, kept until the store changes. */
function visibleDescriptions(nodes: VisibleNodes, { descriptions }: Corpus): Described[] {
  const visible = nodes.visible();
  const known = described.get(visible);
  if (known?.of === descriptions) return known.all;
  const all: Described[] = [];
  for (const node of visible) {
    for (const describer of describersOf(nodes, node)) {
      for (const description of descriptions.get(describer) ?? []) {
        const merit =
          meritOf(description.in) + (attributeNamed(description.name).includes('column') ? 0 : NODE_BONUS);
        all.push({ node, merit, passages: description.passages, description });
      }
    }
  }
  described.set(visible, { of: descriptions, all });
  return all;
}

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
    for (const each of visibleDescriptions(this.question.lineage.nodes, this.corpus)) {
      const { node, merit, passages } = each;
      this.scan(node, merit, passages, (column) =>
        this.stands(node, each.description, column) ? each.description.in : undefined,
      );
    }
  }

  inExpressions(): void {
    const { lineage, moment, at } = this.question;
    const { link: links, from, to } = lineage.timeline.derivations;
    links.forEach((link, span) => {
      const node = moment.target(link);
      if (at < from[span] || to[span] <= at || !lineage.nodes.isShown(node)) return;
      for (const { datasets, gaps, passages } of this.corpus.expressions.get(link) ?? []) {
        let mayRead: boolean | undefined;
        this.scan(node, EXPRESSION_MERIT, passages, () => {
          mayRead ??= mayReadGaps(lineage, gaps) && seesAllOf(lineage, link, datasets);
          return mayRead ? 'expression' : undefined;
        });
      }
    });
  }

  /** `shownAs` gives the kind of a column's passage, if the viewer may read it. */
  private scan(
    node: number,
    merit: number,
    passages: Passages,
    shownAs: (column: string) => SearchedText | undefined,
  ): void {
    const least = merit - (this.question.moment.gone[node] ? GONE_PENALTY : 0);
    if (!this.best.admits(least + WEIGHT.closeness * CLOSEST, node)) return;
    this.find(passages, this.byName.nodeWords[node], (position, closeness) => {
      const score = least + WEIGHT.closeness * closeness;
      if (!this.best.admits(score, node)) return;
      const { column, text } = this.corpus.lexicon.read(passages, position);
      const kind = shownAs(column);
      const place = kind && this.placeOf(node, column);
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
      ({ passages }) => hasNone(passages),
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
