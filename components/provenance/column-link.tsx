import Link from 'next/link';
import type { ReactNode } from 'react';
import { NodeLink } from '@/components/ui/node-link';
import { isHidden } from '@/components/wording/hidden';
import type { ColumnRef } from '@/lib/answers/shapes/derivation';
import { provenanceHref } from '@/lib/model/addresses';
import { formatName } from '@/lib/model/names';

/** A column under its full name, since paper has no hover. It leads to its own provenance. */
export function ColumnLink({
  of: { dataset, column, kind },
  at,
}: {
  of: ColumnRef;
  at: string | null;
}): ReactNode {
  if (isHidden(dataset)) {
    return (
      <span className="inline-flex flex-wrap items-center gap-x-1.5">
        <NodeLink node={{ name: dataset, label: dataset, kind }} at={at} />
        {/* Enough of the token to follow one placeholder from stage to stage. */}
        <span className="font-mono text-2xs text-muted">#{column.slice(-4)}</span>
      </span>
    );
  }
  if (isHidden(column)) return <span className="font-mono leading-6 text-muted">{dataset}.(hidden)</span>;
  return (
    <Link
      href={provenanceHref(formatName(dataset, column), at)}
      prefetch={false}
      className="min-w-0 font-mono leading-6 wrap-anywhere hover:underline"
    >
      <span className="text-muted">{dataset}.</span>
      <wbr />
      <span className="font-semibold">{column}</span>
    </Link>
  );
}
