/** The `lineage` facet, in which a job or a dataset says outright what feeds what. Jobs as sources are passed over. */
import { groupBy } from '@/lib/model/multimap';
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

function usesIn({ inputs = [], fields }: WireLineage): EventOutput['lineage'] {
  const byField = Object.entries(fields ?? {}).map(([name, field]) => [
    name,
    { inputFields: field.inputs.filter(isDataset) },
  ]);
  return readColumnLineage({ fields: Object.fromEntries(byField), dataset: inputs.filter(isDataset) });
}

/** The output with what the facet, or the job's entries for it, add. */
export function withLineage(output: EventOutput, said: WireLineage[]): EventOutput {
  const sources = datasetsIn(said.flatMap(({ inputs = [] }) => inputs)).map(({ source }) => source);
  return {
    ...output,
    lineage: [...output.lineage, ...said.flatMap(usesIn)],
    ...(said.some(({ inputs }) => inputs) && {
      sources: [...new Set([...(output.sources ?? []), ...sources])],
    }),
  };
}

/** The body with what the job's facet adds to it: its entries may name datasets that the event does not list. */
export function withEntries(body: EventBody, job: NonNullable<WireEvent['job']>): EventBody {
  const entries = job.facets?.lineage?.entries ?? [];
  if (entries.length === 0) return body;
  const outputs = [...body.outputs];
  const places = new Map(outputs.map(({ name }, place) => [nodeKey(name), place]));
  const targets = entries
    .filter(isDataset)
    .flatMap(({ namespace, name, ...said }) =>
      namespace && name ? { ...said, name: datasetName({ namespace, name }) } : [],
    );
  for (const [key, said] of groupBy(targets, ({ name }) => nodeKey(name))) {
    const place = places.get(key) ?? outputs.length;
    const unlisted = {
      name: said[0].name,
      symlinks: [],
      columns: [],
      change: null,
      renamedFrom: null,
      lineage: [],
    };
    outputs[place] = withLineage(outputs[place] ?? unlisted, said);
  }
  const reads = entries.flatMap(({ type, namespace, name, inputs = [] }) => {
    const isOwn =
      type === 'JOB' && processName(namespace && name ? { namespace, name } : job) === processName(job);
    return isOwn ? datasetsIn(inputs) : [];
  });
  return { ...body, outputs, ...(reads.length > 0 && { reads }) };
}
