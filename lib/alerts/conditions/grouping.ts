import { EXPLAINS_FOR } from '@/lib/alerts/life-cycle';
import type { Asking } from '@/lib/answers/asking';
import { Flows } from '@/lib/answers/cause/flows';
import { ranked, type Rankable } from '@/lib/answers/cause/ranking';
import type { Moment } from '@/lib/graph/moment';
import { groupBy } from '@/lib/model/multimap';

/** `job` is the process at fault, if one is. */
export type Suspect = Omit<Rankable, 'standing' | 'connection'> & { job?: number | null };

export interface Group<Each> {
  /** The earliest first, and then by name. */
  causes: Each[];
  /** With the causes first. */
  all: Each[];
}

const flowsByMoment = new WeakMap<Moment, Flows>();

function flowsOf(moment: Moment): Flows {
  const { links, holds } = moment;
  const crosses = (link: number): boolean =>
    holds[link] === 1 && (links.isFlow(link) || links.kind(link) === 'read');
  const flows = flowsByMoment.get(moment) ?? new Flows(moment, [...links.where(crosses)]);
  flowsByMoment.set(moment, flows);
  return flows;
}

/** A key for the suspects of one job that began at about one time. */
function spellsOfJobs(suspects: Suspect[]): Map<Suspect, string> {
  const starts = new Map<number, number>();
  const spells = new Map<Suspect, string>();
  for (const suspect of suspects.toSorted((a, b) => a.began - b.began)) {
    const { job, began } = suspect;
    if (job == null) continue;
    if (began - (starts.get(job) ?? -Infinity) >= EXPLAINS_FOR) starts.set(job, began);
    spells.set(suspect, `job ${job} ${starts.get(job)}`);
  }
  return spells;
}

/** Each cause with its symptoms, by the rule of `cause` but dataset by dataset. One job's tables go together. */
export function byRootCause<Each extends Suspect>(
  { lineage: { nodes }, moment }: Asking,
  suspects: Each[],
): Group<Each>[] {
  if (suspects.length === 0) return [];
  const rankable = suspects
    .toSorted((a, b) => nodes.byLot(a.node, b.node))
    .map((each) => ({
      ...each,
      standing: 'fresh' as const,
      connection: 'value' as const,
    }));
  const all = ranked(rankable, flowsOf(moment), EXPLAINS_FOR);
  type Placed = (typeof all)[number];
  const spells = spellsOfJobs(rankable);
  const keyOf = ({ suspect, rank }: Placed): string => spells.get(suspect) ?? `rank ${rank}`;

  // A job that failed for a cause above one of its tables failed for that cause in all of them.
  const explained = new Map<string, string>();
  const rootOf = (key: string): string => (explained.has(key) ? rootOf(explained.get(key) as string) : key);
  for (const each of all) {
    if (!each.cause || each.suspect.isLate || explained.has(keyOf(each))) continue;
    const root = rootOf(keyOf(each.cause));
    if (root !== keyOf(each)) explained.set(keyOf(each), root);
  }
  const { rank } = nodes.inOrder();
  all.sort(({ suspect: a }, { suspect: b }) => a.began - b.began || rank[a.node] - rank[b.node]);
  return [...groupBy(all, (each) => rootOf(keyOf(each.cause ?? each)))].map(([root, members]) => {
    const causes = new Set(members.filter((each) => !each.cause && keyOf(each) === root));
    const inOrder = [...causes, ...members.filter((each) => !causes.has(each))].map(({ suspect }) => suspect);
    return { causes: inOrder.slice(0, causes.size), all: inOrder };
  });
}
