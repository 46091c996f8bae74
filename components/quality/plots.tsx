import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import { PLOT_HEIGHT, Point, type Shape, TimePlot } from '@/components/ui/time-plot';
import { formatDuration, formatMoment } from '@/components/wording/times';
import {
  DAYS_REMEMBERED,
  type Measure,
  type Quality,
  type QualityRun,
  type Status,
} from '@/lib/answers/shapes/quality';
import type { RunState } from '@/lib/model/kinds';
import { DAY, HOUR } from '@/lib/model/time';
import { counted, formatCount } from '@/lib/model/wording';

const MEASURE_SHAPES: Partial<Record<Status, Shape>> = { passed: 'dot', warned: 'triangle', failed: 'cross' };
const RUN_SHAPES: Partial<Record<RunState, Shape>> = { failed: 'cross', cancelled: 'ring', skipped: 'ring' };

/** Rounded down, so that one bad row never reads as 100%. */
const percent = (share: number): string => `${Math.floor(share * 10_000 + 1e-6) / 100}%`;

interface PlotProps<Item> {
  items: Item[];
  total: number;
  period: [number, number];
}

const ofTotal = (shown: number, total: number, noun: string): string =>
  shown < total ? `the latest ${formatCount(shown)} of ${counted(total, noun)}` : counted(total, noun);

function PassRate({ items, total, period }: PlotProps<Measure>): ReactNode {
  const rates = items.flatMap(({ pass_rate }) => pass_rate ?? []);
  const lowest = Math.min(1, ...rates);
  const down = scaleLinear([Math.min(lowest, 0.99), 1], [PLOT_HEIGHT, 0]).nice(2);
  const blank = items.filter(({ status }) => status === 'unknown').length;
  const failed = items.filter(({ status }) => status === 'failed').length;
  const summary = [
    `Lowest ${percent(lowest)} in ${ofTotal(items.length, total, 'result')}`,
    ...(failed > 0 ? [`${formatCount(failed)} failed (×)`] : []),
    ...(blank > 0 ? [`${formatCount(blank)} without metrics (○)`] : []),
  ].join('; ');
  return (
    <TimePlot
      title="Pass rate"
      summary={`${summary}.`}
      period={period}
      range={['100%', percent(down.domain()[0])]}
    >
      {(across) => (
        <>
          {items.map(({ at, pass_rate }, place) => {
            const before = items.at(place + 1);
            if (pass_rate === null || typeof before?.pass_rate !== 'number') return null;
            const ends = {
              x1: across(before.at),
              y1: down(before.pass_rate),
              x2: across(at),
              y2: down(pass_rate),
            };
            return <line key={place} {...ends} className="stroke-wire" />;
          })}
          {items.map(({ at, pass_rate, status }, place) => (
            <Point
              key={place}
              x={across(at)}
              y={pass_rate === null ? PLOT_HEIGHT : down(pass_rate)}
              shape={MEASURE_SHAPES[status] ?? 'ring'}
              title={`${formatMoment(at)}: ${pass_rate === null ? `${status === 'failed' ? 'failed, ' : ''}no metrics` : `${percent(pass_rate)} passed`}`}
            />
          ))}
        </>
      )}
    </TimePlot>
  );
}

const lengthOf = ({ started, ended }: QualityRun): number => Date.parse(ended) - Date.parse(started);

function RunLengths({ items, total, period }: PlotProps<QualityRun>): ReactNode {
  const longest = Math.max(1000, ...items.map(lengthOf));
  const down = scaleLinear([0, longest], [PLOT_HEIGHT - 3, 0]);
  const failed = items.filter(({ state }) => state === 'failed').length;
  const summary = `${failed > 0 ? `${formatCount(failed)} failed (×)` : 'None failed'} of ${ofTotal(items.length, total, 'run')}.`;
  const top = formatDuration(longest).split(' ').slice(0, 2).join(' ');
  return (
    <TimePlot title="Runs" summary={summary} period={period} range={[top, '0']}>
      {(across) =>
        items.map((run, place) => {
          const [x, y] = [across(run.ended), down(lengthOf(run))];
          const title = `${formatMoment(run.ended)}: ${run.process.label} ${run.state} after ${formatDuration(lengthOf(run))}`;
          return (
            <g key={place}>
              <line
                {...{ x1: x, x2: x, y1: PLOT_HEIGHT, y2: y }}
                strokeWidth={items.length > 60 ? 1 : 3}
                className={run.state === 'failed' ? 'stroke-bad' : 'stroke-wire'}
              >
                <title>{title}</title>
              </line>
              <Point x={x} y={y - 5} shape={RUN_SHAPES[run.state]} title={title} />
            </g>
          );
        })
      }
    </TimePlot>
  );
}

/** Pass rate and runs on the same days. Each is left out where there is nothing to draw. */
export function Plots({ quality, className }: { quality: Quality; className?: string }): ReactNode {
  const { measures, runs, total, from, at } = quality;
  const times = [...measures.map((measure) => measure.at), ...runs.map((run) => run.ended)].map(Date.parse);
  if (times.length === 0) return null;
  const end = Math.max(...times, Math.min(Date.parse(at), Date.parse(from) + DAYS_REMEMBERED * DAY));
  const period: [number, number] = [Math.min(...times, end - 6 * HOUR), end];
  return (
    <div className={className}>
      {measures.some(({ pass_rate }) => pass_rate !== null) && (
        <PassRate items={measures} total={total.measures} period={period} />
      )}
      {runs.length > 0 && <RunLengths items={runs} total={total.runs} period={period} />}
    </div>
  );
}
