/** Names are made of far fewer parts than there are nodes, so a search reads each part once, and then numbers. */
import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Timeline } from '@/lib/graph/timeline';
import { foldCase } from '@/lib/model/names';
import { Dictionary } from './dictionary';

/** Without digits, which would make most parts unique. A typed word has no space or dot. */
const PART = /[^\s.\d]+/g;
const DIGIT = /\d/;

/** The case-folded labels and keys that any viewer of a store has met, numbered. It is not masked. */
class NameTexts {
  readonly texts: string[] = [];
  private readonly dictionary = new Dictionary();
  /** The parts of each text in turn, and where those of each end. */
  private readonly parts: number[] = [];
  private readonly ends: number[] = [];
  private readonly keys: (number | undefined)[] = [];
  private readonly labels = new Map<string, number>();
  private readonly lastLabels: number[] = [];

  private add(text: string): number {
    for (const part of text.match(PART) ?? []) this.parts.push(this.dictionary.idOf(part));
    this.ends.push(this.parts.length);
    return this.texts.push(text) - 1;
  }

  /** Here and below, of a node that is shown. */
  ofKey(nodes: VisibleNodes, node: number): number {
    return (this.keys[node] ??= this.add(foldCase(nodes.key(node))));
  }

  ofLabel(nodes: VisibleNodes, node: number): number {
    const label = nodes.searchLabel(node);
    if (this.texts[this.lastLabels[node]] !== label)
      this.labels.set(label, (this.lastLabels[node] = this.labels.get(label) ?? this.add(label)));
    return this.lastLabels[node];
  }

  /** For each text, a bit for each word that it holds. */
  wordsByText(words: string[]): Uint8Array {
    const { texts, parts, ends } = this;
    const inPart = this.dictionary.wordsByKey(words);
    const held = new Uint8Array(texts.length);
    for (let text = 0, at = 0; text < texts.length; text++)
      for (; at < ends[text]; at++) held[text] |= inPart[parts[at]];
    words.forEach((word, index) => {
      if (!DIGIT.test(word)) return;
      for (let text = 0; text < texts.length; text++)
        if (texts[text].includes(word)) held[text] |= 1 << index;
    });
    return held;
  }

  /** Gives for a text what `match` makes of the first of its parts that it makes something of. */
  matcher<Match>(match: (part: string) => Match | undefined): (text: number) => Match | undefined {
    const { parts, ends } = this;
    const matches = this.dictionary.keys.map(match);
    return (text) => {
      let found: Match | undefined;
      for (let at = text && ends[text - 1]; found === undefined && at < ends[text]; at++)
        found = matches[parts[at]];
      return found;
    };
  }
}

/** The labels, names and aliases of the nodes that one viewer sees in one version. */
export class NodeNames {
  /** In pairs: a canonical node, and a text that names it. A node's label comes first, and its aliases last. */
  private readonly nodes: number[] = [];
  private readonly texts: number[] = [];
  private readonly labels: Int32Array;

  constructor(
    nodes: VisibleNodes,
    private readonly known: NameTexts,
  ) {
    const { canonical } = nodes;
    const visible = new Uint8Array(canonical.length);
    for (const node of nodes.visible()) visible[node] = 1;
    this.labels = new Int32Array(canonical.length);
    // By id, since nodes lie in memory in that order.
    visible.forEach((isVisible, node) => {
      if (!isVisible) return;
      this.nodes.push(node, node);
      this.texts.push((this.labels[node] = known.ofLabel(nodes, node)), known.ofKey(nodes, node));
    });
    canonical.forEach((node, alias) => {
      if (node === alias || !visible[node] || !nodes.isShown(alias) || !nodes.existed(alias)) return;
      this.nodes.push(node);
      this.texts.push(known.ofKey(nodes, alias));
    });
  }

  label(node: number): string {
    return this.known.texts[this.labels[node]];
  }

  /** For each node, a bit for each word that its label or one of its names holds. */
  wordsByNode(words: string[]): Uint8Array {
    const { nodes, texts } = this;
    const inText = this.known.wordsByText(words);
    const held = new Uint8Array(this.labels.length);
    for (let pair = 0; pair < nodes.length; pair++) held[nodes[pair]] |= inText[texts[pair]];
    return held;
  }

  /** Visits, for each node, what `match` makes of the first part of its names that it makes something of. */
  forEachMatch<Match>(match: (part: string) => Match | undefined, visit: (match: Match) => void): void {
    const matchOf = this.known.matcher(match);
    const met = new Uint8Array(this.labels.length);
    this.nodes.forEach((node, pair) => {
      const found = met[node] ? undefined : matchOf(this.texts[pair]);
      if (found === undefined) return;
      met[node] = 1;
      visit(found);
    });
  }
}

const ofStores = new WeakMap<Timeline, NameTexts>();
const ofViews = new WeakMap<number[], NodeNames>();

/** Kept until the store changes, and then only the names that are new are taken apart. */
export function nodeNames({ timeline, nodes }: VisibleLineage): NodeNames {
  const known = ofStores.get(timeline) ?? new NameTexts();
  ofStores.set(timeline, known);
  const names = ofViews.get(nodes.visible()) ?? new NodeNames(nodes, known);
  ofViews.set(nodes.visible(), names);
  return names;
}
