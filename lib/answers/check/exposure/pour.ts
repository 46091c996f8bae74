/** Carries personal data through the statements of a change. */
import type { Asking } from '@/lib/answers/asking';
import type { Statement } from '@/lib/answers/check/statement';
import { readLinkEdges, type LinkEdge } from '@/lib/answers/link-edges';
import type { Findings } from '@/lib/answers/personal/findings';
import { decrypts } from '@/lib/graph/personal/decryptions';
import { groupBy } from '@/lib/model/multimap';
import { foldCase, formatName, nodeKey } from '@/lib/model/names';
import type { OutputColumn, Source } from '@/lib/sql-lineage/lineage';
import { asPossible, asProtected, WHOLE, type Held } from './held';
import { passedOn } from './live-holdings';
import type { Place, Places } from './places';
import type { Write } from './writes';

type Column = Pick<OutputColumn, 'name' | 'sources' | 'steps'>;

/** What it reads at table level: all, where a gap is not just a `*`; else the tables of which it uses no column. */
function vagueReads({ kind, gaps, passesOn, reads, columns, uses }: Statement): string[] {
  if (kind === 'delete') return [];
  const unknownSchemas = gaps.filter((gap) => gap.kind === 'unknown_schema').length;
  const named = gaps.filter(({ dataset }) => dataset !== undefined).length;
  if (unknownSchemas > passesOn.length || gaps.length > unknownSchemas + named) return reads;
  const used = [...passesOn, ...uses, ...columns.flatMap((column) => [...column.sources, ...column.uses])];
  const explained = new Set(used.map(({ dataset }) => nodeKey(dataset)));
  return reads.filter((name) => !explained.has(nodeKey(name)));
}

export class Pouring {
  private constructor(
    private readonly question: Asking,
    private readonly findings: Findings,
    private readonly places: Places,
    private readonly writes: Write[],
    /** The live edges into the tables that are written, by column. */
    private readonly inflows: Map<number, LinkEdge[]>,
  ) {}

  static async of(question: Asking, findings: Findings, places: Places, writes: Write[]): Promise<Pouring> {
    const { moment, lineage } = question;
    const links = [...new Set(writes.flatMap(({ place }) => place.live?.node ?? []))]
      .flatMap((node) => moment.linksAt(node, 'up'))
      .filter((link) => moment.links.kind(link) === 'direct');
    const inflows = groupBy(await readLinkEdges(lineage.store, links), (edge) => edge.target_column);
    const pouring = new Pouring(question, findings, places, writes, inflows);
    for (const write of writes) {
      for (const column of write.statement.columns)
        if (pouring.decryptsInto(write, column))
          write.into.decryptInto(foldCase(column.name), write.statement);
    }
    return pouring;
  }

  private edgesInto({ live }: Place, key: string): LinkEdge[] {
    return live?.idsOf(key).flatMap((id) => this.inflows.get(id) ?? []) ?? [];
  }

  /** The live edges into a column that a source may stand for. A name out of sight may be any hidden one. */
  private edgesFrom({ dataset, column }: Source, edges: LinkEdge[]): LinkEdge[] {
    const { question } = this;
    if (this.places.named(dataset).isOutOfSight)
      return edges.filter(({ source_column }) => !question.lineage.columns.isShown(source_column));
    const ids = this.places.named(dataset).live?.idsOf(foldCase(column)) ?? [];
    return edges.filter(({ source_column }) => ids.includes(source_column));
  }

  /**
   * A name out of sight is never looked up, or a guess could be tested. It counts for the classes that the column
   * is already shown to have, as its hidden sources hold them.
   */
  private heldByHidden(place: Place, key: string, source: Source): Held[] {
    const { findings, question } = this;
    const { nodes, columns } = question.lineage;
    const known = new Set(place.live?.passedOn(key).map(({ className }) => className));
    return this.edgesFrom(source, this.edgesInto(place, key))
      .flatMap(({ source_column: id }) => findings.holderOf(nodes.canonical[columns.datasetOf[id]], id) ?? [])
      .flatMap((holder) => passedOn(findings, holder))
      .filter(({ className }) => known.has(className));
  }

  /** A steward's decision lapses with the derivation that it was made on. */
  private isAsLive(place: Place, { name, sources }: Column): boolean {
    const edges = this.edgesInto(place, foldCase(name));
    return sources.every((source) => {
      const known = this.edgesFrom(source, edges);
      const transforms = known.flatMap(({ transform }) => transform ?? []);
      const isAlike = transforms.length === 0 || transforms.includes(source.transform);
      return source.counted || (known.length > 0 && isAlike);
    });
  }

  private contentsOf({ reads }: Write, dataset: string): Place['last'] {
    const place = this.places.named(dataset);
    return reads.get(place) ?? place.last;
  }

  private flowInto(write: Write, column: Column): Held[] {
    const { statement, place } = write;
    const key = foldCase(column.name);
    const flow = column.sources.flatMap((source): Held[] => {
      if (source.counted) return [];
      const from = formatName(source.dataset, source.column === WHOLE ? null : source.column);
      const own = this.contentsOf(write, source.dataset).readFrom(foldCase(source.column));
      const hidden = this.places.named(source.dataset).isOutOfSight
        ? this.heldByHidden(place, key, source)
        : [];
      return [...own, ...hidden]
        .map((held) => (source.transform === 'masked' ? asProtected(held) : held))
        .map((held) => ({ ...held, by: statement, from, isOnward: false }));
    });
    return flow.length > 0 && place.live && this.isAsLive(place, column)
      ? place.live.admitted(key, flow)
      : flow;
  }

  /** A decision that the column is protected, while it stands, outweighs its SQL. */
  private decryptsInto({ statement, place }: Write, column: Column): boolean {
    if (!decrypts(statement, column)) return false;
    return !(place.live?.isProtected(foldCase(column.name)) && this.isAsLive(place, column));
  }

  /** Those that a `*` copies from a table without a schema. */
  private starredIn(write: Write): Column[] {
    return write.statement.passesOn.flatMap(({ dataset, except }) => {
      const isHidden = this.places.named(dataset).isOutOfSight;
      const guessed = isHidden ? (write.place.live?.columns ?? []) : [];
      const left = new Set(except.map(foldCase));
      return [...this.contentsOf(write, dataset).columns.values(), ...guessed]
        .filter((name) => !left.has(foldCase(name)))
        .map((name): Column => ({
          name,
          sources: [{ dataset, column: name, transform: 'copied' }],
          steps: [],
        }));
    });
  }

  private pourOne(write: Write): boolean {
    const { statement, into } = write;
    const columns = [...statement.columns, ...this.starredIn(write)];
    const gains = columns.map((column) => into.add(column.name, this.flowInto(write, column)));
    for (const name of vagueReads(statement)) {
      const contents = this.contentsOf(write, name);
      if (contents === into) continue;
      const flow = contents.all.map((held) => ({ ...held, by: statement, from: name, isOnward: false }));
      gains.push(into.add(WHOLE, flow.map(asPossible)));
    }
    return gains.includes(true);
  }

  /** Until nothing is new, since statements may feed each other. Says whether anything was. */
  pour(): boolean {
    let rounds = 0;
    while (this.writes.map((write) => this.pourOne(write)).includes(true)) rounds++;
    return rounds > 0;
  }
}
