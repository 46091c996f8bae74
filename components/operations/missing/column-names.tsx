import { type ReactNode, useState } from 'react';
import { formatCount } from '@/lib/model/wording';

const AT_FIRST = 12;

export function ColumnNames({ names }: { names: string[] }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  return (
    <div className="flex flex-wrap gap-1 text-2xs">
      {names.slice(0, isWhole ? undefined : AT_FIRST).map((name) => (
        <code key={name} className="rounded bg-hover px-1 py-px font-mono wrap-anywhere">
          {name}
        </code>
      ))}
      {names.length > AT_FIRST && (
        <button className="text-link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `and ${formatCount(names.length - AT_FIRST)} more`}
        </button>
      )}
    </div>
  );
}
