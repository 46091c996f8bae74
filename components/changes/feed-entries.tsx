import { Zap } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useCallback, useState } from 'react';
import type { Input } from '@/components/api/ask';
import { useAnswer } from '@/components/api/use-answer';
import { NodeLink } from '@/components/ui/node-link';
import { Prose } from '@/components/ui/prose';
import { formatMoment } from '@/components/wording/times';
import type { ChangeEvidence, FeedEntry } from '@/lib/answers/shapes/changes';
import { detailsHref, impactHref, withQuery } from '@/lib/model/addresses';
import { formatTime } from '@/lib/model/time';
import { KINDS_SHOWN } from './change-kinds';
import { ExpressionDiff } from './expression-diff';

/** Impacts are asked for this many at a time, as their rows come into view. */
const BATCH = 5;

const EVIDENCE: Record<ChangeEvidence, string> = {
  catalog: 'from the catalog’s listings',
  reported: 'from schemas that jobs or files reported',
  stated: 'stated by a job or statement',
  location: 'from a shared storage location',
  lineage: 'from writes',
  sql: 'from statements that ran',
  code: 'from a file or definition',
};

interface Props {
  entries: FeedEntry[];
  /** The question that gave them, with its time pinned. */
  input: Input<'changes'> & { offset: number };
}

export function FeedEntries({ entries, input }: Props): ReactNode {
  const starts = entries.flatMap((_, index) => (index % BATCH === 0 ? index : []));
  return (
    <div role="list" className="divide-y">
      {starts.map((start) => (
        <Batch
          key={input.offset + start}
          entries={entries.slice(start, start + BATCH)}
          input={{ ...input, offset: input.offset + start }}
        />
      ))}
    </div>
  );
}

function Batch({ entries, input }: Props): ReactNode {
  const [seen, setSeen] = useState(false);
  const watch = useCallback((element: HTMLDivElement) => {
    const observer = new IntersectionObserver(
      (all) => all.some((each) => each.isIntersecting) && setSeen(true),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const { data, error } = useAnswer('changes', { ...input, limit: BATCH }, { enabled: seen });
  const whole = (entry: FeedEntry): FeedEntry =>
    data?.changes.find(
      ({ at, dataset, summary, to }) =>
        at === entry.at &&
        dataset.name === entry.dataset.name &&
        summary === entry.summary &&
        to === entry.to,
    ) ?? entry;
  return (
    <div ref={watch} className="divide-y">
      {entries.map((entry, index) => (
        <Entry key={index} entry={whole(entry)} error={error} />
      ))}
    </div>
  );
}

function Entry({ entry, error }: { entry: FeedEntry; error: Error | null }): ReactNode {
  const { kind, dataset, at, after, evidence, expression } = entry;
  const { Icon, label } = KINDS_SHOWN[kind];
  const since = formatTime(Date.parse(at) - 1);
  return (
    <div role="listitem" className="flex gap-3 px-3 py-2.5">
      <span
        title={label}
        className="grid size-6 shrink-0 place-items-center rounded-md border bg-sunken text-muted"
      >
        <Icon />
      </span>
      <div className="min-w-0 flex-1 space-y-0.5 text-xs leading-5 text-muted">
        <p className="text-sm leading-6 font-medium text-ink">
          <Prose>{entry.summary}</Prose>
        </p>
        <p className="flex flex-wrap gap-x-3">
          <Link
            href={detailsHref(dataset, at)}
            prefetch={false}
            className="font-mono wrap-anywhere hover:underline"
          >
            {dataset.name}
          </Link>
          <span>
            {after === null ? formatMoment(at) : `Between ${formatMoment(after)} and ${formatMoment(at)}`}
            {evidence && `, ${EVIDENCE[evidence]}`}
          </span>
          {expression && (
            <span className="-my-0.5 flex">
              <NodeLink node={expression.process} at={at} />
            </span>
          )}
          {kind === 'lineage_changed' && (
            <Link
              href={withQuery('/explore', { node: dataset.name, direction: 'up', depth: 1, since, at })}
              prefetch={false}
              className="text-link"
            >
              Show the edges
            </Link>
          )}
        </p>
        {expression && (
          <div className="py-1">
            <ExpressionDiff change={expression} />
          </div>
        )}
        {kind === 'column_added' ? (
          <p>Nothing named it before, though a SELECT * may pick it up.</p>
        ) : (
          <ImpactLine impact={entry.impact} error={error} />
        )}
      </div>
    </div>
  );
}

function ImpactLine({ impact, error }: { impact: FeedEntry['impact']; error: Error | null }): ReactNode {
  if (!impact)
    return <p>{error ? `Its impact is not known. ${error.message}` : 'Working out its impact…'}</p>;
  return (
    <p className="flex gap-1.5 text-ink">
      <Zap className="mt-0.75 text-muted" />
      <span className="min-w-0">
        <Prose>{impact.summary}</Prose>{' '}
        <Link
          href={impactHref(impact.node, impact.change, impact.at)}
          prefetch={false}
          className="text-link whitespace-nowrap underline"
        >
          See the impact
        </Link>
      </span>
    </p>
  );
}
