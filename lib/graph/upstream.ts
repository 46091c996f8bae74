import { EDGE_KINDS } from '@/lib/model/kinds';
import type { Instant } from '@/lib/model/time';
import type { Reader } from '@/lib/store/query';
import { FiledHits, type HitOrder, type HitsByNode } from './filed-hits';
import { findHits } from './find-hits';
import { COVERED, HitList, NO_PARENT, wholeFirst, type Hits } from './hits';
import type { Lineage } from './lineage';
import type { Moment } from './moment';
import type { Place } from './reach';
import { Removals, type Removal } from './removals';
import { linksInto } from './spans-into';
import type { Graph, Twins } from './walk';

export interface UpstreamQuestion {
  root: Place;
  moment: Moment;
  /** The source columns of a join, a filter or a consumer's read, which no walk up the columns comes upon. */
  uses(link: number, visit: (column: number) => void): void;
  /** Where the root is a metric: what decides its rows, by table. Its dashboard's other reads do not count. */
  metricRows?: ReadonlyMap<number, number[] | 'all'>;
  former(dataset: number): readonly Removal[];
  order: HitOrder;
  store: Reader;
  twins: Twins;
}

/** The hits before position `to` and after the last stretch. They fed the root until `until`. */
export interface Stretch {
  connection: 'value' | 'rows' | 'possible' | 'former';
  until: Instant;
  to: number;
}

/** A hit's parent is the next step towards the root. */
export interface Upstream extends Hits, HitsByNode {
  /** The surest first. */
  stretches: Stretch[];
  /** Each link that was followed; some more than once. */
  crossed: number[];
  /** Those of them whose columns had to be guessed. */
  guessed: number[];
}

/** A removed edge that leads up from a hit. */
interface FormerEdge {
  link: number;
  /** A column, or -1 for the whole of the link's source. */
  source: number;
  parent: number;
}

/** Breadth first, with a pass for each kind of connection, so that each hit is explained by its surest path. */
class Climbing {
  readonly hits: HitList;
  /** The datasets whose columns must be known. */
  readonly wholes = new Set<number>();
  private readonly moment: Moment;
  private readonly crossed: number[] = [];
  private readonly guessed: number[] = [];
  private readonly stretches: Stretch[] = [];
  private readonly filed: FiledHits;
  private readonly hasValueSource: Uint8Array;
  private readonly removals: Removals;
  private readonly into: ReturnType<typeof linksInto>;
  private connection: Stretch['connection'] = 'value';
  private until = Infinity;

  constructor(
    private readonly lineage: Lineage,
    private readonly question: UpstreamQuestion,
    graph: Graph,
  ) {
    const { size } = lineage.nodes;
    this.hits = new HitList({ ...graph, twins: question.twins }, size);
    this.moment = question.moment;
    this.filed = new FiledHits(this.hits.ids, graph.size, question.order);
    this.into = linksInto(question.moment);
    this.removals = new Removals(question.former);
    this.hasValueSource = new Uint8Array(size);
  }

  run(): Upstream {
    const { hits } = this;
    const { touched } = this.filed;
    const { node, column } = this.question.root;
    if (column === null) this.hitWhole(node, NO_PARENT, COVERED);
    else hits.addColumn(column, NO_PARENT, COVERED);
    this.pass('value');
    this.pass('rows');
    // Such as a count of rows: no column is known to feed it, so any of its table's sources may.
    const sourceless = touched.filter((dataset) => this.hasValueSource[dataset] === 0);
    for (const dataset of sourceless) this.guessSourcesOf(dataset, 'direct');
    this.pass('possible');
    this.followRemovals();
    return {
      ...hits.finish(),
      stretches: this.stretches,
      ...this.filed.finish(),
      crossed: this.crossed,
      guessed: this.guessed,
    };
  }

  /** Takes what this connection adds to the datasets from `next` on, and all that lies beyond. */
  private pass(connection: Stretch['connection'], next = 0): void {
    const { hits } = this;
    const { touched } = this.filed;
    this.connection = connection;
    for (let at = next; at < touched.length || this.filed.count < hits.count;) {
      while (at < touched.length) this.stepAside(touched[at++]);
      this.expand();
    }
    this.stretches.push({ connection, until: this.until, to: hits.count });
  }

  /** The latest first, so that each hit is known by the path that fed the root longest. */
  private followRemovals(): void {
    const { removals, filed } = this;
    for (let next = removals.takeLatest(filed.touched); next; next = removals.takeLatest(filed.touched)) {
      if (next.at > this.until) continue;
      this.until = next.at;
      this.crossRemoved(next.dataset);
      if (this.filed.count < this.hits.count) this.pass('former', filed.touched.length);
    }
  }

