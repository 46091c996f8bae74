import type { ReactNode } from 'react';
import { systemOf } from '@/lib/model/systems';

/** The system that a name belongs to; nothing for Databricks' own. */
export function SystemBadge({ name }: { name: string }): ReactNode {
  const system = systemOf(name);
  return (
    system && (
      <span className="max-w-24 shrink-0 truncate rounded-sm px-1 font-sans text-2xs leading-3.5 font-medium text-muted ring-1 ring-line-strong ring-inset">
        {system}
      </span>
    )
  );
}
