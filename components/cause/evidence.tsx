import { ArrowRight, RotateCw, Waypoints, Zap } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ExpressionDiff } from '@/components/changes/expression-diff';
import { Facts } from '@/components/ui/facts';
import { NodeLink } from '@/components/ui/node-link';
import { Prose } from '@/components/ui/prose';
import { OpenInDatabricks, WorkspaceLink } from '@/components/ui/workspace-link';
import { EDGE_LABELS } from '@/components/wording/edge-kinds';
import { isHidden } from '@/components/wording/hidden';
import { formatMoment } from '@/components/wording/times';
import type { CauseStep, Suspect } from '@/lib/answers/shapes/cause';
import type { ChangeEvidence } from '@/lib/answers/shapes/changes';
import type { TroubleTold } from '@/lib/answers/shapes/quality';
import { impactHref, lineageHref } from '@/lib/model/addresses';
import { counted, formatCount } from '@/lib/model/wording';

const SEEN_IN: Record<ChangeEvidence, string> = {
  catalog: 'Two listings of the catalog',
  reported: 'Two schemas that jobs or files reported',
  stated: 'A statement or event',
  location: 'Its storage location',
  lineage: 'The lineage of its writes',
  sql: 'Statements that ran',
  code: 'A file or definition, which may not have run yet',
};

function noteOn({ via, removed }: CauseStep): string | false {
  if (removed) return 'Removed since';
  return (via === 'indirect' || via === 'table') && EDGE_LABELS[via];
}

function Path({ steps, at }: { steps: CauseStep[]; at: string | null }): ReactNode {
  return (
    <ol aria-label="Path" className="-my-0.5 flex flex-wrap items-center gap-x-2">
      {steps.map((step, index) => (
        <li key={index} className="flex min-w-0 items-center gap-2">
          {index > 0 && (
            <span className="flex shrink-0 items-center gap-1 text-2xs text-muted">
              {noteOn(step)} <ArrowRight />
            </span>
          )}
          <NodeLink node={{ ...step, name: step.dataset }} column={step.column} at={at} />
        </li>
      ))}
    </ol>
  );
}

function checkText({ name, passed_rows, failed_rows }: NonNullable<TroubleTold['check']>): ReactNode {
  const all = (passed_rows ?? 0) + (failed_rows ?? 0);
  return (
    <>
      <span className="font-mono">{name}</span>
      {failed_rows !== null && `: ${formatCount(failed_rows)} of ${counted(all, 'row')} failed`}
    </>
  );
}

function whenText({ earliest, began, ended, trouble, change }: Suspect): string {
  if (trouble) return `From ${formatMoment(began)}${ended ? ` to ${formatMoment(ended)}` : ', and not over'}`;
  if (change?.after) return `Between ${formatMoment(earliest)} and ${formatMoment(began)}`;
  return `Seen ${formatMoment(began)}`;
}

interface Props {
  suspect: Suspect;
  at: string | null;
  onFix: () => void;
}

export function Evidence({ suspect, at, onFix }: Props): ReactNode {
  const { dataset, trouble, change, symptom_of: cause } = suspect;
  return (
    <div className="space-y-3 border-t bg-sunken px-3 py-3 md:pl-11">
      <Facts
        facts={{
          Path: <Path steps={suspect.path} at={at} />,
          When: whenText(suspect),
          'Symptom of': cause && <Prose>{cause.summary}</Prose>,
          'Seen in': change?.evidence && SEEN_IN[change.evidence],
          Expression: change?.expression && <ExpressionDiff change={change.expression} />,
          'Changed in': change?.expression && (
            <span className="-my-0.5 flex">
              <NodeLink node={change.expression.process} at={at} />
            </span>
          ),
          Check: trouble?.check && checkText(trouble.check),
          Error: trouble?.error && <span className="font-mono">{trouble.error}</span>,
          'Run by': trouble?.process && (
            <span className="-my-0.5 flex">
              <NodeLink node={trouble.process} at={at} />
            </span>
          ),
          Run: trouble?.run && <WorkspaceLink url={trouble.run.url}>{trouble.run.id}</WorkspaceLink>,
          Owner: suspect.owner,
        }}
      />
      <div className="flex flex-wrap gap-2">
        <button className="control" onClick={onFix}>
          <RotateCw className="text-muted" /> What to run again
        </button>
        {!isHidden(dataset.name) && (
          <>
            <Link
              className="control"
              href={impactHref(dataset.name, trouble ? 'failure' : 'values', at)}
              prefetch={false}
            >
              <Zap className="text-muted" /> What else it hits
            </Link>
            <Link className="control" href={lineageHref(dataset, at)} prefetch={false}>
              <Waypoints className="text-muted" /> Lineage
            </Link>
          </>
        )}
        <OpenInDatabricks url={suspect.url} />
      </div>
    </div>
  );
}
