import { isView, SEVERITIES, type Change, type Severity } from '@/lib/model/kinds';
import { isReporting } from '@/lib/model/systems';
import type { Reader } from '@/lib/store/query';
import { findHits } from './find-hits';
import { FiledHits, type HitOrder, type HitsByNode } from './filed-hits';
import { COVERED, forEachByKind, HitList, NO_PARENT, type Hits } from './hits';
import type { Lineage } from './lineage';
import type { Moment } from './moment';
import type { Place } from './reach';
import type { Graph, Twins } from './walk';

interface Rule {
  /** Whether what names a root breaks. */
  named: boolean;
  /** Whether what reads a broken view breaks in turn. */
  views: boolean;
  further: Severity;
}

const RULES: Record<Change, Rule> = {
  drop: { named: true, views: true, further: 'stale' },
  rename: { named: true, views: true, further: 'stale' },
  retype: { named: true, views: false, further: 'changes' },
  values: { named: false, views: false, further: 'changes' },
  failure: { named: false, views: false, further: 'stale' },
};

export interface SpreadQuestion {
  roots: Place[];
  change: Change;
  moment: Moment;
  order: HitOrder;
  store: Reader;
  twins: Twins;
}

/** A process or consumer that is hit, and the hit that it reads. */
export interface ActorHit {
  node: number;
  severity: Severity;
  parent: number;
  link: number;
}

export interface Spread extends Hits, HitsByNode {
  /** The positions that have each severity, worst first, in whole levels. Those before the first are the roots. */
  stretches: { severity: Severity; from: number; to: number }[];
  actors: ActorHit[];
  /** Gone datasets that were met and left out as dead ends. */
  leftOut: number[];
  /** Processes that read what was hit, and whose runs do not say which output it fed. */
  unpaired: number[];
}

/**
 * Breadth first, like a trace, but with a pass for each severity, worst first, so that the worst path wins and no
 * edge is followed twice. Unlike a trace it steps from a link to a whole dataset, and keeps each hit's path.
 */
class Spreading {
  readonly hits: HitList;
  readonly wholes: number[] = [];
  private readonly rule: Rule;
  private readonly moment: Moment;
  private readonly actors = new Map<number, ActorHit>();
  private readonly filed: FiledHits;
  private readonly leftOut = new Set<number>();
  private readonly unpaired: number[] = [];
  /** By dataset, one more than the position of its hit as a whole. */
  private readonly wholeHit: Int32Array;
  private readonly actorSeverity: Uint8Array;
  private severity: Severity = 'breaks';
  private rootsEnd = 0;
  private brokenEnd = 0;
  private hasBrokenView = false;

  constructor(
    private readonly lineage: Lineage,
    private readonly question: SpreadQuestion,
    graph: Graph,
  ) {
    const { size } = lineage.nodes;
    this.hits = new HitList({ ...graph, twins: question.twins }, size);
    this.rule = RULES[question.change];
    this.moment = question.moment;
    this.filed = new FiledHits(this.hits.ids, graph.size, question.order);
    this.wholeHit = new Int32Array(size);
    this.actorSeverity = new Uint8Array(size).fill(SEVERITIES.length);
  }

  run(): Spread {
    const { hits, rule } = this;
    const { touched } = this.filed;
    // Whole roots first, since they cover any of their columns that are roots too.
    for (const { node, column } of this.question.roots)
      if (column === null) this.hitWhole(node, NO_PARENT, COVERED);
    for (const { column } of this.question.roots)
      if (column !== null) hits.addColumn(column, NO_PARENT, COVERED);
    this.rootsEnd = this.brokenEnd = hits.count;

    const broken = rule.named ? this.breakWhatNamesRoots() : [];
    this.brokenEnd = hits.count;

    this.severity = rule.further;
    for (const level of broken) this.expand(level);
    while (this.hasNewHits) this.expand(this.nextLevel());
    const certainEnd = hits.count;

    this.severity = 'possible';
    for (let next = 0; next < touched.length || this.hasNewHits;) {
      while (next < touched.length) this.crossTableEdges(touched[next++]);
      this.expand(this.nextLevel());
    }
    for (const dataset of touched) this.hitReadersOfUnknownColumns(dataset, certainEnd);
    this.uncoverMeasures();

    return {
      ...hits.finish(),
      ...this.filed.finish(),
      stretches: [
        { severity: 'breaks', from: this.rootsEnd, to: this.brokenEnd },
        { severity: rule.further, from: this.brokenEnd, to: certainEnd },
        { severity: 'possible', from: certainEnd, to: hits.count },
      ],
      actors: [...this.actors.values()],
      leftOut: [...this.leftOut],
      unpaired: this.unpaired,
    };
  }

  /** Returns the levels that broke, whose other edges are still to be followed. */
  private breakWhatNamesRoots(): Int32Array[] {
    const { moment } = this;
    const ofViews = (link: number): boolean =>
      this.leavesBrokenView(link) && (!moment.links.isFlow(link) || this.isView(moment.target(link)));
    this.expand(this.nextLevel());
    const broken: Int32Array[] = [];
    while (this.hasNewHits) {
      const level = this.nextLevel();
      broken.push(level);
      // Only a view can be broken whole and pass that on.
      if (this.hasBrokenView) this.expand(level, ofViews);
    }
    return broken;
  }

