import type { ReactNode, Ref } from 'react';
import { Badge } from '@/components/ui/badge';
import { NodeLink } from '@/components/ui/node-link';
import { Section } from '@/components/ui/section';
import { OpenInDatabricks } from '@/components/ui/workspace-link';
import type { Cause, Rerun } from '@/lib/answers/shapes/cause';
import { formatCount } from '@/lib/model/wording';

function RerunRow({ run, at }: { run: Rerun; at: string | null }): ReactNode {
  const { step, process, writes, total_writes, again, cycle } = run;
  return (
    <li className="flex items-start gap-3 px-3 py-2 text-xs">
      <span className="shrink-0 leading-6 text-muted tabular-nums">Step {step}</span>
      <div className="min-w-0 grow">
        <div className="flex min-h-6 flex-wrap items-center gap-x-2 font-medium">
          {process ? <NodeLink node={process} at={at} /> : 'No job is on record: refresh it yourself'}
          {again && <Badge title="Its earlier run comes before all of its inputs are right">Once more</Badge>}
          {cycle && (
            <Badge title="These datasets feed each other, so no order is right for all">On a cycle</Badge>
          )}
        </div>
        <div className="flex flex-wrap items-center gap-x-3 text-muted">
          Writes
          {writes.map((dataset) => (
            <NodeLink key={dataset.name} node={dataset} at={at} />
          ))}
          {total_writes > writes.length && `and ${formatCount(total_writes - writes.length)} more`}
        </div>
      </div>
      <OpenInDatabricks url={process?.url ?? null} />
    </li>
  );
}

interface Props {
  answer: Cause;
  at: string | null;
  /** Takes the focus when another suspect is chosen. */
  intro: Ref<HTMLParagraphElement>;
}

export function RunAgain({ answer: { fixed, run_again: runs, total }, at, intro }: Props): ReactNode {
  if (!fixed) return null;
  return (
    <Section title="Run again" count={total.runs}>
      <p
        ref={intro}
        tabIndex={-1}
        className="flex flex-wrap items-center gap-x-1.5 bg-sunken px-3 py-1.5 text-xs text-muted"
      >
        After fixing
        <span className="text-ink">
          <NodeLink node={fixed} at={at} />
        </span>
        {runs.length > 0
          ? 'run these in order.'
          : 'no run is needed: nothing on the way is stored by a known job.'}
      </p>
      {runs.length > 0 && (
        <ol className="divide-y border-t">
          {runs.map((run, index) => (
            <RerunRow key={index} run={run} at={at} />
          ))}
        </ol>
      )}
      {total.runs > runs.length && (
        <p className="border-t px-3 py-2 text-xs text-muted">
          These are the first {formatCount(runs.length)}. The command line lists them all, with a higher{' '}
          <code className="font-mono">--limit</code>.
        </p>
      )}
    </Section>
  );
}
