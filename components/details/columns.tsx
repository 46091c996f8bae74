import { ScrollText, Waypoints } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ColumnMark } from '@/components/marks/overlay-mark';
import { OverlayToggle } from '@/components/marks/overlay-toggle';
import { Badge, Tags } from '@/components/ui/badge';
import { FilterInput } from '@/components/ui/filter-input';
import { Name } from '@/components/ui/name';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { DatasetDetails } from '@/lib/answers/shapes/details';
import { lineageHref, provenanceHref } from '@/lib/model/addresses';
import { foldCase, formatName } from '@/lib/model/names';

interface Props extends Pick<DatasetDetails, 'columns'> {
  dataset: string;
  at: string | null;
}

export function Columns({ dataset, columns, at }: Props): ReactNode {
  const [filter, setFilter] = useQueryState('filter', parseAsString.withDefault(''));
  const matching = columns.filter(({ column }) => foldCase(column).includes(foldCase(filter.trim())));
  return (
    <Section
      title="Columns"
      count={columns.length}
      action={
        <div className="flex gap-2">
          <OverlayToggle name={dataset} />
          <FilterInput label="Filter columns" value={filter} onChange={setFilter} />
        </div>
      }
    >
      <Rows
        items={matching}
        empty={columns.length > 0 ? 'No column matches the filter.' : 'No source has named its columns.'}
      >
        {({ column, type, comment, tags, unlisted }) => (
          <div className="flex">
            <Link
              href={lineageHref({ name: formatName(dataset, column), kind: 'column' }, at)}
              prefetch={false}
              className="group grid min-w-0 grow grid-cols-[minmax(0,5fr)_minmax(0,3fr)_auto] items-center gap-x-3 px-3 py-2 text-xs hover:bg-hover"
            >
              <span className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1">
                <Name className="font-medium">{column}</Name>
                {unlisted && (
                  <Badge tone="warn" title="Lineage names this column, but the schema of that time does not">
                    Not in schema
                  </Badge>
                )}
                <Tags tags={tags} />
                <ColumnMark name={formatName(dataset, column)} />
              </span>
              <span title={type ?? undefined} className="truncate font-mono text-muted">
                {type}
              </span>
              <span className="flex items-center gap-1 text-muted group-hover:text-accent">
                <Waypoints /> Trace
              </span>
              {comment && <span className="col-span-full mt-0.5 wrap-anywhere text-muted">{comment}</span>}
            </Link>
            <Link
              href={provenanceHref(formatName(dataset, column), at)}
              prefetch={false}
              aria-label={`Provenance of ${column}`}
              title="Provenance"
              className="px-3 py-2.25 text-muted hover:bg-hover hover:text-accent"
            >
              <ScrollText />
            </Link>
          </div>
        )}
      </Rows>
    </Section>
  );
}
