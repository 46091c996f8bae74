import clsx from 'clsx';
import { CircleCheck, CircleHelp, CircleX, ClockAlert, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '@/lib/answers/shapes/quality';

export const STATUS_LOOKS: Record<Status, { label: string; Icon: LucideIcon; text: string; fill: string }> = {
  failed: { label: 'Failed', Icon: CircleX, text: 'text-bad', fill: 'bg-bad/8' },
  late: { label: 'Late', Icon: ClockAlert, text: 'text-warn', fill: 'bg-warn/8' },
  warned: { label: 'Warned', Icon: TriangleAlert, text: 'text-warn', fill: 'bg-warn/8' },
  unknown: { label: 'Unknown', Icon: CircleHelp, text: 'text-muted', fill: 'bg-hover' },
  passed: { label: 'Passed', Icon: CircleCheck, text: 'text-good', fill: 'bg-good/8' },
};

export const PILL =
  'inline-flex shrink-0 items-center gap-1 rounded px-1.5 py-px align-[-2px] font-sans text-2xs font-medium whitespace-nowrap';

interface Props {
  /** Null for a placeholder, of which it is known only that it is failing. */
  status: Status | null;
  /** Explains it on hover. */
  title?: string;
}

/** Each status has its own shape and word, so that none is told by colour alone. */
export function StatusBadge({ status, title }: Props): ReactNode {
  const { label, Icon, text, fill } = STATUS_LOOKS[status ?? 'failed'];
  return (
    <span title={title} className={clsx(PILL, text, fill)}>
      <Icon className="size-3" /> {status === null ? 'Failing' : label}
    </span>
  );
}
