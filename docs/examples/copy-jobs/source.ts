import { z } from 'zod';
import { outsideProcessName } from '@/lib/model/names';
import { jsonRecords } from '@/lib/sources/files/json';
import { isProseOrCode, textOf } from '@/lib/sources/files/text';
import { eachInFile } from '@/lib/sources/files/walk';
import { columnFlow, datasetFlow } from '@/lib/sources/mappings';
import {
  definitionWrite,
  type Context,
  type Reading,
  type Source,
  type SourceFile,
} from '@/lib/sources/source';

const name = z.string().min(1).max(2000);
const table = name.regex(/^\w+\.\w+\.\w+$/, 'must be catalog.schema.table');
const copyJob = z.object({
  copy_job: name,
  from: table,
  to: table,
  columns: z.record(name, name).optional(),
});

async function* readFile({ input, file }: SourceFile, { at }: Context): AsyncGenerator<Reading> {
  for await (const { value, line } of jsonRecords(textOf(file))) {
    const { data: job, error } = copyJob.safeParse(value);
    if (!job) throw new Error(`line ${line} is no copy job: ${z.prettifyError(error)}`);
    const flows = Object.entries(job.columns ?? {}).map(([source, target]) =>
      columnFlow('direct', job.from, source, job.to, target),
    );
    // What is not known becomes a gap in answers, and is never guessed.
    const unread = flows.length > 0 ? [] : [`Line ${line}: ${job.copy_job} lists no columns.`];
    if (flows.length === 0) flows.push(datasetFlow('table', job.from, job.to));
    const write = definitionWrite(outsideProcessName('copy', job.copy_job), flows, at);
    yield { input, records: 1, facts: { writes: [write] }, unread };
  }
}

export const copyJobs: Source = {
  format: 'copy_jobs',
  recognises: ({ input, start }) => !isProseOrCode(input.path) && /^\s*\{\s*"copy_job"\s*:/.test(start),
  async *read(files, context) {
    for (const file of files) yield* eachInFile(file.input.path, readFile(file, context));
  },
};
