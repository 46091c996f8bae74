import type { VisibleLineage } from '@/lib/access/gate';
import { readEdges } from '@/lib/answers/column-pairs';
import type { Links } from '@/lib/graph/links';
import type { Reader } from '@/lib/store/query';
import type { RecordedChange, Rewiring } from './recorded';
import { flowsInto, turningsOf, type Flow, type Turn, type Turning } from './turnings';

const NO_COLUMNS = Int32Array.of(-1, -1);

/** A dataset's changes, and all that they were worked out from. */
interface Worked {
  flows: Flow[];
  /** The columns compared. Later evidence may join one to another. */
  columns: Int32Array;
  joinedTo: Int32Array;
  changes: RecordedChange[];
}

function areSame(first: Flow[], second: Flow[]): boolean {
  return (
    first.length === second.length &&
    first.every(({ link, source, process, from, to }, index) => {
      const other = second[index];
      return (
        link === other.link &&
        source === other.source &&
        process === other.process &&
        from === other.from &&
        to === other.to
      );
    })
  );
}

/** One id for a column under all its names, the same for every viewer. */
function idsIn({ twins }: VisibleLineage): (column: number) => number {
  const { flags } = twins;
  return (column) =>
    column >= 0 && column < flags.length && flags[column] ? Math.min(...twins.of(column)) : column;
}

/** Follows the lineage of a store. A link's edges are read once, and a dataset is worked out again only if need be. */
export class LineageHistory {
  /** By link, the source and the target column of each edge in turn: there may be millions. */
  private readonly ends = new Map<number, Int32Array>();
  private worked = new Map<number, Worked>();

  async changes(lineage: VisibleLineage, store: Reader): Promise<RecordedChange[]> {
    const { links } = lineage.timeline;
    const idOf = idsIn(lineage);
    const flowsOf = flowsInto(lineage);
    const worked = new Map<number, Worked>();
    const stale: { node: number; flows: Flow[]; turnings: Turning[]; involved: number[] }[] = [];
    for (let node = 0; node < lineage.nodes.size; node++) {
      const flows = flowsOf(node);
      if (flows.length === 0) continue;
      const known = this.worked.get(node);
      if (
        known &&
        areSame(known.flows, flows) &&
        known.columns.every((id, at) => idOf(id) === known.joinedTo[at])
      ) {
        worked.set(node, known);
        continue;
      }
      const turnings = turningsOf(flows);
      const involved = turnings.flatMap(({ turns }) =>
        turns.flatMap(({ before, after }) => [...before, ...after]),
      );
      stale.push({ node, flows, turnings, involved: [...new Set(involved)] });
    }
    const unread = stale
      .flatMap(({ involved }) => involved)
      .filter((link) => links.hasColumns(link) && !this.ends.has(link));
    await this.read(store, unread);

    for (const { node, flows, turnings, involved } of stale) {
      const changes = turnings.flatMap(({ at, turns }): RecordedChange[] => {
        const gained = this.onlyIn(lineage, links, turns, 'after', 'before');
        const lost = this.onlyIn(lineage, links, turns, 'before', 'after');
        if (gained.targets.size + lost.targets.size === 0) return [];
        return [{ kind: 'lineage_changed', node, at, after: null, evidence: 'lineage', gained, lost }];
      });
      const ids = new Set<number>();
      for (const link of involved) this.ends.get(link)?.forEach((id) => ids.add(id));
      const columns = Int32Array.from(ids);
      worked.set(node, { flows, columns, joinedTo: columns.map(idOf), changes });
    }
    this.worked = worked;
    return [...worked.values()].flatMap(({ changes }) => changes);
  }

  private async read(store: Reader, links: number[]): Promise<void> {
    const read = new Map<number, number[]>(links.map((link) => [link, []]));
    await readEdges(store, links, (link, source, target) => read.get(link)?.push(source, target));
    for (const [link, ends] of read) if (ends.length > 0) this.ends.set(link, new Int32Array(ends));
  }

  /** Columns are compared only where both sides report that kind of edge: learning them is no change. */
  private onlyIn(
    lineage: VisibleLineage,
    links: Links,
    turns: Turn[],
    side: 'before' | 'after',
    other: 'before' | 'after',
  ): Rewiring {
    const base = lineage.columns.datasetOf.length + 1;
    const idOf = idsIn(lineage);
    const sources: number[] = [];
    const found = { links: [] as number[], near: [] as number[], far: [] as number[] };
    for (const { source, [side]: own, [other]: others } of turns) {
      if (others.length === 0) sources.push(source);
      const kinds = new Set(others.map((link) => links.kind(link)));
      const compared =
        others.length === 0
          ? own.filter((link) => links.hasColumns(link) || !own.some((each) => links.hasColumns(each)))
          : own.filter((link) => !others.includes(link) && kinds.has(links.kind(link)));
      if (compared.length === 0) continue;
      const known = new Set<number>();
      [...others, ...compared].forEach((link, index) => {
        const ends = this.ends.get(link) ?? NO_COLUMNS;
        for (let end = 0; end < ends.length; end += 2) {
          const { size } = known;
          known.add(idOf(ends[end]) * base + idOf(ends[end + 1]));
          if (index < others.length || known.size === size) continue;
          found.links.push(link);
          found.far.push(ends[end]);
          found.near.push(ends[end + 1]);
        }
      });
    }
    const edges = {
      links: new Int32Array(found.links),
      near: new Int32Array(found.near),
      far: new Int32Array(found.far),
    };
    return { sources, edges, targets: new Set(found.near) };
  }
}
