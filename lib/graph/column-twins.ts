import { addTo } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import type { Changes } from './changes';
import type { Columns } from './columns';
import type { Nodes } from './nodes';

type Rename = Changes['column-renames'][number];

/** Column ids that are one column: of one name in datasets that are one, or joined by a rename. */
export class ColumnTwins {
  /** 1 for each id that has twins. */
  flags = new Uint8Array(0);
  private readonly groups = new Map<number, readonly number[]>();
  private renames: Rename[] = [];
  private moved: number[] = [];
  private grown: number[] = [];

  constructor(
    private readonly nodes: Nodes,
    private readonly columns: Columns,
  ) {}

  /** All the ids of the column, the one that stands for them first. */
  of(id: number): readonly number[] {
    return (this.flags[id] && this.groups.get(id)) || [id];
  }

  canonical(id: number): number {
    return this.flags[id] ? this.of(id)[0] : id;
  }

  /** Notes the datasets that the changes touch. `before` is the nodes' earlier canonical ids. */
  note(changes: Changes, before: Int32Array): void {
    this.renames = [...this.renames, ...changes['column-renames']].sort(
      (a, b) => a.seen_at - b.seen_at || compareNames(a.same_as_column, b.same_as_column),
    );
    for (const { node_id } of changes.aliases) this.moved.push(node_id, before[node_id] ?? node_id);
    for (const { dataset_id } of changes['datasets-with-new-columns']) this.grown.push(dataset_id);
  }

  /** Works out again the datasets noted since it last succeeded. */
  async update(): Promise<void> {
    const { nodes, columns, moved, grown } = this;
    const renamed = this.renames.flatMap((rename) => [rename.node_id, rename.same_as]);
    const withColumns = (touched: number[]): number[][] =>
      [...new Set(touched.map((id) => nodes.canonical[id]))].map((dataset) =>
        nodes.members(dataset).filter((member) => columns.hasAny(member)),
      );
    const mayHaveTwins = new Set([
      ...withColumns(renamed).flat(),
      ...withColumns([...moved, ...grown]).flatMap((members) => (members.length > 1 ? members : [])),
    ]);
    await columns.load(mayHaveTwins);

    const flags = new Uint8Array(columns.size);
    flags.set(this.flags);
    for (const dataset of [...mayHaveTwins, ...withColumns(moved).flat()]) {
      for (const id of columns.of(dataset)) flags[id] = 0;
    }
    for (const group of this.group(mayHaveTwins)) {
      for (const id of group) {
        flags[id] = 1;
        this.groups.set(id, group);
      }
    }
    this.flags = flags;
    this.moved = [];
    this.grown = [];
  }

  private group(datasets: Set<number>): number[][] {
    const { nodes, columns } = this;
    const place = (dataset: number, key: string): string =>
      `${nodes.inOrder().rank[nodes.canonical[dataset]]} ${nodes.stitchedName(dataset, key)}`;
    const next = new Map(
      this.renames.map((to) => [place(to.node_id, to.column_name), place(to.same_as, to.same_as_column)]),
    );
    const placeOf = (id: number): string => place(columns.datasetOf[id], columns.key(id));

    const byPlace = new Map<string, number[]>();
    for (const dataset of datasets) {
      for (const id of columns.of(dataset)) addTo(byPlace, lastOfChain(next, placeOf(id)), id);
    }
    return [...byPlace]
      .filter(([, group]) => group.length > 1)
      .map(([last, group]) => {
        const isCanonical = (id: number): boolean =>
          nodes.canonical[columns.datasetOf[id]] === columns.datasetOf[id];
        const merit = (id: number): number =>
          4 * Number(placeOf(id) === last) + 2 * Number(columns.isListed(id)) + Number(isCanonical(id));
        return group.sort(
          (a, b) => merit(b) - merit(a) || compareNames(columns.spelling(a), columns.spelling(b)),
        );
      });
  }
}

/** Where a chain of renames ends; of a ring, its first in sort order. */
function lastOfChain(next: Map<string, string>, start: string): string {
  const chain = [start];
  for (let to = next.get(start); to !== undefined; to = next.get(to)) {
    if (chain.includes(to)) return chain.slice(chain.indexOf(to)).sort()[0];
    chain.push(to);
  }
  return chain[chain.length - 1];
}
