import { X } from 'lucide-react';
import { type CSSProperties, type ReactNode, useEffect, useRef } from 'react';
import { PANEL_WIDTH } from '@/components/view/panel-width';
import type { Selection, View } from '@/components/view/use-view';
import { isHidden } from '@/components/wording/hidden';
import { roleOf } from '@/lib/model/kinds';
import { impliedKind, isMetricName } from '@/lib/model/names';
import { DatasetPanel } from './dataset-panel';
import { EdgePanel } from './edge-panel';
import { HiddenPanel } from './hidden-panel';
import { MetricPanel } from './metric-panel';
import { ProcessPanel } from './process-panel';

/** Lies over the graph, so that opening it moves nothing. */
export function SidePanel({ view, selection }: { view: View; selection: Selection }): ReactNode {
  const { name, from } = selection;
  const { select } = view;
  const panel = useRef<HTMLElement>(null);

  // A button in the panel goes when it selects something else, and would take the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) panel.current?.focus();
  }, [name, from]);

  useEffect(() => {
    const closeOnEscape = (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && !event.defaultPrevented) select(null);
    };
    addEventListener('keydown', closeOnEscape);
    return () => removeEventListener('keydown', closeOnEscape);
  }, [select]);

  const isDataset = roleOf(impliedKind(name)) === 'dataset';
  const NodePanel = isMetricName(name) ? MetricPanel : isDataset ? DatasetPanel : ProcessPanel;
  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label="Details"
      style={{ '--width': `${PANEL_WIDTH}px` } as CSSProperties}
      className="absolute inset-y-0 right-0 z-10 flex w-full flex-col overflow-y-auto bg-page outline-none md:w-(--width) md:border-l"
    >
      <button
        className="control-icon absolute top-2.5 right-2.5"
        aria-label="Close the details"
        title="Close (Esc)"
        onClick={() => select(null)}
      >
        <X />
      </button>
      {isHidden(name) || isHidden(from) ? (
        <HiddenPanel view={view} selection={selection} />
      ) : from ? (
        <EdgePanel key={`${from} ${name}`} view={view} source={from} target={name} />
      ) : (
        <NodePanel key={name} view={view} name={name} />
      )}
    </aside>
  );
}
