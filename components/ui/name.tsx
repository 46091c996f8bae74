import clsx from 'clsx';
import type { ReactNode } from 'react';
import { roleOf } from '@/lib/model/kinds';
import type { Kind } from './kind';

const ALWAYS_FITS = 18;
const TAIL = 8;

interface Props {
  children: string;
  /** Shown on hover; the text itself unless given. */
  whole?: string;
  className?: string;
}

/** A name on one line. One that is too long is cut in the middle, since names often differ only at the end. */
export function Name({ children, whole = children, className }: Props): ReactNode {
  const letters = [...children];
  const cut = letters.length > ALWAYS_FITS ? letters.length - TAIL : letters.length;
  return (
    <span title={whole} className={clsx('block min-w-0 font-mono whitespace-pre', className)}>
      {/* A whole number of letters (0.6em each) wide, so that no space is left after the ellipsis. */}
      <span className="flex max-w-[calc(round(down,100%_+_0.002em,0.6em)_+_0.04em)]">
        <span className="overflow-hidden text-ellipsis">{letters.slice(0, cut).join('')}</span>
        {cut < letters.length && <span>{letters.slice(cut).join('')}</span>}
      </span>
    </span>
  );
}

/** Datasets and columns have identifiers; jobs and dashboards have titles, which are set as ordinary text. */
export function Label({ kind, ...props }: Props & { kind: Kind }): ReactNode {
  if (kind === 'column' || roleOf(kind) === 'dataset') return <Name {...props} />;
  return (
    <span title={props.children} className={clsx('block min-w-0 truncate', props.className)}>
      {props.children}
    </span>
  );
}
