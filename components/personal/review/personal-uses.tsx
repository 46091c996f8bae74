import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { Awaited } from '@/components/states/awaited';
import { NodeRow } from '@/components/ui/node-row';
import { detailsHref } from '@/lib/model/addresses';
import { formatName } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';

const LISTED = 20;

/** The datasets whose rows a column decides, or the personal columns of a dataset do. It has no heading. */
export function PersonalUses({ node }: { node: string }): ReactNode {
  const { scope } = usePersonalView();
  const answer = useAnswer('pii-uses', { ...scope, node, limit: LISTED });
  return (
    <Awaited answer={answer}>
      {({ uses, matched, node: named }) => (
        <>
          <ul>
            {uses.map(({ dataset, column, target, uses: how }) => (
              <li key={`${column} ${target.name}`}>
                <NodeRow node={target} href={detailsHref(target, scope.at)}>
                  {how.join(', ') || 'use'}
                  {named !== formatName(dataset, column) && (
                    <span className="max-w-32 truncate font-mono">{column}</span>
                  )}
                </NodeRow>
              </li>
            ))}
          </ul>
          <p className="px-3 py-1.5 text-xs text-muted">
            {matched > uses.length && `And ${counted(matched - uses.length, 'other')}. `}
            {matched === 0
              ? 'No join, filter or grouping is on record. Only SQL, OpenLineage events and declarations state them.'
              : 'Such use passes no values on.'}
          </p>
        </>
      )}
    </Awaited>
  );
}
