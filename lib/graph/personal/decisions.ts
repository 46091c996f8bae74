import { foldCase } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { unpack } from '@/lib/store/packed';
import type { Reader } from '@/lib/store/query';
import type { Moment } from '@/lib/graph/moment';
import type { Decision } from './decision';
import { decisionLog, type ColumnEntry, type Entry } from './decision-log';
import { driftOf, type Drift } from './drift';
import { fingerprintsOf, type Subject } from './fingerprints';
import type { LineageGraph } from './lineage-graph';

/** The latest entry on a column, unless that withdrew its decision. */
export interface Standing extends Subject {
  entry: ColumnEntry;
  drift: Drift[];
}

export interface Review {
  /** Oldest first. */
  entries: Entry[];
  standing: Standing[];
}

/** Finds the column that an entry is about, under whichever names it has by now. */
export function subjectFinder({
  nodes,
  columns,
  twins,
}: LineageGraph): (entry: Pick<ColumnEntry, 'node_id' | 'column_name'>) => Subject {
  const byTable = new Map<number, Map<string, number>>();
  return ({ node_id, column_name }) => {
    const node = nodes.canonical[node_id];
    let byKey = byTable.get(node);
    if (!byKey) {
      const ids = nodes.members(node).flatMap((member) => columns.of(member));
      byTable.set(node, (byKey = new Map(ids.map((id) => [columns.key(id), twins.canonical(id)]))));
    }
    const id = byKey.get(foldCase(column_name));
    return { node: id === undefined ? node : nodes.canonical[columns.datasetOf[id]], id };
  };
}

async function standingAmong(
  lineage: LineageGraph,
  entries: Entry[],
  moment: Moment,
  at: Instant,
): Promise<Standing[]> {
  const { nodes, columns } = lineage;
  // All who ask share this, so none of them may cancel it.
  const store = lineage.store.engine;
  const onColumns = entries.filter((each) => each.column_name !== null);
  if (onColumns.length === 0) return [];
  await columns.load(onColumns.flatMap(({ node_id }) => nodes.members(nodes.canonical[node_id])));

  const subjectOf = subjectFinder(lineage);
  const latest = new Map<number | string, Subject & { entry: ColumnEntry }>();
  for (const entry of onColumns) {
    const subject = subjectOf(entry);
    latest.set(subject.id ?? `${subject.node} ${foldCase(entry.column_name)}`, { ...subject, entry });
  }
  const decided = [...latest.values()].filter(({ entry }) => entry.verdict !== 'withdraw');
  const now = await fingerprintsOf(lineage, decided, moment, at, store);
  const compared = decided.map((each, place) => ({ ...each, was: each.entry.fingerprint, now: now[place] }));
  const drift = await driftOf(lineage, compared, store);
  return decided.map((each, place) => ({ ...each, drift: drift[place] }));
}

const kept = new WeakMap<Moment, { key: string; standing: Promise<Standing[]> }>();

/** What stewards had said by a time, and how each decided column's derivation had moved by then. */
export async function reviewAt(
  lineage: LineageGraph,
  moment: Moment,
  at: Instant,
  store: Reader,
): Promise<Review> {
  const entries = (await decisionLog(lineage, moment.version, store)).filter((each) => each.decided_at <= at);
  // A moment outlasts decisions and changes of SQL, so those that have come by this time are counted.
  const { from, to } = lineage.timeline.derivations;
  const passed = [from, to].map((times) => times.reduce((count, time) => count + Number(time <= at), 0));
  const key = [entries.length, ...passed].join();
  let known = kept.get(moment);
  if (known?.key !== key) {
    kept.set(moment, (known = { key, standing: standingAmong(lineage, entries, moment, at) }));
    known.standing.catch(() => kept.delete(moment));
  }
  return { entries, standing: await known.standing };
}

export const classesIn = ({ value }: ColumnEntry): string[] => unpack(value).flat();

/** The decision that stands for each column at a time. */
export async function decisionsAt(
  lineage: LineageGraph,
  moment: Moment,
  at: Instant,
  store: Reader,
): Promise<Decision[]> {
  const { standing } = await reviewAt(lineage, moment, at, store);
  return standing.flatMap(({ entry, drift }) => {
    const { node_id: node, column_name: column, verdict } = entry;
    return verdict === 'withdraw'
      ? []
      : { node, column, verdict, classes: classesIn(entry), isDue: drift.length > 0 };
  });
}
