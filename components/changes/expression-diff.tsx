import { type ReactNode, useMemo } from 'react';
import { Expression, RemovedLiterals } from '@/components/ui/expression';
import { Withheld } from '@/components/ui/statement-parts';
import type { ExpressionChange } from '@/lib/answers/shapes/changes';
import type { SqlStep } from '@/lib/answers/shapes/sql';
import { changedRanges } from './changed-ranges';

const SIDES = [
  { side: 'before', label: 'Before', as: 'del' },
  { side: 'after', label: 'After', as: 'ins' },
] as const;

const textsOf = (steps: SqlStep[]): string[] => steps.map(({ expression }) => expression);

/** The old and the new expression of a column, with what differs picked out. */
export function ExpressionDiff({ change }: { change: ExpressionChange }): ReactNode {
  const { before, after, withheld } = change;
  const ranges = useMemo(() => changedRanges(textsOf(before), textsOf(after)), [before, after]);
  if (withheld) return <Withheld reason={withheld} />;
  return (
    <div className="space-y-1 text-xs leading-5">
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1">
        {SIDES.map(({ side, label, as }) => (
          <div key={side} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="space-y-1 text-ink">
              {change[side].map(({ name, within, expression }, step) => (
                <div key={step}>
                  {within !== null && (
                    <p className="font-mono text-2xs leading-5 wrap-anywhere text-muted">
                      {within} › {name}
                    </p>
                  )}
                  <Expression changed={{ as, ranges: ranges[side][step] }}>{expression}</Expression>
                </div>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <RemovedLiterals expressions={textsOf([...before, ...after])} />
    </div>
  );
}
