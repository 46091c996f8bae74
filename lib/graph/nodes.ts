import { NODE_KINDS, roleOf, type NodeKind, type Role } from '@/lib/model/kinds';
import { addTo, groupBy } from '@/lib/model/multimap';
import {
  compareNames,
  foldCase,
  impliedKind,
  isCatalogName,
  isContainer,
  nodeKey,
  placeOf,
  splitMetastore,
  splitProcess,
  withMetastore,
} from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { unpack } from '@/lib/store/packed';
import type { Changes } from './changes';

type AttributeRow = Changes['node-attributes'][number];
type Part = Changes['aliases'][number]['part'];

/** How a rule or merge joins a node to another dataset. */
export interface Seam {
  /** The node that it names: this one, or the one that evidence makes this an alias of. */
  via: number;
  to: number;
  /** Null for a merge. */
  rule: string | null;
  /** From this side's case-folded column names to the other's. */
  renames: ReadonlyMap<string, string>;
}

interface NodeRecord {
  key: string;
  metastore: string;
  kind: NodeKind;
  part: Part;
  seam?: Seam;
  attributes: Partial<Record<AttributeRow['name'], AttributeRow>>;
  /** The kinds and labels of a node that has had several, oldest first. */
  history?: Partial<Record<AttributeRow['name'], AttributeRow[]>>;
  /** Kept for searches, which go through every node. */
  folded?: { key: string; label: string };
}

const UNNAMED: Partial<Record<NodeKind, string>> = {
  job: 'Job',
  pipeline: 'Pipeline',
  notebook: 'Notebook',
  query: 'Query',
  dashboard: 'Dashboard',
  alert: 'Alert',
  genie_space: 'Genie space',
};

/** Every dataset, process and consumer by id: what it is called, and which others it is the same as. */
export class Nodes {
  /** For each id, the id that stands for its dataset. A new array whenever it changes. */
  canonical = new Int32Array(0);
  /** Apart from the records, since answers ask it of thousands of nodes that they never name. */
  private readonly roles: (Role | 'container')[] = [];
  private readonly records: NodeRecord[] = [];
  private readonly byKey = new Map<string, number[]>();
  private others = new Map<number, number[]>();
  private homeMetastore = '';
  private readonly byName: number[] = [];
  /** The records that have a `history`. */
  private readonly varying = new Set<NodeRecord>();
  private sorted: { ids: number[]; rank: Int32Array } | undefined;

  get size(): number {
    return this.records.length;
  }

  apply(changes: Changes, homeMetastore: string | null): void {
    this.homeMetastore = homeMetastore ?? '';
    for (const { id, metastore, name } of changes.nodes.toSorted((a, b) => a.id - b.id)) {
      const kind = impliedKind(name);
      this.roles[id] = isContainer(name) ? 'container' : roleOf(kind);
      this.records[id] = { key: name, metastore, kind, part: 'whole', attributes: {} };
      addTo(this.byKey, name, id);
    }
    for (const row of changes['node-attributes']) this.applyAttribute(row);
    for (const rows of groupBy(
      changes['varying-attributes'],
      (row) => `${row.node_id} ${row.name}`,
    ).values()) {
      rows.sort((a, b) => a.as_of - b.as_of || compareNames(a.value, b.value));
      const record = this.records[rows[0].node_id];
      (record.history ??= {})[rows[0].name] = rows;
      this.varying.add(record);
    }
    if (changes.nodes.length === 0 && changes.aliases.length === 0) return;

    const previous = this.canonical;
    this.canonical = new Int32Array(this.size).map((_, id) => previous[id] ?? id);
    for (const { node_id, same_as, part, via, stitched_to: to, by_rule, renames } of changes.aliases) {
      this.canonical[node_id] = same_as;
      this.records[node_id].part = part;
      const pairs = unpack(renames ?? '').map(([own, other]) => [own, other] as const);
      this.records[node_id].seam =
        via === null || to === null ? undefined : { via, to, rule: by_rule || null, renames: new Map(pairs) };
    }
    this.others = new Map();
    this.canonical.forEach((dataset, id) => dataset !== id && addTo(this.others, dataset, id));
    this.sorted = undefined;
  }

  private applyAttribute(row: AttributeRow): void {
    const record = this.records[row.node_id];
    const held = record.attributes[row.name];
    if (held && (held.as_of - row.as_of || compareNames(held.value, row.value)) >= 0) return;
    record.attributes[row.name] = row;
    record.folded = undefined;
    if (row.name === 'kind') record.kind = NODE_KINDS.find((kind) => kind === row.value) ?? record.kind;
  }

  key(id: number): string {
    return this.records[id].key;
  }

  /** Here and below, without a time the latest. */
  kind(id: number, at?: Instant): NodeKind {
    const { kind, history } = this.records[id];
    if (at === undefined || !history?.kind) return kind;
    const stated = this.attribute(id, 'kind', at);
    return NODE_KINDS.find((each) => each === stated) ?? kind;
  }

