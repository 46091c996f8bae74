import type { ReactElement, ReactNode } from 'react';
import { type Me, useMe } from '@/components/api/use-me';
import { Popover } from '@/components/ui/popover';
import { Prose } from '@/components/ui/prose';

/** Who decides what this viewer sees, and what to ask of them. */
export function howToGetAccess({ proof }: Me): string {
  if (proof === 'databricks' || proof === 'apps')
    return 'You see what Databricks shows you: `BROWSE` on a catalog shows its tables within five minutes. A Headwater admin grants paths and outside systems.';
  if (proof === 'token')
    return 'You see what your token was issued for. A Headwater admin can issue a wider one.';
  return 'You see what is granted to you and your groups. A Headwater admin can grant more.';
}

export function WhyHidden(): ReactNode {
  const me = useMe().data;
  // Only a link from someone else brings a placeholder here.
  if (me?.sees_everything)
    return (
      <p className="text-xs leading-5 text-muted">
        Whoever made this link may not see what they selected. You may, so this page shows it under its name.
      </p>
    );
  return (
    <div className="space-y-2 text-xs leading-5 text-muted">
      <p>
        You may not see its name or details. It keeps its place, so that the lineage and the counts are whole.
        A job or dashboard can be hidden because it uses a dataset that is.
      </p>
      <p>
        {me && <Prose>{howToGetAccess(me)}</Prose>} Send an admin this page’s link, and they will see what it
        is.
      </p>
    </div>
  );
}

/** Makes a button explain a placeholder, where a link would lead nowhere. */
export function ExplainsHidden({ children }: { children: ReactElement }): ReactNode {
  return (
    <Popover trigger={children} label="Why this is hidden" className="w-80 space-y-1 p-3">
      <p className="text-sm font-semibold text-ink">Hidden from you</p>
      <WhyHidden />
    </Popover>
  );
}
