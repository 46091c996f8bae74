import clsx from 'clsx';
import { ChevronRight, CircleCheck, CircleDashed, CircleSlash, CircleX, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { NodeRow } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import { WorkspaceLink } from '@/components/ui/workspace-link';
import { formatDuration, formatMoment } from '@/components/wording/times';
import type { NodeRef } from '@/lib/answers/shapes/common';
import type { ProcessDetails } from '@/lib/answers/shapes/details';
import { detailsHref } from '@/lib/model/addresses';
import type { RunState } from '@/lib/model/kinds';
import { formatCount } from '@/lib/model/wording';

type Run = ProcessDetails['runs'][number];

const STATES: Record<RunState, [label: string, icon: LucideIcon, colour: string]> = {
  running: ['Running', CircleDashed, 'text-accent'],
  succeeded: ['Succeeded', CircleCheck, 'text-good'],
  failed: ['Failed', CircleX, 'text-bad'],
  cancelled: ['Cancelled', CircleSlash, 'text-warn'],
  skipped: ['Skipped', CircleSlash, 'text-muted'],
};

export function RunStatus({ state }: { state: RunState }): ReactNode {
  const [label, Icon, colour] = STATES[state];
  return (
    <span className={clsx('flex items-center gap-1 font-medium', colour)}>
      <Icon /> {label}
    </span>
  );
}

export function DatasetRows({
  datasets,
  at,
  className,
}: {
  datasets: NodeRef[];
  at: string | null;
  className?: string;
}): ReactNode {
  return (
    <Rows items={datasets} first={8} empty="Nothing on record." className={className}>
      {(dataset) => <NodeRow node={dataset} href={detailsHref(dataset, at)} />}
    </Rows>
  );
}

export function Runs({ runs, at }: { runs: Run[]; at: string | null }): ReactNode {
  return (
    <Rows items={runs} empty="No run is on record.">
      {(run) => (
        <RunRow
          key={run.id}
          run={run}
          at={at}
          startsOpen={run === runs.find(({ reads, writes }) => reads.length + writes.length > 0)}
        />
      )}
    </Rows>
  );
}

function RunRow({ run, at, startsOpen }: { run: Run; at: string | null; startsOpen: boolean }): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const duration = run.ended ? Date.parse(run.ended) - Date.parse(run.started) : 0;
  return (
    <>
      <button
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2 text-left text-xs tabular-nums hover:bg-hover"
      >
        <ChevronRight className={clsx('text-muted transition-transform', open && 'rotate-90')} />
        <span className="w-24">
          {run.state ? <RunStatus state={run.state} /> : <span className="text-muted">State unknown</span>}
        </span>
        <span className="w-40">{formatMoment(run.started)}</span>
        <span className="text-muted">{duration > 0 && formatDuration(duration)}</span>
        <span className="ml-auto text-muted">
          {formatCount(run.reads.length)} read · {formatCount(run.writes.length)} written
        </span>
      </button>
      {open && (
        <div className="grid gap-x-5 gap-y-1 border-t bg-sunken py-2 pl-6.5 text-xs lg:grid-cols-2">
          {Object.entries({ Read: run.reads, Wrote: run.writes }).map(([title, datasets]) => (
            <div key={title} role="group" aria-label={title} className="min-w-0">
              <h3 className="px-3 py-1 font-semibold">{title}</h3>
              <DatasetRows datasets={datasets} at={at} className="" />
            </div>
          ))}
          <p className="col-span-full px-3 py-1 wrap-anywhere text-muted">
            <WorkspaceLink url={run.url}>Run {run.id}</WorkspaceLink>
          </p>
        </div>
      )}
    </>
  );
}
