/** The `lineage` facet, in which a job or a dataset says outright what feeds what. Jobs as sources are passed over. */
import { nodeKey } from '@/lib/model/names';
import { readColumnLineage } from './column-lineage';
import type { EventBody, EventOutput } from './kept-event';
import { datasetName, processName } from './naming';
import type { WireEvent, WireInputField, WireLineage } from './wire-format';

const isDataset = ({ type }: Pick<WireInputField, 'type'>): boolean => type === 'DATASET';

function datasetsIn(inputs: WireInputField[]): { source: string; column: string | null }[] {
  return inputs
    .filter(isDataset)
    .flatMap(({ namespace, name, field }) =>
      namespace && name ? { source: datasetName({ namespace, name }), column: field || null } : [],
    );
}

/** The output with what the facet adds to it. */
export function withLineage(output: EventOutput, { inputs, fields }: WireLineage): EventOutput {
  const byField = Object.entries(fields ?? {}).map(([name, field]) => [
    name,
    { inputFields: field.inputs.filter(isDataset) },
  ]);
  const uses = readColumnLineage({
    fields: Object.fromEntries(byField),
    dataset: inputs?.filter(isDataset) ?? [],
  });
  const sources = inputs && datasetsIn(inputs).map(({ source }) => source);
  return {
    ...output,
    lineage: [...output.lineage, ...uses],
    ...(sources && { sources: [...new Set([...(output.sources ?? []), ...sources])] }),
  };
}

/** The body with what the job's facet adds to it: its entries may name datasets that the event does not list. */
export function withEntries(body: EventBody, job: NonNullable<WireEvent['job']>): EventBody {
  const entries = job.facets?.lineage?.entries ?? [];
  if (entries.length === 0) return body;
  const outputs = [...body.outputs];
  const places = new Map(outputs.map(({ name }, place) => [nodeKey(name), place]));
  const reads: ReturnType<typeof datasetsIn>[] = [];
  for (const entry of entries) {
    const named =
      entry.namespace && entry.name ? { namespace: entry.namespace, name: entry.name } : undefined;
    if (entry.type === 'JOB' && processName(named ?? job) === processName(job))
      reads.push(datasetsIn(entry.inputs ?? []));
    if (!isDataset(entry) || !named) continue;
    const name = datasetName(named);
    const place = places.get(nodeKey(name)) ?? outputs.length;
    places.set(nodeKey(name), place);
    const unlisted = { name, symlinks: [], columns: [], change: null, renamedFrom: null, lineage: [] };
    outputs[place] = withLineage(outputs[place] ?? unlisted, entry);
  }
  return { ...body, outputs, ...(reads.some((each) => each.length > 0) && { reads: reads.flat() }) };
}
