import { Crosshair } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { type Kind, KindIcon, kindLabel } from '@/components/ui/kind';
import { QuestionLinks } from '@/components/ui/question-links';
import { SystemBadge } from '@/components/ui/system-badge';
import { OpenInDatabricks } from '@/components/ui/workspace-link';
import type { View } from '@/components/view/use-view';
import type { Named } from '@/lib/model/addresses';
import { formatCount } from '@/lib/model/wording';

export interface NodePanelProps {
  view: View;
  name: string;
}

export const PANEL_ROW = 'flex w-full items-center gap-2.5 px-3 py-1.5 hover:bg-hover';

/** How many steps of an expression show before "Show more". */
export const STEPS_IN_PANEL = 8;

export function PanelHead({
  kind,
  name,
  badge,
  children,
}: {
  kind: Kind;
  name: string;
  badge?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="space-y-3 p-4">
      <p className="flex items-center gap-1.5 text-xs text-muted">
        <KindIcon kind={kind} /> {kindLabel(kind)} <SystemBadge name={name} /> {badge}
      </p>
      {children}
    </div>
  );
}

interface ActionProps {
  node: Named;
  at: string | null;
  onTrace: (() => void) | undefined;
  details: string;
  url: string | null;
}

export function PanelActions({ node, at, onTrace, details, url }: ActionProps): ReactNode {
  return (
    <div className="flex flex-wrap gap-1.5">
      {onTrace && (
        <button className="control control-primary px-2" onClick={onTrace}>
          <Crosshair /> Trace from here
        </button>
      )}
      <Link href={details} prefetch={false} className="control px-2">
        Details
      </Link>
      <OpenInDatabricks url={url} />
      <div className="flex w-full flex-wrap gap-1.5 *:gap-1 *:px-1.5 empty:hidden">
        <QuestionLinks node={node} at={at} />
      </div>
    </div>
  );
}

export function PanelList({
  title,
  count,
  children,
}: {
  title: string;
  count?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="border-t px-1 py-2">
      <h3 className="px-3 py-1 text-xs font-semibold">
        {title}{' '}
        {count !== undefined && <span className="ml-1 font-normal text-muted">{formatCount(count)}</span>}
      </h3>
      {children}
    </section>
  );
}
