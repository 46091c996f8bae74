import { LRUCache } from 'lru-cache';
import type { VisibleLineage } from '@/lib/access/gate';
import { asking, type Asking } from '@/lib/answers/asking';
import { hiddenGap, refOf } from '@/lib/answers/describe';
import { prunedGap, requireKept } from '@/lib/answers/horizon';
import { locate } from '@/lib/answers/locate';
import { unknownClassGaps } from '@/lib/answers/personal/classes';
import { coverageOf } from '@/lib/answers/personal/coverage';
import { findingsOf, type Findings } from '@/lib/answers/personal/findings';
import type { Gap } from '@/lib/answers/shapes/common';
import type { ReaderRow, ReadersInput } from '@/lib/answers/shapes/personal-evidence';
import { dateOf, dayOf, type Day } from '@/lib/answers/unused/days';
import { Problem } from '@/lib/model/errors';
import { compareNames } from '@/lib/model/names';
import { DAY, formatTime, parseTime, type Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { dossierOf, oneRow, scopeInWords, type Dossier } from './dossier';
import { readsOf, type Reads } from './read-log';

const USUAL_DAYS = 30;

const METHOD = [
  'A column counts as personal by what is known at `at`, whether or not it was tagged when it was read. For one that has since been overwritten with other data, set `at` to the end of the period.',
  'A write counts as a read of its sources. A read that names no column is possible, and is missed if the same process and user named a column of that dataset that day. The last time is that of the last read of the dataset on that day.',
  'Only reads that lineage recorded are known. It does not say which rows were read, nor whether a mask applied to the reader.',
];

function periodOf({ at }: Asking, { from, to }: ReadersInput): [first: Day, last: Day] {
  const last = dayOf(to === undefined ? at : Math.min(at, parseTime(to)));
  const first = from === undefined ? last - USUAL_DAYS + 1 : dayOf(parseTime(from));
  if (first <= last) return [first, last];
  const end = last === dayOf(at) ? 'at' : 'to';
  throw new Problem('bad_input', `from (${dateOf(first)}) must not be after ${end} (${dateOf(last)}).`);
}

async function uncoveredGap(question: Asking, first: Day): Promise<Gap[]> {
  const { reads } = await coverageOf(question);
  const start = reads === null ? undefined : dayOf(parseTime(reads));
  if (start !== undefined && start <= first) return [];
  const message =
    start === undefined
      ? 'No reads are on record, so only writes are listed.'
      : `Reads are on record only from ${dateOf(start)}, which is after the period starts.`;
  return [{ kind: 'period_covered', message }];
}

/** By visible dataset, the columns that hold the data. Those dropped since count too: they were read all the same. */
async function watchedColumns(
  { lineage }: Asking,
  findings: Findings,
  name: string | undefined,
): Promise<Map<number, number[]>> {
  const { nodes, columns, twins } = lineage;
  const only = name === undefined ? undefined : await locate(lineage, name);
  const datasets = (only ? [only.node] : nodes.visible()).filter((node) => nodes.role(node) === 'dataset');
  if (only && datasets.length === 0)
    throw new Problem('bad_input', `${nodes.name(only.node)} is not a dataset.`);
  await columns.load(datasets.flatMap((node) => nodes.members(node)));
  const column = only?.column ?? null;
  const watched = new Map<number, number[]>();
  for (const node of datasets) {
    const ids = column === null ? nodes.members(node).flatMap((id) => columns.of(id)) : twins.of(column);
    const personal = ids.filter((id) => personalHolder(findings, node, id) !== undefined);
    if (personal.length > 0 || (column === null && findings.countIn(node) > 0)) watched.set(node, personal);
  }
  return watched;
}

function personalHolder(findings: Findings, node: number, column: number): number | undefined {
  const holder = findings.holderOf(node, column);
  return holder !== undefined && findings.status(holder) !== undefined ? holder : undefined;
}

function holdersOf(findings: Findings, node: number, columns: Iterable<number>): number[] {
  return [...new Set([...columns].flatMap((column) => personalHolder(findings, node, column) ?? []))];
}

/** By dataset, process and user. Hidden processes go by what is shown of them, so that no token decides the order. */
function inOrder({ lineage: { nodes, columns } }: Asking, all: Reads[]): Reads[] {
  const namesIn = (reads: Reads): string =>
    JSON.stringify([...reads.columns].map((id) => columns.key(id)).sort());
  const { rank } = nodes.inOrder();
  const placeOf = (process: number): number => (nodes.isShown(process) ? rank[process] : nodes.size);
  return all.sort(
    (a, b) =>
      rank[a.node] - rank[b.node] ||
      placeOf(a.process) - placeOf(b.process) ||
      compareNames(a.user ?? '', b.user ?? '') ||
      compareNames(nodes.kind(a.process), nodes.kind(b.process)) ||
      b.columns.size - a.columns.size ||
      a.first - b.first ||
      a.last - b.last ||
      compareNames(namesIn(a), namesIn(b)) ||
      Number(a.wrote) - Number(b.wrote) ||
      a.days.size - b.days.size,
  );
}

interface Found {
  watched: Map<number, number[]>;
  all: Reads[];
}

/** The last reads of a few sights, since each page of them would read the period's logs again. */
const lastReads = new LRUCache<object, Found & { key: string }>({ max: 2 });

async function readsIn(
  findings: Findings,
  name: string | undefined,
  period: { since: Instant; until: Instant },
): Promise<Found> {
  const { question } = findings;
  const { viewer, head } = question.lineage;
  // While the store stands still, the passing of time adds nothing.
  const end = Math.min(period.until, Math.max(head.newest_event ?? 0, head.committed_at ?? 0));
  const at = question.isNow ? null : question.at;
  const key = JSON.stringify([findings.key, question.moment.version, at, name, period.since, end]);
  const last = lastReads.get(viewer.sight);
  if (last?.key === key) return last;
  const watched = await watchedColumns(question, findings, name);
  const all = inOrder(question, await readsOf(question, watched, period));
  lastReads.set(viewer.sight, { key, watched, all });
  return { watched, all };
}

/** Who read personal data in a period, from the logs of reads and writes. */
export async function readers(viewed: VisibleLineage, input: ReadersInput): Promise<Dossier<ReaderRow>> {
  const question = await asking(viewed, input.at);
  const { nodes } = question.lineage;
  const [asked, last] = periodOf(question, input);
  const { cut } = question.lineage.head;
  requireKept('to', last * DAY, cut);
  const first = Math.max(asked, dayOf(cut ?? -Infinity));
  const findings = await findingsOf(question, input.class);
  const period = { since: first * DAY, until: Math.min(question.at, (last + 1) * DAY - 1) };
  const { watched, all } = await readsIn(findings, input.node, period);

  function rowOf({ node, process, user, columns, days, wrote, first, last }: Reads): ReaderRow {
    const named = holdersOf(findings, node, columns);
    const atStake = named.length > 0 ? named : holdersOf(findings, node, watched.get(node) ?? []);
    const holders = atStake.length > 0 ? atStake : findings.holdersIn(node);
    const distinct = (of: (holder: number) => string[]): string[] => [...new Set(holders.flatMap(of))].sort();
    return {
      dataset: nodes.name(node),
      user,
      process: { ...refOf(nodes, process), ...(!nodes.isShown(process) && { name: null }) },
      certainty: named.some((holder) => findings.status(holder) !== 'possible') ? 'certain' : 'possible',
      columns: named.flatMap((holder) => findings.columnOf(holder) ?? []).sort(compareNames),
      classes: distinct((holder) => findings.classesOf(holder)),
      raw: distinct((holder) => findings.rawOf(holder)),
      wrote,
      days: days.size,
      first: formatTime(first),
      last: formatTime(last),
    };
  }

  const users = new Set(all.flatMap(({ user }) => user ?? [])).size;
  const datasets = new Set(all.map(({ node }) => node)).size;
  const subject = `${scopeInWords(input)} from ${dateOf(first)} to ${dateOf(last)}`;
  const summary =
    all.length === 0
      ? `No read is on record of ${subject}. That does not show that there was none.`
      : `Reads of ${subject}: ${counted(datasets, 'dataset')}, by ${counted(users, 'named user')}.`;
  const gaps = [
    ...(await unknownClassGaps(findings)),
    ...prunedGap(question.lineage, asked * DAY, 'Reads'),
    ...(await uncoveredGap(question, first)),
    ...findings.gaps(),
    ...hiddenGap(
      nodes,
      all.map(({ process }) => process),
    ),
  ];
  const words = { title: 'Who read personal data', summary, method: METHOD, gaps };
  return dossierOf(
    question,
    words,
    all.map((reads) => oneRow(() => rowOf(reads))),
    input,
  );
}
