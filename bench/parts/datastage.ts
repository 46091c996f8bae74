import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Part } from '../bench';
import { headwater } from '../command';
import { CACHE } from '../generate/cache';
import { writeExport, type Export } from '../generate/datastage';
import { importMeasured } from '../measured-import';
import { duration, gigabytes, progress, times, whole } from '../report';

const BYTES = 500e6;
const HEAP_MEGABYTES = 256;

async function importExport(
  seed: number,
  bytes: number,
): Promise<Export & { ms: number; peakBytes: number }> {
  const folder = mkdtempSync(path.join(CACHE, 'datastage-'));
  const [file, data] = [path.join(folder, 'project.dsx'), path.join(folder, 'store')];
  try {
    const written = await writeExport(file, seed, bytes);
    progress(`Importing ${whole(written.jobs)} DataStage jobs`);
    const { ms, peakBytes, report } = await importMeasured([file], data, HEAP_MEGABYTES);
    const edges = (await headwater(['edges', '--data', data, '--format', 'csv']))
      .split('\n')
      .map((row) => row.split(','));
    const direct = edges
      .filter((row) => row[4] === 'direct')
      .map((row) => `${row[0]}.${row[1]}>${row[2]}.${row[3]}`);
    assert.equal(report.newWrites, written.jobs, 'Each job is one write.');
    assert.deepEqual(direct.sort(), [...written.direct].sort());
    return { ...written, ms, peakBytes };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const datastage: Part = async ({ recipe: { seed, scale } }) => {
  const tenth = await importExport(seed, (BYTES * scale) / 10);
  const { bytes, compiledBytes, jobs, direct, ms, peakBytes } = await importExport(seed, BYTES * scale);
  const content = `${whole(jobs)} jobs, ${whole(direct.size)} direct edges, ${whole((100 * compiledBytes) / bytes)}% compiled code`;
  return [
    {
      measure: `Import of a ${whole(bytes / 1e6)} MB DataStage export (${content}), in a heap of ${HEAP_MEGABYTES} MB`,
      result: `${whole(bytes / 1000 / ms)} MB/s, ${whole(jobs / (ms / 1000))} jobs/s: ${duration(ms)}`,
    },
    {
      measure: 'Its peak memory, DuckDB included, against a tenth of the file',
      result: `${times(peakBytes / tenth.peakBytes)}: ${gigabytes(peakBytes)} against ${gigabytes(tenth.peakBytes)}`,
    },
  ];
};
