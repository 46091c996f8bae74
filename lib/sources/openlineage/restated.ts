/** Events from `headwater export`. They restate edges under the process that made them: nothing ran. */
import { Problem } from '@/lib/model/errors';
import { isPlaceholder, nodeKey, splitProcess } from '@/lib/model/names';
import { digestOf } from './digest';
import type { EventBody, EventDataset, LineageEvent } from './kept-event';
import { datasetName } from './naming';
import type { WireRestatement } from './wire-format';

/** Their schemas list every column ever known, for consumers that drop the lineage of a column without one. */
const bare = <Dataset extends EventDataset>(dataset: Dataset): Dataset => ({ ...dataset, columns: [] });

export function restated(event: LineageEvent, facet: WireRestatement): LineageEvent {
  const { process, label, reader, defines, tables } = facet;
  const { inputs, outputs, reads } = event.body;
  if (outputs.length > 1) throw new Problem('bad_input', 'An event of an export has one output at most.');
  const named = [process, reader ?? process, ...[...inputs, ...outputs].map(({ name }) => name)];
  if (named.some((name) => isPlaceholder(splitProcess(name).id)))
    throw new Problem(
      'bad_input',
      'It has a placeholder for what its exporter may not see. Export as someone who sees it.',
    );
  const explained = new Set(outputs.flatMap(({ lineage }) => lineage.map(({ source }) => nodeKey(source))));
  const unexplained = inputs.map(({ name }) => name).filter((name) => !explained.has(nodeKey(name)));
  const body: EventBody = {
    job: label ?? null,
    inputs: [],
    outputs: outputs.map((output) => ({
      ...bare(output),
      change: null,
      renamedFrom: null,
      sources: unexplained,
    })),
    reads: reads ?? (outputs.length > 0 ? [] : unexplained.map((source) => ({ source, column: null }))),
    restates: { reader: reader ?? process, defines: defines ?? false, tables: tables.map(datasetName) },
  };
  // By its digest, so that it is never read together with another event.
  return {
    runId: `restated ${event.time} ${digestOf(body)} ${process}`,
    process,
    type: 'STATIC',
    time: event.time,
    body,
  };
}
