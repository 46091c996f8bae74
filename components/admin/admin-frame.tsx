import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/use-me';
import { Awaited } from '@/components/states/awaited';
import { PageTitle } from '@/components/ui/page-title';
import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { may } from '@/lib/model/rights';

const PAGES = {
  audit: {
    title: 'Audit log',
    about: 'Who viewed personal data, exported or changed something, or was refused.',
  },
  tokens: { title: 'Tokens', about: 'How commands, CI jobs and OpenLineage producers sign in.' },
};
type Page = keyof typeof PAGES;

interface Props {
  page: Page;
  /** Left out for someone who may not use the page. */
  controls: ReactNode;
  children: ReactNode;
}

export function AdminFrame({ page, controls, children }: Props): ReactNode {
  const me = useMe();
  const { title, about } = PAGES[page];
  const open = (Object.keys(PAGES) as Page[]).filter(
    (each) => me.data && may(me.data, OPERATIONS[each].needs),
  );
  return (
    <div className="mx-auto flex w-full max-w-6xl grow flex-col gap-4 px-4 py-6 md:px-8 md:py-8">
      <PageTitle>{title}</PageTitle>
      <div className="flex flex-wrap items-center gap-2">
        <div className="grow">
          <h1 className="text-lg leading-6 font-semibold">{title}</h1>
          <p className="text-xs leading-5 text-muted">{about}</p>
        </div>
        {open.length > 1 && (
          <nav aria-label="Administration" className="flex rounded-lg bg-hover p-0.5 text-xs font-medium">
            {open.map((each) => (
              <Link
                key={each}
                href={`/admin/${each}`}
                prefetch={false}
                aria-current={each === page ? 'page' : undefined}
                className={clsx(
                  'rounded-md px-2.5 py-1',
                  each === page ? 'bg-raised shadow-card' : 'text-muted hover:text-ink',
                )}
              >
                {PAGES[each].title}
              </Link>
            ))}
          </nav>
        )}
      </div>
      <Awaited answer={me}>
        {() => (
          <>
            {open.includes(page) && <div className="flex flex-wrap items-center gap-2">{controls}</div>}
            {children}
          </>
        )}
      </Awaited>
    </div>
  );
}