  /** The times at which some node became of another kind. */
  kindChanges(): Instant[] {
    return [...this.varying].flatMap(({ history }) => history?.kind?.slice(1).map((row) => row.as_of) ?? []);
  }

  role(id: number): Role | 'container' {
    return this.roles[id];
  }

  /** How much of its dataset an alias stands for. */
  part(id: number): Part {
    return this.records[id].part;
  }

  seam(id: number): Seam | undefined {
    return this.records[id].seam;
  }

  /** The id that would stand for its dataset if no rule or merge stood. */
  side(id: number): number {
    return this.canonical[id] === id ? id : (this.records[id].seam?.via ?? this.canonical[id]);
  }

  /** What a column of this node is called in its dataset, after the renames of the rules and merges between them. */
  stitchedName(id: number, key: string): string {
    const crossed = new Set<number>();
    for (let seam = this.seam(id); seam && !crossed.has(seam.via); seam = this.seam(seam.to)) {
      if (this.canonical[seam.via] === seam.via) break;
      crossed.add(seam.via);
      key = seam.renames.get(key) ?? key;
    }
    return key;
  }

  /** The first value known stands for earlier times too, since a node must be called something. */
  attribute(id: number, name: AttributeRow['name'], at?: Instant): string | undefined {
    const { attributes, history } = this.records[id];
    const rows = history?.[name];
    if (at === undefined || !rows) return attributes[name]?.value;
    return (rows.findLast((row) => row.as_of <= at) ?? rows[0]).value;
  }

  /** The dataset's own id, then its aliases'. */
  members(dataset: number): number[] {
    const others = this.others.get(dataset);
    return others ? [dataset, ...others] : [dataset];
  }

  /** The name without a metastore. */
  spelling(id: number): string {
    return this.attribute(id, 'spelling') ?? this.key(id);
  }

  /** With its metastore where another node that `counts` has the same name. */
  name(id: number, counts: (id: number) => boolean): string {
    const namesakes = this.byKey.get(this.key(id)) ?? [];
    const shared =
      namesakes.length > 1 &&
      namesakes.some((other) => this.canonical[other] !== this.canonical[id] && counts(other));
    return shared ? withMetastore(this.metastore(id), this.spelling(id)) : this.spelling(id);
  }

  label(id: number, at?: Instant): string {
    const stated = this.attribute(id, 'label', at);
    if (stated) return stated;
    if (this.role(id) === 'dataset') return placeOf(this.spelling(id)).label;
    const ownId = splitProcess(this.spelling(id)).id;
    if (ownId === 'adhoc') return 'Ad hoc statements';
    const isNumberOrUuid = /^[\da-f-]+$/i.test(ownId);
    return isNumberOrUuid ? [UNNAMED[this.kind(id)], ownId].join(' ').trim() : ownId;
  }

  folded(id: number, at?: Instant): { key: string; label: string } {
    if (at !== undefined && this.records[id].history?.label)
      return { key: foldCase(this.key(id)), label: foldCase(this.label(id, at)) };
    return (this.records[id].folded ??= { key: foldCase(this.key(id)), label: foldCase(this.label(id)) });
  }

  metastore(id: number): string {
    return this.records[id].metastore || this.homeMetastore;
  }

  /** The node with this key in the metastore of another. */
  beside(id: number, key: string): number | undefined {
    const metastore = isCatalogName(key) ? this.records[id].metastore : '';
    return this.byKey.get(key)?.find((other) => this.records[other].metastore === metastore);
  }

  /** The canonical ids of the nodes that go by a name and that `count`: several where metastores share it. */
  find(text: string, counts: (id: number) => boolean): number[] {
    const { metastore, name } = splitMetastore(text);
    const found = (this.byKey.get(nodeKey(name)) ?? []).filter(
      (id) =>
        counts(id) &&
        this.role(id) !== 'container' &&
        (metastore ?? this.metastore(id)) === this.metastore(id),
    );
    return [...new Set(found.map((id) => this.canonical[id]))];
  }

  /** Canonical datasets, processes and consumers in order of name, and each one's place in that order. */
  inOrder(): { ids: number[]; rank: Int32Array } {
    if (this.sorted) return this.sorted;
    // Starting from the last order leaves the sort little to do.
    for (let id = this.byName.length; id < this.size; id++) this.byName.push(id);
    const ids = this.byName
      .sort(
        (a, b) =>
          compareNames(this.key(a), this.key(b)) || compareNames(this.metastore(a), this.metastore(b)),
      )
      .filter((id) => this.canonical[id] === id && this.role(id) !== 'container');
    const rank = new Int32Array(this.size);
    ids.forEach((id, place) => (rank[id] = place));
    return (this.sorted = { ids, rank });
  }
}