  /** A measure shares a table with the columns that it is made from, so a hit of the whole would hide the way to it. */
  private uncoverMeasures(): void {
    const { moment, filed } = this;
    const tables = this.wholes.filter((dataset) => isReporting(this.lineage.nodes.key(dataset)));
    if (tables.length === 0) return;
    this.hits.uncover(
      tables.flatMap(filed.finish().hitsIn),
      (link) => moment.links.kind(link) === 'direct' && moment.source(link) === moment.target(link),
      (column) => filed.positionOf(column),
    );
  }

  private isView(dataset: number): boolean {
    return isView(this.lineage.nodes.kind(dataset, this.moment.at));
  }

  /** A broken table still has its old rows; a broken view cannot be read at all. */
  private isBrokenView(dataset: number): boolean {
    const whole = this.wholeHit[dataset];
    const isBroken = whole > 0 && (this.severity === 'breaks' || whole <= this.brokenEnd);
    return isBroken && this.rule.views && this.isView(dataset);
  }

  private leavesBrokenView(link: number): boolean {
    return this.hasBrokenView && this.isBrokenView(this.moment.source(link));
  }

  private expand(level: Int32Array, admits?: (link: number) => boolean): void {
    const { hits, moment } = this;
    const crossings = hits.follow(level, (link, near, far) => {
      // No column has an edge to itself, under any name.
      if (this.isSameColumn(near, far) && moment.links.kind(link) === 'direct') return false;
      return (!admits || admits(link)) && !this.leadsNowhere(link);
    });
    const wholeTargets: [link: number, position: number][] = [];
    forEachByKind(crossings, moment.links, (link, parent) => {
      const kind = moment.links.kind(link);
      const fails = this.severity === 'breaks' || this.leavesBrokenView(link);
      this.hitActorsOf(link, fails ? 'breaks' : this.severity, parent);
      if (kind === 'indirect' || (kind === 'direct' && fails)) wholeTargets.push([link, parent]);
    });
    // Only now, so that a column whose own value is hit is listed as such.
    for (const [link, position] of wholeTargets) this.hitWhole(moment.target(link), position, link);
  }

  private get hasNewHits(): boolean {
    return this.filed.count < this.hits.count;
  }

  /** The positions of the hits since the last level. */
  private nextLevel(): Int32Array {
    const { filed, hits, moment, lineage } = this;
    return filed.level(hits.count, moment.canonical, lineage.columns.datasetOf).hits;
  }

  private isSameColumn(first: number, second: number): boolean {
    const { twins } = this.question;
    return first === second || (twins.flags[first] === 1 && twins.of(first).includes(second));
  }

  private leadsNowhere(link: number): boolean {
    const target = this.moment.target(link);
    if (!this.moment.isDeadEnd(target, 'down')) return false;
    this.leftOut.add(target);
    return true;
  }

  private hitWhole(dataset: number, parent: number, link: number): void {
    if (this.wholeHit[dataset] > 0) return;
    const position = this.hits.add(~dataset, parent, link);
    this.wholeHit[dataset] = position + 1;
    this.wholes.push(dataset);
    this.hasBrokenView ||= this.isBrokenView(dataset);
    const { nodes, columns } = this.lineage;
    for (const member of nodes.members(dataset)) {
      for (const column of columns.of(member)) this.hits.addColumn(column, position, COVERED);
    }
  }

  /** The reader at the end of a read, or the processes that write along a flow. */
  private hitActorsOf(link: number, severity: Severity, parent: number): void {
    const { links } = this.moment;
    if (links.kind(link) === 'read') return this.hitActor(links.target[link], severity, parent, link);
    this.moment.forEachProcess(link, (process) => this.hitActor(process, severity, parent, link));
  }

  private hitActor(node: number, severity: Severity, parent: number, link: number): void {
    const badness = SEVERITIES.indexOf(severity);
    if (this.actorSeverity[node] <= badness) return;
    this.actorSeverity[node] = badness;
    // A file of declared edges does not run, so nothing can happen to it.
    if (this.lineage.nodes.kind(node) !== 'declaration')
      this.actors.set(node, { node, severity, parent, link });
  }

  private crossTableEdges(dataset: number): void {
    const { moment } = this;
    const parent = this.filed.firstHit(dataset);
    for (const link of moment.linksWithoutColumnsFrom(dataset)) {
      if (moment.links.kind(link) !== 'table' || this.leadsNowhere(link)) continue;
      this.hitActorsOf(link, 'possible', parent);
      this.hitWhole(moment.target(link), parent, link);
    }
  }

  /** Such a reader is certain to be hit only where all of the dataset is. */
  private hitReadersOfUnknownColumns(dataset: number, certainEnd: number): void {
    const { moment, rule } = this;
    const whole = this.wholeHit[dataset];
    const isCertain = whole > 0 && whole <= certainEnd;
    const fails = (isCertain && whole <= this.rootsEnd && rule.named) || this.isBrokenView(dataset);
    const parent = isCertain ? whole - 1 : this.filed.firstHit(dataset);
    for (const link of moment.linksWithoutColumnsFrom(dataset)) {
      const kind = moment.links.kind(link);
      if (kind === 'unpaired') this.unpaired.push(moment.links.target[link]);
      if (kind !== 'read' && kind !== 'unpaired') continue;
      const severity = fails ? 'breaks' : isCertain ? rule.further : 'possible';
      this.hitActor(moment.links.target[link], severity, parent, link);
    }
  }
}

/** Everything that a change to some columns or datasets would reach, and how badly. */
export function spread(lineage: Lineage, question: SpreadQuestion): Promise<Spread> {
  const { moment, store } = question;
  return findHits(
    lineage,
    { direction: 'down', moment, store },
    (graph) => new Spreading(lineage, question, graph),
  );
}
