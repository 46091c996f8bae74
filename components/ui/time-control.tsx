import clsx from 'clsx';
import { Clock, GitCompareArrows, History } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { formatMoment } from '@/components/wording/times';
import { DAY, formatTime, tryParseTime } from '@/lib/model/time';
import { Popover } from './popover';

const DAYS_BACK = [
  [1, 'A day'],
  [7, 'A week'],
  [30, '30 days'],
] as const;

/** The form of a `datetime-local` field, which here is read as UTC. */
function toMinute(instant: number): string {
  return formatTime(instant).slice(0, 16);
}

interface Props {
  /** Null is now. */
  at: string | null;
  onChange: (at: string | null) => void;
}

export function TimeControl({ at, onChange }: Props): ReactNode {
  const [version, setVersion] = useQueryState('version');
  const choose = (time: string | null): void => {
    // At another time it is no longer the view that was frozen.
    if (version !== null) void setVersion(null);
    onChange(time);
  };
  return (
    <TimePicker
      name="Time"
      time={at}
      words={{ none: 'Now', back: 'ago', field: 'As it was at' }}
      onChange={choose}
    >
      {at ? <History /> : <Clock className="text-muted" />}
      <span className="sr-only">Time: </span>
      {/* On a phone there is no room for a past time, which the bar above the page tells too. */}
      <span className={clsx('max-w-48 truncate', at && 'max-sm:sr-only')}>
        {at ? formatMoment(at) : 'Now'}
      </span>
    </TimePicker>
  );
}

/** Chooses an earlier time to compare `at` with. */
export function CompareControl({ at, since, onChange }: Props & { since: string | null }): ReactNode {
  const words = { none: 'No comparison', back: 'earlier', field: 'Compare with' };
  return (
    <TimePicker name="Compare" time={since} until={at} words={words} onChange={onChange}>
      <GitCompareArrows className={clsx(!since && 'text-muted')} />
      <span className="max-w-56 truncate">{since ? `Since ${formatMoment(since)}` : 'Compare'}</span>
    </TimePicker>
  );
}

/** Chooses the earlier time since which personal data is newly exposed. */
export function SinceControl({ at, since, onChange }: Props & { since: string | null }): ReactNode {
  const words = { none: 'Old and new', back: 'earlier', field: 'Newly exposed since' };
  return (
    <TimePicker name="Newly exposed" time={since} until={at} words={words} onChange={onChange}>
      <GitCompareArrows className={clsx(!since && 'text-muted')} />
      Newly exposed since{since ? ` ${formatMoment(since)}` : '…'}
    </TimePicker>
  );
}

interface ChoicesProps {
  time: string | null;
  /** What the presets count back from; now unless given. */
  until?: string | null;
  words: { none: string; back: string; field: string };
  onChange: Props['onChange'];
}

function TimePicker({
  name,
  children,
  ...props
}: ChoicesProps & { name: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const choose = (time: string | null): void => {
    props.onChange(time);
    setOpen(false);
  };
  return (
    <Popover
      open={open}
      onOpenChange={setOpen}
      label={name}
      align="end"
      className="p-1"
      trigger={
        <button className={clsx('control', props.time && 'border-accent/40 bg-accent-soft text-accent')}>
          {children}
        </button>
      }
    >
      <TimeChoices {...props} onChange={choose} />
    </Popover>
  );
}

function TimeChoices({ time, until, words, onChange }: ChoicesProps): ReactNode {
  const [end] = useState(() => tryParseTime(until ?? '') ?? Date.now());
  const [typed, setTyped] = useState(toMinute(tryParseTime(time ?? '') ?? end));
  const presets = [
    { label: words.none, value: null },
    ...DAYS_BACK.map(([days, label]) => ({
      label: `${label} ${words.back}`,
      value: `${toMinute(end - days * DAY)}Z`,
    })),
  ];
  return (
    <>
      {presets.map(({ label, value }) => (
        <button
          key={label}
          className="menu-item w-full hover:bg-hover focus-visible:bg-hover"
          onClick={() => onChange(value)}
        >
          {label}
        </button>
      ))}
      <form className="mt-1 flex items-end gap-2 border-t p-2" action={() => onChange(`${typed}Z`)}>
        <label className="text-xs text-muted">
          {words.field} (UTC)
          <input
            type="datetime-local"
            required
            max="9999-12-31T23:59"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            className="mt-1 block h-7 rounded-md border bg-page px-2 text-ink"
          />
        </label>
        <button className="control">Show</button>
      </form>
    </>
  );
}
