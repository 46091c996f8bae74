import { Command } from 'cmdk';
import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { Name } from '@/components/ui/name';
import { Popover } from '@/components/ui/popover';
import type { View } from '@/components/view/use-view';
import type { Root } from '@/lib/answers/shapes/trace';
import { formatName } from '@/lib/model/names';

const WHOLE = 'All columns';

/** Switches the trace between a dataset and its columns. */
export function ColumnPicker({ root, view }: { root: Root; view: View }): ReactNode {
  const [open, setOpen] = useState(false);
  const dataset = useAnswer('dataset', { node: root.dataset, at: view.at }, { enabled: open });
  const pick = (column: string | null): void => {
    setOpen(false);
    view.traceFrom(formatName(root.dataset, column));
  };
  return (
    <Popover
      open={open}
      onOpenChange={setOpen}
      label="Columns"
      className="w-80"
      trigger={
        <button
          aria-label={`Column: ${root.column ?? WHOLE}`}
          className="control max-w-[min(50%,20rem)] pr-1.5"
        >
          {root.column === null ? WHOLE : <Name className="font-semibold text-accent">{root.column}</Name>}
          <ChevronsUpDown className="text-muted" />
        </button>
      }
    >
      <Command label="Find a column" vimBindings={false}>
        <Command.Input placeholder="Find a column" className="h-9 w-full border-b px-3 outline-none" />
        <Command.List className="max-h-80 scroll-py-1 overflow-y-auto p-1 text-xs">
          <Command.Empty className="p-2 text-muted">No column matches.</Command.Empty>
          <Command.Item className="menu-item" onSelect={() => pick(null)}>
            {WHOLE}
          </Command.Item>
          <Awaited answer={dataset}>
            {({ columns }) =>
              columns.map(({ column, type }) => (
                <Command.Item
                  key={column}
                  value={column}
                  aria-label={column}
                  className="menu-item"
                  onSelect={() => pick(column)}
                >
                  <Name>{column}</Name>
                  <span className="ml-auto max-w-24 shrink-0 truncate font-mono text-2xs text-muted">
                    {type}
                  </span>
                </Command.Item>
              ))
            }
          </Awaited>
        </Command.List>
      </Command>
    </Popover>
  );
}
