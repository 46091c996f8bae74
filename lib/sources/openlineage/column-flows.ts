import type { Flow } from '@/lib/model/facts';
import type { Transform } from '@/lib/model/kinds';
import { columnSpelling, foldCase, nodeKey } from '@/lib/model/names';
import type { EventColumn, EventDataset, EventOutput } from './kept-event';

/** Where a value flows in several ways, the one that shows the most of it counts. */
const MOST_REVEALING_FIRST: (Transform | null)[] = [
  'copied',
  'transformed',
  'aggregated',
  'masked',
  'counted',
  null,
];

/** A struct's own name may hold dots too. */
const MAX_STRUCT_NAME_PARTS = 8;

const columnKey = (column: string): string => foldCase(columnSpelling(column));

/** The columns that a run's schema facets list, which tell a struct's field from a column with a dot. */
export class Schemas {
  private readonly datasets = new Map<string, Map<string, EventColumn>>();

  add({ name, columns }: EventDataset): void {
    const known = this.datasets.get(nodeKey(name)) ?? new Map<string, EventColumn>();
    this.datasets.set(nodeKey(name), known);
    for (const column of columns) known.set(columnKey(column.name), column);
  }

  topLevelColumn(dataset: string, field: string): string {
    const known = field.includes('.') && this.datasets.get(nodeKey(dataset));
    if (!known || known.has(columnKey(field))) return field;
    const parts = field.split('.', MAX_STRUCT_NAME_PARTS + 1);
    for (let count = parts.length - 1; count > 0; count--) {
      const column = known.get(columnKey(parts.slice(0, count).join('.')));
      if (column?.nested) return column.name;
    }
    return field;
  }
}

/** The `direct` and `indirect` flows into a target, from all the mentions of it in one run. */
export function columnFlows(target: string, mentions: EventOutput[], schemas: Schemas): Flow[] {
  const flows = new Map<string, Flow>();
  for (const { source, uses } of mentions.flatMap(({ lineage }) => lineage)) {
    const sourceKey = nodeKey(source);
    for (const [from, to, transform] of uses) {
      const sourceColumn = schemas.topLevelColumn(source, from);
      const targetColumn = to === null ? null : schemas.topLevelColumn(target, to);
      const kind = targetColumn === null ? 'indirect' : 'direct';
      const end = targetColumn === null ? transform : columnKey(targetColumn);
      const key = JSON.stringify([sourceKey, columnKey(sourceColumn), kind, end]);
      const rival = flows.get(key);
      if (!rival || MOST_REVEALING_FIRST.indexOf(transform) < MOST_REVEALING_FIRST.indexOf(rival.transform)) {
        flows.set(key, { kind, source, sourceColumn, target, targetColumn, transform });
      }
    }
  }
  return [...flows.values()];
}
