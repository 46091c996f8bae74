import clsx from 'clsx';
import { Lock } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { hiddenLabel, KindIcon } from '@/components/ui/kind';
import { isHidden } from '@/components/wording/hidden';
import type { NodeRef } from '@/lib/answers/shapes/common';
import { detailsHref } from '@/lib/model/addresses';
import { roleOf } from '@/lib/model/kinds';
import { ExplainsHidden } from './hidden';

const INLINE = 'inline-flex min-h-6 max-w-full items-center gap-1.5 text-left wrap-anywhere';

interface Props {
  node: NodeRef;
  column?: string | null;
  at: string | null;
}

/** A node within a line of text. */
export function NodeLink({ node, column, at }: Props): ReactNode {
  if (isHidden(node.name)) {
    return (
      <ExplainsHidden>
        <button className={clsx(INLINE, 'text-muted hover:underline')}>
          <Lock /> {hiddenLabel(node.kind)}
        </button>
      </ExplainsHidden>
    );
  }
  return (
    <Link
      href={detailsHref(node, at)}
      prefetch={false}
      title={node.name}
      className={clsx(INLINE, 'hover:underline')}
    >
      <KindIcon kind={node.kind} />
      <span className={clsx(roleOf(node.kind) === 'dataset' && 'font-mono')}>
        {node.label}
        {column && !isHidden(column) && <span className="font-semibold">.{column}</span>}
      </span>
    </Link>
  );
}
