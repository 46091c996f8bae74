import {
  Bell,
  BrainCircuit,
  CircleDot,
  Cog,
  Database,
  Eye,
  FileText,
  Folder,
  Gauge,
  HardDrive,
  Layers,
  LayoutDashboard,
  type LucideIcon,
  NotebookText,
  Play,
  Radio,
  Sparkles,
  SquareTerminal,
  Table2,
  Waves,
  Workflow,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { NodeKind } from '@/lib/model/kinds';

export type Kind = NodeKind | 'column';

const KINDS: Record<Kind, [label: string, icon: LucideIcon]> = {
  column: ['Column', CircleDot],
  table: ['Table', Table2],
  view: ['View', Eye],
  materialized_view: ['Materialized view', Layers],
  streaming_table: ['Streaming table', Waves],
  metric_view: ['Metric view', Gauge],
  volume: ['Volume', HardDrive],
  path: ['Path', Folder],
  topic: ['Topic', Radio],
  outside_table: ['Outside table', Database],
  outside_view: ['Outside view', Eye],
  job: ['Job', Play],
  pipeline: ['Pipeline', Workflow],
  notebook: ['Notebook', NotebookText],
  query: ['Query', SquareTerminal],
  outside_job: ['Outside job', Cog],
  declaration: ['Declaration', FileText],
  dashboard: ['Dashboard', LayoutDashboard],
  alert: ['Alert', Bell],
  genie_space: ['Genie space', Sparkles],
  model: ['Model', BrainCircuit],
};

export function kindLabel(kind: Kind): string {
  return KINDS[kind][0];
}

/** What stands in for the name of one that the viewer may not see. */
export function hiddenLabel(kind: Kind): string {
  return `Hidden ${kind === 'genie_space' ? kindLabel(kind) : kindLabel(kind).toLowerCase()}`;
}

export function KindIcon({ kind, className = 'text-muted' }: { kind: Kind; className?: string }): ReactNode {
  const [label, Icon] = KINDS[kind];
  return (
    <span title={label} className="flex">
      <Icon className={className} />
    </span>
  );
}
