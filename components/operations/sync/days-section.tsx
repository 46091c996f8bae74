import clsx from 'clsx';
import { Archive, ChevronRight, CircleCheck, CircleDashed, TriangleAlert, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Ago } from '@/components/ui/ago';
import { Name } from '@/components/ui/name';
import { Section } from '@/components/ui/section';
import type { ReconciledDay } from '@/lib/answers/shapes/replay';
import { formatCount } from '@/lib/model/wording';
import { type Look, PagedTable, Status } from './parts';
import { usePaging } from './use-sync';

const COLUMNS = {
  'Day (UTC)': '',
  State: 'w-44',
  'In the source': 'w-28 text-right',
  Taken: 'w-28 text-right',
  Repaired: 'w-24 text-right',
  Checked: 'w-32 text-right',
};

const STATES: Record<ReconciledDay['state'], Look> = {
  complete: ['Complete', CircleCheck, 'text-good'],
  repaired: ['Complete, repaired', Wrench, 'text-good'],
  expired: ['Source now has fewer', Archive, 'text-muted'],
  incomplete: ['Incomplete', TriangleAlert, 'text-warn'],
  unchecked: ['Not checked yet', CircleDashed, 'text-muted'],
};

function Counts({ of }: { of: Omit<ReconciledDay['tables'][number], 'table'> }): ReactNode {
  return [of.source_rows, of.taken_rows, of.late_rows || null].map((count, at) => (
    <td key={at} className="text-right tabular-nums">
      {count === null ? <span className="text-muted">–</span> : formatCount(count)}
    </td>
  ));
}

function DayRows({ day }: { day: ReconciledDay }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <tr>
        <td className="font-medium tabular-nums">
          {day.tables.length > 0 ? (
            <button
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
              className="flex items-center gap-1"
            >
              <ChevronRight className={clsx('size-3.5 text-muted', isOpen && 'rotate-90')} /> {day.day}
            </button>
          ) : (
            <span className="pl-4.5">{day.day}</span>
          )}
        </td>
        <td>
          <Status look={STATES[day.state]} />
        </td>
        <Counts of={day} />
        <td className="text-right text-muted">{day.checked_at ? <Ago time={day.checked_at} /> : '–'}</td>
      </tr>
      {isOpen &&
        day.tables.map((table) => (
          <tr key={table.table} className="bg-sunken">
            <td colSpan={2}>
              <div className="pl-4.5">
                <Name>{table.table}</Name>
              </div>
            </td>
            <Counts of={table} />
            <td />
          </tr>
        ))}
    </>
  );
}

export function DaysSection({ days }: { days: ReconciledDay[] }): ReactNode {
  const paging = usePaging('days');
  const { offset, limit } = paging.range;
  return (
    <Section title="Source against taken">
      <PagedTable label="Rows by day" columns={COLUMNS} paging={paging} total={days.length}>
        {days.slice(offset, offset + limit).map((day) => (
          <DayRows key={day.day} day={day} />
        ))}
      </PagedTable>
    </Section>
  );
}
