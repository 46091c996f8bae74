import type { ReactNode } from 'react';
import { formatCount } from '@/lib/model/wording';

interface Props {
  /** From 1. */
  page: number;
  size: number;
  total: number;
  onChange: (page: number) => void;
}

export function Pager({ page, size, total, onChange }: Props): ReactNode {
  const last = Math.max(1, Math.ceil(total / size));
  if (last === 1 && page === 1) return null;
  // Not `disabled`, which would drop the keyboard's focus at either end.
  const button = (label: string, to: number): ReactNode => (
    <button
      className="control aria-disabled:text-muted"
      aria-disabled={to === page}
      onClick={() => onChange(to)}
    >
      {label}
    </button>
  );
  return (
    <div className="flex items-center gap-2 border-t px-3 py-2 text-xs text-muted">
      <span className="grow tabular-nums">
        Page {formatCount(page)} of {formatCount(last)}
      </span>
      {button('Previous', Math.min(last, Math.max(1, page - 1)))}
      {button('Next', Math.min(last, page + 1))}
    </div>
  );
}
