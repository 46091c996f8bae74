import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Asking } from '@/lib/answers/asking';
import { asCode, refOf, refsOf } from '@/lib/answers/describe';
import type { DescribedChange } from '@/lib/answers/shapes/changes';
import { formatTime } from '@/lib/model/time';
import { counted, inWords } from '@/lib/model/wording';
import type { RecordedChange, Rewiring } from './recorded';

const NAMED_SOURCES = 2;

function sourcesInWords(nodes: VisibleNodes, sources: number[]): string {
  if (sources.length > NAMED_SOURCES) return counted(sources.length, 'dataset');
  const names = refsOf(nodes, sources).map(({ name, label }) =>
    nodes.find(name).length > 0 ? asCode(label) : `a ${label.toLowerCase()}`,
  );
  return inWords.format(names);
}

function rewiringInWords(nodes: VisibleNodes, table: string, gained: Rewiring, lost: Rewiring): string {
  const sources = [
    ...(gained.sources.length > 0 ? [`began to read ${sourcesInWords(nodes, gained.sources)}`] : []),
    ...(lost.sources.length > 0 ? [`stopped reading ${sourcesInWords(nodes, lost.sources)}`] : []),
  ];
  if (sources.length > 0) return `${table} ${sources.join(' and ')}.`;
  const edges = Object.entries({ gained, lost }).flatMap(([verb, { edges }]) =>
    edges.links.length > 0 ? `${verb} ${counted(edges.links.length, 'column edge')}` : [],
  );
  return `${table} ${edges.join(' and ')}, from the same sources.`;
}

function summaryOf(nodes: VisibleNodes, change: DescribedChange, { gained, lost }: RecordedChange): string {
  const table = asCode(change.dataset.label);
  const column = asCode(`${change.dataset.label}.${change.column}`);
  const [from, to] = [change.from, change.to].map((text) => (text === null ? 'a hidden name' : asCode(text)));
  if (gained && lost) return rewiringInWords(nodes, table, gained, lost);
  switch (change.kind) {
    case 'column_added':
      return `${column} was added${change.to ? ` as ${to}` : ''}.`;
    case 'column_dropped':
      return `${column} was dropped.`;
    case 'column_retyped':
      return `${column} changed type from ${from} to ${to}.`;
    case 'column_renamed':
      return `Column ${from} of ${table} was renamed to ${to}.`;
    case 'expression_changed':
      return `The expression of ${column} changed, from the same sources.`;
    case 'table_renamed':
      return `${change.from === null ? 'A table' : from} was renamed to ${to}.`;
    default:
      return `${table} was dropped.`;
  }
}

/** A change as the viewer may see it. Of a hidden dataset: that it changed, and when. */
export function describeChange({ lineage: { nodes } }: Asking, change: RecordedChange): DescribedChange {
  const dataset = refOf(nodes, change.node);
  const anonymous: DescribedChange = {
    kind: null,
    dataset,
    column: null,
    from: null,
    to: null,
    at: formatTime(change.at),
    after: null,
    evidence: null,
    summary: `A ${dataset.label.toLowerCase()} changed.`,
  };
  if (!nodes.isShown(change.node)) return anonymous;
  const [from, to] = change.names?.map((id) => (nodes.isShown(id) ? nodes.name(id) : null)) ?? [
    change.from || null,
    change.to || null,
  ];
  const described = {
    ...anonymous,
    kind: change.kind,
    column: change.column ?? null,
    from,
    to,
    after: change.after === null ? null : formatTime(change.after),
    evidence: change.evidence,
  };
  return { ...described, summary: summaryOf(nodes, described, change) };
}
