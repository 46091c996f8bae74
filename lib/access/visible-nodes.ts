import { LRUCache } from 'lru-cache';
import type { Lineage } from '@/lib/graph/lineage';
import type { Nodes } from '@/lib/graph/nodes';
import { nounOf, type NodeKind } from '@/lib/model/kinds';
import { placeholder, workspaceNodeOf } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { maskOf, type Mask } from './mask';
import type { Pseudonyms } from './pseudonyms';
import type { Sight } from './sight';

const TIMES_KEPT = 8;

/** The nodes as one sight shows them. A hidden one keeps its id and kind, and has a placeholder for every name. */
export class VisibleNodes {
  private readonly nodes: Nodes;
  private readonly placeholders: Record<number, string> = {};
  private latest: Mask | undefined;
  private times: LRUCache<Instant, VisibleNodes> | undefined;
  private known: { mask: Mask; visible: number[] } | undefined;

  constructor(
    private readonly lineage: Lineage,
    private readonly sight: Sight,
    private readonly pseudonyms: Pseudonyms,
    private readonly homeHost?: string,
    private readonly past?: { at: Instant; present: VisibleNodes },
  ) {
    this.nodes = lineage.nodes;
  }

  /** With the kinds and labels of a time, and listing only what was known by then. Rights stay today's. */
  asOf(at: Instant): VisibleNodes {
    if (this.past) return this.past.present.asOf(at);
    this.times ??= new LRUCache({ max: TIMES_KEPT });
    const nodes =
      this.times.get(at) ??
      new VisibleNodes(this.lineage, this.sight, this.pseudonyms, this.homeHost, { at, present: this });
    this.times.set(at, nodes);
    return nodes;
  }

  /** Whether this very name had been heard of by the time asked about. */
  readonly existed = (id: number): boolean =>
    !this.past || this.lineage.firstSeen.nodes.isKnownAt(id, this.past.at);

  private get mask(): Mask {
    if (this.past) return this.past.present.mask;
    if (this.latest?.head === this.lineage.head) return this.latest;
    return (this.latest = maskOf(this.sight, this.lineage, this.pseudonyms, this.latest));
  }

  readonly isShown = (id: number): boolean => this.mask.shown[id] === 1;

  showsColumnsOf(id: number): boolean {
    return this.mask.columnsShown[id] === 1;
  }

  get size(): number {
    return this.nodes.size;
  }

  get canonical(): Int32Array {
    return this.nodes.canonical;
  }

  kind(id: number): NodeKind {
    return this.nodes.kind(id, this.past?.at);
  }

  role(id: number): ReturnType<Nodes['role']> {
    return this.nodes.role(id);
  }

  part(id: number): ReturnType<Nodes['part']> {
    return this.nodes.part(id);
  }

  /** Hidden aliases too, since their columns and edges are the dataset's. */
  members(dataset: number): number[] {
    return this.nodes.members(dataset);
  }

  /** The rule or merge that joins a visible name to its dataset. */
  seam(id: number): ReturnType<Nodes['seam']> {
    return this.isShown(id) ? this.nodes.seam(id) : undefined;
  }

  private placeholder(id: number): string {
    return (this.placeholders[id] ??= placeholder(this.pseudonyms.token(id)));
  }

  key(id: number): string {
    return this.isShown(id) ? this.nodes.key(id) : this.placeholder(id);
  }

  metastore(id: number): string {
    return this.isShown(id) ? this.nodes.metastore(id) : '';
  }

  spelling(id: number): string {
    return this.isShown(id) ? this.nodes.spelling(id) : this.placeholder(id);
  }

  name(id: number): string {
    return this.isShown(id) ? this.nodes.name(id, this.isShown) : this.placeholder(id);
  }

  label(id: number): string {
    if (this.isShown(id)) return this.nodes.label(id, this.past?.at);
    return `Hidden ${nounOf(this.kind(id))}`;
  }

  /** The other names of a dataset that may be shown. */
  aliases(dataset: number): number[] {
    return this.members(dataset).filter((id) => id !== dataset && this.isShown(id) && this.existed(id));
  }

  /** Case-folded. */
  searchLabel(id: number): string {
    return this.isShown(id) ? this.nodes.folded(id, this.past?.at).label : '';
  }

  /** Its name with those of its aliases, case-folded. */
  searchNames(id: number): string {
    if (!this.isShown(id)) return '';
    return [id, ...this.aliases(id)].map((each) => this.nodes.folded(each).key).join(' ');
  }

  /** What is known of the workspace that a process runs in. */
  ofWorkspace(process: number, name: 'label' | 'url'): string | undefined {
    const { nodes } = this;
    const workspace = this.isShown(process)
      ? nodes.beside(process, workspaceNodeOf(nodes.key(process)))
      : undefined;
    return workspace === undefined
      ? undefined
      : nodes.attribute(workspace, name, name === 'label' ? this.past?.at : undefined);
  }

  /** A workspace in which a table of the home metastore opens. It is a setting, so it tells of nothing hidden. */
  homeHostOf(table: number): string | undefined {
    const isHome = this.nodes.metastore(table) === (this.lineage.head.home_metastore ?? '');
    return isHome && this.isShown(table) ? this.homeHost : undefined;
  }

  /** The metastore of a table, unless it is the home one. */
  metastoreAbroad(table: number): string | undefined {
    const metastore = this.nodes.metastore(table);
    return this.isShown(table) && metastore !== (this.lineage.head.home_metastore ?? '')
      ? metastore
      : undefined;
  }

  /** Whether a path that is no node may be named. */
  showsPath(path: string): boolean {
    return this.sight.seesDataset(path, '', '');
  }

  find(text: string): number[] {
    return this.nodes.find(text, this.isShown);
  }

  /** The canonical nodes that are shown, in order of name. The same array until the store changes. */
  visible(): number[] {
    const { mask } = this;
    if (!this.past) return mask.visible;
    if (this.known?.mask !== mask)
      this.known = { mask, visible: mask.visible.filter((id) => this.members(id).some(this.existed)) };
    return this.known.visible;
  }

  /** Every canonical node, and each one's place: the visible by name, and then the hidden in no telling order. */
  inOrder(): Mask['order'] {
    return this.mask.order;
  }

  /** Breaks a tie that is settled once for all viewers. Ids would tell each of them how hidden names sort. */
  readonly byLot = (a: number, b: number): number => this.pseudonyms.number(a) - this.pseudonyms.number(b);
}
