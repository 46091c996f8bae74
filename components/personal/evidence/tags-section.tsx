import type { ReactNode } from 'react';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { Expression } from '@/components/ui/expression';
import { Remark } from '@/components/ui/statement-parts';
import { DatasetLink, Piece, Unknown } from './piece';

const COLUMNS = { Column: 'w-[28%]', Statement: '', Owner: 'w-[16%]' };

export function TagsSection(): ReactNode {
  return (
    <Piece
      name="pii-tags"
      input={usePersonalView().scope}
      columns={COLUMNS}
      formats={['sql', 'csv', 'json']}
      cells={({ dataset, column, statement, caution, owner }) => (
        <>
          <td>
            <span className="font-mono font-medium">{column}</span>
            <span className="text-muted">
              <DatasetLink dataset={dataset} />
            </span>
          </td>
          <td>
            {statement && <Expression>{statement}</Expression>}
            {caution && <Remark tone="warn">{caution}</Remark>}
          </td>
          <td>{owner ?? <Unknown>Not known</Unknown>}</td>
        </>
      )}
    />
  );
}
