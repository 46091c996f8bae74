import { LRUCache } from 'lru-cache';
import type { VisibleLineage } from '@/lib/access/gate';
import type { Asking, AskingStore } from '@/lib/answers/asking';
import { TROUBLED } from '@/lib/answers/shapes/quality';
import { isView } from '@/lib/model/kinds';
import { addTo } from '@/lib/model/multimap';
import { compareNames } from '@/lib/model/names';
import { firstAfter, type Instant } from '@/lib/model/time';
import type { Reader } from '@/lib/store/query';
import { calmOf, type Calm } from './calm';
import type { Dossier, Duty } from './dossier';
import { failedCheck, failuresOf } from './failures';
import { findingsOf, readReports, type Findings, type Reports } from './findings';
import { latenessOf } from './lateness';
import { outcomesOf, type Outcomes } from './outcomes';
import { stallsOf } from './streams';
import { lasts, type Trouble, type Wanted } from './trouble';
import { readWrites, type Writes } from './writes';

/** Each holds tens of megabytes at full size, which is why they are not left to `shared` one by one. */
const PERIODS_KEPT = 3;
const NONE: readonly Trouble[] = [];

const checkName = (trouble: Trouble): string => ('check' in trouble && trouble.check.name) || '';

function worstFirst(a: Trouble, b: Trouble): number {
  const worse = TROUBLED.indexOf(a.status) - TROUBLED.indexOf(b.status);
  return worse || a.began - b.began || compareNames(a.kind + checkName(a), b.kind + checkName(b));
}

function dutiesOf({ lineage: { timeline }, moment }: Asking, outcomes: Outcomes): Map<number, Duty[]> {
  const { spans, links } = timeline;
  const duties = new Map<number, Duty[]>();
  for (let span = 0; span < spans.length; span++) {
    const [process, link] = [spans.process[span], spans.link[span]];
    if (!outcomes.failedRuns.has(process) || !(links.isFlow(link) || links.kind(link) === 'write')) continue;
    const duty = { process, from: spans.from[span], to: spans.to[span] };
    // A write has a span for each of its sources.
    const covers = (known: Duty): boolean =>
      known.process === process && known.from <= duty.from && duty.to <= known.to;
    if (!duties.get(moment.target(link))?.some(covers)) addTo(duties, moment.target(link), duty);
  }
  return duties;
}

/** The spells of trouble up to a time, by canonical node and for all viewers: mask with `describeTrouble`. */
export class Troubles {
  private readonly histories: (readonly Trouble[] | undefined)[];
  private readonly lasting: (readonly Trouble[] | undefined)[];
  private readonly calms: (Calm | undefined)[];
  private readonly duties: Map<number, Duty[]>;
  private readonly gone: Uint8Array;
  /** Kinds and aliases are the same for every viewer. */
  private readonly nodes: Pick<VisibleLineage['nodes'], 'kind' | 'role' | 'members'>;

  constructor(
    question: Asking,
    readonly outcomes: Outcomes,
    readonly findings: Findings,
    private readonly writes: Writes,
  ) {
    this.nodes = question.lineage.nodes;
    this.gone = question.moment.gone;
    this.duties = dutiesOf(question, outcomes);
    this.histories = new Array(this.gone.length);
    this.lasting = new Array(this.gone.length);
    this.calms = new Array(this.gone.length);
  }

  dossier(node: number): Dossier {
    const { findings, nodes } = this;
    return {
      node,
      isView: isView(nodes.kind(node)),
      writes: this.writes.times.of(nodes.members(node)),
      writers: findings.writers.get(node) ?? [],
      heard: this.writes.writers.heardUntil,
      duties: this.duties.get(node) ?? [],
      writtenInFailures: findings.writtenInFailures.get(node) ?? [],
      flowRuns: findings.flowRuns.get(node) ?? [],
      checkSpells: findings.checkSpells.get(node) ?? [],
      latestChecks: findings.latestChecks.get(node) ?? [],
      outcomes: this.outcomes,
      errors: findings.errors,
    };
  }

  private find(node: number, which: Wanted): readonly Trouble[] {
    if (this.nodes.role(node) !== 'dataset') return this.outcomes.troublesOf(node);
    if (this.gone[node]) return NONE;
    const dossier = this.dossier(node);
    const found = [
      ...failuresOf(dossier, which),
      ...dossier.checkSpells.map((spell) => failedCheck(dossier, spell)),
      ...stallsOf(dossier),
      ...latenessOf(dossier, which),
    ];
    return found.length === 0 ? NONE : found.sort(worstFirst);
  }

  /** The spells that had not ended by `since`: worst first, and among equals the earliest. */
  of(node: number, since: Instant = 0): readonly Trouble[] {
    const all = (this.histories[node] ??= this.find(node, 'all'));
    return all.length === 0 ? all : all.filter(({ ended }) => ended > since);
  }

  /** Those that still last, in the same order. The first gives the badge. */
  lastingOf(node: number): readonly Trouble[] {
    return (this.lasting[node] ??= this.find(node, 'lasting').filter(lasts));
  }

  /** The first write that took effect after a time, if there has been one. */
  writtenAfter(dataset: number, time: Instant): Instant | undefined {
    const writes = this.writes.times.of(this.nodes.members(dataset));
    return writes[firstAfter(writes, time)];
  }

  calmOf(dataset: number): Calm {
    return (this.calms[dataset] ??= calmOf(this.dossier(dataset)));
  }
}

/** What the store says of a period, and the troubles in it once someone has asked for them. */
interface QualityFacts {
  writes: Writes;
  reports: Reports;
  troubles?: Troubles;
}

/** Reads periods, each starting from the writes of the latest one read. */
class Periods {
  private readonly kept = new LRUCache<string, Promise<QualityFacts>>({ max: PERIODS_KEPT });
  private latest: Writes | undefined;

  constructor(private readonly store: Reader) {}

  of(question: AskingStore, outcomes: Outcomes): Promise<QualityFacts> {
    const key = `${outcomes.period.version} ${outcomes.period.until}`;
    const known = this.kept.get(key);
    if (known) return known;
    const reading = this.read(question, outcomes);
    this.kept.set(key, reading);
    reading.catch(() => this.kept.delete(key));
    return reading;
  }

  private async read({ lineage, isNow }: AskingStore, outcomes: Outcomes): Promise<QualityFacts> {
    const { period } = outcomes;
    const [writes, reports] = await Promise.all([
      readWrites(this.store, outcomes, this.latest),
      readReports(lineage.timeline, this.store, period),
    ]);
    if (period.until >= (this.latest?.outcomes.period.until ?? 0) || isNow) this.latest = writes;
    return { writes, reports };
  }
}

export async function qualityFactsOf(question: AskingStore): Promise<QualityFacts> {
  const [periods, outcomes] = await Promise.all([
    question.lineage.shared('quality periods', async (store) => new Periods(store)),
    outcomesOf(question),
  ]);
  return periods.of(question, outcomes);
}

/** Read once for each version and time; after that a node's troubles are a look-up. */
export async function troublesOf(question: Asking): Promise<Troubles> {
  const facts = await qualityFactsOf(question);
  const { writes, reports } = facts;
  facts.troubles ??= new Troubles(
    question,
    writes.outcomes,
    findingsOf(reports, writes, question.moment.canonical),
    writes,
  );
  return facts.troubles;
}
