/** The lexicons of a store's names. They only grow, so a batch costs no more than its new names. */
import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { addTo } from '@/lib/model/multimap';
import { isDefiner, placeOf, splitProcess } from '@/lib/model/names';
import { pause } from '@/lib/model/turns';
import { Lexicon } from './lexicon';

type Lexicons = Record<'nodes' | 'places' | 'columns', Lexicon>;

export interface KnownNames extends Lexicons {
  /** The visible nodes, by each name that `nodes` has for them. */
  nodesNamed: Map<string, number[]>;
}

/** With the version of the store whose columns they hold. */
const ofStores = new WeakMap<object, Lexicons & { version?: number }>();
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

async function addNodes(nodes: VisibleNodes, lexicons: Lexicons): Promise<KnownNames['nodesNamed']> {
  const named = new Map<string, number[]>();
  for (const node of nodes.visible()) {
    if (node % 256 === 0) await pause();
    const key = nodes.key(node);
    if (isDefiner(key)) continue;
    const others =
      nodes.role(node) === 'dataset'
        ? nodes.aliases(node).map((alias) => placeOf(nodes.spelling(alias)).label)
        : [splitProcess(key).id];
    for (const name of new Set([nodes.label(node), ...others])) {
      lexicons.nodes.add(name);
      addTo(named, name, node);
    }
    for (const place of placesOf(nodes, node)) lexicons.places.add(place);
  }
  return named;
}

export async function knownNames({ timeline, head, nodes, columns }: VisibleLineage): Promise<KnownNames> {
  const lexicons = ofStores.get(timeline) ?? {
    nodes: new Lexicon(),
    places: new Lexicon(),
    columns: new Lexicon(),
  };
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
