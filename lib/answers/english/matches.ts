/** Every visible thing that some words of a question could name, with the words that it accounts for. */
import type { Asking } from '@/lib/answers/asking';
import type { Place } from '@/lib/graph/reach';
import { roleOf, type NodeKind } from '@/lib/model/kinds';
import { addTo } from '@/lib/model/multimap';
import { Declined } from './declined';
import { knownNames, placesOf } from './known-names';
import { byFit, COST, type Range } from './ranges';
import type { Meaning } from './vocabulary';
import { meaningAt, type Word } from './words';

export interface Match extends Place, Range {
  /** The words that are its own name, and not its table's, its schema's or its kind. */
  own: Range;
}

const KIND_WORDS: Partial<Record<Meaning, (kind: NodeKind) => boolean>> = {
  table: (kind) => roleOf(kind) === 'dataset',
  storage: (kind) => kind === 'topic' || kind === 'volume' || kind === 'path',
  job: (kind) => roleOf(kind) === 'process',
  dashboard: (kind) => roleOf(kind) === 'consumer' && kind !== 'model',
  model: (kind) => kind === 'model' || kind === 'table' || kind === 'view',
};
/** The words that fit several kinds, but one of them best. */
const OWN_KINDS = ['job', 'pipeline', 'notebook', 'dashboard', 'alert', 'model', 'topic', 'volume'];
const PLACE_WORDS: Meaning[] = ['place', 'schema', 'table'];
/** Several times what a column that every table has gives. */
const MOST_MATCHES = 200_000;
const LINKS: (Meaning | null | undefined)[] = ['in', 'of', 'on', 'from'];

export const isKindWord = (meaning: Meaning | null | undefined): boolean =>
  Boolean(meaning && meaning in KIND_WORDS);

/** A range that grows over the words beside it. */
class Growing {
  constructor(
    private readonly words: Word[],
    private readonly meanings: (Meaning | null | undefined)[],
    readonly range: Range,
  ) {}

  private isBeside(index: number): boolean {
    return this.words[index]?.clause === this.words[this.range.from].clause;
  }

  /** Takes in "table" of "the orders table" or "table orders". */
  takeWord(fits: (meaning: Meaning) => boolean): Word | undefined {
    const { range, meanings } = this;
    const index = [range.to, range.from - 1].find(
      (at) => this.isBeside(at) && meanings[at] && fits(meanings[at]),
    );
    if (index === undefined) return undefined;
    [range.from, range.to] = [Math.min(range.from, index), Math.max(range.to, index + 1)];
    return this.words[index];
  }

  takeKind(kind: NodeKind): void {
    const { english = '' } = this.takeWord((meaning) => KIND_WORDS[meaning]?.(kind) ?? false) ?? {};
    const isOther = OWN_KINDS.includes(english) && !kind.endsWith(english);
    if (isOther) this.range.cost += COST.otherKind;
  }

  /** Takes in what holds it: `orders.amount`, "orders's amount" or "amount in the orders". */
  takeHolder(holders: Range[] | undefined): boolean {
    if (!holders) return false;
    const { range, words, meanings } = this;
    const before = words[range.from - 1]?.key === 's' ? range.from - 1 : range.from;
    const isLeft = ({ to }: Range): boolean => this.isBeside(to - 1) && to === before;
    const isRight = ({ from }: Range): boolean =>
      this.isBeside(from) &&
      from > range.to &&
      LINKS.includes(meanings[range.to]) &&
      words.slice(range.to + 1, from).every(({ key }) => key === 'the' || key === 'our');
    const [best] = holders.filter((holder) => isLeft(holder) || isRight(holder)).sort(byFit);
    if (!best) return false;
    [range.from, range.to] = [Math.min(range.from, best.from), Math.max(range.to, best.to)];
    range.cost += best.cost;
    return true;
  }
}

export async function matchesIn({ lineage, moment }: Asking, words: Word[]): Promise<Match[]> {
  const { nodes, columns, twins } = lineage;
  const known = await knownNames(lineage);
  const meanings = words.map((_, index) => meaningAt(words, index));
  const matches: Match[] = [];
  function add(place: Place, own: Range, grow: (growing: Growing) => void): Range {
    const growing = new Growing(words, meanings, { ...own });
    grow(growing);
    const { from, to, cost } = growing.range;
    if (matches.push({ from, to, cost, node: place.node, column: place.column, own }) > MOST_MATCHES)
      throw new Declined('Too many names fit those words. Give one in full.');
    return growing.range;
  }

  const ofPlaces = known.places.find(words, false);
  function growNode(growing: Growing, node: number): void {
    growing.takeKind(nodes.kind(node));
    for (const place of ofPlaces.size > 0 ? placesOf(nodes, node) : []) {
      if (growing.takeHolder(ofPlaces.get(place)))
        growing.takeWord((meaning) => PLACE_WORDS.includes(meaning));
    }
    growing.takeKind(nodes.kind(node));
  }
  const ofNodes = new Map<number, Range[]>();
  for (const [name, ranges] of known.nodes.find(words, true)) {
    for (const node of known.nodesNamed(name)) {
      for (const own of ranges) {
        const grown = add({ node, column: null }, own, (growing) => growNode(growing, node));
        for (const holder of [own, grown]) addTo(ofNodes, node, holder);
      }
    }
  }

  function growColumn(growing: Growing, node: number): void {
    const takeKind = (): unknown =>
      growing.takeWord((meaning) => meaning === 'column' || meaning === 'metric');
    const isCalledSo = takeKind();
    if (growing.takeHolder(ofNodes.get(node)) && !isCalledSo) takeKind();
  }
  const ofColumns = known.columns.find(words, false);
  columns.forEachMatch(
    (_, spelling) => ofColumns.get(spelling),
    (column, ranges) => {
      const node = moment.canonical[columns.datasetOf[column]];
      for (const own of twins.canonical(column) === column ? ranges : [])
        add({ node, column }, own, (growing) => growColumn(growing, node));
    },
  );
  return matches;
}
