import clsx from 'clsx';
import { Boxes, Lock } from 'lucide-react';
import { type ReactNode, type RefCallback, useCallback, useMemo, useState } from 'react';
import { ClassLine, PERSONAL_LOOKS } from '@/components/marks/personal-marks';
import type { FindingsView } from '@/components/personal/findings/use-findings-view';
import { ExplainsHidden } from '@/components/ui/hidden';
import { KindIcon } from '@/components/ui/kind';
import { Name } from '@/components/ui/name';
import { PILL } from '@/components/ui/status-badge';
import type { Flow, FlowGroup, Flows } from '@/lib/answers/shapes/personal-views';
import { counted, formatCount } from '@/lib/model/wording';
import { drawFlows, type FlowDrawing, SIZES } from './layout';
import { classesInWords, labelIn, sizeInWords } from './wording';

/** Below this its text is too small to read, so its boxes become compact, and then it scrolls. */
const SMALLEST_SCALE = 0.75;
const WORK = PERSONAL_LOOKS.inherited;

const LOOKS = { raw: 'Raw, or possibly so', protected: 'Protected only', origin: 'Feeds what is marked' };
type Look = keyof typeof LOOKS;

const lookOf = ({ before_marks, raw }: Flow): Look =>
  before_marks ? 'origin' : raw.length > 0 ? 'raw' : 'protected';

function Band({ path, thickness, look }: { path: string; thickness: number; look: Look }): ReactNode {
  if (look === 'origin')
    return <path d={path} strokeWidth={2} strokeDasharray="2 3" className="fill-none stroke-personal/70" />;
  return (
    <>
      <path
        d={path}
        strokeWidth={look === 'raw' ? thickness : thickness + 1}
        className="fill-none stroke-personal/45"
      />
      {look === 'protected' && (
        <path d={path} strokeWidth={thickness - 1} className="fill-none stroke-sunken" />
      )}
    </>
  );
}

function GroupIcon({ group: { kind, stage } }: { group: FlowGroup }): ReactNode {
  if (!kind) return <Lock className="text-muted" />;
  return stage === 'catalog' ? <Boxes className="text-muted" /> : <KindIcon kind={kind} />;
}

function CompactFace({ group }: { group: FlowGroup }): ReactNode {
  return (
    <span title={`${group.label}: ${sizeInWords(group)}`} className="flex flex-col items-center gap-0.5">
      <GroupIcon group={group} />
      <span className="max-w-full truncate text-xs font-semibold">{group.label}</span>
    </span>
  );
}

function GroupFace({ group }: { group: FlowGroup }): ReactNode {
  const { stage, place, label } = group;
  return (
    <>
      <span className="flex items-center gap-1.5 text-xs leading-4.5 font-semibold">
        <GroupIcon group={group} />
        {/* A system is known by the start of its address, so that is not cut in the middle. */}
        {place && stage === 'catalog' ? (
          <Name className="flex-1">{place}</Name>
        ) : (
          <span title={label} className={clsx('truncate', place && 'font-mono')}>
            {label}
          </span>
        )}
      </span>
      <span className="block truncate text-2xs text-muted">{sizeInWords(group)}</span>
      <span className="flex h-4.5 items-center justify-between gap-1">
        <ClassLine classes={group.classes} />
        {group.inherited > 0 && (
          <span
            title={counted(group.inherited, 'inherited column')}
            className={clsx(PILL, WORK.pill, 'gap-0.5! px-1!')}
          >
            <WORK.Icon className="size-3" />
            {formatCount(group.inherited)}
          </span>
        )}
      </span>
    </>
  );
}

