import clsx from 'clsx';
import type { ReactNode } from 'react';
import { PILL } from '@/components/ui/status-badge';
import type { PersonalMark } from '@/lib/answers/shapes/personal-views';
import { ClassChips, PERSONAL_LOOKS, StatusMark } from './personal-marks';
import { useMark } from './use-mark';

type Known = PersonalMark | null | undefined;

/** For a screen reader or on hover, ahead of whatever else describes the same thing. */
export function markInWords(mark: Known, rest?: string): string | undefined {
  if (!mark) return rest;
  return `Personal data, ${mark.status}: ${mark.classes.join(', ')}. ${rest ?? ''}`.trim();
}

/** In little room: the status is only its shape. */
export function OverlayMark({ mark, withClass }: { mark: Known; withClass?: boolean }): ReactNode {
  if (!mark) return null;
  const { Icon, pill } = PERSONAL_LOOKS[mark.status];
  const [first, ...others] = mark.classes;
  return (
    <span title={markInWords(mark)} data-personal={mark.status} className={clsx(PILL, pill, 'h-4 px-1!')}>
      <Icon className="size-3" />
      {withClass && <span className="max-w-19 truncate">{first}</span>}
      {withClass && others.length > 0 && `+${others.length}`}
    </span>
  );
}

/** In words, where there is room. */
export function ColumnMark({ name }: { name: string }): ReactNode {
  const mark = useMark(name).data;
  if (!mark) return null;
  return (
    <>
      <StatusMark status={mark.status} />
      <ClassChips classes={mark.classes} />
    </>
  );
}
