import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import { asCode } from '@/lib/answers/describe';
import type { PersonalFinding, Pii, PiiInput } from '@/lib/answers/shapes/personal';
import { STATUSES } from '@/lib/model/personal';
import { formatTime, parseTime } from '@/lib/model/time';
import { counted, inWords } from '@/lib/model/wording';
import { classesSeen, unknownClassGaps } from './classes';
import { coverageOf } from './coverage';
import { findingsOf } from './findings';
import { select, type Selection } from './selection';

/** An audit whose rows are named only as they are read. */
export interface PiiStream {
  head: Omit<Pii, 'findings'>;
  pages: Iterable<PersonalFinding[]>;
}

/** Few enough to be garbage before the collector has moved them. */
const ROWS_PER_PAGE = 40;

function* pagesOf(selection: Selection, { offset, limit = Infinity }: PiiInput): Iterable<PersonalFinding[]> {
  const end = offset + limit;
  let passed = 0;
  const page: PersonalFinding[] = [];
  for (const { node, rows } of selection.datasets) {
    if (Math.max(passed, offset) >= end) break;
    const holders = passed + rows > offset ? selection.holdersIn(node) : [];
    for (const holder of holders.slice(Math.max(0, offset - passed), end - passed)) {
      if (page.push(selection.findings.finding(holder)) === ROWS_PER_PAGE) yield page.splice(0);
    }
    passed += rows;
  }
  yield page;
}

function summaryOf({ byStatus }: Selection, total: Pii['total'], input: PiiInput): string {
  const subject = input.class === undefined ? 'personal data' : asCode(input.class);
  const since =
    input.since === undefined
      ? ''
      : ` since ${formatTime(parseTime(input.since)).replace('T00:00:00.000Z', '')}`;
  if (total.columns + total.consumers === 0) return `No ${since && 'new '}${subject} was found here${since}.`;
  const places = [
    ...(total.columns > 0
      ? [`${counted(total.columns, 'column')} of ${counted(total.datasets, 'dataset')}`]
      : []),
    ...(total.consumers > 0 ? [counted(total.consumers, 'consumer')] : []),
  ];
  const opening = input.class === undefined ? 'Personal data' : subject;
  const work =
    byStatus.inherited > 0 ? ` ${counted(byStatus.inherited, 'column')} inherited it without a tag.` : '';
  return `${opening} ${since ? 'has newly reached' : 'reaches'} ${inWords.format(places)}${since}.${work}`;
}

export async function streamPii(viewed: VisibleLineage, input: PiiInput): Promise<PiiStream> {
  const question = await asking(viewed, input.at);
  const [selection, everyClass, coverage] = await Promise.all([
    select(question, input),
    findingsOf(question),
    coverageOf(question),
  ]);
  const { findings, byStatus, datasets, consumers } = selection;
  const { offset, limit = Infinity } = input;
  const listed = STATUSES.filter((status) => byStatus[status] > 0 && status === (input.status ?? status));
  if (limit > 0) await findings.holdings.prepare(listed);
  const classes = classesSeen(everyClass);
  const total = {
    datasets: selection.totalDatasets,
    columns: STATUSES.reduce((sum, status) => sum + byStatus[status], 0),
    consumers: selection.totalConsumers,
  };
  return {
    head: {
      ...stampOf(question, [...(await unknownClassGaps(findings)), ...selection.gaps, ...findings.gaps()]),
      summary: summaryOf(selection, total, input),
      coverage,
      total,
      by_status: byStatus,
      classes,
      matched: { findings: datasets.reduce((sum, { rows }) => sum + rows, 0), consumers: consumers.length },
      consumers: consumers.slice(offset, offset + limit).map((node) => findings.consumer(node)),
    },
    pages: pagesOf(selection, input),
  };
}

/** Where personal data is, and how it got there. */
export async function pii(lineage: VisibleLineage, input: PiiInput): Promise<Pii> {
  const { head, pages } = await streamPii(lineage, input);
  return { ...head, findings: [...pages].flat() };
}
