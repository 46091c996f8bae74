import { Check, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { operate } from '@/components/api/operate';
import { ClassChips } from '@/components/marks/personal-marks';
import type { Suggestion } from '@/lib/answers/shapes/stewards';
import { formatName } from '@/lib/model/names';
import { counted, formatCount } from '@/lib/model/wording';
import { Reason, Subjects } from './decide';
import { ColumnLink } from './decision-rows';
import { RecordingDialog, useMayDecide } from './recording-dialog';

const nameOf = ({ dataset, column }: Suggestion): string => formatName(dataset, column);

interface Props {
  rows: Suggestion[];
  onDone: () => void;
}

function Bulk({ rows: picked, onDone }: Props): ReactNode {
  const columns = picked.map(nameOf);
  const confirm = async ({ reason }: Record<string, string>): Promise<string> =>
    (await operate('decide', { columns, verdict: 'personal', reason })).summary;
  const dismiss = async ({ reason }: Record<string, string>): Promise<string> =>
    (await operate('decide', { columns, verdict: 'not_personal', reason })).summary;
  const button = (icon: ReactNode, label: string): ReactElement => (
    <button disabled={picked.length === 0} className="control disabled:opacity-50">
      {icon} {label}
    </button>
  );
  const count = counted(picked.length, 'column');
  return (
    <>
      <RecordingDialog
        onDone={onDone}
        title={`Confirm ${count} as personal data`}
        trigger={button(<Check className="text-muted" />, 'Confirm')}
        record={confirm}
      >
        <Subjects names={columns} />
        <div className="space-y-1 text-xs">
          <p>Each gets the class that its name suggests.</p>
          <ClassChips classes={[...new Set(picked.map((each) => each.class))].sort()} />
        </div>
        <Reason />
      </RecordingDialog>
      <RecordingDialog
        onDone={onDone}
        title={`Dismiss ${count} as not personal`}
        trigger={button(<X className="text-muted" />, 'Dismiss')}
        record={dismiss}
      >
        <Subjects names={columns} />
        <Reason />
      </RecordingDialog>
    </>
  );
}

export function SuggestionRows({ rows, onDone }: Props): ReactNode {
  const mayDecide = useMayDecide();
  const [ticked, setTicked] = useState<string[]>([]);
  // Only what is on the screen can be decided on.
  const picked = rows.filter((row) => ticked.includes(nameOf(row)));
  const toggle = (name: string): void =>
    setTicked(ticked.includes(name) ? ticked.filter((each) => each !== name) : [...ticked, name]);
  const isAll = rows.length > 0 && picked.length === rows.length;
  return (
    <>
      {mayDecide && (
        <div className="flex items-center gap-2 border-b bg-sunken px-3 py-1.5 text-xs">
          <label className="mr-auto flex min-h-6 items-center gap-3 text-muted">
            <input
              type="checkbox"
              checked={isAll}
              onChange={() => setTicked(isAll ? [] : rows.map(nameOf))}
              className="accent-accent outline-offset-1"
            />
            Select all on this page
          </label>
          <span aria-live="polite" className="text-muted tabular-nums">
            {picked.length > 0 && `${formatCount(picked.length)} selected`}
          </span>
          <Bulk rows={picked} onDone={onDone} />
        </div>
      )}
      <ul className="divide-y">
        {rows.map((row) => (
          <li key={nameOf(row)} className="flex items-center gap-3 px-3 py-1.5">
            {mayDecide && (
              <input
                type="checkbox"
                aria-label={`Select ${nameOf(row)}`}
                checked={picked.includes(row)}
                onChange={() => toggle(nameOf(row))}
                className="accent-accent outline-offset-1"
              />
            )}
            <ColumnLink {...row} />
            <ClassChips classes={[row.class]} />
          </li>
        ))}
      </ul>
    </>
  );
}
