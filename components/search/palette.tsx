import * as Dialog from '@radix-ui/react-dialog';
import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { ALL_PAGES } from '@/components/ui/pages';
import { SearchBox } from './search-box';

const KEYS = [
  ['↑↓', 'Move'],
  ['Enter', 'Open'],
  ['Esc', 'Close'],
];

/** Questions that have an answer here, to show that the palette takes them. */
function examplesAbout([first, second = first]: { label: string }[]): string[] {
  if (!first) return [];
  return [
    `What feeds ${first.label}?`,
    `What breaks if I drop ${second.label}?`,
    'What changed since yesterday?',
  ];
}

function Key({ children }: { children: string }): ReactNode {
  return <kbd className="rounded border px-1 font-sans text-2xs">{children}</kbd>;
}

/** The search button, and the dialog that it or Cmd/Ctrl+K opens. */
export function Palette(): ReactNode {
  const [open, setOpen] = useState(false);
  const isMac = useSyncExternalStore(
    () => () => {},
    () => navigator.userAgent.includes('Mac'),
    () => false,
  );
  const busiest = useAnswer('overview', {}).data?.busiest;

  useEffect(() => {
    const toggle = (event: KeyboardEvent): void => {
      if (!(event.metaKey || event.ctrlKey) || event.key.toLowerCase() !== 'k') return;
      event.preventDefault();
      setOpen((wasOpen) => !wasOpen);
    };
    addEventListener('keydown', toggle);
    return () => removeEventListener('keydown', toggle);
  }, []);

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger
        aria-keyshortcuts="Control+K Meta+K"
        className="control justify-start font-normal text-muted xl:w-40 xl:pr-1 2xl:w-56"
      >
        <Search />
        Search
        <span aria-hidden className="ml-auto max-xl:hidden">
          <Key>{isMac ? '⌘K' : 'Ctrl K'}</Key>
        </span>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          className="floating fixed inset-x-3 top-[14dvh] mx-auto max-w-xl rounded-xl"
        >
          <Dialog.Title className="sr-only">Search</Dialog.Title>
          <SearchBox
            starters={busiest?.map((dataset) => ({ ...dataset, gone: false }))}
            examples={examplesAbout(busiest ?? [])}
            pages={ALL_PAGES}
            listClassName="border-t"
            onOpen={() => setOpen(false)}
          />
          <p className="flex gap-4 border-t px-3.5 py-2 text-2xs text-muted max-md:hidden">
            {KEYS.map(([key, action]) => (
              <span key={key}>
                <Key>{key}</Key> {action}
              </span>
            ))}
          </p>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
