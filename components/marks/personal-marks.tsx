import clsx from 'clsx';
import { CircleHelp, CornerDownRight, History, type LucideIcon, ShieldCheck, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { PILL } from '@/components/ui/status-badge';
import type { Status } from '@/lib/model/personal';

interface Look {
  label: string;
  meaning: string;
  Icon: LucideIcon;
  pill: string;
}

const SOFT = 'bg-personal/10 text-personal';
const OUTLINED = 'text-personal inset-ring inset-ring-personal/30';

/** All share the one colour of personal data, so each has its own shape and word. The work list stands out. */
export const PERSONAL_LOOKS: Record<Status, Look> = {
  tagged: { label: 'Tagged', meaning: 'Marked as personal data at this column.', Icon: Tag, pill: SOFT },
  inherited: {
    label: 'Inherited',
    meaning: 'Derived from personal data, and not tagged.',
    Icon: CornerDownRight,
    pill: 'bg-personal text-page',
  },
  residual: {
    label: 'Residual',
    meaning: 'Written from personal data by a path that no longer holds, and not replaced since.',
    Icon: History,
    pill: SOFT,
  },
  possible: {
    label: 'Possible',
    meaning: 'Known only for a whole table, so it may hold none.',
    Icon: CircleHelp,
    pill: OUTLINED,
  },
  protected: {
    label: 'Protected',
    meaning: 'Hashed, encrypted or masked. Still personal data.',
    Icon: ShieldCheck,
    pill: OUTLINED,
  },
};

export function StatusMark({ status }: { status: Status }): ReactNode {
  const { label, meaning, Icon, pill } = PERSONAL_LOOKS[status];
  return (
    <span title={meaning} className={clsx(PILL, pill)}>
      <Icon className="size-3" /> {label}
    </span>
  );
}

/** With `most`, they keep to one line and the rest are counted. */
export function ClassChips({ classes, most }: { classes: string[]; most?: number }): ReactNode {
  const rest = classes.slice(most ?? classes.length);
  return (
    <span className={clsx('flex min-w-0 gap-1', most === undefined ? 'flex-wrap' : '*:first:shrink')}>
      {classes.slice(0, most).map((name) => (
        <Badge key={name} title={name}>
          {name}
        </Badge>
      ))}
      {rest.length > 0 && <Badge title={rest.join(', ')}>+{rest.length}</Badge>}
    </span>
  );
}

/** The first class and a count of the others, quietly, for a row or a box. */
export function ClassLine({ classes, className }: { classes: string[]; className?: string }): ReactNode {
  return (
    <span title={classes.join(', ')} className={clsx('flex min-w-0 gap-1 text-2xs text-muted', className)}>
      <span className="truncate">{classes[0]}</span>
      {classes.length > 1 && `+${classes.length - 1}`}
    </span>
  );
}
