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

/** The standard has a count as an aggregation that masks. An export tells it from others by this description. */
const COUNT = 'counted';

/** How a transform is written, so that it is read back the same. */
export function transformationOf(isDirect: boolean, transform: Transform | null): object {
  const type = isDirect ? 'DIRECT' : 'INDIRECT';
  if (transform === 'masked') return { type, subtype: 'TRANSFORMATION', masking: true };
  if (transform === 'counted') return { type, subtype: 'AGGREGATION', description: COUNT, masking: true };
  return { type, subtype: [...DIRECT, ...INDIRECT].find(([, known]) => known === transform)?.[0] };
}

/** `target` is null for a field that bears on the whole dataset. */
function usesOf(
  field: string,
  input: WireInputField,
  target: string | null,
  olderType: unknown,
): ColumnUse[] {
  if (input.transformations.length === 0) return [[field, target, DIRECT.get(olderType) ?? null]];
  return input.transformations.map(({ type, subtype, masking, description }) =>
    target === null || type === 'INDIRECT'
      ? [field, null, INDIRECT.get(subtype) ?? null]
      : [
          field,
          target,
          masking
            ? subtype === 'AGGREGATION' && description === COUNT
              ? 'counted'
              : 'masked'
            : (DIRECT.get(subtype) ?? null),
        ],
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
    let entry = sources.get(key);
    if (!entry) sources.set(key, (entry = { source: datasetName({ namespace, name }), uses: new Map() }));
    for (const use of usesOf(field, input, target, olderType))
      entry.uses.set(`${use[2]} ${field.length} ${field}${use[1] ?? ''}`, use);
  };
  for (const [target, field] of Object.entries(facet.fields ?? {})) {
    if (!field || !namesOneColumn(target)) continue;
    for (const input of field.inputFields) add(input, target, field.transformationType);
  }
  for (const input of facet.dataset) add(input, null);
  return [...sources.values()].map(({ source, uses }) => ({ source, uses: [...uses.values()] }));
}
