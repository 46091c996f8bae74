import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useTime } from '@/components/api/use-time';
import { ClassChips, StatusMark } from '@/components/marks/personal-marks';
import { PersonalPath } from '@/components/personal/path';
import { described, NodeSummary } from '@/components/ui/node-row';
import type { Violation } from '@/lib/answers/shapes/policies';
import { findingHref } from '@/lib/model/addresses';
import { ExceptionNote } from './policy-card';
import { StandingMark } from './standing';

function Row({ violation }: { violation: Violation }): ReactNode {
  const { policy, standing, column, label, classes, status, path, owner, exception } = violation;
  const node = described(violation);
  const at = useTime();
  return (
    <details className="group">
      <summary className="flex list-none flex-wrap items-center gap-x-3 gap-y-1 px-3 py-1.5 text-xs -outline-offset-2 hover:bg-sunken">
        <span className="flex min-w-0 flex-1 items-center gap-2.5 max-md:basis-full">
          <ChevronRight className="text-muted group-open:rotate-90" />
          <NodeSummary node={{ ...node, label: column ?? label }} />
        </span>
        <span className="max-md:ml-12 md:w-44">
          <ClassChips classes={classes} most={1} />
        </span>
        <span title={policy} className="truncate text-muted md:w-36">
          {policy}
        </span>
        <span className="md:w-20">
          <StandingMark standing={standing} />
        </span>
      </summary>
      <div className="grid gap-x-6 gap-y-2 border-t bg-sunken p-3 text-xs md:grid-cols-2 md:pl-6.5">
        <div className="min-w-0">
          <PersonalPath path={path} endLabel={label} />
        </div>
        <div className="min-w-0 space-y-2.5 py-1.5">
          <p className="flex flex-wrap items-center gap-2">
            <StatusMark status={status} />
            <span className="text-muted">{owner ? `Owned by ${owner}` : 'No owner on record'}</span>
          </p>
          {exception && <ExceptionNote exception={exception} />}
          <Link href={findingHref(node.name, at)} prefetch={false} className="control w-fit">
            Open the finding
          </Link>
        </div>
      </div>
    </details>
  );
}

export function ViolationRows({ violations }: { violations: Violation[] }): ReactNode {
  if (violations.length === 0) return <p className="p-4 text-xs text-muted">None was found.</p>;
  return (
    <ul className="divide-y">
      {violations.map((violation) => (
        <li key={`${violation.policy}\0${described(violation).name}`}>
          <Row violation={violation} />
        </li>
      ))}
    </ul>
  );
}
