import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { Square, SquareCheck } from 'lucide-react';
import {
  type HTMLAttributes,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useId,
  useRef,
  useState,
} from 'react';
import { markInWords, OverlayMark } from '@/components/marks/overlay-mark';
import { useMark } from '@/components/marks/use-mark';
import { Marks } from '@/components/quality/marks';
import { useBadge } from '@/components/quality/use-badge';
import { badgeInWords } from '@/components/quality/wording';
import { GoneBadge } from '@/components/ui/badge';
import { type Described, NodeSummary, spokenName } from '@/components/ui/node-row';
import type { Selection, View } from '@/components/view/use-view';
import { counted, formatCount } from '@/lib/model/wording';
import { useKeptPlace } from './use-kept-place';

const ROW_HEIGHT = 44;
const PAGE_STEP = 10;
/** Firefox draws nothing taller than about 17 million pixels. */
const MAX_ROWS = 350_000;

export interface Row extends Described {
  depth?: number;
  gone?: boolean;
  /** Drawn at the right, in place of the quality badge. */
  mark?: ReactNode;
  /** Its name for a screen reader, in place of the usual one. */
  spoken?: string;
  /** An edge to select in place of its node. */
  selection?: Selection;
  /** Gives it a box to tick. */
  ticked?: boolean;
}

interface Props {
  view: Pick<View, 'filter' | 'selected' | 'select' | 'traceFrom'> & Partial<Pick<View, 'from'>>;
  label: string;
  count: number;
  empty: string;
  /** Undefined while that row loads. */
  rowAt: (index: number) => Row | undefined;
  onRange?: (first: number, last: number) => void;
  /** `from` is the row that was last ticked if Shift is held, and else the same row. */
  onTick?: (index: number, from: number) => void;
}

export function VirtualList({ view, label, count, empty, rowAt, onRange, onTick }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState(0);
  const listed = Math.min(count, MAX_ROWS);
  const active = Math.min(cursor, listed - 1);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing it returns is memoised here
  const virtualizer = useVirtualizer({
    count: listed,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    onChange: ({ range }) => range && onRange?.(range.startIndex, range.endIndex),
  });
  const items = virtualizer.getVirtualItems();
  const keyAt = (index: number): string | undefined => {
    const row = index < listed ? rowAt(index) : undefined;
    return row && JSON.stringify([row.name, row.selection]);
  };
  useKeptPlace(scroller, ROW_HEIGHT, keyAt, [cursor, setCursor]);

  const lastTicked = useRef<number>(null);
  const tick = (index: number, event: KeyboardEvent | MouseEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    setCursor(index);
    onTick?.(index, (event.shiftKey ? lastTicked.current : null) ?? index);
    lastTicked.current = index;
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rowAt(active);
    if (row?.ticked !== undefined && event.key === ' ') return tick(active, event);
    if (row && event.key === 'Enter' && event.shiftKey) return view.traceFrom(row.name);
    if (row && event.key === 'Enter') return view.select(row.selection ?? { name: row.name });
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_STEP,
      PageUp: -PAGE_STEP,
      End: listed,
      Home: -listed,
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(listed - 1, active + steps[event.key]));
    setCursor(next);
    virtualizer.scrollToIndex(next);
  };

  const isSelected = ({ name, selection }: Row): boolean =>
    selection ? selection.name === view.selected && selection.from === view.from : name === view.selected;

  if (count === 0)
    return <p className="p-4 text-xs text-muted">{view.filter ? 'No name matches the filter.' : empty}</p>;
  return (
    <>
      {view.filter && (
        <p role="status" className="px-4 pb-1 text-2xs text-muted">
          {counted(count, 'match', 'matches')}
        </p>
      )}
      <div
        ref={scroller}
        role="listbox"
        aria-label={label}
        aria-activedescendant={items.some(({ index }) => index === active) ? `${id}-${active}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="group/list min-h-0 flex-1 overflow-y-auto outline-none contain-strict"
      >
        <div style={{ height: virtualizer.getTotalSize() }} className="relative">
          {items.map(({ index, start }) => {
            const row = rowAt(index);
            return (
              <Option
                key={index}
                row={row}
                id={`${id}-${index}`}
                aria-selected={row !== undefined && isSelected(row)}
                aria-posinset={index + 1}
                aria-setsize={count}
                style={{ top: start, height: ROW_HEIGHT }}
                className={clsx(
                  'absolute inset-x-0 flex cursor-pointer items-center gap-2.5 px-4 -outline-offset-2 outline-accent select-none hover:bg-hover aria-selected:bg-accent-soft',
                  index === active && 'group-focus-visible/list:outline-2',
                )}
                onClick={() => {
                  setCursor(index);
                  if (row) view.select(row.selection ?? { name: row.name });
                }}
                onDoubleClick={() => row && view.traceFrom(row.name)}
              >
                {onTick && <TickBox ticked={row?.ticked} onClick={(event) => tick(index, event)} />}
              </Option>
            );
          })}
        </div>
      </div>
      {count > listed && (
        <p className="border-t px-4 py-1.5 text-2xs text-muted">
          Lists the first {formatCount(listed)}. Filter or export for the rest.
        </p>
      )}
    </>
  );
}

/** An option may hold no control, so this is for the pointer alone: the keyboard has Space. */
function TickBox({
  ticked,
  onClick,
}: Pick<Row, 'ticked'> & { onClick: (event: MouseEvent) => void }): ReactNode {
  return (
    <span
      title="Tick (Space; with Shift, a range)"
      className={clsx('-mr-2 -ml-4 flex h-full items-center pr-2 pl-4', ticked === undefined && 'invisible')}
      onClick={onClick}
    >
      {ticked ? <SquareCheck className="text-accent" /> : <Square className="text-wire" />}
    </span>
  );
}

function Option({
  row,
  children,
  ...props
}: { row: Row | undefined } & HTMLAttributes<HTMLDivElement>): ReactNode {
  const badge = useBadge(row?.mark || row?.gone ? undefined : row?.kind === 'column' ? row.place : row?.name);
  const personal = useMark(row?.mark ? undefined : row?.name).data;
  return (
    <div
      role="option"
      aria-label={row ? describe(row) : 'Loading'}
      aria-description={markInWords(personal, badgeInWords(badge))}
      aria-checked={row?.ticked}
      {...props}
    >
      {children}
      {row ? (
        <NodeSummary node={row}>
          {row.gone && <GoneBadge />}

          <span className="flex flex-col items-end gap-0.5">
            {row.mark ?? (personal ? <OverlayMark mark={personal} withClass /> : <Marks badge={badge} />)}
            {row.depth !== undefined && <span className="text-2xs">{counted(row.depth, 'hop')}</span>}
          </span>
        </NodeSummary>
      ) : (
        <span className="h-3 w-2/3 rounded bg-hover" />
      )}
    </div>
  );
}

function describe(row: Row): string {
  const { label, depth, gone, spoken } = row;
  if (spoken) return spoken;
  if (depth === undefined) return label;
  return `${spokenName(row)}, ${counted(depth, 'hop')}${gone ? ', gone' : ''}`;
}
