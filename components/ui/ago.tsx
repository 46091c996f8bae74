import type { ReactNode } from 'react';
import { formatAge, formatMoment } from '@/components/wording/times';

export function Ago({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={formatMoment(time)} className="whitespace-nowrap">
      {formatAge(time)}
    </time>
  );
}
