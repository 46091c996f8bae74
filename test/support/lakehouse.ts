import type { Viewer } from '@/lib/access/viewer';
import type { Direction } from '@/lib/model/kinds';
import type { Headwater } from '@/test/support/open-store';
import { allEdges } from './headwater';
import type { Namespace } from './namespace';
import { atText, fullName, showEdge } from './notation';
import { type Rights, restrictedTo } from './viewers';

export type ListEdges = (at?: number, gone?: boolean) => ReturnType<typeof allEdges>;

/** Lists the whole store once for each time, however many cases ask. */
export function edgeLister(headwater: Headwater, viewer?: Viewer): ListEdges {
  const lists = new Map<string, ReturnType<ListEdges>>();
  return (at, gone = false) => {
    const key = `${at} ${gone}`;
    if (!lists.has(key)) lists.set(key, allEdges(headwater, at, gone, viewer));
    return lists.get(key)!;
  };
}

/** The store as one case sees it. */
export class Lakehouse {
  constructor(
    private readonly headwater: Headwater,
    private readonly listEdges: ListEdges,
    private readonly namespace: Namespace,
    private readonly viewer?: Viewer,
  ) {}

  /** As it looks to someone who was granted these prefixes, and whom Unity Catalog showed these things. */
  readonly seenWith = (prefixes: string[], rights?: Rights) => {
    const viewer = restrictedTo(...this.namespace.enter([prefixes, rights ?? null] as const));
    return new Lakehouse(this.headwater, edgeLister(this.headwater, viewer), this.namespace, viewer);
  };

  readonly ask = (async (name: never, input: never) =>
    this.namespace.leave(
      await this.headwater.ask(name, this.namespace.enter(input), this.viewer),
    )) as Headwater['ask'];

  readonly edges = async (at?: number, { gone = false } = {}) => {
    const { word } = this.namespace;
    // A restricted viewer should get nothing of another case, so nothing is left out for them.
    const own = (await this.listEdges(at, gone)).filter(
      (edge) => this.viewer || `${edge.source_dataset} ${edge.target_dataset}`.toLowerCase().includes(word),
    );
    return this.namespace.leave(own).map(showEdge).sort();
  };

  readonly trace = (
    direction: Direction,
    node: string,
    { at, depth }: { at?: number; depth?: number } = {},
  ) => this.ask('trace', { node: fullName(node), direction, at: atText(at), depth });

  readonly dataset = (node: string, at?: number) =>
    this.ask('dataset', { node: fullName(node), at: atText(at) });

  readonly previewRule = async (rule: object) =>
    this.namespace.leave(await this.headwater.previewRule(this.namespace.enter(rule)));

  readonly evidence = async (source: string, target: string, at?: number) =>
    (await this.ask('evidence', { source: fullName(source), target: fullName(target), at: atText(at) }))
      .evidence;
}
