import type { Asking } from '@/lib/answers/asking';
import { mayReadGaps, seesAllIn } from '@/lib/answers/derivations';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Widget } from '@/lib/answers/shapes/metrics';
import { groupBy } from '@/lib/model/multimap';
import { formatName } from '@/lib/model/names';
import { Dashboards, type Metric } from './dashboards';
import { definitionGaps } from './root';

/** A dashboard's metrics by widget, in the order of its definition. None for any other node. */
export async function widgetsOf(question: Asking, node: number): Promise<{ widgets: Widget[]; gaps: Gap[] }> {
  const { lineage } = question;
  const { nodes, columns } = lineage;
  const dashboards = await Dashboards.among(question, [node]);
  const stated = dashboards.definitionOf(node);
  const showsText = stated !== undefined && seesAllIn(lineage, stated);
  const expressionOf = ({ formula, steps }: Metric): string | null =>
    formula ?? (steps.length === 1 ? stated?.derivation.steps[steps[0]]?.expression : null) ?? null;
  const byWidget = groupBy(dashboards.metricsOf(node), (metric) => metric.in);
  const widgets = Array.from(byWidget, ([{ title, page, type, gaps }, metrics]) => ({
    title,
    page,
    type,
    complete: gaps.length === 0,
    metrics: metrics.map((metric) => ({
      name: formatName(nodes.name(node), metric.name),
      column: metric.name,
      label: metric.label ?? metric.name,
      expression: showsText && mayReadGaps(lineage, gaps) ? expressionOf(metric) : null,
      sources: [...new Set(dashboards.columnsOf(metric.sources))].map((id) => ({
        dataset: nodes.name(nodes.canonical[columns.datasetOf[id]]),
        column: columns.spelling(id),
      })),
    })),
  }));
  return { widgets, gaps: definitionGaps(question, dashboards, node) };
}
