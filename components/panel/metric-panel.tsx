import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { IncompleteBadge, metricCount } from '@/components/details/metrics';
import { ProducedBy } from '@/components/details/produced-by';
import { Awaited } from '@/components/states/awaited';
import { Badge } from '@/components/ui/badge';
import { Facts } from '@/components/ui/facts';
import { Rows } from '@/components/ui/rows';
import type { View } from '@/components/view/use-view';
import type { Widget } from '@/lib/answers/shapes/metrics';
import { metricHref } from '@/lib/model/addresses';
import { foldCase, splitParts } from '@/lib/model/names';
import { ColumnExpression } from './column-expression';
import { Neighbours } from './dataset-panel';
import { type NodePanelProps, PANEL_ROW, PanelActions, PanelHead, PanelList } from './parts';

/** The metrics of a dashboard, each of which opens its own panel. */
export function MetricList({ view, widgets }: { view: View; widgets: Widget[] }): ReactNode {
  return (
    <PanelList title="Metrics" count={metricCount(widgets)}>
      <Rows items={widgets} first={8} empty={null}>
        {({ title, metrics }) => (
          <>
            {metrics.some(({ label }) => label !== title) && (
              <p className="px-3 pt-1.5 text-2xs wrap-anywhere text-muted">{title}</p>
            )}
            {metrics.map(({ name, column, label }) => (
              <button
                key={name}
                aria-label={`Metric ${column}`}
                className={`${PANEL_ROW} text-left text-xs font-medium wrap-anywhere`}
                onClick={() => view.select({ name })}
              >
                {label}
              </button>
            ))}
          </>
        )}
      </Rows>
    </PanelList>
  );
}

export function MetricPanel({ view, name }: NodePanelProps): ReactNode {
  const [dashboard, column = ''] = splitParts(name) ?? [name];
  return (
    <Awaited answer={useAnswer('process', { node: dashboard, at: view.at, limit: 1 })}>
      {({ process, widgets, url }) => {
        const widget = widgets.find(({ metrics }) =>
          metrics.some((each) => foldCase(each.column) === foldCase(column)),
        );
        const doubt = widget ? !widget.complete && <IncompleteBadge /> : <Badge tone="warn">Removed</Badge>;
        return (
          <>
            <PanelHead kind={process.kind} name={process.name} badge={<>metric {doubt}</>}>
              <h2 className="text-base font-semibold wrap-anywhere">{column}</h2>
              <PanelActions
                node={{ name, kind: 'column' }}
                at={view.at}
                onTrace={() => view.traceFrom(name)}
                details={metricHref(process.name, column, view.at)}
                url={url}
              />
              <Facts facts={{ Dashboard: process.label, Page: widget?.page, Widget: widget?.type }} />
            </PanelHead>
            <ColumnExpression name={name} at={view.at} />
            <Neighbours view={view} name={name} direction="up" />
            <div className="border-t px-4 py-2">
              <ProducedBy node={name} at={view.at} />
            </div>
          </>
        );
      }}
    </Awaited>
  );
}
