import type { Asking } from '@/lib/answers/asking';
import { refOf } from '@/lib/answers/describe';
import { hitMetrics } from '@/lib/answers/metrics/hit-metrics';
import type { Affected, AffectedActor, ImpactInput, Step } from '@/lib/answers/shapes/impact';
import { COVERED, entryOf, NO_PARENT, trailOf, wholeFirst } from '@/lib/graph/hits';
import type { ActorHit, Spread } from '@/lib/graph/spread';
import type { Severity } from '@/lib/model/kinds';
import { foldCase } from '@/lib/model/names';
import type { DatasetHits } from './ranking';

/** Few enough to be garbage before the collector has moved them. */
const ROWS_PER_PAGE = 200;

export interface Ownership {
  ownerOf(node: number): string | null;
  useOf(node: number): number;
}

type Explanation = Pick<Affected, 'from' | 'via' | 'depth' | 'path' | 'owner' | 'recent_reads'>;

/** Names hits, with their paths. Nothing is named before it is asked for, so a page of a hub costs little. */
export class Rows {
  private readonly text: string;

  constructor(
    private readonly question: Asking,
    private readonly spread: Spread,
    private readonly ownership: Ownership,
    private readonly input: ImpactInput,
  ) {
    this.text = foldCase(input.filter ?? '').replaceAll('`', '');
  }

  private datasetAt(position: number): number {
    const id = this.spread.ids[position];
    return id < 0 ? ~id : this.question.moment.canonical[this.question.lineage.columns.datasetOf[id]];
  }

  private placeAt(position: number): Affected['from'] {
    const { nodes, columns, twins } = this.question.lineage;
    const id = this.spread.ids[position];
    if (id < 0) return { dataset: nodes.name(~id), column: null };
    const column = twins.canonical(id);
    return {
      dataset: nodes.name(nodes.canonical[columns.datasetOf[column]]),
      column: columns.spelling(column),
    };
  }

  private viaOf(link: number, isWhole: boolean): Affected['via'] {
    const kind = this.question.moment.links.edgeKind(link) ?? 'read';
    return kind === 'direct' && isWhole ? 'statement' : kind;
  }

  /** Null for a root. */
  private severityAt(position: number): Severity | null {
    return this.spread.stretches.find(({ from, to }) => from <= position && position < to)?.severity ?? null;
  }

  private stepAt(position: number): Step & { severity: Severity | null } {
    const { ids, links, parents } = this.spread;
    const entry = entryOf(this.spread, position);
    const { dataset, column } = this.placeAt(position);
    return {
      dataset,
      column,
      kind: this.question.lineage.nodes.kind(this.datasetAt(position)),
      via: parents[entry] === NO_PARENT ? null : this.viaOf(links[entry], ids[entry] < 0),
      severity: this.severityAt(position),
    };
  }

  private explain(node: number, parent: number, via: Affected['via']): Explanation {
    const trail = trailOf(this.spread, parent);
    return {
      from: this.placeAt(parent),
      via,
      depth: trail.length,
      ...(this.input.paths && { path: trail.reverse().map((position) => this.stepAt(position)) }),
      owner: this.ownership.ownerOf(node),
      recent_reads: this.ownership.useOf(node),
    };
  }

  /** Without the index, the names of columns are read as they are needed. */
  private async loadNames(positions: number[]): Promise<void> {
    const { nodes, columns } = this.question.lineage;
    const { parents } = this.spread;
    const needed = this.input.paths
      ? positions.flatMap((position) => trailOf(this.spread, position))
      : [...positions, ...positions.map((position) => parents[position]).filter((at) => at !== NO_PARENT)];
    const datasets = new Set(needed.map((position) => this.datasetAt(position)));
    await columns.load([...datasets].flatMap((dataset) => nodes.members(dataset)));
  }

