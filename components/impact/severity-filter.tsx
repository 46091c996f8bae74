import type { ReactNode } from 'react';
import type { Counts, Impact } from '@/lib/answers/shapes/impact';
import { SEVERITIES } from '@/lib/model/kinds';
import { counted } from '@/lib/model/wording';
import { SeverityLabel } from './severity';
import type { ImpactView } from './use-impact-view';

export function countsInWords({
  datasets,
  columns = 0,
  processes,
  consumers,
}: Omit<Counts, 'columns'> & Partial<Counts>): string {
  const counts = { dataset: datasets, column: columns, job: processes, consumer: consumers };
  return Object.entries(counts)
    .flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []))
    .join(' · ');
}

/** How much has each severity. Pressing one lists only that. */
export function SeverityFilter({ view, impact }: { view: ImpactView; impact: Impact }): ReactNode {
  return (
    <div role="group" aria-label="Severity" className="flex flex-wrap gap-2 pt-1 empty:hidden">
      {SEVERITIES.map((severity) => {
        const counts = countsInWords(impact.by_severity[severity]);
        const isChosen = view.severity === severity;
        return (
          (counts || isChosen) && (
            <button
              key={severity}
              aria-pressed={isChosen}
              className="control h-auto min-h-7 shrink gap-2 py-1 text-left font-normal whitespace-normal tabular-nums aria-pressed:border-accent aria-pressed:bg-accent-soft"
              onClick={() => view.set({ severity: isChosen ? null : severity })}
            >
              <SeverityLabel severity={severity} /> {counts || 'nothing'}
            </button>
          )
        );
      })}
    </div>
  );
}
