/** The schema changes of the last week that have broken something which is not mended yet. */
import type { Asking } from '@/lib/answers/asking';
import { ASKED_AS, rootsOf } from '@/lib/answers/changes/change-impact';
import { changeLogOf } from '@/lib/answers/changes/change-log';
import type { RecordedChange } from '@/lib/answers/changes/recorded';
import { rankingOf } from '@/lib/answers/impact/ranking';
import { troublesOf, type Troubles } from '@/lib/answers/quality/troubles';
import type { Place } from '@/lib/graph/reach';
import type { Change, NodeKind } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import { DAY, type Instant } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';

export const RECENT = 7 * DAY;
const BREAKING: Change[] = ['drop', 'rename', 'retype'];
/** Nobody need run these again. */
const PASSING: NodeKind[] = ['notebook', 'query', 'declaration'];

export interface Breakage {
  /** Of one dataset, seen at one time; the worst first. */
  changes: RecordedChange[];
  broken: number[];
}

const isSame = (first = '', second = ''): boolean => foldCase(first) === foldCase(second);
const badness = ({ kind }: RecordedChange): number => BREAKING.indexOf(ASKED_AS[kind] as Change);

function undoes(later: RecordedChange, earlier: RecordedChange): boolean {
  if (later.at <= earlier.at) return false;
  if (earlier.kind === 'column_dropped')
    return later.kind === 'column_added' && isSame(later.column, earlier.column);
  if (later.kind !== earlier.kind) return false;
  if (earlier.names) return later.names?.[1] === earlier.names[0];
  return (
    isSame(later.to, earlier.from) &&
    (later.kind === 'column_renamed' || isSame(later.column, earlier.column))
  );
}

/** Of one dataset's changes, those that can break something, without one that was rolled back or its rollback. */
function standing({ moment }: Asking, newestFirst: RecordedChange[]): RecordedChange[] {
  const kept: RecordedChange[] = [];
  for (const change of newestFirst.toReversed()) {
    const undone = kept.findIndex((earlier) => undoes(change, earlier));
    if (undone >= 0) kept.splice(undone, 1);
    else if (change.kind === 'table_dropped' ? moment.gone[change.node] : badness(change) >= 0)
      kept.push(change);
  }
  return kept.sort((a, b) => badness(a) - badness(b));
}

/** A view or a dashboard is mended only when it no longer uses what changed. */
function mayBeBroken(
  { lineage: { nodes }, moment }: Asking,
  troubles: Troubles,
  node: number,
  since: Instant,
): boolean {
  if (moment.gone[node] || PASSING.includes(nodes.kind(node))) return false;
  if (nodes.role(node) === 'dataset') return troubles.writtenAfter(node, since) === undefined;
  return (troubles.outcomes.processes.get(node)?.succeeded_at ?? 0) <= since;
}

async function brokenBy(question: Asking, changes: RecordedChange[]): Promise<number[]> {
  const { lineage, moment } = question;
  const broken = new Set<number>();
  for (const [asked, alike] of groupBy(changes, ({ kind }) => ASKED_AS[kind] as Change)) {
    const roots: Place[] = [];
    for (const change of alike) {
      // A column that lineage has never heard of would be asked about as its whole table.
      const places = await rootsOf(question, change);
      roots.push(...places.filter(({ column }) => column !== null || change.column === undefined));
    }
    if (roots.length === 0) continue;
    const spread = await lineage.spread(roots, asked, moment);
    // A job that writes is judged by its tables.
    const readers = spread.actors.filter(({ link }) => moment.links.kind(link) === 'read');
    for (const { node, severity } of [...rankingOf(question, spread, (hits) => hits).datasets, ...readers])
      if (severity === 'breaks' && node !== changes[0].node) broken.add(node);
    await pause();
  }
  return [...broken];
}

export class Breakages {
  /** A link's edges never change, so a walk holds for as long as the same links leave the dataset. */
  private walked = new Map<string, number[]>();

  async at(question: Asking, signal?: AbortSignal): Promise<Breakage[]> {
    const { moment, at: now } = question;
    const recent = (await changeLogOf(question)).all(now - RECENT, now);
    const seen = [...groupBy(recent, ({ node }) => node).values()].flatMap((own) => [
      ...groupBy(standing(question, own), ({ at }) => at).values(),
    ]);
    if (seen.length === 0) return [];

    const troubles = await troublesOf(question);
    const walked = new Map<string, number[]>();
    const found: Breakage[] = [];
    for (const changes of seen) {
      signal?.throwIfAborted();
      const [{ node, at }] = changes;
      const isBroken = (dependant: number): boolean => mayBeBroken(question, troubles, dependant, at);
      const links = [...moment.linksAt(node, 'down'), ...moment.linksWithoutColumnsFrom(node)];
      if (!links.some((link) => isBroken(moment.target(link)))) continue;
      const key = JSON.stringify([node, at, changes.map(({ kind, column }) => [kind, column]), links]);
      const dependants = this.walked.get(key) ?? (await brokenBy(question, changes));
      walked.set(key, dependants);
      const broken = dependants.filter(isBroken);
      if (broken.length > 0) found.push({ changes, broken });
    }
    this.walked = walked;
    return found;
  }
}
