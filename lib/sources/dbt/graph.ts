/** A project's nodes as they depend on each other. */
import { shortHash } from '@/lib/model/hash';
import { addTo } from '@/lib/model/multimap';
import { inDependencyOrder } from '@/lib/sources/sql/dependency-order';
import type { SqlDefaults } from '@/lib/sources/sql/defaults';
import { Names } from './names';
import { isEphemeral, type Node, type Project } from './project';

export const digestOf = (value: unknown): string => shortHash(JSON.stringify(value), 12);

export class ProjectGraph {
  readonly names: Names;
  /** Each after its parents. */
  readonly nodes: Node[];
  private readonly byId: Map<string, Node>;
  private readonly children = new Map<string, string[]>();
  private readonly fileDigests = new Map<string, string>();

  constructor(
    project: Project,
    defaults: SqlDefaults,
    private readonly measures = new Map<string, string[]>(),
  ) {
    const { nodes } = project;
    this.names = new Names(project, defaults);
    this.byId = new Map(nodes.map((node) => [node.id, node]));
    const places = new Map(nodes.map(({ id }, place) => [id, place]));
    const parentsOf = (place: number): number[] => nodes[place].parents.flatMap((id) => places.get(id) ?? []);
    this.nodes = inDependencyOrder(nodes.length, parentsOf).map((place) => nodes[place]);
    for (const node of this.nodes) {
      for (const parent of node.parents) addTo(this.children, parent, node.id);
      const parents = node.parents.map((id) => {
        const parent = this.byId.get(id);
        return parent && (isEphemeral(parent) ? this.fileDigestOf(parent) : parent.relation);
      });
      this.fileDigests.set(node.id, digestOf([node.checksum, node.relation, node.materialized, parents]));
    }
  }

  node(id: string): Node | undefined {
    return this.byId.get(id);
  }

  datasetOf(node: Node): string {
    return this.names.dataset(node.relation);
  }

  /** Of all that can be told of a node without compiling it. */
  fileDigestOf({ id }: Node): string {
    return this.fileDigests.get(id) ?? '';
  }

  /** The relations among the ids, and those beyond any that is ephemeral or a metric. */
  private relationsAt(ids: string[], next: (id: string) => string[] | undefined): Node[] {
    const reached = new Set(ids);
    const found: Node[] = [];
    for (const id of reached) {
      const node = this.byId.get(id);
      if (node && !isEphemeral(node)) found.push(node);
      else for (const each of next(id) ?? []) reached.add(each);
    }
    return found;
  }

  datasetsUnder(parents: string[]): string[] {
    const next = (id: string): string[] | undefined => this.byId.get(id)?.parents ?? this.measures.get(id);
    return this.relationsAt(parents, next).map((node) => this.datasetOf(node));
  }

  /** The node itself, or if it is ephemeral those whose SQL holds it. */
  holdersOf(id: string): Node[] {
    return this.relationsAt([id], (each) => this.children.get(each));
  }
}
