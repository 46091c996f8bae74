import type { Moment } from '@/lib/graph/moment';
import { addTo } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import type { LineageGraph } from './lineage-graph';

/** A column that is marked, and that neither lineage nor a schema has given an id. */
export interface LooseColumn {
  /** As stated, not canonical. */
  node: number;
  column: string;
}

/**
 * Numbers all that can hold personal data, as of one version: each column by its id, then each node as a whole,
 * then the loose columns. The names of all columns must be loaded.
 */
export class Holders {
  readonly columnCount: number;
  readonly nodeCount: number;
  private readonly loose: LooseColumn[] = [];
  private readonly looseIn = new Map<number, number[]>();
  private readonly twins = new Map<number, readonly number[]>();
  private lastAsked: { dataset: number; known: Map<string, number> } | undefined;
  private nodes: Int32Array | undefined;

  constructor(
    private readonly lineage: Pick<LineageGraph, 'nodes' | 'columns' | 'twins'>,
    private readonly moment: Moment,
  ) {
    this.columnCount = lineage.columns.size;
    this.nodeCount = moment.canonical.length;
    const { flags } = lineage.twins;
    for (let id = flags.indexOf(1); id >= 0; id = flags.indexOf(1, id + 1))
      this.twins.set(id, lineage.twins.of(id));
  }

  get size(): number {
    return this.columnCount + this.nodeCount + this.loose.length;
  }

  whole(node: number): number {
    return this.columnCount + node;
  }

  isWhole(holder: number): boolean {
    return holder >= this.columnCount && holder < this.columnCount + this.nodeCount;
  }

  looseColumn(holder: number): LooseColumn | undefined {
    const place = holder - this.columnCount - this.nodeCount;
    return place < 0 ? undefined : this.loose[place];
  }

  /** Each holder's canonical node. Ask only once the loose columns are numbered. */
  get nodeOf(): Int32Array {
    if (this.nodes) return this.nodes;
    const { columnCount, nodeCount } = this;
    const { canonical } = this.moment;
    const { datasetOf } = this.lineage.columns;
    const nodes = new Int32Array(this.size);
    for (let column = 0; column < columnCount; column++) nodes[column] = canonical[datasetOf[column]];
    nodes.set(canonical, columnCount);
    this.loose.forEach(({ node }, place) => (nodes[columnCount + nodeCount + place] = canonical[node]));
    return (this.nodes = nodes);
  }

  /** All the ids of a column that has several, the one that stands for them first. */
  twinsOf(holder: number): readonly number[] | undefined {
    return this.twins.get(holder);
  }

  canonical(holder: number): number {
    return this.twins.get(holder)?.[0] ?? holder;
  }

  /** The holders that have twins. */
  twinned(): Iterable<number> {
    return this.twins.keys();
  }

  /** A node's columns under all its names, twins and loose ones included. */
  columnsIn(node: number): number[] {
    const { nodes, columns } = this.lineage;
    const ids: number[] = [];
    for (const member of nodes.members(node))
      for (const id of columns.of(member)) if (id < this.columnCount) ids.push(id);
    return ids.concat(this.looseIn.get(node) ?? []);
  }

  private keyOf(holder: number): string {
    const loose = this.looseColumn(holder);
    return loose ? foldCase(loose.column) : this.lineage.columns.key(holder);
  }

  find(node: number, column: string): number | undefined {
    const key = foldCase(column);
    const found = this.columnsIn(this.moment.canonical[node]).find((holder) => this.keyOf(holder) === key);
    return found === undefined ? undefined : this.canonical(found);
  }

  /** Gives the column a number if it has none. */
  number(node: number, column: string): number {
    const dataset = this.moment.canonical[node];
    // A dataset's marks come together.
    if (this.lastAsked?.dataset !== dataset)
      this.lastAsked = { dataset, known: new Map(this.columnsIn(dataset).map((id) => [this.keyOf(id), id])) };
    const { known } = this.lastAsked;
    const key = foldCase(column);
    const holder = known.get(key) ?? this.size;
    if (holder === this.size) {
      this.loose.push({ node, column });
      addTo(this.looseIn, dataset, holder);
      known.set(key, holder);
    }
    return this.canonical(holder);
  }
}
