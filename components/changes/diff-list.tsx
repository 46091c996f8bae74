import { CornerDownRight, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Input } from '@/components/api/ask';
import { ChangeLabel, LINE_CHANGES } from '@/components/marks/change-marks';
import { Name } from '@/components/ui/name';
import { Pager } from '@/components/ui/pager';
import type { View } from '@/components/view/use-view';
import { EDGE_LABELS } from '@/components/wording/edge-kinds';
import { isHidden, readable } from '@/components/wording/hidden';
import type { ChangedEdge, Diff } from '@/lib/answers/shapes/changes';
import { withQuery } from '@/lib/model/addresses';
import { formatName } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';

const PAGE = 100;

function comparisonOf({ walk, since, direction }: View): Input<'diff'> {
  return { ...walk, since, direction };
}

export function diffPage(view: View): Input<'diff'> & { limit: number } {
  return { ...comparisonOf(view), limit: PAGE, offset: (Math.max(1, view.page) - 1) * PAGE };
}

function End({ name }: { name: string }): ReactNode {
  return isHidden(name) ? <span className="text-muted">Hidden</span> : <Name>{name}</Name>;
}

function EdgeRow({ edge, view }: { edge: ChangedEdge; view: View }): ReactNode {
  const from = formatName(edge.source_dataset, edge.source_column);
  const name = formatName(edge.target_dataset, edge.target_column);
  return (
    <button
      aria-label={`${LINE_CHANGES[edge.change].label}: ${readable(from)} to ${readable(name)}, ${EDGE_LABELS[edge.kind]}`}
      aria-pressed={view.selected === name && view.from === from}
      className="block w-full px-4 py-2 text-left text-xs leading-5 hover:bg-hover aria-pressed:bg-accent-soft"
      onClick={() => view.select({ name, from })}
    >
      <span className="flex justify-between gap-2 font-medium">
        <ChangeLabel change={edge.change} />
        <span className="text-2xs font-normal text-muted">{EDGE_LABELS[edge.kind]}</span>
      </span>
      <End name={from} />
      <span className="flex items-center gap-1 *:last:flex-1">
        <CornerDownRight className="text-muted" />
        <End name={name} />
      </span>
    </button>
  );
}

/** Every edge that came or went, of which the graph draws a part. */
export function DiffList({ view, diff }: { view: View; diff: Diff }): ReactNode {
  const total = diff.total.added + diff.total.removed;
  const csv = withQuery('/api/v1/diff', { ...comparisonOf(view), at: diff.at, format: 'csv' });
  return (
    <section aria-label="Changed edges" className="flex w-full shrink-0 flex-col md:w-74 md:border-r xl:w-80">
      <div className="flex items-center justify-between border-b py-1.5 pr-2 pl-4">
        <h2 className="font-semibold">{counted(total, 'changed edge')}</h2>
        <a href={csv} download className="control-icon" aria-label="Export as CSV" title="Export as CSV">
          <Download />
        </a>
      </div>
      <ul key={view.page} className="min-h-0 flex-1 divide-y overflow-y-auto contain-strict">
        {diff.edges.map((edge, index) => (
          <li key={index}>
            <EdgeRow edge={edge} view={view} />
          </li>
        ))}
        {total === 0 && <li className="p-4 text-xs text-muted">Try an earlier time, or more hops.</li>}
      </ul>
      <Pager page={view.page} size={PAGE} total={total} onChange={(page) => view.change({ page })} />
    </section>
  );
}