function Legend({
  drawn,
  total,
  isCompact,
}: {
  drawn: number;
  total: number;
  isCompact: boolean;
}): ReactNode {
  return (
    <p className="flex shrink-0 flex-wrap items-center gap-x-4 border-t bg-page px-4 py-1.5 text-2xs text-muted">
      {Object.entries(LOOKS).map(([look, label]) => (
        <span key={look} className="flex items-center gap-1.5">
          <svg aria-hidden width={20} height={8}>
            <Band path="M0 4H20" thickness={5} look={look as Look} />
          </svg>
          {label}
        </span>
      ))}
      {!isCompact && (
        <span className="flex items-center gap-1">
          <WORK.Icon className="size-3 text-personal" /> Inherited columns
        </span>
      )}
      <span>A wider line reaches more datasets.</span>
      {total > drawn && <span>Only in the table: {counted(total - drawn, 'narrower flow')}.</span>}
    </p>
  );
}

function useWidth(): [number, RefCallback<HTMLElement>] {
  const [width, setWidth] = useState(0);
  const watch = useCallback((element: HTMLElement | null) => {
    const observer = new ResizeObserver(() => setWidth(element?.offsetWidth ?? 0));
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [width, watch];
}

export function FlowPicture({ view, answer }: { view: FindingsView; answer: Flows }): ReactNode {
  const [pointed, point] = useState<string | null>(null);
  const [room, watch] = useWidth();
  const scaleOf = (width: number): number => Math.min(1, (room - 12) / width);
  const full = useMemo(() => drawFlows(answer, SIZES.full), [answer]);
  const isCompact = room > 0 && scaleOf(full.width) < SMALLEST_SCALE;
  const size = isCompact ? SIZES.compact : SIZES.full;
  const { width, height, boxes, lines } = useMemo(
    () => (isCompact ? drawFlows(answer, SIZES.compact) : full),
    [answer, full, isCompact],
  );
  const lit = pointed ?? boxes.find(({ id }) => id === view.group)?.id;
  const inWords = (line: FlowDrawing['lines'][number]): string =>
    `From ${labelIn(boxes, line.source)} to ${labelIn(boxes, line.target)}: ${classesInWords(line)}.`;
  return (
    <>
      <div ref={watch} className="flex min-h-0 flex-1 overflow-auto contain-strict">
        <div
          style={{ width, height, zoom: Math.max(SMALLEST_SCALE, scaleOf(width)) }}
          className={clsx('relative m-auto shrink-0', room === 0 && 'invisible')}
        >
          <svg aria-hidden width={width} height={height} className="absolute overflow-visible">
            {lines.map((line) => (
              <g
                key={`${line.source} ${line.target}`}
                className={clsx(lit && lit !== line.source && lit !== line.target && 'opacity-20')}
              >
                <title>{inWords(line)}</title>
                <Band {...line} look={lookOf(line)} />
                <path d={`M${line.tip}l${line.isBackward ? 7 : -7} -4.5v9z`} className="fill-personal" />
              </g>
            ))}
          </svg>
          {boxes.map((box) => {
            const isHidden = box.stage === 'hidden';
            const button = (
              <button
                key={box.id}
                aria-label={`${box.label}, ${sizeInWords(box)}: ${box.classes.join(', ')}`}
                aria-description={lines
                  .filter(({ target }) => target === box.id)
                  .map(inWords)
                  .join(' ')}
                aria-pressed={isHidden ? undefined : box.id === view.group}
                style={{ left: box.left, top: box.top, width: size.width, height: size.height }}
                className={clsx(
                  'absolute rounded-lg bg-raised text-left shadow-card ring-1 ring-line-strong hover:ring-accent aria-pressed:ring-2 aria-pressed:ring-accent',
                  isCompact ? 'px-1' : 'px-2.5',
                )}
                onPointerEnter={() => point(box.id)}
                onPointerLeave={() => point(null)}
                onFocus={() => point(box.id)}
                onBlur={() => point(null)}
                onClick={() =>
                  isHidden || view.set({ group: box.id === view.group ? null : box.id, list: null })
                }
              >
                {isCompact ? <CompactFace group={box} /> : <GroupFace group={box} />}
              </button>
            );
            return isHidden ? <ExplainsHidden key={box.id}>{button}</ExplainsHidden> : button;
          })}
        </div>
      </div>
      <Legend drawn={lines.length} total={answer.flows.length} isCompact={isCompact} />
    </>
  );
}
