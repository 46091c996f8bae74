import { useIsFetching } from '@tanstack/react-query';
import clsx from 'clsx';
import { SunMoon } from 'lucide-react';
import { useTheme } from 'next-themes';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import { AlertCount } from '@/components/operations/alerts/alert-count';
import { Palette } from '@/components/search/palette';
import { Ago } from '@/components/ui/ago';
import { Badge } from '@/components/ui/badge';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { PAGES } from '@/components/ui/pages';
import { withQuery } from '@/lib/model/addresses';
import { UserMenu } from './user-menu';

const THEMES = [
  ['system', 'Match the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function TopBar({ children }: { children: ReactNode }): ReactNode {
  const path = usePathname();
  const at = useTime();
  const { theme, setTheme } = useTheme();
  const { data: overview, isRefetchError } = useAnswer('overview', {});
  return (
    <header className="relative flex h-11 shrink-0 items-center gap-2 border-b px-2.5 max-sm:gap-1 print:hidden">
      {children}
      <Link
        href={withQuery('/', { at })}
        prefetch={false}
        aria-label="Headwater"
        className="flex shrink-0 items-center gap-2 font-semibold xl:mr-3"
      >
        <img src="/icon.svg" alt="" className="size-5" />
        <span className="max-lg:hidden">Headwater</span>
      </Link>
      <nav aria-label="Pages" className="flex gap-0.5 max-[59rem]:hidden">
        {PAGES.map(([href, label]) => (
          <Link
            key={href}
            href={withQuery(href, { at })}
            prefetch={false}
            aria-current={path === href ? 'page' : undefined}
            className="rounded-md px-1.5 py-1 font-medium whitespace-nowrap xl:px-2 text-muted hover:text-ink aria-[current]:bg-hover aria-[current]:text-ink"
          >
            {label}
          </Link>
        ))}
      </nav>
      <div className="ml-auto flex items-center gap-3 text-xs text-muted max-sm:gap-1.5">
        {isRefetchError && (
          <Badge tone="warn" title="The server does not answer, so this page may be out of date">
            Not updating
          </Badge>
        )}
        {overview?.sample && (
          <Badge tone="accent" title="An invented lakehouse, for trying Headwater">
            Sample data
          </Badge>
        )}
        {overview?.data.newest_event && (
          <span
            className={clsx('whitespace-nowrap', overview.sample ? 'max-[85rem]:hidden' : 'max-xl:hidden')}
          >
            Newest lineage <Ago time={overview.data.newest_event} />
          </span>
        )}
        <AlertCount />
        <Palette />
      </div>
      <Menu
        trigger={
          <button className="control-icon" aria-label="Theme" title="Theme">
            <SunMoon className="size-4" />
          </button>
        }
      >
        <MenuChoices value={theme} choices={THEMES} onChange={setTheme} />
      </Menu>
      <UserMenu />
      <Progress />
    </header>
  );
}

/** Appears only when work outlasts a blink. */
function Progress(): ReactNode {
  const busy = useIsFetching({ predicate: ({ state }) => state.data === undefined }) > 0;
  return (
    <div
      className={clsx(
        'absolute -bottom-px left-0 z-40 h-0.5 bg-accent',
        busy ? 'w-11/12 transition-[width] delay-200 duration-[8s] ease-[cubic-bezier(0,0.8,0.2,1)]' : 'w-0',
      )}
    />
  );
}
