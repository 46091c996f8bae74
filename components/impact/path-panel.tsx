import { ArrowDown } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Awaitable } from '@/components/api/use-answer';
import { ListPanel } from '@/components/panel/list-panel';
import { Awaited } from '@/components/states/awaited';
import { Facts } from '@/components/ui/facts';
import { described, NodeRow } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import { isHidden } from '@/components/wording/hidden';
import { RECENT_DAYS, type Step } from '@/lib/answers/shapes/impact';
import type { Root } from '@/lib/answers/shapes/trace';
import { detailsHref, lineageHref, metricHref } from '@/lib/model/addresses';
import { counted } from '@/lib/model/wording';
import { describedHit, type Hit, stepsTo } from './hits';
import { SEVERITY, SeverityLabel } from './severity';
import type { ImpactView } from './use-impact-view';

const INTO_DATASET: Record<NonNullable<Step['via']>, string> = {
  direct: 'flows into',
  indirect: 'decides the rows of',
  statement: 'fails the statement that writes',
  table: 'may feed, by unknown columns',
  read: 'is read by',
};

const intoActor = (via: Step['via']): string => (via === 'table' ? 'may be used by' : 'is used by');

function HitMetrics({
  dashboard,
  metrics,
  at,
}: {
  dashboard: string;
  metrics: string[];
  at: string | null;
}): ReactNode {
  return (
    <section aria-label="Metrics hit" className="border-b py-2">
      <h3 className="px-3 pb-1 text-xs font-semibold">{counted(metrics.length, 'metric')} hit</h3>
      <Rows items={metrics} first={6} empty="Its definition shows none that this reaches." className="">
        {(metric) => (
          <Link
            href={metricHref(dashboard, metric, at)}
            prefetch={false}
            className="block px-3 py-1 text-xs wrap-anywhere hover:bg-hover"
          >
            {metric}
          </Link>
        )}
      </Rows>
    </section>
  );
}

function Path({ hit, at }: { hit: Hit; at: string | null }): ReactNode {
  const node = describedHit(hit);
  const steps = stepsTo(hit);
  const facts = {
    Owner: hit.owner,
    'Recent use': !isHidden(node.name) && `${counted(hit.recent_reads, 'read')} in ${RECENT_DAYS} days`,
  };
  return (
    <>
      <div className="space-y-2 border-b px-3 pb-3">
        <p className="flex items-start gap-2 text-2xs text-muted">
          <SeverityLabel severity={hit.severity} />
          {SEVERITY[hit.severity].meaning}
        </p>
        <Facts facts={facts} />
        {!isHidden(node.name) && (
          <Link className="control" href={detailsHref(node, at)} prefetch={false}>
            Open details
          </Link>
        )}
      </div>
      {'name' in hit && hit.metrics && <HitMetrics dashboard={hit.name} metrics={hit.metrics} at={at} />}
      <ol aria-label="Path" className="py-2">
        {steps.map((step, index) => {
          const isLast = index === steps.length - 1;
          const shown = isLast ? node : described(step);
          return (
            <li key={index}>
              {step.via && (
                <p className="flex items-center gap-2.5 px-3 py-0.5 text-2xs text-muted">
                  <ArrowDown />
                  {isLast && 'name' in hit ? intoActor(step.via) : INTO_DATASET[step.via]}
                </p>
              )}
              <NodeRow node={shown} href={lineageHref(shown, at)} />
            </li>
          );
        })}
      </ol>
    </>
  );
}

interface Props {
  view: ImpactView;
  hit: Awaitable<Hit | null>;
  roots: Root[];
}

/** Why the selected one is hit: the path from a root, a step at a time. */
export function PathPanel({ view, hit, roots }: Props): ReactNode {
  const { selected } = view;
  const isRoot = roots.some(
    ({ name, dataset }) => selected === dataset || `${selected}.`.startsWith(`${name}.`),
  );
  return (
    <ListPanel
      label="Why it is affected"
      title={hit.data ? describedHit(hit.data).label : undefined}
      selected={selected}
      onClose={() => view.select(null)}
    >
      <Awaited answer={hit}>
        {(found) =>
          found ? (
            <Path hit={found} at={view.at} />
          ) : (
            <p className="px-3 text-xs text-muted">
              {isRoot ? 'The change starts here.' : 'This answer does not list what was selected.'}
            </p>
          )
        }
      </Awaited>
    </ListPanel>
  );
}