  private crossRemoved(dataset: number): void {
    const { moment, filed, crossed } = this;
    const taken: FormerEdge[] = [];
    this.removals.offer(dataset, this.until, (link, source, target) => {
      const parent = target < 0 ? filed.firstHit(dataset) : filed.positionOf(this.standIn(target));
      if (parent < 0) return false;
      if (link !== crossed[crossed.length - 1]) crossed.push(link);
      if (source < 0 || !this.hits.hasColumn(source)) taken.push({ link, source, parent });
      return true;
    });
    for (const { link, source, parent } of this.surestFirst(taken)) {
      if (source < 0) this.hitWhole(moment.source(link), parent, link);
      else this.hitColumn(source, parent, link);
    }
  }

  /** Of a column's twins. An edge that was stated under several of them is recorded under any one. */
  private standIn(column: number): number {
    const { twins } = this.question;
    return twins.flags[column] ? twins.of(column)[0] : column;
  }

  /** By kind, and then by the column that they fed. They came in order of id, which follows names. */
  private surestFirst(edges: FormerEdge[]): FormerEdge[] {
    if (edges.length < 2) return edges;
    const inOrder = wholeFirst(this.hits.ids, this.question.order.compareColumns);
    return EDGE_KINDS.flatMap((kind) =>
      edges
        .filter(({ link }) => this.moment.links.kind(link) === kind)
        .sort((a, b) => inOrder(a.parent, b.parent)),
    );
  }

  /** Follows the direct edges of one level. */
  private expand(): void {
    const { hits, moment } = this;
    const level = this.filed.level(hits.count, moment.canonical, this.lineage.columns.datasetOf);
    for (const link of hits.follow(level.hits).links) {
      this.crossed.push(link);
      this.hasValueSource[moment.target(link)] = 1;
    }
    if (this.connection === 'former') for (const node of level.nodes) this.crossRemoved(node);
  }

  /** Crosses the edges that end at a node as a whole. A consumer's reads count as its values. */
  private stepAside(node: number): void {
    const { moment, connection } = this;
    const isConsumer = this.lineage.nodes.role(node) !== 'dataset';
    if (connection === 'value' && !isConsumer) return;
    if (isConsumer && this.question.metricRows) return this.stepToMetricRows(node, this.question.metricRows);
    this.into[isConsumer ? 'read' : 'indirect'].forEach(node, moment.holds, (_, link) => {
      if (!moment.links.hasColumns(link)) return;
      const parent = this.filed.firstHit(node);
      this.crossed.push(link);
      this.question.uses(link, (column) => this.hitColumn(column, parent, link));
    });
    if (connection === 'possible' || connection === 'former')
      this.guessSourcesOf(node, isConsumer ? 'read' : 'table');
  }

  private stepToMetricRows(dashboard: number, rows: NonNullable<UpstreamQuestion['metricRows']>): void {
    if (this.connection !== 'rows') return;
    const parent = this.filed.firstHit(dashboard);
    this.into.read.forEach(dashboard, this.moment.holds, (table, link) => {
      const columns = rows.get(table);
      if (!columns) return;
      this.crossed.push(link);
      if (columns === 'all') this.hitWhole(table, parent, link);
      else for (const column of columns) this.hits.addColumn(column, parent, link);
    });
  }

  private guessSourcesOf(node: number, kind: 'direct' | 'table' | 'read'): void {
    const { links, holds } = this.moment;
    this.into[kind].forEach(node, holds, (source, link) => {
      if ((kind === 'read' && links.hasColumns(link)) || source === node) return;
      this.crossed.push(link);
      this.guessed.push(link);
      this.hitWhole(source, this.filed.firstHit(node), link);
    });
  }

  private hitColumn(column: number, parent: number, link: number): void {
    // Without the index, nothing else may have said whose column it is.
    this.lineage.columns.datasetOf[column] = this.moment.links.source[link];
    this.hits.addColumn(column, parent, link);
  }

  private hitWhole(node: number, parent: number, link: number): void {
    if (this.wholes.has(node)) return;
    this.wholes.add(node);
    const position = this.hits.add(~node, parent, link);
    const { nodes, columns } = this.lineage;
    for (const member of nodes.members(node)) {
      for (const column of columns.of(member)) this.hits.addColumn(column, position, COVERED);
    }
  }
}

/** Everything that may have made a column, dataset or consumer what it is, with the path by which it did. */
export function upstream(lineage: Lineage, question: UpstreamQuestion): Promise<Upstream> {
  const { moment, store } = question;
  return findHits(
    lineage,
    { direction: 'up', moment, store },
    (graph) => new Climbing(lineage, question, graph),
  );
}
