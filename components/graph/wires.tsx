import clsx from 'clsx';
import { memo, type ReactNode } from 'react';
import {
  changeColour,
  ChangeLabel,
  ChangeSign,
  LINE_CHANGES,
  type LineChange,
} from '@/components/marks/change-marks';
import { EDGE_LABELS } from '@/components/wording/edge-kinds';
import { EDGE_KINDS, type EdgeKind } from '@/lib/model/kinds';
import type { Wire } from './drawing';

const DASHES: Record<EdgeKind, string | undefined> = {
  direct: undefined,
  indirect: '6 5',
  table: '0.1 4.5',
  read: '9 4 0.1 4',
};

function Stroke({ kind, path }: Pick<Wire, 'kind' | 'path'>): ReactNode {
  return (
    <path
      d={path}
      fill="none"
      stroke="currentColor"
      strokeWidth={kind === 'table' ? 2 : 1.25}
      className="far:stroke-3"
      strokeLinecap="round"
      strokeDasharray={DASHES[kind]}
    />
  );
}

interface Props {
  wires: Wire[];
  lit?: boolean;
  className?: string;
  onPick: (wire: Wire) => void;
}

/** One layer of lines. The side panel offers the same edges to a keyboard or a screen reader. */
export const Wires = memo(function Wires({ wires, lit, className, onPick }: Props): ReactNode {
  return (
    <svg aria-hidden className={clsx('absolute size-px overflow-visible', lit && 'text-accent', className)}>
      {wires
        .filter((wire) => lit || wire.change || !wire.buried)
        .sort((a, b) => Number(a.change !== undefined) - Number(b.change !== undefined))
        .map((wire) => (
          <g
            key={wire.id}
            data-from={wire.from}
            data-to={wire.to}
            data-change={wire.change}
            className={clsx(
              'cursor-pointer hover:text-accent hover:opacity-100',
              wire.change ? !lit && changeColour(wire.change) : wire.aside && !lit && 'opacity-45',
            )}
            onClick={() => onPick(wire)}
          >
            <path d={wire.path} fill="none" stroke="transparent" strokeWidth={10} />
            <Stroke kind={wire.kind} path={wire.path} />
            <path d={wire.arrowhead} fill="currentColor" />
            {wire.change && (
              <g transform={`translate(${wire.middle.join()})`}>
                <ChangeSign change={wire.change} />
              </g>
            )}
          </g>
        ))}
    </svg>
  );
});

export function EdgeKindLabel({ kind }: Pick<Wire, 'kind'>): ReactNode {
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <svg aria-hidden width={28} height={4}>
        <Stroke kind={kind} path="M1,2H27" />
      </svg>
      {EDGE_LABELS[kind]}
    </span>
  );
}

export function Legend({ wires }: Pick<Props, 'wires'>): ReactNode {
  const kinds = EDGE_KINDS.filter((kind) => wires.some((wire) => wire.kind === kind));
  const changes = (Object.keys(LINE_CHANGES) as LineChange[]).filter((change) =>
    wires.some((wire) => wire.change === change),
  );
  return (
    <ul
      aria-label="Legend"
      className="flex min-h-7.5 flex-wrap items-center gap-x-3 rounded-md border bg-raised px-2.5 text-2xs text-muted empty:hidden"
    >
      {kinds.map((kind) => (
        <li key={kind}>
          <EdgeKindLabel kind={kind} />
        </li>
      ))}
      {changes.map((change) => (
        <li key={change}>
          <ChangeLabel change={change} />
        </li>
      ))}
    </ul>
  );
}
