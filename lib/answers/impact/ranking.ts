import { COVERED } from '@/lib/graph/hits';
import type { ActorHit, Spread } from '@/lib/graph/spread';
import { SEVERITIES, type Severity } from '@/lib/model/kinds';
import type { Asking } from '@/lib/answers/asking';
import type { Counts } from '@/lib/answers/shapes/impact';

/** The listed hits of one severity in one dataset. */
export interface DatasetHits {
  node: number;
  severity: Severity;
  /** Whether the dataset has no worse hit. */
  isWorst: boolean;
  rows: number;
}

/** What was hit, the worst first and among equals the most read. */
export interface Ranking {
  datasets: DatasetHits[];
  processes: ActorHit[];
  consumers: ActorHit[];
  counts: Record<Severity, Counts>;
}

const RANKS = 2 ** 24;
const MOST_READS = 2 ** 24 - 1;

export function byUrgency(
  { lineage }: Asking,
  useOf: (node: number) => number,
): <Hit extends { node: number; severity: Severity }>(hits: Hit[]) => Hit[] {
  const { rank } = lineage.nodes.inOrder();
  const indexByRank = new Int32Array(rank.length);
  return (hits) => {
    const sorted: typeof hits = [];
    for (const severity of SEVERITIES) {
      const alike = hits.filter((hit) => hit.severity === severity);
      // One number for each, since comparing tens of thousands of objects costs more than the spread did.
      const keys = new Float64Array(alike.length);
      alike.forEach(({ node }, index) => {
        keys[index] = (MOST_READS - Math.min(useOf(node), MOST_READS)) * RANKS + rank[node];
        indexByRank[rank[node]] = index;
      });
      keys.sort();
      for (let place = 0; place < keys.length; place++)
        sorted.push(alike[indexByRank[keys[place] & (RANKS - 1)]]);
    }
    return sorted;
  };
}

export function rankingOf(question: Asking, spread: Spread, sorted: ReturnType<typeof byUrgency>): Ranking {
  const { nodes, columns, twins } = question.lineage;
  const { canonical } = question.moment;
  const { datasetOf } = columns;
  const { ids, links } = spread;
  const { flags } = twins;
  const isCounted = (column: number): boolean =>
    flags[column]
      ? twins.canonical(column) === column && twins.of(column).some(columns.existed)
      : columns.existed(column);
  const counts = Object.fromEntries(
    SEVERITIES.map((severity) => [severity, { datasets: 0, columns: 0, processes: 0, consumers: 0 }]),
  ) as Ranking['counts'];
  const datasets: DatasetHits[] = [];
  /** By dataset, its listed hits of the severity at hand. */
  const rows = new Int32Array(canonical.length);
  const isListed = new Uint8Array(canonical.length);

  for (const { severity, from, to } of spread.stretches) {
    const runs = spread.runs.filter((run) => from <= run.from && run.from < to);
    for (const run of runs) rows[run.node] += run.to - run.from;
    let columnCount = to - from;
    for (let position = from; position < to; position++) {
      const id = ids[position];
      if (id < 0) columnCount--;
      else if (links[position] === COVERED) {
        rows[canonical[datasetOf[id]]]--;
        // How many columns a hidden dataset has is not told.
        if (!columns.isShown(id) || !isCounted(id)) columnCount--;
      }
    }
    counts[severity].columns = columnCount;
    for (const { node } of runs) {
      if (rows[node] === 0) continue;
      const isWorst = isListed[node]++ === 0;
      if (isWorst) counts[severity].datasets++;
      datasets.push({ node, severity, isWorst, rows: rows[node] });
      rows[node] = 0;
    }
  }

  const processes = sorted(spread.actors.filter(({ node }) => nodes.role(node) === 'process'));
  const consumers = sorted(spread.actors.filter(({ node }) => nodes.role(node) === 'consumer'));
  for (const { severity } of processes) counts[severity].processes++;
  for (const { severity } of consumers) counts[severity].consumers++;
  return { datasets: sorted(datasets), processes, consumers, counts };
}
