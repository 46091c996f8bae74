import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import { formatTime, parseTime } from '@/lib/model/time';
import { readAssertions } from './assertions';
import { readColumnLineage } from './column-lineage';
import { textOf } from './digest';
import type { EventDataset, EventOutput, LineageEvent } from './kept-event';
import { withEntries, withLineage } from './lineage-facet';
import { datasetName, processName, symlinkName } from './naming';
import { restated } from './restated';
import { wireEvent, type WireDataset, type WireEvent } from './wire-format';

export type { LineageEvent };

/** A longer column type or description is cut. */
const MAX_NOTE_LENGTH = 2_000;
/** Each output that has no column lineage lists every input as unpaired. */
const MAX_PAIRS = 250_000;
/** What is kept of an event is one row, which must fit in one statement of a warehouse even when escaped. */
const MAX_KEPT_BYTES = 5_000_000;

/** Of one request or file, this many events that are refused are kept. */
export const MAX_REFUSED_AT_ONCE = 100;

/** Stands as the process of lineage that comes without a job. */
const DATASET_EVENTS = processName({ namespace: 'static', name: 'dataset-events' });

const CHANGES = new Map<unknown, EventOutput['change']>([
  ['CREATE', 'replace'],
  ['OVERWRITE', 'replace'],
  ['DROP', 'drop'],
  ['RENAME', 'rename'],
]);

const named = z.object({ namespace: z.string(), name: z.string() });
const outline = z.union([
  z.object({ run: z.object({ runId: z.string() }) }),
  z.object({ eventTime: z.string(), eventType: z.null().optional(), job: named }),
  z.object({ eventTime: z.string(), dataset: named }),
]);

/** Whether the value has the outline of a run, job or dataset event. `readEvent` may still refuse it. */
export function looksLikeEvent(value: unknown): boolean {
  return outline.safeParse(value).success;
}

function readDataset(dataset: WireDataset): EventDataset {
  const { schema, symlinks } = dataset.facets ?? {};
  return {
    name: datasetName(dataset),
    symlinks: symlinks?.identifiers.map((symlink) => symlinkName(symlink, symlink.type ?? '')) ?? [],
    columns: (schema?.fields ?? [])
      .filter(({ name }) => name !== '')
      .map(({ name, type, description, fields }) => ({
        name,
        ...(type && { type: type.slice(0, MAX_NOTE_LENGTH) }),
        ...(description && { comment: description.slice(0, MAX_NOTE_LENGTH) }),
        ...((fields?.length || /^(?:struct|record|array|map)\b/i.test(type ?? '')) && { nested: true }),
      })),
  };
}

function readOutput(dataset: WireDataset): EventOutput {
  const { lifecycleStateChange: lifecycle, columnLineage, lineage } = dataset.facets ?? {};
  const change = CHANGES.get(lifecycle?.lifecycleStateChange) ?? null;
  const previous = change === 'rename' && lifecycle?.previousIdentifier;
  const output = {
    ...readDataset(dataset),
    change,
    renamedFrom: previous ? datasetName(previous) : null,
    lineage: columnLineage ? readColumnLineage(columnLineage) : [],
  };
  return lineage ? withLineage(output, [lineage]) : output;
}

function refusal(field: string, cause: string, code: 'bad_input' | 'too_large' = 'bad_input'): Problem {
  return new Problem(code, `Cannot read the OpenLineage event: ${field}: ${cause}.`);
}

/** Only the first is told, and a million of them would fill the heap. */
const FIRST_FAULT: z.core.ParseContextInternal<z.core.$ZodIssue> = {
  abortEarly: true,
  error: ({ code, input }) => (code === 'invalid_type' && input === undefined ? 'missing' : undefined),
};

/** Compiling takes as long as it saves on this many events. */
const COMPILED_AFTER = 1000;
let [shape, parsed] = [wireEvent, 0];

function parse(value: unknown): WireEvent {
  if (++parsed === COMPILED_AFTER) shape = z.compile(wireEvent);
  const result = shape.safeParse(value, FIRST_FAULT);
  if (result.success) return result.data;
  const [{ path, message, code }] = result.error.issues;
  const field = z.core.toDotPath(path).slice(0, 200) || 'the event';
  throw refusal(field, message.slice(0, 200), code === 'too_big' ? 'too_large' : 'bad_input');
}

function keep({ eventType, eventTime, run, job, inputs, outputs, dataset }: WireEvent): LineageEvent {
  const time = parseTime(eventTime);
  const alone = (subject: string): Pick<LineageEvent, 'runId' | 'type' | 'time'> => ({
    runId: `${subject} ${formatTime(time)}`,
    type: 'STATIC',
    time,
  });
  if (dataset && !run && !job) {
    const output = readOutput(dataset);
    return {
      ...alone(output.name),
      process: DATASET_EVENTS,
      body: { job: null, inputs: [], outputs: [output] },
    };
  }
  if (!job) throw refusal('job', 'missing');
  if (eventType && !run) throw refusal('run', `missing from a ${eventType} event`);
  const process = processName(job);
  const listed = { job: job.name, inputs: inputs.map(readDataset), outputs: outputs.map(readOutput) };
  const event = {
    ...(run ? { runId: run.runId, type: eventType ?? 'OTHER', time } : alone(process)),
    process,
    body: withEntries(listed, job),
  };
  const restatement = job.facets?.headwater_restatement;
  return restatement ? restated(event, restatement) : event;
}

/** Reads a run event, job event or dataset event, and keeps only its lineage and the results of its tests. */
export function readEvent(value: unknown): LineageEvent {
  const wire = parse(value);
  const assertions = readAssertions(wire);
  const event = { ...keep(wire), ...(assertions.length > 0 && { assertions }) };
  const { inputs, outputs } = event.body;
  if (inputs.length * outputs.length > MAX_PAIRS) {
    const cause = `${inputs.length} inputs times ${outputs.length} outputs is over ${MAX_PAIRS}`;
    throw refusal('outputs', cause, 'too_large');
  }
  const bytes =
    Buffer.byteLength(textOf(event.body)) + Buffer.byteLength(JSON.stringify({ ...event, body: 0 }));
  if (bytes > MAX_KEPT_BYTES) {
    throw refusal(
      'facets',
      `its schemas and lineage take ${bytes} bytes, over ${MAX_KEPT_BYTES}`,
      'too_large',
    );
  }
  return event;
}
