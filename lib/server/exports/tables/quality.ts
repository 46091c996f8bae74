import type { QualityBadge } from '@/lib/answers/shapes/quality';
import type { Cells, Tables } from '@/lib/server/exports/tabular';

const BADGE_COLUMNS = ['name', 'status', 'since', 'reason', 'upstream_cause', 'upstream_count'];

function badgeCells({ name, status, since, reason, upstream }: QualityBadge): Cells {
  return {
    name,
    status,
    since,
    reason,
    upstream_cause: upstream?.cause.name ?? null,
    upstream_count: upstream?.count ?? 0,
  };
}

export const QUALITY_TABLES: Tables = {
  badges: ({ badges }) => ({
    columns: BADGE_COLUMNS,
    pages: [badges.flatMap((badge) => (badge ? [badgeCells(badge)] : []))],
  }),
  quality: ({ troubles }) => ({
    columns: ['status', 'kind', 'began', 'ended', 'reason', 'process', 'run'],
    pages: [
      troubles.map(({ status, kind, began, ended, reason, process, run }) => ({
        status,
        kind,
        began,
        ended,
        reason,
        process: process?.name ?? null,
        run: run?.id ?? null,
      })),
    ],
  }),
  failing: ({ datasets }) => ({
    columns: [...BADGE_COLUMNS, 'owner', 'datasets_below', 'consumers_below'],
    pages: [
      datasets.map((dataset) => ({
        ...badgeCells(dataset),
        owner: dataset.owner,
        datasets_below: dataset.dependants.datasets,
        consumers_below: dataset.dependants.consumers,
      })),
    ],
  }),
};
