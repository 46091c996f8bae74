import Link from 'next/link';
import type { ReactNode } from 'react';
import { lineageHref } from '@/lib/model/addresses';
import { Badge } from '@/components/ui/badge';
import { type Described, NodeSummary } from '@/components/ui/node-row';
import { Prose } from '@/components/ui/prose';
import type { Match } from '@/lib/answers/shapes/stitching';
import { DismissAction, MergeAction } from './actions';

const STRENGTHS: Record<Match['strength'], string> = {
  strong: 'Strong',
  likely: 'Likely',
  possible: 'Possible',
};

export function DatasetLink({ node }: { node: Described }): ReactNode {
  return (
    <Link
      href={lineageHref(node)}
      prefetch={false}
      className="flex w-full min-w-0 items-center gap-2.5 hover:text-accent md:w-52"
    >
      <NodeSummary node={node} />
    </Link>
  );
}

/** The dataset that an outside name may be, why, and what a steward can do about it. */
export function Suggestion({ match, onDone }: { match: Match; onDone: () => void }): ReactNode {
  const { outside, dataset, strength, evidence } = match;
  return (
    <>
      <DatasetLink node={dataset} />
      <div className="flex min-w-0 flex-1 basis-56 items-start gap-2.5">
        <span className="flex w-15 shrink-0 pt-0.5">
          <Badge tone={strength === 'strong' ? 'accent' : 'plain'}>{STRENGTHS[strength]}</Badge>
        </span>
        <ul aria-label="Evidence" className="min-w-0 text-xs leading-5 text-muted">
          {evidence.map((line) => (
            <li key={line}>
              <Prose>{line}</Prose>
            </li>
          ))}
        </ul>
      </div>
      <div className="flex gap-2 empty:hidden">
        <MergeAction name={outside.name} match={match} onDone={onDone} />
        <DismissAction name={outside.name} dataset={dataset.name} onDone={onDone} />
      </div>
    </>
  );
}
