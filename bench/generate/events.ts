/** OpenLineage events as Spark's listener sends them: daily runs of many jobs, shuffled over several files. */
import { createWriteStream, mkdirSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DAY, formatTime, MINUTE } from '@/lib/model/time';
import { Random } from '../random';

const COLUMNS = Array.from({ length: 20 }, (_, at) => `column_${at}`);
const FILES = 16;
/** A prime, so that stepping by it meets every event once. */
const STRIDE = 1_000_003;
const FIRST_DAY = Date.UTC(2025, 0, 1);
const PRODUCER = 'https://github.com/OpenLineage/OpenLineage/tree/1.40.0/integration/spark';

const facet = (name: string, fields: object): object => ({
  _producer: PRODUCER,
  _schemaURL: `https://openlineage.io/spec/facets/1-0-0/${name}.json#/$defs/${name}`,
  ...fields,
});

const tableName = (table: number): string => `lake.schema_${table % 50}.table_${table}`;
const stored = (table: number): object => ({ namespace: 's3://lake', name: `warehouse/table_${table}` });

function dataset(table: number, facets: object = {}): object {
  const identifiers = [{ namespace: 's3://lake/warehouse', name: tableName(table), type: 'TABLE' }];
  return {
    ...stored(table),
    facets: {
      schema: facet('SchemaDatasetFacet', { fields: COLUMNS.map((name) => ({ name, type: 'string' })) }),
      symlinks: facet('SymlinksDatasetFacet', { identifiers }),
      ...facets,
    },
  };
}

interface Job {
  inputs: [number, number];
  output: number;
}

/** Halfway through, each job takes its first column from its other input. */
const sourceOf = ({ inputs }: Job, column: number, isLate: boolean): number =>
  inputs[(column + Number(isLate && column === 0)) % 2];

function datasetsOf(job: Job, isLate: boolean, isComplete: boolean): object {
  const use = (table: number, field: string, type: string, subtype: string): object => ({
    ...stored(table),
    field,
    transformations: [{ type, subtype, description: '', masking: false }],
  });
  const fields = COLUMNS.map((name, at) => [
    name,
    { inputFields: [use(sourceOf(job, at, isLate), name, 'DIRECT', at % 3 ? 'IDENTITY' : 'TRANSFORMATION')] },
  ]);
  const columnLineage = facet('ColumnLineageDatasetFacet', {
    fields: Object.fromEntries(fields),
    dataset: job.inputs.map((table) => use(table, COLUMNS[0], 'INDIRECT', 'JOIN')),
  });
  const lifecycleStateChange = facet('LifecycleStateChangeDatasetFacet', {
    lifecycleStateChange: 'OVERWRITE',
  });
  return {
    inputs: job.inputs.map((table) => dataset(table)),
    outputs: [dataset(job.output, { lifecycleStateChange, ...(isComplete && { columnLineage }) })],
  };
}

export interface EventFiles {
  events: number;
  bytes: number;
  /** The flows that hold in the end, as rows of `edges --format csv`. */
  flows: string[];
}

export async function writeEvents(
  folder: string,
  seed: number,
  jobCount: number,
  days: number,
): Promise<EventFiles> {
  const random = new Random(seed);
  const jobs = Array.from({ length: jobCount }, (_, at): Job => {
    const first = 1 + Math.floor(random.below(at + 1));
    return { inputs: [first, Math.floor(random.below(first))], output: at + 2 };
  });
  const said = jobs.map((job) =>
    [false, true].map((isLate) =>
      [false, true].map((isComplete) => JSON.stringify(datasetsOf(job, isLate, isComplete)).slice(1)),
    ),
  );
  const events = 2 * jobCount * days;
  let bytes = 0;

  function* lines(file: number): Generator<string> {
    for (let place = file; place < events; place += FILES) {
      const event = (place * STRIDE) % events;
      const [run, end] = [event >> 1, event & 1];
      const [job, day] = [run % jobCount, Math.floor(run / jobCount)];
      const head = JSON.stringify({
        eventType: end ? 'COMPLETE' : 'START',
        eventTime: formatTime(FIRST_DAY + day * DAY + job * 10_000 + end * 5 * MINUTE),
        producer: PRODUCER,
        schemaURL: 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent',
        run: {
          runId: `00000000-0000-7000-8000-${run.toString(16).padStart(12, '0')}`,
          facets: {
            processing_engine: facet('ProcessingEngineRunFacet', { name: 'spark', version: '4.1.0' }),
          },
        },
        job: { namespace: 'spark', name: `load_table_${job}` },
      });
      const line = `${head.slice(0, -1)},${said[job][Number(2 * day >= days)][end]}\n`;
      bytes += line.length;
      yield line;
    }
  }

  mkdirSync(folder, { recursive: true });
  for (let file = 0; file < FILES; file++)
    await pipeline(
      lines(file),
      createWriteStream(path.join(folder, `events-${file}.jsonl`), { highWaterMark: 2 ** 22 }),
    );
  const flows = jobs.flatMap((job) => {
    const target = tableName(job.output);
    return [
      ...COLUMNS.map((name, at) => `${tableName(sourceOf(job, at, true))},${name},${target},${name},direct`),
      ...job.inputs.map((table) => `${tableName(table)},${COLUMNS[0]},${target},,indirect`),
    ];
  });
  return { events, bytes, flows };
}
