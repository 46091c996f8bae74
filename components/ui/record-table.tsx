import clsx from 'clsx';
import type { CSSProperties, ReactNode } from 'react';

interface Props {
  label: string;
  /** Each heading, with the class that sets its column's width. */
  columns: Record<string, string>;
  /** Whether the rows are about to be replaced. */
  busy?: boolean;
  /** On a narrow screen each row is a list of its cells, each beside its heading. */
  stacks?: boolean;
  children: ReactNode;
}

/** Each heading as a CSS string, for the cells of a stacked row. */
const headingsOf = (columns: Props['columns']): CSSProperties =>
  Object.fromEntries(
    Object.keys(columns).map((text, place) => [`--heading-${place + 1}`, JSON.stringify(text)]),
  );

/** Unless it stacks, on a narrow screen it scrolls sideways, which the keyboard can do once it has the focus. */
export function RecordTable({ label, columns, busy, stacks, children }: Props): ReactNode {
  return (
    <div
      role="region"
      aria-label={label}
      aria-busy={busy}
      tabIndex={0}
      className="relative overflow-x-auto rounded-lg border bg-raised shadow-card"
    >
      <table
        style={stacks ? headingsOf(columns) : undefined}
        className={clsx('w-full table-fixed text-left text-xs leading-5', stacks ? 'stacks' : 'min-w-3xl')}
      >
        <thead className="border-b bg-sunken text-muted">
          <tr>
            {Object.entries(columns).map(([heading, width]) => (
              <th key={heading} scope="col" className={clsx('px-3 py-1.5 font-medium', width)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody
          className={clsx(
            'divide-y align-top wrap-anywhere transition-opacity [&_td]:px-3 [&_td]:py-1.5',
            busy && 'opacity-60',
          )}
        >
          {children}
        </tbody>
      </table>
    </div>
  );
}
