import type { ReactNode } from 'react';
import { Ago } from '@/components/ui/ago';
import { Badge } from '@/components/ui/badge';
import { NodeRow } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import type { DatasetDetails } from '@/lib/answers/shapes/details';
import { detailsHref } from '@/lib/model/addresses';
import { formatCount } from '@/lib/model/wording';

interface Props {
  uses: (DatasetDetails['readers'][number] & { current?: boolean })[];
  total: number;
  at: string | null;
  className?: string;
}

/** The processes that write or read a dataset. */
export function Users({ uses, total, at, className }: Props): ReactNode {
  return (
    <>
      <Rows items={uses} first={6} empty="Nothing on record." className={className}>
        {({ process, by, last_seen, current }) => (
          <NodeRow node={{ ...process, place: by ?? undefined }} href={detailsHref(process, at)}>
            {current === false && (
              <Badge title="None of its edges into this dataset holds any longer">Former</Badge>
            )}
            <Ago time={last_seen} />
          </NodeRow>
        )}
      </Rows>
      {total > uses.length && (
        <p className="px-3 pb-2 text-xs text-muted">
          Only the latest {formatCount(uses.length)} of {formatCount(total)} are listed.
        </p>
      )}
    </>
  );
}
