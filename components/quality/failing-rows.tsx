import Link from 'next/link';
import type { ReactNode } from 'react';
import { NodeRow, NodeSummary } from '@/components/ui/node-row';
import { Prose } from '@/components/ui/prose';
import { StatusBadge } from '@/components/ui/status-badge';
import { formatMoment } from '@/components/wording/times';
import type { FailingDataset, QualityBadge } from '@/lib/answers/shapes/quality';
import { causeHref, detailsHref, impactHref } from '@/lib/model/addresses';
import { counted } from '@/lib/model/wording';
import { Marks, UpstreamBadge } from './marks';

function dependantsInWords({ dependants: { datasets, consumers } }: FailingDataset): string {
  const parts = [
    datasets > 0 && counted(datasets, 'dataset'),
    consumers > 0 && counted(consumers, 'consumer'),
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing';
}

export function FailingRow({ dataset, at }: { dataset: FailingDataset; at: string | null }): ReactNode {
  const { name, status, reason, since, owner, upstream } = dataset;
  return (
    <div className="grid items-start gap-x-4 gap-y-1 px-3 py-2.5 text-xs leading-5 md:grid-cols-[minmax(0,2fr)_minmax(0,4fr)_11rem]">
      <Link
        href={detailsHref(dataset, at)}
        prefetch={false}
        className="flex items-center gap-2.5 hover:text-accent"
      >
        <NodeSummary node={dataset} />
      </Link>
      <div className="min-w-0 wrap-anywhere">
        <p>
          <StatusBadge status={status} /> <Prose>{reason}</Prose>
        </p>
        <p className="mt-0.5 flex flex-wrap items-center gap-x-3 text-muted">
          {since && <span>Since {formatMoment(since)}</span>}
          {owner && <span>{owner}</span>}
          {upstream && <UpstreamBadge mark={upstream} />}
        </p>
      </div>
      <div className="flex flex-wrap gap-x-3 gap-y-0.5 tabular-nums md:flex-col md:items-end">
        <Link href={impactHref(name, 'failure', at)} prefetch={false} className="text-link">
          {dependantsInWords(dataset)}
          <span className="md:sr-only"> downstream</span>
          <span className="sr-only"> of {name}</span>
        </Link>
        <Link href={causeHref(name, at)} prefetch={false} className="text-link">
          Find the cause<span className="sr-only"> for {name}</span>
        </Link>
      </div>
    </div>
  );
}

export function BadgeRow({ badge, at }: { badge: QualityBadge; at: string | null }): ReactNode {
  return (
    <NodeRow node={badge} href={detailsHref(badge, at)}>
      <Marks badge={badge} />
    </NodeRow>
  );
}
