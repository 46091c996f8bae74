import type { ReactNode } from 'react';
import { PERSONAL_LOOKS } from '@/components/marks/personal-marks';
import { kindLabel } from '@/components/ui/kind';
import type { RecordRow, SomeNames } from '@/lib/answers/shapes/personal-evidence';
import { STATUSES } from '@/lib/model/personal';
import { formatCount } from '@/lib/model/wording';
import { Unknown } from './piece';

const some = ({ names, more }: SomeNames): string[] =>
  more > 0 ? [...names, `and ${formatCount(more)} more`] : names;

/** A line for each list that is not empty. */
function Lists({ lists }: { lists: Record<string, string[]> }): ReactNode {
  const filled = Object.entries(lists).filter(([, names]) => names.length > 0);
  if (filled.length === 0) return <Unknown>None known</Unknown>;
  return filled.map(([label, names]) => (
    <p key={label}>
      {label && <span className="text-muted">{label}: </span>}
      <span className="font-mono">{names.join(', ')}</span>
    </p>
  ));
}

/** What nobody has stated is a line to write on. */
const stated = (text: string | null): ReactNode =>
  text ?? (
    <span className="block border-b border-dashed border-line-strong text-muted italic">Not stated</span>
  );

/** One dataset. The letters are those of Article 30(1). */
export function RecordEntry({ row }: { row: RecordRow }): ReactNode {
  const { columns, recipients, protection } = row;
  const byStatus = Object.fromEntries(
    STATUSES.map((status) => [PERSONAL_LOOKS[status].label, columns[status]]),
  );
  const facts: Record<string, ReactNode> = {
    Owner: row.owner ?? <Unknown>Not known</Unknown>,
    Sources: <Lists lists={{ '': some(row.sources) }} />,
    'Controller (a)': stated(row.controller),
    'Purpose (b)': stated(row.purpose),
    'Legal basis': stated(row.legal_basis),
    'Data subjects (c)': stated(row.data_subjects),
    'Personal data (c)': (
      <Lists lists={{ Classes: row.classes, 'Of these, only possibly': row.possible_classes, ...byStatus }} />
    ),
    'Recipients (d)': (
      <Lists
        lists={{
          'Catalogs and systems': some(recipients.systems),
          'Dashboards, models and alerts': some(recipients.consumers),
          Exports: some(recipients.exports),
        }}
      />
    ),
    'Transfers abroad (e)': stated(row.transfers),
    'Retention (f)': stated(row.retention),
    'Protection (g)': (
      <Lists
        lists={{
          'Column mask': protection.column_mask,
          'Hashed, encrypted or masked': protection.hashed,
          'By a steward’s word': protection.steward,
        }}
      />
    ),
  };
  return (
    <article className="break-inside-avoid rounded-lg border bg-raised shadow-card print:shadow-none">
      <h2 className="flex gap-3 border-b px-3 py-1.5">
        <span className="min-w-0 grow font-mono font-semibold wrap-anywhere">{row.dataset}</span>
        <span className="text-xs leading-5 text-muted">{kindLabel(row.kind)}</span>
      </h2>
      <dl className="grid grid-cols-[8.5rem_minmax(0,1fr)] gap-x-3 gap-y-1 px-3 py-2 text-xs leading-5 print:gap-y-0.5">
        {Object.entries(facts).map(([label, value]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
    </article>
  );
}
