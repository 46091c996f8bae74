import { Table2, Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Awaitable } from '@/components/api/use-answer';
import type { FindingsView } from '@/components/personal/findings/use-findings-view';
import { Awaited } from '@/components/states/awaited';
import { Notice } from '@/components/states/notice';
import { PANEL_WIDTH } from '@/components/view/panel-width';
import type { Flows } from '@/lib/answers/shapes/personal-views';
import { formatCount } from '@/lib/model/wording';
import { FlowPicture } from './flow-picture';
import { classesInWords, labelIn } from './wording';

/** All that the picture draws, and the narrow flows that it leaves out. */
function FlowTable({ groups, flows }: Flows): ReactNode {
  return (
    <div
      role="group"
      aria-label="Table of flows"
      tabIndex={0}
      className="min-h-0 flex-1 overflow-auto bg-page contain-strict"
    >
      <table className="w-full text-left text-xs **:[td,th]:px-4 **:[td,th]:py-2">
        <thead className="text-muted *:*:font-medium">
          <tr>
            <th>From</th>
            <th>To</th>
            <th>Classes</th>
            <th className="text-right">Reaches</th>
          </tr>
        </thead>
        <tbody>
          {flows.map((flow) => (
            <tr key={`${flow.source} ${flow.target}`} className="border-t align-top">
              <td className="font-mono">{labelIn(groups, flow.source)}</td>
              <td className="font-mono">{labelIn(groups, flow.target)}</td>
              <td>{classesInWords(flow)}</td>
              <td className="text-right tabular-nums">{formatCount(flow.reaches)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function FlowsPane({ view, answer }: { view: FindingsView; answer: Awaitable<Flows> }): ReactNode {
  const isTable = view.flows === 'table';
  return (
    // It cannot be dragged from under the side panel, so it makes room.
    <section
      aria-label="Flows"
      style={{ marginRight: view.selected === null ? 0 : PANEL_WIDTH }}
      className="flex min-w-0 flex-1 flex-col overflow-hidden bg-sunken"
    >
      <div className="flex h-10 shrink-0 items-center gap-3 border-b bg-page px-4 text-xs">
        <h2 className="font-semibold">Flows</h2>
        <p className="min-w-0 flex-1 truncate text-muted">{answer.data?.summary}</p>
        <button className="control" onClick={() => view.set({ flows: isTable ? 'picture' : 'table' })}>
          {isTable ? <Waypoints className="text-muted" /> : <Table2 className="text-muted" />}
          {isTable ? 'Show as a picture' : 'Show as a table'}
        </button>
      </div>
      <Awaited answer={answer}>
        {(flows) =>
          flows.groups.length === 0 ? (
            <Notice icon={<Waypoints />} title="No flows to draw" />
          ) : isTable ? (
            <FlowTable {...flows} />
          ) : (
            <FlowPicture view={view} answer={flows} />
          )
        }
      </Awaited>
    </section>
  );
}
