import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';

interface Props {
  icon: LucideIcon;
  /** The name that the page is about, and where its lineage is. */
  name: string;
  href: string;
  children: ReactNode;
}

export function RootHeading({ icon: Icon, name, href, children }: Props): ReactNode {
  return (
    <div className="flex min-w-0 grow basis-72 items-center gap-3">
      <span className="grid size-10 shrink-0 place-items-center rounded-lg border bg-sunken print:hidden">
        <Icon className="size-5 text-muted" />
      </span>
      <div className="min-w-0 wrap-anywhere">
        <h1 className="text-lg leading-6 font-semibold">{children}</h1>
        <Link href={href} prefetch={false} className="font-mono text-xs leading-6 text-muted hover:underline">
          {name}
        </Link>
      </div>
    </div>
  );
}
