import clsx from 'clsx';
import { TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ClassChips } from '@/components/marks/personal-marks';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { Ago } from '@/components/ui/ago';
import { Badge } from '@/components/ui/badge';
import { described, NodeSummary } from '@/components/ui/node-row';
import { Prose } from '@/components/ui/prose';
import { CHOICES, type DecisionRow } from '@/lib/answers/shapes/stewards';
import { lineageHref } from '@/lib/model/addresses';
import { Decide } from './decide';
import { VERDICT_LABELS } from './verdicts';

export function ColumnLink({ dataset, column }: { dataset: string; column: string | null }): ReactNode {
  const node = described({ dataset, column, kind: 'table' });
  return (
    <Link
      href={lineageHref(node, usePersonalView().at)}
      prefetch={false}
      className="flex min-w-0 flex-1 items-center gap-2.5 hover:text-accent"
    >
      <NodeSummary node={node} />
    </Link>
  );
}

interface Props {
  showsChanges?: boolean;
  onDone: () => void;
}

function Row({ row, showsChanges, onDone }: Props & { row: DecisionRow }): ReactNode {
  const { state, classes } = row;
  const { name } = described({ ...row, kind: 'table' });
  const verdict = CHOICES.find((choice) => choice === row.verdict);
  const trigger = (
    <button aria-label={`${state === 'due' ? 'Review' : 'Change'} ${name}`} className="control">
      {state === 'due' ? 'Review' : 'Change'}
    </button>
  );
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-1 px-3 py-2 text-xs leading-5">
      <div className="flex w-full md:w-72">
        <ColumnLink {...row} />
      </div>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className={clsx('font-medium', state === 'ended' && 'text-muted')}>
            {VERDICT_LABELS[row.verdict]}
          </span>
          {classes.length > 0 && <ClassChips classes={classes} />}
          {state === 'due' && !showsChanges && <Badge tone="warn">Due for review</Badge>}
          {state === 'ended' && row.verdict !== 'withdraw' && row.text !== '' && (
            <Badge>No longer stands</Badge>
          )}
          <span className="text-muted">
            {row.by}, <Ago time={row.decided_at} />
          </span>
        </div>
        <p className="whitespace-pre-line text-muted">{row.text || 'Taken back.'}</p>
        {showsChanges &&
          row.changes.map((change) => (
            <p key={change} className="flex gap-1.5">
              <TriangleAlert className="mt-0.75 text-warn" />
              <span>
                <Prose>{change}</Prose>
              </span>
            </p>
          ))}
      </div>
      {verdict && state !== 'ended' && (
        <Decide columns={[name]} verdict={verdict} classes={classes} trigger={trigger} onDone={onDone} />
      )}
    </li>
  );
}

export function DecisionRows({ rows, ...props }: Props & { rows: DecisionRow[] }): ReactNode {
  return (
    <ul className="divide-y">
      {rows.map((row) => (
        <Row key={[row.decided_at, row.dataset, row.column, row.verdict].join()} row={row} {...props} />
      ))}
    </ul>
  );
}
