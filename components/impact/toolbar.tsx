import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { ExportMenu } from '@/components/ui/export-menu';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { ShareMenu } from '@/components/ui/share-menu';
import { TimeControl } from '@/components/ui/time-control';
import type { Impact } from '@/lib/answers/shapes/impact';
import { CHANGE_LABELS } from '@/lib/model/change-labels';
import { CHANGES } from '@/lib/model/kinds';
import { Roots } from './roots';
import type { ImpactView } from './use-impact-view';

export function Toolbar({ view, impact }: { view: ImpactView; impact: Impact | undefined }): ReactNode {
  const label = CHANGE_LABELS[view.change];
  // The lists follow the filter a moment late; a file must not.
  const input = { ...view.narrowed, filter: view.filter.trim() || null };
  const scope = (input.severity ?? input.filter) ? 'All that passes the filters' : 'Everything affected';
  return (
    <div className="flex shrink-0 flex-wrap items-start gap-2 border-b px-4 py-2">
      <div className="flex min-w-0 grow basis-96 flex-wrap items-start gap-2">
        <h1 className="leading-7 font-semibold">Impact</h1>
        <Menu
          trigger={
            <button className="control pr-1.5" aria-label={`Kind of change: ${label}`}>
              {label} <ChevronDown className="text-muted" />
            </button>
          }
        >
          <MenuChoices
            value={view.change}
            choices={CHANGES.map((change) => [change, CHANGE_LABELS[change]] as const)}
            onChange={(change) => view.set({ change, severity: null })}
          />
        </Menu>
        <Roots view={view} roots={impact?.roots} />
      </div>
      <div className="flex flex-wrap gap-2">
        <TimeControl at={view.at} onChange={(at) => view.set({ at })} />
        {impact && <ExportMenu question="impact" input={input} scope={scope} />}
        <ShareMenu subject="Impact" answer={impact} />
      </div>
    </div>
  );
}
