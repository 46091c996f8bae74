import clsx from 'clsx';
import { Info, Lock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Expression, RemovedLiterals } from '@/components/ui/expression';
import { Rows } from '@/components/ui/rows';
import { disagreementInWords, TREATMENTS } from '@/components/wording/origins';
import { formatMoment } from '@/components/wording/times';
import type { Disagreement, SqlText } from '@/lib/answers/shapes/sql';
import type { Transform } from '@/lib/model/kinds';

const ICONS = { info: Info, warn: TriangleAlert, hidden: Lock };

export function Remark({ tone, children }: { tone: keyof typeof ICONS; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <p className={clsx('flex gap-1.5 text-xs leading-5', tone === 'warn' ? 'text-warn' : 'text-muted')}>
      <Icon className="mt-0.75" />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </p>
  );
}

export function Treatments({ transforms, opaque }: { transforms: Transform[]; opaque?: boolean }): ReactNode {
  return [...transforms, ...(opaque ? (['opaque'] as const) : [])].map((treatment) => (
    <Badge key={treatment} title={TREATMENTS[treatment]}>
      {treatment}
    </Badge>
  ));
}

export function Disagrees({ disagreement }: { disagreement: Disagreement | null }): ReactNode {
  return (
    disagreement && (
      <Remark tone={disagreement.uses.length > 0 ? 'info' : 'warn'}>
        {disagreementInWords(disagreement)}
      </Remark>
    )
  );
}

const WITHHELD = {
  hidden: 'The SQL is withheld, since it names a dataset that you may not see.',
  unresolved: 'The SQL is shown only to admins, since part of it could not be resolved.',
};

export function Withheld({ reason }: { reason: keyof typeof WITHHELD }): ReactNode {
  return <Remark tone="hidden">{WITHHELD[reason]}</Remark>;
}

export function OnlyDeletes(): ReactNode {
  return <Remark tone="info">It only deletes rows, and writes no value.</Remark>;
}

function Steps({ text: { withheld, steps, gaps }, first }: { text: SqlText; first?: number }): ReactNode {
  if (withheld) return <Withheld reason={withheld} />;
  return (
    <>
      {steps.length === 0 ? (
        <Remark tone="info">
          It is passed on by <code className="font-mono">*</code>, with no expression of its own.
        </Remark>
      ) : (
        <Rows items={steps} first={first} empty={null} className="space-y-1.5">
          {({ name, within, expression, marked }) => (
            <div className="break-inside-avoid">
              <p className="font-mono text-2xs leading-5 wrap-anywhere text-muted">
                {within !== null && `${within} › `}
                <span className="font-medium text-ink">{name}</span>
              </p>
              <Expression marked={marked}>{expression}</Expression>
            </div>
          )}
        </Rows>
      )}
      {gaps.map((gap) => (
        <Remark key={gap} tone="warn">
          {gap}
        </Remark>
      ))}
    </>
  );
}

/** A column's expression through each CTE, in each statement that writes it. `first` is how many steps show at first. */
export function SqlTexts({ sql, first }: { sql: SqlText[]; first?: number }): ReactNode {
  return (
    sql.length > 0 && (
      <div role="group" aria-label="Expression" className="min-w-0 space-y-1.5">
        {sql.map((text, index) => (
          <div key={index} className="space-y-1.5">
            {sql.length > 1 && (
              <p className="text-2xs font-medium text-muted">
                Statement {index + 1} of {sql.length}, since {formatMoment(text.since)}
                {text.last_run !== null && `, last run ${formatMoment(text.last_run)}`}
              </p>
            )}
            <Steps text={text} first={first} />
          </div>
        ))}
        <RemovedLiterals
          expressions={sql.flatMap(({ origin, steps }) =>
            origin === 'sql' ? steps.map((step) => step.expression) : [],
          )}
        />
      </div>
    )
  );
}
