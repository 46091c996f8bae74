import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Part } from '../bench';
import { headwater } from '../command';
import { CACHE } from '../generate/cache';
import { writeEvents } from '../generate/events';
import { importMeasured } from '../measured-import';
import { duration, gigabytes, progress, times, whole } from '../report';

const JOBS = 2500;
/** With a start and an end each, a million events. */
const DAYS = 200;
const HEAP_MEGABYTES = 256;

interface Outcome {
  events: number;
  bytes: number;
  ms: number;
  peakBytes: number;
}

async function importEvents(seed: number, jobs: number, days: number): Promise<Outcome> {
  const folder = mkdtempSync(path.join(CACHE, 'events-'));
  const [files, data] = [path.join(folder, 'files'), path.join(folder, 'store')];
  try {
    const { events, bytes, flows } = await writeEvents(files, seed, jobs, days);
    progress(`Importing ${whole(events)} events`);
    const { ms, peakBytes, report } = await importMeasured([files], data, HEAP_MEGABYTES);
    const [, ...edges] = (await headwater(['edges', '--data', data, '--format', 'csv']))
      .trimEnd()
      .split('\n');
    assert.equal(report.newWrites, events / 2, 'Each run is one write.');
    assert.deepEqual(edges.sort(), flows.sort());
    return { events, bytes, ms, peakBytes };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const events: Part = async ({ recipe: { seed, scale } }) => {
  const jobs = Math.ceil(JOBS * scale);
  const tenth = await importEvents(seed, jobs, DAYS / 10);
  const all = await importEvents(seed, jobs, DAYS);
  return [
    {
      measure: `Import of ${whole(all.events)} shuffled OpenLineage events (${gigabytes(all.bytes)}), in a heap of ${HEAP_MEGABYTES} MB`,
      result: `${whole(all.events / (all.ms / 1000))} events/s: ${duration(all.ms)}`,
    },
    {
      measure: 'Its peak memory, DuckDB included, against a tenth of the events',
      result: `${times(all.peakBytes / tenth.peakBytes)}: ${gigabytes(all.peakBytes)} against ${gigabytes(tenth.peakBytes)}`,
    },
  ];
};
