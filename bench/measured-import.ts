import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { importReport, type ImportReport } from '@/lib/model/import-report';
import { environment, HEADWATER } from './command';
import { timed } from './timing';

const TELL_PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

/** Imports with the built command line, in a heap of that size. The peak is all of the process's resident memory. */
export async function importMeasured(
  paths: string[],
  data: string,
  heapMegabytes: number,
): Promise<{ ms: number; peakBytes: number; report: ImportReport }> {
  const node = [`--max-old-space-size=${heapMegabytes}`, '--import', TELL_PEAK];
  const { ms, value } = await timed(() =>
    promisify(execFile)(
      process.execPath,
      [...node, HEADWATER, 'import', ...paths, '--data', data, '--format', 'json'],
      { env: environment({}), maxBuffer: Infinity },
    ),
  );
  const peakBytes = 1024 * Number(/peak (\d+)\s*$/.exec(value.stderr)?.[1]);
  return { ms, peakBytes, report: importReport.parse(JSON.parse(value.stdout)) };
}
