import { scaleUtc } from 'd3-scale';
import type { ReactNode } from 'react';

export const PLOT_HEIGHT = 56;
const AXIS_HEIGHT = 22;

const DAYS = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
const HOURS = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short', timeZone: 'UTC' });

/** A time as a share of the plot's width, so that nothing has to be measured. */
export type Across = (time: string) => string;

interface Props {
  title: string;
  /** Says in words what the picture shows. */
  summary: string;
  /** In place of the title and the summary. */
  caption?: ReactNode;
  period: [from: number, to: number];
  /** The values at the top and at the bottom. */
  range: [top: string, bottom: string];
  children: (across: Across) => ReactNode;
}

export function TimePlot({ title, summary, caption, period, range, children }: Props): ReactNode {
  const scale = scaleUtc(period, [2, 98]);
  const ticks = scale.ticks(4).filter((tick) => scale(tick) > 6 && scale(tick) < 94);
  return (
    <figure className="min-w-0 text-2xs text-muted tabular-nums">
      <figcaption className="mb-2.5">
        {caption ?? (
          <>
            <span className="mr-1 text-xs font-medium text-ink">{title}</span> {summary}
          </>
        )}
      </figcaption>
      <div className="flex gap-1.5">
        <div
          aria-hidden
          className="-mt-2 flex h-18 w-10 shrink-0 flex-col justify-between text-right whitespace-nowrap"
        >
          <span>{range[0]}</span>
          <span>{range[1]}</span>
        </div>
        <svg
          role="img"
          aria-label={`${title} over time. ${summary}`}
          height={PLOT_HEIGHT + AXIS_HEIGHT}
          className="w-full min-w-0 overflow-visible"
        >
          <line x2="100%" className="stroke-line" />
          <line x2="100%" y1={PLOT_HEIGHT} y2={PLOT_HEIGHT} className="stroke-line-strong" />
          {ticks.map((tick) => (
            <text
              key={+tick}
              x={`${scale(tick)}%`}
              y={PLOT_HEIGHT + 18}
              textAnchor="middle"
              className="fill-muted"
            >
              {(tick.getUTCHours() + tick.getUTCMinutes() === 0 ? DAYS : HOURS).format(tick)}
            </text>
          ))}
          {children((time) => `${scale(Date.parse(time))}%`)}
        </svg>
      </div>
    </figure>
  );
}

const SHAPES = {
  dot: <circle r={2} className="fill-good" />,
  triangle: <path d="M0-4 4 3H-4Z" className="fill-warn" />,
  cross: <path d="M-3-3 3 3M3-3-3 3" strokeWidth={2} strokeLinecap="round" className="stroke-bad" />,
  ring: <circle r={2.5} className="fill-raised stroke-muted" />,
};
export type Shape = keyof typeof SHAPES;

/** One observation, told by its shape as well as its colour, and in words on hover. */
export function Point({
  x,
  y,
  shape,
  title,
}: {
  x: string;
  y: number;
  shape?: Shape;
  title: string;
}): ReactNode {
  return (
    <svg x={x} y={y} className="overflow-visible">
      <title>{title}</title>
      <circle r={6} fill="transparent" />
      {shape && SHAPES[shape]}
    </svg>
  );
}
