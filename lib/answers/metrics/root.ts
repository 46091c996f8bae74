import type { Asking } from '@/lib/answers/asking';
import { mayReadText } from '@/lib/answers/derivations';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Place } from '@/lib/graph/reach';
import type { UpstreamQuestion } from '@/lib/graph/upstream';
import { systemOf } from '@/lib/model/systems';
import { counted } from '@/lib/model/wording';
import { Dashboards } from './dashboards';

const SHOWN_GAPS = 3;

export interface DashboardRoot {
  /** What its definition leaves unknown. */
  gaps: Gap[];
  /** Says that a walk along values has nothing to follow. */
  valueGaps: Gap[];
  rows: UpstreamQuestion['metricRows'];
}

/** What is unknown of a dashboard, or of one of its widgets. */
export function definitionGaps(
  { lineage }: Asking,
  dashboards: Dashboards,
  node: number,
  gaps?: string[],
): Gap[] {
  const stated = dashboards.definitionOf(node);
  const own = gaps ?? stated?.derivation.gaps ?? [];
  if (!stated || own.length === 0) return [];
  const causes = mayReadText(lineage, stated) ? own.slice(0, SHOWN_GAPS) : ['An admin can see why.'];
  const more = causes.length > 1 && own.length > SHOWN_GAPS ? [`And ${own.length - SHOWN_GAPS} more.`] : [];
  const message = [
    `Some of the dashboard’s ${systemOf(lineage.nodes.name(node)) ? 'definition' : 'SQL'} is not resolved, so sources may be missing.`,
    ...causes,
    ...more,
  ];
  return [{ kind: 'partial_sql', message: message.join(' '), count: own.length }];
}

/** What a walk up from a dashboard or a metric cannot learn from edges. Nothing for any other root. */
export async function dashboardRoot(question: Asking, { node, column }: Place): Promise<DashboardRoot> {
  const dashboards = await Dashboards.among(question, [node]);
  const { nodes, columns } = question.lineage;
  if (column === null || nodes.role(node) !== 'consumer')
    return { gaps: definitionGaps(question, dashboards, node), valueGaps: [], rows: undefined };
  const metric = dashboards.metricAt(node, column);
  const rows = new Map<number, number[] | 'all'>();
  if (!metric) {
    const message = 'The dashboard has no metric of this name at this time.';
    return { gaps: [{ kind: 'gone', message }], valueGaps: [], rows };
  }

  const tables = dashboards.datasetsOf(metric.in.reads);
  const tableOf = (id: number): number => nodes.canonical[columns.datasetOf[id]];
  const deciding = dashboards.columnsOf([...metric.uses, ...metric.in.uses]);
  const valued = new Set(dashboards.columnsOf(metric.sources).map(tableOf));
  for (const table of tables) {
    const own = deciding.filter((id) => tableOf(id) === table);
    rows.set(table, own.length > 0 || valued.has(table) ? own : 'all');
  }
  const noValue: Gap = {
    kind: 'table_only',
    message: `No column’s value flows into this metric, as in a count of rows or a constant. It rests on the rows of ${counted(tables.length, 'table')}.`,
    count: tables.length,
    examples: tables.map((table) => ({ source: nodes.name(table), target: nodes.name(node) })),
  };
  const gaps = definitionGaps(question, dashboards, node, metric.in.gaps);
  return {
    gaps,
    valueGaps: valued.size === 0 && tables.length > 0 && gaps.length === 0 ? [noValue] : [],
    rows,
  };
}

/** For a trace, which follows values. */
export async function traceGaps(question: Asking, root: Place): Promise<Gap[]> {
  const { gaps, valueGaps } = await dashboardRoot(question, root);
  return [...gaps, ...valueGaps];
}
