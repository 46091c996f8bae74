import type { ReactNode } from 'react';
import { EdgeKindLabel } from '@/components/graph/wires';
import { Rows } from '@/components/ui/rows';
import type { Note } from '@/lib/answers/shapes/declared';
import type { Edge } from '@/lib/answers/shapes/edges';

function End({ dataset, column }: { dataset: string; column: string | null }): ReactNode {
  return (
    <span className="font-mono wrap-anywhere">
      <span className={column === null ? undefined : 'text-muted'}>{dataset}</span>
      {column !== null && <span className="font-medium">.{column}</span>}
    </span>
  );
}

export function noteInWords({ author, reason }: Partial<Note>): string {
  return [author, reason].filter(Boolean).join(': ');
}

export function EdgeRows({ edges, empty }: { edges: (Edge & Partial<Note>)[]; empty: string }): ReactNode {
  return (
    <Rows items={edges} first={12} empty={empty}>
      {(edge) => (
        <div className="grid gap-x-4 gap-y-0.5 px-3 py-1.5 text-xs leading-5 md:grid-cols-[1fr_9rem_1fr]">
          <End dataset={edge.source_dataset} column={edge.source_column} />
          <span className="text-muted">
            <EdgeKindLabel kind={edge.kind} />
          </span>
          <End dataset={edge.target_dataset} column={edge.target_column} />
          <span className="wrap-anywhere text-muted empty:hidden md:col-span-3">
            {noteInWords(edge) || null}
          </span>
        </div>
      )}
    </Rows>
  );
}
