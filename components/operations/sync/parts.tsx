import * as Dialog from '@radix-ui/react-dialog';
import clsx from 'clsx';
import { CircleX, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Pager } from '@/components/ui/pager';
import { RecordTable } from '@/components/ui/record-table';
import { PAGE_SIZE, type Paging } from './use-sync';

export type Look = [label: string, icon: LucideIcon, colour: string];

export function Status({ look: [label, Icon, colour] }: { look: Look }): ReactNode {
  return (
    <span className={clsx('flex items-center gap-1 font-medium whitespace-nowrap', colour)}>
      <Icon /> {label}
    </span>
  );
}

export function Note({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3 py-2.5 text-xs text-muted not-first:border-t">{children}</p>;
}

export function Fault({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="alert" className="flex gap-1.5 text-xs wrap-anywhere whitespace-pre-line text-bad">
      <CircleX className="mt-px" /> {children}
    </p>
  );
}

interface TableProps extends ComponentProps<typeof RecordTable> {
  paging: Paging;
  total: number;
}

/** For inside a `Section`, which draws the box. Seven columns need more room than a `RecordTable` keeps. */
export function PagedTable({ paging: { page, onChange }, total, ...table }: TableProps): ReactNode {
  return (
    <>
      <div className="*:rounded-none *:border-0 *:shadow-none *:-outline-offset-2 has-[th:nth-child(7)]:[&_table]:min-w-4xl">
        <RecordTable {...table} />
      </div>
      <Pager page={page} size={PAGE_SIZE} total={total} onChange={onChange} />
    </>
  );
}

/** Not `disabled` while it works, which would drop the keyboard's focus. */
export function Action({
  busy,
  onClick,
  ...button
}: ComponentProps<'button'> & { busy: boolean }): ReactNode {
  return (
    <button
      {...button}
      aria-disabled={busy}
      onClick={busy ? undefined : onClick}
      className="control aria-disabled:opacity-60"
    />
  );
}

/** Closes the dialog that it is in, as soon as it is drawn. */
export function CloseDialog(): ReactNode {
  return <Dialog.Close hidden ref={(button) => button?.click()} />;
}
