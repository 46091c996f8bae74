import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { NodeLink } from '@/components/ui/node-link';
import { Rows } from '@/components/ui/rows';
import { OnlyDeletes, Remark, SqlTexts, Treatments } from '@/components/ui/statement-parts';
import { VALUE_TRANSFORMS } from '@/lib/model/kinds';
import { PanelList, STEPS_IN_PANEL } from './parts';

/** How a column or metric is made, by each process that writes it. */
export function ColumnExpression({ name, at }: { name: string; at: string | null }): ReactNode {
  const answer = useAnswer('expression', { node: name, at });
  return (
    <PanelList title="Made by">
      <Awaited answer={answer}>
        {({ transformations }) => (
          <Rows items={transformations} first={3} empty="Nothing on record." className="">
            {({ process, inputs, sql }) => (
              <div className="space-y-1.5 px-3 pb-2 text-xs">
                <div className="flex flex-wrap items-center gap-x-1.5">
                  <NodeLink node={process} at={at} />
                  <Treatments
                    transforms={VALUE_TRANSFORMS.filter((each) =>
                      inputs.some(({ transforms }) => transforms.includes(each)),
                    )}
                    opaque={inputs.some(({ opaque }) => opaque)}
                  />
                </div>
                <SqlTexts sql={sql} first={STEPS_IN_PANEL} />
                {sql.length === 0 &&
                  (inputs.length === 0 ? (
                    <OnlyDeletes />
                  ) : (
                    <Remark tone="info">No SQL is on record for its runs.</Remark>
                  ))}
                {inputs.some(({ disagreement }) => disagreement) && (
                  <Remark tone="info">
                    Unity Catalog and the SQL list different sources. Each edge below says how.
                  </Remark>
                )}
              </div>
            )}
          </Rows>
        )}
      </Awaited>
    </PanelList>
  );
}
