import Link from 'next/link';
import { parseAsString, useQueryStates } from 'nuqs';
import type { FormEvent, ReactNode } from 'react';
import { detailsHref } from '@/lib/model/addresses';
import { Badge } from '@/components/ui/badge';
import { KindIcon } from '@/components/ui/kind';
import { formatMoment } from '@/components/wording/times';
import type { ReaderRow } from '@/lib/answers/shapes/personal-evidence';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { DatasetLink, PAGE_PARAMETER, Piece, Unknown } from './piece';

const PARAMETERS = { node: parseAsString, from: parseAsString, to: parseAsString, page: PAGE_PARAMETER };
const COLUMNS = { Dataset: 'w-[27%]', Who: 'w-[27%]', Columns: '', Days: 'w-14', 'First and last': 'w-46' };

function Cells({ row, at }: { row: ReaderRow; at: string | null }): ReactNode {
  const { dataset, user, process, certainty, columns, days, first, last } = row;
  const { name, label, kind } = process;
  return (
    <>
      <td>
        <DatasetLink dataset={dataset} />
      </td>
      <td>
        {user ?? <Unknown>{name === null ? 'Hidden' : 'No user named'}</Unknown>}
        <span className="flex gap-1.5 text-muted">
          <KindIcon kind={kind} className="mt-0.75" />
          {name === null ? (
            label
          ) : (
            <Link href={detailsHref({ name, kind }, at)} prefetch={false} className="min-w-0 hover:underline">
              {label}
            </Link>
          )}
        </span>
      </td>
      <td>
        <span className="font-mono">{columns.join(', ') || <Unknown>None named</Unknown>}</span>{' '}
        {certainty === 'possible' && <Badge title="It may not have touched personal data">possible</Badge>}
      </td>
      <td className="tabular-nums">{days}</td>
      <td className="tabular-nums">
        {formatMoment(first)}
        {last !== first && <span className="block">{formatMoment(last)}</span>}
      </td>
    </>
  );
}

export function ReadersSection(): ReactNode {
  const { scope } = usePersonalView();
  const [{ node, from, to }, set] = useQueryStates(PARAMETERS, { history: 'push' });
  // On submitting, since a date that is being typed passes through the year 2.
  function choose(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    void set({ from: String(fields.get('from')) || null, to: String(fields.get('to')) || null, page: null });
  }
  const day = (name: string, label: string, value: string | null): ReactNode => (
    <label className="flex items-center gap-2 text-xs text-muted">
      {label}
      <input type="date" name={name} defaultValue={value ?? ''} className="control text-ink" />
    </label>
  );
  return (
    <>
      <form
        key={`${from} ${to}`}
        aria-label="Period"
        onSubmit={choose}
        className="flex flex-wrap gap-3 print:hidden"
      >
        {day('from', 'From', from)}
        {day('to', 'To', to)}
        <button className="control">Show</button>
      </form>
      <Piece
        name="pii-readers"
        input={{ ...scope, node, from, to }}
        columns={COLUMNS}
        cells={(row) => <Cells row={row} at={scope.at} />}
      />
    </>
  );
}
