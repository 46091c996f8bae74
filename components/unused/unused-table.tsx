import { Zap } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { described, NodeSummary } from '@/components/ui/node-row';
import { Pager } from '@/components/ui/pager';
import type { Unused, UnusedItem } from '@/lib/answers/shapes/unused';
import { detailsHref, impactHref } from '@/lib/model/addresses';
import { counted } from '@/lib/model/wording';

export const PAGE_SIZE = 100;

const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

function Day({ date }: { date: string | null }): ReactNode {
  if (date === null) return <span className="text-muted">None on record</span>;
  return <time dateTime={date}>{DATE.format(Date.parse(date))}</time>;
}

function Item({ item, at }: { item: UnusedItem; at: string | null }): ReactNode {
  const node = described(item);
  const { owner, last_use, last_write, still_written, dependants } = item;
  return (
    <tr className="border-t hover:bg-hover max-md:first:border-t-0 max-md:grid max-md:grid-cols-[1fr_1fr_auto] max-md:pb-1.5 *:px-3 md:*:py-1.5">
      <th scope="row" className="font-normal max-md:col-span-full max-md:py-1.5">
        <Link
          href={detailsHref(node, at)}
          prefetch={false}
          aria-label={node.name}
          className="flex items-center gap-2.5"
        >
          <NodeSummary node={node}>
            {dependants ? (
              <Badge title="Derived from it before the period. They may be run again.">
                {counted(dependants, 'dependant')}
              </Badge>
            ) : null}
            {still_written && (
              <Badge tone="warn" title="Written in the period, so it costs compute as well as storage">
                Still written
              </Badge>
            )}
          </NodeSummary>
        </Link>
      </th>
      <td title={owner ?? undefined} className="truncate max-md:col-span-full">
        {owner ?? <span className="text-muted">No owner on record</span>}
      </td>
      <td>
        <span className="block text-2xs text-muted md:hidden">Last use</span>
        <Day date={last_use} />
      </td>
      <td>
        <span className="block text-2xs text-muted md:hidden">Last write</span>
        <Day date={last_write} />
      </td>
      <td>
        <Link
          href={impactHref(node.name, null, at)}
          prefetch={false}
          className="control-icon"
          title="What will dropping this break?"
          aria-label={`What will dropping ${node.name} break?`}
        >
          <Zap />
        </Link>
      </td>
    </tr>
  );
}

interface Props {
  answer: Unused;
  at: string | null;
  page: number;
  onPage: (page: number) => void;
}

export function UnusedTable({
  answer: { unused, matched, total, level },
  at,
  page,
  onPage,
}: Props): ReactNode {
  if (matched === 0)
    return (
      total.unused > 0 && <p className="rounded-lg border p-4 text-xs text-muted">None passes the filters.</p>
    );
  return (
    <div className="overflow-hidden rounded-lg border bg-raised text-xs shadow-card">
      <table aria-label={`Unused ${level}`} className="w-full table-fixed text-left">
        <thead className="bg-sunken text-2xs text-muted max-md:hidden">
          <tr className="*:px-3 *:py-1.5 *:font-medium">
            <th>{counted(matched, level === 'tables' ? 'table' : 'column')}</th>
            <th className="w-1/5">Owner</th>
            <th className="w-28">Last use</th>
            <th className="w-28">{level === 'tables' ? 'Last write' : 'Table written'}</th>
            <th className="w-13">
              <span className="sr-only">Impact</span>
            </th>
          </tr>
        </thead>
        <tbody className="whitespace-nowrap">
          {unused.map((item) => (
            <Item key={described(item).name} item={item} at={at} />
          ))}
        </tbody>
      </table>
      <Pager page={page} size={PAGE_SIZE} total={matched} onChange={onPage} />
    </div>
  );
}
