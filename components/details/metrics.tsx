import { ChevronDown, Play, ScrollText, Stethoscope, Waypoints } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import { type ReactNode, useEffect, useRef } from 'react';
import { Badge } from '@/components/ui/badge';
import { Expression } from '@/components/ui/expression';
import { FilterInput } from '@/components/ui/filter-input';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { Metric, Widget } from '@/lib/answers/shapes/metrics';
import { causeHref, lineageHref, provenanceHref } from '@/lib/model/addresses';
import { foldCase, formatName, placeOf } from '@/lib/model/names';
import { systemOf } from '@/lib/model/systems';
import { ProducedBy } from './produced-by';

const WIDGETS_AT_FIRST = 50;
const SHOWN_SOURCES = 6;
const ACTION = 'flex h-6 items-center gap-1 rounded px-1.5 text-muted hover:bg-hover hover:text-accent';

export const metricCount = (widgets: Widget[]): number =>
  widgets.reduce((count, { metrics }) => count + metrics.length, 0);

export function IncompleteBadge(): ReactNode {
  return (
    <Badge tone="warn" title="Some of its definition is not resolved, so sources may be missing">
      Incomplete
    </Badge>
  );
}

function Sources({ sources, at }: Pick<Metric, 'sources'> & { at: string | null }): ReactNode {
  if (sources.length === 0)
    return <p className="leading-6 text-muted">No column’s value is known to flow in.</p>;
  return (
    <p className="flex flex-wrap gap-x-3 leading-6 text-muted">
      From
      {sources.slice(0, SHOWN_SOURCES).map(({ dataset, column }) => {
        const name = formatName(dataset, column);
        return (
          <Link
            key={name}
            href={lineageHref({ name, kind: 'column' }, at)}
            prefetch={false}
            title={name}
            className="text-link font-mono wrap-anywhere"
          >
            {placeOf(dataset).label}.{column}
          </Link>
        );
      })}
      {sources.length > SHOWN_SOURCES && `and ${sources.length - SHOWN_SOURCES} more`}
    </p>
  );
}

function MetricRow({ metric, at }: { metric: Metric; at: string | null }): ReactNode {
  const { name, column, label, expression, sources } = metric;
  const [opened, setOpened] = useQueryState('metric');
  const isOpen = opened === column;
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  return (
    <div
      ref={row}
      role="group"
      aria-label={column}
      className="grid gap-x-4 gap-y-1 px-3 py-2 text-xs md:grid-cols-[minmax(0,1fr)_minmax(0,2fr)_auto]"
    >
      <p className="leading-7 font-medium wrap-anywhere">{label}</p>
      <div className="min-w-0">
        {expression !== null && <Expression>{expression}</Expression>}
        <Sources sources={sources} at={at} />
      </div>
      <div className="flex flex-wrap items-start gap-0.5 pt-0.5">
        <Link className={ACTION} href={lineageHref({ name, kind: 'column' }, at)} prefetch={false}>
          <Waypoints /> Trace
        </Link>
        <Link className={ACTION} href={provenanceHref(name, at)} prefetch={false}>
          <ScrollText /> Provenance
        </Link>
        <Link className={ACTION} href={causeHref(name, at)} prefetch={false}>
          <Stethoscope /> Root cause
        </Link>
        <button className={ACTION} aria-expanded={isOpen} onClick={() => setOpened(isOpen ? null : column)}>
          <Play /> Jobs <ChevronDown className={isOpen ? 'rotate-180' : ''} />
        </button>
      </div>
      {isOpen && (
        <div className="col-span-full pb-1">
          <ProducedBy node={name} at={at} />
        </div>
      )}
    </div>
  );
}

/** A dashboard's metrics, by widget. */
export function Metrics({
  dashboard,
  widgets,
  at,
}: {
  dashboard: string;
  widgets: Widget[];
  at: string | null;
}): ReactNode {
  const [filter, setFilter] = useQueryState('filter', parseAsString.withDefault(''));
  const [opened] = useQueryState('metric');
  const system = systemOf(dashboard);
  const wanted = foldCase(filter.trim());
  const matches = ({ column, sources }: Metric): boolean =>
    [column, ...sources.map((each) => formatName(each.dataset, each.column))].some((text) =>
      foldCase(text).includes(wanted),
    );
  const matching = widgets
    .map((widget) => ({ ...widget, metrics: widget.metrics.filter(matches) }))
    .filter(({ metrics }) => metrics.length > 0);
  const place = matching.findIndex(({ metrics }) => metrics.some(({ column }) => column === opened));
  return (
    <Section
      title="Metrics"
      count={metricCount(widgets)}
      action={<FilterInput label="Filter metrics" value={filter} onChange={setFilter} />}
    >
      <Rows
        items={matching}
        first={Math.max(WIDGETS_AT_FIRST, place + 1)}
        empty="No metric or source matches the filter."
      >
        {({ title, page, type, complete, metrics }) => (
          <>
            <div className="flex flex-wrap items-center gap-x-2 border-b bg-sunken px-3 py-1.5 text-xs">
              <h3 className="font-semibold wrap-anywhere">{title}</h3>
              <span className="text-muted wrap-anywhere">{[type, page].filter(Boolean).join(' · ')}</span>
              {!complete && <IncompleteBadge />}
            </div>
            <Rows items={metrics} empty={null}>
              {(metric) => <MetricRow metric={metric} at={at} />}
            </Rows>
          </>
        )}
      </Rows>
      <p className="border-t px-3 py-2 text-xs text-muted">
        {system === undefined
          ? 'These are the metrics of the draft, with parameters at their defaults. The published dashboard may differ.'
          : `These are the metrics of the imported file, with parameters as they were saved. What is published in ${system} may differ.`}
      </p>
    </Section>
  );
}
