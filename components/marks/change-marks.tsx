import type { ReactNode } from 'react';
import type { Line } from '@/lib/answers/shapes/picture';

export type LineChange = NonNullable<Line['change']>;

/** Red and green are for status, so a sign tells these apart and the accent only draws the eye. */
export const LINE_CHANGES: Record<LineChange, { label: string; sign: string }> = {
  added: { label: 'Added', sign: 'M-4,0H4M0,-4V4' },
  removed: { label: 'Removed', sign: 'M-4,0H4' },
  changed: { label: 'Partly changed', sign: 'M-3.5,-1.5H3.5M0,-5V2M-3.5,4.5H3.5' },
};

/** A disc with a sign, around the origin of an SVG. */
export function ChangeSign({ change }: { change: LineChange }): ReactNode {
  const isAdded = change === 'added';
  return (
    <>
      <circle r={8} stroke="currentColor" className={isAdded ? 'fill-current' : 'fill-raised'} />
      <path
        d={LINE_CHANGES[change].sign}
        strokeWidth={1.5}
        className={isAdded ? 'stroke-raised' : 'stroke-current'}
      />
    </>
  );
}

export function changeColour(change: LineChange): string {
  return change === 'removed' ? 'text-ink' : 'text-accent';
}

export function ChangeLabel({ change }: { change: LineChange }): ReactNode {
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <svg aria-hidden viewBox="-9 -9 18 18" className={`size-4 shrink-0 ${changeColour(change)}`}>
        <ChangeSign change={change} />
      </svg>
      {LINE_CHANGES[change].label}
    </span>
  );
}
