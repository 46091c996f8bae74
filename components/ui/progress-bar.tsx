import clsx from 'clsx';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  /** From 0 to 1. */
  share: number;
  className?: string;
}

/** Not `progress`, which each browser colours in its own way. */
export function ProgressBar({ label, share, className }: Props): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.floor(100 * share)}
      className={clsx('h-1.5 overflow-hidden rounded-full bg-hover', className)}
    >
      <div style={{ width: `${100 * share}%` }} className="h-full bg-accent transition-[width]" />
    </div>
  );
}
