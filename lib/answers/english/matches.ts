/** Every visible thing that some words of a question could name, with the words that it accounts for. */
import type { Asking } from '@/lib/answers/asking';
import type { Place } from '@/lib/graph/reach';
import { roleOf, type NodeKind } from '@/lib/model/kinds';
import { addTo } from '@/lib/model/multimap';
import { foldCase, isDefiner, placeOf, splitProcess } from '@/lib/model/names';
import { byFit, COST, Ranges, type Range } from './ranges';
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
  takeHolder(holders: Range[]): boolean {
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

/** The catalog and schema of a name, or its system and folders, innermost first. */
function placesOf(key: string): string[] {
  return key
    .split(/[./:]+/)
    .slice(0, -1)
    .reverse();
}

export async function matchesIn(
  { lineage, moment }: Asking,
  words: Word[],
  doubted: Set<Word>,
): Promise<Match[]> {
  const { nodes, columns, twins } = lineage;
  await columns.loadAll();
  const ranges = new Ranges(words, doubted);
  const meanings = words.map((_, index) => meaningAt(words, index));
  const matches: Match[] = [];

  const rangesOfPlaces = new Map<string, Range[]>();
  function takePlaces(growing: Growing, node: number): void {
    for (const place of [node, ...nodes.aliases(node)].flatMap((name) =>
      placesOf(foldCase(nodes.key(name))),
    )) {
      if (!rangesOfPlaces.has(place)) rangesOfPlaces.set(place, ranges.whole(place));
      if (!growing.takeHolder(rangesOfPlaces.get(place) ?? [])) continue;
      growing.takeWord((meaning) => meaning === 'place' || meaning === 'schema' || meaning === 'table');
    }
  }

  const rangesOfNodes = new Map<number, Range[]>();
  for (const node of nodes.visible()) {
    const isDataset = nodes.role(node) === 'dataset';
    const [label, key] = [nodes.label(node), nodes.key(node)];
    if (isDefiner(key)) continue;
    const otherNames = isDataset
      ? nodes.aliases(node).map((alias) => placeOf(nodes.key(alias)).label)
      : [splitProcess(key).id];
    const own = [
      ...ranges.wholeOrPart(foldCase(label), label),
      ...otherNames.flatMap((name) => ranges.whole(foldCase(name))),
    ];
    for (const range of own) {
      const growing = new Growing(words, meanings, { ...range });
      growing.takeKind(nodes.kind(node));
      takePlaces(growing, node);
      growing.takeKind(nodes.kind(node));
      matches.push({ ...growing.range, node, column: null, own: range });
      for (const holder of [range, growing.range]) addTo(rangesOfNodes, node, holder);
    }
  }

  columns.forEachMatch(
    (key, spelling) => {
      const own = ranges.whole(key, spelling);
      return own.length > 0 ? own : undefined;
    },
    (column, own) => {
      if (twins.canonical(column) !== column) return;
      const node = moment.canonical[columns.datasetOf[column]];
      for (const range of own) {
        const growing = new Growing(words, meanings, { ...range });
        const takeKind = (): unknown =>
          growing.takeWord((meaning) => meaning === 'column' || meaning === 'metric');
        const isCalledSo = takeKind();
        if (growing.takeHolder(rangesOfNodes.get(node) ?? []) && !isCalledSo) takeKind();
        matches.push({ ...growing.range, node, column, own: range });
      }
    },
  );
  return matches;
}
