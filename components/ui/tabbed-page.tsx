import Link from 'next/link';
import type { ComponentType, ReactNode } from 'react';
import { PageTitle } from './page-title';

/** `name` is the `tab` of the URL. */
export interface PageTab {
  name: string;
  label: string;
  Tab: ComponentType;
}

interface Props {
  title: string;
  tabs: PageTab[];
  /** The first tab stands in for an unknown one. */
  current: string;
  hrefOf: (tab: string) => string;
  /** Controls that all tabs share. */
  children?: ReactNode;
}

/** A page's title and tabs, and under them the tab that is open. */
export function TabbedPage({ title, tabs, current, hrefOf, children }: Props): ReactNode {
  const shown = tabs.find(({ name }) => name === current) ?? tabs[0];
  return (
    <>
      <PageTitle>{shown === tabs[0] ? title : `${shown.label} · ${title}`}</PageTitle>
      <div className="flex shrink-0 flex-wrap items-center gap-x-2 border-b px-4 sm:gap-x-4 print:hidden">
        <h1 className="leading-11 font-semibold">{title}</h1>
        <nav aria-label={title} className="flex grow max-sm:order-last max-sm:-ml-2.5 max-sm:basis-full">
          {tabs.map(({ name, label }) => (
            <Link
              key={name}
              href={hrefOf(name)}
              prefetch={false}
              aria-current={name === shown.name ? 'page' : undefined}
              className="px-2.5 leading-11 font-medium whitespace-nowrap text-muted hover:text-ink aria-[current]:text-ink aria-[current]:shadow-[0_-2px_inset_var(--accent)]"
            >
              {label}
            </Link>
          ))}
        </nav>
        {children && (
          <div className="flex min-w-0 justify-end gap-2 py-2 max-sm:flex-1 sm:flex-wrap">{children}</div>
        )}
      </div>
      <shown.Tab />
    </>
  );
}
