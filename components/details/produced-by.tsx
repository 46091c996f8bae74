import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { RunStatus } from '@/components/details/runs';
import { Awaited } from '@/components/states/awaited';
import { NodeLink } from '@/components/ui/node-link';
import { Pager } from '@/components/ui/pager';
import { Section } from '@/components/ui/section';
import { WorkspaceLink } from '@/components/ui/workspace-link';
import { formatMoment } from '@/components/wording/times';
import type { ProducedDataset, ProducingWrite } from '@/lib/answers/shapes/cause';
import { provenanceHref } from '@/lib/model/addresses';

const PAGE = 10;

function Write({
  write: { process, written, run, statement },
  at,
}: {
  write: ProducingWrite;
  at: string | null;
}): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3 pl-5 text-muted">
      <NodeLink node={process} at={at} />
      <time dateTime={written}>{formatMoment(written)}</time>
      {run?.state && <RunStatus state={run.state} />}
      {run ? (
        <span className="max-w-40 truncate leading-6" title={run.id}>
          <WorkspaceLink url={run.url}>Run {run.id}</WorkspaceLink>
        </span>
      ) : (
        statement?.url && <WorkspaceLink url={statement.url}>Statement</WorkspaceLink>
      )}
    </div>
  );
}

function Produced({
  row: { dataset, fed, writes },
  at,
}: {
  row: ProducedDataset;
  at: string | null;
}): ReactNode {
  const isView = dataset.kind === 'view' || dataset.kind === 'metric_view';
  return (
    <li className="px-3 py-1.5 text-xs">
      <div className="flex flex-wrap items-center gap-x-2">
        <span className="font-medium">
          <NodeLink node={dataset} at={at} />
        </span>
        {fed && <span className="text-2xs wrap-anywhere text-muted">fed {fed.label}</span>}
      </div>
      {writes.map((write) => (
        <Write key={write.process.name} write={write} at={at} />
      ))}
      {writes.length === 0 && (
        <p className="pl-5 leading-6 text-muted">
          {isView ? 'Worked out as it is read.' : 'No earlier write is on record.'}
        </p>
      )}
    </li>
  );
}

/** The runs come from the log of writes, so they are asked for apart and do not hold up the suspects. */
export function ProducedBy({ node, at }: { node: string; at: string | null }): ReactNode {
  const [page, setPage] = useState(1);
  const answer = useAnswer(
    'provenance',
    { node, at, limit: PAGE, offset: (page - 1) * PAGE },
    { keepLast: true },
  );
  return (
    <Section title="Produced by">
      <Awaited answer={answer}>
        {({ root, datasets, total }) => (
          <>
            <p className="bg-sunken px-3 py-1.5 text-xs leading-6 text-muted">
              {total > 0
                ? 'For each dataset, the last write before it was read. The nearest first.'
                : 'Nothing is on record.'}{' '}
              {root.column !== null && (
                <Link href={provenanceHref(root.name, at)} prefetch={false} className="text-link underline">
                  See every transformation
                </Link>
              )}
            </p>
            <ol className="divide-y border-t empty:hidden">
              {datasets.map((row) => (
                <Produced key={row.dataset.name} row={row} at={at} />
              ))}
            </ol>
            <Pager page={page} size={PAGE} total={total} onChange={setPage} />
          </>
        )}
      </Awaited>
    </Section>
  );
}
