/** The lexicons of a store's names. They only grow, so a batch costs no more than its new names. */
import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { isDefiner, placeOf, splitProcess } from '@/lib/model/names';
import { pause } from '@/lib/model/turns';
import { Lexicon } from './lexicon';

type Lexicons = Record<'nodes' | 'places' | 'columns', Lexicon>;

export interface KnownNames extends Lexicons {
  /** The visible nodes that have a name of `nodes`. */
  nodesNamed: (name: string) => number[];
}

/** What any viewer of a store has met. It is not masked. */
class StoreNames implements Lexicons {
  readonly nodes = new Lexicon();
  readonly places = new Lexicon();
  readonly columns = new Lexicon();
  readonly everNamed = new Map<string, Set<number>>();
  /** By node, its label and aliases when it was last taken in. */
  readonly taken = new Map<number, string>();
  /** That of the store whose columns it holds. */
  version?: number;
}

const ofStores = new WeakMap<object, StoreNames>();
const ofViews = new WeakMap<number[], Promise<KnownNames['nodesNamed']>>();

/** The catalog and schema of a node and its aliases, or their system and folders; the inner two together first. */
export function placesOf(nodes: VisibleNodes, node: number): string[] {
  return [node, ...nodes.aliases(node)].flatMap((name) => {
    const parts = nodes
      .key(name)
      .split(/[./:]+/)
      .slice(0, -1);
    return [parts.slice(-2).join('.'), ...parts.reverse()];
  });
}

function namesOf(nodes: VisibleNodes, node: number): string[] {
  const others =
    nodes.role(node) === 'dataset'
      ? nodes.aliases(node).map((alias) => placeOf(nodes.spelling(alias)).label)
      : [splitProcess(nodes.key(node)).id];
  return [nodes.label(node), ...others];
}

async function addNodes(nodes: VisibleNodes, known: StoreNames): Promise<KnownNames['nodesNamed']> {
  const isVisible = new Uint8Array(nodes.size);
  for (const node of nodes.visible()) {
    isVisible[node] = 1;
    const state = nodes.aliases(node).reduce((all, id) => `${all}\n${nodes.spelling(id)}`, nodes.label(node));
    if (known.taken.get(node) === state || isDefiner(nodes.key(node))) continue;
    for (const name of namesOf(nodes, node)) {
      known.nodes.add(name);
      known.everNamed.set(name, (known.everNamed.get(name) ?? new Set<number>()).add(node));
    }
    for (const place of placesOf(nodes, node)) known.places.add(place);
    known.taken.set(node, state);
    if (node % 256 === 0) await pause();
  }
  return (name) =>
    [...(known.everNamed.get(name) ?? [])].filter(
      (node) => isVisible[node] && namesOf(nodes, node).includes(name),
    );
}

export async function knownNames({ timeline, head, nodes, columns }: VisibleLineage): Promise<KnownNames> {
  const lexicons = ofStores.get(timeline) ?? new StoreNames();
  ofStores.set(timeline, lexicons);
  const visible = nodes.visible();
  const adding = ofViews.get(visible) ?? addNodes(nodes, lexicons);
  ofViews.set(visible, adding);
  const [nodesNamed] = await Promise.all([adding, columns.loadAll()]);
  if (lexicons.version !== head.version)
    columns.forEachMatch(
      (_, spelling) => void lexicons.columns.add(spelling),
      () => undefined,
    );
  lexicons.version = head.version;
  return { ...lexicons, nodesNamed };
}
