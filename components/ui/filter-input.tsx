import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function FilterInput({ label, value, onChange }: Props): ReactNode {
  return (
    <div className="relative min-w-0 flex-1">
      <ListFilter className="pointer-events-none absolute top-1.75 left-2 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="h-7 w-full rounded-md border bg-raised pr-2 pl-7 text-xs"
      />
    </div>
  );
}
