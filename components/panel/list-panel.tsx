import { X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { PANEL_WIDTH } from '@/components/view/panel-width';

interface Props {
  label: string;
  /** The label, until it is known. */
  title: string | undefined;
  selected: string | null;
  onClose: () => void;
  children: ReactNode;
}

/** Explains what is selected in a list. Closing it gives the focus back to what selected that. */
export function ListPanel({ label, title = label, selected, onClose, children }: Props): ReactNode {
  const opener = useRef<Element>(null);
  useEffect(() => {
    opener.current = document.activeElement;
  }, [selected]);
  const close = (): void => {
    onClose();
    if (opener.current instanceof HTMLElement) opener.current.focus();
  };
  const onKey = useEffectEvent(({ key, defaultPrevented }: KeyboardEvent) => {
    if (key === 'Escape' && !defaultPrevented) close();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <aside
      aria-label={label}
      style={{ width: PANEL_WIDTH }}
      className="absolute inset-y-0 right-0 z-10 overflow-y-auto border-l bg-page max-md:min-w-full"
    >
      <div className="flex items-center justify-between gap-2 py-1.5 pr-1.5 pl-3">
        <h2 className="truncate font-semibold">{title}</h2>
        <button className="control-icon" aria-label="Close" onClick={close}>
          <X />
        </button>
      </div>
      {children}
    </aside>
  );
}
