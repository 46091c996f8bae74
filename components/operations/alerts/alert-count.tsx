import clsx from 'clsx';
import { Bell, BellRing } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/model/wording';
import { useAlerts } from './use-alerts';

/** For the top bar, while any is firing. */
export function AlertCount(): ReactNode {
  const { data } = useAlerts({ limit: 0 });
  if (!data?.total.firing) return null;
  const { firing, pages } = data.total;
  return (
    <Link
      href="/operations?tab=alerts"
      prefetch={false}
      aria-label={data.summary}
      title={data.summary}
      className={clsx(
        'flex h-7 shrink-0 items-center gap-1 rounded-md px-1.5 font-medium tabular-nums hover:bg-hover',
        pages > 0 ? 'text-bad' : 'text-warn',
      )}
    >
      {pages > 0 ? <BellRing /> : <Bell />}
      {formatCount(firing)}
    </Link>
  );
}
