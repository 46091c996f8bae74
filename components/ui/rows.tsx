import { type ReactNode, useState } from 'react';
import { formatCount } from '@/lib/model/wording';

const PAGE = 200;

interface Props<Item> {
  items: Item[];
  /** Said in place of an empty list. */
  empty: ReactNode;
  /** How many to show before the first "Show more". */
  first?: number;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** A list that draws a page at a time. */
export function Rows<Item>({
  items,
  empty,
  first = PAGE,
  className = 'divide-y',
  children,
}: Props<Item>): ReactNode {
  const [shown, setShown] = useState(first);
  if (items.length === 0) return <p className="px-3 py-2.5 text-xs text-muted">{empty}</p>;
  return (
    <ul className={className}>
      {items.slice(0, shown).map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {items.length > shown && (
        <li>
          <button
            className="text-link w-full px-3 py-2 text-left text-xs"
            onClick={() => setShown(shown + PAGE)}
          >
            Show more ({formatCount(items.length - shown)} left)
          </button>
        </li>
      )}
    </ul>
  );
}
