import clsx from 'clsx';
import { scaleSqrt } from 'd3-scale';
import type { ReactNode } from 'react';
import { STATUS_LOOKS } from '@/components/ui/status-badge';
import type { Cause, Suspect } from '@/lib/answers/shapes/cause';
import { DAY, HOUR } from '@/lib/model/time';

export type Period = Pick<Cause, 'since' | 'at'>;

const AGES = [HOUR, 6 * HOUR, DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY];

/** From an age to a percentage. The last hours, in which a cause and its symptoms crowd, get the most room. */
function scaleOf({ since, at }: Period): { placeOf(age: number): number; ticks: number[] } {
  const length = Date.parse(at) - Date.parse(since);
  const placeOf = scaleSqrt([length, 0], [4, 97]).clamp(true);
  return { placeOf, ticks: AGES.filter((age) => age <= length && placeOf(age) < 91) };
}

const TIMELINE_WIDTH = 'w-full md:w-72 xl:w-96';

export function TimeAxis({ period }: { period: Period }): ReactNode {
  const { placeOf, ticks } = scaleOf(period);
  return (
    <svg aria-hidden className={clsx('h-4 shrink-0 overflow-visible fill-muted text-2xs', TIMELINE_WIDTH)}>
      {[...ticks, 0].map((age) => (
        <text key={age} x={`${placeOf(age)}%`} y="12" textAnchor="middle">
          {age === 0 ? '0' : age < DAY ? `−${age / HOUR} h` : `−${age / DAY} d`}
        </text>
      ))}
    </svg>
  );
}

/** A spell is a bar from its start. A change is a diamond, with a dashed line back to the listing before it. */
export function TimeMark({ period, suspect }: { period: Period; suspect: Suspect }): ReactNode {
  const { placeOf, ticks } = scaleOf(period);
  const x = (time: string): string => `${placeOf(Date.parse(period.at) - Date.parse(time))}%`;
  const { earliest, began, ended, trouble, standing } = suspect;
  const colour = trouble ? STATUS_LOOKS[trouble.status ?? 'failed'].text : 'text-accent';
  const middle = { y1: '50%', y2: '50%' };
  return (
    <svg
      aria-hidden
      className={clsx(
        'h-6 shrink-0 overflow-visible fill-current stroke-current',
        TIMELINE_WIDTH,
        standing === 'healed' ? 'text-wire' : colour,
      )}
    >
      <line x1={x(period.since)} x2={x(period.at)} {...middle} className="stroke-line" />
      {[...ticks, 0].map((age) => (
        <line
          key={age}
          x1={`${placeOf(age)}%`}
          x2={`${placeOf(age)}%`}
          y1="30%"
          y2="70%"
          className="stroke-line-strong"
        />
      ))}
      {trouble ? (
        <>
          <line x1={x(began)} x2={x(ended ?? period.at)} {...middle} strokeWidth={6} opacity={0.35} />
          {began > period.since && <circle cx={x(began)} cy="50%" r={4} />}
        </>
      ) : (
        <>
          <line x1={x(earliest)} x2={x(began)} {...middle} strokeWidth={2} strokeDasharray="3 3" />
          <svg x={x(began)} y="50%" overflow="visible">
            <path d="M0-5 5 0 0 5-5 0Z" />
          </svg>
        </>
      )}
    </svg>
  );
}
