import { type ReactNode, useMemo, useState } from 'react';
import { formatCount } from '@/lib/model/wording';
import { type Piece, piecesOf } from './sql-pieces';

const FOLD_AT = 600;
/** Past this, colour would cost the page more elements than it can draw quickly. */
const HIGHLIGHT_UP_TO = 20_000;

/** Weight and the accent only, since the other colours mean status. */
const STYLES: Record<Exclude<Piece['role'], 'plain' | 'marked'>, string> = {
  keyword: 'text-accent',
  call: 'font-semibold',
  literal: 'text-muted',
  removed: 'rounded-sm bg-hover px-0.5 text-muted',
  comment: 'text-muted italic',
};

function Highlighted({ sql, marked }: { sql: string; marked: string[] }): ReactNode {
  const pieces = useMemo(() => piecesOf(sql.slice(0, HIGHLIGHT_UP_TO), marked), [sql, marked]);
  return (
    <>
      {pieces.map(({ text, role }, index) =>
        role === 'plain' ? (
          text
        ) : role === 'marked' ? (
          <mark
            key={index}
            className="rounded-sm bg-accent-soft text-ink underline decoration-accent underline-offset-3"
          >
            {text}
          </mark>
        ) : (
          <span key={index} className={STYLES[role]}>
            {text}
          </span>
        ),
      )}
      {sql.slice(HIGHLIGHT_UP_TO)}
    </>
  );
}

const NONE: string[] = [];

export interface Range {
  start: number;
  end: number;
}

/** What another version lacks. The ranges are in order, and cut no token. */
interface Changed {
  as: keyof typeof CHANGE_STYLES;
  ranges: Range[];
}

/** A line through it would make a minus unreadable. */
const CHANGE_STYLES = {
  del: 'rounded-sm bg-line-strong no-underline',
  ins: 'rounded-sm bg-accent-soft underline decoration-accent decoration-2 underline-offset-3',
};

function Compared({ sql, changed: { as: Change, ranges } }: { sql: string; changed: Changed }): ReactNode {
  const cuts = [0, ...ranges.flatMap(({ start, end }) => [start, end])];
  return cuts.map((start, index) => {
    const part = <Highlighted key={index} sql={sql.slice(start, cuts[index + 1])} marked={NONE} />;
    if (index % 2 === 0) return part;
    return (
      <Change key={index} className={`py-0.5 **:text-ink ${CHANGE_STYLES[Change]}`}>
        {part}
      </Change>
    );
  });
}

interface Props {
  children: string;
  /** Names of columns to pick out. */
  marked?: string[];
  changed?: Changed;
}

/** SQL, highlighted. A long text is folded on screen, and prints whole. */
export function Expression({ children: sql, marked = NONE, changed }: Props): ReactNode {
  const [open, setOpen] = useState(changed?.ranges.some(({ end }) => end > FOLD_AT) ?? false);
  const isLong = sql.length > FOLD_AT;
  const isFolded = isLong && !open;
  const shown = isFolded ? sql.slice(0, FOLD_AT) : sql;
  return (
    <div className="min-w-0 rounded-md border bg-sunken px-2 py-1 text-xs leading-5">
      <code className="font-mono wrap-anywhere whitespace-pre-wrap">
        {changed ? <Compared sql={shown} changed={changed} /> : <Highlighted sql={shown} marked={marked} />}
        {isFolded && (
          <>
            <span className="print:hidden">…</span>
            <span className="not-print:hidden">{sql.slice(FOLD_AT)}</span>
          </>
        )}
      </code>
      {isLong && (
        <button
          className="text-link block leading-6 print:hidden"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {open ? 'Show less' : `Show all ${formatCount(sql.length)} characters`}
        </button>
      )}
    </div>
  );
}

/** Goes once under some expressions, and says nothing unless one of them has lost a literal. */
export function RemovedLiterals({ expressions }: { expressions: string[] }): ReactNode {
  const hasAny = expressions.some(
    (sql) => sql.includes('?') && piecesOf(sql, NONE).some(({ role }) => role === 'removed'),
  );
  return (
    hasAny && (
      <p className="text-2xs text-muted">
        <code className={`font-mono ${STYLES.removed}`}>?</code> stands for a literal, which is not stored.
      </p>
    )
  );
}
