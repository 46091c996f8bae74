import type { Flow, FlowGroup, Stage } from '@/lib/answers/shapes/personal-views';
import { counted } from '@/lib/model/wording';

const STAGES: Record<Stage, string> = {
  hidden: 'No access',
  source: 'Source',
  catalog: 'Catalog',
  export: 'Export',
  consumer: 'Consumers',
};

export function sizeInWords({ stage, members, label }: FlowGroup): string {
  if (members === null) return STAGES[stage];
  // A lone catalog is drawn by schema.
  const noun = stage === 'catalog' && /\.| other schemas?$/.test(label) ? 'Schema' : STAGES[stage];
  return stage === 'consumer' ? counted(members, 'consumer') : `${noun} · ${counted(members, 'dataset')}`;
}

export function classesInWords({ classes, raw, before_marks }: Flow): string {
  const listed = classes.map((name) => (raw.includes(name) ? name : `${name} (protected)`)).join(', ');
  return before_marks ? `feeds what is marked ${listed}` : listed;
}

export function labelIn(groups: FlowGroup[], id: string): string {
  return groups.find((group) => group.id === id)?.label ?? id;
}
