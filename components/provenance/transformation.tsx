import type { ReactNode } from 'react';
import { Facts } from '@/components/ui/facts';
import { NodeLink } from '@/components/ui/node-link';
import { Rows } from '@/components/ui/rows';
import { Disagrees, OnlyDeletes, Remark, SqlTexts, Treatments } from '@/components/ui/statement-parts';
import { originsInWords } from '@/components/wording/origins';
import { formatMoment } from '@/components/wording/times';
import type { ColumnRef, Transformation } from '@/lib/answers/shapes/derivation';
import { formatName } from '@/lib/model/names';
import { ColumnLink } from './column-link';

interface Props {
  of: Transformation;
  /** All that make the column. */
  among: Transformation[];
  at: string | null;
}

const nameOf = ({ dataset, column }: ColumnRef): string => formatName(dataset, column);

function Marked({ of, at, children }: { of: ColumnRef; at: string | null; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-1.5">
      <ColumnLink of={of} at={at} />
      {children}
    </div>
  );
}

/** A process may write a column by several statements, of which only some have their text on record. */
function lacksSql({ origins, disagreement }: Transformation['inputs'][number]): boolean {
  return origins.length > 0 && !disagreement && !origins.includes('sql') && !origins.includes('code');
}

function NoSql({ of: { origins, inputs }, among }: Omit<Props, 'at'>): ReactNode {
  if (origins.length === 0) return <Remark tone="hidden">Shown only to those who see this column.</Remark>;
  if (inputs.length === 0) return <OnlyDeletes />;
  const code = among.filter(({ sql }) => sql.some(({ origin }) => origin === 'code'));
  const explained = new Set(code.flatMap((other) => other.inputs.map(nameOf)));
  if (inputs.every((input) => explained.has(nameOf(input))))
    return (
      <Remark tone="info">No SQL is on record for its runs. The code above has these inputs too.</Remark>
    );
  return <Remark tone="warn">No SQL is on record for this hop, so its expression is unknown.</Remark>;
}

/** What one process does to make a column. */
export function TransformationFacts({ of, among, at }: Props): ReactNode {
  const { process, origins, since, inputs, rows_of: rowsOf, sql, uses } = of;
  return (
    <Facts
      facts={{
        'Made by': (
          <div className="-my-0.5 flex flex-wrap items-center gap-x-3">
            <NodeLink node={process} at={at} />
            <span className="text-muted">
              {origins.length > 0 && `Origin: ${originsInWords(origins)}. `}
              {/* Several statements have their own dates, and a job may have gone back to an old one. */}
              {sql.length <= 1 && `Unchanged since ${formatMoment(since)}.`}
            </span>
          </div>
        ),
        From: inputs.length > 0 && (
          <Rows items={inputs} empty={null} className="-my-0.5">
            {(input) => (
              <>
                <Marked of={input} at={at}>
                  <Treatments transforms={input.transforms} opaque={input.opaque} />
                  {sql.length > 0 && lacksSql(input) && (
                    <span className="text-warn">by a statement whose SQL is not on record</span>
                  )}
                </Marked>
                <Disagrees disagreement={input.disagreement} />
              </>
            )}
          </Rows>
        ),
        'Rows of': rowsOf.length > 0 && (
          <Rows items={rowsOf} empty={null} className="-my-0.5">
            {(dataset) => <NodeLink node={dataset} at={at} />}
          </Rows>
        ),
        Expression: sql.length > 0 ? <SqlTexts sql={sql} /> : <NoSql of={of} among={among} />,
        'Join and filter': uses.length > 0 && (
          <Rows items={uses} empty={null} className="-my-0.5">
            {(used) => (
              <Marked of={used} at={at}>
                <Treatments transforms={used.uses} />
              </Marked>
            )}
          </Rows>
        ),
      }}
    />
  );
}
