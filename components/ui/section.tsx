import { type ReactNode, useId } from 'react';
import { formatCount } from '@/lib/model/wording';

interface Props {
  title: string;
  count?: number;
  action?: ReactNode;
  /** Without the box, for children that have their own. */
  bare?: boolean;
  children: ReactNode;
}

const BOX = 'overflow-hidden rounded-lg border bg-raised shadow-card print:shadow-none';

/** A titled box of rows. */
export function Section({ title, count, action, bare, children }: Props): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0">
      <div className="mb-1.5 flex h-7 break-after-avoid items-center gap-2">
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        {count !== undefined && <span className="text-muted tabular-nums">{formatCount(count)}</span>}
        <div className="ml-auto">{action}</div>
      </div>
      <div className={bare ? 'space-y-2' : BOX}>{children}</div>
    </section>
  );
}
