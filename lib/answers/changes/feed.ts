import type { VisibleLineage } from '@/lib/access/gate';
import { asking, earlierTime, stampOf, type Asking } from '@/lib/answers/asking';
import { asCode, rootOf } from '@/lib/answers/describe';
import { prunedGap } from '@/lib/answers/horizon';
import { locate } from '@/lib/answers/locate';
import {
  CHANGE_KINDS,
  MAX_IMPACTS,
  type ChangeKind,
  type ChangesInput,
  type Feed,
} from '@/lib/answers/shapes/changes';
import { Problem } from '@/lib/model/errors';
import { foldCase } from '@/lib/model/names';
import { DAY, formatTime, type Instant } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';
import { counted, inWords } from '@/lib/model/wording';
import { impactOfChange } from './change-impact';
import { changeLogOf } from './change-log';
import { describeChange } from './describe-change';
import { describeRewrites } from './describe-rewrites';
import type { RecordedChange } from './recorded';
import { schemaGap } from './schema-gap';
import { shownOrderOf } from './shown-order';
import { sqlGap } from './sql-gap';
import { upstreamOf } from './upstream';

const COUNTED_AS: Record<ChangeKind, [noun: string, verb: string]> = {
  table_dropped: ['table', ' dropped'],
  table_renamed: ['table', ' renamed'],
  column_dropped: ['column', ' dropped'],
  column_renamed: ['column', ' renamed'],
  column_retyped: ['column', ' retyped'],
  column_added: ['column', ' added'],
  lineage_changed: ['change', ' of lineage'],
  expression_changed: ['expression', ' changed'],
};

function summaryOf(counts: Feed['by_kind'], kinds: readonly ChangeKind[], where: string): string {
  const clauses = kinds
    .filter((kind) => counts[kind] > 0)
    .map((kind) => counted(counts[kind], COUNTED_AS[kind][0]) + COUNTED_AS[kind][1]);
  return clauses.length === 0 ? `No such change is recorded${where}.` : `${inWords.format(clauses)}${where}.`;
}

function startOf(question: Asking, { since, days }: ChangesInput): Instant {
  if (since === undefined) return question.at - (days ?? Infinity) * DAY;
  if (days !== undefined) throw new Problem('bad_input', 'Give since or days, not both.');
  return earlierTime(question, since);
}

function holdsText({ lineage: { nodes } }: Asking, filter = ''): (change: RecordedChange) => boolean {
  const text = foldCase(filter.trim()).replaceAll('`', '');
  if (text === '') return () => true;
  // A listing changes many columns of each dataset, and the same columns in many.
  const byNode = new Map<number, boolean>();
  const keys = new Map<string, string>();
  const keyOf = (name: string): string => keys.get(name) ?? keys.set(name, foldCase(name)).get(name) ?? '';
  return ({ node, kind, column = '', from = '' }) => {
    if (!byNode.has(node)) byNode.set(node, nodes.searchNames(node).includes(text));
    if (byNode.get(node)) return true;
    const prefix = text.includes('.') ? `${nodes.key(node)}.` : '';
    return (kind === 'column_renamed' ? [column, from] : [column]).some((name) =>
      (prefix + keyOf(name)).includes(text),
    );
  };
}

/** The changes come newest first, so only the times that a page overlaps are put in order by name. */
async function pageOf(
  { lineage }: Asking,
  all: RecordedChange[],
  { offset, limit }: ChangesInput,
): Promise<RecordedChange[]> {
  const rough = all.slice(offset, offset + limit);
  if (rough.length === 0) return [];
  const start = all.findIndex(({ at }) => at === rough[0].at);
  const end = all.findLastIndex(({ at }) => at === rough[rough.length - 1].at) + 1;
  const { rank } = lineage.nodes.inOrder();
  const overlapped = all.slice(start, end);
  const inShownOrder = await shownOrderOf(lineage, overlapped);
  return overlapped
    .sort((a, b) => b.at - a.at || rank[a.node] - rank[b.node] || inShownOrder(a, b))
    .slice(offset - start, offset - start + limit);
}

/** What changed in the visible datasets, newest first. */
export async function feed(viewed: VisibleLineage, input: ChangesInput): Promise<Feed> {
  const question = await asking(viewed, input.at);
  const { lineage } = question;
  const { nodes } = lineage;
  const { limit, brief } = input;
  if (!brief && limit > MAX_IMPACTS)
    throw new Problem(
      'too_large',
      `Impacts are given for at most ${MAX_IMPACTS} changes at once. Lower limit, or add brief.`,
    );
  const asked = startOf(question, input);
  const since = Math.max(asked, lineage.head.cut ?? -Infinity);
  const located = input.node === undefined ? undefined : await locate(lineage, input.node);
  const log = await changeLogOf(question);
  const upstream = located && (await upstreamOf(question, located, log, since));

  const matches = holdsText(question, input.filter);
  const found = (upstream?.changes ?? log.all(since, question.at)).filter(
    (change) => nodes.isShown(change.node) && matches(change),
  );
  const byKind = Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, 0])) as Feed['by_kind'];
  for (const { kind } of found) byKind[kind]++;
  const kinds = CHANGE_KINDS.filter((kind) => input.kind.length === 0 || input.kind.includes(kind));
  const wanted = found.filter(({ kind }) => kinds.includes(kind));

  const changes: Feed['changes'] = [];
  const page = await pageOf(question, wanted, input);
  const rewrites = await describeRewrites(lineage, page);
  for (const change of page) {
    const entry = { ...describeChange(question, change), ...rewrites.get(change), kind: change.kind };
    changes.push(brief ? entry : { ...entry, impact: await impactOfChange(question, change) });
    await pause();
  }
  const root = located ? rootOf(question, located) : null;
  const scope = (upstream?.datasets ?? nodes.visible()).filter((id) => !question.moment.gone[id]);
  const gaps = [
    ...prunedGap(lineage, asked, 'Changes'),
    ...(upstream?.gaps ?? []),
    ...schemaGap(question, log, scope),
    ...(input.kind.includes('expression_changed') ? sqlGap(question, scope) : []),
  ];
  return {
    ...stampOf(question, gaps),
    since: since === -Infinity ? null : formatTime(since),
    root,
    summary: summaryOf(byKind, kinds, root ? ` at or upstream of ${asCode(root.label)}` : ''),
    matched: wanted.length,
    by_kind: byKind,
    changes,
  };
}
