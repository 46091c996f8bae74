import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import { asCode } from '@/lib/answers/describe';
import type { DecisionRow, Decisions, DecisionsInput } from '@/lib/answers/shapes/stewards';
import type { Entry } from '@/lib/graph/personal/decision-log';
import { classesIn } from '@/lib/graph/personal/decisions';
import type { Drift } from '@/lib/graph/personal/drift';
import { groupBy } from '@/lib/model/multimap';
import { compareNames, foldCase, formatName } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { counted, inWords, formatCount } from '@/lib/model/wording';
import { unlistedGaps } from './gaps';
import { matcherOf, scopeOf } from './review-scope';

const CHANGES_LISTED = 20;

type SourceDrift = Extract<Drift, { column: number }>;

function sourceChange({ nodes, columns, twins }: VisibleLineage, drift: SourceDrift[]): string {
  const id = twins.canonical(drift[0].column);
  const name = asCode(formatName(nodes.name(nodes.canonical[columns.datasetOf[id]]), columns.spelling(id)));
  const [now, was] = ['source_added', 'source_removed'].map((side) =>
    inWords.format(
      drift
        .flatMap(({ kind, transform }) => (kind === side ? (transform ?? 'in an unknown way') : []))
        .sort(),
    ),
  );
  // Of an edge with a hidden end, only the ends are told.
  if (!columns.isShown(id)) return `What it takes from ${name} has changed.`;
  if (now && was) return `It now takes ${name} ${now}, and no longer ${was}.`;
  return now ? `It now takes ${name}, ${now}.` : `It no longer takes ${name} ${was}.`;
}

function changesIn(lineage: VisibleLineage, drift: Drift[]): string[] {
  const sources = groupBy(
    drift.filter((each) => 'column' in each),
    ({ column }) => column,
  );
  const others = drift.flatMap((each) => {
    if (each.kind === 'expression_changed') return 'Its SQL expression has changed.';
    if (!('node' in each)) return [];
    const when = each.kind === 'hop_added' ? 'now' : 'no longer';
    return `Its table is ${when} fed by ${asCode(lineage.nodes.name(each.node))} through unknown columns.`;
  });
  const all = [...Array.from(sources.values(), (own) => sourceChange(lineage, own)), ...others].sort();
  const more = all.splice(CHANGES_LISTED).length;
  return more > 0 ? [...all, `And ${counted(more, 'more change')}.`] : all;
}

function summaryOf({ standing, due }: Decisions['total']): string {
  if (standing === 0) return 'No decision stands.';
  const stand = `${counted(standing, 'decision')} ${standing === 1 ? 'stands' : 'stand'}`;
  if (due === 0) return `${stand}, and none is due for review.`;
  return `${stand}, and ${formatCount(due)} ${due === 1 ? 'is' : 'are'} due for review.`;
}

/** The history of stewards' decisions, with what has changed under those that are due for review. */
export async function decisions(viewed: VisibleLineage, input: DecisionsInput): Promise<Decisions> {
  const question = await asking(viewed, input.at);
  const { lineage, moment, at } = question;
  const { nodes, columns, twins } = lineage;
  const scope = await scopeOf(question, input.node);
  const review = await lineage.review(moment, at);

  const datasetOf = ({ node_id }: Entry): number => nodes.canonical[node_id];
  const drifts = new Map<Entry, Drift[]>(review.standing.map(({ entry, drift }) => [entry, drift]));
  const onDatasets = review.entries.filter(({ column_name }) => column_name === null);
  const stated = new Set(
    new Map(onDatasets.map((each) => [`${datasetOf(each)} ${each.verdict}`, each])).values(),
  );
  const stateOf = (entry: Entry): DecisionRow['state'] => {
    if (drifts.get(entry)?.length) return 'due';
    return drifts.has(entry) || (stated.has(entry) && entry.value !== '') ? 'standing' : 'ended';
  };

  const named = scope?.column;
  const keys =
    named &&
    (named.id === undefined ? [foldCase(named.name)] : twins.of(named.id).map((id) => columns.key(id)));
  const isInScope = (entry: Entry): boolean =>
    !scope ||
    (datasetOf(entry) === scope.node && (!keys || keys.includes(foldCase(entry.column_name ?? ''))));
  const matches = matcherOf(lineage, input.filter);
  const shown = review.entries.filter(
    (entry) =>
      (entry.column_name === null ? nodes.isShown(entry.node_id) : nodes.showsColumnsOf(entry.node_id)) &&
      isInScope(entry) &&
      matches(datasetOf(entry), entry.column_name),
  );
  const due = shown.filter((entry) => stateOf(entry) === 'due');
  const total = { standing: shown.filter((entry) => drifts.has(entry)).length, due: due.length };

  const { rank } = nodes.inOrder();
  const listed = (input.due ? due : shown).sort(
    (a, b) =>
      b.version - a.version ||
      rank[datasetOf(a)] - rank[datasetOf(b)] ||
      compareNames(a.column_name ?? a.verdict, b.column_name ?? b.verdict),
  );
  const { offset, limit = Infinity } = input;
  const page = listed.slice(offset, offset + limit);
  if (due.length > 0) await columns.loadAll();
  return {
    ...stampOf(question, unlistedGaps(question)),
    summary: summaryOf(total),
    node: scope?.name ?? null,
    total,
    matched: listed.length,
    decisions: page.map((entry) => ({
      decided_at: formatTime(entry.decided_at),
      dataset: nodes.name(datasetOf(entry)),
      column: entry.column_name,
      verdict: entry.verdict,
      state: stateOf(entry),
      classes: entry.column_name === null ? [] : classesIn(entry),
      by: entry.actor,
      text: entry.column_name === null ? entry.value : entry.reason,
      changes: changesIn(lineage, drifts.get(entry) ?? []),
    })),
  };
}
