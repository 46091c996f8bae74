import type { ReactNode } from 'react';
import { Badge, GoneBadge } from '@/components/ui/badge';
import { KindIcon } from '@/components/ui/kind';
import { Section } from '@/components/ui/section';
import { Remark } from '@/components/ui/statement-parts';
import { isHidden, readable } from '@/components/wording/hidden';
import type { DerivationAnswer, DerivedField } from '@/lib/answers/shapes/derivation';
import { groupBy } from '@/lib/model/multimap';
import { ColumnLink } from './column-link';
import { TransformationFacts } from './transformation';

function Field({ field, at }: { field: DerivedField; at: string | null }): ReactNode {
  const { dataset, kind, gone, cycle, transformations, unknown_from: unknown } = field;
  return (
    <li className="space-y-3 px-3 py-1.5 text-xs has-[dl]:pt-2 has-[dl]:pb-3">
      <h3 className="flex break-after-avoid flex-wrap items-center gap-x-1.5 not-last:mb-1.5">
        <span className="flex min-w-0 gap-1.5">
          {!isHidden(dataset) && (
            <span className="flex h-6 items-center">
              <KindIcon kind={kind} />
            </span>
          )}
          <ColumnLink of={field} at={at} />
        </span>
        {gone && <GoneBadge />}
        {cycle && <Badge>On a cycle</Badge>}
      </h3>
      {transformations.map((each) => (
        <div key={each.process.name} className="border-l pl-3 sm:ml-1.5">
          <TransformationFacts of={each} among={transformations} at={at} />
        </div>
      ))}
      {unknown.length > 0 && (
        <Remark tone="warn">
          It may {transformations.length > 0 && 'also'} come from{' '}
          <span className="font-mono">{unknown.map(({ name }) => readable(name)).join(', ')}</span>, by
          columns that are unknown.
        </Remark>
      )}
    </li>
  );
}

/** From the source fields to the column itself. */
export function Stages({
  answer: { columns, total },
  at,
}: {
  answer: DerivationAnswer;
  at: string | null;
}): ReactNode {
  const titleOf = (stage: number): string => {
    if (stage > 0) return `Stage ${stage} of ${total.stages}`;
    return total.stages === 0 ? 'The column itself' : 'Source fields';
  };
  return [...groupBy(columns, ({ stage }) => stage)].map(([stage, fields]) => (
    <Section
      key={stage}
      title={titleOf(stage)}
      count={stage === 0 && total.sources > 0 ? total.sources : undefined}
    >
      <ul className="divide-y print:*:break-inside-avoid">
        {fields.map((field) => (
          <Field key={`${field.dataset} ${field.column}`} field={field} at={at} />
        ))}
      </ul>
    </Section>
  ));
}
