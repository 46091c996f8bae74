import clsx from 'clsx';
import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import { PILL, STATUS_LOOKS } from '@/components/ui/status-badge';
import { PLOT_HEIGHT, Point, TimePlot } from '@/components/ui/time-plot';
import { formatMoment } from '@/components/wording/times';
import type { Measure } from '@/lib/answers/shapes/health';
import { HOUR } from '@/lib/model/time';
import { formatAmount } from '@/lib/model/units';

/** A target this many times the highest value would flatten the line, so it is only stated. */
const FAR = 20;

function Verdict({ met }: Pick<Measure, 'met'>): ReactNode {
  const { Icon, text, fill } = STATUS_LOOKS[met === null ? 'unknown' : met ? 'passed' : 'warned'];
  return (
    <span className={clsx(PILL, text, fill)}>
      <Icon className="size-3" /> {met === null ? 'Not measured' : met ? 'Met' : 'Missed'}
    </span>
  );
}

function Figure({ amount, children }: { amount: string; children?: ReactNode }): ReactNode {
  return (
    <span className="whitespace-nowrap">
      <span className="mr-1 text-xl font-semibold tracking-tight text-ink">{amount}</span> {children}
    </span>
  );
}

function Key({ stroke, dashed }: { stroke: string; dashed?: boolean }): ReactNode {
  return (
    <svg aria-hidden className="inline h-2 w-3.5">
      <line
        x2={14}
        y1={4}
        y2={4}
        strokeWidth={1.5}
        strokeDasharray={dashed ? '3 2' : undefined}
        className={stroke}
      />
    </svg>
  );
}

function Caption({ measure, plotsTarget }: { measure: Measure; plotsTarget?: boolean }): ReactNode {
  const { label, value, source_lag, unit, target, bound, group } = measure;
  const amount = (figure: number | null | undefined): string =>
    typeof figure === 'number' ? formatAmount(figure, unit) : '–';
  return (
    <div className="space-y-0.5 text-xs text-muted tabular-nums in-[figure]:pb-1.5">
      <div className="flex items-start justify-between gap-2">
        <h3 className="font-medium text-ink">{label}</h3>
        <Verdict met={measure.met} />
      </div>
      <p className="flex flex-wrap items-baseline gap-x-3">
        {group === 'freshness' ? (
          <>
            <Figure amount={amount(value)}>
              <Key stroke="stroke-accent" /> ours
            </Figure>
            <Figure amount={amount(source_lag)}>
              <Key stroke="stroke-wire" /> source’s
            </Figure>
          </>
        ) : (
          <Figure amount={amount(value)} />
        )}
        <span className="whitespace-nowrap">
          {plotsTarget && <Key stroke="stroke-muted" dashed />} target {bound.replace('_', ' ')}{' '}
          {amount(target)}
        </span>
      </p>
      <p>{measure.detail}</p>
    </div>
  );
}

function domainOf({ points, target, unit, bound }: Measure): [number, number] {
  const values = points.flatMap(({ value, source_lag }) => [value, source_lag ?? value]);
  if (bound === 'at_least') return [Math.max(0, Math.floor(Math.min(target, ...values) * 10 - 0.1) / 10), 1];
  const highest = Math.max(...values);
  const top =
    1.15 * (unit !== 'share' && highest > 0 && target > FAR * highest ? highest : Math.max(highest, target));
  return [0, unit === 'share' ? Math.min(1, Math.ceil(top * 20) / 20) || 1 : top];
}

function Plot({ measure, until }: { measure: Measure; until: number }): ReactNode {
  const { label, points, unit, target, bound, detail } = measure;
  const [low, high] = domainOf(measure);
  const down = scaleLinear([low, high], [PLOT_HEIGHT, 0]);
  const misses = (value: number): boolean => (bound === 'at_least' ? value < target : value > target);
  const [first, last] = [points[0], points[points.length - 1]];
  const trend = `From ${formatAmount(first.value, unit)} to ${formatAmount(last.value, unit)}.`;
  return (
    <TimePlot
      title={label}
      summary={`${trend} ${detail}`}
      caption={<Caption measure={measure} plotsTarget={target <= high} />}
      period={[Math.min(Date.parse(first.at), until - 4 * HOUR), until]}
      range={[formatAmount(high, unit), low === 0 ? '0' : formatAmount(low, unit)]}
    >
      {(across) => (
        <>
          {target <= high && (
            <line
              x2="100%"
              y1={down(target)}
              y2={down(target)}
              strokeDasharray="3 2"
              className="stroke-muted"
            />
          )}
          {(['source_lag', 'value'] as const).map((part) =>
            points.map((point, place) => {
              const before = points[Math.max(0, place - 1)];
              const [from, to] = [before[part], point[part]];
              if (from === undefined || to === undefined) return null;
              return (
                <line
                  key={`${part} ${place}`}
                  {...{ x1: across(before.at), y1: down(from), x2: across(point.at), y2: down(to) }}
                  strokeWidth={points.length === 1 ? 5 : 1.5}
                  strokeLinecap="round"
                  className={part === 'value' ? 'stroke-accent' : 'stroke-wire'}
                />
              );
            }),
          )}
          {points.map(({ at, value, source_lag }) => (
            <Point
              key={at}
              x={across(at)}
              y={down(value)}
              // A triangle at every point of a long miss would hide the line.
              shape={at === last.at && misses(value) ? 'triangle' : undefined}
              title={`${formatMoment(at)}: ${formatAmount(value, unit)}${source_lag === undefined ? '' : `, after ${formatAmount(source_lag, unit)} at the source`}`}
            />
          ))}
        </>
      )}
    </TimePlot>
  );
}

/** A measure now, against its target, over its history. */
export function MeasureCard({ measure, until }: { measure: Measure; until: number }): ReactNode {
  return (
    <li className="min-w-0 rounded-lg border bg-raised p-3 shadow-card">
      {measure.points.length > 0 ? <Plot measure={measure} until={until} /> : <Caption measure={measure} />}
    </li>
  );
}
