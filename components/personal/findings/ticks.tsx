import { type ReactNode, useRef, useState } from 'react';
import { Decide } from '@/components/personal/review/decide';
import { useMayDecide } from '@/components/personal/review/recording-dialog';
import { MAX_DECIDED } from '@/lib/answers/shapes/stewards';
import { formatCount } from '@/lib/model/wording';

export interface Ticks {
  names: string[];
  put: (names: string[], ticked: boolean) => void;
}

/** The columns to decide on at once, which outlast a change of filter. None for those who may not decide. */
export function useTicks(): Ticks | undefined {
  const [names, setNames] = useState<string[]>([]);
  const put: Ticks['put'] = (some, ticked) =>
    setNames((old) =>
      ticked ? [...new Set([...old, ...some])] : old.filter((name) => !some.includes(name)),
    );
  return useMayDecide() ? { names, put } : undefined;
}

interface Props {
  ticks: Ticks;
  /** The columns of the list's first page, and whether more follow. */
  offered: string[];
  hasMore: boolean;
}

export function TickBar({ ticks: { names, put }, offered, hasMore }: Props): ReactNode {
  const bar = useRef<HTMLDivElement>(null);
  const clear = (): void => put(names, false);
  const done = (): void => {
    clear();
    bar.current?.focus();
  };
  const hasTicks = names.length > 0;
  return (
    <div
      ref={bar}
      role="group"
      aria-label="Ticked columns"
      tabIndex={-1}
      className="mt-auto flex h-10 shrink-0 items-center gap-3 border-t pr-2 pl-4 text-xs outline-none"
    >
      <span aria-live="polite" className={hasTicks ? 'font-medium' : 'text-muted'}>
        {hasTicks
          ? `${formatCount(names.length)} ticked`
          : offered.length > 0
            ? 'Tick columns to decide on them together.'
            : 'No columns to decide on.'}
      </span>
      <button
        hidden={!hasTicks && offered.length === 0}
        className="text-link mr-auto shrink-0"
        onClick={hasTicks ? clear : () => put(offered, true)}
      >
        {hasTicks ? 'Clear' : hasMore ? `Tick the first ${offered.length}` : 'Tick all'}
      </button>
      {names.length > MAX_DECIDED ? (
        <span className="text-muted">At most {formatCount(MAX_DECIDED)} at once.</span>
      ) : (
        hasTicks && <Decide columns={names} onDone={done} />
      )}
    </div>
  );
}
