import clsx from 'clsx';
import { CalendarClock, CircleHelp, type LucideIcon, OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { PILL } from '@/components/ui/status-badge';
import type { Standing } from '@/lib/answers/shapes/policies';
import { counted } from '@/lib/model/wording';

const LOOKS: Record<Standing, { label: string; many?: string; Icon: LucideIcon; pill: string }> = {
  violation: { label: 'Violation', many: 'violations', Icon: OctagonX, pill: 'bg-bad/10 text-bad' },
  possible: { label: 'Possible', Icon: CircleHelp, pill: 'bg-warn/10 text-warn' },
  excepted: { label: 'Excepted', Icon: CalendarClock, pill: 'bg-hover text-muted' },
};

function standingText(standing: Standing, count: number): string {
  const { label, many } = LOOKS[standing];
  return counted(count, label.toLowerCase(), many ?? label.toLowerCase());
}

export function StandingMark({ standing, count }: { standing: Standing; count?: number }): ReactNode {
  const { label, Icon, pill } = LOOKS[standing];
  return (
    <span className={clsx(PILL, pill)}>
      <Icon className="size-3" /> {count === undefined ? label : standingText(standing, count)}
    </span>
  );
}
