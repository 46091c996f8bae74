import { ChevronRight, CircleX, Info, Lock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { DeclareLink } from '@/components/ui/declare-link';
import { ExplainsHidden } from '@/components/ui/hidden';
import { Prose } from '@/components/ui/prose';
import { isHidden, readable } from '@/components/wording/hidden';
import type { Gap } from '@/lib/answers/shapes/common';
import { formatCount } from '@/lib/model/wording';

function GapIcon({ kind }: Pick<Gap, 'kind'>): ReactNode {
  if (kind === 'source_failing') return <CircleX className="mt-0.75 text-bad" />;
  if (kind === 'hidden') return <Lock className="mt-0.75" />;
  if (kind === 'depth_limit' || kind === 'gone' || kind === 'struct_field' || kind === 'cycle')
    return <Info className="mt-0.75" />;
  return <TriangleAlert className="mt-0.75 text-warn" />;
}

function GapText({ gap: { kind, message, examples = [], count = 0 } }: { gap: Gap }): ReactNode {
  if (kind === 'hidden')
    return (
      <>
        {message}{' '}
        <ExplainsHidden>
          <button className="text-link print:hidden">Why?</button>
        </ExplainsHidden>
      </>
    );
  if (examples.length === 0) return <Prose>{message}</Prose>;
  return (
    <details className="group">
      <summary className="list-none hover:text-ink">
        <Prose>{message}</Prose>
        <ChevronRight className="ml-0.5 inline align-[-3px] group-open:rotate-90 print:hidden" />
      </summary>
      <ul className="my-1 border-l pl-3 font-mono text-2xs leading-5">
        {examples.map(({ source, target }, index) => (
          <li key={index}>
            {[source, target]
              .filter((name) => name !== null)
              .map(readable)
              .join(' → ')}
            {kind === 'table_only' && source && target && ![source, target].some(isHidden) && (
              <DeclareLink
                source={source}
                target={target}
                className="text-link ml-2 inline-block py-0.5 font-sans print:hidden"
              >
                Declare its columns
              </DeclareLink>
            )}
          </li>
        ))}
        {count > examples.length && (
          <li className="font-sans">and {formatCount(count - examples.length)} more</li>
        )}
      </ul>
    </details>
  );
}

/** What an answer could not see. */
export function Gaps({ gaps }: { gaps: Gap[] }): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <ul aria-label="Gaps" className="text-xs leading-5 text-muted">
      {gaps.map((gap) => (
        <li key={gap.message} className="flex gap-2">
          <GapIcon kind={gap.kind} />
          <div className="min-w-0 wrap-anywhere">
            <GapText gap={gap} />
          </div>
        </li>
      ))}
    </ul>
  );
}
