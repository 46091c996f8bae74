/** Which edges mask or count a value. Unity Catalog does not say, so its edge takes the word of the SQL behind it. */
import { pause } from '@/lib/model/turns';
import { isView } from '@/lib/model/kinds';
import { addTo, groupBy } from '@/lib/model/multimap';
import { statement } from '@/lib/store/statements';
import { PASSES } from './bits';
import type { Ground } from './ground';
import type { History } from './history';
import type { LinkWrites, Unread } from './link-writes';
import type { Interval } from './periods';

/** By the `treatment` of treated-edges.sql. */
const PASSED = [PASSES.raw, PASSES.raw, PASSES.masked, PASSES.nothing];
const UNKNOWN = 0;

interface Edge {
  link: number;
  treatment: number;
}

/** What one edge lets through in each span of its link, and now. */
interface Treatment {
  bySpan: Map<number, number>;
  now: number;
  /** By span, when writes whose SQL was not read took the value raw. */
  unread?: Map<number, Interval[]>;
}

export class Treatments {
  private readonly byLink = new Map<number, Map<number, Treatment>>();
  /** The links that were raw for some writes only. */
  readonly partlyRaw = new Set<number>();
  /** By dataset, the spans that take the word of a job's SQL, and so depend on each write having had it read. */
  readonly explained = new Map<number, Set<number>>();

  constructor(
    private readonly size: number,
    private readonly history: History,
  ) {}

  links(): Iterable<number> {
    return this.byLink.keys();
  }

  pairOf(source: number, target: number): number {
    return source * this.size + target;
  }

  add(link: number, pair: number, span: number, passes: number): void {
    const pairs = this.byLink.get(link) ?? new Map<number, Treatment>();
    const treatment = pairs.get(pair) ?? { bySpan: new Map<number, number>(), now: PASSES.nothing };
    this.byLink.set(link, pairs.set(pair, treatment));
    treatment.bySpan.set(span, passes | (treatment.bySpan.get(span) ?? PASSES.nothing));
    if (this.history.end(span) === Infinity) treatment.now |= passes;
  }

  addUnread(link: number, pair: number, span: number, times: Interval[]): void {
    const treatment = this.byLink.get(link)?.get(pair);
    if (treatment) (treatment.unread ??= new Map()).set(span, times);
    this.partlyRaw.add(link);
  }

  /** Where this is given, the span passed the raw value at these times, and nothing at any other. */
  unreadIn(link: number, source: number, target: number, span: number): Interval[] | undefined {
    return this.byLink.get(link)?.get(this.pairOf(source, target))?.unread?.get(span);
  }

  passes(link: number, source: number, target: number): number {
    return this.byLink.get(link)?.get(this.pairOf(source, target))?.now ?? PASSES.raw;
  }

  /** The most that it passed in one span. A write whose SQL was not read passes the value raw. */
  passedIn(link: number, source: number, target: number, span: number): number {
    const treatment = this.byLink.get(link)?.get(this.pairOf(source, target));
    return treatment?.unread?.has(span) ? PASSES.raw : (treatment?.bySpan.get(span) ?? PASSES.raw);
  }
}

/** Whose word explains a span of an edge of unknown transformation: its own process's, or a definition's or file's. */
function explainerOf(
  { lineage: { nodes }, moment, history }: Ground,
  span: number,
  unknown: number[],
  known: number[],
): 'process' | 'code' | undefined {
  const { process, from, to, link } = history.spans;
  const end = Math.min(history.at, to[span] - 1);
  const holdsAtEnd = (other: number): boolean => from[other] <= end && end < to[other];
  const beside = known.filter(holdsAtEnd);
  const isOfView = isView(nodes.kind(moment.target(link[span]), history.at));
  // Of several jobs that write one pair, a file does not say which it is.
  const isAlone = unknown.every((other) => process[other] === process[span] || !holdsAtEnd(other));
  if (beside.some((other) => process[other] === process[span]))
    return history.isWritten(span) ? 'process' : 'code';
  const isCode = (other: number): boolean => nodes.kind(process[other]) === 'declaration';
  return (isOfView || isAlone) && beside.some(isCode) ? 'code' : undefined;
}

/** For each span of some datasets that a job's SQL explains, its writes whose SQL was not read. */
export async function unreadWrites(
  { history }: Ground,
  { explained }: Treatments,
  writes: LinkWrites,
  datasets: number[],
): Promise<Map<number, Unread[]>> {
  const { link, process } = history.spans;
  const wanted = datasets.filter((dataset) => explained.has(dataset));
  await writes.loadUnread(wanted);
  const bySpan = new Map<number, Unread[]>();
  for (const dataset of wanted) {
    for (const each of writes.unreadIn(dataset)) {
      for (const span of explained.get(dataset) ?? [])
        if (process[span] === each.process && each.links.split(',').includes(String(link[span])))
          addTo(bySpan, span, each);
    }
    await pause();
  }
  return bySpan;
}

export async function readTreatments(ground: Ground, writes: LinkWrites): Promise<Treatments> {
  const { lineage, moment, history, holders } = ground;
  const treatments = new Treatments(holders.size, history);
  const byPair = new Map<number, Edge[]>();
  const query = statement('queries/personal/treated-edges');
  for await (const [links, sources, ends, kinds] of lineage.store.engine.integers(query, {
    version: moment.version,
  })) {
    links.forEach((link, row) => {
      const target = ends[row] < 0 ? holders.whole(moment.target(link)) : ends[row];
      addTo(byPair, treatments.pairOf(sources[row], target), { link, treatment: kinds[row] });
    });
  }

  const spansOf = (edges: Edge[] = []): number[] => edges.flatMap(({ link }) => history.spansOf(link));
  const explained: { pair: number; span: number }[] = [];
  for (const [pair, edges] of byPair) {
    const parted = groupBy(edges, ({ treatment }) => treatment === UNKNOWN);
    const [unknown, known] = [spansOf(parted.get(true)), spansOf(parted.get(false))];
    for (const { link, treatment } of parted.get(false) ?? [])
      for (const span of history.spansOf(link)) treatments.add(link, pair, span, PASSED[treatment]);
    for (const span of unknown) {
      const explainer = explainerOf(ground, span, unknown, known);
      // The edge that explains it carries the value in its place.
      treatments.add(history.spans.link[span], pair, span, explainer ? PASSES.nothing : PASSES.raw);
      if (explainer === 'process') explained.push({ pair, span });
    }
    await pause();
  }

  const { link } = history.spans;
  for (const [dataset, own] of groupBy(explained, ({ span }) => moment.target(link[span])))
    treatments.explained.set(dataset, new Set(own.map(({ span }) => span)));
  const unread = await unreadWrites(ground, treatments, writes, [...treatments.explained.keys()]);
  for (const { pair, span } of explained) {
    const own = unread.get(span);
    if (!own) continue;
    treatments.addUnread(
      link[span],
      pair,
      span,
      own.flatMap(({ times }) => times),
    );
    if (own.some(({ isKept }) => isKept)) treatments.add(link[span], pair, span, PASSES.raw);
  }
  return treatments;
}
