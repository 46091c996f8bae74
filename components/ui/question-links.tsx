import { ScrollText, Stethoscope, Zap } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { causeHref, impactHref, type Named, provenanceHref } from '@/lib/model/addresses';
import { roleOf } from '@/lib/model/kinds';
import { isMetricName } from '@/lib/model/names';

/** The questions that a node can be asked. */
export function QuestionLinks({ node, at }: { node: Named; at?: string | null }): ReactNode {
  const role = node.kind === 'column' ? 'dataset' : roleOf(node.kind);
  return (
    <>
      {role === 'dataset' && !isMetricName(node.name) && (
        <Link className="control" href={impactHref(node.name, null, at)} prefetch={false}>
          <Zap className="text-muted" /> What will this break?
        </Link>
      )}
      {role !== 'process' && (
        <Link className="control" href={causeHref(node.name, at)} prefetch={false}>
          <Stethoscope className="text-muted" /> Why is this wrong?
        </Link>
      )}
      {node.kind === 'column' && (
        <Link className="control" href={provenanceHref(node.name, at)} prefetch={false}>
          <ScrollText className="text-muted" /> Provenance
        </Link>
      )}
    </>
  );
}
