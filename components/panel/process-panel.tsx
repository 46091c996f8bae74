import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { processFacts } from '@/components/details/process-facts';
import { BriefQuality } from '@/components/quality/node-quality';
import { Awaited } from '@/components/states/awaited';
import { Badge } from '@/components/ui/badge';
import { Facts } from '@/components/ui/facts';
import { NodeSummary } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import type { Selection } from '@/components/view/use-view';
import type { NodeRef } from '@/lib/answers/shapes/common';
import { detailsHref } from '@/lib/model/addresses';
import { roleOf } from '@/lib/model/kinds';
import { MetricList } from './metric-panel';
import { OverlayFacts } from './overlay-facts';
import { type NodePanelProps, PANEL_ROW, PanelActions, PanelHead, PanelList } from './parts';

/** A process or a consumer. */
export function ProcessPanel({ view, name }: NodePanelProps): ReactNode {
  const datasets = (
    title: string,
    items: NodeRef[],
    selectionOf: (dataset: NodeRef) => Selection,
  ): ReactNode => (
    <PanelList title={title} count={items.length}>
      <Rows items={items} first={8} empty="Nothing on record." className="">
        {(dataset) => (
          <button className={PANEL_ROW} onClick={() => view.select(selectionOf(dataset))}>
            <NodeSummary node={dataset} />
          </button>
        )}
      </Rows>
    </PanelList>
  );
  return (
    <Awaited answer={useAnswer('process', { node: name, at: view.at, limit: 1 })}>
      {(details) => {
        const { process } = details;
        const isConsumer = roleOf(process.kind) === 'consumer';
        return (
          <>
            <PanelHead
              kind={process.kind}
              name={process.name}
              badge={details.deleted && <Badge tone="warn">Deleted</Badge>}
            >
              <h2 className="text-base font-semibold wrap-anywhere">{process.label}</h2>
              {details.comment && <p className="text-xs leading-5 wrap-anywhere">{details.comment}</p>}
              <PanelActions
                node={process}
                at={view.at}
                onTrace={isConsumer ? () => view.traceFrom(process.name) : undefined}
                details={detailsHref(process, view.at)}
                url={details.url}
              />
              <Facts facts={processFacts(details)} />
            </PanelHead>
            {isConsumer && <OverlayFacts name={process.name} />}
            {details.widgets.length > 0 && <MetricList view={view} widgets={details.widgets} />}
            <PanelList title="Quality">
              <BriefQuality node={process.name} at={view.at} shownGaps={details.gaps} />
            </PanelList>
            {datasets('Reads', details.reads, (read) =>
              isConsumer ? { name, from: read.name } : { name: read.name },
            )}
            {!isConsumer && datasets('Writes', details.writes, (written) => ({ name: written.name }))}
          </>
        );
      }}
    </Awaited>
  );
}