  /** Whether a node is wanted for its own name or owner. */
  private matches(node: number): boolean {
    if (this.text === '') return true;
    const { nodes } = this.question.lineage;
    const texts = [nodes.name(node), nodes.label(node), this.ownership.ownerOf(node) ?? ''];
    return texts.some((text) => foldCase(text).includes(this.text));
  }

  private hasSeverity({ severity }: Pick<ActorHit, 'severity'>): boolean {
    return severity === (this.input.severity ?? severity);
  }

  private positionsOf({ node, severity }: DatasetHits): number[] {
    const { nodes, columns } = this.question.lineage;
    const { ids, links, hitsIn } = this.spread;
    const positions = hitsIn(node).filter((at) => links[at] !== COVERED && this.severityAt(at) === severity);
    if (this.matches(node)) return positions;
    const prefix = `${foldCase(nodes.name(node))}.`;
    return positions.filter((at) => ids[at] >= 0 && (prefix + columns.key(ids[at])).includes(this.text));
  }

  /** The datasets that pass `severity` and `filter`, with how many of their rows do. */
  async matchingDatasets(datasets: DatasetHits[]): Promise<DatasetHits[]> {
    const { nodes, columns } = this.question.lineage;
    const wanted = datasets.filter((hits) => this.hasSeverity(hits));
    if (this.text === '') return wanted;
    await columns.load(wanted.flatMap(({ node }) => nodes.members(node)));
    return wanted
      .map((hits) => ({ ...hits, rows: this.positionsOf(hits).length }))
      .filter(({ rows }) => rows > 0);
  }

  matchingActors(actors: ActorHit[]): ActorHit[] {
    return actors.filter((actor) => this.hasSeverity(actor) && this.matches(actor.node));
  }

  async actors(actors: ActorHit[]): Promise<AffectedActor[]> {
    await this.loadNames(actors.map(({ parent }) => parent));
    const metrics = await hitMetrics(this.question, this.spread, actors);
    return actors.map(({ node, severity, parent, link }) => ({
      ...refOf(this.question.lineage.nodes, node),
      severity,
      ...this.explain(node, parent, this.viaOf(link, false)),
      ...(metrics.has(node) && { metrics: metrics.get(node) }),
    }));
  }

  private async rowsOf(datasets: DatasetHits[]): Promise<Affected[]> {
    const { lineage, moment } = this.question;
    const { ids, parents, links } = this.spread;
    const positions = datasets.map((hits) => this.positionsOf(hits));
    await this.loadNames(positions.flat());
    const inOrder = wholeFirst(ids, (first, second) => lineage.columns.compare(first, second));
    return datasets.flatMap(({ node, severity }, index) =>
      positions[index].sort(inOrder).map((position) => {
        // Not spread first: V8 would make a hidden class for each row, which only a full collection frees.
        const { dataset, column } = this.placeAt(position);
        return {
          dataset,
          column,
          severity,
          kind: lineage.nodes.kind(node),
          gone: moment.gone[node] === 1,
          ...this.explain(node, parents[position], this.viaOf(links[position], ids[position] < 0)),
        };
      }),
    );
  }

  /** The rows from `offset` up to `limit`, a page at a time, so that memory stays flat. */
  async *pages(datasets: DatasetHits[]): AsyncIterable<Affected[]> {
    const { offset, limit = Infinity } = this.input;
    const end = offset + limit;
    let [index, passed] = [0, 0];
    while (index < datasets.length && passed + datasets[index].rows <= offset)
      passed += datasets[index++].rows;
    while (index < datasets.length && Math.max(passed, offset) < end) {
      const [firstIndex, firstRow] = [index, passed];
      while (index < datasets.length && passed < Math.min(end, firstRow + ROWS_PER_PAGE))
        passed += datasets[index++].rows;
      const rows = await this.rowsOf(datasets.slice(firstIndex, index));
      yield rows.slice(Math.max(0, offset - firstRow), end - firstRow);
    }
  }
}
