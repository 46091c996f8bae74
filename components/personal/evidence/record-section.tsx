import { Printer } from 'lucide-react';
import Link from 'next/link';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ClassChips } from '@/components/marks/personal-marks';
import { StatePurpose } from '@/components/personal/review/state-purpose';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { withQuery } from '@/lib/model/addresses';
import { DatasetLink, Piece, Unknown } from './piece';

const COLUMNS = {
  Dataset: 'w-[28%]',
  Classes: 'w-[23%]',
  Owner: 'w-[13%]',
  Purpose: '',
  'Legal basis': 'w-[20%]',
};

export function RecordSection(): ReactNode {
  const { scope } = usePersonalView();
  const [node] = useQueryState('node');
  return (
    <Piece
      name="pii-record"
      input={{ ...scope, node }}
      columns={COLUMNS}
      action={() => (
        <Link
          href={withQuery('/personal/record', scope)}
          prefetch={false}
          className="control control-primary"
        >
          <Printer /> Printable record
        </Link>
      )}
      cells={({ dataset, kind, classes, possible_classes, owner, purpose, legal_basis }) => (
        <>
          <td>
            <DatasetLink dataset={dataset} kind={kind} />
          </td>
          <td>
            <ClassChips classes={classes.filter((name) => !possible_classes.includes(name))} />
            {possible_classes.length > 0 && <Unknown>{`Possibly ${possible_classes.join(', ')}`}</Unknown>}
          </td>
          <td>{owner ?? <Unknown>Not known</Unknown>}</td>
          <td>{purpose ?? <Unknown>Not stated</Unknown>}</td>
          <td>
            <div className="flex items-start justify-between gap-2">
              <span className="min-w-0">{legal_basis ?? <Unknown>Not stated</Unknown>}</span>
              {scope.at === null && <StatePurpose key={dataset} {...{ dataset, purpose, legal_basis }} />}
            </div>
          </td>
        </>
      )}
    />
  );
}
