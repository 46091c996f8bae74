import { ArrowDown, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { lineageHref } from '@/lib/model/addresses';
import { useTime } from '@/components/api/use-time';
import { GoneBadge } from '@/components/ui/badge';
import { described, NodeRow } from '@/components/ui/node-row';
import { formatMoment } from '@/components/wording/times';
import type { PersonalStep } from '@/lib/answers/shapes/personal';
import { roleOf } from '@/lib/model/kinds';

const VIA: Record<NonNullable<PersonalStep['via']>, string> = {
  direct: 'flows into',
  masked: 'is hashed, encrypted or masked into',
  table: 'may feed, by unknown columns',
  read: 'is read by',
};

interface Props {
  path: PersonalStep[];
  /** The title of the consumer that it ends at, of which a step has only the name. */
  endLabel?: string;
}

/** From where the data is marked to the finding, a step at a time. Each step opens in the explorer. */
export function PersonalPath({ path, endLabel }: Props): ReactNode {
  const at = useTime();
  return (
    <ol aria-label="Path">
      {path.map((step, index) => {
        const node = described(step);
        const label = (roleOf(step.kind) === 'consumer' && endLabel) || node.label;
        return (
          <li key={index}>
            {step.via && (
              <p className="flex items-center gap-2.5 px-3 py-0.5 text-2xs text-muted">
                {step.via === 'masked' ? <ShieldCheck className="text-personal" /> : <ArrowDown />}
                {VIA[step.via]}
              </p>
            )}
            <NodeRow node={{ ...node, label }} href={lineageHref(node, at)}>
              {step.gone && <GoneBadge />}
            </NodeRow>
            {step.until && (
              <p className="pr-3 pb-1 pl-9 text-2xs text-muted">Held it until {formatMoment(step.until)}</p>
            )}
          </li>
        );
      })}
    </ol>
  );
}
