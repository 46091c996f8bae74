import { Lock } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { isHidden } from '@/components/wording/hidden';
import type { TraceNode } from '@/lib/answers/shapes/trace';
import { roleOf } from '@/lib/model/kinds';
import { formatName, isPath, placeOf } from '@/lib/model/names';
import { withoutScheme } from '@/lib/model/systems';
import { ExplainsHidden } from './hidden';
import { hiddenLabel, type Kind, KindIcon, kindLabel } from './kind';
import { Label } from './name';
import { SystemBadge } from './system-badge';

export interface Described {
  name: string;
  label: string;
  kind: Kind;
  place?: string;
}

export function described({
  dataset,
  column,
  kind,
}: Pick<TraceNode, 'dataset' | 'column' | 'kind'>): Described {
  const name = formatName(dataset, column);
  if (column === null) return { name, label: placeOf(dataset).label, kind };
  return { name, label: column, place: dataset, kind: 'column' };
}

/** The second line under a label: where a dataset lives, or what a process is. */
export function whereabouts({ name, kind, place }: Described): string {
  if (kind === 'column') return place ?? '';
  if (roleOf(kind) !== 'dataset') return [kindLabel(kind), place].filter(Boolean).join(' · ');
  return place ?? name.slice(0, -placeOf(name).label.length - 1);
}

/** That line, led by the node's system in place of its scheme. A path is no use without its own. */
export function Whereabouts({ node }: { node: Described }): ReactNode {
  const text = whereabouts(node);
  return (
    <span className="flex min-w-0 flex-1 items-center gap-1.5">
      <SystemBadge name={node.name} />
      <Label kind={node.kind} whole={text} className="flex-1 text-2xs text-muted">
        {isPath(text) ? text : withoutScheme(text)}
      </Label>
    </span>
  );
}

/** How a screen reader names it. */
export function spokenName({ name, kind }: Described): string {
  return isHidden(name) ? hiddenLabel(kind) : name;
}

/** Set as ordinary text, so that it does not pass for a name. */
export function HiddenSummary({ kind }: Pick<Described, 'kind'>): ReactNode {
  return (
    <>
      <Lock className="text-muted" />
      <span className="min-w-0 flex-1 text-left text-muted *:block *:truncate">
        <span className="text-xs leading-4.5 font-medium">{hiddenLabel(kind)}</span>
        <span className="text-2xs">No access</span>
      </span>
    </>
  );
}

/** An icon, a label and its whereabouts, then whatever the caller adds at the right. */
export function NodeSummary({ node, children }: { node: Described; children?: ReactNode }): ReactNode {
  return (
    <>
      {isHidden(node.name) ? (
        <HiddenSummary kind={node.kind} />
      ) : (
        <>
          <KindIcon kind={node.kind} />
          <span className="min-w-0 flex-1 text-left">
            <Label kind={node.kind} whole={node.name} className="text-xs leading-4.5 font-medium">
              {node.label}
            </Label>
            <Whereabouts node={node} />
          </span>
        </>
      )}
      {children && (
        <span className="flex shrink-0 items-center gap-2 text-xs text-muted tabular-nums">{children}</span>
      )}
    </>
  );
}

export function NodeRow({
  node,
  href,
  children,
}: {
  node: Described;
  href: string;
  children?: ReactNode;
}): ReactNode {
  const row = 'flex w-full items-center gap-2.5 px-3 py-1.5 hover:bg-hover';
  const summary = <NodeSummary node={node}>{children}</NodeSummary>;
  return isHidden(node.name) ? (
    <ExplainsHidden>
      <button className={row}>{summary}</button>
    </ExplainsHidden>
  ) : (
    <Link href={href} prefetch={false} className={row}>
      {summary}
    </Link>
  );
}
