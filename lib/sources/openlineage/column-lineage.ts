import type { Transform } from '@/lib/model/kinds';
import type { ColumnUse, EventOutput } from './kept-event';
import { datasetName } from './naming';
import type { WireColumnLineage, WireInputField } from './wire-format';

const DIRECT = new Map<unknown, Transform>([
  ['IDENTITY', 'copied'],
  ['TRANSFORMATION', 'transformed'],
  ['AGGREGATION', 'aggregated'],
  ['MASKED', 'masked'],
]);
const INDIRECT = new Map<unknown, Transform>([
  ['JOIN', 'join'],
  ['FILTER', 'filter'],
  ['GROUP_BY', 'group'],
  ['SORT', 'sort'],
  ['WINDOW', 'window'],
  ['CONDITIONAL', 'condition'],
]);

/** `target` is null for a field that bears on the whole dataset. */
function usesOf(
  field: string,
  input: WireInputField,
  target: string | null,
  olderType: unknown,
): ColumnUse[] {
  if (input.transformations.length === 0) return [[field, target, DIRECT.get(olderType) ?? null]];
  return input.transformations.map(({ type, subtype, masking }) =>
    target === null || type === 'INDIRECT'
      ? [field, null, INDIRECT.get(subtype) ?? null]
      : [field, target, masking ? 'masked' : (DIRECT.get(subtype) ?? null)],
  );
}

const namesOneColumn = (field: string): boolean => field !== '' && field !== '*';

/** The facet's distinct uses of columns, by source. Spark repeats every join and filter under every field. */
export function readColumnLineage(facet: WireColumnLineage): EventOutput['lineage'] {
  const sources = new Map<string, { source: string; uses: Map<string, ColumnUse> }>();
  const add = (input: WireInputField, target: string | null, olderType?: unknown): void => {
    const { namespace, name, field } = input;
    if (!namespace || !name || !field || !namesOneColumn(field)) return;
    const key = `${namespace}\n${name}`;
    const entry = sources.get(key) ?? { source: datasetName({ namespace, name }), uses: new Map() };
    sources.set(key, entry);
    for (const use of usesOf(field, input, target, olderType)) entry.uses.set(JSON.stringify(use), use);
  };
  for (const [target, field] of Object.entries(facet.fields ?? {})) {
    if (!field || !namesOneColumn(target)) continue;
    for (const input of field.inputFields) add(input, target, field.transformationType);
  }
  for (const input of facet.dataset) add(input, null);
  return [...sources.values()].map(({ source, uses }) => ({ source, uses: [...uses.values()] }));
}
