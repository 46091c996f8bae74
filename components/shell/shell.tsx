'use client';

import { PanelLeft } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { useLiveAnswers } from '@/components/api/use-live-answers';
import { CatalogTree } from '@/components/catalog/catalog-tree';
import { useWideScreen } from '@/components/ui/use-wide-screen';
import { PastBar } from './past-bar';
import { TopBar } from './top-bar';
import { useSteadyAddress } from './use-steady-address';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const path = usePathname();
  const inBrowser = useSyncExternalStore(
    () => () => {},
    () => true,
    () => false,
  );
  if (path === '/sign-in') return children;
  // The server has no answers to draw, and the content security policy allows no `style` attribute in its HTML.
  return inBrowser && <Frame path={path}>{children}</Frame>;
}

function Frame({ path, children }: { path: string; children: ReactNode }): ReactNode {
  useLiveAnswers();
  useSteadyAddress();
  const wide = useWideScreen();
  const node = useSearchParams().get('node');
  const [chosen, setChosen] = useState<boolean>();
  // Until someone chooses, the catalog gives way to the graph.
  const catalogOpen =
    chosen ?? (wide && !path.startsWith('/personal') && !(['/explore', '/impact'].includes(path) && node));

  return (
    <div className="flex h-dvh flex-col print:block print:h-auto">
      <a href="#main" className="control absolute top-2 left-2 z-50 not-focus:sr-only">
        Skip to the content
      </a>
      <TopBar>
        <button
          className="control-icon"
          aria-label="Catalog"
          title="Show or hide the catalog"
          aria-expanded={catalogOpen}
          onClick={() => setChosen(!catalogOpen)}
        >
          <PanelLeft className="size-4" />
        </button>
      </TopBar>
      <PastBar path={path} />
      <div className="relative flex min-h-0 flex-1 print:block">
        {catalogOpen && (
          <nav
            aria-label="Catalog"
            className="z-40 w-64 shrink-0 overflow-y-auto border-r bg-sunken p-2 max-md:absolute max-md:inset-0 max-md:w-full print:hidden"
          >
            <CatalogTree
              current={path === '/process' ? null : node}
              onOpen={() => wide || setChosen(undefined)}
            />
          </nav>
        )}
        <main
          id="main"
          tabIndex={-1}
          className="relative flex min-w-0 flex-1 flex-col overflow-y-auto outline-none print:block print:overflow-visible"
        >
          {children}
        </main>
      </div>
    </div>
  );
}
